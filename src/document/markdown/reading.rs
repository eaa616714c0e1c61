//! Reads one text of Markdown into tokens and spans.
//!
//! pulldown-cmark decides what is a block and what is code. Where its tokens show that the dialect
//! means something else, as when a line of a formula has become a list, the text is amended and
//! parsed again. Most texts are parsed once.

use super::allowance::Allowance;
use super::amend::{Amendments, Insert};
use super::spans::formula::Marks;
use super::spans::{self, Span};
use super::tokens::{Links, Tokens};
use super::{Dialect, cjk, kramdown};

/// One amendment can bring another to light. A bound keeps the time linear.
const MOST_PARSES: usize = 5;

/// A text, and what is known of the page around it.
pub struct Passage<'a> {
    pub text: &'a str,
    pub dialect: &'a Dialect,
    /// The dialect's delimiters of formulas.
    pub marks: &'a [Marks<'a>],
    /// Whether it has no blocks, like the content of a table's cell.
    pub is_inline: bool,
    /// Whether HTML blocks hold Markdown where it starts.
    pub markdown_in_html: bool,
    /// The page's link definitions, unless this is the whole page.
    pub outer: Option<(&'a Links, &'a Allowance)>,
}

impl Passage<'_> {
    pub fn read(&self) -> (Tokens, Vec<Span>) {
        let Self { text, dialect, .. } = *self;
        let (mut amendments, mut tokens) = self.first_parse();
        let mut parses = 1;
        loop {
            for &colon in &tokens.false_definitions {
                amendments.insert(colon, Insert::Backslash);
            }
            if tokens.has_stray_emphasis {
                cjk::amend_emphasis(text, &tokens.list, dialect, &mut amendments);
            }
            if dialect.kramdown {
                kramdown::lists::amend(text, &tokens.list, &mut amendments);
            }
            let spans = spans::find(self, &tokens, &mut amendments);
            if !amendments.is_changed() || parses == MOST_PARSES {
                return (tokens, spans);
            }
            drop(tokens);
            tokens = self.parse(&mut amendments);
            parses += 1;
        }
    }

    fn first_parse(&self) -> (Amendments, Tokens) {
        let parse = |switches: &[(usize, bool)]| {
            let mut amendments = Amendments::default();
            if self.is_inline {
                amendments.insert(0, Insert::Filler);
                amendments.insert(0, Insert::Space);
            } else {
                kramdown::blocks::set_apart(self, switches, &mut amendments);
            }
            let tokens = self.parse(&mut amendments);
            (amendments, tokens)
        };
        let (amendments, tokens) = parse(&[]);
        match &*kramdown::blocks::switches(self, &tokens.list) {
            [] => (amendments, tokens),
            switches => parse(switches),
        }
    }

    fn parse(&self, amendments: &mut Amendments) -> Tokens {
        Tokens::new(self.text, amendments, self.dialect, self.outer)
    }
}
