//! Runs what stands in a page before it is Markdown: directives, Liquid and preprocessors.
//!
//! A page of the [`Sources`] goes in, and its [`Expanded`] text comes out.

pub mod directives;
pub mod gettext;
pub mod liquid;
pub mod preprocessors;
mod translation;

use std::path::Path;
use std::sync::Arc;

use self::translation::Translation;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::base::text::Text;
use crate::disk::cache::Cache;
use crate::disk::input::Input;
use crate::read::{Body, Frame, Listing, PageId, Setup, Sources};

/// A page's text, with nothing left to expand.
#[derive(Clone)]
pub struct Expanded {
    file: Arc<Path>,
    pub body: Body,
    /// What became of `body`, unless it had nothing to expand.
    changed: Option<Arc<Text>>,
    input: Arc<Input>,
    /// Whether the text is HTML rather than Markdown.
    pub is_html: bool,
    /// The page's own head and foot, if it does not share the site's.
    pub frame: Option<Frame>,
    /// Present in a translation.
    pub translation: Option<Translation>,
    /// Covers all that parsing reads, and `translation`.
    pub key: Digest,
}

impl Expanded {
    /// Expands one page. A fault in it is reported, and the rest of the page is kept.
    pub fn of(
        (setup, listing, sources): (&Setup, &Listing, &Sources),
        id: PageId,
        input: &Arc<Input>,
        cache: &Cache,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Arc<Self>> {
        let page = &sources.pages[id];
        let version = sources.key.and(Digest(id as u128)).and(input.version(&page.file));
        cache.try_recall(version, faults, |faults| {
            let body = setup.body(listing, page, input, cache);
            let changed = sources.expander.expand(id, page, &body, input, faults)?;
            if let Some(text) = &changed {
                setup.check_includes(text, &page.file, input, faults);
            }
            Ok(Self {
                key: key(changed.as_deref(), &body, page.is_html),
                file: page.file.clone(),
                body,
                changed,
                translation: None,
                input: input.clone(),
                is_html: page.is_html,
                frame: sources.expander.frame(id, input, faults),
            })
        })
    }

    /// The same page with another text.
    pub fn with_text(&self, text: Text) -> Self {
        let key = key(Some(&text), &self.body, self.is_html).and(Digest::of(&self.translation));
        Self { key, changed: Some(text.into()), ..self.clone() }
    }

    /// Fails only if the page's file has to be read, and has changed during the build.
    pub fn text(&self) -> Result<&Text> {
        self.changed.as_ref().map_or_else(|| self.body.text(&self.input), Ok).map(|text| &**text)
    }

    /// The included file that the byte at `offset` came from, or else the page's own.
    pub fn file_at(&self, offset: usize) -> &Path {
        self.changed.as_ref().and_then(|text| text.file_at(offset)).unwrap_or(&self.file)
    }
}

fn key(changed: Option<&Text>, body: &Body, is_html: bool) -> Digest {
    let of_text =
        |text: &Text| Digest::of_bytes(text.as_str().as_bytes()).and(Digest::of(text.html_parts()));
    changed.map_or(body.digest, of_text).and(Digest(is_html.into()))
}
