//! Runs pulldown-cmark on an amended text, and lists what it finds by its place in the original.
//!
//! A list can be looked over before anything is built from it. It is also shorter than the events:
//! a block of code is one token, and so is text that runs on over several lines.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;
use pulldown_cmark::{BrokenLink, CodeBlockKind, CowStr, Event, Options, Parser, Tag, TagEnd};

use super::allowance::Allowance;
use super::amend::{Amendments, Offsets};
use super::{Dialect, lines, reference};

/// A piece of a text.
pub struct Token {
    pub kind: Kind,
    /// An [`End`](Kind::End) stands on the last byte of a span, or just after a block.
    pub start: usize,
    pub end: usize,
}

/// What a token is.
pub enum Kind {
    /// Text that is shown as it was typed. Only an escape's backslash is in no token.
    Text,
    /// What an entity, a dash or a quotation mark is shown as.
    Decoded(Box<str>),
    CodeSpan(Box<str>),
    SoftBreak,
    HardBreak,
    InlineHtml(Box<str>),
    HtmlBlock(Box<str>),
    /// One of kramdown's lines that are not content, such as `{: .note }`.
    Directive,
    CodeBlock(Box<CodeBlock>),
    Rule,
    FootnoteMark(Box<str>),
    Checkbox(bool),
    /// The cells of a row beyond those of its header, which pulldown-cmark leaves out.
    ExtraCells,
    /// With the whole tag, if that says more than its name.
    Start(TagEnd, Option<Box<Tag<'static>>>),
    End(TagEnd),
}

/// A block of code.
pub struct CodeBlock {
    /// The words after the fence, if there is a fence.
    pub info: Option<String>,
    pub text: String,
}

/// URLs and titles by their labels in lower case.
pub type Links = HashMap<String, (String, String)>;

/// The tokens of a text, and what was noticed while they were listed.
#[derive(Default)]
pub struct Tokens {
    pub list: Vec<Token>,
    /// The page's link definitions, if its dialect has Markdown nested in other syntax.
    pub links: Links,
    /// The rows that have [`Kind::ExtraCells`].
    pub overfull_rows: Vec<Range<usize>>,
    /// The colons that were taken to open a definition although no space follows them.
    pub false_definitions: Vec<usize>,
    /// Whether some marks of emphasis found no partner, or the wrong one.
    pub has_stray_emphasis: bool,
    pub has_directives: bool,
}

/// Whether a tag is of those that stand within a line.
pub fn is_inline(tag: TagEnd) -> bool {
    use TagEnd::{Emphasis, Image, Link, Strikethrough, Strong};
    matches!(tag, Emphasis | Strong | Strikethrough | Link | Image)
}

impl Tokens {
    /// Parses `text`. If it is nested in a page, `outer` has that page's links.
    pub fn new(
        text: &str,
        amendments: &mut Amendments,
        dialect: &Dialect,
        outer: Option<(&Links, &Allowance)>,
    ) -> Self {
        let (amended, offsets) = amendments.apply(text);
        let amended = without_tabs_after_fences(amended);
        let insertions = offsets.clone();
        let undefined = |link: BrokenLink| {
            if let Some((links, allowance)) = outer
                && let Some((url, title)) = links.get(&link.reference.to_lowercase())
            {
                let is_granted = allowance.grants(url.len() + title.len());
                return is_granted.then(|| (url.clone().into(), title.clone().into()));
            }
            // The label is shown as pulldown-cmark gives it, so it must be as it was typed.
            let label = link.span.start + amended[link.span.clone()].rfind('[')?..link.span.end;
            let is_typed = !insertions.has_insertion(label);
            (is_typed
                && reference::is_meant(
                    &amended,
                    link.span,
                    link.link_type,
                    &link.reference,
                    dialect,
                ))
            .then(|| ("".into(), "".into()))
        };
        let options = options(dialect, outer.is_some());
        let parser = Parser::new_with_broken_link_callback(&amended, options, Some(undefined));

        let mut tokens = Self { list: Vec::with_capacity(text.len() / 32), ..Self::default() };
        if outer.is_none() && (dialect.kramdown || dialect.callout_fences.is_some()) {
            for (label, link) in parser.reference_definitions().iter() {
                let title = link.title.as_deref().unwrap_or_default();
                tokens.links.insert(label.to_lowercase(), (link.dest.to_string(), title.into()));
            }
        }
        let mut lister =
            Lister { text, amended: &amended, offsets, dialect, tokens, strong: 0, cell_end: 0 };
        let mut events = parser.into_offset_iter();
        while let Some((event, range)) = events.next() {
            lister.event(event, range, &mut events);
        }
        lister.tokens
    }
}

/// CommonMark lets tabs follow a closing fence, where pulldown-cmark takes only spaces.
fn without_tabs_after_fences(mut text: Cow<str>) -> Cow<str> {
    let mut done = 0;
    while let Some(tab) = memchr::memchr(b'\t', &text.as_bytes()[done..]) {
        let start = lines::start(&text, done + tab);
        done = lines::end(&text, done + tab);
        let content = text[start..done].trim_ascii_end();
        let mark = lines::unquoted(content);
        if mark.len() >= 3 && mark.trim_matches(['`', '~']).is_empty() {
            let gap = start + content.len()..done;
            text.to_mut().replace_range(gap.clone(), &" ".repeat(gap.len()));
        }
    }
    text
}

fn options(dialect: &Dialect, is_nested: bool) -> Options {
    let mut options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    // The old syntax accepts a mark whose note is in another part of the page.
    options |= if is_nested { Options::ENABLE_OLD_FOOTNOTES } else { Options::ENABLE_FOOTNOTES };
    options.set(Options::ENABLE_SMART_PUNCTUATION, dialect.smart_punctuation);
    options.set(Options::ENABLE_DEFINITION_LIST, dialect.definition_lists);
    options.set(Options::ENABLE_GFM, dialect.alerts);
    options.set(Options::ENABLE_HEADING_ATTRIBUTES, !dialect.attribute_lists);
    options
}

type Events<'a, 'e> = &'a mut dyn Iterator<Item = (Event<'e>, Range<usize>)>;

