//! Writes the terms of all the groups as shards, and the vocabulary.
//!
//! Neighbouring buckets are merged as one span, and a span that is too large for one file is cut.
//! Both choices look only at the buckets in question, so that an edit moves no other boundary.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::merge::{Merged, Term};
use super::part::{Slice, Terms};
use super::script::{Scripts, push_json};
use super::stems::Stems;
use super::words::BUCKETS;
use crate::base::diagnostic::Result;
use crate::base::digest::Digest;

/// Buckets are merged together if the groups have no more of them than this. Merging leaves about
/// half, since each group repeats the terms.
const SPAN_BYTES: usize = 64 << 10;

/// A file with more is cut. Each word of a query loads one.
const SHARD_BYTES: usize = 28 << 10;

/// The bucket and the text at which a shard starts.
pub type Start = (usize, String);

/// Neighbouring buckets, which are merged as one.
pub struct Span {
    pub buckets: Range<usize>,
    /// Covers what all the groups have in them.
    key: Digest,
}

/// What became of a span. It is far smaller than the files, and the cache keeps it.
#[derive(Serialize, Deserialize)]
pub struct Shards {
    shards: Vec<Shard>,
    vocabulary: String,
}

#[derive(Serialize, Deserialize)]
struct Shard {
    start: Start,
    /// Its place in [`Merged::terms`].
    terms: Range<usize>,
    digest: Digest,
}

/// Divides the buckets that hold any of the `groups`' terms.
pub fn spans(groups: &[&Terms]) -> Vec<Span> {
    let (offsets, digests) = totals(groups);
    let span = |buckets: Range<usize>| Span {
        key: Digest::of(&(&buckets, &digests[buckets.clone()])),
        buckets,
    };
    halve(0..BUCKETS, &offsets).into_iter().map(span).collect()
}

impl Span {
    /// Writes those of its files that have changed. `slices` gives its buckets in each group.
    pub fn write<'a>(
        &self,
        slices: impl FnOnce() -> Vec<Slice<'a>>,
        scripts: &Scripts,
    ) -> Result<Arc<Shards>> {
        let (language, slices) = (&scripts.settings.language, LazyCell::new(slices));
        let merged = LazyCell::new(|| Merged::new(&slices, &Stems::new(language)));
        let key = self.key.and(Digest::of_bytes(language.as_bytes()));
        let made =
            scripts.output.cache.get_or_insert(key, || Shards::new(&merged, self.buckets.start));
        for (index, shard) in made.shards.iter().enumerate() {
            let (bucket, before) = (shard.start.0, made.shards[..index].iter().rev());
            let earlier = before.take_while(|other| other.start.0 == bucket).count();
            scripts.write_keyed(&format!("t{bucket}-{earlier}"), shard.digest, &|json| {
                json.push(b'[');
                json.extend_from_slice(merged.json(shard.terms.clone()));
                json.push(b']');
            })?;
        }
        Ok(made)
    }
}

/// Writes the words of all spans. Returns where each shard starts, and a fingerprint of all.
pub fn finish<'a>(spans: &'a [Arc<Shards>], scripts: &Scripts) -> Result<(Vec<&'a Start>, Digest)> {
    let vocabulary: String = spans.iter().map(|span| &*span.vocabulary).collect();
    let key = Digest::of_bytes(vocabulary.as_bytes());
    scripts.write_keyed("words", key, &|json| push_json(json, &vocabulary))?;
    let shards = || spans.iter().flat_map(|span| &span.shards);
    Ok((shards().map(|shard| &shard.start).collect(), shards().map(|shard| shard.digest).collect()))
}

/// Over all the groups: how many bytes come before each bucket, and its fingerprint.
fn totals(groups: &[&Terms]) -> ([usize; BUCKETS + 1], [u64; BUCKETS]) {
    let (mut offsets, mut digests) = ([0; BUCKETS + 1], [0_u64; BUCKETS]);
    for group in groups {
        let (own_offsets, own_digests) = (&group.starts[1..=BUCKETS], &group.digests[..BUCKETS]);
        let mut bucket = 0;
        // An iterator would take many times as long in a build script.
        while bucket < BUCKETS {
            offsets[bucket + 1] += own_offsets[bucket] as usize;
            digests[bucket] ^= own_digests[bucket];
            bucket += 1;
        }
    }
    (offsets, digests)
}

