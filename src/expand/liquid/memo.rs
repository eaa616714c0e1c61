//! Remembers what filters make of a site's own long lists.
//!
//! A layout that says `site.pages | sort: "title"` would otherwise sort the site once for each of
//! its pages. What a page prints never depends on whether a result was remembered.

use std::sync::Arc;

use foldhash::HashMap;

use crate::base::sync::RwLock;
use crate::base::value::Value;

/// Going through a shorter list costs no more than looking its result up.
const SHORTEST_LIST: usize = 16;

/// Bounds the memory of a site whose every page asks for something else.
const MOST_ITEMS: usize = 2_000_000;

/// The results that all pages of a site share.
#[derive(Default)]
pub struct Memo(RwLock<State>);

#[derive(Default)]
struct State {
    /// The lists that outlive a page, by address. Holding them keeps the addresses theirs.
    lists: HashMap<usize, Arc<[Value]>>,
    answers: HashMap<Question, Answer>,
    items: usize,
}

/// A filter with its input and its arguments.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Question {
    list: usize,
    filter: &'static str,
    arguments: Vec<String>,
}

/// A filter's result.
#[derive(Clone)]
pub(super) struct Answer {
    pub value: Value,
    /// What the meter charged for it, which each page that uses it pays once.
    pub cost: usize,
}

impl Memo {
    /// Declares that every page sees this very list, or the lists in this map.
    pub fn share(&self, value: &Value) {
        self.0.write().share(value);
    }

    /// Whether results for this input are worth remembering.
    pub(super) fn is_shared(&self, input: &Value) -> bool {
        address(input).is_some_and(|list| self.0.read().lists.contains_key(&list))
    }

    /// What to remember a filter's result under, if it is worth remembering.
    pub(super) fn question(
        &self,
        input: &Value,
        filter: &'static str,
        arguments: &[Value],
    ) -> Option<Question> {
        let list = address(input).filter(|_| self.is_shared(input))?;
        let arguments = arguments.iter().map(|argument| argument.as_str().map(String::from));
        Some(Question { list, filter, arguments: arguments.collect::<Option<_>>()? })
    }

    pub(super) fn recall(&self, question: &Question) -> Option<Answer> {
        self.0.read().answers.get(question).cloned()
    }

    /// Returns the value that all pages get, which another thread may have made meanwhile.
    pub(super) fn remember(&self, question: Question, answer: Answer) -> Value {
        let mut state = self.0.write();
        if let Some(known) = state.answers.get(&question) {
            return known.value.clone();
        }
        if state.items < MOST_ITEMS {
            state.items += state.lists.get(&question.list).map_or(0, |list| list.len());
            state.share(&answer.value);
            state.answers.insert(question, answer.clone());
        }
        answer.value
    }
}

impl State {
    fn share(&mut self, value: &Value) {
        match (value, address(value)) {
            (Value::List(items), Some(address)) => _ = self.lists.insert(address, items.clone()),
            _ => value.entries().for_each(|(_, inner)| self.share(inner)),
        }
    }
}

/// What tells a long list from all others.
fn address(value: &Value) -> Option<usize> {
    let Value::List(items) = value else { return None };
    (items.len() >= SHORTEST_LIST).then(|| items.as_ptr().addr())
}
