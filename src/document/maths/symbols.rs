//! Turns the names of symbols, fonts, accents and units into characters and numbers.

use katex::spacing_data::MeasurementOwned;
use katex::stretchy::STRETCHY_CODE_POINT;
use katex::types::Mode;

use super::model::{Accent, Family, Typeface};
use super::parse::KATEX;

/// No length is greater than this many ems.
const LONGEST: f32 = 200.0;

/// The letters that Unicode had before its mathematical alphabets, which leave gaps for them.
const LETTERLIKE: [(Family, &str, &str); 3] = [
    (Family::Script, "BEFHILMRego", "ℬℰℱℋℐℒℳℛℯℊℴ"),
    (Family::Fraktur, "CHIRZ", "ℭℌℑℜℨ"),
    (Family::DoubleStruck, "CHNPQRZ", "ℂℍℕℙℚℝℤ"),
];

/// What a command or a character stands for.
pub fn glyph(name: &str, mode: Mode) -> String {
    let known = KATEX.symbols.get(mode, name).and_then(|symbol| symbol.replace);
    // KaTeX maps the mathematical alphabets back to ASCII, for the sake of its own fonts.
    let is_styled = name.starts_with(|c| ('\u{1D400}'..='\u{1D7FF}').contains(&c));
    known.filter(|_| !is_styled).map_or_else(|| name.into(), String::from)
}

/// The character that fonts can stretch for a delimiter, or `None` for `.`.
pub fn delimiter(name: &str) -> Option<char> {
    match glyph(name, Mode::Math).chars().next()? {
        '.' => None,
        '<' => Some('⟨'),
        '>' => Some('⟩'),
        '∣' => Some('|'),
        '∥' => Some('‖'),
        other => Some(other),
    }
}

/// The arrow or brace of a command that stretches one.
pub fn stretchy(command: &str) -> Option<char> {
    STRETCHY_CODE_POINT.get(command.strip_prefix('\\')?)?.chars().next()
}

pub fn accent(command: &str, is_above: bool) -> Option<Accent> {
    let (mark, combining) = match command.strip_prefix('\\')? {
        "grave" | "`" => ('`', '\u{300}'),
        "acute" | "'" => ('´', '\u{301}'),
        "hat" | "widehat" | "^" => ('ˆ', '\u{302}'),
        "tilde" | "widetilde" | "~" => ('˜', '\u{303}'),
        "bar" | "=" => ('¯', '\u{304}'),
        "breve" | "u" => ('˘', '\u{306}'),
        "dot" | "." => ('˙', '\u{307}'),
        "ddot" | "\"" => ('¨', '\u{308}'),
        "mathring" | "r" => ('˚', '\u{30A}'),
        "H" => ('˝', '\u{30B}'),
        "check" | "widecheck" | "v" => ('ˇ', '\u{30C}'),
        "c" => ('¸', '\u{327}'),
        "utilde" => ('˜', '\u{330}'),
        "textcircled" => ('◯', '\u{20DD}'),
        "vec" | "overrightarrow" => ('→', '\u{20D7}'),
        "overleftarrow" => ('←', '\u{20D6}'),
        "overleftrightarrow" => ('↔', '\u{20E1}'),
        _ => {
            return Some(Accent {
                mark: stretchy(command)?,
                combining: None,
                is_wide: true,
                is_above,
            });
        }
    };
    let is_wide = !is_above || command.starts_with(r"\wide") || command.starts_with(r"\over");
    Some(Accent { mark, combining: Some(combining), is_wide, is_above: is_above && mark != '¸' })
}

/// The typeface of a font such as `mathbf`, or `None` for the usual mix of italic and upright.
pub fn typeface(font: &str) -> Option<Typeface> {
    let family = match font {
        "mathnormal" => return None,
        "mathsf" | "mathsfit" => Family::Sans,
        "mathtt" => Family::Mono,
        "mathcal" | "mathscr" => Family::Script,
        "mathfrak" => Family::Fraktur,
        "mathbb" => Family::DoubleStruck,
        _ => Family::Serif,
    };
    let is_bold = matches!(font, "mathbf" | "boldsymbol");
    Some(Typeface { family, is_bold, is_italic: font.ends_with("it") || font == "boldsymbol" })
}

impl Typeface {
    /// `c` in the matching mathematical alphabet, which is all that MathML Core has for a font.
    pub fn letter(self, c: char) -> char {
        let Self { family, is_bold, is_italic } = self;
        let earlier = LETTERLIKE
            .iter()
            .filter(|(of, ..)| *of == family)
            .find_map(|(_, plain, styled)| styled.chars().nth(plain.find(c)?));
        // Each alphabet of a script follows the last, so its number gives its place.
        let weight = u32::from(is_bold) + 2 * u32::from(is_italic);
        let latin = match family {
            Family::Serif => weight.checked_sub(1),
            Family::Script => Some(3),
            Family::Fraktur => Some(5),
            Family::DoubleStruck => Some(6),
            Family::Sans => Some(8 + weight),
            Family::Mono => Some(12),
        };
        let digits = match family {
            Family::DoubleStruck => Some(1),
            Family::Sans => Some(2 + u32::from(is_bold)),
            Family::Mono => Some(4),
            _ => is_bold.then_some(0),
        };
        let greek = weight.checked_sub(1);
        let after = |first: char| u32::from(c) - u32::from(first);
        let code = match c {
            'h' if latin == Some(1) => Some(u32::from('ℎ')),
            'A'..='Z' => latin.map(|n| 0x1D400 + 52 * n + after('A')),
            'a'..='z' => latin.map(|n| 0x1D41A + 52 * n + after('a')),
            '0'..='9' => digits.map(|n| 0x1D7CE + 10 * n + after('0')),
            'Α'..='Ω' => greek.map(|n| 0x1D6A8 + 58 * n + after('Α')),
            '∇' => greek.map(|n| 0x1D6C1 + 58 * n),
            'α'..='ω' => greek.map(|n| 0x1D6C2 + 58 * n + after('α')),
            _ => ("∂ϵϑϰϕϱϖ".chars().zip(0..).find(|&(variant, _)| variant == c).zip(greek))
                .map(|((_, index), n)| 0x1D6DB + 58 * n + index),
        };
        earlier.or(code.and_then(char::from_u32)).unwrap_or(c)
    }
}

/// A length in ems of ten points.
pub fn ems(length: &MeasurementOwned) -> f32 {
    let per_unit = match &*length.unit {
        "em" => 1.0,
        "ex" => 0.431,
        "mu" => 1.0 / 18.0,
        "pc" => 1.2,
        "cc" | "nc" => 1.28,
        "dd" | "nd" => 0.107,
        "mm" => 0.2845,
        "cm" => 2.845,
        "in" => 7.227,
        "sp" => 0.1 / 65536.0,
        _ => 0.1,
    };
    (length.number as f32 * per_unit).clamp(-LONGEST, LONGEST)
}
