//! Turns the keywords of a book's pages and headings into its index.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Place;
use super::piece::{Piece, Rank, Shown};
use crate::site::Site;

/// The terms under one initial.
#[derive(Clone, Debug, Hash)]
pub struct Group {
    /// Terms that start with a digit, a symbol or an ideograph have none.
    pub letter: Option<String>,
    pub terms: Vec<Term>,
}

/// A keyword, and the places that have it in reading order.
#[derive(Clone, Debug, Hash)]
pub struct Term {
    pub name: String,
    pub uses: Vec<Use>,
}

/// A page or a heading that has a keyword.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Use {
    pub piece: usize,
    /// The heading's id, or none for the whole page.
    pub id: Option<String>,
    pub title: String,
}

impl Use {
    pub(super) fn place(&self) -> Place<'_> {
        Place { piece: self.piece, id: self.id.as_deref() }
    }
}

/// The index as the last piece of a book, if any of its pages has keywords.
pub fn piece(site: &Site, pieces: &[Piece], title: &str) -> Option<Piece> {
    let mut terms: BTreeMap<(String, String), Term> = BTreeMap::new();
    let mut add = |keywords: &[String], place: &dyn Fn() -> Use| {
        for name in names(keywords) {
            let new = || Term { name: name.into(), uses: Vec::new() };
            let uses =
                &mut terms.entry((sort_key(name), name.to_lowercase())).or_insert_with(new).uses;
            uses.push(place());
            uses.dedup();
        }
    };
    for (index, piece) in pieces.iter().enumerate() {
        let Some(placed) = piece.placed() else { continue };
        let top = || Use { piece: index, id: None, title: piece.title.clone() };
        add(&site.pages()[placed.page].keywords, &top);
        for heading in &site.facts(placed.page).headings {
            let id = || Some(heading.id.clone());
            add(&heading.keywords, &|| Use { piece: index, id: id(), title: heading.text.clone() });
        }
    }

    let mut groups: Vec<Group> = Vec::new();
    for ((key, _), term) in terms {
        let is_letter = |c: &char| c.is_alphabetic() && !matches!(c, '\u{3400}'..='\u{9FFF}');
        let letter = key.chars().next().filter(is_letter).map(|c| c.to_uppercase().collect());
        match groups.last_mut() {
            Some(group) if group.letter == letter => group.terms.push(term),
            _ => groups.push(Group { letter, terms: vec![term] }),
        }
    }
    (!groups.is_empty()).then(|| Piece {
        shown: Shown::Index(groups),
        ..Piece::divider("index".into(), title.into(), Rank::Chapter, 1, Default::default())
    })
}

/// The terms among keywords. A keyword that is in no list may be a list itself, with commas.
fn names(keywords: &[String]) -> impl Iterator<Item = &str> {
    let is_separator = move |c| keywords.len() == 1 && matches!(c, ',' | '，' | '、' | '،');
    let names = keywords.iter().flat_map(move |keyword| keyword.split(is_separator));
    names.map(str::trim).filter(|name| !name.is_empty())
}

/// A term without its case, its accents or the punctuation before it, so `--Éclat` is under E.
fn sort_key(name: &str) -> String {
    let letters = name.trim_start_matches(|c: char| !c.is_alphanumeric()).nfd();
    letters.filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect()
}
