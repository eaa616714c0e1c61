//! The index of one group.
//!
//! Its terms are packed into one list of bytes, bucket by bucket. The cache keeps that list apart
//! from the rest, because an edit changes a few buckets and needs only those of the other groups.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::postings::{push_number, read_number};
use super::runs::Runs;
use super::words::BUCKETS;
use crate::base::digest::Digest;
use crate::disk::cache::Cache;

/// After this many slices of a group, reading it whole is cheaper than going on.
const MOST_SLICES: usize = 24;

/// The index of one group.
#[derive(Serialize, Deserialize)]
pub struct Part {
    /// What the cache knows it by.
    pub(super) key: Digest,
    pub(super) terms: Terms,
    pub(super) runs: Runs,
}

/// The terms of one group and their postings, in the order of their buckets.
#[derive(Serialize, Deserialize)]
pub struct Terms {
    /// Entries count their pages from this id.
    base: usize,
    /// Where each bucket starts in `packed`, and then where the last one ends.
    #[serde(with = "in_bulk")]
    pub starts: Vec<u64>,
    /// The fingerprint of each bucket, which is 0 for an empty one.
    #[serde(with = "in_bulk")]
    pub digests: Vec<u64>,
    /// Empty while the bytes are only in the cache.
    #[serde(skip)]
    packed: OnceLock<Vec<u8>>,
    #[serde(skip)]
    slices_read: AtomicUsize,
}

/// Some neighbouring buckets of one group.
pub struct Slice<'a> {
    base: usize,
    packed: Cow<'a, [u8]>,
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

impl Part {
    /// The part under `key`, or else the one that `make` gives.
    pub fn cached(key: Digest, cache: &Cache, make: impl FnOnce() -> (Terms, Runs)) -> Arc<Self> {
        cache.keep::<[u8]>(key);
        cache.get_or_insert(key, || {
            let (terms, runs) = make();
            terms.packed.get().inspect(|packed| cache.store_bytes(key, packed));
            Self { key, terms, runs }
        })
    }

    /// Some of its buckets. `scan` finds the terms again if the cache has lost them.
    pub fn slice<'a>(
        &'a self,
        buckets: Range<usize>,
        cache: &'a Cache,
        scan: impl FnOnce() -> Terms,
    ) -> Slice<'a> {
        let Terms { base, packed, slices_read, .. } = &self.terms;
        let is_worth_slicing =
            packed.get().is_none() && slices_read.fetch_add(1, Ordering::Relaxed) < MOST_SLICES;
        let from_whole = || {
            let whole = packed.get_or_init(|| match self.load(0..BUCKETS, cache) {
                Some(whole) => whole.into_owned(),
                None => {
                    let whole = scan().packed.into_inner().unwrap_or_default();
                    cache.store_bytes(self.key, &whole);
                    whole
                }
            });
            Cow::from(&whole[self.terms.place(&buckets)])
        };
        let sliced = is_worth_slicing.then(|| self.load(buckets.clone(), cache)).flatten();
        Slice { base: *base, packed: sliced.unwrap_or_else(from_whole) }
    }

    /// The bytes of `buckets`, if the cache has them intact.
    fn load<'a>(&self, mut buckets: Range<usize>, cache: &'a Cache) -> Option<Cow<'a, [u8]>> {
        let (terms, place) = (&self.terms, self.terms.place(&buckets));
        let bytes = cache.load_bytes(self.key, place.clone())?;
        let is_intact = buckets.all(|bucket| {
            let Range { start, end } = terms.place(&(bucket..bucket + 1));
            let packed = &bytes[start - place.start..end - place.start];
            fingerprint(packed, terms.base) == terms.digests[bucket]
        });
        is_intact.then_some(bytes)
    }
}

impl Terms {
    /// Has `fill` [pack](Entry::pack) the entries of each bucket in turn.
    pub fn new(base: usize, mut fill: impl FnMut(usize, &mut Vec<u8>)) -> Self {
        let (mut packed, mut starts, mut digests) = (Vec::new(), vec![0], vec![0; BUCKETS]);
        for (bucket, digest) in digests.iter_mut().enumerate() {
            let start = packed.len();
            fill(bucket, &mut packed);
            *digest = fingerprint(&packed[start..], base);
            starts.push(packed.len() as u64);
        }
        packed.shrink_to_fit();
        Self { base, starts, digests, packed: packed.into(), slices_read: 0.into() }
    }

    /// Where `buckets` are among the packed bytes.
    fn place(&self, buckets: &Range<usize>) -> Range<usize> {
        self.starts[buckets.start] as usize..self.starts[buckets.end] as usize
    }
}

/// That of one bucket. The same bytes mean other pages in another group.
fn fingerprint(packed: &[u8], base: usize) -> u64 {
    match packed {
        [] => 0,
        _ => Digest(xxh3_64(packed).into()).and(Digest(base as u128)).0 as u64,
    }
}

impl Slice<'_> {
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let mut rest = &*self.packed;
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

/// Stores numbers as one run of bytes. A build script takes ten times as long to load them singly.
mod in_bulk {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(numbers: &[u64], out: S) -> Result<S::Ok, S::Error> {
        let bytes: Vec<_> = numbers.iter().map(|number| number.to_le_bytes()).collect();
        out.serialize_bytes(bytes.as_flattened())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(stored: D) -> Result<Vec<u64>, D::Error> {
        let (numbers, _) = <&[u8]>::deserialize(stored)?.as_chunks();
        Ok(numbers.iter().map(|&bytes| u64::from_le_bytes(bytes)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One term in each bucket, which is its number.
    fn terms() -> Terms {
        Terms::new(128, |bucket, packed| {
            let term = bucket.to_string().into_bytes();
            Entry { term: &term, first_page: 130, last_page: 131, postings: b"<" }
                .pack(128, packed);
        })
    }

    #[test]
    fn a_group_is_scanned_again_only_if_its_bytes_are_damaged() {
        let (folder, key) = (tempfile::tempdir().unwrap(), Digest(1));
        let scans = std::cell::Cell::new(0);
        let build = |damage: Option<&[u8]>| {
            let cache = Cache::default();
            cache.open(folder.path().join("cache"), Digest(7), false);
            let part = Part::cached(key, &cache, || (terms(), Runs::new(&[])));
            for bucket in 0..BUCKETS {
                let scan = || {
                    scans.set(scans.get() + 1);
                    terms()
                };
                let slice = part.slice(bucket..bucket + 1, &cache, scan);
                let found =
                    Vec::from_iter(slice.entries().map(|entry| (entry.term, entry.last_page)));
                assert_eq!(found, [(bucket.to_string().as_bytes(), 131)]);
            }
            damage.inspect(|bytes| cache.store_bytes(key, bytes));
            cache.flush(false);
            scans.take()
        };
        let builds = [None, Some(&[b'<'; 5000][..]), None, Some(b"short"), None, None];
        assert_eq!(builds.map(build), [0, 0, 1, 0, 1, 0]);
    }
}
