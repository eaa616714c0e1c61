//! The properties of the readers of small files, each of which is given the whole text.

use std::path::Path;

use crate::base::value::Yaml;
use crate::base::words::{OwnWord, Words};
use crate::document::maths;
use crate::read::{self, Manuscript};
use crate::write::{search, web};

pub fn all(text: &str) {
    table(text);
    front_matter(text);
    summary(text);
    own_word(text);
    read::exercise_variable(text);
    maths::exercise_script(text);
    web::exercise(text);
    search::split_words(text, |word, _| assert!(!word.is_empty() && str::from_utf8(word).is_ok()));
    #[cfg(feature = "cli")]
    cargo_manifest(text);
}

/// Any text is a table or an error with a line, and in quotes it is one cell.
fn table(text: &str) {
    let read = |text: &str| read::exercise_records(text, ',', Path::new("a.csv"));
    if let Err(fault) = read(text) {
        assert!(fault.location.is_some_and(|place| place.line.is_some()));
    }
    let quoted = read(&format!("a,b\n1,\"{}\"\n", text.replace('"', "\"\""))).expect("a table");
    assert_eq!(quoted.items()[0].get("b").as_str().unwrap_or_default(), text);
}

/// Front matter is a map, or an error with a line. It is never taken from a text without a fence.
fn front_matter(text: &str) {
    for yaml in [Yaml::V1_1, Yaml::V1_2] {
        match Manuscript::split("a.md", &Path::new("a.md").into(), text.into(), yaml) {
            Ok(page) if page.front_matter.is_nil() => {}
            Ok(page) => {
                assert!(text.starts_with("---") || text.starts_with("+++"));
                for (key, value) in page.front_matter.as_map().expect("a map") {
                    assert!(page.locate(key).line <= Some(text.lines().count()));
                    assert!(page.spell(key, value).is_none_or(|text| !text.trim().is_empty()));
                }
            }
            Err(fault) => assert!(fault.location.is_some() && fault.hint.is_some(), "{fault}"),
        }
    }
}

/// The items come in the order of their lines, and a number extends that of its parent.
fn summary(text: &str) {
    let items = read::exercise_summary(text, Path::new("SUMMARY.md"), &mut Vec::new());
    let mut open = vec![(&items, 1, "")];
    while let Some((items, first_line, prefix)) = open.pop() {
        assert!(items.is_sorted_by_key(|item| item.line));
        for item in items {
            let number = item.number.as_deref().unwrap_or(prefix);
            assert!(item.line >= first_line && number.starts_with(prefix), "{item:?}");
            open.push((&item.children, item.line, number));
        }
    }
}

/// The lines are a language, a key and a word. If the word is accepted, that language has it.
fn own_word(text: &str) {
    let (tag, rest) = super::two(text);
    let (key, word) = super::two(rest);
    let own = OwnWord::new(tag, key, word).ok();
    let words = Words::new(tag, own.as_slice());
    assert!(own.is_none() || words.find(key) == Some(word));
    assert!(words.with("listing", text).contains(text));
}

/// Adding the dependency to a `Cargo.toml` keeps each line that it had.
#[cfg(feature = "cli")]
fn cargo_manifest(text: &str) {
    let manifest = crate::cli::init::manifest::Manifest::parse("Cargo.toml".into(), text.into());
    if let Some(edited) =
        manifest.ok().and_then(|manifest| manifest.with_dependency("trifold = '1'"))
    {
        let mut lines = edited.lines();
        assert!(text.lines().all(|old| lines.any(|new| new == old)), "{edited}");
    }
}
