//! Keeps text as text, in each language that trifold writes.

use serde::Serialize;

/// Appends `text` so that it is safe between tags and in a quoted attribute, in HTML and XML.
pub fn push_html(out: &mut String, text: &str) {
    let (bytes, mut start, mut at) = (text.as_bytes(), 0, 0);
    loop {
        at += ordinary_prefix(&bytes[at..]);
        let Some(byte) = bytes.get(at) else { return out.push_str(&text[start..]) };
        at += 1;
        let escaped = match byte {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            b'"' => "&quot;",
            // XML has no way to write the other control characters.
            0..=8 | 11 | 12 | 14..=31 => "\u{FFFD}",
            _ => continue,
        };
        out.push_str(&text[start..at - 1]);
        out.push_str(escaped);
        start = at;
    }
}

/// How many of the first bytes are certainly not `&`, `<`, `>`, `"` or a control character. Most
/// of a site's text passes through here, so it looks at eight at once.
fn ordinary_prefix(bytes: &[u8]) -> usize {
    const EACH: u64 = u64::from_le_bytes([1; 8]);

    let mut length = 0;
    while let Some(word) = bytes[length..].first_chunk() {
        let word = u64::from_le_bytes(*word);
        // Each of these has a zero byte where `word` has one of a pair, or a control character.
        let quotes = (word & (EACH * 0xFB)) ^ (EACH * b'"' as u64);
        let angles = (word & (EACH * 0xFD)) ^ (EACH * b'<' as u64);
        let controls = word & (EACH * 0xE0);
        let zeros = quotes.wrapping_sub(EACH) & !quotes
            | angles.wrapping_sub(EACH) & !angles
            | controls.wrapping_sub(EACH) & !controls;
        match zeros & (EACH * 0x80) {
            0 => length += 8,
            found => return length + found.trailing_zeros() as usize / 8,
        }
    }
    length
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

#[cfg(test)]
mod tests {
    #[test]
    fn each_character_is_escaped_alike_wherever_it_stands() {
        for c in (0..=255).map(char::from) {
            let alone = super::html(&c.to_string());
            assert_eq!(
                alone == c.to_string(),
                !"&<>\"".contains(c) && (c >= ' ' || "\t\n\r".contains(c))
            );
            for before in (0..10).map(|length| "a".repeat(length)) {
                assert_eq!(
                    super::html(&format!("{before}{c}é2345678")),
                    format!("{before}{alone}é2345678")
                );
            }
        }
    }
}
