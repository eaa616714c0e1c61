//! A project's own syntax: in its pages through `Build::transform`, and in its blocks of code.

use trifold::{Build, Diagnostic};

use crate::harness::{Built, Site};

const GRAMMAR: &str = r"%YAML 1.2
---
name: Kiln Script
file_extensions: [ks]
scope: source.kiln
contexts:
  main:
    - match: \b(fire|cool)\b
      scope: keyword.control.kiln
";

#[track_caller]
fn assert_shows(built: Built, parts: &[&str]) {
    let article = built.article("index.html");
    assert!(parts.iter().all(|part| article.contains(part)), "{article}");
}

fn with_banner(build: Build) -> Build {
    build
        .transform(|page| {
            page.set_markdown(format!(
                "A banner.\r\n\r\nOn {}.\n\n{}",
                page.path(),
                page.markdown()
            ));
            Ok(())
        })
        .transform(|page| {
            page.replace("HEAT", &page.read("../heat.txt")?);
            Ok(())
        })
}

#[test]
fn transforms_run_in_order_after_includes_and_follow_what_they_read() {
    let site = Site::plain()
        .in_repository()
        .file("index.md", "# Home\n\n{{#include ../part.txt}}\n")
        .file("../part.txt", "Fire at HEAT.")
        .file("../heat.txt", "900");
    assert_shows(site.build_with(with_banner).clean(), &["On index.md.", "Fire at 900."]);
    site.write("../heat.txt", "1200");
    assert_shows(site.build_with(with_banner).clean(), &["Fire at 1200."]);
}

#[test]
fn a_fault_in_transformed_text_names_the_author_s_line() {
    let page = "---\ntitle: T\n---\n# Home\n\n[a](a.md)\n\nAt HEAT see [b](b.md).\n\n{{#include ../part.txt}}\n";
    let site = Site::plain()
        .in_repository()
        .file("index.md", page)
        .file("../part.txt", "One.\n\n[c](c.md)")
        .file("../heat.txt", "nine\nhundred");
    let flags_heading = |build| {
        with_banner(build).transform(|page| {
            let place = page.location(page.markdown().find("# Home").ok_or("no heading")?);
            page.report(Diagnostic::warning("a dull heading").at(place));
            Ok(())
        })
    };
    site.build_with(flags_heading)
        .reports(&["index.md:4:1:", "dull"])
        .reports(&["index.md:6:1:", "`a.md`"])
        .reports(&["index.md:8:", "`b.md`"])
        .reports(&["part.txt:3:", "`c.md`"]);
}

#[test]
fn a_transform_that_fails_names_the_page() {
    let site = Site::plain().file("index.md", "# Home\n");
    site.build_with(|build| build.transform(|_| Err("too hot".into())))
        .fails(&["index.md", "too hot"]);
}

#[test]
fn a_grammar_in_the_theme_highlights_its_language() {
    let site = Site::plain()
        .file("index.md", "# Home\n\n```ks\nfire pots\n```\n\n```kiln\ncool\n```\n")
        .file("_theme/syntaxes/kiln.sublime-syntax", GRAMMAR);
    assert_shows(site.build().clean(), &["\"kw\">fire</span> pots", "\"kw\">cool"]);
    site.write("_theme/syntaxes/kiln.sublime-syntax", GRAMMAR.replace("fire", "pots"));
    assert_shows(site.build().clean(), &["fire <span class=\"kw\">pots"]);
    site.write("_theme/syntaxes/kiln.sublime-syntax", GRAMMAR.replace("cool)", "cool"));
    site.build().fails(&["kiln.sublime-syntax", "cannot read this grammar"]);
}

#[test]
fn a_grammar_that_would_crash_or_never_finish_is_refused() {
    let doubled = (0..30).map(|n| format!("v{n}: '{{{{v{0}}}}}{{{{v{0}}}}}', ", n + 1));
    let doubled = format!("{{ main: [] }}\nvariables: {{ {} }}", String::from_iter(doubled));
    for (contexts, reason) in [
        ("{ main: [include: a], a: [include: main] }", "the context `a` includes itself"),
        ("{ main: [include: 'scope:source.kiln'] }", "the context `main` includes itself"),
        (
            "{ main: [{ match: '', set: a }], a: [{ match: '(?=\\S)', set: main }] }",
            "`set` goes round",
        ),
        (
            "{ main: [{ match: '', set: [main, a] }], a: [{ match: '', pop: true }] }",
            "`set` goes round",
        ),
        ("{ main: [match: '{{a}}'] }\nvariables: { a: '{{a}}' }", "`a` is part of itself"),
        (&doubled, "`v0` is part of itself, or is too long"),
        ("{ main: [{ match: a, escape: 1 }] }", "`escape` needs a pattern"),
        ("{ main: [{ match: a, push: [[]] }] }", "`push` is given no context"),
        ("{ main: [match: 'a\\1'] }", "backref"),
        ("{ main: [ }", "kiln.sublime-syntax:2"),
    ] {
        let grammar = format!("scope: source.kiln\ncontexts: {contexts}\n");
        let site = Site::plain().file("index.md", "# Home\n\n```kiln\na\n```\n");
        let built = site.file("_theme/syntaxes/kiln.sublime-syntax", grammar).build();
        assert!(built.fails(&["kiln.sublime-syntax", reason]).has("index.html"));
    }
}
