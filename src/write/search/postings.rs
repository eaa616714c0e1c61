//! Writes numbers and postings as letters, so that they can stand in a string without escapes.
//!
//! A posting says that a passage holds a term. It is a step and then a weight. An even step is
//! twice the distance to a passage on the same page. An odd one is twice the distance to a page,
//! plus one, and the number of the passage follows it.

/// A number is written in digits of five bits, the lowest first. These stand for a zero that is
/// the last digit and for one that is not.
const LAST_DIGIT: u8 = b'0';
const OTHER_DIGIT: u8 = b']';

/// Stands for a weight of zero.
const WEIGHT: u8 = b'(';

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

/// Appends a weight, which is less than 48.
pub fn push_weight(out: &mut Vec<u8>, weight: u8) {
    out.push(WEIGHT + weight);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_they_were_written() {
        let (numbers, mut bytes, mut at) = ([0, 31, 32, 1023, 1024, usize::MAX], Vec::new(), 0);
        numbers.iter().for_each(|&number| push_number(&mut bytes, number));
        assert!(bytes.iter().all(|byte| byte.is_ascii_graphic() && !b"\"\\".contains(byte)));
        assert_eq!(numbers.map(|_| read_number(&bytes, &mut at)), numbers);
    }
}
