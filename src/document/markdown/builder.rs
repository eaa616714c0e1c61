//! The state that is shared while one page is parsed, and the order of the passes that follow.
//!
//! Markdown can hold HTML that holds Markdown, so parsing is recursive. Every level adds to the
//! same tree, and sees the definitions of the whole page.

use std::ops::RangeInclusive;
use std::rc::Rc;

use foldhash::HashMap;

use super::allowance::Allowance;
use super::attributes::AttributeList;
use super::stack::Stack;
use super::{Dialect, Parse, code, component, footnotes, ids, toc, typography};
use crate::base::diagnostic::Problem;
use crate::base::limits;
use crate::document::tree::{Attributes, Element, Node};

/// How deep Markdown may be nested in HTML within one block. Each level reads its text again.
pub const RECURSION: usize = 12;

pub struct Builder<'d> {
    pub dialect: &'d Dialect,
    pub stack: Stack,
    /// How many calls of [`markdown`](Self::markdown) are under way.
    pub depth: usize,
    /// URLs and titles by their labels in lower case, for the nested parses.
    pub links: Rc<HashMap<String, (String, String)>>,
    pub definitions: HashMap<String, AttributeList>,
    pub abbreviations: Vec<(String, String)>,
    pub allowance: Rc<Allowance>,
    /// A page can change these two with `{::options}`.
    pub markdown_in_html: bool,
    toc_levels: RangeInclusive<u8>,
    /// Attributes that wait for the next block.
    pending: Option<Attributes>,
}

impl<'d> Builder<'d> {
    pub fn new(dialect: &'d Dialect) -> Self {
        Self {
            dialect,
            stack: Stack::new(),
            depth: 0,
            links: Rc::default(),
            definitions: HashMap::default(),
            abbreviations: Vec::new(),
            allowance: Rc::default(),
            markdown_in_html: dialect.markdown_in_html,
            toc_levels: dialect.toc_levels.clone(),
            pending: None,
        }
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
        let is_backward = !after_blank || attributes.get(toc::MARKER).is_some();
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
    fn resolve(&self, list: &AttributeList) -> Attributes {
        let mut attributes = Attributes::default();
        for name in &list.names {
            match self.definitions.get(name) {
                Some(found) if self.allowance.grants(found.attributes.bytes()) => {
                    attributes.merge(found.attributes.clone());
                }
                None if name == "toc" => attributes.set(toc::MARKER, ""),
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
        let mut problems = Vec::from_iter(too_deep);
        let mut root: Element = self.stack.finish();
        code::adopt_html(&mut root);
        footnotes::gather(&mut root, self.dialect.ids, &mut problems);
        if self.dialect.guillemets {
            typography::guillemets(&mut root);
        }
        typography::abbreviate(&mut root, &self.abbreviations, &self.allowance);
        problems.extend(self.allowance.overrun());
        ids::assign(&mut root, self.dialect.ids, &mut problems);
        toc::fill(&mut root, &self.toc_levels);
        component::adopt(&mut root, self.dialect, &mut problems);
        Parse { root, problems }
    }
}
