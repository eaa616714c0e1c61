//! Scripts for Unix shells, and records of what was typed into one.

use crate::document::highlight::Class;
use crate::document::highlight::scanner::{
    Scanner, byte, find, is_blank, is_visible, is_word, past, run,
};

/// A script, or a session that its author called one.
pub fn script(scanner: &mut Scanner) {
    match scanner.rest() {
        [b'>', b' ', ..] if redirects(&scanner.line()[2..]) => commands(scanner),
        [b'$' | b'>' | b'%', b' ', ..] => session(scanner),
        _ => commands(scanner),
    }
}

/// Whether what follows a `>` at the start of a script is a file to write, rather than a command.
fn redirects(rest: &[u8]) -> bool {
    let rest = rest.trim_ascii();
    let (word, after) = rest.split_at(run(rest, 0, is_visible));
    let stands_alone = after.trim_ascii().first().is_none_or(|next| b"#;&|<2".contains(next));
    let names_file = matches!(word, [b'"' | b'$', ..]) || word == b"/dev/null";
    stands_alone || names_file || word.ends_with(b";")
}

/// Commands after prompts, and their output, which stays plain.
pub fn session(scanner: &mut Scanner) {
    // Programs print these too, so they count only if the session opens with one.
    let opening = scanner.rest().get(..2).filter(|sign| matches!(*sign, b"> " | b"% "));
    while !scanner.rest().is_empty() {
        scanner.skip(run(scanner.rest(), 0, is_blank));
        let line = scanner.line();
        match prompt(line).or(opening.filter(|sign| line.starts_with(sign)).map(<[u8]>::len)) {
            Some(length) => {
                scanner.take(length, Class::Prompt);
                let rest = scanner.rest();
                let mut ends = memchr::memchr_iter(b'\n', rest);
                let end = ends.find(|&end| !rest[..end].ends_with(b"\\"));
                scanner.embed(end.unwrap_or(rest.len()), commands);
            }
            None => scanner.advance(line.len(), line.starts_with(b"# ").then_some(Class::Comment)),
        }
        scanner.skip(1);
    }
}

/// The length of the prompt that a line opens with, such as `$ ` or `me@host:~$ `.
fn prompt(line: &[u8]) -> Option<usize> {
    let word = &line[..run(line, 0, is_visible)];
    let length = match word {
        _ if word == b"$" || word == "❯".as_bytes() => word.len(),
        [.., b'$' | b'#'] if word.contains(&b'@') || word.starts_with(b"~") => word.len(),
        b"PS" | b"PS>" | [b'A'..=b'Z', b':', b'\\', ..] => {
            let end = run(line, 0, |byte| !b"<>".contains(&byte));
            (byte(line, end) == b'>' && byte(line, end - 1) != b'-').then_some(end + 1)?
        }
        _ => return None,
    };
    Some(length + usize::from(byte(line, length) == b' '))
}

fn commands(scanner: &mut Scanner) {
    // Whether the next word names a program, and the word that ends this line's here-document.
    let (mut is_command, mut delimiter) = (true, None);
    while let rest @ &[first, ..] = scanner.rest() {
        let opens_word = scanner.before().last().is_none_or(|&last| ends_word(last));
        match rest {
            [b'\n', ..] => {
                is_command = true;
                scanner.skip(1);
                if let Some(word) = delimiter.take() {
                    scanner.take(here_document_end(scanner.rest(), word), Class::String);
                }
            }
            [b'#', ..] if opens_word => scanner.take(scanner.line().len(), Class::Comment),
            [b'$', b' ', ..] if scanner.opens_line() => scanner.take(2, Class::Prompt),
            [b'\\', ..] | [b'>' | b'<', b'&', ..] => scanner.skip(2),
            [b'<', b'<', b'<', ..] => scanner.skip(3),
            [b'<', b'<', ..] => {
                let start = run(rest, 2, |byte| b"- '\"".contains(&byte));
                let end = run(rest, start, is_word);
                let is_document = byte(rest, start).is_ascii_alphabetic();
                delimiter = delimiter.or(is_document.then(|| &rest[start..end]));
                let end = run(rest, end, |byte| b"'\"".contains(&byte));
                if is_document { scanner.take(end, Class::String) } else { scanner.skip(2) }
            }
            // Output that is pasted into a script has apostrophes.
            [b'\'', ..] => match find(rest, 1, b"'").filter(|_| !is_in_word(scanner)) {
                Some(close) => scanner.take(close + 1, Class::String),
                None => scanner.skip(1),
            },
            [b'"', ..] => string(scanner),
            [b'$', ..] if variable(rest).is_some() => {
                scanner.take(variable(rest).unwrap_or(1), Class::Variable);
                is_command &= !opens_word;
            }
            [b'|' | b'&' | b';' | b'(' | b'`', ..] => {
                is_command = true;
                scanner.skip(1);
            }
            _ if ends_word(first) || first == b'$' => scanner.skip(1),
            _ if opens_word => is_command = word(scanner, is_command),
            _ => scanner.skip(word_end(rest)),
        }
    }
}

