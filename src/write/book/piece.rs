//! The units that a book is made of. Both editions read the same list of them.

use std::hash::{Hash, Hasher};

use super::index::Group;
use super::language::Language;
use crate::document::{Facts, Heading};
use crate::read::{Page, PageId};
use crate::site::Site;

/// A divider or a page, at its place in the book.
#[derive(Clone, Debug, Hash)]
pub struct Piece {
    /// Unique in the book, and made of letters, digits, `-` and `_`.
    pub id: String,
    /// Plain text, for the contents and the bookmarks.
    pub title: String,
    /// Such as `2.1` for a chapter, or `IV` for a part.
    pub number: Option<String>,
    pub rank: Rank,
    /// The level of its title in the book's outline, from 1.
    pub level: u8,
    /// Whether the contents and the bookmarks have it.
    pub listed: bool,
    /// Whether its bookmark is to start folded.
    pub closed: bool,
    pub shown: Shown,
}

/// How strong a break comes before a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rank {
    Part,
    /// The lowest rank that starts a new sheet.
    Chapter,
    Section,
    Subsection,
}

impl Rank {
    /// What the styles call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Part => "part",
            Self::Chapter => "chapter",
            Self::Section => "section",
            Self::Subsection => "subsection",
        }
    }

    /// That of a piece under one of this rank.
    pub fn lower(self) -> Self {
        match self {
            Self::Part => Self::Chapter,
            Self::Chapter => Self::Section,
            Self::Section | Self::Subsection => Self::Subsection,
        }
    }
}

/// What a piece shows.
#[derive(Clone, Debug, Hash)]
pub enum Shown {
    Divider(Divider),
    Page(Placed),
    Index(Vec<Group>),
}

/// A title over the pieces that follow.
#[derive(Clone, Debug, Default, Hash)]
pub struct Divider {
    /// HTML.
    pub title: String,
    /// Markdown, like `intro`. Either may be empty.
    pub subtitle: String,
    pub intro: String,
}

/// A page of the site, and what the book changes in it.
#[derive(Clone, Debug)]
pub struct Placed {
    pub page: PageId,
    pub role: Role,
    /// What to add to the level of each heading.
    pub shift: i8,
    pub title: Title,
    /// The one of [`Facts::headings`] that is left out, because a title over the page has said it.
    pub removed: Option<usize>,
    /// The text at the top of its sheets.
    pub running_head: String,
}

/// Leaves out the page's position, which changes whenever another page is added.
impl Hash for Placed {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { page: _, role, shift, title, removed, running_head } = self;
        (role, shift, title, removed, running_head).hash(state);
    }
}

/// Why a page is where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Body,
    FrontMatter,
    Foreword,
}

/// Where the heading over a page comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Title {
    /// It is the first of the page's headings.
    Own,
    /// The book adds [`Piece::title`].
    Added,
    /// The divider before the page stands for it.
    Absent,
}

impl Piece {
    /// A divider. Its `id` need not be unique yet.
    pub fn divider(id: String, title: String, rank: Rank, level: u8, divider: Divider) -> Self {
        let shown = Shown::Divider(divider);
        Self { id, title, number: None, rank, level, listed: true, closed: false, shown }
    }

    /// A page under its own title, which comes to stand at `level`.
    pub fn page(site: &Site, page: PageId, rank: Rank, level: u8) -> Self {
        let facts = site.facts(page);
        let name = site.title(page).to_owned();
        let has_title = has_title(facts);
        // A first heading that is the page's name would repeat the title that the book adds.
        let is_repeat = |first: &&Heading| {
            !has_title && first.text == name && (facts.opens_with_heading || first.level == 1)
        };
        let removed = facts.headings.first().filter(is_repeat).map(|_| 0);
        let kept = &facts.headings[usize::from(removed.is_some())..];
        let levels = || kept.iter().map(|heading| heading.level as i8);
        let (title, shift) = match has_title {
            true => (Title::Own, level as i8 - levels().next().unwrap_or(1)),
            false => (Title::Added, level as i8 + 1 - levels().min().unwrap_or(2)),
        };
        let running_head = name.clone();
        let placed = Placed { page, role: Role::Body, shift, title, removed, running_head };
        let path = &site.pages()[page].route.path;
        let seed = path.trim_suffix(".html");
        let id = format!("ch-{}", if seed.is_empty() { name.to_lowercase() } else { seed.into() });
        let shown = Shown::Page(placed);
        Self { id, title: name, number: None, rank, level, listed: true, closed: false, shown }
    }

