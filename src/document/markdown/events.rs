//! Turns pulldown-cmark's events into elements, and puts the islands back.

use std::ops::Range;
use std::rc::Rc;

use pulldown_cmark::{
    Alignment, BrokenLink, CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd,
};

use super::builder::{Builder, RECURSION};
use super::scan::{self, Island, Kind, Scan};
use super::{Dialect, callout, code, footnotes, reference, table, tags};
use crate::document::tree::{Element, Maths, Node};

/// Put before a text, this keeps its first line from being a heading or a list. It is white space
/// to the rules of emphasis, but not indentation.
const NOT_A_BLOCK: &str = "\u{A0}";

impl Builder<'_> {
    /// Adds blocks of Markdown that start at `offset` in the page.
    pub fn markdown(&mut self, text: &str, offset: usize) {
        self.read(text, offset, false);
    }

    /// Adds Markdown that has no blocks, such as the content of a table's cell.
    pub fn inline(&mut self, text: &str, offset: usize) {
        if text.bytes().all(|byte| byte == b' ' || byte.is_ascii_alphanumeric()) {
            return self.stack.text(text);
        }
        self.read(&[NOT_A_BLOCK, text].concat(), offset, true);
    }

    fn read(&mut self, text: &str, offset: usize, is_inline: bool) {
        if self.depth == RECURSION {
            self.stack.too_deep.get_or_insert(offset);
            return self.stack.text(text);
        }
        let mut scan = scan::scan(text, self.dialect, self.markdown_in_html);
        self.definitions.extend(scan.definitions.drain(..));
        self.abbreviations.append(&mut scan.abbreviations);

        let is_nested = self.depth > 0;
        let (outer_links, allowance) = (Rc::clone(&self.links), Rc::clone(&self.allowance));
        let outer_link = |link: BrokenLink| {
            let outer = is_nested.then(|| outer_links.get(&link.reference.to_lowercase()));
            let Some((url, title)) = outer.flatten() else {
                return reference::is_meant(
                    &scan.masked,
                    link.span,
                    link.link_type,
                    &link.reference,
                )
                .then(|| ("".into(), "".into()));
            };
            allowance
                .grants(url.len() + title.len())
                .then(|| (url.clone().into(), title.clone().into()))
        };
        let parser = Parser::new_with_broken_link_callback(
            &scan.masked,
            options(self.dialect, is_nested),
            Some(outer_link),
        );
        if !is_nested && (self.dialect.lenient || self.dialect.callout_fences) {
            let links = parser.reference_definitions().iter().map(|(label, link)| {
                (
                    label.to_lowercase(),
                    (link.dest.to_string(), link.title.as_deref().unwrap_or_default().into()),
                )
            });
            self.links = Rc::new(links.collect());
        }

        self.depth += 1;
        let skipped = if is_inline { NOT_A_BLOCK.len() } else { 0 };
        let mut events = parser.into_offset_iter();
        let mut reader = Reader {
            builder: self,
            text,
            scan: &scan,
            offset,
            skipped,
            columns: Vec::new(),
            cell: None,
        };
        while let Some((event, range)) = events.next() {
            reader.event(event, range, &mut events);
        }
        self.depth -= 1;
    }
}

fn options(dialect: &Dialect, is_nested: bool) -> Options {
    let mut options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    // The old syntax accepts a reference whose note is in another part of the page.
    options |= if is_nested { Options::ENABLE_OLD_FOOTNOTES } else { Options::ENABLE_FOOTNOTES };
    options.set(Options::ENABLE_SMART_PUNCTUATION, dialect.smart_punctuation);
    options.set(Options::ENABLE_DEFINITION_LIST, dialect.definition_lists);
    options.set(Options::ENABLE_GFM, dialect.alerts);
    options.set(Options::ENABLE_HEADING_ATTRIBUTES, !dialect.attribute_lists);
    options
}

type Events<'a, 'e> = &'a mut dyn Iterator<Item = (Event<'e>, Range<usize>)>;

