//! Ordinary files just work, however they were saved.

use crate::harness::Site;

#[test]
fn byte_order_marks_and_line_endings_change_nothing() {
    let page = "---\ntitle: Glaze\n---\n## Mixing\n```rust\n# a\nb\n```\n{{#include part.txt}}\n";
    let formats: [&[(&str, &str)]; 3] = [
        &[
            ("trifold.toml", "title = \"T\"\n"),
            ("_book.yml", "parts:\n  - title: P\n    page: /\n"),
        ],
        &[("_config.yml", "title: T\n")],
        &[("book.toml", "[book]\nsrc = \".\"\n"), ("SUMMARY.md", "# Summary\n- [A](a.md)\n")],
    ];
    let savings: [fn(&str) -> String; 4] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| text.trim_end().into(),
    ];
    for settings in formats {
        let builds = savings.map(|save| {
            let page = if settings[0].0 == "_config.yml" {
                page.replace("{{#include", "{% include_relative").replace("}}", " %}")
            } else {
                page.into()
            };
            let site = Site::plain().file("a.md", save(&page)).file("part.txt", save("Stir.\n"));
            let mut files = settings
                .iter()
                .fold(site, |site, (path, text)| site.file(path, save(text)))
                .build()
                .clean()
                .files();
            files.retain(|path, _| !path.ends_with("part.txt"));
            files
        });
        assert!(builds.iter().all(|files| *files == builds[0]), "with {}", settings[0].0);
    }
}

#[test]
fn extensions_and_links_may_have_any_letter_case() {
    let built = Site::plain()
        .file("README.MD", "[a](A.md) [b](b.markdown#Top-Shelf) ![c](CONE.png)")
        .file("a.MD", "")
        .file("b.markdown", "## Top shelf")
        .file("cone.PNG", "")
        .build()
        .clean();
    assert_eq!(
        ["a", "b", "c"].map(|text| built.link("index.html", text)),
        ["a.html", "b.html#top-shelf", "cone.PNG"]
    );
}

#[test]
fn accents_match_whether_composed_or_not() {
    let (composed, decomposed) = ("caf\u{E9}", "cafe\u{301}");
    for (name, link) in [(composed, decomposed), (decomposed, composed)] {
        let site = Site::plain()
            .file("index.md", format!("[x]({link}.md#{link})"))
            .file(&format!("{name}.md"), format!("## {name}"));
        assert_eq!(
            site.build().clean().link("index.html", "x"),
            format!("{composed}.html#{composed}")
        );
    }
}

#[test]
fn any_scalar_is_a_title() {
    let titles = ["1984", "2027-01-02", "1.5", "1.10", "007", "No", "true"];
    let site = titles.iter().enumerate().fold(Site::plain(), |site, (index, title)| {
        site.page(&format!("{index}.md"), &format!("title: {title}"), "")
    });
    assert_eq!(site.build().clean().titles(), titles);
}

#[test]
fn versions_that_are_equal_as_numbers_are_different_parents() {
    let site = Site::plain().page("a.md", "title: 1.1", "").page("b.md", "title: 1.10", "");
    let built = site.page("0.md", "title: Fix\nparent: 1.10", "").build();
    assert_eq!(built.clean().titles(), ["1.1", "1.10", "Fix"]);
}

#[test]
fn a_parent_matches_whether_composed_or_not() {
    let site = Site::plain().page("a.md", "title: Cafe\u{301}", "");
    let built = site.page("0.md", "title: Menu\nparent: Café", "").build();
    assert_eq!(built.clean().titles(), ["Café", "Menu"]);
}

#[test]
fn slips_that_are_hard_to_see_are_named() {
    let site = Site::plain().page("a.md", "nav_order: 1\ntitle:\u{A0}A\nsummary: B", "");
    site.build().fails(&["a.md", "line 3 has a no-break space"]);
    let site = Site::jekyll("permalink: Pretty\n").page("a.md", "", "");
    site.build().reports(&["_config.yml", "did you mean `pretty`"]);
}

#[test]
fn a_file_that_is_not_utf_8_is_named_and_the_rest_is_built() {
    let built = Site::plain()
        .file("a.md", b"# A\ncaf\xE9\n")
        .file("b.md", b"\xFF\xFE#\0")
        .file("c.md", "")
        .build();
    assert!(built.fails(&["a.md:2", "not UTF-8"]).fails(&["b.md:1", "not UTF-8"]).has("c.html"));
}

#[test]
fn bad_front_matter_is_reported_at_its_line() {
    let built = Site::plain()
        .file("index.md", "")
        .page("a.md", "a: 1; title: b: c", "")
        .file("b.md", "---\ntitle: B\n")
        .build();
    built.fails(&["a.md:3", "invalid YAML", "quotes"]).fails(&["b.md:1", "never closed"]);
}
