//! Merges the parts of the index, and writes its terms in order.
//!
//! A file is a list of strings in which each term is followed by its postings. A posting is a step
//! and a weight. An even step is twice the distance to a passage on the same page. An odd one is
//! twice the distance to another page, plus one, and the number of the passage follows it.

use super::dictionary::{Dictionary, TermId};
use super::scan::Part;
use super::script::{Scripts, push_json};
use super::words::is_unspaced;
use crate::diagnostic::Result;
use crate::digest::Digest;

/// A file ends where the first two bytes of the terms change, once it is this full. So most
/// prefixes are in one file, and an edit seldom moves a boundary.
const SHARD_BYTES: usize = 12 << 10;

/// A file that is this full ends after any term.
const FULL_SHARD_BYTES: usize = 24 << 10;

/// A number is written in digits of five bits, the lowest first. These stand for a zero that is
/// the last digit and for one that is not. No digit needs an escape.
const LAST_DIGIT: u8 = b'0';
const OTHER_DIGIT: u8 = b']';

/// Stands for a weight of zero.
const WEIGHT: u8 = b'(';

/// The passages that hold one term.
#[derive(Clone, Default)]
struct Postings {
    encoded: Vec<u8>,
    /// The last of them.
    page: usize,
    number: usize,
}

impl Postings {
    fn push(&mut self, page: usize, number: usize, weight: u8) {
        if page == self.page {
            self.push_number((number - self.number) * 2);
        } else {
            self.push_number((page - self.page) * 2 + 1);
            self.push_number(number);
        }
        self.encoded.push(WEIGHT + weight);
        (self.page, self.number) = (page, number);
    }

    fn push_number(&mut self, mut number: usize) {
        while number >= 32 {
            self.encoded.push(OTHER_DIGIT + (number % 32) as u8);
            number /= 32;
        }
        self.encoded.push(LAST_DIGIT + number as u8);
    }
}

/// Writes the terms and the vocabulary. Returns the first term of each file, and a fingerprint of all.
pub fn write(parts: &[Part], scripts: &Scripts) -> Result<(Vec<String>, Digest)> {
    let (dictionary, postings) = merge(parts);
    let (mut firsts, mut digest) = (Vec::new(), Digest::default());
    let (mut json, mut vocabulary) = (Vec::new(), String::new());
    let mut terms = sorted(&dictionary).into_iter().peekable();
    while let Some(id) = terms.next() {
        let term = str::from_utf8(dictionary.term(id)).unwrap_or_default();
        if json.is_empty() {
            firsts.push(term.to_owned());
        }
        json.push(if json.is_empty() { b'[' } else { b',' });
        push_json(&mut json, term);
        json.extend_from_slice(b",\"");
        json.extend_from_slice(&postings[id].encoded);
        json.push(b'"');
        if can_be_misspelt(term) {
            vocabulary.push_str(term);
            vocabulary.push(' ');
        }
        if terms.peek().is_none_or(|&next| ends_shard(json.len(), term, dictionary.term(next))) {
            json.push(b']');
            let shard = scripts.write(&format!("t{}", firsts.len() - 1), &json)?;
            digest = Digest::of(&(digest, shard));
            json.clear();
        }
    }
    push_json(&mut json, vocabulary.trim_end());
    scripts.write("words", &json)?;
    Ok((firsts, digest))
}

/// All the terms, and the postings of each.
fn merge(parts: &[Part]) -> (Dictionary, Vec<Postings>) {
    let (mut dictionary, mut merged) = (Dictionary::new(), Vec::new());
    for part in parts {
        let terms = 0..part.dictionary.len();
        let ids: Vec<_> = terms.map(|id| dictionary.intern(part.dictionary.term(id))).collect();
        merged.resize(dictionary.len(), Postings::default());
        let (ids, merged, mut start) = (ids.as_slice(), merged.as_mut_slice(), 0);
        for (passage, &end) in part.passages.iter().zip(&part.ends) {
            for posting in &part.postings[start..end] {
                merged[ids[posting.term as usize]].push(
                    passage.page,
                    passage.number,
                    posting.weight,
                );
            }
            start = end;
        }
    }
    (dictionary, merged)
}

/// The terms in the order of their bytes.
fn sorted(dictionary: &Dictionary) -> Vec<TermId> {
    // Most terms differ in their first bytes, which compare faster as a number.
    let head = |id| {
        let (term, mut head) = (dictionary.term(id), [0; 16]);
        let length = term.len().min(head.len());
        head[..length].copy_from_slice(&term[..length]);
        (u128::from_be_bytes(head), id)
    };
    let mut terms: Vec<_> = (0..dictionary.len()).map(head).collect();
    terms.sort_unstable_by(|a, b| {
        if a.0 == b.0 { dictionary.term(a.1).cmp(dictionary.term(b.1)) } else { a.0.cmp(&b.0) }
    });
    terms.into_iter().map(|(_, id)| id).collect()
}

fn ends_shard(size: usize, term: &str, next: &[u8]) -> bool {
    size >= SHARD_BYTES
        && (size >= FULL_SHARD_BYTES || term.as_bytes().get(..2) != next.get(..2))
        // A script compares in UTF-16, which orders the characters from U+E000 differently.
        && next.iter().all(|&byte| byte < 0xEE)
}

/// Whether a term is a word that a query may get wrong by one letter.
fn can_be_misspelt(term: &str) -> bool {
    term.len() >= 3 && term.chars().all(|c| c.is_alphabetic() && !is_unspaced(c))
}
