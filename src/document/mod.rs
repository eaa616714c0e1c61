//! Turns a page's text into a [`Document`].
//!
//! This is the costly step, where code is highlighted and maths and diagrams are drawn. Its result
//! depends only on the text and the dialect, so it is cached under those.

mod code;
mod component;
mod description;
pub mod diagram;
pub mod highlight;
pub mod markdown;
pub mod maths;
mod model;
pub mod tree;
mod write;

use std::sync::Arc;

use self::markdown::{Dialect, Parse};
pub use self::model::{Document, Example, Heading, Hole, Link};
use crate::base::diagnostic::Diagnostic;
use crate::base::digest::Digest;
use crate::base::text::Text;
use crate::disk::input::Input;
use crate::disk::output::Cache;
use crate::read::{Frame, Page, PageId, Sources};

/// A page's expanded text, and what it parses to.
pub struct Parsed {
    pub text: Arc<Text>,
    pub document: Document,
    /// Its own head and foot, if it does not share the site's.
    #[expect(dead_code, reason = "the view does not show it yet")]
    pub frame: Option<Frame>,
    /// Changes whenever `document` does.
    pub key: Digest,
}

impl Parsed {
    /// Expands a page, and parses it unless the cache has the result.
    pub fn new(
        sources: &Sources,
        id: PageId,
        dialect: &Dialect,
        input: &Input,
        cache: &Cache,
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let page = &sources.pages[id];
        let text = sources.expander.expand(id, page, input, faults);
        let key = Digest::of(&(text.as_str(), text.html_parts(), page.is_html, dialect));
        let document: Document =
            cache.get_or_insert(key, || write::document(parse(page, &text, dialect), dialect));
        faults.extend(
            document.problems.iter().map(|problem| problem.at(text.locate(problem.offset))),
        );
        Self { text, document, frame: sources.expander.frame(id, input, faults), key }
    }
}

/// The tree that a page's document was made from. Trees are large, so none is kept.
#[cfg(feature = "pdf")]
pub fn tree(page: &Page, text: &Text, dialect: &Dialect) -> tree::Element {
    parse(page, text, dialect).root
}

/// Parses Markdown that belongs to no page.
pub fn from_markdown(text: &str, dialect: &Dialect) -> Document {
    write::document(markdown::parse(text, dialect), dialect)
}

/// One warning for all the diagrams that this build could only show as text.
pub fn undrawn_diagrams(sources: &Sources, parsed: &[Parsed]) -> Option<Diagnostic> {
    let pages =
        sources.pages.iter().zip(parsed).filter(|(_, parsed)| parsed.document.has_undrawn_diagram);
    let first = pages.map(|(page, _)| &page.file).chain(sources.undrawn_diagrams()).next()?;
    let warning = Diagnostic::warning(
        "Mermaid diagrams are not drawn, because trifold's `mermaid` feature is off",
    );
    Some(warning.in_file(first).hint(
        "add `features = [\"mermaid\"]` to the dependency, or install with `--features cli,mermaid`",
    ))
}

fn parse(page: &Page, text: &Text, dialect: &Dialect) -> Parse {
    if page.is_html {
        markdown::parse_html(text.as_str())
    } else {
        markdown::parse_mixed(text, dialect)
    }
}
