//! The tree that Markdown and the HTML inside it both become.
//!
//! It is HTML's own shape, with typed nodes for what each output draws its own way. It nests at most
//! [`NESTING`](crate::base::limits::NESTING) deep, give or take a few wrappers, so passes may recurse.

use std::borrow::Cow;

use super::highlight::Syntaxes;
use crate::base::url;

/// The name of a tag or an attribute.
pub type Name = Cow<'static, str>;

/// A piece of a page.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// Text with its entities decoded. Inside `<script>` and `<style>` it is the source as written.
    Text(String),
    Element(Element),
    Code(Box<Code>),
    Maths(Maths),
    Callout(Box<Callout>),
    Tabs(Box<Tabs>),
}

/// An HTML element.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Element {
    /// In lower case.
    pub tag: Name,
    pub attributes: Attributes,
    pub children: Vec<Node>,
    /// Where it starts in the page's text.
    pub offset: usize,
}

/// A block of code, or the source of a diagram if its language is `mermaid`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    /// The first word after the fence, in lower case, or nothing.
    pub language: String,
    /// The other words, such as `no_run`.
    pub flags: Vec<String>,
    /// All that follows the fence, but for a title and marks.
    pub info: String,
    /// The lines, each ending in `\n`, without the markers that hide some of them.
    pub text: String,
    /// The lines as written, if they had such markers.
    pub source: Option<String>,
    /// The indices of the hidden lines, ascending.
    pub hidden: Vec<usize>,
    /// What stands above it, often the name of a file.
    pub title: Option<String>,
    pub marks: Marks,
    /// The site's own grammars, which highlight it if one knows its language.
    pub syntaxes: Syntaxes,
    pub attributes: Attributes,
    /// Where its opening fence is in the page's text.
    pub offset: usize,
}

/// What is drawn beside or behind the lines of a block of code, and is no part of the code.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    /// The indices of the lines that stand out, ascending. They count as [`Code::hidden`] does.
    pub highlighted: Vec<usize>,
    /// The number of the first line, if lines are numbered. Hidden lines take no number.
    pub first_number: Option<usize>,
    /// What its flags warn the reader of, such as that it does not compile.
    pub notice: Option<String>,
    /// What the author asked to highlight, if the block has no such line.
    pub missing: Option<String>,
}

/// A box that sets a remark apart from the text around it.
#[derive(Clone, Debug, PartialEq)]
pub struct Callout {
    pub kind: CalloutKind,
    /// Its children are the title, which may have emphasis and links. None leaves the box bare.
    pub title: Element,
    pub folding: Folding,
    /// Its children are the remark, and its attributes are those of the whole callout.
    pub body: Element,
}

/// The five kinds of callout, each with its colour and icon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CalloutKind {
    Note,
    Tip,
    Important,
    Warning,
    Caution,
}

/// Whether a reader can fold a callout down to its title, and how it starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Folding {
    Never,
    Open,
    Closed,
}

/// Alternatives, of which a screen shows one at a time and paper shows all.
#[derive(Clone, Debug, PartialEq)]
pub struct Tabs {
    /// At least one.
    pub tabs: Vec<Tab>,
}

/// One of a group of [`Tabs`].
#[derive(Clone, Debug, PartialEq)]
pub struct Tab {
    pub label: String,
    /// Its children are the content.
    pub body: Element,
}

/// A formula.
#[derive(Clone, Debug, PartialEq)]
pub struct Maths {
    pub tex: String,
    /// Whether it stands on a line of its own.
    pub display: bool,
    pub offset: usize,
}

/// Names and values, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attributes(Vec<(Name, String)>);

impl CalloutKind {
    /// Its name in classes and in the book's style.
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Tip => "tip",
            Self::Important => "important",
            Self::Warning => "warning",
            Self::Caution => "caution",
        }
    }
}

