//! Plain folders: routes, order, titles and links with no settings at all.

use trifold::Tree;

use crate::harness::{Site, write};

#[test]
fn a_folder_becomes_three_trees() {
    let built = Site::plain()
        .file("README.md", "# Pottery\n\n![cone](img/cone.svg) [kilns](kilns/README.md#heat)\n")
        .file("kilns/README.md", "# Kilns\n## Heat\n[home](../README.md)\n")
        .file("img/cone.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>")
        .build()
        .clean();
    assert_eq!(built.link("index.html", "kilns"), "kilns/index.html#heat");
    assert_eq!(built.link("index.html", "cone"), "img/cone.svg");
    assert_eq!(built.link("kilns/index.html", "home"), "index.html");
    assert!(built.html("kilns/index.html").contains("<title>Kilns | Pottery</title>"));
    assert!(built.read("_site-pdf/book.html").contains("Heat"));
    assert!(
        Tree::ALL.iter().all(|&tree| built.report.tree(tree).is_some_and(|folder| folder.is_dir()))
    );
}

#[test]
fn the_sidebar_follows_numbers_and_then_names() {
    let built = Site::plain()
        .file("step-10.md", "")
        .file("step-2.md", "")
        .file("10-glaze/mixing.md", "# Mix\n")
        .file("02-wet_clay.md", "")
        .page("zebra.md", "nav_order: 5", "# Zebra\n")
        .file("zebra/stripes.md", "")
        .file("index.md", "# Home\n")
        .build()
        .clean();
    assert_eq!(
        built.titles(),
        ["Home", "Wet clay", "Zebra", "Stripes", "Mix", "Step 2", "Step 10"]
    );
    assert!(built.html("10-glaze/mixing.html").contains("Glaze"));
}

#[test]
fn front_matter_can_move_hide_and_withdraw_a_page() {
    let built = Site::plain()
        .file("a.md", "# A\n[old](old/c)\n")
        .page("b.md", "nav_exclude: true", "# B\n")
        .page("c.md", "parent: D; permalink: /new/; redirect_from: /old/c", "# C\n")
        .file("d.md", "# D\n")
        .page("e.md", "published: false", "# Unready\n")
        .build()
        .clean();
    assert_eq!(built.titles(), ["A", "D", "C", "B"]);
    assert_eq!(built.link("a.html", "old"), "new/index.html");
    assert!(built.html("old/c.html").contains("http-equiv=\"refresh\""));
    assert_eq!(built.holding("Unready"), [""; 0]);
}

#[test]
fn the_first_page_stands_in_for_a_missing_index() {
    let built = Site::plain()
        .file("a/one.md", "# One\n[two](two.md)\n")
        .file("a/two.md", "# Two\n")
        .build()
        .clean();
    assert_eq!(built.link("index.html", "two"), "a/two.html");
}

#[test]
fn an_underscore_marks_markdown_that_is_only_included() {
    let built = Site::plain()
        .file("index.md", "# Home\n{{#include _parts/note.md}}\n")
        .file("_parts/note.md", "Keep damp.\n")
        .build()
        .clean();
    assert!(built.article("index.html").contains("Keep damp."));
    assert!(!built.has("_parts/note.html") && !built.has("_parts/note.md"));
}

#[test]
fn links_into_the_repository_work_as_they_do_on_its_host() {
    let site = Site::plain()
        .file(
            "index.md",
            "{{#include ../README.md}}\n\n[code](../src/lib.rs#L3) ![logo](../art/logo.png)\n",
        )
        .file("setup.md", "# Setup\n")
        .file("trifold.toml", "repository = \"https://github.com/potters/kiln.git\"\n");
    write(&site.root().join("README.md"), "# Kiln\n[setup](docs/setup.md)\n");
    write(&site.root().join("src/lib.rs"), "");
    write(&site.root().join("art/logo.png"), "");
    let built = site.in_repository().build().clean();
    assert_eq!(built.link("index.html", "setup"), "setup.html");
    assert_eq!(
        built.link("index.html", "code"),
        "https://github.com/potters/kiln/blob/main/src/lib.rs#L3"
    );
    assert!(built.has(&built.link("index.html", "logo")));
    assert!(
        built
            .html("setup.html")
            .contains("https://github.com/potters/kiln/edit/main/docs/setup.md")
    );
}

#[test]
fn two_pages_on_one_path_leave_the_last_output_alone() {
    let site = Site::plain().file("a.md", "# A\n");
    let before = site.build().clean().files();
    site.write("b.md", "---\npermalink: /a\n---\n");
    assert_eq!(site.build().fails(&["b.md", "`a.md`", "a.html"]).files(), before);
}

#[test]
fn a_folder_without_pages_is_an_error() {
    Site::plain().build().fails(&["no pages", "index.md"]);
}

#[test]
fn a_page_can_open_with_a_rule_or_with_html() {
    let built = Site::plain()
        .file("a.md", "---\n\n# Title\n\nNote: this matters.\n\n---\nrest\n")
        .file("b.md", "---\n\n# A comment\ntitle: Bisque\n\n---\nrest\n")
        .file("c.md", "<h1 align=\"center\">Cones</h1>\n")
        .build()
        .clean();
    assert_eq!(built.titles(), ["Title", "Bisque", "Cones"]);
    let article = built.article("a.html");
    assert!(article.contains("this matters") && article.matches("<hr>").count() == 2, "{article}");
}

#[test]
fn syntax_of_another_tool_gets_one_warning() {
    let site = Site::plain().file("a.md", "# A\n\n!!! note\n    Hot\n").file("b.md", "::: tip\n");
    let built = site.build().reports(&["a.md:3", "`!!! note`", "MkDocs", "2 pages"]);
    assert_eq!(built.report.diagnostics().len(), 1);

    let built = site.file("../mkdocs.yml", "site_name: T").build();
    assert_eq!(built.reports(&["mkdocs.yml", "`!!! note`"]).report.diagnostics().len(), 1);
}

#[test]
fn punctuation_stays_as_typed_unless_it_is_set_to_be_smart() {
    let site = Site::plain().file("a.md", "## The --out flag\n");
    assert!(site.build().article("a.html").contains("id=\"the---out-flag\">The --out flag"));
    let site = site.file("trifold.toml", "smart-punctuation = true");
    assert!(site.build().article("a.html").contains("id=\"the-out-flag\">The –out flag"));
}

#[test]
fn a_name_that_windows_cannot_hold_is_reported_on_every_platform() {
    let site = Site::plain().file("index.md", "# Home\n").page("a.md", "permalink: /aux", "# A\n");
    site.build().reports(&["a.md", "Windows cannot hold `aux.html`", "device"]);
    let hosted = site.build_with(|build| build.offline(false));
    if cfg!(windows) {
        hosted.fails(&["Windows cannot hold `_site/aux.html`", "device"]);
    } else {
        hosted.report.assert_clean();
    }
}
