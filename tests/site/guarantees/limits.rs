//! Past a limit, or on a cycle, there is an error and not a crash.

use crate::harness::Site;

fn page(text: String) -> Site {
    Site::plain().file("index.md", "").file("a.md", text)
}

#[test]
fn a_huge_page_is_refused() {
    page("x".repeat((16 << 20) + 1)).build().fails(&["a.md", "16 MiB"]);
}

#[test]
fn a_huge_table_is_refused() {
    let table = format!("|a|b|\n|-|-|\n{}", "|1|2|\n".repeat(250_000));
    assert!(page(table).build().fails(&["a.md:1", "more than 1000000 lines"]).has("index.html"));
}

#[test]
fn definitions_cannot_multiply() {
    let long = "x".repeat(100_000);
    for (definition, usage) in [
        (format!("*[a]: {long}"), "a"),
        (format!("{{:a: title=\"{long}\"}}"), "b\n{:a}"),
        (format!("[a]: https://example.org/{long}"), "<p markdown=\"1\">[a]</p>"),
    ] {
        let text = format!("{definition}\n\n{}", format!("{usage}\n\n").repeat(200));
        let site = Site::jekyll("search_enabled: false").page("a.md", "", &text);
        site.build_with(|build| build.dry_run(true)).fails(&["a.md", "more than 16 MiB"]);
    }
}

#[test]
fn a_template_cannot_loop_for_ever() {
    let footer = "{% for a in range(99999) %}{{ 'x' * 99999 }}{% endfor %}";
    let site = Site::plain().file("index.md", "").file("_theme/partials/footer.html", footer);
    site.build().fails(&["footer.html:1", "more than 5000000 steps"]);
}

#[test]
fn deep_nesting_is_refused_and_its_text_is_kept() {
    for opener in ["> ", "- ", "<div>", "*a **b "] {
        let closer = if opener.starts_with('*') { " c** d*" } else { "" };
        let built =
            page(format!("{}heart{}", opener.repeat(20_000), closer.repeat(20_000))).build();
        assert!(
            built.fails(&["a.md:1", "nest more than"]).article("a.html").contains("heart"),
            "{opener}"
        );
    }
    Site::jekyll("")
        .page("a.md", "title: A", &"<div markdown=\"1\">".repeat(5000))
        .build()
        .fails(&["a.md:4", "nest more than"]);
    let summary: String =
        (0..150).map(|depth| format!("{}- [A](a.md)\n", "  ".repeat(depth))).collect();
    Site::book("", &summary).file("a.md", "").build().fails(&["SUMMARY.md:101", "nest more than"]);
    page(format!("---\na: {}\n---\n", "[".repeat(20_000))).build().fails(&["a.md:2", "YAML"]);
}

#[test]
fn includes_cannot_circle_or_multiply() {
    page("{{#include _b.md}}".into())
        .file("_b.md", "\n{{#include a.md}}")
        .build()
        .fails(&["includes itself"]);
    let chain = |copies: usize, files: usize| {
        let link = |site: Site, n: usize| {
            site.file(&format!("_{n}.md"), format!("{{{{#include _{}.md}}}}", n + 1).repeat(copies))
        };
        (0..files).fold(page("{{#include _0.md}}".into()), link).file(&format!("_{files}.md"), "x")
    };
    chain(1, 40).build().fails(&["nest more than 32"]);
    chain(10, 10).build().fails(&["more than 10000 includes"]);
    page("{{#include _b.txt}}".repeat(100))
        .file("_b.txt", "x".repeat(1 << 20))
        .build()
        .fails(&["larger than 16 MiB"]);
}

#[test]
fn many_small_includes_of_a_large_file_are_within_the_limits() {
    let includes: String =
        (1..=320).map(|line| format!("{{{{#include b.txt:{line}}}}}\n\n")).collect();
    let lines: String = (1..=1000).map(|line| format!("{line:0237}\n")).collect();
    assert!(
        page(includes).file("b.txt", lines).build().clean().article("a.html").contains("0320<")
    );
}

#[test]
fn yaml_aliases_cannot_multiply() {
    let levels = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(10)));
    page(format!("---\na0: &a0 x\n{}---\n", levels.collect::<String>()))
        .build()
        .fails(&["a.md", "YAML"]);
}

#[test]
fn liquid_cannot_loop_for_ever() {
    let endless = "{% for a in (1..100000) %}{% for b in (1..100000) %}{% endfor %}{% endfor %}";
    Site::jekyll("").page("a.md", "title: A", endless).build().fails(&["a.md:4"]);
}

#[test]
fn parents_cannot_circle() {
    let built = Site::plain()
        .file("a/index.md", "---\nparent: B\n---\n# A")
        .file("a/b.md", "# B")
        .build()
        .fails(&["index.md:2", "circle"]);
    assert_eq!(built.titles().len(), 2);
}

#[cfg(unix)]
#[test]
fn symbolic_links_cannot_circle() {
    let site = page(String::new()).file("d/b.md", "");
    std::os::unix::fs::symlink("..", site.path("d/up")).unwrap();
    assert!(site.build().fails(&["d/up", "leads back"]).has("d/b.html"));
}

#[test]
fn thousands_of_quotes_before_thousands_of_lines_are_refused() {
    let text = format!("# A\n\n{} a\n{}", ">".repeat(100_000), "b\n".repeat(30_000));
    page(text).build().fails(&["a.md:3", "more than 1000 quotes"]);
}
