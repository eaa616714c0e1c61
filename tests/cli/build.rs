//! `build`, `check` and `pdf`.

use crate::harness::{Folder, assert_has};

const HOME: (&str, &str) = ("docs/index.md", "# Home\n");
const BROKEN_LINK: (&str, &str) = ("docs/a.md", "# A\n\n[x](indx.md)\n");

#[test]
fn a_build_says_in_one_line_what_it_did() {
    let folder = Folder::new(&[HOME]);
    let first = folder.run("build", 0);
    assert_has(&first.stdout, "Built 1 page into docs in ");
    assert_eq!((first.stdout.lines().count(), &*first.stderr), (1, ""));
    assert!(
        folder.has("docs/_site")
            && folder.has("docs/_site-offline")
            && folder.has("docs/_site-pdf")
    );
    assert_has(&folder.run("build", 0).stdout, "(nothing changed)");
    assert_has(&folder.run("build --force", 0).stdout, "files written");
    assert_eq!(folder.run("build --quiet", 0).stdout, "");
}

#[test]
fn flags_choose_the_trees_and_the_address() {
    let folder = Folder::new(&[("guide/index.md", "# Home\n")]);
    let flags = "--no-offline --no-pdf --url https://example.org --baseurl /kiln --jobs 1";
    folder.run(&format!("build guide --out out {flags}"), 0);
    assert_has(&folder.read("out/_site/sitemap.xml"), "https://example.org/kiln/");
    assert!(!folder.has("out/_site-offline") && !folder.has("out/_site-pdf"));
}

#[test]
fn warnings_fail_only_a_strict_build_and_a_check_writes_nothing() {
    let folder = Folder::new(&[HOME, BROKEN_LINK]);
    let check = folder.run("check", 1);
    assert_has(&check.stderr, "--> docs/a.md:3:");
    assert_has(&check.stdout, "with 1 warning");
    folder.run("build --dry-run --timings", 0);
    assert!(!folder.has("docs/_site") && !folder.has("docs/.trifold"));
    folder.run("build --strict", 1);
    assert_has(&folder.run("build --quiet", 0).stderr, "did you mean");
}

#[test]
fn a_machine_without_git_is_told_so_and_passes_the_check() {
    let folder = Folder::new(&[HOME, (".git/config", "")]);
    let output = folder.command("check").env("PATH", folder.path("docs")).output().unwrap();
    assert_has(&String::from_utf8(output.stderr).unwrap(), "install git");
    assert!(output.status.success());
}

#[test]
fn errors_give_1_and_misuse_gives_2() {
    let folder = Folder::new(&[("docs/a.md", "{{#include gone.txt}}\n")]);
    assert_has(&folder.run("build", 1).stdout, "with 1 error");
    assert_has(&folder.run("build nowhere", 1).stderr, "`nowhere` does not exist");
    folder.write("docs/trifold.toml", "title = ");
    assert_has(&folder.run("build", 1).stdout, "nothing was written");
    for misuse in ["", "biuld", "build --wrong", "build --jobs 0", "pdf --no-pdf", "serve -p x"] {
        folder.run(misuse, 2);
    }
    assert_has(&folder.run("--version", 0).stdout, env!("CARGO_PKG_VERSION"));
}

#[test]
fn a_file_outside_the_project_is_read_only_by_leave() {
    let folder = Folder::new(&[("docs/a.md", "{{#include ../far.txt}}\n"), ("far.txt", "Afar.")]);
    assert_has(&folder.run("build", 1).stderr, "--allow-read");
    folder.run("build --allow-read far.txt", 0);
    assert_has(&folder.read("docs/_site/a.html"), "Afar.");
}

#[test]
fn timings_are_a_table_and_a_chart_with_a_lane_for_each_thread() {
    let folder = Folder::new(&[HOME]);
    let table = folder.run("build --timings --jobs 3", 0).stdout;
    assert!(table.lines().any(|row| row.starts_with("parse ")), "{table}");
    assert_has(&table, "docs/.trifold/timings.svg");
    let chart = folder.read("docs/.trifold/timings.svg");
    assert_eq!(chart.matches(">thread ").count(), 3);
    assert_has(&chart, "<title>parse</title>");
}

#[test]
fn pdf_typesets_or_says_how_to_get_that() {
    let folder = Folder::new(&[HOME]);
    let ending = folder.run("pdf", if cfg!(feature = "pdf") { 0 } else { 1 });
    assert_eq!(folder.has("docs/_site-pdf/book.pdf"), cfg!(feature = "pdf"));
    assert_eq!(ending.stderr.contains("feature"), !cfg!(feature = "pdf"), "{ending:#?}");
}

#[test]
fn a_closed_pipe_changes_nothing() {
    let folder = Folder::new(&[HOME, BROKEN_LINK]);
    for (arguments, status) in [("build --timings", 0), ("check", 1), ("--help", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(arguments);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(status), "{arguments}");
    }
}

#[test]
fn in_a_package_the_trees_go_to_the_target_folder_from_any_directory() {
    let folder = Folder::new(&[HOME, ("Cargo.toml", "package.name = 'kiln'"), ("src/lib.rs", "")]);
    let status = folder.command("build -q").current_dir(folder.path("src")).status().unwrap();
    assert!(status.success() && folder.has("target/site/kiln/_site/index.html"));
    assert!(!folder.has("Cargo.lock") && !folder.has("docs/_site"));
}

#[cfg(unix)]
#[test]
fn a_project_cannot_choose_a_program_to_run() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new(&[HOME, ("Cargo.toml", "package.name = 'kiln'"), ("src/lib.rs", "")]);
    for name in ["tools/bin/cargo", "tools/bin/rustc"] {
        folder.write(name, &format!("#!/bin/sh\n: > {:?}\n", folder.path("ran")));
        fs::set_permissions(folder.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let (tools, rustc) = (folder.path("tools"), folder.path("tools/bin/rustc"));
    folder.write("rust-toolchain.toml", &format!("toolchain.path = {tools:?}"));
    folder.write(
        ".cargo/config.toml",
        &format!("[build]\nrustc = {rustc:?}\nrustc-wrapper = {rustc:?}"),
    );
    let mut command = folder.command("build -q");
    assert!(
        command
            .env_remove("CARGO")
            .env_remove("RUSTUP_TOOLCHAIN")
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(!folder.has("ran"));
}

#[test]
fn variables_replace_keys_of_book_toml() {
    let folder = Folder::new(&[
        ("b/book.toml", "[book]\ntitle = \"Old\""),
        ("b/src/SUMMARY.md", "- [A](a.md)"),
        ("b/src/a.md", "Text."),
    ]);
    let variables = [
        ("MDBOOK_BOOK__TITLE", "New title"),
        ("MDBOOK_OUTPUT__HTML__SITE_URL", "/guide/"),
        ("MDBOOK_OUTPUT__HTML__SEARCH", "{\"enable\": false}"),
        ("MDBOOK_VERSION", "0.5.2"),
    ];
    let output = folder.command("build b --out out --strict").envs(variables).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let html = folder.read("out/_site/404.html");
    assert!(html.contains("New title") && html.contains("href=\"/guide/"), "{html}");
    assert!(!html.contains("type=\"search\""), "{html}");
}
