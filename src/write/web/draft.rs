//! What a template gives: text with holes wherever the trees differ.
//!
//! Templates handle only text, so a hole passes through one as a mark between two seals. The seal
//! is drawn at random for each build and never reaches a file, so no text can pose as a hole.

use std::hash::{BuildHasher, RandomState};

/// Opens a seal. It is for private use, so text rarely has it.
const LEAD: char = '\u{E000}';

/// A gap in a draft.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hole<'a> {
    /// The URL of a path from the site's root.
    Url(&'a str),
    /// The URL of one of the targets that the views have collected.
    Link(usize),
    /// The page's body.
    Content,
    /// The page's branch of the sidebar.
    Sidebar,
    /// The whole of the sidebar.
    Contents,
    /// The word `online` or `offline`.
    Edition,
    /// The start of text that the offline tree leaves out.
    BeginOnline,
    /// The end of that text.
    EndOnline,
}

/// A stretch of a draft.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece<'a> {
    Text(&'a str),
    Hole(Hole<'a>),
}

/// Writes holes into text, and finds them again.
#[derive(Clone)]
pub struct Seal(String);

impl Seal {
    /// [`LEAD`] and digits, which no escaping or change of case alters.
    pub fn new() -> Self {
        Self(format!("{LEAD}{:020}", RandomState::new().hash_one(())))
    }

    /// The text that stands for `hole`.
    pub fn mark(&self, hole: Hole) -> String {
        let (kind, detail) = match hole {
            Hole::Url(path) => ("0", path),
            Hole::Link(index) => ("1", &*index.to_string()),
            Hole::Content => ("2", ""),
            Hole::Sidebar => ("3", ""),
            Hole::Contents => ("4", ""),
            Hole::Edition => ("5", ""),
            Hole::BeginOnline => ("6", ""),
            Hole::EndOnline => ("7", ""),
        };
        [&self.0, kind, detail, &self.0].concat()
    }

    /// Marks `text` as being for the online tree only.
    pub fn online(&self, text: &str) -> String {
        [&self.mark(Hole::BeginOnline), text, &self.mark(Hole::EndOnline)].concat()
    }

    /// Splits a draft at its holes. It is `None` if a template has cut one of the marks.
    pub fn open<'a>(&self, draft: &'a str) -> Option<Vec<Piece<'a>>> {
        let leads = draft.match_indices(LEAD).map(|(at, _)| at);
        let mut seals = leads.filter(|&at| draft[at..].starts_with(&self.0));
        let (mut pieces, mut start) = (Vec::new(), 0);
        while let Some(first) = seals.next() {
            let second = seals.next()?;
            let hole = match draft[first + self.0.len()..second].split_at_checked(1)? {
                ("0", path) => Hole::Url(path),
                ("1", index) => Hole::Link(index.parse().ok()?),
                ("2", "") => Hole::Content,
                ("3", "") => Hole::Sidebar,
                ("4", "") => Hole::Contents,
                ("5", "") => Hole::Edition,
                ("6", "") => Hole::BeginOnline,
                ("7", "") => Hole::EndOnline,
                _ => return None,
            };
            pieces.extend([Piece::Text(&draft[start..first]), Piece::Hole(hole)]);
            start = second + self.0.len();
        }
        pieces.push(Piece::Text(&draft[start..]));
        Some(pieces)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_its_own_marks_are_holes() {
        let (seal, forged) = (Seal::new(), Seal::new().mark(Hole::Content));
        let draft = format!("{forged}{}1", seal.mark(Hole::Link(12)));
        let pieces = [Piece::Text(&forged), Piece::Hole(Hole::Link(12)), Piece::Text("1")];
        assert_eq!(seal.open(&draft).unwrap(), pieces);
    }

    #[test]
    fn a_cut_mark_is_noticed() {
        let seal = Seal::new();
        assert_eq!(seal.open(&seal.mark(Hole::Url("a.css"))[..26]), None);
    }
}
