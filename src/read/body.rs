//! What follows a file's front matter. An unchanged one is not read unless something needs it.

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::base::text::Text;
use crate::disk::input::Input;

/// The text of a page, before it is expanded.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    pub digest: Digest,
    /// Whether it has `{{` or `{%`, with which every directive and all Liquid opens.
    pub has_tags: bool,
    /// The line that it starts on.
    pub line: usize,
    /// How many bytes come before it.
    start: usize,
    file: Arc<Path>,
    /// Whether it can be read again.
    pub(super) is_on_disk: bool,
    #[serde(skip)]
    text: OnceLock<Arc<Text>>,
}

impl Body {
    /// `text` stands in `file` from `line` on, after `start` bytes.
    pub fn new(text: String, file: &Arc<Path>, start: usize, line: usize) -> Self {
        Self {
            digest: Digest::of_bytes(text.as_bytes()),
            has_tags: text.split('{').skip(1).any(|rest| rest.is_empty() || rest.starts_with('%')),
            line,
            start,
            file: file.clone(),
            is_on_disk: false,
            text: Arc::new(Text::new(text, file.clone(), line)).into(),
        }
    }

    /// The text, to make its own page of.
    pub fn text(&self, input: &Input) -> Result<&Arc<Text>> {
        if let Some(text) = self.text.get() {
            return Ok(text);
        }
        let text = self.cut(input.page_text(&self.file)?);
        if Digest::of_bytes(text.as_str().as_bytes()) != self.digest {
            let fault = Diagnostic::error("this file changed during the build");
            return Err(fault.in_file(&self.file).hint("build again"));
        }
        Ok(self.text.get_or_init(|| text))
    }

    /// The text, for anything but its own page. An edit to the file then counts as a change to the
    /// site, and not to one page.
    pub fn quote(&self, input: &Input) -> Result<Arc<Text>> {
        match self.is_on_disk {
            // The page may have been edited since the site was arranged.
            true => input.text(&self.file).map(|text| self.cut(text)),
            false => self.text(input).cloned(),
        }
    }

    fn cut(&self, mut whole: String) -> Arc<Text> {
        if whole.is_char_boundary(self.start) {
            whole.drain(..self.start);
        }
        Arc::new(Text::new(whole, self.file.clone(), self.line))
    }
}

/// Covers only what a site is arranged by, so that most edits leave the arrangement as it is.
impl Hash for Body {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.has_tags, self.line, (!self.is_on_disk).then_some(self.digest)).hash(state);
    }
}

/// The little that arranging a site needs to know of a body. It is found as the file is read.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Gist {
    /// The heading that it opens with, if the page has no title otherwise.
    pub heading: Option<String>,
    /// What its last `{{#title}}` says.
    pub window_title: Option<String>,
    /// The line of something that looks like a draft's marker, if there is no front matter.
    pub draft_line: Option<usize>,
    pub is_blank: bool,
    pub is_one_line: bool,
    /// Whether it is HTML with an `<html>` of its own.
    pub is_whole_document: bool,
    /// Whether it calls just-the-docs' script.
    pub calls_theme_script: bool,
    /// Whether it may link to a file that is published only if something does.
    pub may_name_ignored: bool,
}
