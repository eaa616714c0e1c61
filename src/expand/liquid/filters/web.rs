//! Filters for URLs, HTML, JSON and Markdown.

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Call, Table};
use crate::base::value::Value;
use crate::base::{escape, url};
use crate::expand::liquid::Flow;
use crate::expand::liquid::meter::Work;

pub const FILTERS: Table = &[
    ("relative_url", |call| site_url(call, false)),
    ("absolute_url", |call| site_url(call, true)),
    ("strip_index", |call| call.map_some(strip_index)),
    ("url_encode", |call| call.map_some(form_encode)),
    ("cgi_escape", |call| call.map_some(form_encode)),
    ("url_decode", |call| call.map_some(|text| url::decode(&text.replace('+', " ")).into())),
    ("uri_escape", |call| call.map_some(uri_escape)),
    ("escape", |call| call.map_some(escape_quotes)),
    ("h", |call| call.map_some(escape_quotes)),
    ("escape_once", |call| call.map(escape_once)),
    ("xml_escape", |call| call.map(escape::html)),
    ("strip_html", |call| call.map(strip_html)),
    ("slugify", slug),
    ("jsonify", |call| Ok(call.evaluator.json(&call.input)?.into())),
    ("inspect", |call| Ok(escape::html(&call.evaluator.json(&call.input)?).into())),
    ("markdownify", |call| markdown(call).map(Value::from)),
    ("smartify", smartify),
];

fn site_url(call: &mut Call, with_origin: bool) -> Flow<Value> {
    // A page stands for its URL.
    if call.input.as_map().is_some() {
        call.input = call.input.get("url").clone();
    }
    let path = call.text()?;
    if call.input.is_nil() || url::is_external(&path) {
        return Ok(call.input.clone());
    }
    let (origin, base) = call.evaluator.host.address();
    let origin = if with_origin { origin } else { "" };
    let path = path.trim_prefix("./");
    let slash = if path.is_empty() || path.starts_with('/') { "" } else { "/" };
    Ok(format!("{origin}{base}{slash}{}", uri_escape(path)).into())
}

fn strip_index(url: &str) -> String {
    let is_index = url.ends_with("/index.html") || url.ends_with("/index.htm");
    if is_index { url::folder(url) } else { url }.into()
}

fn form_encode(text: &str) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b'*');
    utf8_percent_encode(text, ESCAPED).to_string().replace("%20", "+")
}

/// Encodes only what no part of a URL may hold, so it changes nothing a second time.
fn uri_escape(text: &str) -> String {
    const ESCAPED: &AsciiSet =
        &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'^').add(b'`').add(b'|');
    utf8_percent_encode(text, ESCAPED).to_string()
}

fn escape_quotes(text: &str) -> String {
    escape::html(text).replace('\'', "&#39;")
}

fn escape_once(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut out = pieces.next().map(escape_quotes).unwrap_or_default();
    for piece in pieces {
        let name = piece.split_once(';').map_or("", |(name, _)| name.trim_start_matches('#'));
        let is_entity = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
        out.push_str(if is_entity { "&" } else { "&amp;" });
        out.push_str(&escape_quotes(piece));
    }
    out
}

/// Drops tags, and all of each comment, script and style. Entities stay.
fn strip_html(mut html: &str) -> String {
    let mut blocks = vec![("<!--", "-->"), ("<script", "</script>"), ("<style", "</style>")];
    let mut out = String::new();
    while let Some(start) = html.find('<') {
        let (text, tag) = html.split_at(start);
        let block = blocks.iter().position(|(opening, _)| tag.starts_with(opening));
        match (tag.split_once(block.map_or(">", |index| blocks[index].1)), block) {
            (Some((_, rest)), _) => {
                out.push_str(text);
                html = rest;
            }
            // No later one is closed either, and looking again each time would be quadratic.
            (None, Some(index)) => _ = blocks.remove(index),
            (None, None) => break,
        }
    }
    out + html
}

/// What a slug keeps. Each run of anything else becomes one hyphen.
#[derive(Clone, Copy)]
pub enum Slug {
    /// Letters and digits.
    Default,
    /// Also the punctuation that a URL may hold.
    Pretty,
    Ascii,
    /// All but white space.
    Raw,
}

/// Text as part of a URL, in its own letter case.
pub fn slugify(text: &str, mode: Slug) -> String {
    let is_kept = |c: char| match mode {
        Slug::Default => c.is_alphanumeric() || is_combining_mark(c),
        Slug::Pretty => c.is_alphanumeric() || is_combining_mark(c) || "._~!$&'()+,;=@".contains(c),
        Slug::Ascii => c.is_ascii_alphanumeric(),
        Slug::Raw => !c.is_whitespace(),
    };
    text.split(|c| !is_kept(c)).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

fn slug(call: &mut Call) -> Flow<Value> {
    let text = call.text()?;
    call.charge(Work::CopyItem, 2 * text.len())?;
    let slug = match call.argument(0).as_str() {
        _ if call.input.is_nil() => return Ok(Value::Nil),
        None | Some("default") => slugify(&text, Slug::Default),
        Some("pretty") => slugify(&text, Slug::Pretty),
        Some("ascii") => slugify(&text, Slug::Ascii),
        Some("raw") => slugify(&text, Slug::Raw),
        Some("latin") => slugify(&transliterate(&text), Slug::Ascii),
        Some(_) => text.to_string(),
    };
    Ok(slug.to_lowercase().into())
}

/// Latin letters in ASCII: without their accents, and spelt out if they have none to take off.
fn transliterate(text: &str) -> String {
    let mut ascii = String::with_capacity(text.len());
    for c in text.nfd().flat_map(char::to_lowercase).filter(|&c| !is_combining_mark(c)) {
        match c {
            'æ' => ascii.push_str("ae"),
            'ð' | 'đ' => ascii.push('d'),
            'ħ' => ascii.push('h'),
            'ı' => ascii.push('i'),
            'ĳ' => ascii.push_str("ij"),
            'ĸ' => ascii.push('k'),
            'ł' | 'ŀ' => ascii.push('l'),
            'ŋ' => ascii.push_str("ng"),
            'ø' => ascii.push('o'),
            'œ' => ascii.push_str("oe"),
            'ß' => ascii.push_str("ss"),
            'ŧ' => ascii.push('t'),
            'þ' => ascii.push_str("th"),
            '×' => ascii.push('x'),
            other => ascii.push(other),
        }
    }
    ascii
}

fn markdown(call: &mut Call) -> Flow<String> {
    let text = call.text()?;
    call.charge(Work::ReadItem, 64 + text.len())?;
    Ok(call.evaluator.host.markdown(&text))
}

/// Curls quotes and joins dashes, and leaves the rest of Markdown alone.
fn smartify(call: &mut Call) -> Flow<Value> {
    let text = call.text()?;
    call.charge(Work::CopyItem, text.len())?;
    let text = text.replace("---", "—").replace("--", "–").replace("...", "…");
    let before = std::iter::once(' ').chain(text.chars());
    let curl =
        |(c, before): (char, char)| match (c, before.is_whitespace() || "([{—–".contains(before))
        {
            ('"', true) => '“',
            ('"', false) => '”',
            ('\'', true) => '‘',
            ('\'', false) => '’',
            _ => c,
        };
    Ok(text.chars().zip(before).map(curl).collect::<String>().into())
}
