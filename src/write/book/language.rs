//! The language of a book, and the scripts and digits that it is written in.

use crate::base::language::fallbacks;
use crate::base::words::Words;
use crate::site::Site;

/// Each zero, and the languages that count from it by default in Unicode's CLDR.
const ZEROS: [(char, &str); 6] = [
    ('۰', "fa ks ps"),
    (
        '٠',
        "ckb sd ar-bh ar-dj ar-eg ar-er ar-il ar-iq ar-jo ar-km ar-kw ar-lb ar-mr ar-om ar-ps \
        ar-qa ar-sa ar-sd ar-so ar-ss ar-sy ar-td ar-ye",
    ),
    ('०', "mr ne sa"),
    ('০', "as bn"),
    ('༠', "dz"),
    ('၀', "my"),
];

/// What a language tag ends in to ask for Western digits.
const WESTERN_DIGITS: &str = "-nu-latn";

/// What a book is written in.
pub struct Language {
    /// Such as `pt-BR`.
    pub tag: String,
    /// The theme's words.
    pub words: Words,
    /// From zero to nine, unless they are the Western ones.
    pub digits: Option<Vec<char>>,
    pub is_right_to_left: bool,
}

impl Language {
    pub fn of(site: &Site) -> Self {
        let tag = match &*site.settings.language {
            "en" => language_of_titles(site).unwrap_or("en"),
            tag => tag,
        };
        let words = Words::new(tag, &site.settings.own_words);
        Self {
            tag: tag.into(),
            words,
            digits: digits(tag),
            is_right_to_left: site.settings.is_right_to_left(),
        }
    }

    /// A number such as `2.1` in the language's digits.
    pub fn numeral(&self, number: &str) -> String {
        let own = |c: char| Some(self.digits.as_ref()?[c.to_digit(10)? as usize]);
        number.chars().map(|c| own(c).unwrap_or(c)).collect()
    }

    /// A title that has lost its markup, ready to print. Among right-to-left words, the signs at
    /// the ends of code such as `Box<T>` or `--help` would change sides, so marks hold them there.
    pub fn title(&self, title: &str) -> String {
        const LEFT_TO_RIGHT: &str = "\u{200E}";

        if !self.is_right_to_left {
            return title.into();
        }
        let mut marked = String::new();
        for stretch in title.split_inclusive(|c: char| !c.is_ascii_graphic()) {
            let word = stretch.trim_end_matches(|c: char| !c.is_ascii_graphic());
            let is_latin = word.contains(|c: char| c.is_ascii_alphabetic());
            let mark = |is_code: bool| if is_latin && is_code { LEFT_TO_RIGHT } else { "" };
            let before = mark(word.starts_with(['-', '&', '*', '.', '#', '<', '$', '@', '_']));
            let after = mark(word.ends_with(['>', '!', '+', '#', ';']) || word.ends_with("()"));
            marked.extend([before, word, after, &stretch[word.len()..]]);
        }
        marked
    }
}

/// Whether `tag` is one of the languages in `list`, or a variety of one.
pub fn is_among(tag: &str, list: &str) -> bool {
    fallbacks(tag).iter().any(|tag| list.split(' ').any(|known| known == tag))
}

fn digits(tag: &str) -> Option<Vec<char>> {
    let &(zero, _) = ZEROS.iter().find(|(_, languages)| is_among(tag, languages))?;
    (!tag.ends_with(WESTERN_DIGITS)).then(|| (zero..).take(10).collect())
}

/// Chinese, Japanese or Korean, if most titles are in it. Such books often leave `language` at its
/// default, which would give them the wrong fonts and English words.
fn language_of_titles(site: &Site) -> Option<&'static str> {
    let pages = site.pages().len();
    let titles_in = |scripts: &[Writing]| {
        let is_in_scripts = |c| Writing::of(c).is_some_and(|script| scripts.contains(&script));
        let titles = (0..pages).map(|page| site.title(page));
        titles.filter(|title| !title.is_ascii() && title.contains(is_in_scripts)).count()
    };
    if titles_in(&[Writing::Hangul]) * 2 > pages {
        return Some("ko");
    }
    let is_most = titles_in(&[Writing::Han, Writing::Kana]) * 2 > pages;
    is_most.then(|| if titles_in(&[Writing::Kana]) > 0 { "ja" } else { "zh" })
}

/// A script that a book treats in a way of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Writing {
    Arabic,
    Han,
    Hangul,
    Kana,
}

impl Writing {
    pub fn of(c: char) -> Option<Self> {
        match c {
            '\u{600}'..='\u{6FF}' => Some(Self::Arabic),
            '\u{3040}'..='\u{30FF}' => Some(Self::Kana),
            '\u{3400}'..='\u{9FFF}' => Some(Self::Han),
            '\u{AC00}'..='\u{D7AF}' => Some(Self::Hangul),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_language_and_its_region_choose_the_digits() {
        let sevens = ["fa", "fa_IR", "ar-EG", "ar", "ar-MA", "fa-u-nu-latn", "en"]
            .map(|tag| super::digits(tag).map_or('7', |digits| digits[7]));
        assert_eq!(sevens, ['\u{6F7}', '\u{6F7}', '\u{667}', '7', '7', '7', '7']);
    }
}
