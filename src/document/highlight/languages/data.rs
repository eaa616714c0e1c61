//! Formats for settings and data.

use std::sync::LazyLock;

use crate::document::highlight::Class;
use crate::document::highlight::grammar::Grammar;
use crate::document::highlight::scanner::{
    Scanner, byte, is_blank, is_hyphenated, is_word, quoted, run,
};

/// JSON, with the comments and bare keys that examples often have.
pub static JSON: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .constants("false null true")
        .line_comment("//")
        .block_comment("/*", "*/")
        .string("\"")
        .string("'")
        .without_calls()
        .special(|scanner| key(scanner, run(scanner.rest(), 0, is_word), b':'))
});

pub static TOML: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .constants("false inf nan true")
        .line_comment("#")
        .string("\"")
        .between("'", "'", Class::String)
        .long_string("\"\"\"")
        .long_raw_string("'''", "'''")
        .name_marks("-.")
        .without_calls()
        .special(|scanner| table(scanner) || assigned(scanner) || date(scanner))
});

/// Reads the key in `key = value`.
pub fn assigned(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    // Trying again inside a run that was no key would take quadratic time.
    let is_key_byte = |byte| byte == b'.' || is_hyphenated(byte);
    !scanner.before().last().is_some_and(|&last| is_key_byte(last))
        && key(scanner, run(rest, 0, is_key_byte), b'=')
}

/// Reads a string, or else the next `bare` bytes, if one `separator` follows.
fn key(scanner: &mut Scanner, bare: usize, separator: u8) -> bool {
    let rest = scanner.rest();
    let end = if byte(rest, 0) == b'"' { quoted(rest) } else { bare };
    let next = run(rest, end, is_blank);
    let is_key = end > 0 && byte(rest, next) == separator && byte(rest, next + 1) != separator;
    if is_key {
        scanner.take(end, Class::Variable);
    }
    is_key
}

/// Reads `[table]`, but not a line of an array of arrays.
fn table(scanner: &mut Scanner) -> bool {
    if byte(scanner.rest(), 0) != b'[' || !scanner.opens_line() {
        return false;
    }
    let line = scanner.line();
    let header = line[..run(line, 0, |byte| byte != b'#')].trim_ascii_end();
    let is_table = header.ends_with(b"]") && (!header.contains(&b',') || header.contains(&b'('));
    if is_table {
        scanner.take(header.len(), Class::Heading);
    }
    is_table
}

fn date(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    let is_date = matches!(rest, [b'0'..=b'9', _, _, _, b'-', ..] | [b'0'..=b'9', _, b':', ..]);
    if is_date {
        scanner
            .take(run(rest, 0, |byte| is_word(byte) || b"-:.+".contains(&byte)), Class::Constant);
    }
    is_date
}

/// Lines of `key = value`, under `[sections]`.
pub fn ini(scanner: &mut Scanner) {
    while !scanner.rest().is_empty() {
        scanner.skip(run(scanner.rest(), 0, |byte| byte.is_ascii_whitespace()));
        let line = scanner.line();
        match (line, line.iter().position(|byte| b"=:".contains(byte))) {
            ([b'#' | b';', ..], _) => scanner.take(line.len(), Class::Comment),
            ([b'[', ..], _) => scanner.take(line.len(), Class::Heading),
            (_, Some(separator)) => {
                scanner.take(line[..separator].trim_ascii_end().len(), Class::Variable);
                scanner.skip(run(scanner.line(), run(scanner.line(), 0, is_blank) + 1, is_blank));
                scanner.take(scanner.line().len(), Class::String);
            }
            _ => scanner.skip(line.len()),
        }
    }
}

pub static SQL: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .ignore_case()
        .keywords(
            "add all alter and as asc begin between by cascade case check column commit conflict \
             constraint create cross database declare default delete desc distinct do drop else \
             end except exists explain foreign from full function grant group having if ilike in \
             index inner insert intersect into is join key left like limit materialized not offset \
             on or order outer over partition primary procedure recursive references replace \
             returning returns revoke right rollback schema select set show table then to \
             transaction trigger truncate union unique update use using values view when where with",
        )
        .types(
            "bigint bigserial blob bool boolean bytea char date datetime decimal double float int \
             integer interval json jsonb numeric real serial smallint text time timestamp \
             timestamptz uuid varchar",
        )
        .constants("false null true")
        .line_comment("--")
        .block_comment("/*", "*/")
        .long_raw_string("'", "'")
        .between("\"", "\"", Class::Variable)
        .between("`", "`", Class::Variable)
        .sigil(b'@', Class::Variable)
        .sigil(b'$', Class::Variable)
});