struct Lister<'a> {
    text: &'a str,
    amended: &'a str,
    offsets: Offsets,
    dialect: &'a Dialect,
    tokens: Tokens,
    /// How many strong spans are open.
    strong: usize,
    /// Where the last cell of a table ended.
    cell_end: usize,
}

impl<'e> Lister<'_> {
    fn event(&mut self, event: Event<'e>, range: Range<usize>, events: Events<'_, 'e>) {
        let (start, end) = (self.offsets.original(range.start), self.offsets.original(range.end));
        let is_amended = end - start != range.end - range.start;
        let kind = match event {
            Event::Text(text) if self.is_as_typed(&text, range.start) => {
                return self.text(start, end);
            }
            Event::Text(text) => Kind::Decoded(boxed(text)),
            Event::SoftBreak if self.continues_text(start, end) => return self.text(start, end),
            Event::SoftBreak => Kind::SoftBreak,
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough)
                if self.dialect.kramdown && !self.text[start..].starts_with("~~") =>
            {
                let tilde = if matches!(event, Event::Start(_)) { start } else { end - 1 };
                return self.text(tilde, tilde + 1);
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                let info = match kind {
                    CodeBlockKind::Fenced(info) => Some(info.into_string()),
                    CodeBlockKind::Indented => None,
                };
                let text = self.verbatim(events, end - start);
                Kind::CodeBlock(Box::new(CodeBlock { info, text }))
            }
            Event::Start(Tag::HtmlBlock) => match self.verbatim(events, end - start) {
                html if html.trim_ascii_start().starts_with('<') => Kind::HtmlBlock(html.into()),
                _ => Kind::Directive,
            },
            Event::Start(tag) => self.start(tag, start),
            Event::End(tag) => return self.end(tag, start, end),
            Event::Code(_) if is_amended => Kind::CodeSpan(code_span(&self.text[start..end])),
            Event::Code(code) => Kind::CodeSpan(boxed(code)),
            Event::Html(html) | Event::InlineHtml(html) => match &self.text[start..end] {
                _ if !is_amended => Kind::InlineHtml(boxed(html)),
                typed if typed.starts_with('<') => Kind::InlineHtml(typed.into()),
                _ if html.starts_with("<?") => Kind::Directive,
                _ => return self.text(start, end),
            },
            Event::HardBreak => Kind::HardBreak,
            Event::Rule => Kind::Rule,
            // With an insertion in its label, it matches no note.
            Event::FootnoteReference(_) if is_amended => return self.text(start, end),
            Event::FootnoteReference(label) => Kind::FootnoteMark(boxed(label)),
            Event::TaskListMarker(is_done) => Kind::Checkbox(is_done),
            // Each dialect has rules of its own for these, so they are not switched on.
            Event::InlineMath(_) | Event::DisplayMath(_) => return self.text(start, end),
        };
        self.tokens.has_directives |= matches!(kind, Kind::Directive);
        self.tokens.list.push(Token { kind, start, end });
    }

    /// Whether an event's `text` is a slice of the amended text from `start`.
    fn is_as_typed(&self, text: &CowStr, start: usize) -> bool {
        matches!(text, CowStr::Borrowed(text) if text.as_ptr().addr() == self.amended.as_ptr().addr() + start)
    }

    fn text(&mut self, start: usize, end: usize) {
        if end == start + 1 && matches!(self.text.as_bytes()[start], b'*' | b'~') {
            self.tokens.has_stray_emphasis = true;
        }
        match &mut *self.tokens.list {
            [.., Token { kind: Kind::Text, end: last, .. }] if *last == start => *last = end,
            _ if start == end => {}
            _ => self.tokens.list.push(Token { kind: Kind::Text, start, end }),
        }
    }

    /// Whether a line break can be part of the text before it. After a character outside ASCII it
    /// stays a token, because between two Chinese characters it is dropped.
    fn continues_text(&self, start: usize, end: usize) -> bool {
        let bytes = self.text.as_bytes();
        matches!(&*self.tokens.list, [.., Token { kind: Kind::Text, end, .. }] if *end == start)
            && end == start + 1
            && bytes[start - 1].is_ascii()
            && bytes[start] == b'\n'
    }

    fn start(&mut self, tag: Tag, start: usize) -> Kind {
        match &tag {
            Tag::Strong => {
                self.tokens.has_stray_emphasis |= self.strong > 0;
                self.strong += 1;
            }
            Tag::DefinitionListDefinition => {
                if let Some(colon) = self.text[start..].find(':').map(|colon| start + colon)
                    && self.text[colon + 1..].starts_with(|c: char| !c.is_ascii_whitespace())
                {
                    self.tokens.false_definitions.push(colon);
                }
            }
            Tag::Link { .. }
            | Tag::Image { .. }
            | Tag::Heading { .. }
            | Tag::List(Some(_))
            | Tag::Table(_)
            | Tag::FootnoteDefinition(_) => {
                return Kind::Start(tag.to_end(), Some(Box::new(tag.into_static())));
            }
            _ => {}
        }
        Kind::Start(tag.to_end(), None)
    }

    fn end(&mut self, tag: TagEnd, start: usize, end: usize) {
        match tag {
            TagEnd::Strong => self.strong -= 1,
            TagEnd::TableCell => self.cell_end = end,
            TagEnd::TableRow => {
                let rest = self.text.get(self.cell_end..end).unwrap_or_default();
                if rest.bytes().any(|byte| byte != b'|' && !byte.is_ascii_whitespace()) {
                    self.tokens.overfull_rows.push(start..end);
                    let kind = Kind::ExtraCells;
                    self.tokens.list.push(Token { kind, start: self.cell_end, end });
                }
            }
            _ => {}
        }
        let start = if is_inline(tag) { end.saturating_sub(1) } else { end };
        self.tokens.list.push(Token { kind: Kind::End(tag), start, end });
    }

    /// The text of a block of code or HTML, whose events are consumed.
    fn verbatim(&mut self, events: Events<'_, 'e>, most: usize) -> String {
        let mut content = String::with_capacity(most);
        while let Some((Event::Text(text) | Event::Html(text), range)) = events.next() {
            if self.is_as_typed(&text, range.start) {
                let typed = self.offsets.original(range.start)..self.offsets.original(range.end);
                content.push_str(&self.text[typed]);
            } else {
                content.push_str(&text);
            }
        }
        content
    }
}

fn boxed(text: CowStr) -> Box<str> {
    Box::from(&*text)
}

/// The content of a code span that was typed so.
fn code_span(typed: &str) -> Box<str> {
    let inner = typed.trim_matches('`').replace('\n', " ");
    inner.strip_circumfix(' ', ' ').unwrap_or(&inner).into()
}
