//! Diagnostics for programs: JSON, and GitHub's annotations.

use serde_json::Value;

use crate::harness::{Folder, assert_has};

const PAGE: (&str, &str) = ("docs/index.md", "# Home\n\nSee [x](indx.md).\n\n{{#include a.txt}}\n");

#[test]
fn json_has_one_diagnostic_to_a_line_and_nothing_else() {
    let folder = Folder::new(&[PAGE]);
    let ending = folder.run("check --message-format json", 1);
    let found = |line| {
        let fault: Value = serde_json::from_str(line).unwrap();
        format!("{} {} {}", fault["severity"], fault["file"], fault["line"]).replace("//", "/")
    };
    let faults: Vec<_> = ending.stdout.lines().map(found).collect();
    assert_eq!(faults, [r#""error" "docs/index.md" 5"#, r#""warning" "docs/index.md" 3"#]);
    assert_has(&ending.stderr, "with 1 error and 1 warning");

    let early = folder.run("build nowhere --message-format json", 1).stdout;
    assert_has(&early, r#""message":"the source folder `nowhere` does not exist""#);
}

#[test]
fn annotations_name_files_from_the_top_of_the_checkout() {
    let folder = Folder::new(&[PAGE]);
    let mut command = folder.command("check .");
    command.current_dir(folder.path("docs"));
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", folder.path(""));
    let stdout = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert_has(&stdout, "\n::warning file=docs/index.md,line=3,col=5,title=trifold::broken link");
    assert!(!folder.run("check", 1).stdout.contains("::"));
}
