//! Turns a tree into HTML.

use super::{Reference, plain_maths, tags};
use crate::base::escape;
use crate::document::component;
use crate::document::tree::{Attributes, Code, Element, Maths, Node};

/// Writes HTML. The provided methods write it plainly, and an implementation replaces those for
/// which it has more to do.
pub trait WriteHtml {
    /// The HTML so far.
    fn out(&mut self) -> &mut String;

    fn text(&mut self, text: &str) {
        escape::push_html(self.out(), text);
    }

    /// The value of an attribute of a `tag` that starts at `offset`.
    fn value(&mut self, _tag: &str, _offset: usize, _name: &str, value: &str) {
        escape::push_html(self.out(), value);
    }

    fn element(&mut self, element: &Element) {
        self.plain_element(element);
    }

    /// A reference link without a definition, as it was typed.
    fn reference(&mut self, reference: Reference) {
        self.plain_reference(reference);
    }

    fn plain_reference(&mut self, reference: Reference) {
        self.text(reference.opener);
        self.nodes(reference.text);
        self.text(reference.closer);
    }

    fn code(&mut self, code: &Code) {
        self.out().push_str("<pre");
        self.attributes("pre", code.offset, &code.attributes);
        self.out().push('>');
        self.code_tag(code);
        self.text(&code.text);
        self.out().push_str("</code></pre>\n");
    }

    fn maths(&mut self, maths: &Maths) {
        plain_maths::write(maths, self.out());
    }

    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Text(text) => self.text(text),
                Node::Element(element) => match Reference::of(element) {
                    Some(reference) => self.reference(reference),
                    None => self.element(element),
                },
                Node::Code(code) => self.code(code),
                Node::Maths(maths) => self.maths(maths),
                Node::Callout(callout) => component::callout(self, callout),
                Node::Tabs(tabs) => component::tabs(self, tabs),
            }
        }
    }

    /// The start tag of the `<code>` element of a block.
    fn code_tag(&mut self, code: &Code) {
        match code.language.as_str() {
            "" => self.out().push_str("<code>"),
            language => {
                self.out().extend(["<code class=\"language-", &escape::html(language), "\">"])
            }
        }
    }

    fn attributes(&mut self, tag: &str, offset: usize, attributes: &Attributes) {
        // A name with a space is a mark for one of the parser's passes, which found no use for it.
        for (name, value) in attributes.iter().filter(|(name, _)| !name.as_bytes().contains(&b' '))
        {
            self.out().extend([" ", name, "=\""]);
            self.value(tag, offset, name, value);
            self.out().push('"');
        }
    }

    fn plain_element(&mut self, element: &Element) {
        let tag = &*element.tag;
        self.out().extend(["<", tag]);
        self.attributes(tag, element.offset, &element.attributes);
        self.out().push('>');
        if tags::is_script(tag) {
            for child in &element.children {
                if let Node::Text(source) = child {
                    self.out().push_str(source);
                }
            }
        } else {
            self.nodes(&element.children);
        }
        if !tags::is_void(tag) {
            self.out().extend(["</", tag, ">"]);
        }
        if tags::is_block(tag) && !matches!(tag, "td" | "th") {
            self.out().push('\n');
        }
    }
}

impl WriteHtml for String {
    fn out(&mut self) -> &mut String {
        self
    }
}
