//! Reads what stands between `{:` and `}`.

use crate::document::tree::Attributes;

/// `#id .class key="value" name`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AttributeList {
    pub attributes: Attributes,
    /// The bare words, each of which refers to a list defined elsewhere, or is `toc`.
    pub names: Vec<String>,
}

impl AttributeList {
    /// Takes whatever makes sense and skips the rest.
    pub fn parse(mut text: &str) -> Self {
        let mut list = Self::default();
        for _ in 0..Attributes::MOST {
            text = text.trim_start();
            if text.is_empty() {
                break;
            }
            text = list.item(text);
        }
        list
    }

    /// Reads one item, and returns what follows it.
    fn item<'a>(&mut self, text: &'a str) -> &'a str {
        if let Some(rest) = text.strip_prefix('.') {
            let (class, rest) = split_word(rest, &['.', '#']);
            self.set("class", class);
            return rest;
        }
        if let Some(rest) = text.strip_prefix('#') {
            let (id, rest) = split_word(rest, &['.', '#']);
            self.set("id", id);
            return rest;
        }
        let (name, rest) = split_word(text, &['=']);
        let Some(rest) = rest.strip_prefix('=') else {
            self.names.push(name.into());
            return rest;
        };
        let (value, rest) = split_value(rest);
        if is_name(name) {
            self.attributes.set(name.to_ascii_lowercase(), value);
        }
        rest
    }

    fn set(&mut self, name: &'static str, value: &str) {
        if !value.is_empty() {
            self.attributes.set(name, value);
        }
    }
}

/// Whether `name` can be an attribute's. Anything else could end the tag that it is written into.
pub fn is_name(name: &str) -> bool {
    !name.is_empty()
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | ':' | '.' | '@'))
}

fn split_word<'a>(text: &'a str, stops: &[char]) -> (&'a str, &'a str) {
    text.split_at(
        text.find(|c: char| c.is_whitespace() || stops.contains(&c)).unwrap_or(text.len()),
    )
}

/// A value with or without quotes. Word processors curl them, so curled ones count.
fn split_value(text: &str) -> (String, &str) {
    let mut chars = text.chars();
    let closer = match chars.next() {
        Some(quote @ ('"' | '\'')) => quote,
        Some('“') => '”',
        _ => {
            let (value, rest) = split_word(text, &[]);
            return (value.into(), rest);
        }
    };
    let mut value = String::new();
    while let Some(c) = chars.next().filter(|&c| c != closer) {
        let is_escape = c == '\\' && chars.as_str().starts_with([closer, '}']);
        value.extend(if is_escape { chars.next() } else { Some(c) });
    }
    (value, chars.as_str())
}
