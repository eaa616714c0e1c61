//! Liquid's standard filters and Jekyll's own.
//!
//! Each takes whatever it is given: a wrong kind of value is converted or passed through.

mod list;
mod number;
mod select;
mod text;
mod web;

use std::sync::Arc;

pub use self::text::capitalize;
pub use self::web::{Slug, slugify};
use super::Flow;
use super::evaluate::Evaluator;
use super::memo::Answer;
use super::meter::{self, Work};
use crate::base::value::Value;

pub(super) type Filter = fn(&mut Call) -> Flow<Value>;

type Table = &'static [(&'static str, Filter)];

fn all() -> impl Iterator<Item = &'static (&'static str, Filter)> {
    [text::FILTERS, list::FILTERS, select::FILTERS, web::FILTERS, number::FILTERS]
        .into_iter()
        .flatten()
}

pub(super) fn find(name: &str) -> Option<Filter> {
    all().find(|(known, _)| *known == name).map(|&(_, filter)| filter)
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    all().map(|&(name, _)| name)
}

/// Runs a filter, and pays for what it makes.
pub(super) fn apply(
    filter: Filter,
    evaluator: &mut Evaluator,
    input: Value,
    arguments: &[Value],
) -> Flow<Value> {
    evaluator.meter.charge(Work::Step, 1)?;
    let result = filter(&mut Call { evaluator, input, arguments })?;
    match &result {
        Value::Str(text) => {
            meter::check_length(text.len())?;
            evaluator.meter.charge(Work::CopyByte, text.len())?;
        }
        Value::List(items) => evaluator.meter.charge(Work::CopyItem, items.len())?,
        _ => {}
    }
    Ok(result)
}

/// One use of a filter.
pub(super) struct Call<'a, 'host> {
    evaluator: &'a mut Evaluator<'host>,
    input: Value,
    arguments: &'a [Value],
}

impl<'a> Call<'a, '_> {
    /// An argument, or nil.
    fn argument(&self, index: usize) -> &'a Value {
        static NIL: Value = Value::Nil;
        self.arguments.get(index).unwrap_or(&NIL)
    }

    /// The input as text.
    fn text(&mut self) -> Flow<Arc<str>> {
        self.evaluator.read(&self.input)
    }

    /// An argument as text, or `default` if there is none.
    fn text_or(&mut self, index: usize, default: &str) -> Flow<Arc<str>> {
        self.arguments.get(index).map_or(Ok(default.into()), |value| self.evaluator.read(value))
    }

    /// Turns the input's text into another.
    fn map(&mut self, change: fn(&str) -> String) -> Flow<Value> {
        Ok(change(&self.text()?).into())
    }

    /// As [`map`](Self::map), but nil stays nil.
    fn map_some(&mut self, change: fn(&str) -> String) -> Flow<Value> {
        if self.input.is_nil() { Ok(Value::Nil) } else { self.map(change) }
    }

    /// Whether the input is a long list that every page sees.
    fn is_shared(&self) -> bool {
        self.evaluator.host.memo().is_shared(&self.input)
    }

    /// Runs `filter`, unless some page has run it on this very list with these arguments.
    fn once(&mut self, name: &'static str, filter: Filter) -> Flow<Value> {
        let memo = self.evaluator.host.memo();
        let Some(question) = memo.question(&self.input, name, self.arguments) else {
            return filter(self);
        };
        let is_unpaid = self.evaluator.paid.insert(question.clone());
        if let Some(Answer { value, cost }) = memo.recall(&question) {
            return self.charge(Work::CopyByte, if is_unpaid { cost } else { 0 }).map(|()| value);
        }
        let (left, supplied) = (self.evaluator.meter.left(), self.evaluator.supplied);
        let value = filter(self)?;
        if self.evaluator.supplied != supplied {
            return Ok(value);
        }
        Ok(memo.remember(question, Answer { value, cost: left - self.evaluator.meter.left() }))
    }

    fn charge(&mut self, work: Work, count: usize) -> Flow {
        self.evaluator.meter.charge(work, count)
    }
}
