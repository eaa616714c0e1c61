//! What the steps that make or change Markdown need to know of it, before it is parsed.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// `code` in fences that nothing in it can close. No line break follows the last.
pub fn fenced(info: &str, code: &str) -> String {
    let mark = if info.contains('`') { '~' } else { '`' };
    let longest = code.split(|c| c != mark).map(str::len).max().unwrap_or(0);
    let fence = mark.to_string().repeat(longest.max(2) + 1);
    format!("{fence}{info}\n{code}\n{fence}")
}

/// Where the spans and fenced blocks of code are, in order, and the indented blocks if asked for.
pub fn code_ranges(text: &str, with_indented: bool) -> impl Iterator<Item = Range<usize>> {
    let is_code = move |event: &Event| match event {
        Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => with_indented,
        _ => matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))),
    };
    let events = Parser::new(text).into_offset_iter();
    events.filter_map(move |(event, range)| is_code(&event).then_some(range))
}

/// What keeps a further line inside the lists and quotations that `markers` open.
pub fn margin(markers: &str) -> String {
    markers.chars().map(|c| if matches!(c, '>' | '\t') { c } else { ' ' }).collect()
}
