//! Writes a page's elements as calls of the style's functions.
//!
//! An element that is not known here leaves its content, as it would in a browser.

use std::fmt::Display;

use super::copy::Writer;
use super::script::{Quoted, optional};
use crate::document::markdown::{self};
use crate::document::tree::{Callout, Element, Node, Tabs};

/// Elements nested deeper than this lose their form. Typst has limits, and so has the page.
const DEEPEST: usize = 16;

/// The ems that a list, a quotation or a callout takes from the line.
const INDENT: f32 = 2.0;

/// The ems under which a line is not made narrower.
const NARROWEST: f32 = 3.0;

impl Writer<'_> {
    pub(super) fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Text(text) if self.is_verbatim => {
                    self.script.verbatim(&text.replace('\t', "    "));
                }
                Node::Text(text) => self.script.text(text),
                Node::Element(element) => self.element(element),
                Node::Code(code) => self.listing(code),
                Node::Maths(maths) => self.formula(maths),
                Node::Callout(callout) => self.typed_callout(callout),
                Node::Tabs(tabs) => self.tabs(tabs),
            }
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
        self.script.room = (room - indent).max(NARROWEST.min(room));
        self.script.edge(format_args!("{call}{{"));
        self.nested(body);
        self.script.edge("});\n");
        self.script.room = room;
    }

    /// Writes `body` as the last argument of a call that stays on the line.
    pub(super) fn inline(&mut self, call: impl Display, body: impl FnOnce(&mut Self)) {
        self.script.open(format_args!("{call}{{"));
        self.nested(body);
        self.script.code("});");
    }

    pub(super) fn nested(&mut self, body: impl FnOnce(&mut Self)) {
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }

    fn element(&mut self, element: &Element) {
        if is_unseen(element) {
            return;
        }
        if let Some(level) = element.heading_level() {
            return self.heading(element, level);
        }
        let content = |writer: &mut Self| writer.content(element);
        match &*element.tag {
            "br" if self.is_verbatim => self.script.verbatim("\n"),
            "br" => self.script.line_break(),
            "img" => self.image(element),
            "svg" => self.drawing(element),
            "input" => self.input(element),
            "iframe" | "video" | "audio" | "embed" | "object" => self.player(element),
            _ if self.depth >= DEEPEST => self.formless(element),
            _ if markdown::is_block(&element.tag) => self.block_element(element),
            "a" => self.anchor(element),
            "em" | "i" | "cite" | "dfn" | "var" => self.inline("emph(", content),
            "strong" | "b" => self.inline("strong(", content),
            "code" | "tt" | "samp" if !self.is_verbatim => self.code(element),
            "kbd" => self.inline("key(", content),
            "del" | "s" | "strike" => self.inline("strike(", content),
            "ins" | "u" => self.inline("underline(", content),
            "mark" => self.inline("highlight(", content),
            "small" => self.inline("small(", content),
            "sub" => self.inline("sub(", content),
            "sup" => self.superscript(element),
            "q" => self.inline("quote(", content),
            _ if element.attributes.has_class("label") => self.inline("badge(", content),
            _ => self.content(element),
        }
    }

    fn block_element(&mut self, element: &Element) {
        if self.callout(element) {
            return;
        }
        let content = |writer: &mut Self| writer.content(element);
        match &*element.tag {
            "ul" | "ol" | "menu" => self.list(element),
            "table" => self.table(element),
            "pre" => self.preformatted(element),
            "hr" => self.script.edge("rule();"),
            "blockquote" => self.block("quotation(", INDENT, content),
            "details" => self.block("disclosure(", INDENT, content),
            "summary" | "legend" => self.block("summary(", 0.0, content),
            "dt" => self.block("term(", 0.0, content),
            "dd" => self.block("definition(", INDENT, content),
            "figcaption" | "caption" => self.block("caption(", 0.0, content),
            _ if element.tag == "center" || alignment(element) == Some("center") => {
                self.block("align(center,", 0.0, content);
            }
            "p" if element.attributes.has_class("label") => self.block("block(", 0.0, |writer| {
                writer.inline("badge(", content);
            }),
            "p" if is_lead_in(element) => self.block("lead-in(", 0.0, content),
            _ => self.formless(element),
        }
    }

    fn formless(&mut self, element: &Element) {
        if !markdown::is_block(&element.tag) {
            return self.content(element);
        }
        self.script.paragraph();
        if !self.lone_image(element) {
            self.content(element);
        }
        self.script.paragraph();
    }

    fn typed_callout(&mut self, callout: &Callout) {
        self.mark(&callout.body);
        self.script.edge(format_args!("callout({},", Quoted(callout.kind.name())));
        if callout.title.children.is_empty() {
            self.script.code("none,");
        } else {
            self.script.code("{");
            self.nested(|writer| writer.content(&callout.title));
            self.script.code("},");
        }
        self.block("", INDENT, |writer| writer.nodes(&callout.body.children));
    }

    fn tabs(&mut self, group: &Tabs) {
        for tab in &group.tabs {
            self.block("summary(", 0.0, |writer| writer.script.text(&tab.label));
            self.formless(&tab.body);
        }
    }

    /// Writes an alert, or one of the site's own callouts. False if the element is neither.
    fn callout(&mut self, element: &Element) -> bool {
        let classes = || element.attributes.classes();
        let own = self.shop.book.site.settings.callouts.iter().find_map(|callout| {
            let suffix = classes().filter_map(|class| class.strip_prefix(&*callout.name));
            Some((callout, suffix.filter(|rest| matches!(*rest, "" | "-title")).max()?))
        });
        let (kind, label, has_title) = match own {
            Some((callout, "")) => (&*callout.color, callout.title.as_deref(), false),
            Some((callout, _)) => (&*callout.color, None, true),
            None if element.attributes.has_class("callout") => {
                let kind = classes().find_map(|class| class.strip_prefix("callout-"));
                (kind.unwrap_or("note"), None, false)
            }
            None => return false,
        };
        let start = element.children.iter().position(|child| !child.is_blank()).unwrap_or(0);
        let title = element.children.get(start).and_then(Node::as_element).filter(|first| {
            has_title && first.tag == "p" || first.attributes.has_class("callout-title")
        });

        self.mark(element);
        self.script.edge(format_args!("callout({},", Quoted(kind)));
        match title {
            Some(title) => {
                self.script.code("{");
                self.nested(|writer| writer.content(title));
                self.script.code("},");
            }
            None => self.script.code(format_args!("{},", optional(label))),
        }
        let body = &element.children[title.map_or(0, |_| start + 1)..];
        self.block("", INDENT, |writer| writer.nodes(body));
        true
    }

    fn list(&mut self, list: &Element) {
        let is_item = |node: &Node| node.as_element().is_some_and(|item| item.tag == "li");
        // Whatever else is in a list belongs to the item before it.
        let items = list.children.chunk_by(|_, next| !is_item(next));
        let mut items = items.filter(|nodes| !nodes.iter().all(Node::is_blank)).peekable();
        self.mark(list);
        if items.peek().is_none() {
            return;
        }
        let elements = || list.children.iter().filter_map(Node::as_element);
        let mut inside = elements().flat_map(|item| &item.children).filter_map(Node::as_element);
        let is_tight = !inside.any(|child| child.tag == "p");
        if list.tag == "ol" {
            let start = list.attributes.get("start").and_then(|start| start.parse::<u32>().ok());
            let is_known = |kind: &&str| matches!(*kind, "a" | "A" | "i" | "I");
            let kind = list.attributes.get("type").filter(is_known).unwrap_or("1");
            self.script
                .code(format_args!("numbered({is_tight},{},\"{kind}.\",", start.unwrap_or(1)));
        } else {
            let is_of_tasks = elements().all(|item| item.attributes.has_class("task"));
            let kind = if is_of_tasks { "tasks" } else { "bullets" };
            self.script.code(format_args!("{kind}({is_tight},"));
        }

        let room = self.script.room;
        self.script.room = (room - INDENT).max(NARROWEST.min(room));
        for nodes in items {
            self.script.edge("{");
            self.nested(|writer| match nodes {
                [first @ Node::Element(item), rest @ ..] if is_item(first) => {
                    writer.content(item);
                    writer.nodes(rest);
                }
                _ => writer.nodes(nodes),
            });
            self.script.code("},\n");
        }
        self.script.room = room;
        self.script.edge(");\n");
    }

    fn anchor(&mut self, anchor: &Element) {
        match anchor.attributes.get("href") {
            Some(href) => self.link(href, anchor.offset, |writer| writer.content(anchor)),
            None => self.content(anchor),
        }
    }

    fn superscript(&mut self, element: &Element) {
        if !only_child(element).is_some_and(|link| self.note(link)) {
            self.inline("super(", |writer| writer.content(element));
        }
    }

    /// A short word of code stays whole: `--help` must not break after its dashes.
    fn code(&mut self, code: &Element) {
        let is_whole =
            matches!(&code.children[..], [Node::Text(word)] if self.script.keeps_whole(word));
        self.inline(if is_whole { "code-word(" } else { "code(" }, |writer| writer.content(code));
    }

    fn input(&mut self, input: &Element) {
        match input.attributes.get("type") {
            Some("checkbox" | "radio") => {
                let is_ticked = input.attributes.get("checked").is_some();
                self.script.atom(format_args!("checkbox({is_ticked});"));
            }
            Some("hidden") => {}
            _ => self.script.text(input.attributes.get("value").unwrap_or_default()),
        }
    }

    /// What plays on a screen is a link on paper.
    fn player(&mut self, player: &Element) {
        let sources = player.children.iter().filter_map(Node::as_element);
        let address = [player].into_iter().chain(sources).find_map(|element| {
            element.attributes.get("src").or_else(|| element.attributes.get("data"))
        });
        if let Some(address) = address.filter(|address| !address.starts_with("data:")) {
            self.stand_in(
                player.attributes.get("title").unwrap_or(address),
                address,
                player.offset,
            );
        }
        self.content(player);
    }

    /// Writes a label in the place of something that the PDF cannot hold.
    pub(super) fn stand_in(&mut self, label: &str, address: &str, offset: usize) {
        self.link(address, offset, |writer| {
            writer.inline("stand-in(", |writer| writer.script.text(label));
        });
    }
}

