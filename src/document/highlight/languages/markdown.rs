//! Markdown, with its front matter and the code in its fences.

use super::{html, yaml};
use crate::document::highlight::Class;
use crate::document::highlight::scanner::{
    Scanner, byte, find, is_blank, is_visible, is_word, past, run,
};

pub fn page(scanner: &mut Scanner) {
    if scanner.rest().starts_with(b"---\n")
        && let Some(close) = find(scanner.rest(), 3, b"\n---")
    {
        scanner.embed(close + 4, yaml::stream);
    }
    while !scanner.rest().is_empty() {
        scanner.skip(run(scanner.rest(), 0, is_blank));
        let line = scanner.line();
        let number = run(line, 0, |byte| byte.is_ascii_digit());
        match line {
            [] => scanner.skip(1),
            [b'`', b'`', b'`', ..] | [b'~', b'~', b'~', ..] => fence(scanner),
            [b'#', b'#' | b' ', ..] | [b'=', b'=', b'=', ..] | [b'-', b'-', b'-', ..] => {
                scanner.take(line.len(), Class::Heading);
            }
            _ => {
                let marker = match line[number..] {
                    [b'-' | b'*' | b'+', b' ', ..] | [b'>', ..] if number == 0 => 1,
                    [b'.' | b')', b' ', ..] if number > 0 => number + 1,
                    _ => 0,
                };
                scanner.take(marker, Class::Keyword);
                prose(scanner);
            }
        }
    }
}

fn fence(scanner: &mut Scanner) {
    let line = scanner.line();
    let (marks, info) = line.split_at(run(line, 0, |mark| mark == byte(line, 0)));
    let info = info.trim_ascii_start();
    let language = String::from_utf8_lossy(&info[..run(info, 0, is_word)]).to_ascii_lowercase();
    scanner.take(line.len(), Class::Comment);
    scanner.skip(1);

    let (rest, mut end) = (scanner.rest(), 0);
    while end < rest.len() && !rest[run(rest, end, is_blank)..].starts_with(marks) {
        end = past(rest, end, b"\n");
    }
    scanner.embed(end, super::find(&language).unwrap_or(|_| {}));
    scanner.take(scanner.line().len(), Class::Comment);
}

/// Reads to the end of a line. A tag may carry it on to a later one.
fn prose(scanner: &mut Scanner) {
    loop {
        let rest = scanner.rest();
        let until = |from, ends: &[u8]| run(rest, from, |byte| !ends.contains(&byte));
        match rest {
            [] | [b'\n', ..] => return,
            [b'\\', next, ..] if is_visible(*next) => scanner.skip(2),
            [b'`', ..] => {
                let close = until(run(rest, 0, |byte| byte == b'`'), b"`\n");
                scanner.take(run(rest, close, |byte| byte == b'`'), Class::String);
            }
            [b'[', ..] if byte(rest, until(1, b"[]\n")) == b']' => {
                scanner.take(until(1, b"]") + 1, Class::Function);
            }
            [b'(', ..] if scanner.before().ends_with(b"]") => {
                scanner.skip(1);
                if !template_opens(scanner.rest()) {
                    scanner.take(until(1, b")\n") - 1, Class::String);
                }
            }
            [b'{', b':', ..] => {
                let close = until(2, b"}\n");
                scanner.take(close + usize::from(byte(rest, close) == b'}'), Class::Attribute);
            }
            [b'*', b'*', ..] => scanner.take(run(rest, 0, |byte| byte == b'*'), Class::Keyword),
            _ if html::template_tag(scanner) || html::markup(scanner) => {}
            _ => scanner.skip(run(rest, 1, |byte| byte == b' ' || is_word(byte))),
        }
    }
}

fn template_opens(bytes: &[u8]) -> bool {
    matches!(bytes, [b'{', b'{' | b'%', ..])
}
