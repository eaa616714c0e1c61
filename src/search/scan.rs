//! Finds the terms of some pages, and weighs each in each passage that holds it.

use std::ops::Range;

use super::dictionary::Dictionary;
use super::passages::{self, Passage};
use super::words::{self, Kind};
use crate::site::Site;
use crate::source::PageId;

/// Nobody types a term with more bytes than this.
const LONGEST_TERM: usize = 160;

/// A weight is the sum of a place, perhaps [`WHOLE`], and a level from 0 to 7. The place is the
/// body, unless it is one of these.
const IN_HEADING: u8 = 16;
const IN_TITLE: u8 = 32;

/// The term is more than a piece of a word.
const WHOLE: u8 = 8;

/// The index of some pages.
pub struct Part {
    pub(super) dictionary: Dictionary,
    pub(super) passages: Vec<Passage>,
    /// Those of the first passage, then those of the second.
    pub(super) postings: Vec<Posting>,
    /// By passage: where its postings end.
    pub(super) ends: Vec<usize>,
}

/// One term in one passage.
#[derive(Clone, Copy)]
pub(super) struct Posting {
    pub term: u32,
    pub weight: u8,
    /// How often it stands in the body, up to 255.
    count: u8,
}

/// Indexes those of `pages` that are to be searched.
pub fn scan(site: &Site, pages: Range<PageId>) -> Part {
    let dictionary = Dictionary::new();
    let part = Part { dictionary, passages: Vec::new(), postings: Vec::new(), ends: Vec::new() };
    let mut scanner = Scanner { part, latest: Vec::new(), first: 0 };
    for page in pages.filter(|&page| site.settings.search && site.pages()[page].in_search) {
        for passage in passages::of(page, site.document(page)) {
            scanner.passage(site, passage);
        }
    }
    scanner.part
}

struct Scanner {
    part: Part,
    /// By term: where its latest posting is.
    latest: Vec<usize>,
    /// Where the postings of the current passage start.
    first: usize,
}

impl Scanner {
    fn passage(&mut self, site: &Site, passage: Passage) {
        let document = site.document(passage.page);
        self.first = self.part.postings.len();

        let body = &document.text[passage.body.clone()];
        words::split(body, |term, kind| self.add(term, whole(kind), 1));
        // As in BM25, each repeat counts for less, and all count for less in a long passage.
        let damping = 400 + body.len();
        for posting in &mut self.part.postings[self.first..] {
            let count = posting.count as usize * 800;
            posting.weight += (count * 8 / (count + damping)) as u8;
        }

        let place = if passage.number == 0 { IN_TITLE } else { IN_HEADING };
        if passage.number == 0 {
            self.label(site.title(passage.page), place);
            for keyword in &site.pages()[passage.page].keywords {
                self.label(keyword, place);
            }
        }
        if let Some(heading) = passage.heading.filter(|_| passage.opens_section) {
            let heading = &document.headings[heading];
            for label in [&heading.text].into_iter().chain(&heading.keywords) {
                self.label(label, place);
            }
        }
        self.part.passages.push(passage);
        self.part.ends.push(self.part.postings.len());
    }

    /// Adds a title, a heading or a keyword. A word says more of a short one than of a long one.
    fn label(&mut self, label: &str, place: u8) {
        let level = (14 / (label.split_whitespace().count().max(1) + 1)) as u8;
        words::split(label, |term, kind| self.add(term, place + whole(kind) + level, 0));
        self.add(&words::phrase(label), place + WHOLE + level, 0);
    }

    fn add(&mut self, term: &[u8], weight: u8, count: u8) {
        if term.len() > LONGEST_TERM {
            return;
        }
        let id = self.part.dictionary.intern(term);
        let (postings, latest) = (&mut self.part.postings, self.latest.as_mut_slice());
        if id == latest.len() {
            self.latest.push(postings.len());
        } else if latest[id] < self.first {
            latest[id] = postings.len();
        } else {
            let posting = &mut postings.as_mut_slice()[latest[id]];
            posting.count = posting.count.saturating_add(count);
            if weight > posting.weight {
                posting.weight = weight;
            }
            return;
        }
        postings.push(Posting { term: id as u32, weight, count });
    }
}

fn whole(kind: Kind) -> u8 {
    match kind {
        Kind::Word | Kind::Pair => WHOLE,
        Kind::Piece => 0,
    }
}
