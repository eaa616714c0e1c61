//! Splits text into the terms by which it can be found.
//!
//! `templates/search/words.js` splits a query in the same way. `tests/spec/words.txt` states the
//! rules, and both are tested against it.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// How a term stands in its text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A whole word, or two neighbouring characters of a script that has no spaces.
    Word,
    /// A piece of the last word: `heat` in `set_heat`.
    Piece,
    /// The last two words, which a sign joins: `oven.heat` for `oven::heat`.
    Pair,
}

/// What a byte is, as bits. Any other byte is a space or a sign.
const PLAIN: u8 = 1;
const CAPITAL: u8 = 2;
const UNDERSCORE: u8 = 4;
const NOT_ASCII: u8 = 8;

static BYTES: [u8; 256] = {
    let (mut table, mut byte) = ([NOT_ASCII; 256], 0);
    while byte < 128 {
        table[byte as usize] = match byte {
            b'a'..=b'z' | b'0'..=b'9' => PLAIN,
            b'A'..=b'Z' => CAPITAL,
            b'_' => UNDERSCORE,
            _ => 0,
        };
        byte += 1_u8;
    }
    table
};

/// Calls `emit` with each term of `text`, in UTF-8.
pub fn split(text: &str, mut emit: impl FnMut(&[u8], Kind)) {
    let bytes = text.as_bytes();
    let mut term = Vec::new();
    let (mut at, mut previous) = (0, 0..0);
    while at < bytes.len() {
        if BYTES[bytes[at] as usize] == 0 {
            at += 1;
            continue;
        }
        let (start, mut seen) = (at, 0);
        while at < bytes.len() {
            let class = BYTES[bytes[at] as usize];
            at += match class {
                0 => break,
                NOT_ASCII => match text[at..].chars().next() {
                    Some(c) if is_letter(c) && !is_unspaced(c) => c.len_utf8(),
                    _ => break,
                },
                _ => 1,
            };
            seen |= class;
        }
        if at == start {
            at += unspaced(&text[at..], &mut emit);
            continue;
        }
        let (suffix, is_joined) = (suffix(bytes, at), is_joint(bytes, previous.end, start));
        if seen == PLAIN && suffix == 0 {
            emit(&bytes[start..at], Kind::Word);
        } else {
            word(&text[start..at], &bytes[at..at + suffix], &mut term, &mut emit);
        }
        if is_joined {
            pair(&text[previous], &text[start..at], &mut term, &mut emit);
        }
        previous = start..at;
    }
}

/// The one term that stands for the whole of a heading, and how many words that has. The term is
/// its words, or its signs if it has none, and then `=`.
pub fn phrase(text: &str) -> (Vec<u8>, usize) {
    let (mut phrase, mut count) = (Vec::new(), 0);
    split(text, |term, kind| {
        if kind == Kind::Word {
            phrase.extend((count > 0).then_some(b' '));
            phrase.extend_from_slice(term);
            count += 1;
        }
    });
    if count == 0 {
        phrase.extend_from_slice(text.trim().as_bytes());
    }
    phrase.push(b'=');
    (phrase, count)
}

/// How many buckets there are. Terms are stored in the order of their buckets.
pub const BUCKETS: usize = 61 * 8;

/// The bucket of a term. It depends only on how the first word starts, so that a word is stored
/// with its other forms, with the words that it starts, and with the headings that it opens.
pub fn bucket(term: &[u8]) -> usize {
    let (mut letters, mut count, mut at) = ([0; 3], 0, 0);
    while count < 3 && at < term.len() && !matches!(term[at], b' ' | b'.' | b'=') {
        let letter = match term[at] {
            byte @ ..128 => byte as char,
            _ => str::from_utf8(&term[at..]).unwrap_or_default().chars().next().unwrap_or('\0'),
        };
        if count == 0 && is_unspaced(letter) {
            return letter as usize % BUCKETS;
        }
        letters[count] = letter as usize;
        (count, at) = (count + 1, at + letter.len_utf8());
    }
    // Vowels count as one letter, since they differ in `use` and `using`.
    let third = match u8::try_from(letters[2]) {
        Ok(0 | b'a' | b'e' | b'i' | b'o' | b'u' | b'y') => 0,
        _ => 1 + letters[2] % 7,
    };
    (letters[0] * 31 + letters[1]) % 61 * 8 + third
}

/// The length of the signs at `at` that belong to the word before them, as in `C++` and `Trim$`.
fn suffix(bytes: &[u8], at: usize) -> usize {
    if at == bytes.len() {
        return 0;
    }
    match bytes[at] {
        b'+' if bytes.get(at + 1) == Some(&b'+') => 2,
        b'#' | b'$' if !bytes.get(at + 1).is_some_and(u8::is_ascii_alphanumeric) => 1,
        _ => 0,
    }
}

/// Whether what stands between the end of one word and the start of the next joins them.
fn is_joint(bytes: &[u8], end: usize, start: usize) -> bool {
    end > 0
        && match bytes[end] {
            b'.' | b'-' => start == end + 1,
            b':' => start == end + 2 && bytes[end + 1] == b':',
            _ => false,
        }
}

