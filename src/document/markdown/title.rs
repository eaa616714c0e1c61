//! Finds the heading that a page opens with, without parsing the rest of the page.

use std::ops::ControlFlow;

use super::{Dialect, lines, parse};
use crate::document::tree::{Element, Node};

/// How many bytes of logos and badges may stand before a page's heading.
const LONGEST_BANNER: usize = 4096;

/// The text of the heading that comes before any other text.
pub fn first_heading(text: &str, dialect: &Dialect) -> Option<String> {
    let mut rest = text.trim_start();
    while let Some((_, after)) =
        rest.strip_prefix("<!--").and_then(|comment| comment.split_once("-->"))
    {
        rest = after.trim_start();
    }
    let has_banner = ["<", "![", "[!["].iter().any(|start| rest.starts_with(start));
    let end = if has_banner && dialect.html_heading_ids {
        lines::end(rest, rest.floor_char_boundary(LONGEST_BANNER))
    } else {
        // An underlined heading takes two lines.
        let lines = if rest.starts_with('#') { 1 } else { 2 };
        rest.split_inclusive('\n').take(lines).map(str::len).sum()
    };
    opening_heading(&parse(&rest[..end], dialect).root).break_value()?
}

/// Breaks at the first text, with that of its heading if it is in one.
fn opening_heading(element: &Element) -> ControlFlow<Option<String>> {
    if element.heading_level().is_some() {
        return ControlFlow::Break(Some(element.label()).filter(|label| !label.is_empty()));
    }
    element.children.iter().try_for_each(|child| match child {
        Node::Element(child) if super::tags::is_script(&child.tag) => ControlFlow::Continue(()),
        Node::Element(child) => opening_heading(child),
        _ if child.is_blank() => ControlFlow::Continue(()),
        _ => ControlFlow::Break(None),
    })
}
