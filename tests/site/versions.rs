//! Old versions, read from git. These tests pass without doing anything where git is missing.

use std::fs;

use trifold::Severity;

use crate::harness::{Built, Site, write};

/// A site with `versions = ["v*"]` in a repository that has no commit yet.
fn repository() -> Option<Site> {
    let site = Site::plain().file("trifold.toml", "versions = ['v*']");
    site.git("init -q -b main").then_some(site)
}

fn release(site: &Site, tag: &str) {
    site.git("add -A -- . :!out");
    site.git("commit -q --no-gpg-sign --allow-empty -m release");
    site.git(&format!("tag --no-sign {tag}"));
}

fn listed(built: &Built) -> Vec<String> {
    let list = built.html("assets/trifold/versions.js");
    list.split("\"name\":\"").skip(1).map(|rest| rest.split('"').next().unwrap().into()).collect()
}

/// The versions whose graphs ran.
fn rebuilt(built: &Built) -> Vec<&str> {
    built.report.timings().iter().filter_map(|task| task.name.strip_suffix('/')).collect()
}

#[test]
fn each_version_has_its_own_pages_includes_and_facts() {
    let Some(site) = repository() else { return };
    site.write("index.md", "# Home\n\n{{#package version}} {{#include ../src/lib.rs}} [A](/a.md)");
    site.write("a.md", "# A");
    for (version, word) in [("1.9.0", "bisque"), ("1.10.0", "glaze"), ("2.0.0", "lustre")] {
        let manifest = format!("[package]\nname = 'kiln'\nversion = '{version}'\nedition = '2021'");
        write(&site.root().join("Cargo.toml"), manifest);
        write(&site.root().join("src/lib.rs"), word);
        if version != "2.0.0" {
            release(&site, &format!("v{version}"));
        }
    }
    let built = site.build().clean();
    assert_eq!(listed(&built), ["v1.10.0", "v1.9.0"]);
    for (folder, text) in
        [("", "2.0.0 lustre"), ("v1.10.0/", "1.10.0 glaze"), ("v1.9.0/", "1.9.0 bisque")]
    {
        let page = format!("{folder}index.html");
        assert!(built.article(&page).contains(text), "{}", built.article(&page));
        assert_eq!(built.link(&page, "A"), format!("{folder}a.html"));
        let marks = ["content=\"noindex\"", "tf-old"].map(|mark| built.html(&page).contains(mark));
        assert_eq!(marks, [!folder.is_empty(); 2]);
        assert!(built.read(&format!("_site-pdf/{folder}book.html")).contains(text));
    }
    assert!(built.holding("bisque").iter().all(|file| file.contains("/v1.9.0/")));
    built.assert_same(&site.build_afresh());
}

#[test]
fn a_version_is_built_again_only_if_it_has_moved_or_its_files_are_damaged() {
    let Some(site) = repository() else { return };
    site.write("index.md", "# One");
    release(&site, "v1");
    assert_eq!(rebuilt(&site.build()), ["v1"]);
    site.write("index.md", "# Two");
    release(&site, "v2");
    assert_eq!(rebuilt(&site.build()), ["v2"]);
    site.write("index.md", "# Three");
    assert_eq!(rebuilt(&site.build()), [""; 0]);

    fs::remove_file(site.out().join("_site-offline/v1/index.html")).unwrap();
    assert_eq!(rebuilt(&site.build()), ["v1"]);
    site.git("tag -f --no-sign v1");
    site.git("tag -d v2");
    let built = site.build().clean();
    assert!(
        built.article("v1/index.html").contains("Two") && !site.out().join("_site/v2").exists()
    );
    built.assert_same(&site.build_afresh());
}

#[test]
fn faults_in_old_versions_fail_nothing() {
    let Some(site) = repository() else { return };
    release(&site, "v0");
    site.write("index.md", "# Home\n\n[a](absent.md) {{#include absent.rs}}");
    release(&site, "v1");
    site.write("_theme/partials/footer.html", "{{ absent() }}");
    release(&site, "v2");
    site.remove("_theme/partials/footer.html");
    site.write("index.md", "# Home");

    let built = site.build_with(|build| build.strict(true));
    assert!(built.report.diagnostics().iter().all(|fault| fault.severity == Severity::Note));
    let built = built.reports(&["left out", "`v0`", "no pages"]).reports(&["with errors", "`v1`"]);
    assert_eq!(listed(&built), ["v1"]);
    assert!(!built.files().keys().any(|file| file.contains("/v2/")));
    site.build().assert_same(&built);
}

#[test]
fn what_was_private_or_is_now_stays_out_of_old_versions() {
    let Some(site) = repository() else { return };
    write(&site.root().join(".env"), "hunter2");
    site.write("trifold.toml", "exclude = ['then.md']");
    site.write("index.md", "# Home\n\n{{#include ../.env}}");
    site.write("draft.md", "---\ndraft: true\n---\nhunter2");
    site.write("then.md", "hunter2");
    site.write("now/a.md", "hunter2");
    #[cfg(unix)]
    std::os::unix::fs::symlink(site.root().join(".env"), site.path("link.txt")).unwrap();
    release(&site, "v1");
    site.git("rm -q --ignore-unmatch docs/then.md docs/link.txt");
    site.write("index.md", "# Home");
    site.write("trifold.toml", "versions = ['v*']\nexclude = ['now']");
    site.git("branch vendor-fix");

    let built = site.build();
    assert_eq!((listed(&built), built.holding("hunter2")), (vec!["v1".into()], vec![]));
}

#[test]
fn a_shallow_clone_is_an_error_that_removes_nothing() {
    let Some(site) = repository() else { return };
    site.write("index.md", "# Home");
    release(&site, "v1");
    release(&site, "v2");
    let before = site.build().clean().files();

    site.git("clone -q --depth 1 --no-local . clone");
    let build = || site.build_with(|build| build.source(site.root().join("clone/docs")));
    let built = build().fails(&["trifold.toml:1", "shallow", "git fetch"]);
    assert_eq!(built.files(), before);
    site.git("-C clone fetch -q --depth 1 --tags");
    assert_eq!(listed(&build().clean()), ["v2", "v1"]);
}

#[test]
fn a_version_cannot_take_a_folder_of_the_site() {
    let Some(site) = repository() else { return };
    site.write("v1/index.md", "# Home");
    release(&site, "v1");
    site.build().fails(&["`v1` has the name of a folder"]);
}

#[test]
fn a_branch_with_a_slash_has_its_own_translations() {
    let Some(site) = repository() else { return };
    site.write("trifold.toml", "translations = ['de']\nallow-links = ['../std/']");
    site.write("index.md", "# Home\n\n[Std](../std/index.html)");
    site.write("de/index.md", "# Anfang\n\n[Std](../std/index.html)");
    release(&site, "first");
    site.git("branch release/1");
    site.git("rm -qr docs/de");
    site.write("trifold.toml", "versions = ['release/*']\nallow-links = ['../std/']");

    let built = site.build();
    built.report.assert_clean();
    let article = built.article("release/1/de/index.html");
    assert!(
        article.contains("Anfang") && article.contains("\"../../../../std/index.html"),
        "{article}"
    );
    assert!(
        built.html("assets/trifold/versions.js").contains(r#""release/1","translations":["de"]"#)
    );
}
