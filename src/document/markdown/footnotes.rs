//! Numbers footnotes by first use and moves them to the end of the page, or to its marked list.

use indexmap::IndexMap;

use super::{Dialect, Ids};
use crate::base::diagnostic::Problem;
use crate::base::words::Words;
use crate::document::tree::{Element, Node};

/// Tags that stand in the tree until this pass. The space keeps HTML from having them.
const REFERENCE: &str = "footnote reference";
const DEFINITION: &str = "footnote definition";

/// The attribute of the list that `{:footnotes}` marks.
pub const MARKER: &str = "footnotes marker";

pub fn reference(label: &str, offset: usize) -> Element {
    Element::new(REFERENCE, offset).with("label", label)
}

pub fn definition(label: &str, offset: usize) -> Element {
    Element::new(DEFINITION, offset).with("label", label)
}

struct Note {
    /// As it stands in ids.
    name: String,
    body: Element,
    /// Its number once it has been used, and how often it has been.
    number: usize,
    uses: usize,
}

struct Notes {
    /// By label in lower case.
    all: IndexMap<String, Note, foldhash::fast::RandomState>,
    /// The positions in `all` of those that have been used, in that order.
    used: Vec<usize>,
    ids: Ids,
}

pub fn gather(root: &mut Element, dialect: &Dialect, problems: &mut Vec<Problem>) {
    let mut notes = Notes { all: IndexMap::default(), used: Vec::new(), ids: dialect.ids };
    notes.take_definitions(root, problems);
    notes.link(root);
    // A note can use another, which then joins the queue.
    let mut bodies = Vec::new();
    while let Some(&index) = notes.used.get(bodies.len()) {
        let mut body = std::mem::take(&mut notes.all[index].body);
        notes.link(&mut body);
        bodies.push(body);
    }
    for (label, note) in notes.all.iter().filter(|(_, note)| note.uses == 0) {
        let message = format!("the footnote `{label}` is never used, so it is left out");
        problems.push(Problem::warning(
            note.body.offset,
            message,
            format!("refer to it with `[^{label}]`, or remove it"),
        ));
    }
    let mut section = bodies.first().map(|body| body.offset).map(|offset| {
        let items = notes
            .used
            .iter()
            .zip(bodies)
            .map(|(&index, body)| notes.item(&notes.all[index], body, &dialect.words).into());
        let list = Element::new("ol", offset).holding(items);
        let section =
            Element::new("section", offset).with("class", "footnotes").with("role", "doc-endnotes");
        section.holding([list.into()])
    });
    root.visit_mut(&mut |list| {
        if list.attributes.remove(MARKER).is_some() && matches!(&*list.tag, "ul" | "ol") {
            *list = section.take().unwrap_or_else(|| Element::new("div", list.offset));
        }
    });
    root.children.extend(section.map(Node::Element));
}

impl Notes {
    fn take_definitions(&mut self, parent: &mut Element, problems: &mut Vec<Problem>) {
        parent.children.retain_mut(|child| {
            let Node::Element(element) = child else { return true };
            self.take_definitions(element, problems);
            if element.tag != DEFINITION {
                return true;
            }
            let label = element.attributes.remove("label").unwrap_or_default();
            if self.all.contains_key(&label.to_lowercase()) {
                let message =
                    format!("the footnote `{label}` is defined twice, and the first is used");
                problems.push(Problem::warning(
                    element.offset,
                    message,
                    "give this one another label",
                ));
            } else {
                let note = Note {
                    name: label.replace(' ', "-"),
                    body: std::mem::take(element),
                    number: 0,
                    uses: 0,
                };
                self.all.insert(label.to_lowercase(), note);
            }
            false
        });
    }

    fn link(&mut self, parent: &mut Element) {
        for child in &mut parent.children {
            match child {
                Node::Element(element) if element.tag == REFERENCE => *child = self.mark(element),
                Node::Element(element) => self.link(element),
                _ => {}
            }
        }
    }

    fn mark(&mut self, reference: &Element) -> Node {
        let label = reference.attributes.get("label").unwrap_or_default();
        let Some((index, _, note)) = self.all.get_full_mut(&label.to_lowercase()) else {
            return Node::Text(format!("[^{label}]"));
        };
        if note.uses == 0 {
            self.used.push(index);
            note.number = self.used.len();
        }
        note.uses += 1;
        let link = Element::link_to(&note.id(self.ids), reference.offset)
            .with("role", "doc-noteref")
            .holding([Node::Text(note.number.to_string())]);
        let mark = Element::new("sup", reference.offset).with("class", "footnote-ref");
        mark.with("id", note.mark_id(note.uses, self.ids)).holding([link.into()]).into()
    }

    /// A note's item in the list, with a way back to each of its marks.
    fn item(&self, note: &Note, body: Element, words: &Words) -> Element {
        let mut item = Element { tag: "li".into(), ..body }.with("id", note.id(self.ids));
        let back = (1..=note.uses).flat_map(|nth| {
            let link = Element::link_to(&note.mark_id(nth, self.ids), body.offset)
                .with("class", "footnote-back")
                .with("role", "doc-backlink")
                .with("aria-label", words.with("back_to_mark", &note.number.to_string()));
            ["\u{A0}".into(), link.holding(["↩".into()]).into()]
        });
        match item.children.last_mut().and_then(Node::as_element_mut).filter(|last| last.tag == "p")
        {
            Some(paragraph) => paragraph.children.extend(back),
            None => item.children.extend(back),
        }
        item
    }
}

impl Note {
    fn id(&self, ids: Ids) -> String {
        format!("{}{}", if ids.is_mdbook() { "footnote-" } else { "fn:" }, self.name)
    }

    /// The id of its `nth` mark, counted from 1.
    fn mark_id(&self, nth: usize, ids: Ids) -> String {
        match nth {
            _ if ids.is_mdbook() => format!("fr-{}-{nth}", self.name),
            1 => format!("fnref:{}", self.name),
            _ => format!("fnref:{}:{}", self.name, nth - 1),
        }
    }
}
