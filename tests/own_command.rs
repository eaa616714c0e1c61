//! `Build::cli`. It reads the process's arguments, so this test starts itself with some.

#![allow(clippy::disallowed_methods, reason = "tests lay out their own input")]

use std::process::Command;
use std::{env, fs};

/// The folder of a package that has a program of its own, for the child process.
const PACKAGE: &str = "CARGO_MANIFEST_DIR";

fn main() {
    if env::var_os("IS_OWN_COMMAND").is_some() {
        let build = trifold::Build::new().source("guide").out("public").generate(|site| {
            site.page("made.md", "# Made\n");
            Ok(())
        });
        build.cli();
    }
    let package = tempfile::TempDir::new().unwrap();
    fs::create_dir_all(package.path().join("guide/src")).unwrap();
    for (path, text) in [
        ("Cargo.toml", "package.name = 'kiln'\nlib.path = 'lib.rs'"),
        ("guide/book.toml", ""),
        ("guide/src/SUMMARY.md", "- [Made](made.md)"),
    ] {
        fs::write(package.path().join(path), text).unwrap();
    }
    let status = |arguments: &[&str]| {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(arguments).arg("--quiet").env("IS_OWN_COMMAND", "1");
        command.env(PACKAGE, package.path()).output().unwrap().status.code()
    };
    assert_eq!(status(&["check"]), Some(0), "the summary lists a page that a hook makes");
    assert_eq!(status(&["build"]), Some(0));
    assert!(package.path().join("public/_site/made.html").is_file());
    assert_eq!(status(&["check", "nowhere"]), Some(1), "a flag wins over a setter");
}
