//! The state that is shared while one page is parsed, and the order of the passes that follow.
//!
//! Markdown can hold HTML that holds Markdown, so parsing is recursive. Every level adds to the
//! same tree, and sees the definitions of the whole page.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::allowance::Allowance;
use super::attributes::AttributeList;
use super::elements::Elements;
use super::kramdown::{Directive, abbreviations};
use super::reading::Passage;
use super::spans::formula::{self, Marks};
use super::stack::Stack;
use super::tokens::{Kind, Links, Token};
use super::{Dialect, Parse, code, component, emoji, footnotes, foreign, ids, toc};
use crate::base::diagnostic::Problem;
use crate::base::limits;
use crate::document::tree::{Attributes, Element, Name, Node};

/// How deep Markdown may be nested in HTML within one block. Each level reads its text again.
const RECURSION: usize = 12;

/// Grows the tree of one page.
pub struct Builder<'d> {
    pub dialect: &'d Dialect,
    pub marks: Vec<Marks<'d>>,
    pub stack: Stack,
    pub passes: Passes,
    pub problems: Vec<Problem>,
    /// How many calls of [`read`](Self::read) are under way.
    pub depth: usize,
    /// In kramdown, how many start tags of each name have had no end tag yet.
    pub unended: HashMap<Name, usize>,
    /// The page's link definitions, for the nested parses.
    links: Links,
    definitions: HashMap<String, AttributeList>,
    abbreviations: Vec<(String, String)>,
    allowance: Allowance,
    /// A page can change these two with `{::options}`.
    pub markdown_in_html: bool,
    toc_levels: RangeInclusive<u8>,
    /// Attributes that wait for the next block.
    pending: Option<Attributes>,
    /// The first sign that the page was written for another tool.
    foreign_syntax: Option<Problem>,
}

/// Which passes over the finished tree have anything to do.
#[derive(Default)]
pub struct Passes {
    pub html_code: bool,
    pub footnotes: bool,
    pub contents: bool,
    emoji: bool,
}

impl<'d> Builder<'d> {
    pub fn new(dialect: &'d Dialect) -> Self {
        Self {
            dialect,
            marks: formula::marks(dialect),
            stack: Stack::new(),
            passes: Passes::default(),
            problems: Vec::new(),
            depth: 0,
            unended: HashMap::default(),
            links: Links::default(),
            definitions: HashMap::default(),
            abbreviations: Vec::new(),
            allowance: Allowance::default(),
            markdown_in_html: dialect.markdown_in_html,
            toc_levels: dialect.toc_levels.clone(),
            pending: None,
            foreign_syntax: None,
        }
    }

    /// Adds blocks of Markdown that start at `offset` in the page.
    pub fn markdown(&mut self, text: &str, offset: usize) {
        self.read(text, offset, false);
    }

    /// Whether a whole page is within the limits. If not, that is one of its problems.
    pub fn has_room_for(&mut self, page: &str) -> bool {
        let marks = || page.bytes().filter(|byte| b"\n|*_~`$[<>".contains(byte)).count();
        let problem = if page.len() > limits::MARKS && marks() > limits::MARKS {
            let message =
                format!("this page has more than {} lines and marks of markup", limits::MARKS);
            Problem::error(0, message, "split it into several pages")
        } else if let Some(offset) = too_many_quotes(page) {
            let message = format!("this line opens more than {} quotes", limits::QUOTES);
            Problem::error(offset, message, "remove the `>` marks that it starts with")
        } else {
            return true;
        };
        self.problems.push(problem);
        false
    }

    /// Adds Markdown that has no blocks, such as the content of a table's cell.
    pub fn inline(&mut self, text: &str, offset: usize) {
        if text.bytes().all(|byte| byte == b' ' || byte.is_ascii_alphanumeric()) {
            return self.stack.text(text);
        }
        self.read(text, offset, true);
    }

    fn read(&mut self, text: &str, offset: usize, is_inline: bool) {
        if self.depth == RECURSION {
            self.stack.too_deep.get_or_insert(offset);
            return self.stack.text(text);
        }
        let (dialect, markdown_in_html) = (self.dialect, self.markdown_in_html);
        let outer = (self.depth > 0).then_some((&self.links, &self.allowance));
        let passage =
            Passage { text, dialect, marks: &self.marks, is_inline, markdown_in_html, outer };
        let (tokens, spans) = passage.read();
        if self.depth == 0 {
            self.links = tokens.links;
            self.passes.emoji |= dialect.emoji && emoji::is_in(text);
        }
        if tokens.has_directives {
            self.define(text, &tokens.list);
        }
        self.depth += 1;
        Elements::new(self, text, offset, tokens.list, &spans).add(is_inline);
        self.depth -= 1;
    }

    /// Notes the definitions in `text`, which may come after their uses.
    fn define(&mut self, text: &str, tokens: &[Token]) {
        for token in tokens {
            let Kind::Directive = token.kind else { continue };
            match Directive::parse(&text[token.start..token.end]) {
                Some(Directive::Definition(name, list)) => {
                    self.definitions.insert(name.into(), list);
                }
                Some(Directive::Abbreviation(name, title)) => {
                    self.abbreviations.push((name.into(), title.into()))
                }
                _ => {}
            }
        }
    }

