//! The theme's words follow the site's language, and stay text wherever they are put.

use crate::harness::Site;

const PAGE: &str = "# Ofen\n\n## Eins\n\n> [!WARNING]\n> Heiß.[^a]\n\n> [!hint]\n> Kalt.\n\n## Zwei\n\n\
                    - [x] Ton\n\n```rust,panics\nf();\n```\n\n[^a]: Sehr.\n";

fn site(settings: &str) -> Site {
    Site::plain()
        .file("trifold.toml", settings)
        .file("index.md", PAGE)
        .file("glasur.md", "# Glasur\n")
}

#[test]
fn pages_scripts_and_the_book_follow_the_language() {
    let built =
        site("language = 'de-AT'\n[redirects]\n'alt.html' = '/glasur.html'").build().clean();
    let in_page = [
        ">Weiter<",
        ">Auf dieser Seite<",
        "\"Suchen\"",
        "Warnung<",
        "Tipp<",
        "\"Erledigt\"",
        "\"Löst eine Panic aus\"",
        "\"Zurück zu Verweis 1\"",
    ];
    for (file, words) in [
        ("_site/index.html", &in_page[..]),
        ("_site/404.html", &["<title>Seite nicht gefunden"]),
        ("_site/alt.html", &["verschoben: <a href=\"glasur.html\">Glasur</a>."]),
        ("_site-offline/assets/trifold/site.js", &["\"Kopiert\""]),
        ("_site/assets/trifold/search.js", &["\"one\":\"{count} Ergebnis\""]),
        ("_site-pdf/book.html", &[">Inhalt<", "Warnung<"]),
    ] {
        let text = built.read(file);
        words.iter().for_each(|word| assert!(text.contains(word), "{word} in {file}"));
    }
    assert!(built.holding("themeWord").is_empty());
}

#[test]
fn a_sites_own_words_stay_text_and_are_never_stale() {
    let site = site("");
    site.build().clean();
    let keys = ["next", "menu", "permalink", "warning", "copy", "contents", "panics", "done"];
    let words: String = keys.map(|key| format!("{key} = '</script><b>\"*x*\\'\n")).concat();
    site.write("trifold.toml", format!("[words.en]\n{words}moved_to = '<b>{{link}}'\n"));
    let built = site.build().clean();
    assert!(!built.holding("</script><b>").iter().any(|file| file.ends_with(".html")));
    assert!(built.read("_site/index.html").contains("<small>&lt;/script&gt;&lt;b&gt;&quot;*x*\\<"));
    assert!(built.read("_site/assets/trifold/site.js").contains(r#"\"*x*\\""#));
    built.assert_same(&site.build_afresh());
}

#[test]
fn a_value_keeps_its_direction_among_right_to_left_words() {
    let footer = "{{ say('old_version', version='1.0-<b>') }}";
    let built = site("language = 'he'").file("_theme/partials/footer.html", footer).build().clean();
    assert!(built.read("_site/index.html").contains("\u{2068}1.0-&lt;b&gt;\u{2069}"));
}

#[test]
fn a_wrong_word_is_an_error_with_its_line() {
    for (words, parts) in [
        ("[words.de]\nnext = 'a'\n[words.fr]\nnetx = 'a'", ["trifold.toml:4", "no word `netx`"]),
        (
            "[words.de]\npart = 'a {number}'\n[words.fr]\npart = 'a {n}'",
            ["trifold.toml:4", "blanks"],
        ),
        ("[words.german]\nnext = 'a'", ["trifold.toml:2", "not a language tag"]),
        ("[words]\nnext = 'a'", ["trifold.toml:1", "for each language"]),
    ] {
        site(words).build().fails(&parts);
    }
    let site = site("").file("_theme/partials/footer.html", "\n{{ say('netx') }}");
    site.build().fails(&["footer.html:2", "no word `netx`"]);
}
