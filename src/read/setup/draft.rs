//! Recognises a page that its author did not mean to publish.
//!
//! A page that is wrongly held back costs a minute, and one that is wrongly published cannot be
//! taken back. So a marker counts even if it is misspelt, or stands in front matter that is not
//! quite front matter.

use std::path::Path;
use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, Location};
use crate::base::value::{Value, Yaml};
use crate::read::Manuscript;

/// What makes a page a draft.
#[derive(Debug, PartialEq)]
pub enum Marker {
    /// `draft: true` or `published: false` in its front matter.
    Plain,
    /// Something close to that, on this line.
    Near(Option<usize>),
}

impl Marker {
    pub fn of(manuscript: &Manuscript) -> Option<Self> {
        let front_matter = &manuscript.front_matter;
        let flag = |key| front_matter.get(key).as_bool();
        if flag("draft") == Some(true) || flag("published") == Some(false) {
            return Some(Self::Plain);
        }
        match front_matter.entries().find(|(key, value)| marks(key, value)) {
            Some((key, _)) => Some(Self::Near(manuscript.locate(key).line)),
            None => manuscript.gist.draft_line.map(|line| Self::Near(Some(line))),
        }
    }

    /// Explains a guess, so that no page vanishes without a word.
    pub fn note(&self, manuscript: &Manuscript) -> Option<Diagnostic> {
        let &Self::Near(line) = self else { return None };
        let note = Diagnostic::note("this page looks like a draft, so it is not published")
            .at(Location { line, ..Location::file(&manuscript.file) });
        Some(note.hint("to publish it, remove this line"))
    }
}

/// For [`Input::detail`](crate::disk::input::Input::detail): something if `text` is a draft's.
pub fn detail(file: &Arc<Path>, text: String) -> Option<String> {
    let is_marked = |text| {
        Manuscript::split("page.md", file, text, Yaml::V1_1).is_ok_and(|m| Marker::of(&m).is_some())
    };
    (line_in(&text).is_some() || is_marked(text)).then(String::new)
}

/// The line of a marker in whatever resembles front matter at the top of `text`.
pub fn line_in(text: &str) -> Option<usize> {
    let mut rest = text.trim_start_matches(is_blank);
    while let Some((_, after)) = rest.strip_prefix("<!--").and_then(|rest| rest.split_once("-->")) {
        rest = after.trim_start_matches(is_blank);
    }
    let first_line = text[..text.len() - rest.len()].matches('\n').count() + 1;
    let mut lines = rest.lines().zip(first_line..).peekable();
    let is_opened = lines.next_if(|(line, _)| is_fence(line)).is_some();
    let mut margin = None;
    for (line, number) in lines {
        let content = line.trim_start_matches(is_blank);
        if is_opened && (content.is_empty() || content.starts_with('#')) {
            continue;
        }
        // Whatever is indented further belongs to the key above it.
        let indent = line.len() - content.len();
        if indent > *margin.get_or_insert(indent) || content.starts_with("- ") && is_opened {
            continue;
        }
        let (key, value) = content.split_once([':', '=', '：'])?;
        let is_padding = |c: char| is_blank(c) || "\"'“”{},".contains(c);
        let value = value.split(" #").next().unwrap_or_default().trim_matches(is_padding);
        // Prose may well open with "Draft: the second of three".
        let is_plausible = is_opened || Value::from(value).as_bool().is_some();
        if is_plausible && marks(key.trim_matches(is_padding), &value.into()) {
            return Some(number);
        }
    }
    None
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}')
}

/// Whether a line opens front matter, or tries to. Editors turn `---` into a dash.
fn is_fence(line: &str) -> bool {
    let fence = line.trim_end().trim_end_matches("yaml").trim_end_matches("toml").trim_end();
    fence == "{" || fence.len() > 1 && fence.chars().all(|c| "-+–—".contains(c))
}

fn marks(key: &str, value: &Value) -> bool {
    let key = key.trim().to_ascii_lowercase();
    let word = || value.to_text().map(|text| text.trim().to_ascii_lowercase()).unwrap_or_default();
    let is_no = || value.as_bool() == Some(false) || matches!(&*word(), "0" | "n");
    match &*key {
        "draft" | "drafts" | "is_draft" | "is-draft" | "isdraft" | "unpublished" => {
            !is_no() && !matches!(&*word(), "" | "null" | "~")
        }
        // Many sites give `published` a date.
        "published" | "publish" => is_no() || strsim::osa_distance(&word(), "false") == 1,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::line_in;

    #[test]
    fn a_marker_is_found_in_anything_like_front_matter() {
        for (text, line) in [
            ("\n---\ndraft: true\n---\n", 3),
            ("<!-- MIT -->\n\n----\ntags:\n- a\n\nDraft:yes # soon\n----\n", 7),
            ("  ---\n  published: flase\n  ---\n", 2),
            ("—\ndraft: “true”\n—\n", 2),
            ("{\n  \"title\": \"A\",\n  \"draft\": true\n}\n", 3),
            ("title: A\ndraft = true\n---\n", 2),
        ] {
            assert_eq!(line_in(text), Some(line), "{text}");
        }
    }

    #[test]
    fn prose_and_examples_are_no_markers() {
        for text in [
            "# Drafts\n\ndraft: true\n",
            "```yaml\ndraft: true\n```\n",
            "Draft: the second of three\n",
            "\n---\ndraft: false\npublished: 2026-01-02\n---\ndraft: true\n",
            "\n---\nexample: |\n  draft: true\n---\n",
            "---\n\nSome prose.\n\ndraft: true\n",
        ] {
            assert_eq!(line_in(text), None, "{text}");
        }
    }
}
