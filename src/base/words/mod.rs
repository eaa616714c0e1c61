//! The words that trifold itself puts into pages, scripts and the book.
//!
//! A language tag and a site's [`OwnWord`]s go in, and [`Words`] that have every key come out. Each
//! is plain text, which whoever prints it escapes. `{name}` in one is a blank to fill.
//!
//! A key such as `results_few` is the form of `results` for one of Unicode's plural categories.

#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::base::language;

macro_rules! tables {
    ($($tag:literal)*) => { &[$(($tag, include_str!(concat!("tables/", $tag, ".txt")))),*] };
}

/// Each language's lines of `key = text`.
const TABLES: &[(&str, &str)] = tables!(
    "ar" "de" "en" "es" "fa" "fr" "he" "it" "ja" "ko" "nl" "pl" "pt" "ru" "tr" "uk" "zh" "zh-hant"
);

/// The plural categories that a word with a `{count}` may have forms for. The word itself serves
/// for the rest.
const FORMS: [&str; 5] = ["zero", "one", "two", "few", "many"];

static ENGLISH: LazyLock<Words> = LazyLock::new(|| Words::new("en", &[]));

/// The words of one site. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Words(Arc<Table>);

#[derive(Debug)]
struct Table {
    texts: HashMap<Cow<'static, str>, Cow<'static, str>>,
    /// The language that was built in, whatever the site has changed.
    built_in: &'static str,
    /// The language of the words that have plural forms.
    counts_in: String,
    digest: Digest,
}

/// A word that a site gives for one language.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct OwnWord {
    /// In lower case.
    language: String,
    key: String,
    text: String,
}

impl Words {
    /// Each word is taken from the closest language that has it, which may be English.
    pub fn new(tag: &str, own: &[OwnWord]) -> Self {
        let mut tags = language::fallbacks(tag);
        let find = |(index, tag): (usize, &String)| {
            TABLES.iter().find(|table| table.0 == tag).map(|table| (index, table))
        };
        tags.push("en".into());
        let (closest, &(built_in, table)) =
            tags.iter().enumerate().find_map(find).unwrap_or((0, &TABLES[0]));
        let mut texts: HashMap<Cow<str>, Cow<str>> =
            rows(table).map(|(key, text)| (key.into(), text.into())).collect();
        let (mut counts_in, mut digest) = (built_in, Digest::of(built_in));
        for tag in tags[..=closest].iter().rev() {
            let given = || own.iter().filter(|word| word.language == *tag);
            // A new word would not agree with the old one's plural forms.
            for word in given().filter(|word| is_counted(&word.text) || is_form(&word.key)) {
                if !is_form(&word.key) {
                    FORMS
                        .iter()
                        .for_each(|form| _ = texts.remove(&*format!("{}_{form}", word.key)));
                }
                counts_in = tag.as_str();
            }
            for word in given() {
                texts.insert(word.key.clone().into(), word.text.clone().into());
                digest = digest.and(Digest::of(word));
            }
        }
        Self(Arc::new(Table { texts, built_in, counts_in: counts_in.into(), digest }))
    }

    /// The word with this key, if there is such a key.
    pub fn find(&self, key: &str) -> Option<&str> {
        self.0.texts.get(key).map(|text| &**text)
    }

    /// The word with a key that is known to exist.
    pub fn get(&self, key: &'static str) -> &str {
        debug_assert!(self.find(key).is_some(), "no word has the key `{key}`");
        self.find(key).unwrap_or(key)
    }

    /// A word that has one blank, with `value` in it.
    pub fn with(&self, key: &'static str, value: &str) -> String {
        parts(self.get(key)).flat_map(|(text, blank)| [text, blank.map_or("", |_| value)]).collect()
    }

    /// The forms that a word has, by plural category.
    pub fn forms(&self, key: &str) -> impl Iterator<Item = (&'static str, &str)> {
        FORMS.into_iter().filter_map(move |form| Some((form, self.find(&format!("{key}_{form}"))?)))
    }

    /// The language whose rules choose among [`forms`](Self::forms), without a script or a region.
    pub fn counts_in(&self) -> &str {
        self.0.counts_in.split('-').next().unwrap_or_default()
    }

    pub fn is_english(&self) -> bool {
        self.0.built_in == "en"
    }
}

impl Default for Words {
    fn default() -> Self {
        ENGLISH.clone()
    }
}

impl PartialEq for Words {
    fn eq(&self, other: &Self) -> bool {
        self.0.digest == other.0.digest
    }
}

impl Hash for Words {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.digest.hash(state);
    }
}

impl OwnWord {
    /// Fails unless `tag` is one, the key is known, and the text has the blanks of the English.
    pub fn new(tag: &str, key: &str, text: &str) -> Result<Self> {
        let language = language::fallbacks(tag).swap_remove(0);
        let primary = language.split('-').next().unwrap_or_default();
        if !(2..=3).contains(&primary.len())
            || !primary.bytes().all(|byte| byte.is_ascii_lowercase())
        {
            let fault = Diagnostic::error(format!("`{tag}` is not a language tag"));
            return Err(fault.hint("write one such as `de` or `pt-BR`"));
        }
        let Some(english) = ENGLISH.find(without_form(key)) else {
            let fault = Diagnostic::error(format!("the theme has no word `{key}`"))
                .hint("the manual's page on the theme's words lists them all");
            let mut keys: Vec<_> = ENGLISH.0.texts.keys().map(|key| &**key).collect();
            keys.sort_unstable();
            return Err(fault.suggest(key, keys));
        };
        // "One result" needs no number.
        let may_lack_count = is_form(key) && blanks(text).is_empty();
        if blanks(text) != blanks(english) && !may_lack_count {
            let fault = Diagnostic::error(format!(
                "`{key}` must have the same `{{blanks}}` as the English"
            ));
            return Err(fault.hint(format!("that is \"{english}\"")));
        }
        Ok(Self { language, key: key.into(), text: text.into() })
    }
}

/// A word in pieces: some text, and the name of the blank that follows it.
pub fn parts(word: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    word.split_inclusive('}').map(|piece| {
        match piece.strip_suffix('}').and_then(|open| open.rsplit_once('{')) {
            Some((text, blank)) => (text, Some(blank)),
            None => (piece, None),
        }
    })
}

/// The names of a word's blanks, sorted.
fn blanks(word: &str) -> Vec<&str> {
    let mut names: Vec<_> = parts(word).filter_map(|(_, blank)| blank).collect();
    names.sort_unstable();
    names
}

fn is_counted(word: &str) -> bool {
    word.contains("{count}")
}

/// The key that this one is a plural form of, or else itself.
fn without_form(key: &str) -> &str {
    match key.rsplit_once('_') {
        Some((stem, form))
            if FORMS.contains(&form) && ENGLISH.find(stem).is_some_and(is_counted) =>
        {
            stem
        }
        _ => key,
    }
}

fn is_form(key: &str) -> bool {
    without_form(key) != key
}

fn rows(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.lines().filter_map(|line| line.split_once(" = "))
}
