//! Turns the tokens and spans of one text into elements of the page's tree.

mod prose;

use std::ops::Range;
use std::vec::IntoIter;

use pulldown_cmark::{Alignment, LinkType, Tag, TagEnd};

use super::builder::Builder;
use super::kramdown::{Directive, table};
use super::spans::Span;
use super::tokens::{self, CodeBlock, Kind, Token};
use super::{MathsSyntax, attributes, callout, code, footnotes, lines, reference};
use crate::base::diagnostic::Problem;
use crate::document::tree::{Element, Node};

/// Adds one text to the tree.
pub struct Elements<'a, 'd> {
    builder: &'a mut Builder<'d>,
    text: &'a str,
    /// Where the text starts in the page.
    offset: usize,
    tokens: IntoIter<Token>,
    /// Those still to come.
    spans: &'a [Span],
    /// The end of the last span. Tokens before it have been replaced.
    replaced: usize,
    /// For each open link, its kind and whether it is an image, if it has no definition.
    links: Vec<Option<(LinkType, bool)>>,
    /// The open table's columns.
    columns: Vec<Alignment>,
    /// The index of the row's next cell, and whether the row is the header.
    cell: (usize, bool),
    /// Whether each line of the open block is a term of its own.
    is_in_terms: bool,
    /// Whether the open paragraph has had a comment or raw HTML, which may leave it empty.
    has_extension: bool,
}

impl<'a, 'd> Elements<'a, 'd> {
    pub fn new(
        builder: &'a mut Builder<'d>,
        text: &'a str,
        offset: usize,
        tokens: Vec<Token>,
        spans: &'a [Span],
    ) -> Self {
        Self {
            builder,
            text,
            offset,
            tokens: tokens.into_iter(),
            spans,
            replaced: 0,
            links: Vec::new(),
            columns: Vec::new(),
            cell: (0, false),
            is_in_terms: false,
            has_extension: false,
        }
    }

    /// Adds everything. Paragraphs are left out if the text `is_inline`.
    pub fn add(mut self, is_inline: bool) {
        while let Some(Token { kind, start, end }) = self.tokens.next() {
            let at = self.offset + start;
            match kind {
                Kind::Text => self.text_with_spans(start, end),
                _ if start < self.replaced => {}
                Kind::Start(TagEnd::Paragraph, _) | Kind::End(TagEnd::Paragraph) if is_inline => {}
                Kind::Start(TagEnd::Paragraph | TagEnd::Table, tag)
                    if self.kramdown_table(start..end, tag.is_some()) => {}
                Kind::Start(_, Some(tag)) => self.start_tag(*tag, at),
                Kind::Start(name, None) => self.start(name, start),
                Kind::End(name) => self.end(name),
                Kind::Decoded(text) => self.builder.stack.text(&text),
                Kind::CodeSpan(code) => {
                    let mut element = Element::new("code", at);
                    element.children = vec![Node::Text(code.into_string())];
                    self.builder.stack.push(element);
                }
                Kind::SoftBreak if self.is_in_terms || !self.is_within_word(start) => {
                    self.new_line(start)
                }
                Kind::SoftBreak => {}
                Kind::HardBreak => self.hard_break(at),
                Kind::InlineHtml(html) | Kind::HtmlBlock(html) => self.builder.html(&html, at),
                Kind::Directive => self.directive(start..end),
                Kind::CodeBlock(block) => self.code_block(*block, at),
                Kind::Rule => {
                    self.builder.open_block(Element::new("hr", at));
                    self.builder.stack.close();
                }
                Kind::FootnoteMark(label) => {
                    self.builder.passes.footnotes = true;
                    self.builder.stack.push(footnotes::reference(&label, at));
                }
                Kind::Checkbox(is_done) => self.checkbox(is_done, at),
                Kind::ExtraCells => self.builder.problems.push(Problem::warning(
                    at,
                    "this row has more cells than its header, and the rest are left out",
                    "write a pipe inside a cell as `\\|`, even in code",
                )),
            }
        }
    }

