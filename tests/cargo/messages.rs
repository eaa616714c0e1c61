//! What a user of Cargo is told.

use std::fs;

use crate::harness::{Package, assert_has, script};

#[test]
fn warnings_are_capped_and_errors_fail_the_build_until_they_are_mended() {
    let links: String = (0..25).map(|n| format!("[x](gone{n}.md)\n")).collect();
    let package = Package::new("faults").file("docs/index.md", &format!("# Home\n{links}"));
    let said = package.cargo("build");
    assert_has(&said, "warning: faults@1.2.3: docs/index.md:2:");
    assert_eq!(said.matches("docs/index.md:").count(), 10);
    let (_, list) = said.split_once("and 15 more: the full list is in ").unwrap();
    assert_has(&fs::read_to_string(list.lines().next().unwrap()).unwrap(), "gone24.md");

    package.write("docs/index.md", "# Home\n{{#include ../late.txt}}\n");
    assert_has(&package.cargo_fails("build"), "error: faults@1.2.3: docs/index.md:2");
    package.write("late.txt", "Here now.");
    package.cargo("build");
    assert_has(&package.page("index.html"), "Here now.");

    fs::remove_dir_all(package.path("docs")).unwrap();
    assert_has(&package.cargo_fails("build"), "there is no `docs` folder here");
}

#[test]
fn a_strict_script_fails_on_a_warning_and_a_silent_one_says_nothing_else() {
    let package = Package::new("strict").file("build.rs", &script(".strict(true).progress(false)"));
    let said = package.cargo("build");
    assert!(!said.contains("warning: strict@") && !said.contains('\x1b'), "{said}");
    package.append("docs/index.md", "[x](#nowhere)\n");
    assert_has(&package.cargo_fails("build"), "its build is strict");
}

#[cfg(unix)]
#[test]
fn a_file_name_cannot_give_cargo_orders() {
    let package = Package::new("orders")
        .file("docs/a\ncargo::rustc-cfg=obeyed\n.md", "# A\n[x](gone.md)\n")
        .file("src/lib.rs", "#[cfg(obeyed)]\ncompile_error!(\"obeyed\");\n");
    assert_has(&package.cargo("build"), "gone.md");
    package.assert_fresh();
}
