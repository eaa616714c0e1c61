//! Tells a package's author from those who only compile it, and who want no site.

use std::path::Path;

use super::directive::Directives;

/// Whether whoever builds the package in `folder` wants its site.
pub fn wants_site(folder: &Path, cargo: &mut Directives) -> bool {
    /// `cargo package` keeps the author's manifest under this name.
    const ORIGINAL: &str = "Cargo.toml.orig";

    if folder.join(ORIGINAL).exists() {
        // `cargo publish` verifies the package with the fingerprint of the author's own build.
        // This path is missing there, so that build runs the script again.
        cargo.watch(Path::new(ORIGINAL));
        return false;
    }
    let is_vendored = folder.join(".cargo-checksum.json").exists();
    let is_checkout = folder.ancestors().any(|folder| folder.join(".cargo-ok").exists());
    let on_docs_rs = cargo.variable("DOCS_RS").is_some();
    let is_skipped = cargo.variable("TRIFOLD_SKIP").is_some_and(|v| !v.is_empty() && v != "0");
    !(is_vendored || is_checkout || on_docs_rs || is_skipped)
}
