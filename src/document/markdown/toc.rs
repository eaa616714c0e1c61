//! Replaces the list that an author marked with a table of the page's contents.

use std::iter::Peekable;
use std::ops::RangeInclusive;

use crate::document::tree::{Element, Node};

/// The attribute that marks the list. The space keeps HTML from having it.
pub const MARKER: &str = "toc marker";

/// The marker's value if only the headings below it are listed, as mdbook-toc has it.
pub const BELOW: &str = "below";

/// Whether the author keeps a heading out of tables of contents.
pub fn is_unlisted(heading: &Element) -> bool {
    heading.attributes.has_class("no_toc")
}

pub fn fill(root: &mut Element, levels: &RangeInclusive<u8>) {
    let mut links = Vec::new();
    root.visit_mut(&mut |heading| {
        let level =
            heading.heading_level().filter(|level| levels.contains(level) && !is_unlisted(heading));
        if let (Some(level), Some(id)) = (level, heading.attributes.get("id")) {
            let link = Element::link_to(id, heading.offset);
            links.push((level, link.holding(link_text(&heading.children))));
        }
    });
    // Only the first marked list is replaced, or a page could grow with the square of its length.
    let mut links = Some(links);
    root.visit_mut(&mut |list| {
        let marker = list.attributes.remove(MARKER).filter(|_| matches!(&*list.tag, "ul" | "ol"));
        if let Some(mut links) = links.take_if(|_| marker.is_some()) {
            links.retain(|(_, link)| marker.as_deref() != Some(BELOW) || link.offset > list.offset);
            list.children = items(&mut links.into_iter().peekable(), 0, list);
            list.attributes.set("class", "toc");
            if list.attributes.get("id").is_none() {
                list.attributes.set("id", "markdown-toc");
            }
        }
    });
}

/// Items for the coming headings that are deeper than `above`, in lists like `list`.
fn items(
    links: &mut Peekable<impl Iterator<Item = (u8, Element)>>,
    above: u8,
    list: &Element,
) -> Vec<Node> {
    let mut found = Vec::new();
    while let Some((level, link)) = links.next_if(|&(level, _)| level > above) {
        let nested = Element::new(list.tag.clone(), list.offset).holding(items(links, level, list));
        let nested = (!nested.children.is_empty()).then(|| nested.into());
        found.push(Element::new("li", list.offset).holding([link.into()]).holding(nested).into());
    }
    found
}

/// A heading's content without what a link cannot hold or must not repeat.
fn link_text(nodes: &[Node]) -> Vec<Node> {
    let mut kept = Vec::new();
    for node in nodes {
        match node {
            Node::Element(element) if element.attributes.has_class("footnote-ref") => {}
            Node::Element(element)
                if matches!(&*element.tag, "code" | "em" | "strong" | "del" | "sub" | "sup") =>
            {
                kept.push(
                    Element::new(element.tag.clone(), element.offset)
                        .holding(link_text(&element.children))
                        .into(),
                );
            }
            Node::Element(element) => kept.extend(link_text(&element.children)),
            other => kept.push(other.clone()),
        }
    }
    kept
}
