//! Binds signatures into one document, and adds all that depends on the whole book: the contents,
//! page numbers, running heads, bookmarks, and the links between signatures.
//!
//! All of that is known once the body is laid out, so nothing is laid out twice.

use std::fmt::Write;
use std::num::NonZeroUsize;

use foldhash::HashMap;
use typst::foundations::{NativeElement, Smart};
use typst::introspection::{Location, PagedPosition, Tag, TagFlags};
use typst::layout::{FrameItem, Point};
use typst::model::{Destination, DocumentInfo, HeadingElem, Numbering};
use typst::text::TextElem;
use typst_layout::{Page, PagedDocument};

use super::Workshop;
use super::copy::Mark;
use super::script::{Quoted, optional};
use super::signature::{Signature, retain};
use super::world::Failure;
use crate::write::book::Place;
use crate::write::book::pdf::Notice;
use crate::write::book::piece::{self, Line, Piece, Rank, roman};

/// The contents also list each page's main headings, if they then have no more lines than this.
const SHORT_CONTENTS: usize = 150;

/// How deep in its page a heading may be and still have a bookmark.
const BOOKMARK_DEPTH: u8 = 3;

/// How many sheets get their margins from one script, which bounds the memory that this takes.
const MARGINS_AT_ONCE: usize = 200;

/// Where each place is, with sheets counted from the first of the body.
type Positions<'a> = HashMap<Place<'a>, PagedPosition>;

/// The whole book, and what could not be shown in it.
pub fn bind<'a>(
    shop: &'a Workshop<'a>,
    cover: Signature<'a>,
    body: Vec<Signature<'a>>,
) -> Result<(PagedDocument, Vec<Notice>), Failure> {
    let (mut marks, mut length) = (Vec::new(), 0);
    for signature in &body {
        marks.extend(signature.marks.iter().map(|(mark, at)| (mark, moved(*at, length))));
        length += signature.sheets.len();
    }
    let positions: Positions = marks.iter().rev().map(|(mark, at)| (mark.place, *at)).collect();

    let mut contents = contents(shop, &marks, &positions)?;
    // Each title has been reported with its page.
    contents.notices.clear();
    let (covers, front) = (cover.sheets.len(), cover.sheets.len() + contents.sheets.len());
    let margins = margins(shop, covers..front, length, &positions);
    let bookmarks = bookmarks(&shop.book.pieces, &marks);

    let (mut sheets, mut notices) = (Vec::with_capacity(front + length), Vec::new());
    for mut signature in [cover, contents].into_iter().chain(body) {
        resolve_links(&mut signature, sheets.len(), front, &positions);
        sheets.append(&mut signature.sheets);
        notices.append(&mut signature.notices);
    }
    for (sheets, calls) in
        sheets[covers..].chunks_mut(MARGINS_AT_ONCE).zip(margins.chunks(MARGINS_AT_ONCE))
    {
        let overlays = Signature::of_code(shop, &calls.concat(), Vec::new())?.sheets;
        for (sheet, overlay) in sheets.iter_mut().zip(overlays) {
            sheet.frame.push_frame(Point::zero(), overlay.frame);
        }
        typst::comemo::evict(1);
    }
    for (index, sheet) in sheets.iter_mut().enumerate() {
        let (pattern, number) =
            if index < front { ("i", index + 1) } else { ("1", index + 1 - front) };
        (sheet.numbering, sheet.number) =
            (pattern.parse().ok().map(Numbering::Pattern), number as u64);
    }
    for (number, bookmark) in bookmarks.into_iter().enumerate() {
        bookmark.insert(number, &mut sheets[front..]);
    }
    Ok((PagedDocument::new(sheets.into(), info(shop)), notices))
}

fn moved(position: PagedPosition, sheets: usize) -> PagedPosition {
    PagedPosition { page: position.page.saturating_add(sheets), ..position }
}

/// Makes the links of a signature that follows `start` sheets lead to sheets of the whole book.
fn resolve_links(signature: &mut Signature, start: usize, front: usize, positions: &Positions) {
    let Signature { sheets, links, .. } = signature;
    let find = |number: &str| {
        let place = *links.get(number.parse::<usize>().ok()?)?;
        let top = || positions.get(&Place { id: None, ..place });
        Some(moved(*positions.get(&place).or_else(top)?, front))
    };
    for sheet in sheets {
        retain(&mut sheet.frame, &mut |item| {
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
    shop: &'a Workshop<'a>,
    marks: &[(&Mark<'a>, PagedPosition)],
    positions: &Positions,
) -> Result<Signature<'a>, Failure> {
    let pieces = &shop.book.pieces;
    let main_headings = marks.iter().filter_map(|(mark, _)| match mark.heading {
        Some((1, text)) => Some((mark.place, text)),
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
        entries.extend(own.map(|&(place, text)| (place, "heading", depth + 1, None, text)));
    }
    let (mut code, mut links) = (String::from("contents("), Vec::new());
    for (place, rank, depth, number, title) in entries {
        let Some(PagedPosition { page, .. }) = positions.get(&place) else { continue };
        let (number, title, link) = (optional(number), Quoted(title), links.len());
        _ = write!(code, "(rank:\"{rank}\",depth:{depth},number:{number},title:{title},");
        _ = writeln!(code, "page:{page},target:\"#{link}\"),");
        links.push(place);
    }
    Signature::of_code(shop, &(code + ")"), links)
}

/// A call of the style's `margins` for each sheet of the contents, and then of the body.
fn margins(
    shop: &Workshop,
    contents: std::ops::Range<usize>,
    length: usize,
    positions: &Positions,
) -> Vec<String> {
    let call = |kind: &str, folio: &str, chapter: Option<&str>, section: Option<&str>| {
        let (chapter, section) = (optional(chapter), optional(section));
        format!("margins({},{},{chapter},{section});\n", Quoted(kind), Quoted(folio))
    };
    let mut calls: Vec<_> = contents
        .map(|index| call("contents", &roman(index + 1).to_lowercase(), None, None))
        .collect();

    let starts = shop.book.pieces.iter().enumerate().filter_map(|(index, piece)| {
        Some((positions.get(&Place { piece: index, id: None })?.page.get(), piece))
    });
    let mut starts = starts.peekable();
    let (mut chapter, mut section) = (None, None);
    for sheet in 1..=length {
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

fn bookmarks(pieces: &[Piece], marks: &[(&Mark, PagedPosition)]) -> Vec<Bookmark> {
    let bookmark = |&(mark, position): &(&Mark, PagedPosition)| {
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

fn info(shop: &Workshop) -> DocumentInfo {
    let settings = &shop.book.site.settings;
    DocumentInfo {
        title: Some(settings.title.as_str().into()),
        author: settings.authors.iter().map(|author| author.as_str().into()).collect(),
        description: settings.description.as_deref().map(Into::into),
        ..DocumentInfo::default()
    }
}
