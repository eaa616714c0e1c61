//! Turns the tags that Typst leaves among the sheets into the structure that a screen reader reads.
//!
//! Typst tags paragraphs, lists, tables, links and notes by itself. Headings, code and the like are
//! plain blocks in the style, so the script wraps each in a labelled element, whose tag is replaced
//! here. That way any style gives the same structure.

use std::fmt;
use std::num::NonZeroUsize;

use typst::foundations::{Content, NativeElement, Smart};
use typst::introspection::{Location, Tag, TagFlags};
use typst::layout::resolve::{Cell, CellGrid, Entry};
use typst::math::EquationElem;
use typst::model::{
    EmphElem, EnumElem, FigureCaption, FigureElem, HeadingElem, LinkMarker, ListElem, OutlineEntry,
    ParElem, QuoteElem, StrongElem, TableCell, TableElem, TitleElem,
};
use typst::pdf::{ArtifactElem, PdfMarkerTag};
use typst::text::{RawContent, RawElem, TextElem};

/// What some content is. Each `text` is a position among the script's texts.
#[derive(Clone, Copy)]
pub enum Role {
    Heading { level: usize, text: usize },
    Figure { text: usize },
    Formula { text: usize },
    Code,
    Listing,
    Quotation,
    Caption,
}

/// The start of a call of `tagged`, in `book/flow.typ`.
impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("tagged(\"")?;
        match self {
            Self::Heading { level, text } => write!(f, "heading:{level}:{text}"),
            Self::Figure { text } => write!(f, "figure::{text}"),
            Self::Formula { text } => write!(f, "formula::{text}"),
            Self::Code => f.write_str("code"),
            Self::Listing => f.write_str("listing"),
            Self::Quotation => f.write_str("quotation"),
            Self::Caption => f.write_str("caption"),
        }?;
        f.write_str("\",")
    }
}

/// Makes the tags of one Typst document ready to stand among those of others.
pub struct Tagger<'a> {
    pub texts: &'a [String],
    /// Differs from that of any other document, whose locations may be the same as this one's.
    pub salt: u128,
}

impl Tagger<'_> {
    /// Rewrites a tag. False if the structure has no use for it.
    pub fn rewrite(&self, tag: &mut Tag) -> bool {
        let (Tag::Start(_, flags) | Tag::End(.., flags)) = tag;
        if !flags.tagged {
            return false;
        }
        // Nothing queries the finished book, and its bookmarks are made apart from its headings.
        *flags = TagFlags { introspectable: false, tagged: true };
        let location = self.location(tag.location());
        match tag {
            Tag::Start(element, _) => {
                match self.labelled(element) {
                    Some(replacement) => *element = replacement,
                    None => drop_body(element),
                }
                element.set_location(location);
            }
            Tag::End(own, ..) => *own = location,
        }
        true
    }

    pub fn location(&self, location: Location) -> Location {
        Location::new(location.hash() ^ self.salt)
    }

    /// The element that a wrapper with the label `role:level:text` stands for.
    fn labelled(&self, element: &Content) -> Option<Content> {
        let wrapper = element.to_packed::<ArtifactElem>()?;
        let label = element.label()?.resolve();
        let mut parts = label.strip_prefix("tag:")?.split(':');
        let role = parts.next()?;
        let level = parts.next().and_then(|level| level.parse().ok()).unwrap_or(NonZeroUsize::MIN);
        let own_text = parts.next().and_then(|text| self.texts.get(text.parse::<usize>().ok()?));
        let text =
            || own_text.map_or_else(|| wrapper.body.plain_text(), |text| text.as_str().into());
        let (empty, raw) = (Content::empty, || RawElem::new(RawContent::Text("".into())));
        Some(match role {
            "heading" => {
                HeadingElem::new(TextElem::packed(text())).with_level(Smart::Custom(level)).pack()
            }
            "figure" => FigureElem::new(empty()).with_alt(Some(text())).pack(),
            "formula" => EquationElem::new(empty()).with_alt(Some(text())).pack(),
            "code" => raw().pack(),
            "listing" => raw().with_block(true).pack(),
            "quotation" => QuoteElem::new(empty()).with_block(true).pack(),
            "caption" => FigureCaption::new(empty()).pack(),
            "title" => TitleElem::new().pack(),
            "contents" => PdfMarkerTag::OutlineBody(empty()),
            "entry" => OutlineEntry::new(level, empty()).pack(),
            // The exporter makes nothing of this.
            _ => empty(),
        })
    }
}

/// Frees the content that a tag holds, which would otherwise stay until the PDF is written.
fn drop_body(element: &mut Content) {
    if let Some(paragraph) = element.to_packed_mut::<ParElem>() {
        paragraph.body = Content::empty();
    } else if let Some(link) = element.to_packed_mut::<LinkMarker>() {
        // Typst describes a link by its address, which inside the book is only a number.
        if link.alt.as_ref().is_some_and(|alt| alt.starts_with('#')) {
            link.alt = Some(link.body.plain_text());
        }
        link.body = Content::empty();
    } else if let Some(marker) = element.to_packed_mut::<PdfMarkerTag>() {
        marker.body = Content::empty();
    } else if let Some(strong) = element.to_packed_mut::<StrongElem>() {
        strong.body = Content::empty();
    } else if let Some(emphasis) = element.to_packed_mut::<EmphElem>() {
        emphasis.body = Content::empty();
    } else if let Some(formula) = element.to_packed_mut::<EquationElem>() {
        formula.body = Content::empty();
    } else if let Some(list) = element.to_packed_mut::<ListElem>() {
        list.children = Vec::new();
    } else if let Some(list) = element.to_packed_mut::<EnumElem>() {
        list.children = Vec::new();
    } else if let Some(cell) = element.to_packed_mut::<TableCell>() {
        cell.body = Content::empty();
    } else if let Some(table) = element.to_packed_mut::<TableElem>() {
        table.children = Vec::new();
        table.grid = table.grid.as_deref().map(|grid| shape_of(grid).into());
    }
}

/// A grid without its content, or the borders and fills that would be described cell by cell.
fn shape_of(grid: &CellGrid) -> CellGrid {
    let bare = |entry: &Entry| match *entry {
        Entry::Cell(Cell { colspan, rowspan, .. }) => {
            Entry::Cell(Cell { colspan, rowspan, ..Cell::new(Content::empty()) })
        }
        Entry::Merged { parent } => Entry::Merged { parent },
    };
    CellGrid {
        entries: grid.entries.iter().map(bare).collect(),
        cols: grid.cols.clone(),
        rows: grid.rows.clone(),
        vlines: Vec::new(),
        hlines: Vec::new(),
        // Each cell knows whether it is a header.
        headers: Vec::new(),
        footer: None,
        has_gutter: grid.has_gutter,
    }
}

/// Closes the gaps between the levels of headings, which a screen reader takes for lost sections.
#[derive(Default)]
pub struct Levels {
    /// The levels, as they were given, of the headings that the next may be under.
    above: Vec<NonZeroUsize>,
}

impl Levels {
    /// Takes each tag of the book in reading order.
    pub fn adjust(&mut self, tag: &mut Tag) {
        let Tag::Start(element, _) = tag else { return };
        let Some(heading) = element.to_packed_mut::<HeadingElem>() else { return };
        let level = heading.resolve_level(Default::default());
        self.above.retain(|&other| other < level);
        heading.level.set(Smart::Custom(NonZeroUsize::MIN.saturating_add(self.above.len())));
        self.above.push(level);
    }
}
