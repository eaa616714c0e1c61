//! The index of some pages, packed into one string, which the cache can load at no cost.

use serde::{Deserialize, Serialize};

use super::postings::{push_number, read_number};
use crate::read::PageId;

/// The index of some pages.
#[derive(Serialize, Deserialize)]
pub struct Part(String);

/// One term, and its postings in a [`Part`].
pub(super) struct Entry<'a> {
    pub term: &'a [u8],
    pub first_page: PageId,
    pub last_page: PageId,
    /// Encoded, but without the step to the first page, which depends on the parts before.
    pub postings: &'a [u8],
}

impl Entry<'_> {
    pub fn pack(&self, packed: &mut Vec<u8>) {
        push_number(packed, self.first_page);
        push_number(packed, self.last_page - self.first_page);
        push_number(packed, self.term.len());
        push_number(packed, self.postings.len());
        packed.extend_from_slice(self.term);
        packed.extend_from_slice(self.postings);
    }
}

impl Part {
    /// Takes what [`Entry::pack`] wrote.
    pub(super) fn new(packed: Vec<u8>) -> Self {
        // Terms are whole characters, and the rest is ASCII.
        Self(String::from_utf8(packed).unwrap_or_default())
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let mut rest = self.0.as_bytes();
        std::iter::from_fn(move || {
            rest.first()?;
            let mut at = 0;
            let first_page = read_number(rest, &mut at);
            let last_page = first_page + read_number(rest, &mut at);
            let lengths = (read_number(rest, &mut at), read_number(rest, &mut at));
            let (term, postings);
            (term, rest) = rest[at..].split_at(lengths.0);
            (postings, rest) = rest.split_at(lengths.1);
            Some(Entry { term, first_page, last_page, postings })
        })
    }
}
