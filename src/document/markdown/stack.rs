//! The elements that are still open while a tree is being built.
//!
//! Markdown's elements always nest, but the HTML among them need not. Whatever the order of the
//! tags, the result is a tree, and it is never deeper than the limit.

use super::ids::SHOWN_TAGS;
use super::tags;
use crate::base::limits;
use crate::document::tree::{Element, Node};

/// A tree under construction.
pub struct Stack {
    root: Element,
    open: Vec<Open>,
    /// How many of Markdown's elements are open beyond the limit. Their content is kept.
    overflow: usize,
    /// Where the limit was first passed.
    pub too_deep: Option<usize>,
}

struct Open {
    element: Element,
    opener: Opener,
}

#[derive(PartialEq)]
enum Opener {
    Markdown,
    /// With its start tag as written, if that is prose unless it is closed.
    Html(Option<String>),
    /// It has been ended, but something inside it has not.
    Ended,
}

impl Stack {
    pub fn new() -> Self {
        Self { root: Element::new("", 0), open: Vec::new(), overflow: 0, too_deep: None }
    }

    /// The innermost open element.
    pub fn top(&mut self) -> &mut Element {
        match &mut *self.open {
            [.., open] => &mut open.element,
            [] => &mut self.root,
        }
    }

    /// The innermost open element with this tag.
    pub fn innermost(&mut self, tag: &str) -> Option<&mut Element> {
        self.open.iter_mut().map(|open| &mut open.element).rfind(|element| element.tag == tag)
    }

    /// Whether the innermost open element came from an HTML tag.
    pub fn is_in_html(&self) -> bool {
        matches!(&*self.open, [.., Open { opener: Opener::Html(_), .. }])
    }

    /// Whether text here would be something other than prose.
    pub fn is_in_literal(&self) -> bool {
        self.open.iter().any(|open| tags::is_literal(&open.element.tag))
    }

    /// The character that the innermost open element ends in so far.
    pub fn last_character(&mut self) -> Option<char> {
        let mut children = &self.top().children;
        loop {
            match children.last()? {
                Node::Text(text) => return text.chars().next_back(),
                Node::Element(element) => children = &element.children,
                _ => return None,
            }
        }
    }

    pub fn push(&mut self, node: impl Into<Node>) {
        self.top().children.push(node.into());
    }

    /// Appends text, joining it to any text before it.
    pub fn text(&mut self, text: &str) {
        let children = &mut self.top().children;
        match &mut **children {
            [.., Node::Text(last)] => last.push_str(text),
            _ if text.is_empty() => {}
            _ => children.push(Node::Text(text.to_owned())),
        }
    }

    /// Opens one of Markdown's elements.
    pub fn open(&mut self, element: Element) {
        self.end_optional(&element.tag);
        if self.has_room(element.offset) {
            self.open.push(Open { element, opener: Opener::Markdown });
        } else {
            self.overflow += 1;
        }
    }

    /// Closes the innermost of Markdown's elements, and any HTML left open inside it.
    pub fn close(&mut self) {
        if self.overflow > 0 {
            self.overflow -= 1;
            return;
        }
        if let [.., Open { opener: Opener::Markdown, .. }] = &*self.open {
            return self.pop_to(self.open.len() - 1);
        }
        let Some(index) = self.open.iter().rposition(|open| open.opener == Opener::Markdown) else {
            return;
        };
        let (closing, inside) = (&self.open[index], &self.open[index + 1..]);
        if closing.element.tag == "p"
            && inside.iter().any(|open| matches!(&*open.element.tag, "details" | "div"))
        {
            // In a browser, such a block outlives the paragraph that it was opened in.
            self.open[index].element.tag = "div".into();
            self.open[index].opener = Opener::Ended;
        } else {
            self.pop_to(index);
        }
    }