/// Emits a word and its pieces. `term` is room to work in.
fn word(word: &str, suffix: &[u8], term: &mut Vec<u8>, emit: &mut dyn FnMut(&[u8], Kind)) {
    let word = word.trim_matches('_');
    term.clear();
    fold(word, term);
    let bare = term.len();
    if bare == 0 {
        return;
    }
    term.extend_from_slice(suffix);
    emit(term, Kind::Word);
    if !suffix.is_empty() {
        emit(&term[..bare], Kind::Piece);
    }

    let bytes = word.as_bytes();
    let (mut start, mut at) = (0, 1);
    while at <= bytes.len() {
        let ends_piece = if at == bytes.len() { start > 0 } else { starts_piece(bytes, at) };
        if ends_piece {
            term.clear();
            fold(word[start..at].trim_start_matches('_'), term);
            if !term.is_empty() {
                emit(term, Kind::Piece);
            }
            start = at;
        }
        at += 1;
    }
}

/// Emits two words as one term.
fn pair(first: &str, second: &str, term: &mut Vec<u8>, emit: &mut dyn FnMut(&[u8], Kind)) {
    term.clear();
    fold(first.trim_matches('_'), term);
    term.push(b'.');
    fold(second.trim_matches('_'), term);
    if !term.starts_with(b".") && !term.ends_with(b".") {
        emit(term, Kind::Pair);
    }
}

/// Whether a name divides before `at`: `set|_heat`, `set|Heat`, `HTML|Parser`, but not `UR|Ls`.
fn starts_piece(name: &[u8], at: usize) -> bool {
    match BYTES[name[at] as usize] {
        UNDERSCORE => true,
        CAPITAL => match BYTES[name[at - 1] as usize] {
            PLAIN => true,
            CAPITAL => matches!(name[at + 1..], [b'a'..=b'z', b'a'..=b'z', ..]),
            _ => false,
        },
        _ => false,
    }
}

/// Emits each overlapping pair in the run of unspaced characters that `text` opens with, and then
/// its last character, so that each one starts a term. Returns how many bytes it read.
fn unspaced(text: &str, emit: &mut dyn FnMut(&[u8], Kind)) -> usize {
    let (mut last, mut end) = (0, 0);
    for (at, c) in text.char_indices().take_while(|&(_, c)| is_unspaced(c)) {
        end = at + c.len_utf8();
        if at > 0 {
            emit(&text.as_bytes()[last..end], Kind::Word);
        }
        last = at;
    }
    if end == 0 {
        return text.ceil_char_boundary(1);
    }
    emit(&text.as_bytes()[last..end], if last == 0 { Kind::Word } else { Kind::Piece });
    end
}

fn is_letter(c: char) -> bool {
    // A soft hyphen or a word joiner cannot be seen, and divides nothing.
    c.is_alphanumeric() || is_combining_mark(c) || matches!(c, '\u{AD}' | '\u{2060}')
}

/// Whether `c` is Thai, Lao, Burmese, Khmer, Japanese, Chinese or Korean. Korean has spaces, but
/// none between a word and its particles.
pub fn is_unspaced(c: char) -> bool {
    matches!(c as u32,
        0x0E01..=0x0EFF | 0x1000..=0x109F | 0x1780..=0x17D3 | 0x3005 | 0x3041..=0x30FA
        | 0x30FC..=0x30FF | 0x3400..=0x9FFF | 0xAC00..=0xD7A3 | 0x20000..=0x3FFFF)
}

/// Appends a word in lower case and without accents.
fn fold(word: &str, term: &mut Vec<u8>) {
    if word.is_ascii() {
        let start = term.len();
        term.extend_from_slice(word.as_bytes());
        return term[start..].make_ascii_lowercase();
    }
    let mut push = |c: char| {
        let mut buffer = [0; 4];
        let plain = match c {
            // This is a letter of its own, which a stemmer needs.
            '\u{306}' if term.ends_with("и".as_bytes()) => {
                term.truncate(term.len() - "и".len());
                "й"
            }
            '\u{300}'..='\u{36F}' | '\u{591}'..='\u{5C7}' | '\u{64B}'..='\u{65F}' => "",
            '\u{AD}' | '\u{2060}' | '\u{FE00}'..='\u{FE0F}' => "",
            'ß' => "ss",
            'æ' => "ae",
            'œ' => "oe",
            'ø' => "o",
            'ł' => "l",
            'đ' => "d",
            'ı' => "i",
            'ς' => "σ",
            _ => c.encode_utf8(&mut buffer),
        };
        term.extend_from_slice(plain.as_bytes());
    };
    for c in word.chars() {
        decompose_compatible(c, |base| base.to_lowercase().for_each(&mut push));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_holds() {
        crate::testing::spec::check(include_str!("../../../tests/spec/words.txt"), |_, text| {
            let mut terms = Vec::new();
            split(text, |term, kind| {
                let term = String::from_utf8_lossy(term);
                terms.push(match kind {
                    Kind::Word => term.into(),
                    Kind::Piece => format!("({term})"),
                    Kind::Pair => format!("[{term}]"),
                });
            });
            let phrase = phrase(text).0;
            let (bucket, phrase) = (bucket(&phrase), String::from_utf8_lossy(&phrase));
            format!("{}\n{phrase} {bucket}\n", terms.join(" "))
        });
    }
}