    fn start(&mut self, name: TagEnd, start: usize) {
        let at = self.offset + start;
        let tag = match name {
            TagEnd::Emphasis => "em",
            TagEnd::Strong => "strong",
            TagEnd::Strikethrough => "del",
            TagEnd::Paragraph => {
                self.builder.check_syntax(&self.text[start..], at);
                "p"
            }
            TagEnd::BlockQuote(None) => "blockquote",
            TagEnd::BlockQuote(Some(kind)) => {
                let alert = callout::alert(kind, at, &self.builder.dialect.words);
                return self.builder.open_block(alert);
            }
            TagEnd::List(_) => "ul",
            TagEnd::Item => "li",
            TagEnd::DefinitionList => "dl",
            TagEnd::DefinitionListTitle => {
                self.is_in_terms = self.builder.dialect.term_per_line;
                let term = Element::new("dt", at);
                let term = if self.builder.dialect.term_ids { term.with("id", "") } else { term };
                return self.builder.open_block(term);
            }
            TagEnd::DefinitionListDefinition => "dd",
            TagEnd::TableHead | TagEnd::TableRow => {
                self.cell = (0, name == TagEnd::TableHead);
                if self.cell.1 {
                    self.builder.stack.open(Element::new("thead", at));
                }
                "tr"
            }
            TagEnd::TableCell => {
                let (index, is_header) = self.cell;
                self.cell.0 += 1;
                return self.builder.stack.open(table::cell(
                    is_header,
                    self.columns.get(index),
                    at,
                ));
            }
            // The others come with their whole tag, or are not switched on.
            _ => "span",
        };
        match tokens::is_inline(name) {
            true => self.builder.stack.open(Element::new(tag, at)),
            false => self.builder.open_block(Element::new(tag, at)),
        }
    }

    fn start_tag(&mut self, tag: Tag, at: usize) {
        let is_image = matches!(tag, Tag::Image { .. });
        let block = match tag {
            Tag::Link { link_type, dest_url, title, id }
            | Tag::Image { link_type, dest_url, title, id } => {
                if reference::is_undefined(link_type, &dest_url) {
                    self.links.push(Some((link_type, is_image)));
                    return self.builder.stack.open(reference::open(&id, at));
                }
                let (tag, attribute) = if is_image { ("img", "src") } else { ("a", "href") };
                let url = match link_type {
                    LinkType::Email => format!("mailto:{dest_url}"),
                    _ => dest_url.into_string(),
                };
                let link = Element::new(tag, at).with(attribute, url);
                let link = if title.is_empty() { link } else { link.with("title", &*title) };
                if is_image {
                    let image = link.with("alt", self.alternative());
                    return self.builder.stack.push(image);
                }
                self.links.push(None);
                return self.builder.stack.open(link);
            }
            Tag::Heading { level, id, classes, attrs } => {
                // An empty id asks for one to be made up.
                let tag = ["h1", "h2", "h3", "h4", "h5", "h6"][level as usize - 1];
                let mut heading =
                    Element::new(tag, at).with("id", id.as_deref().unwrap_or_default());
                for class in classes {
                    heading.attributes.set("class", &*class);
                }
                for (name, value) in attrs.iter().filter(|(name, _)| attributes::is_name(name)) {
                    heading.attributes.set(name.to_string(), value.as_deref().unwrap_or_default());
                }
                heading
            }
            Tag::List(Some(1)) => Element::new("ol", at),
            Tag::List(Some(first)) => Element::new("ol", at).with("start", first.to_string()),
            Tag::FootnoteDefinition(label) => {
                self.builder.passes.footnotes = true;
                return self.builder.stack.open(footnotes::definition(&label, at));
            }
            Tag::Table(columns) => {
                self.columns = columns;
                Element::new("table", at)
            }
            _ => Element::new("span", at),
        };
        self.builder.open_block(block);
    }

