//! Tells a package's author from those who only compile it, and who want no site.

use std::path::Path;

use super::directive::Directives;
use crate::project::{self, MANIFEST};

/// Whether whoever builds the package in `folder` wants its site.
pub fn wants_site(folder: &Path, cargo: &mut Directives) -> bool {
    /// `cargo package` keeps the author's manifest under this name.
    const ORIGINAL: &str = "Cargo.toml.orig";

    if folder.join(ORIGINAL).exists() {
        // Cargo reuses this run, from `cargo publish`, for the author's next build. The file is
        // missing from the author's folder, so watching it makes that build run the script.
        cargo.watch(Path::new(ORIGINAL));
        if !project::read(&folder.join(MANIFEST)).is_ok_and(|text| text.contains("GENERATED")) {
            explain(Path::new(ORIGINAL), cargo);
        }
        return false;
    }
    // Cargo leaves this file at the top of a git dependency's checkout.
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

/// Warns of a mark that Cargo does not seem to have made: merge tools and templates leave them too.
fn explain(mark: &Path, cargo: &mut Directives) {
    let mark = mark.display();
    cargo.say(&format!(
        "no site is built, because `{mark}` marks a dependency (delete it if it is stray)"
    ));
}
