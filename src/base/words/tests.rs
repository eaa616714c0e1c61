use std::collections::BTreeSet;

use super::*;

fn own(words: &[(&str, &str, &str)]) -> Vec<OwnWord> {
    words.iter().map(|(tag, key, text)| OwnWord::new(tag, key, text).unwrap()).collect()
}

#[test]
fn each_language_has_the_keys_and_the_blanks_of_english() {
    let keys = |table| rows(table).map(|row| row.0).filter(|key| !is_form(key)).collect::<Vec<_>>();
    let english = keys(include_str!("tables/en.txt"));
    assert_eq!(english.len(), BTreeSet::from_iter(&english).len());
    for (tag, table) in TABLES {
        assert_eq!(keys(table), english, "{tag}");
        assert!(language::native_name(tag).is_some(), "{tag}");
        for (key, text) in rows(table) {
            assert!(!text.is_empty() && text == text.trim(), "{tag}: {key}");
            assert_eq!(OwnWord::new(tag, key, text).err(), None, "{tag}");
        }
    }
}

#[test]
fn a_tag_gets_the_closest_language() {
    let next = ["pt-BR", "zh_CN", "zh-TW", "zh-Hans-HK", "DE", "fi", ""]
        .map(|tag| Words::new(tag, &[]).get("next").to_owned());
    assert_eq!(next, ["Próxima", "下一页", "下一頁", "下一页", "Weiter", "Next", "Next"]);
}

#[test]
fn a_sites_words_win_in_their_language_alone() {
    let own = own(&[
        ("pt-PT", "next", "Seguinte"),
        ("pt", "next", "Depois"),
        ("pt", "copy", "Levar"),
        ("en", "menu", "Pages"),
        ("zh", "menu", "页"),
    ]);
    let words = |tag| ["next", "copy", "menu"].map(|key| Words::new(tag, &own).get(key).to_owned());
    assert_eq!(words("pt-PT"), ["Seguinte", "Levar", "Menu"]);
    assert_eq!(words("fi"), ["Next", "Copy", "Pages"]);
    assert_eq!(words("zh-TW"), ["下一頁", "複製", "選單"]);
    assert_ne!(Words::new("pt", &own), Words::new("pt", &[]));
}

#[test]
fn plural_forms_go_with_their_word_and_its_language() {
    let forms = |words: Words| {
        format!("{} {:?}", words.counts_in(), Vec::from_iter(words.forms("results")))
    };
    assert_eq!(forms(Words::new("lt", &[])), r#"en [("one", "{count} result")]"#);
    let own =
        own(&[("lt", "results_few", "{count} rezultatai"), ("lt", "results", "{count} rezultatų")]);
    assert_eq!(forms(Words::new("lt-LT", &own)), r#"lt [("few", "{count} rezultatai")]"#);
}

#[test]
fn a_value_is_not_searched_for_blanks() {
    assert_eq!(Words::new("ja", &[]).with("chapter", "{number}"), "第{number}章");
}
