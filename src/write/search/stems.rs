//! Finds the stem that a word shares with its other forms, in a site's language.
//!
//! The browser has no stemmer that could disagree with this one. It reads a word's stem from the
//! index, and takes a word that the site lacks for a form of the stem that it starts with.

use std::borrow::Cow;

use frostem::{Algorithm, Stemmer};

use super::words::is_unspaced;

/// In these languages, a word in Latin letters is most likely English.
const OTHER_ALPHABETS: [&str; 6] = ["ar", "el", "fa", "hi", "ru", "uk"];

/// The stemmers of one site.
pub struct Stems {
    ascii: Stemmer,
    other: Option<Stemmer>,
}

impl Stems {
    /// For a language tag such as `pt-BR`.
    pub fn new(language: &str) -> Self {
        let language = primary(language);
        let name = if matches!(&*language, "nb" | "nn") { "no" } else { &language };
        let other = Stemmer::try_from_name(name).ok();
        let own = other.filter(|_| !OTHER_ALPHABETS.contains(&name));
        Self { ascii: own.unwrap_or(Algorithm::English.into()), other }
    }

    /// The stem of a term, if it is a word of three letters or more.
    pub fn of<'a>(&self, term: &'a str) -> Option<Cow<'a, str>> {
        let is_letter = |c: char| match c.is_ascii() {
            true => c.is_ascii_lowercase(),
            false => !is_unspaced(c),
        };
        if term.chars().nth(2).is_none() || !term.chars().all(is_letter) {
            return None;
        }
        let stemmer = if term.is_ascii() { Some(self.ascii) } else { self.other };
        Some(stemmer.map_or(term.into(), |stemmer| stemmer.stem(term)))
    }
}

/// The language of a tag, without its region or script.
pub fn primary(tag: &str) -> String {
    tag.split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_has_its_own_stems() {
        for (language, word, stem) in [
            ("en-GB", "configuring", Some("configur")),
            ("de", "temperaturen", Some("temperatur")),
            ("nb", "ovnene", Some("ovn")),
            ("ru", "горячий", Some("горяч")),
            ("ru", "kilns", Some("kiln")),
            ("zh-Hans", "kilns", Some("kiln")),
            ("ja", "печи", Some("печи")),
            ("en", "set_heats", None),
            ("en", "as", None),
        ] {
            assert_eq!(Stems::new(language).of(word).as_deref(), stem, "{language}");
        }
    }
}
