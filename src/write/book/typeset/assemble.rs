//! Joins the chapters' sheets into one document, and adds all that depends on the whole book: the
//! contents, page numbers, running heads, bookmarks, and the links between chapters.
//!
//! None of that moves the body's text. The contents have page numbers of their own, and the heads
//! and feet are laid over the finished sheets.

use std::fmt::Write;
use std::num::NonZeroUsize;

use typst::foundations::{NativeElement, Smart};
use typst::introspection::{Location, PagedPosition, Tag, TagFlags};
use typst::layout::{FrameItem, Point};
use typst::model::{Destination, DocumentInfo, HeadingElem, Numbering};
use typst::text::{Lang, Locale, TextElem};
use typst_layout::{Page, PagedDocument};

use super::Typesetter;
use super::facts::locale;
use super::numbers::{PageNumbers, moved};
use super::script::{Quoted, optional};
use super::sheets::{Sheets, retain};
use super::tags::Levels;
use super::world::Failure;
use super::writer::Mark;
use crate::write::book::pdf::Notice;
use crate::write::book::piece::{self, Line, Piece, Rank, roman};
use crate::write::book::{Book, Place};

/// The contents also list each page's main headings, if they then have no more lines than this.
const SHORT_CONTENTS: usize = 150;

/// How deep in its page a heading may be and still have a bookmark.
const BOOKMARK_DEPTH: u8 = 3;

/// How many sheets get their margins from one script, which bounds the memory that this takes.
const MARGINS_AT_ONCE: usize = 200;

/// The whole book, and what could not be shown in it.
pub fn assemble<'a>(
    typesetter: &'a Typesetter<'a>,
    cover: Sheets<'a>,
    body: Vec<Sheets<'a>>,
) -> Result<(PagedDocument, Vec<Notice>), Failure> {
    let numbers = PageNumbers::of(&body);

    let mut contents = contents(typesetter, &numbers)?;
    // A character that no font has was reported with the page that has the title.
    contents.notices.clear();
    let (covers, front) = (cover.pages.len(), cover.pages.len() + contents.pages.len());
    let margins = margins(typesetter, covers..front, &numbers);
    let bookmarks = bookmarks(&typesetter.book.pieces, &numbers.marks);

    let (mut sheets, mut notices) = (Vec::with_capacity(front + numbers.length), Vec::new());
    let mut levels = Levels::default();
    for mut laid_out in [cover, contents].into_iter().chain(body) {
        join(&mut laid_out, sheets.len(), front, &numbers, &mut levels);
        sheets.append(&mut laid_out.pages);
        notices.append(&mut laid_out.notices);
    }
    let is_wide_paper = sheets.first().is_some_and(is_wide);
    add_margins(typesetter, &mut sheets[covers..], &margins, is_wide_paper)?;
    for (index, sheet) in sheets.iter_mut().enumerate() {
        let (pattern, number) =
            if index < front { ("i", index + 1) } else { ("1", index + 1 - front) };
        (sheet.numbering, sheet.number) =
            (pattern.parse().ok().map(Numbering::Pattern), number as u64);
    }
    for (number, bookmark) in bookmarks.into_iter().enumerate() {
        bookmark.insert(number, &mut sheets[front..]);
    }
    Ok((PagedDocument::new(sheets.into(), info(typesetter)), notices))
}

/// Makes the links and headings of sheets that follow `start` others those of the whole book.
fn join<'a>(
    laid_out: &mut Sheets<'a>,
    start: usize,
    front: usize,
    numbers: &PageNumbers<'a>,
    levels: &mut Levels,
) {
    let Sheets { pages, links, .. } = laid_out;
    let find = |number: &str| {
        let place = *links.get(number.parse::<usize>().ok()?)?;
        Some(moved(numbers.position(place)?, front))
    };
    for sheet in pages {
        retain(&mut sheet.frame, &mut |item| {
            if let FrameItem::Tag(tag) = item {
                levels.adjust(tag);
            }
            let FrameItem::Link(destination, _) = item else { return true };
            let position = match destination {
                Destination::Position(position) => Some(moved(*position, start)),
                Destination::Url(url) if url.starts_with('#') => find(&url[1..]),
                _ => return true,
            };
            position.map(|position| *destination = Destination::Position(position)).is_some()
        });
    }
}

fn contents<'a>(
    typesetter: &'a Typesetter<'a>,
    numbers: &PageNumbers<'a>,
) -> Result<Sheets<'a>, Failure> {
    let Book { pieces, language, .. } = typesetter.book;
    let main_headings = numbers.marks.iter().filter_map(|(mark, _)| match mark.heading {
        Some((1, text)) => Some((mark.place, language.title(text))),
        _ => None,
    });
    let mut headings: Vec<_> = main_headings.collect();
    if pieces.len() + headings.len() > SHORT_CONTENTS {
        headings.clear();
    }

    let mut entries = Vec::new();
    for Line { index, piece, rank, depth } in piece::contents(pieces) {
        let top = Place { piece: index, id: None };
        entries.push((top, rank.name(), depth, piece.number.as_deref(), &*piece.title));
        let own = headings.iter().filter(|(place, _)| place.piece == index);
        entries.extend(own.map(|(place, text)| (*place, "heading", depth + 1, None, &**text)));
    }
    let (mut code, mut links) = (String::from("contents("), Vec::new());
    for (place, rank, depth, number, title) in entries {
        let Some(page) = numbers.page(place) else { continue };
        let (number, title, link) = (optional(number), Quoted(title), links.len());
        _ = write!(code, "(rank:\"{rank}\",depth:{depth},number:{number},title:{title},");
        _ = writeln!(code, "page:{page},target:\"#{link}\"),");
        links.push(place);
    }
    Sheets::of_code(typesetter, &(code + ")"), links)
}

