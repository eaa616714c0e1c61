//! mdBook books.

mod additions;
mod settings;

use crate::harness::{Site, write};

#[test]
fn a_chapter_name_may_have_spaces() {
    let site = Site::book("", "- [A](wet%20clay.md)\n- [B](<dry clay.md>)\n")
        .file("wet clay.md", "# Wet\n[next](dry%20clay.md)\n")
        .file("dry clay.md", "# Dry\n");
    let before = crate::harness::snapshot(&site.source());
    assert_eq!(site.build().clean().link("wet clay.html", "next"), "dry clay.html");
    assert_eq!(crate::harness::snapshot(&site.source()), before);
}

#[test]
fn every_way_of_linking_to_a_readme_works() {
    let built = Site::book("", "- [S](start.md)\n- [T](tools/README.md)\n")
        .file("start.md", "# Start\n[x](tools/README.md#wheel) [y](tools/index.md) [z](tools/) [w](tools/index.html) [v](tools/README.html)\n")
        .file("tools/README.md", "# Tools\n## Wheel\n")
        .build()
        .clean();
    assert_eq!(built.link("start.html", "x"), "tools/index.html#wheel");
    for text in ["y", "z", "w", "v"] {
        assert_eq!(built.link("start.html", text), "tools/index.html");
    }
    assert!(!built.html("start.html").contains("README"));
}

#[test]
fn a_link_in_an_included_file_is_tried_from_the_chapter_and_then_from_that_file() {
    let site = Site::book("", "- [U](deep/use.md)\n")
        .file("deep/use.md", "# Use\n{{#include ../shared/note.md}}\n")
        .file("shared/note.md", "![cone](cone.svg)\n")
        .file("shared/cone.svg", "<svg/>");
    assert_eq!(site.build().clean().link("deep/use.html", "cone"), "shared/cone.svg");
    site.write("deep/cone.svg", "<svg/>");
    assert_eq!(site.build().clean().link("deep/use.html", "cone"), "deep/cone.svg");
}

#[test]
fn a_broken_include_fails_the_build_and_the_rest_is_written() {
    let built = Site::book("", "- [A](a.md)\n")
        .file("a.md", "# A\n{{#include gone.txt}}\n{{#include here.txt:absent}}\n")
        .file("here.txt", "text\n")
        .build()
        .fails(&["a.md:2", "gone.txt"])
        .fails(&["a.md:3", "absent"]);
    assert!(built.has("a.html"));
}

#[test]
fn the_summary_may_link_to_a_section() {
    let built = Site::book("", "- [Clay](clay.md)\n  - [Storage](clay.md#storage)\n")
        .file("clay.md", "# Clay\n## Storage\nKeep damp.\n")
        .build()
        .clean();
    assert!(built.files().keys().all(|path| !path.contains('#')));
    assert!(built.html("toc.html").contains("href=\"clay.html#storage\""));
    assert_eq!(built.read("_site-pdf/book.html").matches("Keep damp.").count(), 1);
}

#[test]
fn a_missing_chapter_is_reported_and_never_created() {
    let site = Site::book("", "- [A](a.md)\n- [B](b.md)\n")
        .file("A.md", "# A\n")
        .file("unlisted.md", "Private.\n");
    let built = site.build().fails(&["SUMMARY.md:2", "b.md"]);
    assert!(built.has("a.html") && !site.path("b.md").exists());
    assert_eq!(built.holding("Private"), [""; 0]);
}

#[test]
fn redirects_lead_straight_to_their_final_target() {
    let redirects = "[output.html.redirect]\n\"/older.html\" = \"old.html\"\n\"/old.html\" = \"/a.html\"\n\"/a.html#was\" = \"b.html#is\"\n";
    let built = Site::book(redirects, "- [A](a.md)\n- [B](b.md)\n")
        .file("a.md", "# A\n")
        .file("b.md", "# Is\n[x](older.html) [y](a.md#was)\n")
        .build()
        .clean();
    assert!(built.html("older.html").contains("url=a.html"));
    assert_eq!([built.link("b.html", "x"), built.link("b.html", "y")], ["a.html", "b.html#is"]);
}

