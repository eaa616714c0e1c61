//! Turns the sidebar into the pieces of a book.
//!
//! Pages that the sidebar does not show follow at the end, unless they also keep out of search.

use super::piece::{Divider, Piece, Rank};
use crate::base::escape;
use crate::base::words::Words;
use crate::read::Kind;
use crate::site::{Node, NodeId, Site};

/// Every page once, except for those that `left_out` marks.
pub fn pieces(site: &Site, left_out: Vec<bool>, words: &Words) -> Vec<Piece> {
    let mut walk = Walk { site, taken: left_out, pieces: Vec::new() };
    walk.top_level();
    walk.further_pages(words.get("further_pages"));
    walk.pieces
}

struct Walk<'a> {
    site: &'a Site,
    /// By page: whether it is in the book already, or is left out.
    taken: Vec<bool>,
    pieces: Vec<Piece>,
}

impl Walk<'_> {
    fn top_level(&mut self) {
        let navigation = &self.site.navigation;
        let (mut part, mut level, mut is_after_rule) = (None, 1, false);
        for &id in navigation.roots.iter().filter(|&&id| !navigation.nodes[id].hidden) {
            let node = &navigation.nodes[id];
            match node.kind {
                Kind::Part => (part, level, is_after_rule) = (Some(node), 2, false),
                Kind::Separator => is_after_rule = true,
                _ => {
                    // What follows a rule without a number is an appendix, and in no part.
                    if std::mem::take(&mut is_after_rule) && node.number.is_none() {
                        (part, level) = (None, 1);
                    }
                    let start = self.pieces.len();
                    self.node(id, Rank::Chapter, level);
                    // A part gets its divider once it has something to show.
                    if let Some(part) = part.take_if(|_| self.pieces.len() > start) {
                        self.pieces.insert(start, divider(&part.label, Rank::Part, 1));
                    }
                }
            }
        }
    }

    fn node(&mut self, id: NodeId, rank: Rank, level: u8) {
        let site = self.site;
        let Node { kind, label, number, hidden, children, .. } = &site.navigation.nodes[id];
        if *hidden {
            return;
        }
        let page = match *kind {
            Kind::Page(page) => (!std::mem::replace(&mut self.taken[page], true)).then_some(page),
            _ => None,
        };
        let piece = match page {
            Some(page) => Piece { title: label.clone(), ..Piece::page(site, page, rank, level) }
                .placing(|placed| placed.running_head.clone_from(label)),
            None => divider(label, rank, level),
        };
        let number = number.as_ref().map(|number| number.trim_end_matches('.').into());
        self.pieces.push(Piece { number, ..piece });

        let length = self.pieces.len();
        for &child in children {
            self.node(child, rank.lower(), level + 1);
        }
        if page.is_none() && self.pieces.len() == length {
            self.pieces.pop();
        }
    }

    fn further_pages(&mut self, title: &str) {
        let site = self.site;
        let mut pages: Vec<_> = (0..site.pages().len())
            .filter(|&page| !self.taken[page] && site.pages()[page].in_search)
            .filter(|&page| !site.facts(page).is_blank)
            .collect();
        pages.sort_by_key(|&page| site.navigation.node(page).unwrap_or(NodeId::MAX));
        let (rank, level) = if self.pieces.is_empty() || pages.len() < 2 {
            (Rank::Chapter, 1)
        } else {
            self.pieces.push(divider(title, Rank::Chapter, 1));
            (Rank::Section, 2)
        };
        self.pieces.extend(pages.into_iter().map(|page| Piece::page(site, page, rank, level)));
    }
}

fn divider(label: &str, rank: Rank, level: u8) -> Piece {
    let divider = Divider { title: escape::html(label), ..Divider::default() };
    Piece::divider(format!("chd-{}", label.to_lowercase()), label.into(), rank, level, divider)
}
