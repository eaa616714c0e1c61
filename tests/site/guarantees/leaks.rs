//! Nothing leaks: what is outside the project, private or unpublished reaches no tree.

use crate::harness::{Site, write};

const SECRET: &str = "hunter2";

/// The sites' folder is the whole project, so its parent is outside.
fn beside_a_secret(site: Site) -> Site {
    for name in ["secret.txt", "secret.md", "secret.png", "secret.css"] {
        write(&site.root().join(name), SECRET);
    }
    write(&site.root().join("secret.scss"), format!("a {{ b: {SECRET} }}"));
    site
}

#[test]
fn nothing_reads_outside_the_project() {
    let sites = [
        Site::plain().file("a.md", "{{#include ../secret.txt}}"),
        Site::plain().file("a.md", "![x](../secret.png)"),
        Site::plain().file("a.md", "").file("trifold.toml", "logo = '../secret.png'"),
        Site::plain()
            .file("a.md", "")
            .file("trifold.toml", "css = 'a.scss'")
            .file("a.scss", "@import '../secret';"),
        Site::book("", "- [A](a.md)\n- [B](../../secret.md)\n").file("a.md", ""),
        Site::book("[output.html]\nadditional-css = ['../secret.css']\n", "- [A](a.md)\n")
            .file("a.md", ""),
        Site::book("src = '..'\n", "").file("../../SUMMARY.md", "- [A](secret.md)\n"),
        Site::jekyll("").page("a.md", "title: A", "{% include_relative ../secret.txt %}"),
        Site::jekyll("")
            .page("a.md", "title: A", "{% include ../../secret.txt %}")
            .file("_includes/b", ""),
    ];
    for (index, site) in sites.into_iter().map(beside_a_secret).enumerate() {
        let built = site.build();
        assert!(
            !built.report.is_success() && !built.report.to_string().contains(SECRET),
            "site {index}: {}",
            built.report
        );
        assert_eq!(built.holding(SECRET), [""; 0], "site {index}");
    }
}

#[test]
fn an_absolute_path_is_no_way_out() {
    let site = beside_a_secret(Site::plain());
    site.write("a.md", format!("{{{{#include {}}}}}", site.root().join("secret.txt").display()));
    assert_eq!(site.build().fails(&["a.md:1"]).holding(SECRET), [""; 0]);
}

#[test]
fn the_person_who_builds_can_allow_more() {
    let site = beside_a_secret(Site::plain().file("a.md", "{{#include ../secret.txt}}"));
    site.build().fails(&["outside the project", "--allow-read"]);
    assert!(
        site.build_with(|build| build.allow_read(site.root()))
            .clean()
            .article("a.html")
            .contains(SECRET)
    );
}

#[test]
fn a_repository_is_readable_but_for_its_dotfiles() {
    let site = Site::plain()
        .file("a.md", "{{#include ../NOTES}}\n{{#include ../.env}}\n{{#include ../.git/config}}\n")
        .in_repository();
    write(&site.root().join("NOTES"), "Public notes");
    write(&site.root().join(".env"), SECRET);
    let built = site.build().fails(&["a.md:2", "dotfile"]).fails(&["a.md:3", ".git"]);
    assert!(
        built.article("a.html").contains("Public notes")
            && !built.article("a.html").contains("token")
    );
    assert_eq!(built.holding(SECRET), [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_no_way_out() {
    let links = [
        ("b.md", "../secret.md"),
        ("b.png", "../secret.png"),
        ("up", ".."),
        ("b.txt", ".env"),
        ("b.txt", ".ssh/key"),
        ("_data/b.yml", "../../secret.txt"),
    ];
    for (link, target) in links {
        let site = beside_a_secret(
            Site::plain()
                .file("a.md", "{{#include up/secret.txt}}")
                .file(".env", SECRET)
                .file(".ssh/key", SECRET)
                .file("_data/a.yml", "1"),
        );
        std::os::unix::fs::symlink(target, site.path(link)).unwrap();
        assert_eq!(site.build().fails(&[link, "refused"]).holding(SECRET), [""; 0]);
    }
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_within_the_project_is_followed() {
    let site = Site::plain().in_repository();
    write(&site.root().join("README.md"), "# Read me\n");
    std::os::unix::fs::symlink("../README.md", site.path("index.md")).unwrap();
    assert_eq!(site.build().clean().titles(), ["Read me"]);
}

#[test]
fn every_spelling_of_false_withdraws_a_page() {
    for site in [Site::plain(), Site::jekyll("")] {
        let withdrawn = ["false", "False", "'false'", "no", "Off"].iter().enumerate();
        let site = withdrawn.fold(site.page("index.md", "", ""), |site, (index, word)| {
            site.page(&format!("{index}.md"), &format!("published: {word}"), SECRET)
        });
        assert_eq!(site.build().clean().holding(SECRET), [""; 0]);
    }
}

#[test]
fn private_files_reach_no_tree() {
    let sites = [
        Site::plain().file("trifold.toml", "exclude = ['notes']"),
        Site::jekyll("exclude: [notes]"),
    ];
    for site in sites {
        let page = format!("---\ntitle: {SECRET}\n---\n{SECRET}");
        for path in [
            ".env",
            ".hidden/a.md",
            "a/.b.md",
            "a/Cargo.toml",
            "a/Cargo.lock",
            "a/target/c.md",
            "notes/d.md",
            "notes/e.png",
            "a.md~",
        ] {
            site.write(path, &page);
        }
        site.write("f.md", page.replacen("---\n", "---\npublished: false\n", 1));
        site.write("g.md", page.replacen("---\n", "---\npublished: false\n: [\n", 1));
        site.write("index.md", "---\ntitle: Home\n---\n![x](notes/e.png)");
        assert_eq!(site.build().fails(&["g.md:", "invalid YAML"]).holding(SECRET), [""; 0]);
    }
}

#[test]
fn no_output_holds_a_local_path() {
    let body = "{{#include gone}} {% include gone %} [x](gone.md) ![y](gone.png) {{ page.path }} {{ site.source }}";
    for site in [Site::plain(), Site::jekyll(""), Site::book("", "- [A](a.md)")] {
        let site = site.page("a.md", "title: A", body).page("b.scss", "", "a { b: $c }");
        assert_eq!(
            site.build().holding(site.root().file_name().unwrap().to_str().unwrap()),
            [""; 0]
        );
    }
}

#[cfg(unix)]
#[test]
fn settings_never_run_a_command() {
    let site = Site::book("", "- [A](a.md)\n").file("a.md", "");
    let command = format!("command = 'touch {}'\n", site.root().join("ran").display());
    write(
        &site.source().join("book.toml"),
        format!(
            "[preprocessor.x]\n{command}[preprocessor.mermaid]\n{command}[output.y]\n{command}"
        ),
    );
    site.build().reports(&["`x` is not run"]);
    assert!(!site.root().join("ran").exists());
}
