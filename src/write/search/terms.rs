//! Merges the parts of the index, and writes its terms in order.
//!
//! A file is a list of strings, in which each term is followed by its postings.

use super::dictionary::Dictionary;
use super::part::{Entry, Part};
use super::postings::push_page_step;
use super::script::{Scripts, push_json};
use super::words::is_unspaced;
use crate::base::diagnostic::Result;
use crate::base::digest::Digest;

/// An entry, and where the same term's entry in a later part is.
type Link<'a> = (Entry<'a>, Option<u32>);

/// Writes the terms and the vocabulary. Returns the first term of each file, and a fingerprint of
/// all.
pub fn write(parts: &[Part], scripts: &Scripts) -> Result<(Vec<String>, Digest)> {
    let (links, starts) = merge(parts);
    let (mut firsts, mut digest) = (Vec::new(), Digest::default());
    let (mut json, mut vocabulary) = (Vec::new(), String::new());
    let mut starts = sorted(&links, &starts).into_iter().peekable();
    while let Some(start) = starts.next() {
        let term = str::from_utf8(links[start].0.term).unwrap_or_default();
        if json.is_empty() {
            firsts.push(term.to_owned());
        }
        json.push(if json.is_empty() { b'[' } else { b',' });
        push_json(&mut json, term);
        push_postings(&mut json, &links, start);
        if can_be_misspelt(term) {
            vocabulary.push_str(term);
            vocabulary.push(' ');
        }
        if starts.peek().is_none_or(|&next| ends_shard(json.len(), term, links[next].0.term)) {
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

/// The entries of all the parts, and where the first of each term is.
fn merge(parts: &[Part]) -> (Vec<Link<'_>>, Vec<u32>) {
    let (mut dictionary, mut links, mut starts) = (Dictionary::default(), Vec::new(), Vec::new());
    for part in parts.iter().rev() {
        for entry in part.entries() {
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

/// `starts`, in the order of their terms' bytes.
fn sorted(links: &[Link], starts: &[u32]) -> Vec<usize> {
    // Most terms differ in their first bytes, which compare faster as a number.
    let head = |&start: &u32| {
        let (term, mut head) = (links[start as usize].0.term, [0; 8]);
        let length = term.len().min(head.len());
        head[..length].copy_from_slice(&term[..length]);
        (u64::from_be_bytes(head), start as usize)
    };
    let mut heads: Vec<_> = starts.iter().map(head).collect();
    heads.sort_unstable_by_key(|&(head, _)| head);
    for alike in heads.chunk_by_mut(|a, b| a.0 == b.0) {
        alike.sort_unstable_by_key(|&(_, start)| links[start].0.term);
    }
    heads.into_iter().map(|(_, start)| start).collect()
}

/// Appends a comma, and the string of one term's postings.
fn push_postings(json: &mut Vec<u8>, links: &[Link], start: usize) {
    json.extend_from_slice(b",\"");
    let (mut page, mut next) = (0, Some(start as u32));
    while let Some(at) = next {
        let (entry, later) = &links[at as usize];
        push_page_step(json, entry.first_page - page);
        json.extend_from_slice(entry.postings);
        (page, next) = (entry.last_page, *later);
    }
    json.push(b'"');
}

/// Whether a file of `size` bytes ends between two terms. The fuller it is, the less choosy.
fn ends_shard(size: usize, term: &str, next: &[u8]) -> bool {
    // Ending at the same few terms keeps an edit from moving every later boundary.
    let is_landmark = || Digest::of_bytes(next).0.is_multiple_of(64);
    let splits_no_prefix = || term.as_bytes().get(..2) != next.get(..2);
    let is_good = match size >> 10 {
        ..12 => false,
        12..18 => splits_no_prefix(),
        18..26 => splits_no_prefix() || is_landmark(),
        26.. => true,
    };
    // A script compares in UTF-16, which orders the characters from U+E000 differently.
    is_good && next.iter().all(|&byte| byte < 0xEE)
}

/// Whether a term is a word that a query may get wrong by one letter.
fn can_be_misspelt(term: &str) -> bool {
    term.len() >= 3 && term.chars().all(|c| c.is_alphabetic() && !is_unspaced(c))
}
