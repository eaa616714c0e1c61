//! CSS, SCSS and Less.

use std::sync::LazyLock;

use crate::document::highlight::Class;
use crate::document::highlight::grammar::Grammar;
use crate::document::highlight::scanner::{
    Scanner, byte, is_blank, is_hyphenated, is_visible, is_word, past, quoted, run,
};

/// What follows a property or an at-rule.
static VALUE: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .keywords("and as from in not only or through with")
        .constants("false null true")
        .line_comment("//")
        .block_comment("/*", "*/")
        .string("\"")
        .string("'")
        .sigil(b'$', Class::Variable)
        .sigil(b'@', Class::Keyword)
        .sigil(b'!', Class::Keyword)
        .sigil(b'#', Class::Constant)
        .name_marks("-")
        .special(value)
});

pub fn sheet(scanner: &mut Scanner) {
    while let rest @ &[first, ..] = scanner.rest() {
        match rest {
            [b'/', b'*', ..] => scanner.take(past(rest, 2, b"*/"), Class::Comment),
            [b'/', b'/', ..] => scanner.take(scanner.line().len(), Class::Comment),
            [..=b' ' | b'{' | b'}' | b';', ..] => scanner.skip(1),
            _ => match statement_end(rest) {
                end if first == b'@' => scanner.embed(end, |rule| VALUE.lex(rule)),
                end if byte(rest, end) == b'{' => scanner.embed(end, selector),
                end => scanner.embed(end, declaration),
            },
        }
    }
}

/// Where the next `{`, `}` or `;` stands that is not part of a value.
fn statement_end(bytes: &[u8]) -> usize {
    let mut at = 0;
    while at < bytes.len() {
        at = match &bytes[at..] {
            [b'{' | b'}' | b';', ..] => break,
            rest @ [b'"' | b'\'', ..] => at + quoted(rest),
            [b'#', b'{', ..] => past(bytes, at, b"}"),
            [b'/', b'*', ..] => past(bytes, at, b"*/"),
            [b'/', b'/', ..] => past(bytes, at, b"\n"),
            [b'u', b'r', b'l', b'(', ..] => past(bytes, at, b")"),
            _ => at + 1,
        };
    }
    at
}

fn selector(scanner: &mut Scanner) {
    while let rest @ &[first, ..] = scanner.rest() {
        let name = run(rest, 1, is_hyphenated);
        match rest {
            [b'/', b'*', ..] => scanner.take(past(rest, 2, b"*/"), Class::Comment),
            [b'#', b'{', ..] => scanner.take(past(rest, 2, b"}"), Class::Variable),
            [b'"' | b'\'', ..] => scanner.take(quoted(rest), Class::String),
            [b'.' | b'#' | b'%', ..] => scanner.take(name, Class::Type),
            [b':', ..] => scanner.take(name, Class::Attribute),
            _ if is_word(first) => scanner.take(name, Class::Tag),
            _ => scanner.skip(1),
        }
    }
}

fn declaration(scanner: &mut Scanner) {
    let rest = scanner.rest();
    let name = run(rest, 0, |byte| byte == b'$' || is_hyphenated(byte));
    if byte(rest, run(rest, name, is_blank)) == b':' {
        scanner.take(name, Class::Variable);
    }
    VALUE.lex(scanner);
}

fn value(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    match rest {
        [b'-', b'-', ..] => scanner.take(run(rest, 0, is_hyphenated), Class::Variable),
        [b'%', ..] if scanner.before().last().is_some_and(u8::is_ascii_digit) => {
            scanner.take(1, Class::Constant);
        }
        [b'u', b'r', b'l', b'(', ..] => {
            scanner.take(3, Class::Function);
            scanner.skip(1);
            if !b"\"'$".contains(&byte(rest, 4)) {
                let end = run(scanner.rest(), 0, |byte| is_visible(byte) && byte != b')');
                scanner.take(end, Class::String);
            }
        }
        _ => return false,
    }
    true
}
