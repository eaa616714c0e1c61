//! Reference links that the page does not define, such as ``[`Kiln::fire`]``.
//!
//! CommonMark makes them text. Here one that could name an item of an API becomes a link, whose URL
//! is its label in brackets. Any other stays in the tree as an element that holds its text, and is
//! warned of. Brackets that are just prose are left alone.

use std::ops::Range;

use pulldown_cmark::LinkType;

use super::{Dialect, cjk};
use crate::base::diagnostic::Problem;
use crate::base::rust_path;
use crate::document::tree::{Element, Node};

/// The space keeps HTML from having this tag.
pub const TAG: &str = "undefined reference";

/// A reference link without a definition. It was typed as `opener`, `text` and `closer`.
#[derive(Clone, Copy, Debug)]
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

    /// The warning that it earns.
    pub fn problem(&self) -> Problem {
        let label = self.label;
        let message = format!("the link reference `{}` has no definition", label.trim_matches('`'));
        let hint = format!("add a line `[{label}]: URL`, or write `\\[` if this is no link");
        Problem::warning(self.offset, message, hint)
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

/// Makes a finished element a link into an API if it can be one, or else puts its brackets back.
pub fn close(element: &mut Element, kind: LinkType, is_image: bool, has_api: bool) {
    let label = element.attributes.get("label").unwrap_or_default();
    let names_item = rust_path::is_certain(label)
        || kind == LinkType::ReferenceUnknown && rust_path::is_like_type(label);
    if has_api && names_item && !is_image {
        let link = Element::new("a", element.offset).with("href", format!("[{label}]"));
        *element = Element { children: std::mem::take(&mut element.children), ..link };
        if kind != LinkType::ReferenceUnknown {
            element.visit_mut(&mut hide_disambiguator);
        }
        return;
    }
    let closer = match kind {
        LinkType::ShortcutUnknown => "]".into(),
        LinkType::CollapsedUnknown => "][]".into(),
        _ => format!("][{}]", super::unescape(label)),
    };
    element.children.insert(0, if is_image { "![" } else { "[" }.into());
    element.children.push(Node::Text(closer));
}

/// Rustdoc shows `struct@Kiln` as `Kiln`.
fn hide_disambiguator(element: &mut Element) {
    if let [Node::Text(path)] = &mut element.children[..] {
        *path = rust_path::without_disambiguator(path).into();
    }
}

/// Whether the brackets at `span` of `text`, whose `label` has no definition, are meant as a link.
pub fn is_meant(
    text: &str,
    span: Range<usize>,
    kind: LinkType,
    label: &str,
    dialect: &Dialect,
) -> bool {
    let (before, typed, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let after = if kind == LinkType::Collapsed { after.trim_start_matches("[]") } else { after };
    let looks_like_link = match kind {
        LinkType::Shortcut => {
            // Manuals of other languages put types, lists and conditions in brackets.
            if dialect.kramdown && !dialect.api_links {
                is_code(label) && !typed.contains([' ', '='])
            } else {
                is_code(label) || label.contains("::") && rust_path::is_certain(label)
            }
        }
        _ => typed.rsplit_once("][").map_or(is_wordy(label), |(text, _)| is_wordy(text)),
    };
    let is_index = before.ends_with(|c: char| {
        c.is_alphanumeric() && !cjk::is_unspaced(c) || matches!(c, ']' | ')' | '`')
    });
    looks_like_link && !is_index && !after.starts_with(['[', '(']) && !is_in_brackets(after)
}

/// Whether a label is one code span.
fn is_code(label: &str) -> bool {
    let code = label.strip_circumfix('`', '`');
    code.is_some_and(|code| !code.is_empty() && !code.contains('`'))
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
