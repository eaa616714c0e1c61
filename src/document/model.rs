//! A page after parsing: the small facts that the site needs of it, and its body.
//!
//! Both follow from the page's text and dialect, and know nothing of other pages.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Example;
use crate::base::diagnostic::Problem;

/// What other pages, and the frame around this one, need to know. Every build has them at hand.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    /// Every URL, in reading order.
    pub links: Vec<Link>,
    /// Every id and named anchor, sorted.
    pub ids: Vec<String>,
    /// The classes of its elements, sorted. Those inside code, maths and diagrams are left out.
    pub classes: Vec<String>,
    /// In reading order.
    pub headings: Vec<Heading>,
    /// Whether no text stands before the first of `headings`.
    pub opens_with_heading: bool,
    pub has_h1: bool,
    pub has_image: bool,
    /// Whether it has no text, link or id.
    pub is_blank: bool,
    /// The first sentence.
    pub description: Option<String>,
    /// The blocks of Rust, which can be run as tests.
    pub examples: Vec<Example>,
    pub problems: Vec<Problem>,
    /// Whether a diagram is shown as its source, because this build cannot draw.
    pub has_undrawn_diagram: bool,
}

/// What a page shows. It is loaded only to write a file that has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub body: Body,
    /// What a reader sees, without markup. Each block ends in `\n`.
    pub text: String,
}

impl Facts {
    /// The heading that the page opens with, if it does.
    pub fn title(&self) -> Option<&Heading> {
        self.headings.first().filter(|_| self.opens_with_heading)
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.ids.binary_search_by(|known| known.as_str().cmp(id)).is_ok()
    }
}

/// A heading that can be linked to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    pub level: u8,
    pub id: String,
    pub text: String,
    /// Where it stands in [`Document::text`]. Its section runs from there to the next heading.
    pub range: Range<usize>,
    /// Where the whole element stands in the body, for [`Body::fill`].
    pub element: Range<usize>,
    /// Words that should find its section although that may not hold them.
    pub keywords: Vec<String>,
    /// Whether the author keeps it out of tables of contents.
    pub unlisted: bool,
}

/// A URL in an attribute, as the author wrote it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub url: String,
    /// Whether the page loads it, as with an image, rather than leads to it.
    pub embedded: bool,
    /// Where it is in the page's text.
    pub offset: usize,
}

/// HTML with holes wherever the three trees differ.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub(super) html: String,
    /// Offsets into `html`, ascending.
    pub(super) holes: Vec<(usize, Hole)>,
}

/// A gap in a [`Body`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Hole {
    /// The URL of one of [`Facts::links`], inside a quoted attribute.
    Link(usize),
    /// Room for a prefix before an id, or before a reference to one that is not a link.
    Id,
    /// The digit in a heading's start or end tag.
    Level(u8),
    /// Room for a link to one of [`Facts::headings`], at the end of that heading.
    Permalink(usize),
    /// Room for ` open` in the start tag of a closed `<details>`.
    Details,
    /// The start of a quoted `name`, which lets only one of several `<details>` be open.
    Accordion,
}

impl Body {
    /// The length of the HTML without its holes.
    pub fn len(&self) -> usize {
        self.html.len()
    }

    /// Appends a part of the HTML to `out`, calling `fill` at each hole in it.
    pub fn fill(
        &self,
        part: Range<usize>,
        out: &mut String,
        mut fill: impl FnMut(Hole, &mut String),
    ) {
        // A hole is always inside a tag or an element, so none lies on the edge of a part.
        let holes = &self.holes[self.holes.partition_point(|&(at, _)| at < part.start)..];
        let mut start = part.start;
        for &(at, hole) in holes.iter().take_while(|&&(at, _)| at < part.end) {
            out.push_str(&self.html[start..at]);
            fill(hole, out);
            start = at;
        }
        out.push_str(&self.html[start..part.end]);
    }
}
