//! Finds the URLs in HTML and in CSS. Pages and static files share this one list.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

/// What an attribute's value is, if it has URLs in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    /// One URL, which a reader follows.
    Link,
    /// One URL, which the page loads.
    Resource,
    /// `small.png 1x, large.png 2x`.
    SourceSet,
    Css,
}

impl Syntax {
    /// That of the attribute `name` on a `tag`.
    pub fn of(tag: &str, name: &str) -> Option<Self> {
        Some(match (name, tag) {
            ("href" | "xlink:href", "a" | "area") | ("action", "form") | ("formaction", _) => {
                Self::Link
            }
            ("href" | "xlink:href" | "src" | "poster", _) | ("data", "object") => Self::Resource,
            ("srcset" | "imagesrcset", _) => Self::SourceSet,
            ("style", _) => Self::Css,
            _ => return None,
        })
    }

    /// Calls `found` with the place of each URL in `value`, in order.
    pub fn find(self, value: &str, mut found: impl FnMut(Range<usize>)) {
        let mut trimmed = |range: Range<usize>| {
            let url = &value[range.clone()];
            let start = range.end - url.trim_start().len();
            found(start..start + url.trim().len());
        };
        match self {
            Self::Link | Self::Resource => trimmed(0..value.len()),
            Self::SourceSet => source_set(value, &mut trimmed),
            Self::Css => css(value, &mut trimmed),
        }
    }
}

/// The place of each URL in a stylesheet.
pub fn in_css(css: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    Syntax::Css.find(css, |range| found.push(range));
    found
}

/// The place of each URL in HTML that is not parsed into a tree. There are none if it has a
/// `<base>`, since it then follows its URLs from somewhere else.
pub fn in_html(html: &str) -> Vec<Range<usize>> {
    let (mut tag, mut attribute) = (String::new(), String::new());
    let (mut found, mut has_base) = (Vec::new(), false);
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent, span: Span<usize>| {
        let mut syntax = None;
        match event {
            CallbackEvent::OpenStartTag { name } => tag = String::from_utf8_lossy(name).into(),
            CallbackEvent::EndTag { .. } => tag.clear(),
            CallbackEvent::AttributeName { name } => {
                attribute = String::from_utf8_lossy(name).into()
            }
            CallbackEvent::AttributeValue { .. } if tag == "base" => {
                has_base |= attribute == "href"
            }
            CallbackEvent::AttributeValue { .. } => syntax = Syntax::of(&tag, &attribute),
            CallbackEvent::String { .. } if tag == "style" => syntax = Some(Syntax::Css),
            _ => {}
        }
        let value = html.get(span.start..span.end)?;
        syntax?.find(value, |url| found.push(span.start + url.start..span.start + url.end));
        None::<()>
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).for_each(drop);
    if has_base { Vec::new() } else { found }
}

/// A URL may hold commas, as `data:` ones do. Only a space ends it.
fn source_set(value: &str, found: &mut dyn FnMut(Range<usize>)) {
    let mut rest = value;
    loop {
        rest = rest.trim_start_matches(|c: char| c == ',' || c.is_ascii_whitespace());
        let Some(word) = rest.split_ascii_whitespace().next() else { return };
        let (start, url) = (value.len() - rest.len(), word.trim_end_matches(','));
        found(start..start + url.len());
        rest = rest[url.len()..].split_once(',').map_or("", |(_size, next)| next);
    }
}

/// What stands in `url(..)` or after `@import`.
fn css(css: &str, found: &mut dyn FnMut(Range<usize>)) {
    let mut at = 0;
    while let Some(next) = css[at..].find(['(', '@']) {
        at += next + 1;
        let before = css.as_bytes()[..at].last_chunk::<4>();
        let is_url = before.is_some_and(|name| name.eq_ignore_ascii_case(b"url("));
        let import = || css[at..].strip_prefix("import").filter(|_| css[..at].ends_with('@'));
        let Some(rest) = is_url.then(|| &css[at..]).or_else(import) else { continue };
        let rest = rest.trim_ascii_start();
        let (end, value) = match rest.split_at_checked(1) {
            Some((quote @ ("\"" | "'"), value)) => (quote, value),
            _ if is_url => (")", rest),
            _ => continue,
        };
        let start = css.len() - value.len();
        at = start + value.find(end).unwrap_or(value.len());
        found(start..at);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_set_may_hold_data_urls() {
        let (value, mut urls) = ("a.png, data:image/png;base64,AA 2x,b.png 640w", Vec::new());
        Syntax::SourceSet.find(value, |range| urls.push(&value[range]));
        assert_eq!(urls, ["a.png", "data:image/png;base64,AA", "b.png"]);
    }
}
