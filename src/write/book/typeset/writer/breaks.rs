//! Decides which blocks stay on one sheet with the block after them.

use super::element::{only_child, only_node};
use crate::document::tree::{Element, Node};
use crate::write::book::typeset::widths::width;

/// The ems of a paragraph that moves with the block that it announces: about four lines.
const LEAD_IN: f32 = 170.0;

/// The ems of a paragraph that is taken for the label of a listing, a table or a picture.
const LABEL: f32 = 60.0;

/// Whether `next` is the caption under `node`.
pub fn has_caption(node: &Node, next: &Node) -> bool {
    let Some(next) = next.as_element() else { return false };
    match node {
        Node::Code(_) => is_caption(next),
        // A link is a part of its line.
        Node::Element(element) if is_picture(element) && element.tag != "a" => {
            is_caption(next) || is_all(next, &["em", "i"])
        }
        _ => false,
    }
}

/// Whether `node` introduces `next`, so that no sheet should end between them.
pub fn introduces(previous: Option<&Node>, node: &Node, next: &Node) -> bool {
    let Some(element) = node.as_element() else { return false };
    match &*element.tag {
        _ if is_caption(element) => next.as_element().is_some_and(|next| next.tag == "table"),
        "p" if !is_display(node) && !is_heading(next) => {
            let text = element.text();
            let is_label = is_display(next)
                || next.as_element().is_some_and(is_caption)
                || is_all(element, &["strong", "b"])
                // One line is too little to stand under a heading.
                || previous.is_some_and(is_heading);
            let is_announcement = text.trim_end().ends_with([':', '：']);
            is_announcement && width(&text) <= LEAD_IN || is_label && width(&text) <= LABEL
        }
        // A list of one short item is a label too.
        "ul" | "ol" => {
            is_display(next) && only_child(element).is_some_and(|item| width(&item.text()) <= LABEL)
        }
        _ => false,
    }
}

/// Whether `node` is a heading with nothing under it. A row of them would move as one block.
pub fn is_empty_section(node: &Node, next: &Node) -> bool {
    heading_level(node).zip(heading_level(next)).is_some_and(|(own, next)| next <= own)
}

/// Whether the words before a displayed formula are few enough to move with it.
pub fn leads_into_formula(words: &[Node]) -> bool {
    let ems = |node: &Node| match node {
        Node::Text(text) => width(text),
        Node::Maths(maths) => width(&maths.tex),
        _ => node.parts().map(|part| width(&part.text())).sum(),
    };
    !words.iter().all(Node::is_blank) && words.iter().map(ems).sum::<f32>() <= LEAD_IN
}

fn is_heading(node: &Node) -> bool {
    heading_level(node).is_some()
}

fn heading_level(node: &Node) -> Option<u8> {
    node.as_element()?.heading_level()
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