/// Reads a word. Returns whether the next one names a program.
fn word(scanner: &mut Scanner, is_command: bool) -> bool {
    let rest = scanner.rest();
    let word = &rest[..word_end(rest)];
    let name = run(word, 0, is_word);
    let (length, class, next) = match word {
        b"in" if follows_loop(scanner.before()) => (2, Some(Class::Keyword), false),
        [b'-', _, ..] => (run(word, 0, |byte| byte != b'='), Some(Class::Attribute), false),
        _ if !is_command => (word.len(), None, false),
        b"if" | b"then" | b"elif" | b"else" | b"while" | b"until" | b"do" | b"time"
        | b"function" | b"export" | b"local" | b"readonly" => {
            (word.len(), Some(Class::Keyword), true)
        }
        b"fi" | b"for" | b"done" | b"case" | b"esac" | b"select" | b"return" | b"break"
        | b"continue" => (word.len(), Some(Class::Keyword), false),
        _ if name > 0 && byte(word, name) == b'=' => (name, Some(Class::Variable), true),
        b"{" | b"}" | b"!" => (1, None, true),
        _ if word.iter().any(|&byte| is_word(byte)) => {
            (word.len(), Some(Class::Function), word == b"sudo")
        }
        _ => (word.len(), None, false),
    };
    scanner.advance(length, class);
    next
}

/// Whether the last two words were `for` or `case` and one other.
fn follows_loop(before: &[u8]) -> bool {
    let recent = &before[before.len().saturating_sub(80)..];
    let mut words = recent.trim_ascii_end().rsplit(|&byte| !is_visible(byte));
    matches!(words.nth(1), Some(b"for" | b"case" | b"select"))
}

fn ends_word(byte: u8) -> bool {
    !is_visible(byte) || b"|&;()<>`".contains(&byte)
}

fn word_end(bytes: &[u8]) -> usize {
    run(bytes, 1, |byte| !ends_word(byte) && !b"\"'$\\".contains(&byte))
}

/// Whether the next byte stands between two letters.
fn is_in_word(scanner: &Scanner) -> bool {
    scanner.before().last().is_some_and(u8::is_ascii_alphabetic)
        && byte(scanner.rest(), 1).is_ascii_alphabetic()
}

/// Reads a string in double quotes, and the variables in it.
fn string(scanner: &mut Scanner) {
    scanner.take(1, Class::String);
    loop {
        match scanner.rest() {
            [] | [b'"', ..] => return scanner.take(1, Class::String),
            [b'\\', ..] => scanner.take(2, Class::String),
            rest @ [b'$', ..] => match variable(rest) {
                Some(length) => scanner.take(length, Class::Variable),
                None => scanner.take(1, Class::String),
            },
            rest => scanner.take(run(rest, 1, |byte| !b"\"\\$".contains(&byte)), Class::String),
        }
    }
}

/// The length of the `$name` or `${…}` that `bytes` opens with.
fn variable(bytes: &[u8]) -> Option<usize> {
    match byte(bytes, 1) {
        b'{' => {
            let end = run(bytes, 2, |byte| !b"}\n".contains(&byte));
            Some(run(bytes, end, |byte| byte == b'}'))
        }
        b'@' | b'#' | b'?' | b'!' | b'*' | b'$' => Some(2),
        first => is_word(first).then(|| run(bytes, 1, is_word)),
    }
}

/// Where the first line that opens with `word` as a whole word has it end, or else the end.
pub fn here_document_end(bytes: &[u8], word: &[u8]) -> usize {
    let mut line = 0;
    while line < bytes.len() {
        let start = run(bytes, line, is_blank);
        let end = run(bytes, start, is_word);
        if &bytes[start..end] == word {
            return end;
        }
        line = past(bytes, end, b"\n");
    }
    bytes.len()
}
