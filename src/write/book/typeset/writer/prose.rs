//! Writes a page's elements as calls of the style's functions.
//!
//! An element that is not known here leaves its content, as it would in a browser.

use std::fmt::Display;

use super::Writer;
use super::element::{alignment, direction, is_unseen};
use super::{breaks, listing};
use crate::document::markdown;
use crate::document::tree::{Element, Maths, Node};
use crate::write::book::typeset::facts::locale;
use crate::write::book::typeset::script::{Quoted, optional};
use crate::write::book::typeset::tags::Role;
use crate::write::book::typeset::widths::MEASURE;

/// Elements nested deeper than this lose their form. Typst has limits, and so has the page.
const DEEPEST: usize = 16;

/// The ems that a list, a quotation or a callout takes from the line.
pub const INDENT: f32 = 2.0;

/// A paragraph ends after about this many bytes, since Typst takes quadratic time over one.
const LONGEST_PARAGRAPH: usize = 12_000;

impl Writer<'_> {
    pub(super) fn nodes(&mut self, nodes: &[Node]) {
        let mut previous = None;
        for (index, node) in nodes.iter().enumerate() {
            let can_stick = !matches!(node, Node::Text(_)) && self.depth < DEEPEST;
            let next = can_stick.then(|| nodes[index + 1..].iter().find(|next| !next.is_blank()));
            match next.flatten() {
                Some(next) if breaks::has_caption(node, next) => self.over_caption(node),
                Some(next) if breaks::introduces(previous, node, next) => {
                    self.lead_in(|writer| writer.node(node));
                }
                Some(next) if breaks::is_empty_section(node, next) => {
                    self.node(node);
                    self.script.edge("may-end-sheet();");
                }
                _ if self.needs_turned_sheet(node) => self.on_turned_sheet(|it| it.node(node)),
                _ => self.node(node),
            }
            previous = if node.is_blank() { previous } else { Some(node) };
        }
    }

    /// Writes a listing or a picture so that the caption after it is on the sheet where it ends.
    fn over_caption(&mut self, node: &Node) {
        match node {
            // To move all of this with its caption would leave a large gap.
            Node::Code(code) if listing::is_long(code) => self.listing(code, true),
            _ => self.lead_in(|writer| writer.text_block("over-caption(", 0.0, |it| it.node(node))),
        }
    }

    fn node(&mut self, node: &Node) {
        match node {
            Node::Text(text) => self.text(text),
            Node::Element(element) => self.element(element),
            Node::Code(code) => self.listing(code, false),
            Node::Maths(maths) => self.maths(maths),
            _ if self.depth >= DEEPEST => node.parts().for_each(|part| self.paragraphs(part)),
            Node::Callout(callout) => self.callout(callout),
            Node::Tabs(tabs) => self.tabs(tabs),
        }
    }

    /// Text that is too long for one paragraph is divided at the next space or line ending.
    fn text(&mut self, mut text: &str) {
        while !text.is_empty() {
            let room = LONGEST_PARAGRAPH.saturating_sub(self.script.paragraph_bytes);
            let (head, tail) = text.split_at(text.ceil_char_boundary(room));
            let end = if self.is_verbatim { &['\n'][..] } else { &['\n', ' ', '。'] };
            let reach = tail.ceil_char_boundary(LONGEST_PARAGRAPH);
            let length = tail[..reach].split_inclusive(end).next().unwrap_or_default().len();
            let part;
            (part, text) = text.split_at(head.len() + length);
            match self.is_verbatim {
                true if text.is_empty() => self.script.verbatim(&part.replace('\t', "    ")),
                true => self.script.verbatim(&part.trim_end_matches('\n').replace('\t', "    ")),
                false => self.script.text(part),
            }
            if !text.is_empty() {
                self.script.paragraph();
            }
        }
    }

    /// A screen reader is given the formula's source.
    fn maths(&mut self, maths: &Maths) {
        let role = Role::Formula { text: self.add_text(maths.tex.trim()) };
        self.script.length += if maths.display { 3.0 * MEASURE } else { 3.0 };
        if maths.display {
            self.tagged_block(role, |writer| writer.formula(maths));
        } else {
            self.tagged_inline(role, |writer| writer.formula(maths));
        }
    }

    /// What is inside an element, after the mark of its id.
    pub(super) fn content(&mut self, element: &Element) {
        self.mark(element);
        self.nodes(&element.children);
    }

    /// Writes `body` as the last argument of a call that makes a block `indent` ems narrower.
    pub(super) fn block(&mut self, call: impl Display, indent: f32, body: impl FnOnce(&mut Self)) {
        let room = self.script.room;
        self.script.narrow(indent);
        self.script.edge(format_args!("{call}{{"));
        self.nested(body);
        self.script.edge("});\n");
        self.script.room = room;
    }

    /// As [`block`](Self::block), and makes a paragraph of any loose text in it.
    pub(super) fn text_block(
        &mut self,
        call: impl Display,
        indent: f32,
        body: impl FnOnce(&mut Self),
    ) {
        self.block(call, indent, |writer| {
            body(writer);
            writer.script.paragraph();
        });
    }

    /// Writes `body` as the last argument of a call that stays on the line.
    pub(super) fn inline(&mut self, call: impl Display, body: impl FnOnce(&mut Self)) {
        self.script.open(format_args!("{call}{{"));
        self.nested(body);
        self.script.code("});");
    }

    /// Writes blocks that have a role in the PDF's structure.
    pub(super) fn tagged_block(&mut self, role: Role, body: impl FnOnce(&mut Self)) {
        self.script.edge(format_args!("{role}{{"));
        body(self);
        self.script.edge("});\n");
    }

    /// Writes a stretch of the line that has a role in the PDF's structure.
    pub(super) fn tagged_inline(&mut self, role: Role, body: impl FnOnce(&mut Self)) {
        self.script.open(format_args!("{role}{{"));
        body(self);
        self.script.code("});");
    }

    /// Writes blocks that stay on the sheet of whatever follows them.
    pub(super) fn lead_in(&mut self, body: impl FnOnce(&mut Self)) {
        let start = self.script.position();
        self.text_block("lead-in(", 0.0, body);
        if self.is_outermost() {
            self.script.note_lead_in(start);
        }
    }

    pub(super) fn nested(&mut self, body: impl FnOnce(&mut Self)) {
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }

    /// Whether the script is in no block, and so can start a sheet.
    pub(super) fn is_outermost(&self) -> bool {
        self.depth == 0 && !self.notes.is_inside()
    }

    fn element(&mut self, element: &Element) {
        if is_unseen(element) {
            return;
        }
        let is_block = markdown::is_block(&element.tag);
        let language = element.attributes.get("lang").and_then(locale);
        let language = language
            .map(|(code, region)| format!("lang:{},region:{},", Quoted(code), optional(region)));
        let direction = direction(element).filter(|_| is_block).map(|name| format!("dir:{name},"));
        if language.is_none() && direction.is_none() || self.depth >= DEEPEST {
            return self.element_by_tag(element);
        }
        let call =
            format!("text({}{}", language.unwrap_or_default(), direction.unwrap_or_default());
        if is_block {
            // This is only a change of style, within which a sheet can still start.
            self.script.paragraph();
            self.script.edge_of_group(format_args!("{call}{{"));
            self.element_by_tag(element);
            self.script.edge_of_group("});\n");
        } else {
            self.inline(call, |writer| writer.element_by_tag(element));
        }
    }

    fn element_by_tag(&mut self, element: &Element) {
        if let Some(level) = element.heading_level() {
            return self.heading(element, level);
        }
        match &*element.tag {
            "br" if self.is_verbatim => self.script.verbatim("\n"),
            "br" => self.script.line_break(),
            "img" => self.image(element),
            "svg" => self.drawing(element),
            "input" => self.input(element),
            "iframe" | "video" | "audio" | "embed" | "object" => self.player(element),
            tag => match (markdown::is_block(tag), self.depth < DEEPEST) {
                (true, true) => self.block_element(element),
                (true, false) => self.paragraphs(element),
                (false, true) => self.phrase(element),
                (false, false) => self.content(element),
            },
        }
    }

    fn block_element(&mut self, element: &Element) {
        if self.own_callout(element) {
            return;
        }
        let content = |writer: &mut Self| writer.content(element);
        match &*element.tag {
            "ul" | "ol" | "menu" => self.list(element),
            "table" => self.table(element),
            "pre" => self.preformatted(element),
            "hr" => self.script.edge("rule();"),
            "blockquote" => self.tagged_block(Role::Quotation, |writer| {
                writer.text_block("quotation(", INDENT, content);
            }),
            "details" => self.text_block("disclosure(", INDENT, content),
            "summary" | "legend" => self.text_block("summary(", 0.0, content),
            "dt" => self.text_block("term(", 0.0, content),
            "dd" => self.text_block("definition(", INDENT, content),
            _ if breaks::is_caption(element) => self.tagged_block(Role::Caption, |writer| {
                writer.block("caption(", 0.0, content);
            }),
            _ if element.tag == "center" || alignment(element) == Some("center") => {
                self.text_block("align(center,", 0.0, content);
            }
            "p" if element.attributes.has_class("label") => {
                self.text_block("block(", 0.0, |writer| {
                    writer.inline("badge(", content);
                })
            }
            "p" if element.children.iter().any(is_displayed_formula) => {
                self.paragraph_with_formulas(element);
            }
            _ => self.paragraphs(element),
        }
    }

    /// A sheet should not start with a formula whose sentence began on the sheet before.
    fn paragraph_with_formulas(&mut self, paragraph: &Element) {
        self.script.paragraph();
        self.mark(paragraph);
        for stretch in paragraph.children.split_inclusive(is_displayed_formula) {
            match stretch {
                [words @ .., last]
                    if is_displayed_formula(last) && breaks::leads_into_formula(words) =>
                {
                    self.lead_in(|writer| writer.nodes(words));
                    self.node(last);
                }
                _ => self.nodes(stretch),
            }
        }
        self.script.paragraph();
    }

    /// A block's content, with no form but a paragraph's.
    fn paragraphs(&mut self, element: &Element) {
        self.script.paragraph();
        if !self.lone_image(element) {
            self.content(element);
        }
        self.script.paragraph();
    }
}

fn is_displayed_formula(node: &Node) -> bool {
    matches!(node, Node::Maths(maths) if maths.display)
}
