//! The HTML of callouts and tabs, as plain elements that any writer of HTML can write.

use super::markdown::WriteHtml;
use super::tree::{Attributes, Callout, Element, Folding, Tabs};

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

pub fn tabs(writer: &mut (impl WriteHtml + ?Sized), group: &Tabs) {
    for tab in &group.tabs {
        writer.element(&Element::new("p", tab.body.offset).holding([tab.label.as_str().into()]));
        writer.element(&tab.body);
    }
}
