//! Marks the lines at which kramdown ends a block and CommonMark does not.
//!
//! Those are directives, and the last line of a piece of HTML. Nothing here asks whether a line is
//! code: if pulldown-cmark finds that it is, the marks have no effect.

use super::Directive;
use crate::base::limits;
use crate::document::markdown::amend::{Amendments, Insert};
use crate::document::markdown::html::{self, Piece};
use crate::document::markdown::lines;
use crate::document::markdown::reading::Passage;
use crate::document::markdown::tags::{self, Holds};
use crate::document::markdown::tokens::{Kind, Token};

/// Sets those lines apart. `switches` are the passage's, once they are known.
pub fn set_apart(passage: &Passage, switches: &[(usize, bool)], amendments: &mut Amendments) {
    let Passage { text, dialect, .. } = *passage;
    let has = |first: char, second: char| text.split(first).skip(1).any(|s| s.starts_with(second));
    if !(dialect.kramdown || dialect.attribute_lists && (has('{', ':') || has('*', '['))) {
        return;
    }
    let (mut start, mut reach) = (0, 0);
    while start < text.len() {
        let mut end = lines::end(text, start);
        let content = lines::unquoted(&text[start..end]);
        let may_be_directive = match content.as_bytes() {
            [b'{', b':', ..] | [b'*', b'[', ..] => true,
            [b'^', ..] => dialect.kramdown && text[start..].starts_with('^'),
            _ => false,
        };
        if may_be_directive && Directive::parse(content).is_some() {
            amendments.set_apart(end - content.len()..end);
        } else if dialect.kramdown
            && let item = lines::without_list_marker(content)
            && let [b'<', ..] = item.as_bytes()
        {
            let at = end - item.len();
            let switch = switches[..switches.partition_point(|&(start, _)| start < at)].last();
            let markdown_in_html = switch.map_or(passage.markdown_in_html, |&(_, is_on)| is_on);
            end = lines::end(
                text,
                set_html_apart(text, at, markdown_in_html, &mut reach, amendments),
            );
        }
        start = end + 1;
    }
}

/// Where `{::options}` says whether HTML blocks hold Markdown, and what it says.
pub fn switches(passage: &Passage, tokens: &[Token]) -> Vec<(usize, bool)> {
    let mut switches = Vec::new();
    for token in if passage.dialect.kramdown { tokens } else { &[] } {
        if let Kind::Directive = token.kind
            && let Some(Directive::Options(list)) =
                Directive::parse(&passage.text[token.start..token.end])
            && let Some(value) = list.attributes.get("parse_block_html")
        {
            switches.push((token.start, value == "true"));
        }
    }
    switches
}

/// Ends the HTML at `at` with the line after which Markdown resumes, where CommonMark would read on
/// to a blank line. Returns how far it has read. `reach` keeps the last [`html_reach`].
fn set_html_apart(
    text: &str,
    at: usize,
    markdown_in_html: bool,
    reach: &mut usize,
    amendments: &mut Amendments,
) -> usize {
    let name = tag_name(text[at + 1..].trim_start_matches('/'));
    if !opens_block(&name) {
        keep_in_paragraph(text, at, &name, amendments);
        return at;
    }
    let mut open: Vec<(String, Holds)> = Vec::new();
    if *reach <= at {
        *reach = html_reach(text, at);
    }
    let html = &text[at..*reach];
    for (piece, span) in html::pieces(html) {
        match piece {
            Piece::Start { element, closed: false }
                if !tags::is_void(&element.tag) && open.len() < limits::NESTING =>
            {
                let markdown = element.attributes.get("markdown");
                let holds = tags::holds(&element.tag, markdown, markdown_in_html);
                open.push((element.tag.into_owned(), holds));
            }
            Piece::End(tag) => {
                open.truncate(open.iter().rposition(|(name, _)| *name == tag).unwrap_or(0))
            }
            Piece::Start { .. } => {}
            Piece::Text(_) | Piece::Comment(_) => continue,
        }
        let resumes = open.last().is_none_or(|&(_, holds)| holds == Holds::Blocks);
        if resumes && lines::is_last(html, span.end) {
            amendments.set_apart(at..at + span.end);
            return at + span.end;
        }
    }
    at + html.len()
}

/// The name that `tag`, without its `<`, starts with.
fn tag_name(tag: &str) -> String {
    tag.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default().to_ascii_lowercase()
}

/// Whether a tag starts HTML that kramdown ends sooner than CommonMark does.
fn opens_block(name: &str) -> bool {
    tags::is_block(name) && name != "pre" || name == "iframe"
}

/// The end of the last line that HTML at `at` could take in. If the HTML is inside a fence, both
/// its marks must be, so a line that might close one is a limit too.
fn html_reach(text: &str, at: usize) -> usize {
    let mut end = lines::end(text, at);
    for line in text[end..].split('\n').skip(1) {
        match lines::unquoted(line).as_bytes() {
            [] | [b'`', b'`', b'`', ..] | [b'~', b'~', b'~', ..] => break,
            _ => end += line.len() + 1,
        }
    }
    end
}

/// Lets a tag such as `<span>` open a paragraph of Markdown, although it has a line to itself.
fn keep_in_paragraph(text: &str, at: usize, name: &str, amendments: &mut Amendments) {
    let (line, rest) = text[at..].split_once('\n').unwrap_or((&text[at..], ""));
    let tag = line.trim_end();
    if tag.find('>') != Some(tag.len() - 1) {
        return;
    }
    // Before more HTML it opens none, and must not take in a block that Markdown may follow.
    if let Some(next) = rest.trim_start().strip_prefix('<') {
        if opens_block(&tag_name(next)) && is_span(name) && lines::follows_blank(text, at) {
            amendments.set_apart(at..at + tag.len());
        }
        return;
    }
    let has_text_below = !lines::is_last(lines::unquoted(rest), 0);
    if is_span(name) && (has_text_below || !tags::is_void(name)) {
        amendments.insert(at + tag.len(), Insert::Filler);
    }
}

fn is_span(name: &str) -> bool {
    matches!(name, "br" | "img") || tags::holds(name, None, true) == Holds::Spans
}