/// Whether a paragraph is a few lines that announce what follows, and so belong on its sheet.
fn is_lead_in(paragraph: &Element) -> bool {
    const LONGEST: usize = 250;
    matches!(paragraph.children.last(), Some(Node::Text(end)) if end.trim_end().ends_with(':'))
        && paragraph.text().len() <= LONGEST
}

/// The element that is all of another's content.
pub fn only_child(element: &Element) -> Option<&Element> {
    let mut children = element.children.iter().filter(|child| !child.is_blank());
    children.next().filter(|_| children.next().is_none()).and_then(Node::as_element)
}

/// Whether a browser would not show the element, or it only makes sense in one.
pub fn is_unseen(element: &Element) -> bool {
    matches!(&*element.tag, "script" | "style" | "template" | "head" | "title" | "annotation")
        || element.attributes.get("hidden").is_some()
        || element.attributes.get("role") == Some("doc-backlink")
        || style(element, "display") == Some("none")
}

/// The value of one property in an element's `style`.
pub fn style<'e>(element: &'e Element, property: &str) -> Option<&'e str> {
    let declarations = element.attributes.get("style")?.split(';');
    let mut pairs = declarations.filter_map(|declaration| declaration.split_once(':'));
    pairs.rfind(|(name, _)| name.trim() == property).map(|(_, value)| value.trim())
}

/// How an element aligns its text, by the name that CSS and Typst share.
pub fn alignment(element: &Element) -> Option<&'static str> {
    let written = style(element, "text-align").or_else(|| element.attributes.get("align"))?;
    ["left", "center", "right"].into_iter().find(|known| known.eq_ignore_ascii_case(written))
}
