//! YAML.

use crate::document::highlight::Class;
use crate::document::highlight::scanner::{Scanner, byte, is_blank, is_visible, quoted, run};

pub fn stream(scanner: &mut Scanner) {
    // How many brackets are open, where this line starts, and the column of its last key or dash.
    let (mut depth, mut line, mut column) = (0_usize, 0, 0);
    while let rest @ &[first, ..] = scanner.rest() {
        let here = scanner.before().len().saturating_sub(line);
        let stands_alone = !is_visible(byte(rest, 1));
        match first {
            b'\n' => {
                scanner.skip(1);
                line = scanner.before().len();
            }
            b'#' => scanner.take(scanner.line().len(), Class::Comment),
            b'-' | b'.' if here == 0 && matches!(scanner.line(), b"---" | b"...") => {
                scanner.take(3, Class::Comment);
            }
            b'-' if stands_alone => {
                column = here;
                scanner.skip(1);
            }
            b'[' | b'{' => {
                depth += 1;
                scanner.skip(1);
            }
            b']' | b'}' => {
                depth = depth.saturating_sub(1);
                scanner.skip(1);
            }
            ..=b' ' | b',' | b':' => scanner.skip(1),
            b'&' | b'*' | b'!' if !stands_alone => {
                let end = run(rest, 0, |byte| is_visible(byte) && !b",]}".contains(&byte));
                scanner.take(end, Class::Attribute);
            }
            b'|' | b'>' if depth == 0 => block(scanner, column),
            _ => {
                let is_quoted = b"\"'".contains(&first);
                let end = if is_quoted { quoted(rest) } else { plain_end(rest, depth > 0) };
                let class = if byte(rest, run(rest, end, is_blank)) == b':' {
                    column = here;
                    Class::Variable
                } else if is_constant(&rest[..end]) {
                    Class::Constant
                } else {
                    Class::String
                };
                scanner.take(end, class);
            }
        }
    }
}

/// Reads a `|` or `>`, and the lines after it that are indented past `column`.
fn block(scanner: &mut Scanner, column: usize) {
    scanner.take(run(scanner.rest(), 0, is_visible), Class::Keyword);
    let rest = scanner.rest();
    let mut end = scanner.line().len();
    while end < rest.len() {
        let text = run(rest, end + 1, is_blank);
        if text - (end + 1) <= column && byte(rest, text) != b'\n' {
            break;
        }
        end = run(rest, text, |byte| byte != b'\n');
    }
    scanner.take(end, Class::String);
}

/// The length of a scalar without quotes.
fn plain_end(bytes: &[u8], in_brackets: bool) -> usize {
    let mut at = 1;
    loop {
        match (byte(bytes, at), byte(bytes, at + 1)) {
            (b'\n', _) | (b':', b' ' | b'\n') | (b' ', b'#') => break,
            (b',' | b']' | b'}', _) if in_brackets => break,
            _ => at += 1,
        }
    }
    bytes[..at].trim_ascii_end().len().max(1)
}

fn is_constant(scalar: &[u8]) -> bool {
    const WORDS: [&[u8]; 8] = [b"true", b"false", b"null", b"~", b"yes", b"no", b"on", b"off"];
    let is_number = scalar.iter().any(u8::is_ascii_digit)
        && scalar.iter().all(|byte| byte.is_ascii_digit() || b"+-._:".contains(byte));
    is_number || WORDS.iter().any(|word| word.eq_ignore_ascii_case(scalar))
}
