//! The language of a book, and the theme's words in it.

use std::ops::RangeInclusive;

use crate::base::words::Words;
use crate::site::Site;

/// The words of a site's book, which are in its [`language`].
pub fn of(site: &Site) -> Words {
    Words::new(language(site), &site.settings.own_words)
}

/// The language of a site's book. One that is left at English, but whose titles are mostly Chinese,
/// Japanese or Korean, is in that language.
pub fn language(site: &Site) -> &str {
    let titles =
        || (0..site.pages().len()).map(|page| site.title(page)).filter(|title| !title.is_ascii());
    let count = |letters: RangeInclusive<char>| {
        titles().filter(|title| title.contains(|c| letters.contains(&c))).count()
    };
    let is_most = |count: usize| count * 2 > site.pages().len();
    match &*site.settings.language {
        "en" if is_most(count('\u{AC00}'..='\u{D7AF}')) => "ko",
        "en" if is_most(count('\u{3040}'..='\u{9FFF}')) => {
            if count('\u{3040}'..='\u{30FF}') > 0 {
                "ja"
            } else {
                "zh"
            }
        }
        language => language,
    }
}

/// The first part of a language tag in lower case, or `zh-hant` for traditional Chinese.
#[cfg(feature = "pdf")]
pub fn written_language(tag: &str) -> String {
    let tags = crate::base::language::fallbacks(tag);
    tags.iter().find(|tag| *tag == "zh-hant").or(tags.last()).cloned().unwrap_or_default()
}
