//! Serialises a tree once, leaving holes and collecting the page's facts on the way.

use super::urls::Syntax;
use super::{Document, ExampleRules, Facts, Heading, Hole, Link, description};
use crate::base::{escape, url};
use crate::document::markdown::{self, Dialect, MathsSyntax, Parse, Reference, WriteHtml};
use crate::document::maths::Formulas;
use crate::document::tree::{Attributes, Code, Element, Maths, Node};

/// A cell with more bytes of text is marked, so that a narrow screen gives it more than a word to
/// a line.
const LONG_CELL: usize = 100;

pub fn document(parse: Parse, dialect: &Dialect) -> (Facts, Document) {
    let description = description::first_sentence(&parse);
    let facts = Facts { description, problems: parse.problems, ..Facts::default() };
    let (document, formulas) = (Document::default(), Formulas::new(&parse.root, &dialect.macros));
    let (examples, maths_syntax) = (dialect.examples.clone(), dialect.maths);
    let mut writer =
        Writer { examples, facts, document, is_quiet: false, diagrams: 0, formulas, maths_syntax };
    writer.nodes(&parse.root.children);

    let Writer { mut facts, mut document, .. } = writer;
    for names in [&mut facts.ids, &mut facts.classes] {
        names.sort_unstable();
        names.dedup();
    }
    let is_blank_until = |end: usize| document.text[..end].trim_start().is_empty();
    facts.opens_with_heading =
        facts.headings.first().is_some_and(|first| is_blank_until(first.range.start));
    facts.is_blank =
        is_blank_until(document.text.len()) && facts.links.is_empty() && facts.ids.is_empty();
    document.body.html.shrink_to_fit();
    document.text.shrink_to_fit();
    (facts, document)
}

pub struct Writer {
    pub examples: ExampleRules,
    pub facts: Facts,
    pub document: Document,
    /// Whether the text being written is chrome, which search should not find.
    is_quiet: bool,
    /// How many diagrams have been drawn.
    pub diagrams: usize,
    pub formulas: Formulas,
    pub maths_syntax: MathsSyntax,
}

impl WriteHtml for Writer {
    fn out(&mut self) -> &mut String {
        &mut self.document.body.html
    }

    fn text(&mut self, text: &str) {
        self.note_text(text);
        escape::push_html(self.out(), text);
    }

    fn value(&mut self, tag: &str, offset: usize, name: &str, value: &str) {
        match (name, tag) {
            ("id", _) | ("name", "a") => {
                let id = url::composed(value).into_owned();
                self.hole(Hole::Id);
                escape::push_html(self.out(), &id);
                self.facts.ids.push(id);
            }
            ("name", "details") => {
                self.hole(Hole::Accordion);
                escape::push_html(self.out(), value);
            }
            // The symbol may be in a template, where the link check cannot see it.
            ("href" | "xlink:href", "use") if value.starts_with('#') => {
                self.id_references(&escape::html(value), "#")
            }
            ("class", _) => {
                value.split_ascii_whitespace().for_each(|class| self.note_class(class));
                escape::push_html(self.out(), value);
            }
            ("for" | "headers" | "aria-controls" | "aria-describedby" | "aria-labelledby", _) => {
                self.hole(Hole::Id);
                self.id_references(&escape::html(value), " ");
            }
            _ => match Syntax::of(tag, name) {
                Some(syntax) => self.with_links(syntax, value, offset, Self::plain_value),
                None => self.plain_value(value),
            },
        }
    }

    fn element(&mut self, element: &Element) {
        let role = element.attributes.get("role");
        let is_chrome = matches!(role, Some("doc-noteref" | "doc-backlink"))
            || element.tag == "svg"
            || element.attributes.has_class("toc");
        self.facts.has_image |= element.tag == "img";
        if element.tag == "math" {
            self.note_class("maths");
        }
        let was_quiet = self.is_quiet;
        self.is_quiet |= is_chrome;
        let is_block = markdown::is_block(&element.tag) || element.tag == "br";
        if is_block {
            self.end_block();
        }
        match (&*element.tag, element.heading_level()) {
            (_, Some(level)) => self.heading(element, level),
            ("table", _) => {
                // A wide table scrolls, and the keyboard can scroll only what it can reach.
                self.out().push_str("<div class=\"table-wrapper\" tabindex=\"0\">");
                self.plain_element(element);
                self.out().push_str("</div>\n");
            }
            ("details", _) if element.attributes.get("open").is_none() => {
                self.out().push_str("<details");
                self.hole(Hole::Details);
                self.content(element, &element.attributes);
                self.out().push_str("</details>\n");
            }
            ("td", _) if element.text().len() > LONG_CELL => {
                self.out().push_str("<td data-long");
                self.content(element, &element.attributes);
                self.out().push_str("</td>");
            }
            ("style", _) => self.stylesheet(element),
            _ => self.plain_element(element),
        }
        if is_block {
            self.end_block();
        }
        self.is_quiet = was_quiet;
    }

