//! Moves each footnote from the end of its page to the foot of the sheet that first refers to it.

use foldhash::HashMap;

use super::Writer;
use crate::base::url;
use crate::document::tree::{Element, Node};
use crate::write::book::typeset::script::Script;

/// How many notes may lead to one another before the rest stay at the end of their page.
const DEEPEST: usize = 3;

/// The notes of one page.
#[derive(Default)]
pub struct Notes {
    /// In the order of their list. One that has been placed is `None`.
    bodies: Vec<Option<Element>>,
    /// By id: the position in `bodies`.
    numbers: HashMap<String, usize>,
    /// How many notes the script is inside.
    depth: usize,
}

impl Notes {
    /// Takes the notes out of a page, unless they are all that stands under its last heading.
    pub fn take(root: &mut Element) -> Self {
        let mut notes = Self::default();
        let mut blocks =
            root.children.iter().rev().filter(|node| !node.is_blank()).map(Node::as_element);
        if let (Some(Some(last)), Some(Some(before))) = (blocks.next(), blocks.next())
            && last.attributes.get("role") == Some("doc-endnotes")
            && before.heading_level().is_some_and(|level| level > 1)
        {
            return notes;
        }
        root.visit_mut(&mut |section| {
            if section.attributes.get("role") == Some("doc-endnotes") {
                for list in section.children.iter_mut().filter_map(Node::as_element_mut) {
                    list.children.retain_mut(|item| !notes.adopt(item));
                }
            }
        });
        notes
    }

    /// Whether the script is inside a note.
    pub fn is_inside(&self) -> bool {
        self.depth > 0
    }

    /// Takes the content of an item, if it is a note.
    fn adopt(&mut self, item: &mut Node) -> bool {
        let Some(item) = item.as_element_mut().filter(|item| item.tag == "li") else {
            return false;
        };
        let Some(id) = item.attributes.get("id") else { return false };
        self.numbers.insert(id.into(), self.bodies.len());
        self.bodies.push(Some(std::mem::take(item)));
        true
    }
}

impl Writer<'_> {
    /// Writes the footnote that `link` leads to. False if it leads to none.
    pub(super) fn note(&mut self, link: &Element) -> bool {
        let id = url::decode(link.attributes.get("href").unwrap_or_default());
        let Some(&number) = self.notes.numbers.get(id.trim_start_matches('#')) else {
            return false;
        };
        let label = format!("<note-{}-{number}>", self.page.piece);
        let body = &mut self.notes.bodies[number];
        if body.is_some() && self.notes.depth == DEEPEST {
            return false;
        }
        let Some(body) = body.take() else {
            self.script.atom(format_args!("footnote({label});"));
            return true;
        };
        let body = self.aside(|writer| writer.content(&body));
        self.script.atom(format_args!("[#note({{{body}}}){label}];"));
        true
    }

    /// The code of a note, which has the whole width of the sheet wherever its mark is.
    pub(super) fn aside(&mut self, body: impl FnOnce(&mut Self)) -> String {
        let outer = std::mem::replace(&mut self.script, Script::new());
        self.notes.depth += 1;
        body(self);
        self.notes.depth -= 1;
        std::mem::replace(&mut self.script, outer).finish()
    }

    /// Writes the notes that no mark has claimed.
    pub(super) fn unplaced_notes(&mut self) {
        for body in std::mem::take(&mut self.notes).bodies.into_iter().flatten() {
            self.block("endnote(", 0.0, |writer| writer.content(&body));
        }
    }
}
