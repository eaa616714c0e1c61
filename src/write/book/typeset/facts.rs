//! Turns the book's settings into `site.typ`, the module that tells the style about the site.

use super::fonts::ScriptFonts;
use super::script::{Quoted, optional};
use crate::document::markdown;
use crate::write::book::Book;

/// The keys of the theme's words that a style can read.
const WORDS: [&str; 7] =
    ["contents", "part", "chapter", "book_version", "commit", "page_reference", "continued"];

/// The source of `site.typ`.
pub fn source(book: &Book, fonts: &ScriptFonts) -> String {
    let settings = &book.site.settings;
    let list = |texts: &[String]| {
        format!("({})", texts.iter().map(|text| format!("{},", Quoted(text))).collect::<String>())
    };
    let (language, region) = locale(&book.language.tag).unwrap_or(("en", None));
    let is_hex = |colour: &&str| {
        let digits = colour.strip_prefix('#').unwrap_or_default();
        matches!(digits.len(), 3 | 6) && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    let footer = settings.footer.as_deref().map(|html| markdown::parse_html(html).root.text());
    let footer = footer.map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
    let address = (!settings.url.is_empty()).then(|| settings.absolute_url(""));
    let digits = book.language.digits.as_ref().map(String::from_iter);
    let commit = book.commit.as_ref();
    let words =
        WORDS.map(|key| format!("{key}: {},", Quoted(book.language.words.get(key)))).concat();
    let facts = [
        ("title", optional(Some(&settings.title))),
        ("description", optional(settings.description.as_deref())),
        ("authors", list(&settings.authors)),
        ("version", optional(settings.version.as_deref())),
        ("license", optional(settings.license.as_deref())),
        ("commit", optional(commit.map(|commit| &*commit.hash))),
        ("date", optional(commit.map(|commit| &*commit.date))),
        ("footer", optional(footer.as_deref())),
        ("url", optional(address.as_deref())),
        ("language", optional(Some(language))),
        ("region", optional(region)),
        ("digits", optional(digits.as_deref())),
        ("right-to-left", book.language.is_right_to_left.to_string()),
        ("accent", optional(settings.accent.as_deref().filter(is_hex))),
        ("paper", optional(Some(&format!("{:?}", settings.paper).to_lowercase()))),
        ("fonts", list(&settings.fonts)),
        ("print", settings.print.to_string()),
        ("script", optional(fonts.main_script)),
        ("script-fonts", format!("(serif: {}, sans: {})", list(&fonts.serif), list(&fonts.sans))),
        ("words", format!("({words})")),
    ];
    format!("#let site = ({})", facts.map(|(name, value)| format!("{name}: {value},")).concat())
}

/// The language and the region in a tag such as `de-AT`, as far as Typst takes them.
pub fn locale(tag: &str) -> Option<(&str, Option<&str>)> {
    let is_code = |code: &&str, longest| {
        (2..=longest).contains(&code.len()) && code.bytes().all(|byte| byte.is_ascii_alphabetic())
    };
    // A single letter starts an extension, such as `-u-nu-latn`.
    let mut parts = tag.split(['-', '_']).take_while(|part| part.len() > 1);
    Some((parts.next().filter(|code| is_code(code, 3))?, parts.find(|code| is_code(code, 2))))
}
