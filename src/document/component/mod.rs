//! The HTML of callouts, tabs and blocks of code.
//!
//! It is whole without scripts. Its classes reach the page's facts, and so say which of the theme's
//! further styles and scripts the page loads.

mod listing;
mod session;

use super::markdown::WriteHtml;
use super::tree::{Attributes, Callout, Element, Folding, Tab, Tabs};

pub fn callout(writer: &mut (impl WriteHtml + ?Sized), callout: &Callout) {
    let Callout { kind, title, folding, body } = callout;
    let (tag, title_tag) =
        if *folding == Folding::Never { ("div", "p") } else { ("details", "summary") };
    let mut attributes = Attributes::default();
    match folding {
        Folding::Never => attributes.set("role", "note"),
        Folding::Open => attributes.set("open", ""),
        Folding::Closed => {}
    }
    attributes.set("class", format!("callout callout-{}", kind.name()));
    attributes.merge(body.attributes.clone());
    let title = (!title.children.is_empty()).then(|| {
        Element { tag: title_tag.into(), ..title.clone() }.with("class", "callout-title").into()
    });
    let whole = Element { attributes, ..Element::new(tag, body.offset) };
    writer.element(&whole.holding(title).holding(body.children.iter().cloned()));
}

/// Each tab stands under its label, until a script turns the labels into buttons.
pub fn tabs(writer: &mut (impl WriteHtml + ?Sized), group: &Tabs) {
    let tab = |Tab { label, body }: &Tab| {
        let mut tab = body.clone().with("class", "tf-tab");
        let heading = Element::new("p", body.offset).with("class", "tf-tab-label");
        tab.children.insert(0, heading.holding([label.as_str().into()]).into());
        tab.into()
    };
    let whole = Element::new("div", 0).with("class", "tf-tabs");
    writer.element(&whole.holding(group.tabs.iter().map(tab)));
}
