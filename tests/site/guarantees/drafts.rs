//! Whatever looks like a draft, or is excluded, is not published.

use crate::harness::Site;

const SECRET: &str = "hunter2";

#[test]
fn every_near_miss_of_the_marker_withdraws_a_page() {
    let openings = [
        "---\ndraft: true\n---",
        "\n---\ndraft: true\n---",
        "+++\ndraft = true\n+++",
        "---\nDraft: true\n---",
        "---\ndraft: 1\n---",
        "---\npublish: no\n---",
        "<!-- MIT -->\n---\npublished: false\n---",
    ];
    let summary: String = (0..openings.len()).map(|n| format!("- [{SECRET}]({n}.md)\n")).collect();
    let book = Site::book("", &format!("- [Home](index.md)\n{summary}"));
    for site in [Site::plain(), Site::jekyll(""), book] {
        site.write("index.md", "# Home\n");
        for (n, opening) in openings.iter().enumerate() {
            site.write(&format!("{n}.md"), format!("{opening}\n# {SECRET}\n"));
        }
        let built = site.build().clean().reports(&["1.md:3", "looks like a draft"]);
        assert_eq!(built.holding(SECRET), [""; 0]);
    }
}

#[test]
fn toml_front_matter_is_read() {
    let page = "+++\ntitle = 'Cones'\ndraft = false\nlast_modified_date = 2026-03-21\n+++\nText.";
    let built = Site::plain().file("index.md", page).build().clean();
    assert_eq!((built.titles(), &*built.article("index.html")), (vec!["Cones"], "<p>Text.</p>"));
    assert!(built.html("index.html").contains("2026-03-21"));
    let site = Site::plain().file("index.md", "").file("a.md", "+++\na = 1\ndraft: true\n+++\n");
    assert!(!site.build().fails(&["a.md:3", "TOML"]).has("a.html"));
}

#[test]
fn a_jekyll_site_can_still_ask_for_its_drafts() {
    let site = Site::jekyll("unpublished: true").page("a.md", "published: false", "");
    assert!(site.build().clean().has("a.html"));
}

#[test]
fn exclusions_have_braces_and_classes() {
    let site = Site::plain()
        .file("trifold.toml", "exclude = ['*.{key,pem}', 'v[0-9]/', '[id].md']")
        .file("index.md", "");
    ["a.key", "b/c.pem", "v1/a.md", "[id].md"].iter().for_each(|path| site.write(path, SECRET));
    assert_eq!(site.build().clean().holding(SECRET), [""; 0]);
}

#[test]
fn an_exclusion_that_starts_too_high_is_reported_and_holds() {
    let site = Site::plain()
        .file("trifold.toml", "\nexclude = ['docs/private']")
        .file("index.md", "")
        .file("private/a.md", SECRET);
    let built = site.build().reports(&["trifold.toml:2", "`docs/private`", "`/private`"]);
    assert_eq!(built.holding(SECRET), [""; 0]);
    assert!(site.file("docs/a.md", "").build().clean().has("private/a.html"));
}

#[test]
fn an_excluded_chapter_leaves_no_title_and_no_gap() {
    let summary = format!("- [{SECRET}](a.md)\n  - [B](b.md)\n- [C](c.md)\n");
    let site = Site::book("", &summary).file("../trifold.toml", "exclude = ['a.md']");
    ["a.md", "b.md", "c.md"].iter().for_each(|path| site.write(path, "Text."));
    let built = site.build().clean();
    assert_eq!((built.holding(SECRET), built.titles()), (vec![], vec!["B", "C"]));
    assert!(!built.html("toc.html").contains("1.1"));
}

#[test]
fn including_a_withheld_page_is_a_warning() {
    let page = "{{#include a.md:4:}} {{#include b.md}} {{#include _c.md}}";
    let jekyll =
        "{% include_relative a.md %} {% include_relative b.md %} {% include_relative _c.md %}";
    for (site, text) in [(Site::plain(), page), (Site::jekyll(""), jekyll)] {
        let built = site
            .file("trifold.toml", "exclude = ['b.md', '_*']")
            .page("index.md", "title: Home", text)
            .page("a.md", "draft: true", "A")
            .file("b.md", "B")
            .file("_c.md", "C")
            .build_with(|build| build.strict(true))
            .fails(&["index.md", "`a.md`, which is a draft"])
            .fails(&["index.md", "`b.md`, which is excluded"]);
        assert_eq!(built.report.diagnostics().len(), 2);
    }
}

#[test]
fn a_misspelt_exclusion_is_reported() {
    let site = Site::jekyll("excludes: [private]").page("index.md", "title: A", "");
    site.build().reports(&["_config.yml:3", "did you mean `exclude`"]);
}
