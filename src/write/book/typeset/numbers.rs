//! Where each place of the book is, once the chapters are laid out.
//!
//! The index prints page numbers, and so do links in a book for print. A chapter that has printed
//! a wrong one is laid out again.

use foldhash::HashMap;
use typst::introspection::PagedPosition;

use super::sheets::Sheets;
use super::writer::Mark;
use crate::write::book::Place;

/// The default one knows no place.
#[derive(Default)]
pub struct PageNumbers<'a> {
    /// In reading order, with sheets counted from the first of the body.
    pub marks: Vec<(Mark<'a>, PagedPosition)>,
    /// That of the first mark of each place.
    positions: HashMap<Place<'a>, PagedPosition>,
    /// How many sheets the body has.
    pub length: usize,
    /// Whether all numbers take the same room, so that correcting one moves no text.
    pub is_padded: bool,
}

impl<'a> PageNumbers<'a> {
    pub fn of<'s>(body: impl IntoIterator<Item = &'s Sheets<'a>>) -> Self
    where
        'a: 's,
    {
        let mut numbers = Self::default();
        for laid_out in body {
            for &(mark, position) in &laid_out.marks {
                let position = moved(position, numbers.length);
                numbers.marks.push((mark, position));
                numbers.positions.entry(mark.place).or_insert(position);
            }
            numbers.length += laid_out.pages.len();
        }
        numbers
    }

    /// Where a place is, or else the top of its piece.
    pub fn position(&self, place: Place<'a>) -> Option<PagedPosition> {
        let top = || self.positions.get(&Place { id: None, ..place });
        self.positions.get(&place).or_else(top).copied()
    }

    pub fn page(&self, place: Place<'a>) -> Option<usize> {
        self.position(place).map(|position| position.page.get())
    }

    /// The number to print in running text. One that is not known yet takes about the same room.
    pub fn printed(&self, place: Place<'a>) -> String {
        let digits = if self.is_padded { self.length.to_string().len() } else { 0 };
        self.page(place).map_or("00".into(), |page| format!("{page:\u{2007}>digits$}"))
    }
}

/// A position among sheets that follow so many others.
pub fn moved(position: PagedPosition, sheets: usize) -> PagedPosition {
    PagedPosition { page: position.page.saturating_add(sheets), ..position }
}
