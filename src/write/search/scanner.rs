//! Finds the terms of one group's passages, and notes each occurrence.
//!
//! Nothing is weighed here: `templates/search/` does that. So a posting changes only when its own
//! word does, or the next.

use super::content::Content;
use super::dictionary::Dictionary;
use super::groups::GROUP_IDS;
use super::part::{Entry, Terms};
use super::postings::{self, LEVELS, MARK, PIECE, push_number, push_page_step, push_passage_step};
use super::words::{self, BUCKETS, Kind};
use crate::base::url;

/// Nobody types a term with more bytes than this.
const LONGEST_TERM: usize = 160;

/// A term's further occurrences in one passage add nothing.
const MOST_OCCURRENCES: u8 = 8;

/// A label's number is one of these, plus how many words it has up to 9, or plus 0 for a piece.
const IN_PATH: u8 = 0;
const IN_HEADING: u8 = 10;
const IN_TITLE: u8 = 20;

/// Tells a label's number from a letter, in [`Occurrence::value`].
const LABEL: u8 = 128;

/// The terms of a group's members, which are in the order of their ids.
pub fn scan(contents: &[Content]) -> Terms {
    // A word and its space have about six bytes.
    let bytes = contents.iter().flat_map(|content| &content.passages).map(|cut| cut.text.len());
    let occurrences = Vec::with_capacity(bytes.sum::<usize>() / 5);
    let mut scanner = Scanner { occurrences, ..Scanner::default() };
    for content in contents {
        for (number, passage) in content.passages.iter().enumerate() {
            let place = if number == 0 { IN_TITLE } else { IN_HEADING };
            if number == 0 {
                for title in content.titles.iter().filter(|&&title| title != passage.heading) {
                    scanner.label(title, place);
                }
                scanner.path(content.path);
            }
            if !passage.continues {
                scanner.label(passage.heading, place);
                passage.keywords.iter().for_each(|keyword| scanner.label(keyword, place));
                scanner.text(passage.heading);
            }
            scanner.text(passage.text);
            scanner.places.push((content.id, number));
        }
    }
    scanner.finish(contents.first().map_or(0, |first| first.id - first.id % GROUP_IDS))
}

#[derive(Default)]
struct Scanner {
    dictionary: Dictionary,
    /// By the dictionary's numbers.
    terms: Vec<Term>,
    occurrences: Vec<Occurrence>,
    /// The page and the number of each passage that has been read.
    places: Vec<(usize, usize)>,
}

struct Term {
    /// Where its first occurrence is, and its latest.
    first: u32,
    latest: u32,
    /// The passage of its latest occurrence, and how many that has.
    passage: u32,
    count: u8,
    bucket: u16,
    /// What the word before it is written as.
    level: u8,
}

struct Occurrence {
    passage: u32,
    /// Where the term's next occurrence is, or 0 if there is none.
    next: u32,
    /// Its letter, or [`LABEL`] plus its number.
    value: u8,
}

impl Scanner {
    fn text(&mut self, text: &str) {
        let mut previous = None;
        words::split(text, |term, kind| {
            let here = self.occurrences.len();
            let value = if let Kind::Piece = kind { PIECE } else { postings::level(0) };
            let level = self.add(term, value);
            if let Kind::Word = kind {
                let occurrences = self.occurrences.as_mut_slice();
                if let Some(previous) = previous {
                    let before: &mut Occurrence = &mut occurrences[previous];
                    before.value = level;
                }
                previous = if occurrences.len() > here { Some(here) } else { None };
            }
        });
    }

    /// Adds a title, a heading or a keyword.
    fn label(&mut self, label: &str, place: u8) {
        if label.is_empty() {
            return;
        }
        let (phrase, count) = words::phrase(label);
        let whole = LABEL + place + count.clamp(1, 9) as u8;
        words::split(label, |term, kind| {
            self.add(term, if let Kind::Piece = kind { LABEL + place } else { whole });
        });
        self.add(&phrase, whole);
    }

    /// Adds the name of a file, or of its folder if it is an index. Other folders count as pieces.
    fn path(&mut self, path: &str) {
        for (depth, name) in
            path.rsplit('/').skip_while(|name| url::is_index_stem(name)).enumerate()
        {
            let count = if depth == 0 { words::phrase(name).1.min(9) as u8 } else { 0 };
            words::split(name, |term, _| _ = self.add(term, LABEL + IN_PATH + count));
        }
    }

    /// Notes an occurrence in the current passage, and returns the term's level.
    fn add(&mut self, text: &[u8], value: u8) -> u8 {
        if text.len() > LONGEST_TERM {
            return postings::level(0);
        }
        let id = self.dictionary.intern(text);
        let (new, passage) = (self.occurrences.len() as u32, self.places.len() as u32);
        if id == self.terms.len() {
            let bucket = words::bucket(text);
            let (bucket, level) = (bucket as u16, postings::level(bucket % LEVELS));
            self.terms.push(Term { first: new, latest: new, passage, count: 1, bucket, level });
            self.occurrences.push(Occurrence { passage, next: 0, value });
            return level;
        }
        let term = &mut self.terms.as_mut_slice()[id];
        if term.passage != passage {
            (term.passage, term.count) = (passage, 0);
        }
        if term.count < MOST_OCCURRENCES {
            self.occurrences.as_mut_slice()[term.latest as usize].next = new;
            (term.latest, term.count) = (new, term.count + 1);
            self.occurrences.push(Occurrence { passage, next: 0, value });
        }
        term.level
    }

    fn finish(self, base: usize) -> Terms {
        // The terms of each bucket, as a chain.
        let (mut heads, mut links) = ([usize::MAX; BUCKETS], Vec::with_capacity(self.terms.len()));
        for (id, term) in self.terms.iter().enumerate() {
            links.push(std::mem::replace(&mut heads[term.bucket as usize], id));
        }
        let mut postings = Vec::new();
        Terms::new(base, |bucket, packed| {
            let mut id = heads[bucket];
            while id != usize::MAX {
                let (first_page, last_page) = self.encode(&self.terms[id], &mut postings);
                let term = self.dictionary.term(id);
                Entry { term, first_page, last_page, postings: &postings }.pack(base, packed);
                id = links[id];
            }
        })
    }

    /// Fills `out` with a term's postings, and returns its first and last page.
    fn encode(&self, term: &Term, out: &mut Vec<u8>) -> (usize, usize) {
        let (occurrences, places) = (self.occurrences.as_slice(), self.places.as_slice());
        let mut occurrence = &occurrences[term.first as usize];
        let (first_page, mut number) = places[occurrence.passage as usize];
        let mut page = first_page;
        out.clear();
        push_number(out, number);
        loop {
            if occurrence.value < LABEL {
                out.push(occurrence.value);
            } else {
                out.push(MARK);
                push_number(out, (occurrence.value - LABEL) as usize);
            }
            if occurrence.next == 0 {
                return (first_page, page);
            }
            occurrence = &occurrences[occurrence.next as usize];
            let place = places[occurrence.passage as usize];
            if place.0 != page {
                push_page_step(out, place.0 - page);
                push_number(out, place.1);
            } else if place.1 != number {
                push_passage_step(out, place.1 - number);
            }
            (page, number) = place;
        }
    }
}
