//! Turns a term into the letters that an index in some language sorts it by.
//!
//! Letters go by their code points, without case or accents, except where a table here says
//! otherwise. For ideographs that is the order of their radicals and strokes.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::language::{Writing, is_among};

/// By language: runs of letters in their order, with `, ` between the runs. The first of a run has
/// its usual place, and the others follow it directly. `ä=æ` are two spellings of one letter.
const ORDERS: [(&str, &str); 17] = [
    ("ar", "ب ت=ة, و ي=ى"),
    ("cs", "c č, h ch, r ř, s š, z ž"),
    ("da nb nn no", "z æ=ä ø=ö å=aa"),
    ("es", "n ñ"),
    ("et", "s š z ž, w õ ä ö ü"),
    ("fa", "ء آ, ب پ, ج چ, ز ژ, ق ک=ك گ, ن و ه=ة ی=ي=ى"),
    ("fi sv", "z å ä=æ ö=ø"),
    ("he", "י כ=ך, ל מ=ם נ=ן, ע פ=ף צ=ץ"),
    ("hr", "c č ć, d dž đ, l lj, n nj, s š, z ž"),
    ("hu", "c cs, g gy, l ly, n ny, o ö=ő, s sz, t ty, u ü=ű, z zs"),
    ("pl", "a ą, c ć, e ę, l ł, n ń, o ó, s ś, z ź ż"),
    ("ro", "a ă â, i î, s ș=ş, t ț=ţ"),
    ("be bg ru", "и й"),
    ("sk", "a ä, c č, h ch, o ô, r ř, s š, z ž"),
    ("sl", "c č ć, d đ, s š, z ž"),
    ("tr", "c ç, g ğ, h ı, o ö, s ş, u ü"),
    ("uk", "г ґ, е є, и і ї й"),
];

/// Letters that are variants of others, although Unicode does not take them apart.
const VARIANTS: [(char, &str); 8] = [
    ('ß', "ss"),
    ('æ', "ae"),
    ('œ', "oe"),
    ('ø', "o"),
    ('ł', "l"),
    ('đ', "d"),
    ('ı', "i"),
    ('ς', "σ"),
];

/// The consonants that start a Korean syllable, from U+1100 on, in the forms that can stand alone.
const KOREAN_INITIALS: &str = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ";

/// A letter's place in the alphabet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Letter {
    /// The letter itself, or the first of its run in [`ORDERS`].
    base: char,
    /// How far it is after `base`, and its first spelling.
    after: Option<(usize, &'static str)>,
}

/// The order of one language's letters.
pub struct Alphabet {
    /// Each spelling of the letters that the language puts in a place of its own.
    own: Vec<(&'static str, Letter)>,
    /// Whether `I` is the capital of `ı`, and `İ` that of `i`.
    has_dotless_i: bool,
}

impl Alphabet {
    pub fn of(language: &str) -> Self {
        let order = ORDERS.iter().find(|(languages, _)| is_among(language, languages));
        let mut own = Vec::new();
        for run in order.iter().flat_map(|(_, runs)| runs.split(", ")) {
            let base = run.chars().next().unwrap_or_default();
            for (distance, spellings) in run.split(' ').enumerate().skip(1) {
                let after = spellings.split('=').next().map(|first| (distance, first));
                own.extend(spellings.split('=').map(|spelling| (spelling, Letter { base, after })));
            }
        }
        Self { own, has_dotless_i: is_among(language, "tr") }
    }

    /// A term's letters, without the punctuation before them, so that `--Éclat` is under E.
    pub fn spell(&self, term: &str) -> Vec<Letter> {
        let term = term.trim_start_matches(|c: char| !c.is_alphanumeric()).nfc();
        let term = term.map(|c| if self.has_dotless_i && c == 'I' { 'ı' } else { c });
        let term: String = term.flat_map(char::to_lowercase).collect();
        let (mut letters, mut rest) = (Vec::new(), &*term);
        while let Some(c) = rest.chars().next() {
            match self.own.iter().find(|(spelling, _)| rest.starts_with(spelling)) {
                Some(&(spelling, letter)) => {
                    letters.push(letter);
                    rest = &rest[spelling.len()..];
                }
                None => {
                    letters.extend(plain(c).into_iter().map(|base| Letter { base, after: None }));
                    rest = &rest[c.len_utf8()..];
                }
            }
        }
        letters
    }

    /// What stands over the terms that start with a letter. Nothing does for a digit, a symbol or
    /// an ideograph.
    pub fn heading(&self, Letter { base, after }: Letter) -> Option<String> {
        if let Some((_, spelling)) = after {
            let mut letters = spelling.chars();
            return Some(letters.next()?.to_uppercase().chain(letters).collect());
        }
        match base {
            'i' if self.has_dotless_i => Some("İ".into()),
            'ᄀ'..='ᄒ' => KOREAN_INITIALS.chars().nth(base as usize - 0x1100).map(Into::into),
            _ if !base.is_alphabetic() || Writing::of(base) == Some(Writing::Han) => None,
            _ => Some(base.to_uppercase().collect()),
        }
    }
}

/// A small letter without its accents, and with hiragana for katakana.
fn plain(c: char) -> Vec<char> {
    const TO_HIRAGANA: u32 = 'ァ' as u32 - 'ぁ' as u32;

    if let Some((_, letters)) = VARIANTS.iter().find(|(variant, _)| *variant == c) {
        return letters.chars().collect();
    }
    let hiragana = |c: char| match c {
        'ァ'..='ヶ' => char::from_u32(c as u32 - TO_HIRAGANA).unwrap_or(c),
        _ => c,
    };
    c.nfd().filter(|&c| !is_combining_mark(c)).map(hiragana).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_has_its_own_order_and_headings() {
        for (language, sorted, headings) in [
            ("en", "1 ära ash --Éclat Łódź øre zinc 窯", "- A A E L O Z -"),
            ("de", "Maß Mast Öfen Ofenbau", "M M O O"),
            ("sv-FI", "ask zink ås Ära ös", "A Z Å Ä Ö"),
            ("nb", "zink ære øre Aalborg ås", "Z Æ Ø Å Å"),
            ("es", "nube ñame oro", "N Ñ O"),
            ("cs", "cukr čaj hrnec Chata ikona", "C Č H Ch I"),
            ("tr", "hız Isı ışık iğne İz", "H I I İ İ"),
            ("ru", "ёж ель ил йод", "Е Е И Й"),
            ("uk", "гук ґанок єнот іл їжак йод", "Г Ґ Є І Ї Й"),
            ("fa", "آب ابر بام پل تب كار کوره گل لب وام هوا یخ", "آ ا ب پ ت ک ک گ ل و ه ی"),
            ("ja", "かま ガラス きじ", "か か き"),
            ("ko", "가마 나무 흙", "ㄱ ㄴ ㅎ"),
        ] {
            let alphabet = Alphabet::of(language);
            let terms: Vec<_> = sorted.split(' ').map(|term| alphabet.spell(term)).collect();
            assert!(terms.is_sorted(), "{language}");
            let found = terms.iter().map(|term| alphabet.heading(term[0]).unwrap_or("-".into()));
            assert_eq!(found.collect::<Vec<_>>().join(" "), headings);
        }
    }
}
