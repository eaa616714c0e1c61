//! The last pass over a page, which turns the elements that stand for components into typed nodes.
//!
//! Until then they are elements like any other, so no earlier pass needs to know of them.

use super::callout;
use crate::document::tree::{Element, Node, Tab, Tabs};

pub fn adopt(parent: &mut Element) {
    for child in &mut parent.children {
        let Node::Element(element) = child else { continue };
        adopt(element);
        if let Some(callout) = callout::adopt(element) {
            *child = Node::Callout(Box::new(callout));
        } else if let Some(tabs) = tabs(element) {
            *child = Node::Tabs(Box::new(tabs));
        }
    }
}

/// `<div data-tabs>` that holds only `<div data-tab="Label">`s.
fn tabs(group: &mut Element) -> Option<Tabs> {
    group.attributes.get("data-tabs")?;
    let is_tab = |node: &Node| node.parts().any(|tab| tab.attributes.get("data-tab").is_some());
    let mut children = group.children.iter().filter(|child| !child.is_blank()).peekable();
    if children.peek().is_none() || !children.all(is_tab) {
        return None;
    }
    let tab = |body: &mut Element| {
        Some(Tab { label: body.attributes.remove("data-tab")?, body: std::mem::take(body) })
    };
    let elements = group.children.iter_mut().filter_map(Node::as_element_mut);
    Some(Tabs { tabs: elements.filter_map(tab).collect() })
}
