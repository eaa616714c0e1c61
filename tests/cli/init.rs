//! `init`.

use crate::harness::{Folder, assert_has};

const MANIFEST: &str = "[package]\nname = \"kiln\" # as it was\n";

#[test]
#[cfg_attr(target_vendor = "win7", ignore = "Wine has no Cargo")]
fn a_package_gets_a_clean_guide_and_the_wiring_once() {
    let folder = Folder::new(&[("Cargo.toml", MANIFEST), ("src/lib.rs", "")]);
    folder.run("init", 0);
    let manifest = folder.read("Cargo.toml");
    assert!(manifest.starts_with(&format!("{MANIFEST}\n[build-dependencies]\ntrifold = ")));
    assert_has(&folder.read("build.rs"), "build_script()");
    assert_has(&folder.run("check", 0).stdout, "2 pages");

    assert!(!folder.run("init", 0).stdout.contains("Created"));
    assert_eq!(folder.read("Cargo.toml"), manifest);
}

#[test]
fn what_is_there_is_kept_and_the_rest_is_explained() {
    let script = "fn main() {}\n";
    let folder = Folder::new(&[("Cargo.toml", MANIFEST), ("build.rs", script), ("docs/a.md", "")]);
    assert_has(&folder.run("init", 0).stdout, "Add this to `main` in build.rs");
    assert_eq!(folder.read("build.rs"), script);
    assert!(!folder.has("docs/index.md"));
}

#[test]
fn without_a_package_there_are_only_pages() {
    let folder = Folder::new(&[]);
    folder.run("init notes", 0);
    folder.run("check notes/docs", 0);
    assert!(!folder.has("notes/build.rs"));
}

#[test]
fn a_broken_manifest_stops_it_before_anything_is_written() {
    let folder = Folder::new(&[("Cargo.toml", "[package")]);
    assert_has(&folder.run("init", 1).stderr, "invalid TOML");
    assert!(!folder.has("docs"));
}