/// Draws each sheet's running head and page number, with its one of `calls`.
fn add_margins(
    typesetter: &Typesetter,
    sheets: &mut [Page],
    calls: &[String],
    is_wide_paper: bool,
) -> Result<(), Failure> {
    for (sheets, calls) in sheets.chunks_mut(MARGINS_AT_ONCE).zip(calls.chunks(MARGINS_AT_ONCE)) {
        let mut code = String::new();
        for (sheet, call) in sheets.iter().zip(calls) {
            let turn = if is_wide(sheet) == is_wide_paper { "" } else { "landscape" };
            _ = writeln!(code, "{turn}({call});");
        }
        let overlays = Sheets::of_code(typesetter, &code, Vec::new())?.pages;
        for (sheet, overlay) in sheets.iter_mut().zip(overlays) {
            sheet.frame.push_frame(Point::zero(), overlay.frame);
        }
        typst::comemo::evict(1);
    }
    Ok(())
}

fn is_wide(sheet: &Page) -> bool {
    sheet.frame.width() > sheet.frame.height()
}

/// A call of the style's `margins` for each sheet of the contents, and then of the body.
fn margins(
    typesetter: &Typesetter,
    contents: std::ops::Range<usize>,
    numbers: &PageNumbers,
) -> Vec<String> {
    let call = |kind: &str, number: &str, chapter: Option<&str>, section: Option<&str>| {
        let (chapter, section) = (optional(chapter), optional(section));
        format!("margins({},{},{chapter},{section})", Quoted(kind), Quoted(number))
    };
    let mut calls: Vec<_> = contents
        .map(|index| call("contents", &roman(index + 1).to_lowercase(), None, None))
        .collect();

    let starts = typesetter.book.pieces.iter().enumerate().filter_map(|(index, piece)| {
        Some((numbers.page(Place { piece: index, id: None })?, piece))
    });
    let mut starts = starts.peekable();
    let (mut chapter, mut section) = (None, None);
    for sheet in 1..=numbers.length {
        let mut kind = "body";
        while let Some((_, piece)) = starts.next_if(|&(start, _)| start <= sheet) {
            let text = piece.placed().map_or(&piece.title, |placed| &placed.running_head);
            let head = match &piece.number {
                Some(number) => format!("{number}\u{2002}{text}"),
                None => text.clone(),
            };
            if piece.rank <= Rank::Chapter {
                kind = if piece.stands_alone() { "divider" } else { "opening" };
                (chapter, section) = (Some(head), None);
            } else {
                section = Some(head).filter(|head| Some(head) != chapter.as_ref());
            }
        }
        calls.push(call(kind, &sheet.to_string(), chapter.as_deref(), section.as_deref()));
    }
    calls
}

/// An entry of the outline that a PDF viewer shows.
struct Bookmark {
    level: usize,
    title: String,
    position: PagedPosition,
}

fn bookmarks(pieces: &[Piece], marks: &[(Mark, PagedPosition)]) -> Vec<Bookmark> {
    let bookmark = |&(mark, position): &(Mark, PagedPosition)| {
        let piece = &pieces[mark.place.piece];
        let (depth, title) = match (mark.heading, &piece.number) {
            (Some((depth, text)), _) if depth <= BOOKMARK_DEPTH => (depth, text.into()),
            _ if mark.place.id.is_some() || !piece.listed => return None,
            (_, Some(number)) => (0, format!("{number} {}", piece.title)),
            (_, None) => (0, piece.title.clone()),
        };
        Some(Bookmark { level: usize::from(piece.level) + usize::from(depth), title, position })
    };
    marks.iter().filter_map(bookmark).collect()
}

impl Bookmark {
    /// The exporter makes a bookmark of each heading that it finds, so this plants an unseen one.
    fn insert(self, number: usize, body: &mut [Page]) {
        let Some(sheet) = body.get_mut(self.position.page.get() - 1) else { return };
        let level = NonZeroUsize::new(self.level).map_or(Smart::Auto, Smart::Custom);
        let mut heading = HeadingElem::new(TextElem::packed(self.title)).with_level(level).pack();
        let location = Location::new(number as u128);
        heading.set_location(location);
        let flags = TagFlags { introspectable: true, tagged: false };
        for tag in [Tag::Start(heading, flags), Tag::End(location, number as u128, flags)] {
            sheet.frame.push(self.position.point, FrameItem::Tag(tag));
        }
    }
}

fn info(typesetter: &Typesetter) -> DocumentInfo {
    let settings = &typesetter.book.site.settings;
    let (language, region) = locale(&typesetter.book.language.tag).unwrap_or_default();
    let locale = Locale::new(
        language.parse().unwrap_or(Lang::ENGLISH),
        region.and_then(|code| code.parse().ok()),
    );
    DocumentInfo {
        locale: Smart::Custom(locale),
        title: Some(settings.title.as_str().into()),
        author: settings.authors.iter().map(|author| author.as_str().into()).collect(),
        description: settings.description.as_deref().map(Into::into),
        ..DocumentInfo::default()
    }
}