/// Halves `buckets` until each span is small enough, and drops those that are empty.
fn halve(buckets: Range<usize>, offsets: &[usize]) -> Vec<Range<usize>> {
    let (Range { start, end }, middle) = (buckets.clone(), buckets.start + buckets.len() / 2);
    match offsets[end] - offsets[start] {
        0 => Vec::new(),
        size if size <= SPAN_BYTES || middle == start => vec![buckets],
        _ => [halve(start..middle, offsets), halve(middle..end, offsets)].concat(),
    }
}

impl Shards {
    fn new(merged: &Merged, first_bucket: usize) -> Self {
        let shards = cut(merged, 0..merged.terms.len()).into_iter().map(|terms| {
            let (bucket, text) = match terms.start {
                0 => (first_bucket, ""),
                at => boundary(&merged.terms[at - 1], &merged.terms[at]),
            };
            let digest = Digest::of_bytes(merged.json(terms.clone()));
            Shard { start: (bucket, text.into()), terms, digest }
        });
        Self { shards: shards.collect(), vocabulary: vocabulary(&merged.terms) }
    }
}

/// Cuts `terms` until each piece fits a file, or cannot be cut.
fn cut(merged: &Merged, terms: Range<usize>) -> Vec<Range<usize>> {
    let size = merged.json(terms.clone()).len();
    if size <= SHARD_BYTES {
        return vec![terms];
    }
    // A query finds a word's other forms in the word's own file, so no cut may part them.
    let forms = terms.clone().filter_map(|at| {
        let term = &merged.terms[at];
        Some(((term.bucket, term.stem.as_deref()?), at))
    });
    let last_forms: foldhash::HashMap<_, _> = forms.collect();
    let mut reach = terms.start;
    let choices = (terms.start + 1..terms.end).filter_map(|at| {
        let before = &merged.terms[at - 1];
        let last = before.stem.as_deref().and_then(|stem| last_forms.get(&(before.bucket, stem)));
        reach = reach.max(last.copied().unwrap_or(0));
        let text = boundary(before, &merged.terms[at]).1;
        // A script compares in UTF-16, which orders the characters from U+E000 differently.
        if reach >= at || text.bytes().any(|byte| byte >= 0xEE) {
            return None;
        }
        // Near the middle, the shortest boundary parts the fewest words that start alike.
        let off_centre = merged.json(terms.start..at).len().abs_diff(size / 2).max(size / 6);
        Some((off_centre, text.len(), text, at))
    });
    let best = choices.min_by_key(|&(off_centre, length, text, _)| {
        // A hash settles ties in the same way however the sizes drift.
        (off_centre, length, (off_centre == size / 6).then(|| Digest::of_bytes(text.as_bytes())))
    });
    match best {
        Some((.., at)) => [cut(merged, terms.start..at), cut(merged, at..terms.end)].concat(),
        None => vec![terms],
    }
}

/// The shortest start for a shard that has `first` and not the term `before` it.
fn boundary<'a>(before: &Term, first: &Term<'a>) -> (usize, &'a str) {
    if before.bucket != first.bucket {
        return (first.bucket, "");
    }
    let shared = before.text.chars().zip(first.text.chars()).take_while(|(a, b)| a == b).count();
    let end = first.text.char_indices().nth(shared + 1).map_or(first.text.len(), |(at, _)| at);
    (first.bucket, &first.text[..end])
}

/// The words among `terms`. Each is a digit that says how many letters it shares with the one
/// before, and then the rest.
fn vocabulary(terms: &[Term]) -> String {
    let (mut vocabulary, mut previous) = (String::new(), "");
    for word in terms.iter().filter(|term| term.stem.is_some()).map(|term| term.text) {
        let (mut count, mut length) = (b'0', 0);
        for (letter, other) in word.chars().zip(previous.chars()) {
            if letter != other || letter.len_utf16() > 1 || count == b'9' {
                break;
            }
            (count, length) = (count + 1, length + letter.len_utf8());
        }
        vocabulary.push(count.into());
        vocabulary.push_str(&word[length..]);
        previous = word;
    }
    vocabulary
}