impl Attributes {
    /// No real element has more, and setting one takes time in proportion to their number.
    pub const MOST: usize = 200;

    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|&(key, _)| key == name).map(|(_, value)| value)
    }

    /// Sets a value. Classes add up; anything else replaces.
    pub fn set(&mut self, name: impl Into<Name>, value: impl Into<String>) {
        let (name, value) = (name.into(), value.into());
        match self.0.iter_mut().find(|(key, _)| *key == name) {
            Some((_, classes)) if name == "class" => classes.extend([" ", &value]),
            Some((_, old)) => *old = value,
            None => self.0.push((name, value)),
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<String> {
        let index = self.0.iter().position(|(key, _)| key == name)?;
        Some(self.0.remove(index).1)
    }

    /// Sets each of `other`'s values in turn, unless these are already [too many](Self::MOST).
    pub fn merge(&mut self, other: Attributes) {
        if self.0.len() < Self::MOST {
            other.0.into_iter().for_each(|(name, value)| self.set(name, value));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }

    /// About how much memory they take.
    pub fn bytes(&self) -> usize {
        self.iter()
            .map(|(name, value)| size_of::<(Name, String)>() + name.len() + value.len())
            .sum()
    }

    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.get("class").unwrap_or_default().split_ascii_whitespace()
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.classes().any(|found| found == class)
    }
}

impl Element {
    pub fn new(tag: impl Into<Name>, offset: usize) -> Self {
        Self { tag: tag.into(), offset, ..Self::default() }
    }

    /// An empty link to an id on the same page.
    pub fn link_to(id: &str, offset: usize) -> Self {
        Self::new("a", offset).with("href", format!("#{}", url::encode_fragment(id)))
    }

    /// Adds an attribute.
    pub fn with(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.attributes.set(name, value);
        self
    }

    /// Adds children.
    pub fn holding(mut self, children: impl IntoIterator<Item = Node>) -> Self {
        self.children.extend(children);
        self
    }

    /// From 1 to 6, if this is a heading.
    pub fn heading_level(&self) -> Option<u8> {
        match self.tag.as_bytes() {
            [b'h', digit @ b'1'..=b'6'] => Some(digit - b'0'),
            _ => None,
        }
    }

    /// The text that a reader sees in it, without the marks of footnotes.
    pub fn text(&self) -> String {
        let mut text = String::new();
        self.push_text(&mut text);
        text
    }

    /// Its [`text`](Self::text) on one line, to stand in a title or a list.
    pub fn label(&self) -> String {
        self.text().split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn push_text(&self, text: &mut String) {
        if matches!(&*self.tag, "script" | "style")
            || self.attributes.get("role") == Some("doc-noteref")
        {
            return;
        }
        for child in &self.children {
            match child {
                Node::Text(part) => text.push_str(part),
                Node::Code(code) => text.push_str(&code.text),
                Node::Maths(maths) => text.push_str(&maths.tex),
                _ => child.parts().for_each(|part| part.push_text(text)),
            }
        }
    }

    /// Calls `visit` on this element and then on each one inside it, in reading order.
    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Element)) {
        visit(self);
        for child in self.children.iter_mut().flat_map(Node::parts_mut) {
            child.visit_mut(visit);
        }
    }
}

impl Node {
    pub fn as_element(&self) -> Option<&Element> {
        if let Self::Element(element) = self { Some(element) } else { None }
    }

    pub fn as_element_mut(&mut self) -> Option<&mut Element> {
        if let Self::Element(element) = self { Some(element) } else { None }
    }

    /// The elements that hold its content: itself, or the parts of a callout or of tabs.
    pub fn parts(&self) -> impl Iterator<Item = &Element> {
        let (first, second, tabs): (_, _, &[Tab]) = match self {
            Self::Element(element) => (Some(element), None, &[]),
            Self::Callout(callout) => (Some(&callout.title), Some(&callout.body), &[]),
            Self::Tabs(group) => (None, None, &group.tabs),
            _ => (None, None, &[]),
        };
        first.into_iter().chain(second).chain(tabs.iter().map(|tab| &tab.body))
    }

    /// As [`parts`](Self::parts), to change them.
    pub fn parts_mut(&mut self) -> impl Iterator<Item = &mut Element> {
        let (first, second, tabs): (_, _, &mut [Tab]) = match self {
            Self::Element(element) => (Some(element), None, &mut []),
            Self::Callout(callout) => (Some(&mut callout.title), Some(&mut callout.body), &mut []),
            Self::Tabs(group) => (None, None, &mut group.tabs),
            _ => (None, None, &mut []),
        };
        first.into_iter().chain(second).chain(tabs.iter_mut().map(|tab| &mut tab.body))
    }

    /// Whether this is text with nothing in it but spaces and line endings.
    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if text.trim_ascii().is_empty())
    }
}

impl From<&str> for Node {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Element> for Node {
    fn from(element: Element) -> Self {
        Self::Element(element)
    }
}