    pub fn placed(&self) -> Option<&Placed> {
        if let Shown::Page(placed) = &self.shown { Some(placed) } else { None }
    }

    /// Changes how the page is placed, if this is one.
    pub fn placing(mut self, change: impl FnOnce(&mut Placed)) -> Self {
        if let Shown::Page(placed) = &mut self.shown {
            change(placed);
        }
        self
    }

    /// Whether it has a sheet to itself.
    pub fn stands_alone(&self) -> bool {
        self.placed().is_none() && (self.rank == Rank::Part || !self.listed)
    }
}

/// Whether a page opens with a heading that covers all of it, and not just its first section.
fn has_title(facts: &Facts) -> bool {
    facts.title().is_some_and(|title| {
        title.level == 1 || facts.headings[1..].iter().all(|other| other.level > title.level)
    })
}

/// Whether a page is the one that a host shows in place of any that it lacks.
pub fn is_error_page(page: &Page) -> bool {
    page.route.file == "404.html"
}

/// Numbers the parts, and writes all numbers and titles as the language needs them.
pub fn localise(pieces: &mut [Piece], language: &Language) {
    let parts = pieces.iter_mut().filter(|piece| piece.rank == Rank::Part);
    for (part, number) in parts.zip(1..) {
        part.id = format!("pt-{number}");
        part.number =
            Some(if language.digits.is_some() { number.to_string() } else { roman(number) });
    }
    if language.digits.is_none() && !language.is_right_to_left {
        return;
    }
    for piece in pieces {
        piece.number = piece.number.as_deref().map(|number| language.numeral(number));
        piece.title = language.title(&piece.title);
        if let Shown::Page(placed) = &mut piece.shown {
            placed.running_head = language.title(&placed.running_head);
        }
    }
}

/// A number from 1 in Roman numerals.
pub fn roman(mut number: usize) -> String {
    const VALUES: [usize; 13] = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let mut text = String::new();
    for (value, letters) in VALUES.into_iter().zip("M CM D CD C XC L XL X IX V IV I".split(' ')) {
        text.push_str(&letters.repeat(number / value));
        number %= value;
    }
    text
}

/// A line of the contents.
pub struct Line<'a> {
    #[cfg_attr(not(feature = "pdf"), expect(dead_code, reason = "only the PDF has page numbers"))]
    pub index: usize,
    pub piece: &'a Piece,
    /// That of the piece, or of the part whose place in the outline it takes.
    pub rank: Rank,
    /// How many lines it is under. Parts do not count.
    pub depth: usize,
}

/// The lines of the contents, in order.
pub fn contents(pieces: &[Piece]) -> impl Iterator<Item = Line<'_>> {
    let (mut above, mut is_in_unlisted_part) = (Vec::new(), false);
    pieces.iter().enumerate().filter_map(move |(index, piece)| {
        if piece.rank == Rank::Part {
            is_in_unlisted_part = !piece.listed;
            above.clear();
        }
        if !piece.listed {
            return None;
        }
        let is_added = piece.placed().is_some_and(|placed| placed.title == Title::Added);
        // With `landing_is_target`, a part's title is on its landing page.
        let stands_for_part = is_in_unlisted_part && is_added && piece.level == 1;
        let rank = if stands_for_part { Rank::Part } else { piece.rank };
        above.retain(|&level| level < piece.level);
        let depth = above.len();
        above.extend((rank != Rank::Part).then_some(piece.level));
        Some(Line { index, piece, rank, depth })
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn roman_numerals_subtract() {
        assert_eq!([1, 4, 19, 20, 49].map(super::roman), ["I", "IV", "XIX", "XX", "XLIX"]);
    }
}