    fn end(&mut self, name: TagEnd) {
        let stack = &mut self.builder.stack;
        match name {
            TagEnd::Link | TagEnd::Image => {
                if let Some(Some((kind, is_image))) = self.links.pop()
                    && let Some(element) = stack.about_to_close()
                {
                    reference::close(element, kind, is_image, self.builder.dialect.api_links);
                }
            }
            TagEnd::Paragraph if self.has_extension => {
                self.has_extension = false;
                return stack.close_unless_blank();
            }
            TagEnd::List(is_numbered) if self.builder.dialect.kramdown => {
                // kramdown does not start a new list where the bullet changes.
                if let [Token { kind: Kind::Start(next, _), .. }, ..] = self.tokens.as_slice()
                    && *next == TagEnd::List(is_numbered)
                {
                    self.tokens.next();
                    return;
                }
            }
            TagEnd::DefinitionListTitle => self.is_in_terms = false,
            TagEnd::TableHead => {
                stack.close();
                stack.close();
                let has_rows =
                    !matches!(self.tokens.as_slice(), [Token { kind: Kind::End(_), .. }, ..]);
                if has_rows {
                    stack.open(Element::new("tbody", self.offset));
                } else {
                    self.tokens.next();
                    stack.close();
                }
                return;
            }
            TagEnd::Table => stack.close(),
            _ => {}
        }
        stack.close();
    }

    fn directive(&mut self, range: Range<usize>) {
        match Directive::parse(&self.text[range.clone()]) {
            Some(Directive::Attributes(list)) => {
                self.builder.block_attributes(&list, lines::follows_blank(self.text, range.start))
            }
            Some(Directive::Options(options)) => self.builder.options(&options.attributes),
            // Definitions serve the whole page, so they have been read already.
            Some(_) => {}
            None => self.builder.stack.text(&self.text[range]),
        }
    }

    fn code_block(&mut self, CodeBlock { info, text }: CodeBlock, at: usize) {
        let (dialect, builder) = (self.builder.dialect, &mut *self.builder);
        // Authors indent HTML to show its nesting, and do not mean it as code.
        let is_html = || builder.stack.is_in_html() && text.trim_start().starts_with('<');
        if info.is_none() && dialect.kramdown && is_html() {
            let lines = text.lines().flat_map(|line| [line.trim_start(), "\n"]);
            return builder.markdown(&lines.collect::<String>(), at);
        }
        let info = info.as_deref().unwrap_or_default();
        if let Some(defaults) = &dialect.callout_fences
            && let Some((callout, title)) = callout::fenced(info, at, defaults, &dialect.words)
        {
            builder.open_block(callout);
            builder.stack.open(Element::new("p", at));
            builder.inline(&title, at);
            builder.stack.close();
            builder.markdown(&text, at + "```\n".len() + info.len());
            return builder.stack.close();
        }
        let mut code = code::block(info, text, at, dialect);
        builder.adopt_pending(&mut code.attributes);
        let has_maths = dialect.maths == MathsSyntax::GitHub || dialect.katex.is_some();
        builder.stack.push(code::node(code, has_maths));
    }

    /// The text that describes an image, whose tokens are consumed.
    fn alternative(&mut self) -> String {
        let (mut text, mut depth) = (String::new(), 1);
        while depth > 0
            && let Some(token) = self.tokens.next()
        {
            match token.kind {
                Kind::Start(..) => depth += 1,
                Kind::End(_) => depth -= 1,
                Kind::Text => text.push_str(&self.text[token.start..token.end].replace('\n', " ")),
                Kind::Decoded(part) | Kind::CodeSpan(part) | Kind::InlineHtml(part) => {
                    text.push_str(&part)
                }
                _ => text.push(' '),
            }
        }
        text
    }

    fn checkbox(&mut self, is_done: bool, at: usize) {
        let checkbox = Element::new("input", at).with("type", "checkbox").with("disabled", "");
        let words = &self.builder.dialect.words;
        let checkbox = if is_done {
            checkbox.with("checked", "").with("aria-label", words.get("done"))
        } else {
            checkbox.with("aria-label", words.get("to_do"))
        };
        if let Some(item) = self.builder.stack.innermost("li") {
            item.attributes.set("class", "task");
        }
        self.builder.stack.push(checkbox);
        self.builder.stack.text(" ");
    }

    /// Adds the paragraph or table at `range` as kramdown's table, if that is another. Says whether
    /// it did, in which case the block's tokens are consumed.
    fn kramdown_table(&mut self, range: Range<usize>, is_table: bool) -> bool {
        let block = table::Block { text: self.text, range, spans: self.spans, is_table };
        if !self.builder.dialect.kramdown || !block.add(self.builder, self.offset) {
            return false;
        }
        self.tokens
            .find(|token| matches!(token.kind, Kind::End(TagEnd::Paragraph | TagEnd::Table)));
        true
    }
}