    /// The innermost of Markdown's elements, with any HTML inside it closed, so that it is whole.
    pub fn about_to_close(&mut self) -> Option<&mut Element> {
        let index = self.open.iter().rposition(|open| open.opener == Opener::Markdown);
        self.pop_to(index.filter(|_| self.overflow == 0)? + 1);
        Some(self.top())
    }

    /// Closes a paragraph, and leaves it out if it holds nothing.
    pub fn close_unless_blank(&mut self) {
        self.close();
        let is_blank = |p: &Element| p.tag == "p" && p.children.iter().all(Node::is_blank);
        self.top().children.pop_if(|last| last.as_element().is_some_and(is_blank));
    }

    /// Opens an element for the HTML start tag `written`.
    pub fn open_html(&mut self, element: Element, written: &str) {
        self.end_optional(&element.tag);
        if tags::is_void(&element.tag) || !self.has_room(element.offset) {
            return self.push(element);
        }
        let is_foreign =
            || self.open.iter().any(|open| matches!(&*open.element.tag, "svg" | "math"));
        // An unclosed script would hide all that follows it.
        let may_be_prose = tags::is_script(&element.tag)
            || element.tag == "textarea"
            || !tags::is_known(&element.tag) && !is_foreign();
        let unknown = may_be_prose.then(|| written.into());
        self.open.push(Open { element, opener: Opener::Html(unknown) });
    }

    /// Acts on the HTML end tag `written`. An unknown one that closes nothing is prose.
    pub fn end_html(&mut self, tag: &str, written: &str) {
        let is_stray = || self.open.iter().all(|open| open.element.tag != tag);
        if !tags::is_known(tag) && is_stray() && !self.is_in_literal() {
            return self.text(written);
        }
        self.close_html(tag);
    }

    /// Closes the innermost element that HTML opened with this tag, if there is one.
    pub fn close_html(&mut self, tag: &str) {
        let is_match =
            |open: &Open| matches!(open.opener, Opener::Html(_)) && open.element.tag == tag;
        let Some(index) = self.open.iter().rposition(is_match) else { return };
        self.open[index].opener = Opener::Ended;
        if !self.open[index..].iter().any(|open| open.opener == Opener::Markdown) {
            self.pop_to(index);
        }
    }

    pub fn finish(mut self) -> Element {
        self.pop_to(0);
        self.root
    }

    fn has_room(&mut self, offset: usize) -> bool {
        let has_room = self.open.len() < limits::NESTING && self.overflow == 0;
        if !has_room {
            self.too_deep.get_or_insert(offset);
        }
        has_room
    }

    fn end_optional(&mut self, next: &str) {
        while self.is_in_html() && tags::ends(next, &self.top().tag) {
            self.pop_to(self.open.len() - 1);
        }
    }

    fn note_shown_tag(&mut self, tag: &str) {
        /// Each tag in the list costs a pass over the heading's text.
        const MOST_BYTES: usize = 200;

        let mut elements = self.open.iter_mut().map(|open| &mut open.element);
        if let Some(heading) = elements.rfind(|element| element.heading_level().is_some()) {
            let others = heading.attributes.get(SHOWN_TAGS).unwrap_or_default();
            if others.len() < MOST_BYTES {
                heading.attributes.set(SHOWN_TAGS, format!("{others}{tag}\n"));
            }
        }
    }

    /// Closes the element at `index`, those inside it, and those that were only waiting for it.
    fn pop_to(&mut self, mut index: usize) {
        while index > 0 && matches!(self.open[index - 1].opener, Opener::Ended) {
            index -= 1;
        }
        while self.open.len() > index
            && let Some(Open { element, opener }) = self.open.pop()
        {
            if let Opener::Html(Some(written)) = opener {
                // An unknown tag that is never closed is prose, as in "a Vec<T>".
                self.text(&written);
                self.top().children.extend(element.children);
                self.note_shown_tag(&written);
            } else {
                self.top().children.push(Node::Element(element));
            }
        }
    }
}