#[test]
fn only_the_last_redirect_of_a_chain_names_another_host() {
    let redirects = "[output.html.redirect]\nx = \"y.html\"\ny = \"https://example.org/\"\n";
    let built = Site::book(redirects, "- [A](a.md)\n").file("a.md", "").build().clean();
    assert!(built.html("x.html").contains("url=y.html"));
    assert!(built.html("y.html").contains("url=https://example.org/"));
}

#[test]
fn a_redirect_may_not_hide_a_page_or_go_in_a_circle() {
    let redirects = "[output.html.redirect]\n\"/a.html\" = \"x.html\"\n\"/x.html\" = \"y.html\"\n\"/y.html\" = \"x.html\"\n";
    let built = Site::book(redirects, "- [A](a.md)\n").file("a.md", "Alive.\n").build();
    let built = built.fails(&["book.toml:4", "collides", "a.md"]).fails(&["book.toml:5", "circle"]);
    assert!(built.article("a.html").contains("Alive."));
}

#[test]
fn every_formula_has_the_books_macros() {
    let site = Site::book("[preprocessor.katex]\nmacros = 'src/m.txt'\n", "- [A](a.md)\n");
    let site = site.file("a.md", "$\\pair a b$\n");
    site.build().fails(&["book.toml:4", "m.txt"]);
    for sign in ["+", "="] {
        site.write("m.txt", format!("# Pairs\n\\pair:{{#2{sign}#1}}\n"));
        let expected = format!("<mi>b</mi><mo>{sign}</mo><mi>a</mi>");
        assert!(site.build().clean().article("a.html").contains(&expected));
    }
}

#[test]
fn plugins_are_replaced_or_named() {
    let config = "multilingual = false\n[preprocessor.katex]\n[preprocessor.toc]\n[preprocessor.quiz]\n[output.linkcheck]\n\
                  [output.html]\nadditional-css = [\"theme/more.css\"]\nadditional-js = [\"mermaid.min.js\"]\n";
    let site =
        Site::book(config, "- [A](a.md)\n").file("a.md", "<!-- toc -->\n\n## a -- b\n$x^2$\n");
    write(&site.source().join("theme/more.css"), "p {}");
    write(&site.source().join("theme/index.hbs"), "");
    let built = site.build().reports(&["book.toml:6", "`quiz` is not run"]).reports(&["index.hbs"]);
    assert_eq!(built.report.diagnostics().len(), 2);
    assert!(built.report.is_success() && built.html("a.html").contains("theme/more.css"));
    assert!(
        built.article("a.html").contains("<math")
            && built.article("a.html").contains("href=\"#a----b\"")
    );
}

#[test]
fn output_inside_the_sources_is_not_content() {
    let site = Site::plain()
        .file("book.toml", "[book]\nsrc = \".\"\n")
        .file("SUMMARY.md", "- [A](a.md)\n")
        .file("a.md", "# A\n");
    let build = || site.build_with(|build| build.out(site.source())).report.assert_clean();
    build();
    let first = crate::crawler::list(&site.source());
    build();
    assert_eq!(crate::crawler::list(&site.source()), first);
    assert!(!first.contains("_site/book.toml"));
}

#[test]
fn a_chapter_may_have_front_matter() {
    let built = Site::book("", "- [A](a.md)\n- [B](b.md)\n")
        .file("a.md", "---\nminutes: 5\ntitle: Other\n---\n# Ash\n")
        .file("b.md", "---\nBisque\n---\n")
        .build()
        .clean();
    assert_eq!(built.titles(), ["A", "B"]);
    assert_eq!(built.holding("minutes"), [""; 0]);
    assert!(built.article("b.html").contains("id=\"bisque\""));
}

#[test]
fn ids_follow_the_version_of_mdbook() {
    let (old, new) = (["Введение", "a----b"], ["введение", "a--b"]);
    for (config, ids) in
        [("", new), ("multilingual = false", old), ("[output.html]\ngoogle-analytics = \"a\"", old)]
    {
        let site = Site::book(config, "- [A](a.md)").file("a.md", "## Введение\n## a -- b\n");
        let article = site.build().article("a.html");
        assert!(ids.iter().all(|id| article.contains(&format!("id=\"{id}\""))), "{article}");
    }
}
