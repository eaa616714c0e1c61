//! Tells a package's author from those who only compile it, and who want no site.

use std::path::Path;

use super::directive::Directives;
use crate::project::{self, MANIFEST};

/// Whether whoever builds the package in `folder` wants its site.
pub fn wants_site(folder: &Path, cargo: &mut Directives) -> bool {
    /// `cargo package` keeps the author's manifest under this name.
    const ORIGINAL: &str = "Cargo.toml.orig";

    if folder.join(ORIGINAL).exists() {
        // `cargo publish` verifies the package with the fingerprint of the author's own build.
        // This path is missing there, so that build runs the script again.
        cargo.watch(Path::new(ORIGINAL));
        if !project::read(&folder.join(MANIFEST)).is_ok_and(|text| text.contains("GENERATED")) {
            explain(Path::new(ORIGINAL), cargo);
        }
        return false;
    }
    if let Some(mark) = folder.ancestors().map(|up| up.join(".cargo-ok")).find(|m| m.exists()) {
        cargo.watch(&mark);
        if !mark.iter().any(|name| name == "checkouts") {
            explain(&mark, cargo);
        }
        return false;
    }
    let is_vendored = folder.join(".cargo-checksum.json").exists();
    let on_docs_rs = cargo.variable("DOCS_RS").is_some();
    let is_skipped = cargo.variable("TRIFOLD_SKIP").is_some_and(|v| !v.is_empty() && v != "0");
    !(is_vendored || on_docs_rs || is_skipped)
}

/// Merge tools and project templates leave files with the names of Cargo's marks.
fn explain(mark: &Path, cargo: &mut Directives) {
    let mark = mark.display();
    cargo.say(&format!(
        "no site is built, because `{mark}` marks a dependency (delete it if it is stray)"
    ));
}
