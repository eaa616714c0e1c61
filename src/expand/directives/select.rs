//! Picks the lines of a file that an include asks for.

use std::borrow::Cow;

use crate::base::diagnostic::{Diagnostic, Result};

/// A line without its ending.
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: Cow<'a, str>,
}

/// The lines of the file `name` that `selector` names: nothing for all, a range, or an anchor.
///
/// With `hides_rest` the others stay too, as hidden lines of Rust.
pub fn lines<'a>(
    content: &'a str,
    selector: &str,
    hides_rest: bool,
    name: &str,
) -> Result<Vec<Line<'a>>> {
    let mut lines = Vec::new();
    let mut add = |number, text: &'a str, is_selected| match is_selected {
        true => lines.push(Line { number, text: text.into() }),
        false if hides_rest => lines.push(Line { number, text: format!("# {text}").into() }),
        false => {}
    };
    let numbered = (1..).zip(content.lines());
    if let Some(range) = range(selector) {
        numbered.for_each(|(number, text)| add(number, text, range.contains(&number)));
        return Ok(lines);
    }

    let anchor = selector.split(':').next().unwrap_or(selector);
    let (mut is_inside, mut was_found) = (false, false);
    for (number, text) in numbered {
        match (marker(text, "ANCHOR:"), marker(text, "ANCHOR_END:")) {
            (_, Some(ended)) => is_inside &= ended != anchor,
            // Only where the rest is kept does a second region of the same name count.
            (Some(started), _) if started == anchor && (hides_rest || !was_found) => {
                (is_inside, was_found) = (true, true)
            }
            (Some(_), _) => {}
            (None, None) => add(number, text, is_inside),
        }
    }
    if was_found {
        return Ok(lines);
    }
    let fault = Diagnostic::error(format!("`{name}` has no anchor `{anchor}`"));
    let known = content.lines().filter_map(|text| marker(text, "ANCHOR:"));
    Err(fault
        .hint(format!(
            "put `ANCHOR: {anchor}` and `ANCHOR_END: {anchor}` in comments around the lines"
        ))
        .suggest(anchor, known))
}

/// `3`, `3:`, `:7` or `3:7`, or nothing for every line.
fn range(selector: &str) -> Option<std::ops::RangeInclusive<usize>> {
    let (first, last) = selector.split_once(':').unwrap_or((selector, selector));
    let first = if first.is_empty() { 1 } else { first.parse().ok()? };
    Some(first..=last.parse().unwrap_or(usize::MAX))
}

/// The name after `keyword` in a line.
fn marker<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let rest = line.split_once(keyword)?.1.trim_start();
    let end =
        rest.find(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-')).unwrap_or(rest.len());
    // In `<!-- ANCHOR: name-->` the dashes belong to the comment.
    let name =
        if rest[end..].starts_with('>') { rest[..end].trim_end_matches('-') } else { &rest[..end] };
    (!name.is_empty()).then_some(name)
}