    fn reference(&mut self, reference: Reference) {
        self.facts.problems.push(reference.problem());
        self.plain_reference(reference);
    }

    fn code(&mut self, code: &Code) {
        self.end_block();
        self.code_or_diagram(code);
        self.end_block();
    }

    fn maths(&mut self, maths: &Maths) {
        self.formula(maths);
    }
}

impl Writer {
    pub fn hole(&mut self, hole: Hole) {
        let body = &mut self.document.body;
        body.holes.push((body.html.len(), hole));
    }

    /// Adds to [`Facts::classes`], by which a page gets the styles that it needs.
    pub fn note_class(&mut self, class: &str) {
        // A page repeats a few classes, and seldom has others in between.
        if !self.facts.classes.iter().rev().take(8).any(|recent| recent == class) {
            self.facts.classes.push(class.into());
        }
    }

    /// Adds to what a reader sees, without writing any HTML.
    pub fn note_text(&mut self, text: &str) {
        if !self.is_quiet {
            self.document.text.push_str(text);
        }
    }

    fn end_block(&mut self) {
        let text = &mut self.document.text;
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
    }

    /// All of an element between the name in its start tag and its end tag.
    fn content(&mut self, element: &Element, attributes: &Attributes) {
        self.attributes(&element.tag, element.offset, attributes);
        self.out().push('>');
        self.nodes(&element.children);
    }

    fn heading(&mut self, element: &Element, level: u8) {
        let (html_start, text_start) = (self.out().len(), self.document.text.len());
        let earlier_headings = self.facts.headings.len();
        self.facts.has_h1 |= level == 1;
        self.out().push_str("<h");
        self.hole(Hole::Level(level));
        // These two are for search, and are not HTML.
        let mut attributes = element.attributes.clone();
        let keywords =
            ["index", "index_also"].iter().filter_map(|name| attributes.remove(name)).collect();
        self.content(element, &attributes);

        // Headings inside a heading are bad HTML, and would put the list out of order.
        let index = self.facts.headings.len();
        let id = attributes.get("id").filter(|_| index == earlier_headings);
        if id.is_some() {
            self.hole(Hole::Permalink(index));
        }
        self.out().push_str("</h");
        self.hole(Hole::Level(level));
        self.out().push_str(">\n");
        if let Some(id) = id {
            let document = &self.document;
            self.facts.headings.push(Heading {
                level,
                id: url::composed(id).into_owned(),
                text: element.label(),
                range: text_start..document.text.len(),
                element: html_start..document.body.len(),
                keywords,
                unlisted: markdown::is_unlisted(element),
            });
        }
    }

    fn stylesheet(&mut self, element: &Element) {
        self.out().push_str("<style");
        self.attributes("style", element.offset, &element.attributes);
        self.out().push('>');
        for child in &element.children {
            if let Node::Text(css) = child {
                let verbatim = |writer: &mut Self, css: &str| writer.out().push_str(css);
                self.with_links(Syntax::Css, css, element.offset, verbatim);
            }
        }
        self.out().push_str("</style>\n");
    }

    /// Writes `value` with a hole for each URL in it, and has `between` write the rest.
    fn with_links(
        &mut self,
        syntax: Syntax,
        value: &str,
        offset: usize,
        between: fn(&mut Self, &str),
    ) {
        let mut written = 0;
        syntax.find(value, |mut range| {
            // CSS has escapes of its own, so only a path in the site is taken out of it.
            if syntax == Syntax::Css {
                let path = url::split(&value[range.clone()]).path;
                if path.is_empty() || url::is_external(path) {
                    return;
                }
                range.end = range.start + path.len();
            }
            between(self, &value[written..range.start]);
            written = range.end;
            self.hole(Hole::Link(self.facts.links.len()));
            let (url, embedded) = (value[range].into(), syntax != Syntax::Link);
            self.facts.links.push(Link { url, embedded, offset });
        });
        between(self, &value[written..]);
    }

    fn plain_value(&mut self, value: &str) {
        if !value.is_empty() {
            self.id_references(&escape::html(value), "url(#");
        }
    }

    /// Writes `html`, in which an id follows each `lead`.
    fn id_references(&mut self, html: &str, lead: &str) {
        for (index, part) in html.split(lead).enumerate() {
            if index > 0 {
                self.out().push_str(lead);
                self.hole(Hole::Id);
            }
            self.out().push_str(part);
        }
    }
}
