//! Guesses how wide text will be, and says where it can break.
//!
//! The script is written before any font is seen. Widths are in ems of the running text.

/// The width of a line in ems, a little under what the default style has.
pub const MEASURE: f32 = 38.0;

/// The same on a sheet that is turned on its side.
pub const WIDE_MEASURE: f32 = 59.0;

/// A word this many ems wide may break at its punctuation even if it would fit on a line.
pub const LONG_WORD: f32 = 13.0;

/// Whether a long word may break between these two characters, whatever room it has.
pub fn is_after_punctuation(previous: char, c: char) -> bool {
    ":/.,(<=&?".contains(previous) && c.is_alphabetic()
}

/// Whether a line can break after `c` without help, as it can anywhere in a script without spaces.
pub fn is_break(c: char) -> bool {
    matches!(c, ' ' | '\n' | '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}') || is_wide(c)
}

/// Whether `c` is as wide as it is high, as ideographs and emoji are.
pub fn is_wide(c: char) -> bool {
    matches!(c, '\u{2E80}'..='\u{D7AF}' | '\u{F900}'..='\u{FAFF}' | '\u{FF00}'..='\u{FF60}')
        || c >= '\u{1F000}'
}

/// A generous guess at the ems that text takes, whether as prose or as code.
pub fn width(text: &str) -> f32 {
    text.chars().map(char_width).sum()
}

pub fn char_width(c: char) -> f32 {
    match c {
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 0.85,
        'A'..='Z' => 0.66,
        _ if c.is_ascii() => 0.5,
        _ if unicode_normalization::char::is_combining_mark(c) => 0.0,
        _ if is_wide(c) => 1.0,
        _ => 0.6,
    }
}
