//! Reference links that the page does not define, such as ``[`Kiln::fire`]``.
//!
//! CommonMark makes them text. Here they stay in the tree as an element that holds that text, so
//! that a later stage can link to the API or warn. Brackets that are just prose are left alone.

use std::ops::Range;

use pulldown_cmark::LinkType;

use super::cjk;
use crate::document::tree::{Element, Node};

/// The space keeps HTML from having this tag.
pub const TAG: &str = "undefined reference";

/// A reference link without a definition. It was typed as `opener`, `text` and `closer`.
#[derive(Clone, Copy, Debug)]
#[allow(dead_code)]
pub struct Reference<'a> {
    /// What was looked up, with any backticks.
    pub label: &'a str,
    /// `[`, or `![` for an image.
    pub opener: &'a str,
    pub text: &'a [Node],
    /// `]`, `][]` or `][label]`.
    pub closer: &'a str,
    pub offset: usize,
}

impl<'a> Reference<'a> {
    /// The reference that `element` stands for, if it does.
    pub fn of(element: &'a Element) -> Option<Self> {
        if element.tag != TAG {
            return None;
        }
        let [Node::Text(opener), text @ .., Node::Text(closer)] = &*element.children else {
            return None;
        };
        let label = element.attributes.get("label")?;
        Some(Self { label, opener, text, closer, offset: element.offset })
    }

    /// Whether it has only one pair of brackets.
    #[allow(dead_code)]
    pub fn is_shortcut(&self) -> bool {
        self.closer == "]"
    }
}

/// Whether a link is one of those that [`is_meant`] let through.
pub fn is_undefined(kind: LinkType, url: &str) -> bool {
    use LinkType::{CollapsedUnknown, ReferenceUnknown, ShortcutUnknown};
    matches!(kind, CollapsedUnknown | ReferenceUnknown | ShortcutUnknown) && url.is_empty()
}

/// The element for a reference, before its text is added.
pub fn open(label: &str, offset: usize) -> Element {
    Element::new(TAG, offset).with("label", label)
}

/// Puts the brackets around the text of a finished element.
pub fn close(element: &mut Element, kind: LinkType, is_image: bool) {
    let closer = match kind {
        LinkType::ShortcutUnknown => "]".into(),
        LinkType::CollapsedUnknown => "][]".into(),
        _ => format!("][{}]", super::unescape(element.attributes.get("label").unwrap_or_default())),
    };
    element.children.insert(0, if is_image { "![" } else { "[" }.into());
    element.children.push(Node::Text(closer));
}

/// Whether the brackets at `span` of `text`, whose `label` has no definition, are meant as a link.
pub fn is_meant(text: &str, span: Range<usize>, kind: LinkType, label: &str) -> bool {
    let (before, typed, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let after = if kind == LinkType::Collapsed { after.trim_start_matches("[]") } else { after };
    let looks_like_link = match kind {
        LinkType::Shortcut => is_code(label) || is_path(label),
        _ => typed.rsplit_once("][").map_or(is_wordy(label), |(text, _)| is_wordy(text)),
    };
    let is_index = before.ends_with(|c: char| {
        c.is_alphanumeric() && !cjk::is_unspaced(c) || matches!(c, ']' | ')' | '`')
    });
    looks_like_link && !is_index && !after.starts_with(['[', '(']) && !is_in_brackets(after)
}

/// Whether a label is one code span.
fn is_code(label: &str) -> bool {
    let code = label.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    code.is_some_and(|code| !code.is_empty() && !code.contains('`'))
}

/// Whether a label is like `kiln::Kiln::fire()`.
fn is_path(label: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    label.contains(':') && label.trim_end_matches(['(', ')', '!']).split("::").all(is_name)
}

/// Whether a link could have this text, unlike the `i`, `1` and `a-z` of indices and patterns.
fn is_wordy(text: &str) -> bool {
    let is_letter = |c: &char| c.is_alphabetic() || *c == '`';
    // Its start says enough, and nested brackets would each read all of it.
    let start: String = text.chars().take(40).collect();
    let without_ranges = start.replace("a-z", "").replace("A-Z", "");
    without_ranges.chars().filter(is_letter).nth(1).is_some()
}

/// Whether `after` soon closes a bracket. A link in another link's text would undo that one.
fn is_in_brackets(after: &str) -> bool {
    /// A bound keeps a page full of references linear.
    const REACH: usize = 300;

    let mut depth = 0;
    for byte in after.bytes().take(REACH) {
        match byte {
            b'[' => depth += 1,
            b']' if depth == 0 => return true,
            b']' => depth -= 1,
            _ => {}
        }
    }
    false
}
