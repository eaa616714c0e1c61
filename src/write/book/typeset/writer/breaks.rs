//! Decides which blocks stay on one sheet with the block after them.

use super::element::{only_child, only_node};
use crate::document::tree::{Element, Node};
use crate::write::book::typeset::script::width;

/// The ems of a paragraph that moves with the block that it announces: about four lines.
const LEAD_IN: f32 = 170.0;

/// The ems of a paragraph that is taken for the label of a listing, a table or a picture.
const LABEL: f32 = 60.0;

/// A listing of more lines than this would leave too large a gap by moving with its caption.
const SHORT_LISTING: usize = 16;

/// Whether no sheet should end between `node` and `next`.
pub fn stays_with(node: &Node, next: &Node) -> bool {
    let next_element = next.as_element();
    match node {
        Node::Code(code) => {
            next_element.is_some_and(is_caption)
                && code.text.lines().count().saturating_sub(code.hidden.len()) <= SHORT_LISTING
        }
        Node::Element(element) if is_picture(element) => {
            element.tag != "a"
                && next_element.is_some_and(|next| is_caption(next) || is_all(next, &["em", "i"]))
        }
        Node::Element(element) if is_caption(element) => {
            next_element.is_some_and(|next| next.tag == "table")
        }
        Node::Element(element) if element.tag == "p" => {
            let text = element.text();
            let (ems, is_colon) = (width(&text), text.trim_end().ends_with([':', '：']));
            let is_label = is_display(next) || is_all(element, &["strong", "b"]);
            let is_before_heading = next_element.is_some_and(|next| next.heading_level().is_some());
            !is_display(node)
                && !is_before_heading
                && (is_colon && ems <= LEAD_IN || is_label && ems <= LABEL)
        }
        // A list of one short item is a label too.
        Node::Element(element) if matches!(&*element.tag, "ul" | "ol") => {
            is_display(next) && only_child(element).is_some_and(|item| width(&item.text()) <= LABEL)
        }
        _ => false,
    }
}

/// Whether an element is a caption, as HTML or the Rust book's style marks one.
pub fn is_caption(element: &Element) -> bool {
    let is_marked = |element: &Element| element.attributes.has_class("caption");
    matches!(&*element.tag, "figcaption" | "caption")
        || element.tag == "p" && (is_marked(element) || only_child(element).is_some_and(is_marked))
}

/// Whether an element is a picture, or holds nothing else.
fn is_picture(element: &Element) -> bool {
    match &*element.tag {
        "img" | "svg" => true,
        "p" | "a" | "div" | "center" | "picture" => only_child(element).is_some_and(is_picture),
        _ => false,
    }
}

/// Whether a node is a listing, a table, a picture or a formula on lines of its own.
fn is_display(node: &Node) -> bool {
    match node {
        Node::Code(_) | Node::Tabs(_) => true,
        Node::Maths(maths) => maths.display,
        Node::Element(element) => match &*element.tag {
            "table" | "pre" | "figure" => true,
            "p" | "div" if only_node(element).is_some_and(is_display) => true,
            _ => is_picture(element),
        },
        Node::Text(_) | Node::Callout(_) => false,
    }
}

/// Whether a paragraph is all in one of `tags`.
fn is_all(paragraph: &Element, tags: &[&str]) -> bool {
    paragraph.tag == "p" && only_child(paragraph).is_some_and(|child| tags.contains(&&*child.tag))
}
