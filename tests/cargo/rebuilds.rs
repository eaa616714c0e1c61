//! Cargo runs the script again when it must, and only then.

use std::fs;

use crate::harness::{Package, assert_has, script};

#[test]
fn a_build_writes_three_trees_and_follows_every_kind_of_edit() {
    let package = Package::new("edits").file("docs/old.md", "# Old\n");
    assert_has(&package.cargo("build"), "2 pages into target/site/edits");
    for file in ["_site/index.html", "_site-offline/index.html", "_site-pdf/book.html"] {
        assert!(package.out(file).is_file(), "{file}");
    }
    package.assert_fresh();

    package.append("docs/index.md", "\nEdited.\n");
    package.cargo("build");
    assert_has(&package.page("index.html"), "Edited.");

    package.write("docs/deep/new.md", "# New\n");
    package.cargo("build");
    assert_has(&package.page("deep/new.html"), "New");

    fs::remove_file(package.path("docs/old.md")).unwrap();
    package.cargo("build");
    assert!(!package.out("_site/old.html").exists());
    package.assert_fresh();
}

#[test]
fn deleted_output_comes_back() {
    let package = Package::new("deleted");
    package.cargo("build");
    fs::remove_file(package.out("_site-offline/index.html")).unwrap();
    package.cargo("build");
    assert!(package.out("_site-offline/index.html").is_file());
    package.assert_fresh();

    fs::remove_dir_all(package.path("target/site")).unwrap();
    package.cargo("build");
    assert!(package.out("_site-pdf/book.html").is_file());
    package.assert_fresh();
}

#[test]
fn includes_and_the_manifest_are_watched_and_missing_files_cause_no_loop() {
    let page = "# {{#package version}}\n\n{{#include ../notes/a.txt}}\n\n![](../art/b.svg) ![](../c.svg)\n";
    let package = Package::new("outside").file("docs/index.md", page).file("notes/a.txt", "First.");
    package.cargo("build");
    package.assert_fresh();

    let runs_script = || {
        let said = package.cargo("build -v");
        said.lines()
            .any(|line| line.trim_suffix('`').trim_suffix(".exe").ends_with("/build_script_build"))
    };
    package.write("notes/a.txt", "Second.");
    assert!(runs_script());
    assert_has(&package.page("index.html"), "Second.");

    let manifest = fs::read_to_string(package.path("Cargo.toml")).unwrap();
    package.write("Cargo.toml", &(manifest + "metadata.trifold.title = 'Retitled'\n"));
    package.cargo("build");
    assert_has(&package.page("index.html"), "Retitled");

    package.append("src/lib.rs", "// Nothing that the site read.\n");
    assert!(!runs_script());
}

#[test]
fn a_source_that_holds_the_target_folder_causes_no_loop() {
    let package = Package::new("holder")
        .file("book.toml", "[book]\nsrc = \".\"\n")
        .file("SUMMARY.md", "- [A](a.md)\n")
        .file("a.md", "# A\n");
    package.cargo("build");
    package.assert_fresh();
    package.append("a.md", "\nEdited.\n");
    package.cargo("build");
    assert_has(&package.page("a.html"), "Edited.");
    assert!(!package.out("_site/target").exists());
    package.assert_fresh();
}

#[test]
fn output_inside_the_source_causes_no_loop() {
    let package = Package::new("inside").file("build.rs", &script(".out(\"docs\")"));
    package.cargo("build");
    package.assert_fresh();
    assert!(package.path("docs/_site/index.html").is_file());
    assert!(!package.path("docs/_site/_site").exists());
}
