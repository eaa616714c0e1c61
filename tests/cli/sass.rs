//! No stylesheet hangs or aborts the command.

use crate::harness::{Folder, assert_has};

/// Builds a site with this stylesheet, which must fail and leave the pages built.
#[track_caller]
fn assert_fails(folder: &Folder, file: &str, sass: &str, message: &str) {
    folder.write("docs/index.md", "# Home\n");
    folder.write("docs/trifold.toml", &format!("css = '{file}'"));
    folder.write(&format!("docs/{file}"), sass);
    let stderr = folder.run("build --out out", 1).stderr;
    assert_has(&stderr, message);
    assert_has(&stderr, &format!("docs/{file}"));
    assert!(folder.has("out/_site/index.html"));
}

#[test]
fn an_endless_loop_meets_the_deadline() {
    assert_fails(&Folder::new(&[]), "a.sass", "@while true\n  $a: 1\n", "more than 10 seconds");
}

#[test]
fn imports_cannot_multiply() {
    let folder = Folder::new(&[("docs/_40.scss", "")]);
    for n in 0..40 {
        folder.write(&format!("docs/_{n}.scss"), &format!("@import '{}';", n + 1).repeat(2));
    }
    assert_fails(&folder, "a.scss", "@import '0';", "more than 10 seconds");
}

#[test]
#[cfg_attr(target_vendor = "win7", ignore = "Wine starts its debugger on the child")]
fn a_stack_overflow_is_an_error() {
    for (file, sass) in [
        ("a.sass", "@function f()\n  @return f()\na\n  b: f()\n"),
        ("a.scss", "@function f($a: f()) { @return 1 } a { b: f() }"),
    ] {
        assert_fails(&Folder::new(&[]), file, sass, "its stack");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn memory_has_a_limit() {
    let sass = "$a: 'x'; @for $n from 1 through 60 { $a: $a + $a }";
    assert_fails(&Folder::new(&[]), "a.scss", sass, "its memory");
}

#[test]
fn the_child_compiles_and_reads_only_the_project() {
    let folder = Folder::new(&[("secret.scss", "a { b: c }"), ("docs/_part.scss", "$width: 3px;")]);
    folder.write("docs/index.md", "# Home\n");
    folder.write("docs/trifold.toml", "css = 'a.scss'");
    folder.write("docs/a.scss", "@import 'part'; .kiln { top: $width * 2 }");
    folder.run("build --strict --out out", 0);
    assert_has(&folder.read("out/_site/assets/trifold/custom.css"), ".kiln{top:6px}");
    folder.write("docs/a.scss", "@import '../secret';");
    assert_has(&folder.run("build --out out", 1).stderr, "outside the project");
}
