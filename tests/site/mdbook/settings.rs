//! The keys of `book.toml` that change how a book is read, and the package beside it.

use crate::harness::Site;

const SUMMARY: &str = "- [Start](README.md)\n- [A](a.md)\n";

fn book(config: &str) -> Site {
    let chapter = "{{#include b.txt}} [start](README.md)";
    Site::book(config, SUMMARY).file("README.md", "Start.").file("a.md", chapter).file("b.txt", "B")
}

#[test]
fn the_default_preprocessors_can_be_turned_off_and_on_again() {
    let off = "[build]\nuse-default-preprocessors = false\n";
    let built = book(off).build().clean();
    assert!(built.article("a.html").contains("{{#include b.txt}}"));
    assert_eq!(built.link("a.html", "start"), "README.html");
    assert_eq!(built.article("index.html"), "<p>Start.</p>");

    let built = book(&format!("{off}[preprocessor.links]\n[preprocessor.index]")).build().clean();
    assert!(built.article("a.html").starts_with("<p>B "));
    assert_eq!(built.link("a.html", "start"), "index.html");
}

#[test]
fn the_page_for_missing_addresses_must_exist_if_it_is_named() {
    let site = book("[output.html]\ninput-404 = \"./lost.md\"");
    site.build().fails(&["book.toml:4", "`./lost.md`"]);
    site.write("lost.md", "Lost.");
    assert_eq!(site.build().article("404.html"), "<p>Lost.</p>");
}

#[test]
fn a_package_of_tools_gives_the_book_no_version() {
    let shows_version = |version: &str, more: &str| {
        let manifest =
            format!("[package]\nname = \"a\"\nversion = \"{version}\"\n{more}\n[workspace]");
        let site = book("").file("../Cargo.toml", manifest).file("main.rs", "");
        site.build().read("_site-pdf/book.html").contains(version)
    };
    assert!(!shows_version("0.0.1", "") && !shows_version("3.14.15", "publish = false"));
    assert!(shows_version("3.14.15", ""));
}

#[test]
fn the_page_for_missing_addresses_is_served_under_its_own_name_or_not_at_all() {
    let html = "[output.html]\nsite-url = \"/guide/\"\ninput-404 =";
    let built = book(&format!("{html} \"e/lost.md\"")).file("e/lost.md", "[A](../a.md)").build();
    for file in ["e/lost.html", "404.html"] {
        assert_eq!(built.article(file), "<p><a href=\"/guide/a.html\">A</a></p>");
    }
    assert!(!book(&format!("{html} \"\"")).file("404.md", "").build().clean().has("404.html"));
}
