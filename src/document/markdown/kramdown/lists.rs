//! Makes lists begin and end where kramdown's do.
//!
//! In kramdown only a blank line ends an item, so what stands directly below one belongs to it,
//! however little it is indented. And `1)` opens none.

use pulldown_cmark::TagEnd;

use crate::document::markdown::amend::{Amendments, Insert};
use crate::document::markdown::lines;
use crate::document::markdown::tokens::{Kind, Token};

/// No real item is indented further, and each line below it would grow by as much.
const WIDEST_INDENT: usize = 64;

/// Indents what stands directly below an item into it: a list of the other kind, a fence or an
/// underline. Escapes the bracket of `1)`.
pub fn amend(text: &str, tokens: &[Token], amendments: &mut Amendments) {
    let (mut open_items, mut quotes) = (Vec::new(), 0);
    // The item that ended last, and where the list ends that was last indented into one.
    let (mut item, mut indented_end) = (0, None);
    let mut rest = tokens;
    while let [token, after @ ..] = rest {
        rest = after;
        match token.kind {
            Kind::Start(TagEnd::BlockQuote(_), _) => quotes += 1,
            Kind::End(TagEnd::BlockQuote(_)) => quotes -= 1,
            Kind::Start(TagEnd::Item, _) => {
                open_items.push(token.start);
                let marker = lines::unquoted(&text[token.start..]);
                let after_number = marker.trim_start_matches(|c: char| c.is_ascii_digit());
                if after_number.starts_with(')') {
                    amendments.insert(text.len() - after_number.len(), Insert::Backslash);
                }
            }
            Kind::End(TagEnd::Item) => item = open_items.pop().unwrap_or_default(),
            // What follows a list that has just been indented goes on with the outer one.
            Kind::End(TagEnd::List(_)) if indented_end == Some(token.end) => {}
            Kind::End(TagEnd::List(is_numbered)) => {
                let Some(next) = after.first() else { break };
                match next.kind {
                    Kind::Start(TagEnd::List(other), _) if other != is_numbered => {}
                    Kind::CodeBlock(ref code) if code.info.is_some() => {}
                    Kind::Rule if is_underline(text, item, next) => {}
                    _ => continue,
                }
                let is_indented = indent(text, item, next, quotes, amendments).is_some();
                indented_end = is_indented.then_some(next.end);
            }
            _ => {}
        }
    }
}

/// Whether a rule is a line of dashes below an `item` of one line.
fn is_underline(text: &str, item: usize, rule: &Token) -> bool {
    lines::end(text, item) + 1 == rule.start
        && text[rule.start..rule.end].trim_end().bytes().all(|byte| byte == b'-')
}

/// Indents `block` as far as the content of `item`, unless a blank line parts them.
fn indent(
    text: &str,
    item: usize,
    block: &Token,
    quotes: usize,
    amendments: &mut Amendments,
) -> Option<()> {
    let line = |at: usize| &text[lines::start(text, at)..lines::end(text, at)];
    let marker = |at: usize| text.len() - lines::unquoted(text[at..].trim_start()).len();
    let column = |line: &str, rest: &str| {
        let next = |column: usize, c| if c == '\t' { column / 4 * 4 + 4 } else { column + 1 };
        line[..line.len() - rest.len()].chars().fold(0, next)
    };
    let (item, first) = (marker(item), marker(block.start));
    if lines::follows_blank(text, first) {
        return None;
    }
    let (marked, nested) =
        (&text[item..lines::end(text, item)], &text[first..lines::end(text, first)]);
    let (own, theirs) = (column(line(first), nested), column(line(item), marked));
    let width = column(line(item), lines::without_list_marker(marked)).checked_sub(own);
    let width = width.filter(|width| (1..=WIDEST_INDENT).contains(width))?;

    let mut start = lines::start(text, first);
    for line in text.get(start..block.end)?.split('\n') {
        match lines::within(line, quotes) {
            // After a blank line, only indentation says that an item is nested.
            "" if own <= theirs && !matches!(block.kind, Kind::CodeBlock(_)) => break,
            "" => {}
            content => {
                let prefix = line[..line.len() - content.len()].trim_end();
                amendments.insert(start + prefix.len(), Insert::Indent(width));
            }
        }
        start += line.len() + 1;
    }
    Some(())
}