    /// Looks for another tool's syntax in the paragraph that `text` starts with.
    pub fn check_syntax(&mut self, text: &str, offset: usize) {
        if self.dialect.warns_of_foreign_syntax && self.foreign_syntax.is_none() {
            self.foreign_syntax = foreign::warning(text, offset);
        }
    }

    /// Opens one of Markdown's blocks.
    pub fn open_block(&mut self, mut block: Element) {
        self.adopt_pending(&mut block.attributes);
        self.stack.open(block);
    }

    /// Gives a new block the attributes that stood above it.
    pub fn adopt_pending(&mut self, attributes: &mut Attributes) {
        if let Some(pending) = self.pending.take() {
            attributes.merge(pending);
        }
    }

    /// Applies an attribute list that has a line to itself.
    pub fn block_attributes(&mut self, list: &AttributeList, after_blank: bool) {
        let attributes = self.resolve(list);
        // Lists that stand together after a blank line are all for the next block.
        let is_backward = !after_blank && self.pending.is_none()
            || [toc::MARKER, footnotes::MARKER].iter().any(|name| attributes.get(name).is_some());
        let parent = self.stack.top();
        match parent.children.iter_mut().rfind(|node| !node.is_blank()).filter(|_| is_backward) {
            Some(Node::Element(element)) => element.attributes.merge(attributes),
            Some(Node::Code(code)) => code.attributes.merge(attributes),
            // The text of a tight list's item has no paragraph around it.
            Some(_) => parent.attributes.merge(attributes),
            None => self.pending.get_or_insert_default().merge(attributes),
        }
    }

    /// Applies an attribute list within a line. Says whether there was anything to apply it to.
    pub fn span_attributes(&mut self, list: &AttributeList) -> bool {
        let attributes = self.resolve(list);
        let parent = self.stack.top();
        let is_heading = parent.heading_level().is_some();
        match parent.children.last_mut() {
            Some(Node::Element(element)) => element.attributes.merge(attributes),
            Some(Node::Text(text)) if is_heading => {
                text.truncate(text.trim_end().len());
                parent.attributes.merge(attributes);
            }
            None => parent.attributes.merge(attributes),
            Some(_) => return false,
        }
        true
    }

    pub fn options(&mut self, options: &Attributes) {
        if let Some(value) = options.get("parse_block_html") {
            self.markdown_in_html = value == "true";
        }
        let levels =
            options.get("toc_levels").unwrap_or_default().bytes().filter(u8::is_ascii_digit);
        if let (Some(first), Some(last)) = (levels.clone().min(), levels.max()) {
            self.toc_levels = first - b'0'..=last - b'0';
        }
    }

    /// A list's own attributes, after those of the definitions that it names.
    fn resolve(&mut self, list: &AttributeList) -> Attributes {
        let mut attributes = Attributes::default();
        for name in &list.names {
            match self.definitions.get(name) {
                Some(found) if self.allowance.grants(found.attributes.bytes()) => {
                    attributes.merge(found.attributes.clone());
                }
                None if name == "toc" => {
                    self.passes.contents = true;
                    attributes.set(toc::MARKER, "");
                }
                None if name == "footnotes" => {
                    self.passes.footnotes = true;
                    attributes.set(footnotes::MARKER, "");
                }
                _ => {}
            }
        }
        attributes.merge(list.attributes.clone());
        attributes
    }

    pub fn finish(self) -> Parse {
        let too_deep = self.stack.too_deep.map(|offset| {
            let message = format!("elements nest more than {} deep here", limits::NESTING);
            Problem::error(offset, message, "look for HTML tags that are never closed")
        });
        let mut problems = self.problems;
        problems.extend(too_deep.into_iter().chain(self.foreign_syntax));
        let mut root: Element = self.stack.finish();
        if self.passes.html_code {
            code::adopt_html(&mut root, &self.dialect.words);
        }
        if self.passes.footnotes {
            footnotes::gather(&mut root, self.dialect, &mut problems);
        }
        abbreviations::abbreviate(&mut root, &self.abbreviations, &self.allowance);
        problems.extend(self.allowance.overrun());
        ids::assign(&mut root, self.dialect.ids, &mut problems);
        if self.passes.emoji {
            emoji::replace(&mut root);
        }
        if self.passes.contents {
            toc::fill(&mut root, &self.toc_levels);
        }
        component::adopt(&mut root, self.dialect, &mut problems);
        Parse { root, problems, layout: Vec::new() }
    }
}

/// Where a line of a long page opens a great many quotes. pulldown-cmark goes through all of them
/// again for each line that follows.
fn too_many_quotes(page: &str) -> Option<usize> {
    /// In a shorter page that takes less than a second.
    const LONG: usize = 64 << 10;

    let is_too_deep = |line: &&str| {
        let margin = line.bytes().take_while(|byte| b"> \t-+*.)0123456789".contains(byte));
        line.len() > limits::QUOTES && margin.filter(|&byte| byte == b'>').count() > limits::QUOTES
    };
    let line = (page.len() > LONG).then(|| page.lines().find(is_too_deep))??;
    Some(page.substr_range(line)?.start)
}
