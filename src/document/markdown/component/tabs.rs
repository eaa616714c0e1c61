//! Finds tabs in the HTML that their directives expand to.

use crate::document::tree::{Element, Node, Tab, Tabs};

/// Joins the `<div data-tf-tab="Label">`s of a `<div data-tf-tabs>` into one node.
///
/// Whatever else it holds belongs to no tab, and so stands above them all.
pub fn gather(group: &mut Element) {
    if group.attributes.remove("data-tf-tabs").is_none() {
        return;
    }
    let mut tabs = Vec::new();
    group.children.retain_mut(|child| {
        let Node::Element(body) = child else { return !child.is_blank() };
        let Some(label) = body.attributes.remove("data-tf-tab") else { return true };
        tabs.push(Tab { label, body: std::mem::take(body) });
        false
    });
    if !tabs.is_empty() {
        group.children.push(Node::Tabs(Box::new(Tabs { tabs })));
    }
}
