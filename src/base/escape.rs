//! Keeps text as text, in each language that trifold writes.

use serde::Serialize;

/// Appends `text` so that it is safe between tags and in a quoted attribute, in HTML and XML.
pub fn push_html(out: &mut String, text: &str) {
    let mut start = 0;
    for (at, byte) in text.bytes().enumerate() {
        let escaped = match byte {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            b'"' => "&quot;",
            // XML has no way to write the other control characters.
            0..=8 | 11 | 12 | 14..=31 => "\u{FFFD}",
            _ => continue,
        };
        out.push_str(&text[start..at]);
        out.push_str(escaped);
        start = at + 1;
    }
    out.push_str(&text[start..]);
}

/// `text`, escaped as by [`push_html`].
pub fn html(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    push_html(&mut out, text);
    out
}

/// A value as JSON that cannot end the `<script>` element that holds it.
pub fn script_json(value: &impl Serialize) -> String {
    // Only a map with keys that are not text can fail, and trifold has none.
    serde_json::to_string(value).unwrap_or_default().replace('<', "\\u003c")
}
