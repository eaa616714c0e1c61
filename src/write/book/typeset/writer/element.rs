//! What an element's attributes and children say about how a browser would show it.

use crate::document::tree::{Element, Node};
use crate::write::book::sizes;

/// The node that is all of an element's content.
pub fn only_node(element: &Element) -> Option<&Node> {
    let mut children = element.children.iter().filter(|child| !child.is_blank());
    children.next().filter(|_| children.next().is_none())
}

/// The element that is all of another's content.
pub fn only_child(element: &Element) -> Option<&Element> {
    only_node(element).and_then(Node::as_element)
}

/// Whether a browser would not show the element on white, or it only makes sense in a browser.
pub fn is_unseen(element: &Element) -> bool {
    let Element { tag, attributes, .. } = element;
    matches!(&**tag, "script" | "style" | "template" | "head" | "title" | "annotation" | "rp")
        || attributes.get("hidden").is_some()
        || attributes.get("role") == Some("doc-backlink")
        || attributes.has_class("only-dark")
        || style(element, "display") == Some("none")
}

/// The URL of the file that an element such as `<img>` or `<object>` shows.
pub fn address(element: &Element) -> Option<&str> {
    element.attributes.get("src").or_else(|| element.attributes.get("data"))
}

/// The value of one property in an element's `style`.
pub fn style<'e>(element: &'e Element, property: &str) -> Option<&'e str> {
    sizes::declared(element.attributes.get("style")?, property)
}

/// How an element aligns its text, by the name that CSS and Typst share.
pub fn alignment(element: &Element) -> Option<&'static str> {
    let written = style(element, "text-align").or_else(|| element.attributes.get("align"))?;
    ["left", "center", "right"].into_iter().find(|known| known.eq_ignore_ascii_case(written))
}

/// The direction that an element gives its text, by the name that CSS and Typst share.
pub fn direction(element: &Element) -> Option<&'static str> {
    let written = style(element, "direction").or_else(|| element.attributes.get("dir"))?;
    ["ltr", "rtl"].into_iter().find(|known| known.eq_ignore_ascii_case(written))
}
