//! The last pass over a page, which turns the elements that stand for components into their nodes.
//!
//! Until then they are elements like any other, so no earlier pass needs to know of them.

pub mod fence;
mod icon;
mod listing;
mod tabs;
pub mod words;

use super::{Dialect, callout};
use crate::base::diagnostic::Problem;
use crate::document::tree::{Element, Node};

/// The fragments that keep an image to one colour scheme, and the class that each becomes.
const SCHEMES: [(&str, &str); 4] = [
    ("#gh-dark-mode-only", "only-dark"),
    ("#gh-light-mode-only", "only-light"),
    ("#only-dark", "only-dark"),
    ("#only-light", "only-light"),
];

pub fn adopt(parent: &mut Element, dialect: &Dialect, problems: &mut Vec<Problem>) {
    for child in &mut parent.children {
        let Node::Element(element) = child else { continue };
        adopt(element, dialect, problems);
        match &*element.tag {
            "img" => keep_to_scheme(element, "src"),
            "a" if holds_image(element) => keep_to_scheme(element, "href"),
            "i" if dialect.icons => problems.extend(icon::draw(element).err()),
            "listing" => listing::to_figure(element, dialect),
            "blockquote" if dialect.alerts => callout::mark_titled_alert(element, &dialect.words),
            "div" => tabs::gather(element),
            _ => {}
        }
        if let Some(callout) = callout::adopt(element) {
            *child = Node::Callout(Box::new(callout));
        }
    }
}

fn holds_image(link: &Element) -> bool {
    link.children.iter().filter_map(Node::as_element).any(|child| child.tag == "img")
}

fn keep_to_scheme(element: &mut Element, attribute: &'static str) {
    let Some(url) = element.attributes.get(attribute) else { return };
    let found = SCHEMES.iter().find_map(|&(end, class)| Some((url.strip_suffix(end)?, class)));
    if let Some((bare, class)) = found.filter(|(bare, _)| !bare.is_empty()) {
        let bare = bare.to_owned();
        element.attributes.set(attribute, bare);
        element.attributes.set("class", class);
    }
}
