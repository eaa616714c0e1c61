//! Gives a message a key that is the same however its Markdown is spelt.
//!
//! mdbook-xgettext writes each message anew from its parsed form, and its versions differ in what
//! they escape and in how they write breaks and links. So both a catalogue's messages and a page's
//! are parsed, and written in one form that escapes nothing.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::document::markdown::source;

/// Parses with the extensions that mdbook-xgettext uses, whatever the site's dialect.
pub fn parser(text: &str) -> Parser<'_> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_GFM
        | Options::ENABLE_OLD_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_DEFINITION_LIST;
    Parser::new_ext(text, options)
}

/// Stands before a message, so that one such as `1. Start` is not taken for a block.
pub const LEAD: &str = "a ";

/// Whether Markdown reads this as it stands.
pub fn is_plain(text: &str) -> bool {
    !text
        .bytes()
        .any(|byte| matches!(byte, b'\\' | b'*' | b'_' | b'`' | b'[' | b'<' | b'&' | b'~' | b'\n'))
}

/// The key of a message in a catalogue.
pub fn key(message: &str) -> String {
    if let Some(block) = Block::parse(message) {
        return block.key();
    }
    if is_plain(message) {
        return message.trim().into();
    }
    let text = format!("{LEAD}{message}");
    of_events(parser(&text)).get(LEAD.len()..).unwrap_or_default().trim().into()
}

/// The key of a message in a page.
pub fn of_events<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let (mut key, mut link_ends) = (String::new(), Vec::new());
    for event in events {
        match event {
            Event::Text(text) => key.push_str(&text),
            Event::InlineHtml(html) => key.extend(html.lines().map(str::trim)),
            // A table's cell has its bars escaped, and its message may keep them so.
            Event::Code(code) => key.extend(["`", &code.replace("\\|", "|"), "`"]),
            Event::FootnoteReference(name) => key.extend(["[^", &name, "]"]),
            Event::SoftBreak => key.push(' '),
            Event::HardBreak | Event::End(TagEnd::Paragraph) => key.push('\n'),
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => key.push('_'),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => key.push_str("**"),
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => {
                key.push_str("~~")
            }
            Event::Start(Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }) => {
                key.push('<');
                link_ends.push(">".into());
            }
            Event::Start(Tag::Link { dest_url, title, .. }) => {
                key.push('[');
                link_ends.push(link_end(&dest_url, &title));
            }
            Event::Start(Tag::Image { dest_url, title, .. }) => {
                key.push_str("![");
                link_ends.push(link_end(&dest_url, &title));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => key.extend(link_ends.pop()),
            _ => {}
        }
    }
    key
}

fn link_end(url: &str, title: &str) -> String {
    if title.is_empty() { format!("]({url})") } else { format!("]({url} \"{title}\")") }
}

/// A message without its markup.
pub fn plain(message: &str) -> String {
    let mut plain = String::new();
    for event in parser(&format!("{LEAD}{message}")) {
        match event {
            Event::Text(text) | Event::Code(text) => plain.push_str(&text),
            Event::SoftBreak | Event::HardBreak => plain.push(' '),
            _ => {}
        }
    }
    plain.get(LEAD.len()..).unwrap_or_default().trim().into()
}

/// A whole block of code.
pub struct Block {
    /// What follows the opening fence.
    pub info: String,
    pub code: String,
}

impl Block {
    /// Reads a message that is one block of code and nothing else.
    pub fn parse(message: &str) -> Option<Self> {
        ["```", "~~~", "    "].iter().find(|start| message.starts_with(**start))?;
        let mut events = parser(message);
        let Event::Start(Tag::CodeBlock(kind)) = events.next()? else { return None };
        let mut block = Self::new(&kind);
        while let Some(Event::Text(text)) = events.next() {
            block.code.push_str(&text);
        }
        events.next().is_none().then_some(block)
    }

    pub fn new(kind: &CodeBlockKind) -> Self {
        let info = if let CodeBlockKind::Fenced(info) = kind { info.as_ref() } else { "" };
        Self { info: info.into(), code: String::new() }
    }

    pub fn key(&self) -> String {
        format!("```{}\n{}\n```", self.info, self.code.trim_end())
    }

    /// As Markdown.
    pub fn fenced(&self) -> String {
        source::fenced(&self.info, self.code.trim_suffix('\n'))
    }
}
