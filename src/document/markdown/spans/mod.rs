//! Finds what a dialect adds to prose: formulas, bare URLs, and kramdown's braces and signs.
//!
//! Tokens go in, and stretches of the text come out, each of which replaces the tokens inside it.
//! A span starts only in what pulldown-cmark calls text. One that cuts across its elements, like
//! `$a*b$` before another star, is escaped instead, and is found whole in the next parse.
//!
//! Each search stops at the next opener or remembers that it failed, so the time is linear.

mod autolink;
mod braces;
pub mod formula;

use std::ops::Range;

use pulldown_cmark::{LinkType, Tag, TagEnd};

use self::formula::Marks;
use super::Dialect;
use super::amend::{Amendments, Insert};
use super::attributes::AttributeList;
use super::reading::Passage;
use super::tokens::{self, Kind, Token, Tokens};

/// A stretch of text that is not Markdown.
pub struct Span {
    pub start: usize,
    pub end: usize,
    pub meaning: Meaning,
}

/// What a span stands for.
pub enum Meaning {
    Maths {
        tex: String,
        display: bool,
    },
    Link {
        url: String,
        text: String,
    },
    Attributes(AttributeList),
    /// `{::options ... /}`.
    Options(AttributeList),
    Comment,
    /// HTML in which nothing is Markdown.
    Raw(Range<usize>),
    LineBreak,
    Sign(&'static str),
}

/// The spans of `text`, in order. Those that must wait for another parse are amended instead.
pub fn find(passage: &Passage, tokens: &Tokens, amendments: &mut Amendments) -> Vec<Span> {
    let Passage { text, dialect, marks, is_inline, .. } = *passage;
    let mut openers: Vec<u8> = marks.iter().map(|marks| marks.left.as_bytes()[0]).collect();
    let groups: [(bool, &[u8]); 4] = [
        (dialect.attribute_lists, b"{"),
        (dialect.bare_links, b":w@"),
        (dialect.kramdown, b"]\\"),
        (dialect.kramdown && dialect.smart_punctuation, b"<>"),
    ];
    for (is_on, bytes) in groups {
        openers.extend_from_slice(if is_on { bytes } else { &[] });
    }
    if openers.is_empty() {
        return Vec::new();
    }
    let mut is_opener = [false; 256];
    for &byte in openers.iter().chain(b"\\") {
        is_opener[usize::from(byte)] = true;
    }

    let mut finder = Finder {
        text,
        dialect,
        marks,
        is_inline,
        tokens: &tokens.list,
        overfull_rows: &tokens.overfull_rows,
        place: Place::default(),
        done: 0,
        has_no_extension_end: false,
        spans: Vec::new(),
        amendments,
    };
    while let [token, rest @ ..] = finder.tokens {
        match token.kind {
            Kind::Text | Kind::ExtraCells if finder.place.literal == 0 => {
                finder.search(token, &is_opener)
            }
            _ => finder.place.pass(token),
        }
        finder.tokens = rest;
    }
    finder.spans
}

/// What surrounds the token that is being searched.
#[derive(Default)]
struct Place {
    quotes: usize,
    links: usize,
    /// How many images, `<autolinks>` and `<code>` tags, in which nothing is looked for.
    literal: usize,
    heading: Option<usize>,
    is_in_cell: bool,
}

impl Place {
    fn pass(&mut self, token: &Token) {
        match &token.kind {
            Kind::Start(TagEnd::BlockQuote(_), _) => self.quotes += 1,
            Kind::End(TagEnd::BlockQuote(_)) => self.quotes -= 1,
            Kind::Start(TagEnd::Heading(_), _) => self.heading = Some(token.start),
            Kind::Start(TagEnd::Table, _) => self.is_in_cell = true,
            Kind::Start(TagEnd::Link, Some(tag)) => {
                let is_address = matches!(
                    **tag,
                    Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }
                );
                self.links += 1;
                self.literal += usize::from(is_address || self.literal > 0);
            }
            Kind::Start(TagEnd::Image, _) => self.literal += 1,
            Kind::End(TagEnd::Link) => {
                self.links = self.links.saturating_sub(1);
                self.literal = self.literal.saturating_sub(1);
            }
            Kind::End(TagEnd::Image) => self.literal = self.literal.saturating_sub(1),
            Kind::InlineHtml(html) => {
                let name = html.trim_start_matches(['<', '/']).split([' ', '\n', '>']).next();
                let count = match name {
                    Some("a") => &mut self.links,
                    Some("code" | "kbd" | "samp" | "tt") => &mut self.literal,
                    _ => return,
                };
                match html.starts_with("</") {
                    true => *count = count.saturating_sub(1),
                    false => *count += usize::from(!html.ends_with("/>")),
                }
            }
            Kind::End(tag) if !tokens::is_inline(*tag) => {
                (self.links, self.literal, self.heading) = (0, 0, None);
                self.is_in_cell &= !matches!(tag, TagEnd::Table);
            }
            _ => {}
        }
    }
}