/// Reads the events of one text.
struct Reader<'a, 'd> {
    builder: &'a mut Builder<'d>,
    /// The text before its islands were hidden.
    text: &'a str,
    scan: &'a Scan<'a>,
    /// Where the text starts in the page.
    offset: usize,
    /// How many bytes were put before the text to keep it inline.
    skipped: usize,
    /// The open table's columns.
    columns: Vec<Alignment>,
    /// The index of the row's next cell, and whether the row is the header.
    cell: Option<(usize, bool)>,
}

impl<'e> Reader<'_, '_> {
    fn event(&mut self, event: Event<'e>, range: Range<usize>, events: Events<'_, 'e>) {
        let at = self.page_offset(range.start);
        let is_inline = self.skipped > 0;
        match event {
            Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) if is_inline => {}
            Event::Start(Tag::Paragraph | Tag::Table(_)) if self.loose_table(&range) => {
                while !matches!(
                    events.next(),
                    None | Some((Event::End(TagEnd::Paragraph | TagEnd::Table), _))
                ) {}
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                let text = self.verbatim(events);
                self.code_block(&kind, text, at);
            }
            Event::Start(Tag::HtmlBlock) => {
                let text = self.verbatim(events);
                self.html(&text, &range);
            }
            Event::Start(
                Tag::Link { link_type, dest_url, id, .. }
                | Tag::Image { link_type, dest_url, id, .. },
            ) if dest_url.is_empty()
                && matches!(
                    link_type,
                    LinkType::ReferenceUnknown
                        | LinkType::CollapsedUnknown
                        | LinkType::ShortcutUnknown
                ) =>
            {
                self.builder.stack.open(reference::open(&id, at));
                while let Some((event, range)) = events.next()
                    && !matches!(event, Event::End(TagEnd::Link | TagEnd::Image))
                {
                    self.event(event, range, events);
                }
                if let Some(element) = self.builder.stack.innermost(reference::TAG) {
                    reference::close(element, link_type, self.text[range].starts_with('!'));
                }
                self.builder.stack.close();
            }
            Event::Start(Tag::Image { dest_url, title, .. }) => {
                let image = self
                    .link("img", "src", &dest_url, &title, &range)
                    .with("alt", self.alternative(events));
                self.builder.stack.push(image);
            }
            Event::Start(tag) => self.start(tag, &range),
            Event::End(end) => self.end(end),
            Event::Text(text) => self.prose(&text, range),
            Event::Code(code) => {
                let code = self.code_span(code, &range);
                self.builder.stack.push(Element::new("code", at).holding([Node::Text(code)]));
            }
            Event::Html(html) | Event::InlineHtml(html) => {
                let html = if self.is_masked(&range) { &self.text[range.clone()] } else { &html };
                self.html(html, &range);
            }
            Event::SoftBreak if self.builder.stack.top().tag == "dt" => {
                // Each line above a definition is a term of its own.
                self.builder.stack.close();
                self.start(Tag::DefinitionListTitle, &range);
            }
            Event::SoftBreak if !self.builder.dialect.hard_wrap => self.builder.stack.text("\n"),
            Event::SoftBreak | Event::HardBreak => {
                self.builder.stack.push(Element::new("br", at));
                self.builder.stack.text("\n");
            }
            Event::Rule => {
                self.open(Element::new("hr", at));
                self.builder.stack.close();
            }
            Event::FootnoteReference(label) => {
                self.builder.stack.push(footnotes::reference(&label, at))
            }
            Event::TaskListMarker(done) => self.task(done, at),
            // The scanner finds maths itself, so these are never asked for.
            Event::InlineMath(text) | Event::DisplayMath(text) => self.builder.stack.text(&text),
        }
    }

    fn start(&mut self, tag: Tag, range: &Range<usize>) {
        let at = self.page_offset(range.start);
        let new = |tag: &'static str| Element::new(tag, at);
        let element = match tag {
            Tag::Paragraph => new("p"),
            Tag::Heading { level, id, classes, attrs } => {
                // An empty id asks for one to be made up.
                let mut heading = new(["h1", "h2", "h3", "h4", "h5", "h6"][level as usize - 1])
                    .with("id", id.as_deref().unwrap_or_default());
                for class in classes {
                    heading.attributes.set("class", &*class);
                }
                for (name, value) in
                    attrs.iter().filter(|(name, _)| super::attributes::is_name(name))
                {
                    heading.attributes.set(name.to_string(), value.as_deref().unwrap_or_default());
                }
                heading
            }
            Tag::BlockQuote(None) => new("blockquote"),
            Tag::BlockQuote(Some(kind)) => callout::alert(kind, at),
            Tag::List(None) => new("ul"),
            Tag::List(Some(1)) => new("ol"),
            Tag::List(Some(start)) => new("ol").with("start", start.to_string()),
            Tag::Item => new("li"),
            Tag::FootnoteDefinition(label) => footnotes::definition(&label, at),
            Tag::DefinitionList => new("dl"),
            Tag::DefinitionListTitle if self.builder.dialect.term_ids => new("dt").with("id", ""),
            Tag::DefinitionListTitle => new("dt"),
            Tag::DefinitionListDefinition => new("dd"),
            Tag::Table(columns) => {
                self.columns = columns;
                new("table")
            }
            Tag::TableHead => {
                self.cell = Some((0, true));
                self.builder.stack.open(new("thead"));
                new("tr")
            }
            Tag::TableRow => {
                self.cell = Some((0, false));
                new("tr")
            }
            Tag::TableCell => {
                let (index, is_header) = self.cell.unwrap_or_default();
                self.cell = Some((index + 1, is_header));
                table::cell(is_header, self.columns.get(index), at)
            }
            Tag::Emphasis => new("em"),
            Tag::Strong => new("strong"),
            Tag::Strikethrough => new("del"),
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
                new("a").with("href", format!("mailto:{dest_url}"))
            }
            Tag::Link { dest_url, title, .. } => self.link("a", "href", &dest_url, &title, range),
            // These are read whole by `event`, or are not switched on.
            Tag::CodeBlock(_)
            | Tag::HtmlBlock
            | Tag::Image { .. }
            | Tag::MetadataBlock(_)
            | Tag::Subscript
            | Tag::Superscript => new("span"),
        };
        self.open(element);
    }

    fn open(&mut self, mut element: Element) {
        if tags::is_block(&element.tag) {
            self.builder.adopt_pending(&mut element.attributes);
        }
        self.builder.stack.open(element);
    }

    fn end(&mut self, end: TagEnd) {
        let stack = &mut self.builder.stack;
        stack.close();
        match end {
            TagEnd::TableHead => {
                stack.close();
                stack.open(Element::new("tbody", self.offset));
            }
            TagEnd::Table => stack.close(),
            _ => {}
        }
    }

    /// Adds text, with the islands in it.
    fn prose(&mut self, decoded: &str, range: Range<usize>) {
        let islands = self.scan.within(&range);
        if islands.is_empty() && range.start >= self.skipped {
            return self.builder.stack.text(decoded);
        }
        // An entity or a curled quote is an event of its own, so this text is as written.
        let mut at = range.start.max(self.skipped).min(range.end);
        for island in islands {
            if island.range.start >= at {
                self.builder.stack.text(&self.text[at..island.range.start]);
                self.island(island);
            }
            at = island.range.end.min(range.end);
        }
        self.builder.stack.text(&self.text[at..range.end]);
    }

    fn island(&mut self, island: &Island) {
        let offset = self.page_offset(island.range.start);
        match &island.kind {
            Kind::BlockAttributes { list, after_blank } => {
                self.builder.block_attributes(list, *after_blank)
            }
            Kind::SpanAttributes(list) if self.builder.span_attributes(list) => {}
            Kind::SpanAttributes(_) | Kind::Literal => {
                self.builder.stack.text(&self.text[island.range.clone()])
            }
            Kind::Options(options) => self.builder.options(&options.attributes),
            Kind::Nothing => {}
            Kind::Raw(inner) => self.builder.html(&self.text[inner.clone()], offset),
            Kind::Maths { tex, display } => {
                self.builder.stack.push(Node::Maths(Maths {
                    tex: tex.clone(),
                    display: *display,
                    offset,
                }));
            }
        }
    }

    /// Adds a block or a tag of HTML, or the island that was disguised as one.
    fn html(&mut self, html: &str, range: &Range<usize>) {
        let start = range.end - self.text[range.clone()].trim_start().len();
        match self.scan.within(range).first().filter(|island| island.range.start == start) {
            Some(island) => self.island(island),
            None => self.builder.html(html, self.page_offset(range.start)),
        }
    }

    /// The text of a block of code or HTML, whose events are consumed.
    fn verbatim(&self, events: Events<'_, 'e>) -> String {
        let mut content = String::new();
        while let Some((Event::Text(text) | Event::Html(text), range)) = events.next() {
            content.push_str(if self.is_masked(&range) { &self.text[range] } else { &text });
        }
        content
    }

    fn code_block(&mut self, kind: &CodeBlockKind, text: String, at: usize) {
        let dialect = self.builder.dialect;
        let info = match kind {
            CodeBlockKind::Fenced(info) => &**info,
            // Authors indent HTML to show its nesting, and do not mean it as code.
            CodeBlockKind::Indented
                if dialect.lenient
                    && self.builder.stack.is_in_html()
                    && text.trim_start().starts_with('<') =>
            {
                return self.builder.markdown(
                    &text
                        .lines()
                        .map(|line| [line.trim_start(), "\n"].concat())
                        .collect::<String>(),
                    at,
                );
            }
            CodeBlockKind::Indented => "",
        };
        if let Some(callout) = callout::fenced(info, at).filter(|_| dialect.callout_fences) {
            self.open(callout);
            self.builder.markdown(&text, at + "```\n".len() + info.len());
            return self.builder.stack.close();
        }
        let mut code = code::block(info, text, at, dialect);
        self.builder.adopt_pending(&mut code.attributes);
        self.builder.stack.push(code::node(code, dialect.maths.dollar));
    }

    fn code_span(&self, code: CowStr, range: &Range<usize>) -> String {
        if !self.is_masked(range) {
            return code.into_string();
        }
        let inner = self.text[range.clone()].trim_matches('`').replace('\n', " ");
        inner.strip_prefix(' ').and_then(|inner| inner.strip_suffix(' ')).unwrap_or(&inner).into()
    }

    fn link(
        &self,
        tag: &'static str,
        attribute: &'static str,
        url: &str,
        title: &str,
        range: &Range<usize>,
    ) -> Element {
        let hidden = self
            .scan
            .within(range)
            .last()
            .filter(|island| self.scan.masked[island.range.clone()] == *url);
        let url = hidden.map_or(url, |island| &self.text[island.range.clone()]);
        let link = Element::new(tag, self.page_offset(range.start)).with(attribute, url);
        if title.is_empty() { link } else { link.with("title", title) }
    }

    /// The text that describes an image, whose events are consumed.
    fn alternative(&self, events: Events<'_, 'e>) -> String {
        let (mut text, mut depth) = (String::new(), 1);
        while depth > 0
            && let Some((event, range)) = events.next()
        {
            match event {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                Event::Text(_) if self.is_masked(&range) => text.push_str(&self.text[range]),
                Event::Text(part) | Event::Code(part) | Event::InlineHtml(part) => {
                    text.push_str(&part)
                }
                _ => text.push(' '),
            }
        }
        text
    }

    fn task(&mut self, done: bool, at: usize) {
        let checkbox = Element::new("input", at).with("type", "checkbox").with("disabled", "");
        let checkbox = if done {
            checkbox.with("checked", "").with("aria-label", "Done")
        } else {
            checkbox.with("aria-label", "To do")
        };
        if let Some(item) = self.builder.stack.innermost("li") {
            item.attributes.set("class", "task");
        }
        self.builder.stack.push(checkbox);
        self.builder.stack.text(" ");
    }

    /// Adds the block at `range` as a table, if the dialect takes it for one. Says whether it did.
    fn loose_table(&mut self, range: &Range<usize>) -> bool {
        let offset = self.page_offset(range.start);
        self.builder.dialect.lenient
            && table::loose(
                self.builder,
                &self.text[range.clone()],
                &self.scan.masked[range.clone()],
                offset,
            )
    }

    fn is_masked(&self, range: &Range<usize>) -> bool {
        !std::ptr::eq(self.text, &*self.scan.masked)
            && self
                .text
                .get(range.clone())
                .is_some_and(|text| *text != self.scan.masked[range.clone()])
    }

    fn page_offset(&self, at: usize) -> usize {
        self.offset + at.saturating_sub(self.skipped)
    }
}
