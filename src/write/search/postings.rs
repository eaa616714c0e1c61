//! Writes numbers and postings as letters, so that they can stand in a string without escapes.
//!
//! A posting says that a passage holds a term. It is a step, and then the term's occurrences.
//!
//! An even step is twice the distance to a passage on the same page. An odd one is twice the
//! distance to a page, plus one, and the number of the passage follows it.
//!
//! | An occurrence | Is written as |
//! |---|---|
//! | A word of the text | A [`level`]: the bucket of the next word, modulo [`LEVELS`] |
//! | A piece of a word | [`PIECE`] |
//! | In a path, a heading or a title | [`MARK`], and a number that the scanner gives it |
//!
//! The next word tells a phrase from its scattered words, as a position would. But a new word
//! changes only the postings of its neighbour, where it would move every later position.

/// A number is written in digits of five bits, the lowest first. These stand for a zero that is
/// the last digit and for one that is not.
const LAST_DIGIT: u8 = b'<';
const OTHER_DIGIT: u8 = b']';

/// How many values a level has.
pub const LEVELS: usize = 25;

/// Two letters that are neither digits nor levels.
pub const MARK: u8 = b'!';
pub const PIECE: u8 = b' ';

/// The letter for a value below [`LEVELS`]. It is no digit, so a list of them needs no end.
pub fn level(value: usize) -> u8 {
    b'#' + value as u8
}

pub fn push_number(out: &mut Vec<u8>, mut number: usize) {
    while number >= 32 {
        out.push(OTHER_DIGIT + (number % 32) as u8);
        number /= 32;
    }
    out.push(LAST_DIGIT + number as u8);
}

/// Reads the number at `at`, and moves past it.
pub fn read_number(bytes: &[u8], at: &mut usize) -> usize {
    let (mut number, mut scale) = (0, 1);
    loop {
        let digit = bytes[*at];
        *at += 1;
        if digit < OTHER_DIGIT {
            return number + (digit - LAST_DIGIT) as usize * scale;
        }
        number += (digit - OTHER_DIGIT) as usize * scale;
        scale *= 32;
    }
}

/// Appends a step to a later page. The number of a passage must follow.
pub fn push_page_step(out: &mut Vec<u8>, distance: usize) {
    push_number(out, distance * 2 + 1);
}

pub fn push_passage_step(out: &mut Vec<u8>, distance: usize) {
    push_number(out, distance * 2);
}

/// Takes bytes that are only these letters and whole terms.
pub fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_they_were_written() {
        let (numbers, mut bytes, mut at) = ([0, 31, 32, 1023, 1024, usize::MAX], Vec::new(), 0);
        numbers.iter().for_each(|&number| push_number(&mut bytes, number));
        assert!(bytes.iter().all(|byte| byte.is_ascii_graphic() && !b"\"\\".contains(byte)));
        assert!(bytes.iter().all(|&byte| byte > level(LEVELS - 1)));
        assert_eq!(numbers.map(|_| read_number(&bytes, &mut at)), numbers);
    }
}
