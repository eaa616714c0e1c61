//! Replaces GitHub's names for emoji, such as `:tada:`, in a finished tree.
//!
//! It runs after headings have their ids, which keep the names.

use std::ops::Range;

use super::tags;
use crate::document::tree::{Element, Node};

/// Whether `text` has the name of an emoji anywhere.
pub fn is_in(text: &str) -> bool {
    find(text, 0).is_some()
}

pub fn replace(element: &mut Element) {
    let href = element.attributes.get("href");
    if tags::is_literal(&element.tag) || href.is_some_and(|href| href == element.text()) {
        return;
    }
    for child in &mut element.children {
        match child {
            Node::Element(child) => replace(child),
            Node::Text(text) if is_in(text) => {
                let (mut replaced, mut done) = (String::new(), 0);
                while let Some((name, emoji)) = find(text, done) {
                    replaced.extend([&text[done..name.start], emoji]);
                    done = name.end;
                }
                *text = replaced + &text[done..];
            }
            _ => {}
        }
    }
}

/// The first name after `from`, with its colons. It stands apart, unlike those in `a::b::c` and
/// `1:100:2`.
fn find(text: &str, from: usize) -> Option<(Range<usize>, &'static str)> {
    let (bytes, mut start) = (text.as_bytes(), from);
    loop {
        start += text[start..].find(':')?;
        let is_apart = start == from
            || !matches!(bytes[start - 1], b':' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z');
        let mut end = start + 1;
        while is_apart
            && end < bytes.len()
            && matches!(bytes[end], b'a'..=b'z' | b'0'..=b'9' | b'_' | b'+' | b'-')
        {
            end += 1;
        }
        if end > start + 1
            && let [b':', after @ ..] = &bytes[end..]
            && !after.first().is_some_and(u8::is_ascii_alphanumeric)
            && let Some(emoji) = emojis::get_by_shortcode(&text[start + 1..end])
        {
            return Some((start..end + 1, emoji.as_str()));
        }
        start = end;
    }
}
