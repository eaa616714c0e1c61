//! The properties of a site's settings, whose readers only a whole build reaches.

use std::fs;

use super::Scratch;
use crate::Build;

/// The files that the text can replace. Those that it has decide the format.
const FILES: [&str; 9] = [
    ".gitignore",
    "SUMMARY.md",
    "_book.yml",
    "_config.yml",
    "_layouts/default.html",
    "_posts/2031-03-04-a.md",
    "a.md",
    "book.toml",
    "trifold.toml",
];

/// Checks a site in which each line `== NAME` starts a file. No task panics, each error has a hint
/// or a place, and a draft is never published.
pub fn site(text: &str) {
    let scratch = Scratch::new("site");
    let source = scratch.0.join("docs");
    let given = text.split("== ").map(super::two).filter(|(name, _)| FILES.contains(name));
    let fixed = [("index.md", "---\n---\n# Kiln\n"), ("b.md", "---\npublished: false\n---\n# B\n")];
    for (name, text) in given.chain(fixed) {
        let file = source.join(name);
        fs::create_dir_all(file.with_file_name("")).expect("a folder");
        fs::write(file, text).expect("a file");
    }
    let build = Build::new().source(source).out(scratch.0.join("out"));
    let report = build.dry_run(true).jobs(1).progress(false).run();
    for fault in report.diagnostics() {
        assert!(!fault.message.contains("` panicked: "), "{fault}");
        assert!(!fault.is_error() || fault.hint.is_some() || fault.location.is_some(), "{fault}");
    }
    // Jekyll has a setting that asks for these.
    assert!(report.page("b.md").is_none() || text.contains("unpublished"));
}
