//! Numbered listings, as books write them for the `trpl-listing` plugin.

use crate::document::markdown::{self, Dialect};
use crate::document::tree::{Element, Node};

/// Turns `<Listing number="1-2" file-name="a.rs" caption="...">` into a figure with a caption.
pub fn to_figure(listing: &mut Element, dialect: &Dialect) {
    let offset = listing.offset;
    let [number, file, caption] =
        ["number", "file-name", "caption"].map(|name| listing.attributes.remove(name));
    listing.tag = "figure".into();
    listing.attributes.set("class", "listing");

    match (file, listing.children.iter_mut().find(|child| !child.is_blank())) {
        (Some(file), Some(Node::Code(code))) if code.title.is_none() => code.title = Some(file),
        (Some(file), _) => {
            listing.children.insert(0, Element::new("p", offset).holding([Node::Text(file)]).into())
        }
        (None, _) => {}
    }

    let mut foot = Element::new("figcaption", offset);
    if let Some(number) = number {
        let id = format!("listing-{number}");
        let name = Node::Text(dialect.words.with("listing", &number));
        foot.children.push(Element::link_to(&id, offset).holding([name]).into());
        foot.children.extend(caption.is_some().then(|| ": ".into()));
        listing.attributes.set("id", id);
    }
    foot.children.extend(caption.iter().flat_map(|caption| inline(caption, offset, dialect)));
    if !foot.children.is_empty() {
        listing.children.push(foot.into());
    }
}

/// A line of Markdown that stands in an attribute at `offset`.
fn inline(text: &str, offset: usize, dialect: &Dialect) -> Vec<Node> {
    // Captions that hold listings could nest without end.
    if text.to_ascii_lowercase().contains("<listing") {
        return vec![text.into()];
    }
    let mut root = markdown::parse(text, dialect).root;
    root.visit_mut(&mut |element| element.offset = offset);
    match &mut root.children[..] {
        [Node::Element(paragraph)] if paragraph.tag == "p" => {
            std::mem::take(&mut paragraph.children)
        }
        _ => vec![text.into()],
    }
}
