//! Lays out a run of pieces as sheets that do not depend on the rest of the book.
//!
//! If a run fails, each of its pieces is tried alone, and one that still fails keeps its words.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use typst::foundations::{NativeElement, Value};
use typst::introspection::{Introspector, MetadataElem, PagedPosition};
use typst::layout::{Frame, FrameItem};
use typst::model::Destination;
use typst::utils::hash128;
use typst_layout::{Page, PagedDocument};

use super::Typesetter;
use super::numbers::PageNumbers;
use super::tags::Tagger;
use super::world::Failure;
use super::writer::{Form, Mark, Prepared, References};
use crate::base::diagnostic::Problem;
use crate::read::PageId;
use crate::write::book::Place;
use crate::write::book::pdf::Notice;

/// How many characters without a glyph one notice names.
const NAMED_CHARACTERS: usize = 12;

/// Sheets, with nothing left in them but what is drawn, what can be clicked, and its structure.
///
/// A link leads to a URL, to a position among these sheets, or to `#n` for one of `links`.
pub struct Sheets<'a> {
    pub pages: Vec<Page>,
    /// In reading order.
    pub marks: Vec<(Mark<'a>, PagedPosition)>,
    pub links: Vec<Place<'a>>,
    /// The page numbers that the sheets show.
    printed: Vec<(Place<'a>, Option<usize>)>,
    pub notices: Vec<Notice>,
}

impl<'a> Sheets<'a> {
    /// Fails only if the style cannot even set plain text.
    pub fn of_run(
        typesetter: &'a Typesetter<'a>,
        run: Range<usize>,
        numbers: &Arc<PageNumbers<'a>>,
    ) -> Result<Vec<Self>, Failure> {
        let failure = match Self::of_pieces(typesetter, run.clone(), numbers, Form::Full) {
            Ok(laid_out) => return Ok(vec![laid_out]),
            Err(failure) => failure,
        };
        if run.len() > 1 {
            let alone = run.map(|piece| Self::of_run(typesetter, piece..piece + 1, numbers));
            return Ok(alone.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect());
        }
        let page = typesetter.book.pieces[run.start].placed().map(|placed| placed.page);
        let mut laid_out = Self::of_pieces(typesetter, run, numbers, Form::Plain)?;
        let message = format!("the PDF has this page as plain text: {failure}");
        let hint = "simplify the page, or correct the style in `_theme/book/` if there is one";
        laid_out.notices.push(Notice { page, problem: Problem::warning(0, message, hint) });
        Ok(vec![laid_out])
    }

    fn of_pieces(
        typesetter: &'a Typesetter<'a>,
        run: Range<usize>,
        numbers: &Arc<PageNumbers<'a>>,
        form: Form,
    ) -> Result<Self, Failure> {
        let Prepared { code, pictures, references, mut notices } =
            Prepared::new(typesetter, run.clone(), numbers, form);
        let document = typesetter.resources.world(&code, &pictures).lay_out()?;
        let (mut laid_out, missing) = Self::new(&document, references, hash128(&run));
        notices.extend(missing_glyphs(typesetter, run, missing));
        laid_out.notices = notices;
        Ok(laid_out)
    }

    /// Sheets that the book makes of its own accord, such as the contents.
    pub fn of_code(
        typesetter: &Typesetter,
        code: &str,
        links: Vec<Place<'a>>,
    ) -> Result<Self, Failure> {
        let document = typesetter.resources.world(code, &[]).lay_out()?;
        let (mut laid_out, missing) =
            Self::new(&document, References { links, ..References::default() }, hash128(&code));
        laid_out.notices.extend((!missing.is_empty()).then(|| no_glyphs(None, 0, &missing)));
        Ok(laid_out)
    }

    /// Whether every page number that these sheets print is right.
    pub fn agrees_with(&self, numbers: &PageNumbers<'a>) -> bool {
        self.printed.iter().all(|&(place, page)| numbers.page(place) == page)
    }

    /// Also gives the characters that no font could draw. No two documents have the same `salt`.
    fn new(
        document: &PagedDocument,
        references: References<'a>,
        salt: u128,
    ) -> (Self, BTreeSet<char>) {
        let introspector = document.introspector();
        let mut positions = HashMap::default();
        for element in introspector.query(&MetadataElem::ELEM.select()) {
            if let Some(Value::Int(number)) =
                element.to_packed::<MetadataElem>().map(|mark| &mark.value)
                && let Some(position) = element.location().and_then(|at| introspector.position(at))
            {
                positions.entry(*number).or_insert(position);
            }
        }
        let marks = references.marks.into_iter().zip(0..);
        let marks = marks.filter_map(|(mark, number)| Some((mark, *positions.get(&number)?)));

        let (mut sheets, mut missing) = (document.pages().to_vec(), BTreeSet::new());
        let tagger = Tagger { texts: &references.texts, salt };
        for sheet in &mut sheets {
            retain(&mut sheet.frame, &mut |item| match item {
                FrameItem::Tag(tag) => tagger.rewrite(tag),
                FrameItem::Group(group) => {
                    if let Some(parent) = &mut group.parent {
                        parent.location = tagger.location(parent.location);
                    }
                    !group.frame.is_empty() || group.parent.is_some()
                }
                // These have steered the line breaks, and would now only be copied with the text.
                FrameItem::Text(text) if matches!(&*text.text, "\u{200B}" | "\u{2060}") => false,
                FrameItem::Text(text) => {
                    let unknown = text.glyphs.iter().filter(|glyph| glyph.id == 0);
                    missing.extend(
                        unknown.filter_map(|glyph| text.text.get(glyph.range())?.chars().next()),
                    );
                    true
                }
                FrameItem::Link(destination, _) => {
                    let Destination::Location(location) = *destination else { return true };
                    let position = introspector.position(location);
                    position
                        .map(|position| *destination = Destination::Position(position))
                        .is_some()
                }
                _ => true,
            });
        }
        let (links, printed) = (references.links, references.printed);
        (
            Self { pages: sheets, marks: marks.collect(), links, printed, notices: Vec::new() },
            missing,
        )
    }
}

/// Calls `keep` on each item in a frame, at any depth, and drops those that it refuses.
pub fn retain(frame: &mut Frame, keep: &mut dyn FnMut(&mut FrameItem) -> bool) {
    frame.retain(|item| {
        if let FrameItem::Group(group) = item {
            retain(&mut group.frame, keep);
        }
        keep(item)
    });
}

/// A notice for each page of a run that holds some of the `missing` characters.
fn missing_glyphs(
    typesetter: &Typesetter,
    run: Range<usize>,
    missing: BTreeSet<char>,
) -> Vec<Notice> {
    let mut notices = Vec::new();
    if missing.is_empty() {
        return notices;
    }
    let (site, mut unclaimed) = (&typesetter.book.site, missing.clone());
    let mut pages =
        typesetter.book.pieces[run].iter().filter_map(|piece| Some(piece.placed()?.page));
    for page in pages.clone() {
        let text = site.parsed[page].text();
        let all = text.chars().chain(site.document(page).text.chars());
        let own: BTreeSet<_> = all.filter(|c| missing.contains(c)).collect();
        if !own.is_empty() {
            unclaimed.retain(|c| !own.contains(c));
            notices.push(no_glyphs(Some(page), text.find(|c| own.contains(&c)).unwrap_or(0), &own));
        }
    }
    notices.extend((!unclaimed.is_empty()).then(|| no_glyphs(pages.next(), 0, &unclaimed)));
    notices
}

fn no_glyphs(page: Option<PageId>, offset: usize, characters: &BTreeSet<char>) -> Notice {
    let named = characters.iter().take(NAMED_CHARACTERS);
    let mut names: Vec<_> = named.map(|&c| format!("`{c}` (U+{:04X})", c as u32)).collect();
    if characters.len() > names.len() {
        names.push(format!("and {} more", characters.len() - names.len()));
    }
    let message = format!("no font for the PDF has {}", names.join(", "));
    let hint = "install a font that has them, such as one of the Noto family, and use `--force`";
    Notice { page, problem: Problem::warning(offset, message, hint) }
}
