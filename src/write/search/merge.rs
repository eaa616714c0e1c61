//! Joins some buckets of all the groups into one sorted list of terms, as JSON.
//!
//! Each term is three strings: itself, its stem if that differs, and its postings.

use std::borrow::Cow;
use std::ops::Range;

use super::dictionary::Dictionary;
use super::part::{Entry, Slice};
use super::postings::push_page_step;
use super::script::push_json;
use super::stems::Stems;
use super::words;

/// Terms in the order of their buckets, and then of their bytes.
#[derive(Default)]
pub struct Merged<'a> {
    pub terms: Vec<Term<'a>>,
    /// The JSON of each term in turn, after a comma.
    json: Vec<u8>,
}

pub struct Term<'a> {
    pub bucket: usize,
    pub text: &'a str,
    /// Only a word of letters has one.
    pub stem: Option<Cow<'a, str>>,
    /// Where it stands in [`Merged::json`].
    json: Range<usize>,
}

/// An entry, and where the same term's entry in a later group is.
type Link<'a> = (Entry<'a>, Option<u32>);

impl<'a> Merged<'a> {
    /// Merges the same buckets of each group.
    pub fn new(groups: &'a [Slice], stems: &Stems) -> Self {
        let (links, starts) = link(groups);
        let term = |start: u32| links[start as usize].0.term;
        let mut order: Vec<_> = starts
            .into_iter()
            .map(|start| (words::bucket(term(start)), term(start), start))
            .collect();
        order.sort_unstable();

        let mut merged = Self::default();
        for (bucket, text, start) in order {
            let text = str::from_utf8(text).unwrap_or_default();
            let (stem, json) = (stems.of(text), &mut merged.json);
            let from = json.len();
            json.push(b',');
            push_json(json, text);
            // A stem has only letters, which need no escapes.
            json.extend_from_slice(b",\"");
            json.extend(stem.as_deref().filter(|&stem| stem != text).unwrap_or("").as_bytes());
            json.extend_from_slice(b"\",\"");
            push_postings(json, &links, start);
            json.push(b'"');
            merged.terms.push(Term { bucket, text, stem, json: from..json.len() });
        }
        merged
    }

    /// The JSON of some of the terms, without brackets. There must be at least one.
    pub fn json(&self, terms: Range<usize>) -> &[u8] {
        &self.json[self.terms[terms.start].json.start + 1..self.terms[terms.end - 1].json.end]
    }
}

/// The entries of all the groups, and where the first of each term is.
fn link<'a>(groups: &'a [Slice]) -> (Vec<Link<'a>>, Vec<u32>) {
    let (mut dictionary, mut links, mut starts) = (Dictionary::default(), Vec::new(), Vec::new());
    for group in groups.iter().rev() {
        for entry in group.entries() {
            let (id, here) = (dictionary.intern(entry.term), links.len() as u32);
            let later = starts.get_mut(id).map(|start| std::mem::replace(start, here));
            if later.is_none() {
                starts.push(here);
            }
            links.push((entry, later));
        }
    }
    (links, starts)
}

fn push_postings(json: &mut Vec<u8>, links: &[Link], start: u32) {
    let (mut page, mut next) = (0, Some(start));
    while let Some(at) = next {
        let (entry, later) = &links[at as usize];
        push_page_step(json, entry.first_page - page);
        json.extend_from_slice(entry.postings);
        (page, next) = (entry.last_page, *later);
    }
}