/// How a stretch of text lies across the tokens.
#[derive(Default)]
struct Overlap {
    /// It has the edge of a block, a cell or a row in it.
    crosses_blocks: bool,
    /// It runs out of the item, quotation or row that it starts in.
    leaves_container: bool,
    /// It has one end of emphasis, or of another token, in it.
    cuts_span: bool,
    cuts_link: bool,
    has_fence: bool,
    has_code: bool,
    ends_in_code: bool,
    ends_in_text: bool,
}

struct Finder<'a> {
    text: &'a str,
    dialect: &'a Dialect,
    marks: &'a [Marks<'a>],
    /// Whether the text has no blocks.
    is_inline: bool,
    /// From the one that is being searched.
    tokens: &'a [Token],
    overfull_rows: &'a [Range<usize>],
    place: Place,
    /// Where the last span ends.
    done: usize,
    /// Whether the rest of the text is known to have no `{:/}`.
    has_no_extension_end: bool,
    spans: Vec<Span>,
    amendments: &'a mut Amendments,
}

impl Finder<'_> {
    /// This loop sees every byte of prose, so it is written to be quick without optimisation.
    fn search(&mut self, token: &Token, is_opener: &[bool; 256]) {
        let (bytes, end) = (self.text.as_bytes(), token.end);
        let is_escaped = token.start > 0 && bytes[token.start - 1] == b'\\';
        let mut at = self.done.max(token.start - usize::from(is_escaped));
        while at < end {
            at = if is_opener[bytes[at] as usize] { self.opener(at) } else { at + 1 };
        }
    }

    /// Takes the span that may start at `at`, and returns where the search goes on.
    fn opener(&mut self, at: usize) -> usize {
        let (bytes, dialect) = (self.text.as_bytes(), self.dialect);
        let next = if at + 1 < bytes.len() { bytes[at + 1] } else { b'\n' };
        let has_signs = dialect.kramdown && dialect.smart_punctuation;
        let taken = match (bytes[at], next) {
            (b'w', b'w') | (b':', b'/') | (b'@', _) if dialect.bare_links => self.autolink(at),
            (b'w' | b':', _) if dialect.katex.is_none() => return at + 1,
            (b'{', b':' | b'#') if dialect.attribute_lists => self.braces(at),
            (b'{', b' ') if dialect.attribute_lists && !dialect.kramdown => self.spaced_id(at),
            (b']', b'(') if dialect.kramdown => self.destination(at),
            (b'\\', b'\\') if dialect.kramdown => self.line_break(at).or_else(|| self.formula(at)),
            (b'<', b'<') | (b'>', b'>') if has_signs => self.guillemet(at),
            _ => self.formula(at),
        };
        taken.unwrap_or(at + 1 + usize::from(bytes[at] == b'\\' && next.is_ascii_punctuation()))
    }

    /// Takes a span that has to stay inside its block, and returns its end.
    fn take_inline(&mut self, range: Range<usize>, meaning: Meaning) -> Option<usize> {
        let overlap = self.overlap(range.end);
        (!overlap.crosses_blocks).then(|| self.take(range, meaning, &overlap))
    }

    /// Takes a span, or escapes it if it cannot replace its tokens. Returns its end.
    fn take(&mut self, range: Range<usize>, meaning: Meaning, overlap: &Overlap) -> usize {
        self.done = range.end;
        if overlap.crosses_blocks || overlap.cuts_span {
            self.amendments.escape(self.text, range, self.place.quotes);
        } else {
            self.spans.push(Span { start: range.start, end: range.end, meaning });
        }
        self.done
    }

    /// How the text from the current token to `end` lies across the tokens.
    fn overlap(&self, end: usize) -> Overlap {
        let (mut overlap, mut spans, mut containers) = (Overlap::default(), 0, 0);
        let is_container = |tag| {
            use TagEnd::{
                BlockQuote, DefinitionListDefinition, FootnoteDefinition, Item, TableRow,
            };
            matches!(
                tag,
                BlockQuote(_) | DefinitionListDefinition | FootnoteDefinition | Item | TableRow
            ) || tag == TagEnd::TableHead
        };
        for token in self.tokens.iter().take_while(|token| token.start < end) {
            let is_cut = token.end > end;
            match &token.kind {
                Kind::Text => overlap.ends_in_text = token.end >= end,
                Kind::ExtraCells => {
                    (overlap.crosses_blocks, overlap.ends_in_text) = (true, token.end >= end)
                }
                Kind::Start(tag, _) if tokens::is_inline(*tag) => {
                    spans += 1;
                    overlap.cuts_span |= is_cut;
                    overlap.cuts_link |= is_cut && *tag == TagEnd::Link;
                }
                Kind::End(tag) if tokens::is_inline(*tag) && spans > 0 => spans -= 1,
                Kind::End(tag) if tokens::is_inline(*tag) => {
                    overlap.cuts_span = true;
                    overlap.cuts_link |= *tag == TagEnd::Link;
                }
                Kind::Start(tag, _) => {
                    overlap.crosses_blocks = true;
                    containers += i32::from(is_container(*tag));
                }
                Kind::End(tag) => {
                    overlap.crosses_blocks = true;
                    containers -= i32::from(is_container(*tag));
                    overlap.leaves_container |= containers < 0;
                }
                Kind::CodeBlock(block) => {
                    overlap.crosses_blocks = true;
                    overlap.has_fence |= block.info.is_some();
                }
                Kind::HtmlBlock(_) | Kind::Directive | Kind::Rule => overlap.crosses_blocks = true,
                Kind::CodeSpan(_) => {
                    overlap.has_code = true;
                    overlap.ends_in_code |= is_cut;
                    overlap.cuts_span |= is_cut;
                }
                _ => overlap.cuts_span |= is_cut,
            }
        }
        overlap
    }

    /// kramdown lets a link's destination have spaces, which CommonMark allows only in `<..>`.
    fn destination(&mut self, at: usize) -> Option<usize> {
        let start = at + "](".len();
        let rest = &self.text[start..];
        let stop = rest.find(['(', ')', '\n']).filter(|&stop| rest[stop..].starts_with(')'))?;
        let inner = &rest[..stop];
        let title = inner.find(" \"").or_else(|| inner.find(" '")).unwrap_or(inner.len());
        let url = inner[..title].trim();
        if url.contains(' ') && !url.contains(['<', '>', '`']) {
            let start = start + inner.len() - inner.trim_start().len();
            self.amendments.insert(start, Insert::DestinationStart);
            self.amendments.insert(start + url.len(), Insert::DestinationEnd);
        }
        None
    }

    /// Two backslashes at the end of a line that is not the paragraph's last.
    fn line_break(&mut self, at: usize) -> Option<usize> {
        let end = at + r"\\".len();
        let goes_on = match self.tokens {
            [token, ..] if token.end > end => true,
            [_, next, ..] => matches!(next.kind, Kind::SoftBreak),
            _ => false,
        };
        let is_break = goes_on && self.text[end..].starts_with('\n') && !self.dialect.hard_wrap;
        is_break.then(|| self.take_inline(at..end, Meaning::LineBreak))?
    }

    /// `<<` or `>>`, with the space on its inner side.
    fn guillemet(&mut self, at: usize) -> Option<usize> {
        let has_space_before =
            at > self.done.max(self.tokens[0].start) && self.text[..at].ends_with(' ');
        let (range, sign) = match &self.text[at..] {
            rest if rest.starts_with("<< ") => (at..at + 3, "«\u{A0}"),
            rest if rest.starts_with("<<") => (at..at + 2, "«"),
            _ if has_space_before => (at - 1..at + 2, "\u{A0}»"),
            _ => (at..at + 2, "»"),
        };
        self.take_inline(range, Meaning::Sign(sign))
    }
}
