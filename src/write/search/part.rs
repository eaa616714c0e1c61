//! The index of one group. Its terms are packed into one string, which the cache loads at once.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::postings::{self, push_number, read_number};
use super::runs::Runs;
use super::words::BUCKETS;

/// The index of one group.
#[derive(Serialize, Deserialize)]
pub struct Part {
    pub(super) terms: Terms,
    pub(super) runs: Runs,
}

/// The terms of one group and their postings, in the order of their buckets.
#[derive(Serialize, Deserialize)]
pub struct Terms {
    packed: String,
    /// Entries count their pages from this id.
    base: usize,
    /// Where each bucket starts in `packed`, and then where the last one ends.
    pub starts: Vec<usize>,
    /// The fingerprint of each bucket, which is 0 for an empty one.
    pub digests: Vec<u64>,
}

/// One term, and its postings in one group.
pub struct Entry<'a> {
    pub term: &'a [u8],
    pub first_page: usize,
    pub last_page: usize,
    /// Encoded, but without the step to the first page, which depends on the groups before.
    pub postings: &'a [u8],
}

impl Entry<'_> {
    /// Appends it to a bucket, whose pages count from `base`.
    pub fn pack(&self, base: usize, bucket: &mut Vec<u8>) {
        push_number(bucket, self.first_page - base);
        push_number(bucket, self.last_page - self.first_page);
        push_number(bucket, self.term.len());
        push_number(bucket, self.postings.len());
        bucket.extend_from_slice(self.term);
        bucket.extend_from_slice(self.postings);
    }
}

impl Terms {
    /// Has `fill` [pack](Entry::pack) the entries of each bucket in turn.
    pub fn new(base: usize, mut fill: impl FnMut(usize, &mut Vec<u8>)) -> Self {
        let (mut packed, mut starts, mut digests) = (Vec::new(), vec![0], vec![0; BUCKETS]);
        let seed = xxh3_64(&base.to_le_bytes()) | 1;
        for (bucket, digest) in digests.iter_mut().enumerate() {
            let start = packed.len();
            fill(bucket, &mut packed);
            if packed.len() > start {
                *digest = xxh3_64(&packed[start..]).wrapping_mul(seed);
            }
            starts.push(packed.len());
        }
        packed.shrink_to_fit();
        Self { packed: postings::into_text(packed), base, starts, digests }
    }

    pub fn entries(&self, buckets: Range<usize>) -> impl Iterator<Item = Entry<'_>> {
        let mut rest =
            &self.packed.as_bytes()[self.starts[buckets.start]..self.starts[buckets.end]];
        std::iter::from_fn(move || {
            rest.first()?;
            let mut at = 0;
            let first_page = self.base + read_number(rest, &mut at);
            let last_page = first_page + read_number(rest, &mut at);
            let lengths = (read_number(rest, &mut at), read_number(rest, &mut at));
            let (term, postings);
            (term, rest) = rest[at..].split_at(lengths.0);
            (postings, rest) = rest.split_at(lengths.1);
            Some(Entry { term, first_page, last_page, postings })
        })
    }
}
