//! Turns the keywords of a book's pages and headings into its index.

use std::collections::BTreeMap;

use super::Place;
use super::alphabet::{Alphabet, Letter};
use super::language::Language;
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
pub fn piece(site: &Site, pieces: &[Piece], language: &Language) -> Option<Piece> {
    let alphabet = Alphabet::of(&language.tag);
    // Terms that differ only in case are one.
    let mut terms: BTreeMap<(Vec<Letter>, String), Term> = BTreeMap::new();
    let mut add = |keywords: &[String], place: &dyn Fn() -> Use| {
        for name in names(keywords) {
            let new = || Term { name: name.into(), uses: Vec::new() };
            let uses = &mut terms
                .entry((alphabet.spell(name), name.to_lowercase()))
                .or_insert_with(new)
                .uses;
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
    for ((letters, _), term) in terms {
        let letter = letters.first().and_then(|&first| alphabet.heading(first));
        match groups.last_mut() {
            Some(group) if group.letter == letter => group.terms.push(term),
            _ => groups.push(Group { letter, terms: vec![term] }),
        }
    }
    let title = language.words.get("index");
    (!groups.is_empty()).then(|| Piece {
        shown: Shown::Index(groups),
        ..Piece::divider("index".into(), title.into(), Rank::Chapter, 1, Default::default())
    })
}

/// The terms among keywords. If there is just one keyword, commas in it separate terms.
fn names(keywords: &[String]) -> impl Iterator<Item = &str> {
    let is_separator = move |c| keywords.len() == 1 && matches!(c, ',' | '，' | '、' | '،');
    let names = keywords.iter().flat_map(move |keyword| keyword.split(is_separator));
    names.map(str::trim).filter(|name| !name.is_empty())
}
