//! Small questions about the line around an offset.

/// A line without its indentation and its marks of quotation.
pub fn unquoted(line: &str) -> &str {
    let (bytes, mut at) = (line.as_bytes(), 0);
    while at < bytes.len() && matches!(bytes[at], b' ' | b'\t' | b'>') {
        at += 1;
    }
    &line[at..]
}

/// A line without its indentation and the marks of up to so many `quotes`.
pub fn within(line: &str, quotes: usize) -> &str {
    let mut content = line.trim_start_matches([' ', '\t']);
    for _ in 0..quotes {
        let Some(rest) = content.strip_prefix('>') else { break };
        content = rest.trim_start_matches([' ', '\t']);
    }
    content
}

/// The content of a line that may open an item of a list.
pub fn without_list_marker(content: &str) -> &str {
    let rest = match content.as_bytes() {
        [b'-' | b'*' | b'+' | b':', ..] => Some(&content[1..]),
        [b'0'..=b'9', ..] => {
            content.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['.', ')'])
        }
        _ => None,
    };
    match rest {
        Some(rest) if rest.starts_with([' ', '\t']) => rest.trim_start_matches([' ', '\t']),
        _ => content,
    }
}

/// Where the line around `at` starts.
pub fn start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// Where the line around `at` ends, before its `\n`.
pub fn end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |newline| at + newline)
}

/// Whether only indentation and marks of quotation stand before `at` on its line.
pub fn is_first(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches([' ', '\t', '>']);
    before.is_empty() || before.ends_with('\n')
}

/// Whether only spaces follow `at` on its line.
pub fn is_last(text: &str, at: usize) -> bool {
    let after = text[at..].trim_start_matches([' ', '\t']);
    after.is_empty() || after.starts_with('\n')
}

/// Whether the line above the one around `at` is blank, or there is none.
pub fn follows_blank(text: &str, at: usize) -> bool {
    start(text, at).checked_sub(1).is_none_or(|newline| is_first(text, newline))
}
