//! Serialises a tree once, leaving holes and collecting the page's facts on the way.

use super::{Document, Heading, Hole, Link, description};
use crate::base::{escape, url};
use crate::document::markdown::{self, Dialect, Parse, WriteHtml};
use crate::document::maths::Formulas;
use crate::document::tree::{Code, Element, Maths};

pub fn document(parse: Parse, dialect: &Dialect) -> Document {
    let description = description::first_sentence(&parse.root);
    let document = Document { description, problems: parse.problems, ..Document::default() };
    let formulas = Formulas::new(&dialect.macros);
    let mut writer = Writer { document, is_quiet: false, diagrams: 0, formulas };
    writer.nodes(&parse.root.children);

    let mut document = writer.document;
    document.ids.sort_unstable();
    document.ids.dedup();
    document.body.html.shrink_to_fit();
    document.text.shrink_to_fit();
    document
}

pub struct Writer {
    pub document: Document,
    /// Whether the text being written is chrome, which search should not find.
    is_quiet: bool,
    /// How many diagrams have been drawn.
    pub diagrams: usize,
    pub formulas: Formulas,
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
                self.document.ids.push(url::composed(value).into_owned());
                self.hole(Hole::Id);
                escape::push_html(self.out(), &url::composed(value));
            }
            // The symbol may be in a template, where the link check cannot see it.
            ("href" | "xlink:href", "use") if value.starts_with('#') => {
                self.id_references(&escape::html(value), "#")
            }
            ("href", "a" | "area") => self.link(value, false, offset),
            ("href" | "xlink:href" | "src" | "poster", _) | ("data", "object") => {
                self.link(value, true, offset)
            }
            ("srcset", _) if !value.contains("data:") => self.source_set(value, offset),
            ("for" | "headers" | "aria-controls" | "aria-describedby" | "aria-labelledby", _) => {
                self.hole(Hole::Id);
                self.id_references(&escape::html(value), " ");
            }
            _ => self.id_references(&escape::html(value), "url(#"),
        }
    }

    fn element(&mut self, element: &Element) {
        let role = element.attributes.get("role");
        let is_chrome = matches!(role, Some("doc-noteref" | "doc-backlink"))
            || element.tag == "svg"
            || element.attributes.has_class("toc");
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
                self.content(element);
                self.out().push_str("</details>\n");
            }
            _ => self.plain_element(element),
        }
        if is_block {
            self.end_block();
        }
        self.is_quiet = was_quiet;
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
    fn content(&mut self, element: &Element) {
        self.attributes(&element.tag, element.offset, &element.attributes);
        self.out().push('>');
        self.nodes(&element.children);
    }

    fn heading(&mut self, element: &Element, level: u8) {
        let (html_start, text_start) = (self.out().len(), self.document.text.len());
        let earlier_headings = self.document.headings.len();
        self.out().push_str("<h");
        self.hole(Hole::Level(level));
        // These two are for search, and are not HTML.
        let mut attributes = element.attributes.clone();
        let keywords =
            ["index", "index_also"].iter().filter_map(|name| attributes.remove(name)).collect();
        self.attributes(&element.tag, element.offset, &attributes);
        self.out().push('>');
        self.nodes(&element.children);

        // Headings inside a heading are bad HTML, and would put the list out of order.
        let index = self.document.headings.len();
        let id = attributes.get("id").filter(|_| index == earlier_headings);
        if id.is_some() {
            self.hole(Hole::Permalink(index));
        }
        self.out().push_str("</h");
        self.hole(Hole::Level(level));
        self.out().push_str(">\n");
        if let Some(id) = id {
            let document = &mut self.document;
            document.headings.push(Heading {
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

    fn link(&mut self, url: &str, embedded: bool, offset: usize) {
        self.hole(Hole::Link(self.document.links.len()));
        self.document.links.push(Link { url: url.trim().into(), embedded, offset });
    }

    /// `small.png 1x, large.png 2x`.
    fn source_set(&mut self, value: &str, offset: usize) {
        for (index, candidate) in value.split(',').map(str::trim).enumerate() {
            let (url, size) =
                candidate.split_at(candidate.find(char::is_whitespace).unwrap_or(candidate.len()));
            self.out().push_str(if index > 0 { ", " } else { "" });
            self.link(url, true, offset);
            escape::push_html(self.out(), size);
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
