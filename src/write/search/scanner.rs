//! Finds the terms of some pages, and weighs each in each passage that holds it.

use super::dictionary::Dictionary;
use super::part::{Entry, Part};
use super::passages::{self, Passage};
use super::postings::{push_number, push_page_step, push_passage_step, push_weight};
use super::words::{self, Kind};
use crate::base::digest::Digest;
use crate::disk::cache::Cache;
use crate::read::PageId;
use crate::site::Site;

/// Smaller parts repeat more terms, and larger ones take longer to index again after an edit.
const PART_PAGES: usize = 64;

/// Nobody types a term with more bytes than this.
const LONGEST_TERM: usize = 160;

/// A weight is the sum of a place, perhaps [`WHOLE`], and a level from 0 to 7. The place is the
/// body, unless it is one of these.
const IN_HEADING: u8 = 16;
const IN_TITLE: u8 = 32;

/// The term is more than a piece of a word.
const WHOLE: u8 = 8;

/// How many parts a site's index has.
pub fn parts(site: &Site) -> usize {
    site.pages().len().div_ceil(PART_PAGES)
}

/// Indexes the pages of one of the [`parts`], unless the cache has the result.
pub fn index(site: &Site, part: usize, cache: &Cache) -> Part {
    let pages = (0..site.pages().len()).skip(part * PART_PAGES).take(PART_PAGES);
    let pages: Vec<_> = pages.filter(|&page| passages::is_searched(site, page)).collect();
    let inputs = |&page: &PageId| {
        (page, site.parsed[page].key, site.title(page), &site.pages()[page].keywords)
    };
    let key = Digest::of(&Vec::from_iter(pages.iter().map(inputs)));
    cache.load(key).unwrap_or_else(|| {
        let mut scanner = Scanner::default();
        for &page in &pages {
            for passage in passages::of(page, site.facts(page), site.document(page)) {
                scanner.passage(site, passage);
            }
        }
        let part = scanner.finish();
        cache.store(key, &part);
        part
    })
}

#[derive(Default)]
struct Scanner {
    dictionary: Dictionary,
    /// Those that have been read.
    passages: Vec<Passage>,
    postings: Vec<Posting>,
    /// By term: where its first posting is, and its latest.
    chains: Vec<(u32, u32)>,
    /// Where the postings of the current passage start.
    current: u32,
}

/// One term in one passage.
struct Posting {
    passage: u32,
    /// Where the term's next posting is, or 0 if there is none.
    next: u32,
    weight: u8,
    /// How often it stands in the body, up to 255.
    count: u8,
}

impl Scanner {
    fn passage(&mut self, site: &Site, passage: Passage) {
        let document = site.document(passage.page);
        self.current = self.postings.len() as u32;

        let body = &document.text[passage.body.clone()];
        words::split(body, |term, kind| self.add(term, whole(kind), 1));
        // As in BM25, each repeat counts for less, and all count for less in a long passage.
        let damping = 400 + body.len();
        for posting in &mut self.postings[self.current as usize..] {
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
            let heading = &site.facts(passage.page).headings[heading];
            for label in [&heading.text].into_iter().chain(&heading.keywords) {
                self.label(label, place);
            }
        }
        self.passages.push(passage);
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
        let id = self.dictionary.intern(term);
        let (postings, chains) = (self.postings.as_mut_slice(), self.chains.as_mut_slice());
        let new = postings.len() as u32;
        if id == chains.len() {
            self.chains.push((new, new));
        } else {
            let latest = &mut postings[chains[id].1 as usize];
            if chains[id].1 >= self.current {
                latest.count = latest.count.saturating_add(count);
                latest.weight = if weight > latest.weight { weight } else { latest.weight };
                return;
            }
            (latest.next, chains[id].1) = (new, new);
        }
        self.postings.push(Posting { passage: self.passages.len() as u32, next: 0, weight, count });
    }

    fn finish(self) -> Part {
        let (postings, passages) = (self.postings.as_slice(), self.passages.as_slice());
        let (mut packed, mut encoded) = (Vec::new(), Vec::new());
        for (id, &(first, _)) in self.chains.iter().enumerate() {
            let mut posting = &postings[first as usize];
            let mut last = &passages[posting.passage as usize];
            let first_page = last.page;
            encoded.clear();
            push_number(&mut encoded, last.number);
            push_weight(&mut encoded, posting.weight);
            while posting.next != 0 {
                posting = &postings[posting.next as usize];
                let passage = &passages[posting.passage as usize];
                if passage.page == last.page {
                    push_passage_step(&mut encoded, passage.number - last.number);
                } else {
                    push_page_step(&mut encoded, passage.page - last.page);
                    push_number(&mut encoded, passage.number);
                }
                push_weight(&mut encoded, posting.weight);
                last = passage;
            }
            let term = self.dictionary.term(id);
            Entry { term, first_page, last_page: last.page, postings: &encoded }.pack(&mut packed);
        }
        Part::new(packed)
    }
}

fn whole(kind: Kind) -> u8 {
    match kind {
        Kind::Word | Kind::Pair => WHOLE,
        Kind::Piece => 0,
    }
}
