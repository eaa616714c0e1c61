//! Runs what stands in a page before it is Markdown: directives and Liquid.
//!
//! A page of the [`Sources`] goes in, and its [`Expanded`] text comes out.

pub mod directives;
pub mod liquid;

use std::path::Path;
use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::base::digest::Digest;
use crate::base::text::Text;
use crate::disk::input::Input;
use crate::read::{Frame, PageId, Sources};

/// A page's text, with nothing left to expand.
pub struct Expanded {
    file: Arc<Path>,
    text: Arc<Text>,
    /// Whether the text is HTML rather than Markdown.
    pub is_html: bool,
    /// The page's own head and foot, if it does not share the site's.
    pub frame: Option<Frame>,
    /// Covers all that parsing reads.
    pub key: Digest,
}

impl Expanded {
    /// A fault is reported, and the rest of the page is kept.
    pub fn new(sources: &Sources, id: PageId, input: &Input, faults: &mut Vec<Diagnostic>) -> Self {
        let page = &sources.pages[id];
        let text = sources.expander.expand(id, page, input, faults);
        let key = Digest::of_bytes(text.as_str().as_bytes())
            .and(Digest::of(&(text.html_parts(), page.is_html)));
        let frame = sources.expander.frame(id, input, faults);
        Self { file: page.file.clone(), text, is_html: page.is_html, frame, key }
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    /// The included file that the byte at `offset` came from, or else the page's own.
    pub fn file_at(&self, offset: usize) -> &Path {
        self.text.file_at(offset).unwrap_or(&self.file)
    }
}
