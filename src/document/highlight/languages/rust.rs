//! Rust.

use std::sync::LazyLock;

use crate::document::highlight::Class;
use crate::document::highlight::grammar::{Capitals, Grammar, character};
use crate::document::highlight::scanner::{Scanner, byte, is_word, past, quoted, run};

pub static RUST: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .keywords(
            "Self abstract as async await become break const continue crate do dyn else extern \
             final for if impl in let loop match mod move mut override priv pub ref return self \
             static super try typeof unsafe unsized use virtual where while yield",
        )
        .before_functions("fn")
        .before_types("enum struct trait type")
        .modifiers("auto box default gen macro safe union")
        .types("bool char f16 f32 f64 f128 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize")
        .constants("false true")
        .string_prefixes("b c")
        .line_comment("//")
        .nesting_comment("/*", "*/")
        .long_string("\"")
        .characters()
        .sigil(b'\'', Class::Attribute)
        .sigil(b'$', Class::Variable)
        .capitals(Capitals::Types)
        .special(special)
});

fn special(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    match rest {
        [b'#', b'[', ..] | [b'#', b'!', b'[', ..] => attribute(scanner),
        [b'r', b'"' | b'#', ..] => raw(scanner, 1),
        [b'b' | b'c', b'r', b'"' | b'#', ..] => raw(scanner, 2),
        [b'.', ..] if rest.starts_with(b".await") && !is_word(byte(rest, 6)) => {
            scanner.skip(1);
            scanner.take(5, Class::Keyword);
        }
        [b'&', ..] if rest.starts_with(b"&raw const ") || rest.starts_with(b"&raw mut ") => {
            scanner.skip(1);
            scanner.take(3, Class::Keyword);
        }
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => return macro_name(scanner),
        _ => return false,
    }
    true
}

/// Reads `name!`, and after `macro_rules!` the name that it defines.
fn macro_name(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    let end = run(rest, 0, is_word);
    if byte(rest, end) != b'!' || byte(rest, end + 1) == b'=' {
        return false;
    }
    let defines = rest.starts_with(b"macro_rules! ");
    scanner.take(if defines { run(rest, end + 2, is_word) } else { end + 1 }, Class::Macro);
    true
}

/// Reads a raw string or a raw name, whose letters take `prefix` bytes.
fn raw(scanner: &mut Scanner, prefix: usize) {
    let rest = scanner.rest();
    let quote = run(rest, prefix, |byte| byte == b'#');
    if byte(rest, quote) == b'"' {
        let close = [b"\"", &rest[prefix..quote]].concat();
        scanner.take(past(rest, quote + 1, &close), Class::String);
    } else {
        scanner.skip(run(rest, quote, is_word));
    }
}

/// Reads up to the bracket that closes an attribute. Strings and comments keep their own classes.
fn attribute(scanner: &mut Scanner) {
    let mut depth = 0_usize;
    loop {
        let rest = scanner.rest();
        match rest {
            [] | [b'\n', b'\n', ..] => return,
            [b'"', ..] => scanner.take(quoted(rest), Class::String),
            [b'r', b'"' | b'#', ..] => raw(scanner, 1),
            [b'/', b'/', ..] => scanner.take(scanner.line().len(), Class::Comment),
            [b'\'', ..] => match character(rest) {
                Some(length) => scanner.take(length, Class::String),
                None => scanner.take(1, Class::Attribute),
            },
            [b']', ..] if depth <= 1 => return scanner.take(1, Class::Attribute),
            [first, ..] => {
                depth = depth + usize::from(*first == b'[') - usize::from(*first == b']');
                scanner.take(run(rest, 0, is_word).max(1), Class::Attribute);
            }
        }
    }
}
