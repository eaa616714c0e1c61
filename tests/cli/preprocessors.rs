//! A book's own preprocessors. Each is a shell script that edits the book's JSON with `sed`.

#![cfg(unix)]

use crate::harness::{Folder, assert_has};

/// Answers `supports`, and prints the second half of its input with the edit in `$1` made.
const SCRIPT: &str = r#"
[ "$2" = supports ] && exit 0
sed -e 's/^.*,{"items"/{"items"/' -e 's/]$//' -e "$1"
"#;

fn book(tables: &str, chapter: &str) -> Folder {
    Folder::new(&[
        ("book.toml", tables),
        ("edit.sh", SCRIPT),
        ("src/SUMMARY.md", "- [A](README.md)\n- [Elsewhere](https://example.org/)\n- [B](b.md)\n"),
        ("src/README.md", chapter),
        ("src/b.md", "# B\n"),
        ("src/part.txt", "included MARK"),
    ])
}

fn table(name: &str, edit: &str) -> String {
    format!("[preprocessor.{name}]\ncommand = '''sh edit.sh '{edit}' '''\n")
}

#[test]
fn nothing_runs_unless_it_is_allowed_and_the_warning_comes_first() {
    let folder = book(&table("urls", "s/TARGET/b.md/g"), "# A\n\n[x](TARGET)\n");
    let said = folder.run("check --allow-run other", 1).stderr;
    assert!(said.starts_with("warning: the preprocessor `urls` is not run"), "{said}");
    assert_has(&said, "--allow-run urls");
    assert_has(&said, "broken link `TARGET`");
    assert_eq!(folder.run("check --allow-run urls", 0).stderr, "");
}

#[test]
fn they_run_in_mdbook_s_order_around_the_includes() {
    let tables = [
        table("early", "s/MARK/early/g"),
        table("a", "s/MARK/last/g") + "after = ['z']\n",
        table("z", "s/included/and/g"),
    ];
    let folder =
        book(&tables.concat(), "{{#title T}}\nMARK {{#include part.txt}} \\{{#include x}}\n");
    folder.run("build --strict --allow-run early --allow-run a --allow-run z", 0);
    let page = folder.read("_site/index.html");
    assert_has(&page, "early and last {{#include x}}");
    assert_has(&page, "<title>T</title>");
    assert_has(&folder.read("_site/toc.html"), "https://example.org/");
}

#[test]
fn tabs_that_one_prints_after_the_includes_are_tabs() {
    let edit = "s/MARK/{{#tabs}}{{#tab name=Gas}}Hot{{#endtab}}{{#endtabs}}/g";
    let folder = book(&(table("late", edit) + "after = ['links']\n"), "# A\n\nMARK\n");
    folder.run("build --strict --allow-run late", 0);
    let page = folder.read("_site/index.html");
    assert!(page.contains("Gas</") && !page.contains("{{#"), "{page}");
}

#[test]
fn a_fault_keeps_its_line_whichever_protocol_is_spoken() {
    // The first edits only `items`, as a script for 0.5 does, and the second only `sections`.
    for which in [1, 2] {
        let edit = format!(r"s/MARK/one\\ntwo\\nthree/{which}");
        let folder =
            book(&table("grow", &edit), "# A\n\nMARK\n\n[x](gone.md) {{#include gone.txt}}\n");
        let said = folder.run("build --allow-run grow", 1).stderr;
        assert_eq!(said.matches("README.md:5").count(), 2, "{said}");
        assert_has(&folder.read("_site/index.html"), "three");
    }
}

#[test]
fn chapters_can_be_added_and_removed() {
    let edit = r#"s/"b.md"/"..\/new\/c.md"/g"#;
    let folder = book(&table("move", edit), "# A\n");
    folder.run("build --strict --allow-run move", 0);
    assert!(folder.has("_site/new/c.html") && !folder.has("_site/b.html"));
}

#[test]
fn one_that_misbehaves_is_an_error_and_the_trees_stay() {
    let folder = book("", "# Before\n");
    folder.run("build", 0);
    folder.write("src/README.md", "# After\n");
    for (command, complaint) in [
        ("sh -c 'echo too hot >&2; exit 3'", "too hot"),
        ("echo rubbish", "printed something other than a book"),
        ("true", "there is nothing at all"),
        ("sh -c 'exec sleep 60'", "was silent for 1 s, and was stopped"),
        ("./absent", "cannot be started"),
        ("'unclosed", "unclosed quote"),
    ] {
        folder.write("book.toml", &format!("[preprocessor.bad]\ncommand = {command:?}\n"));
        let mut build = folder.command("build --allow-run bad");
        let patience = if command.contains("sleep") { "1" } else { "60" };
        let output = build.env("TRIFOLD_RUN_TIMEOUT", patience).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(
            said.starts_with("error: the preprocessor `bad` ") && !output.status.success(),
            "{said}"
        );
        assert_has(&said, complaint);
        assert_has(&folder.read("_site/index.html"), "Before");
    }
}

#[test]
fn one_that_has_no_part_in_a_web_site_is_skipped() {
    let tables = "[preprocessor.a]\ncommand = 'false'\n\
                  [preprocessor.b]\ncommand = './absent'\noptional = true\n\
                  [preprocessor.c]\nrenderers = ['epub']\n";
    book(tables, "# A\n").run("check --allow-run a --allow-run b", 0);
}

#[test]
fn a_check_of_web_links_is_not_lost_silently() {
    let folder = book("[output.linkcheck]\nfollow-web-links = true\n", "# A\n");
    assert_has(&folder.run("check", 1).stderr, "lychee");
}

#[test]
fn the_summary_may_link_to_pages_that_something_else_makes() {
    let folder = book("", "# A\n");
    folder.write("src/SUMMARY.md", "- [A](a/b.md)\n- [API](./doc/kiln/index.html)\n");
    folder.write("src/a/b.md", "# B\n");
    assert_has(&folder.run("build --strict", 0).stderr, "allow-links");
    assert_has(&folder.read("_site/toc.html"), "href=\"doc/kiln/");
}
