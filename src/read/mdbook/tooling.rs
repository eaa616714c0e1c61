//! Tells a package that only serves a book from one that the book documents.

use std::path::Path;

use crate::base::value::{self, Value};
use crate::disk::input::Input;
use crate::project::MANIFEST;

/// The name of the package beside `book.toml`, if it only holds the book's tools or examples.
///
/// Such a package is not released, so its version and description say nothing about the book.
pub fn package(root: &Path, input: &Input) -> Option<String> {
    let file = root.join(MANIFEST);
    let manifest: Value = value::from_toml(&input.optional_text(&file).ok()??, &file).ok()?;
    let package = manifest.get("package");
    let is_released = package.get("publish").as_bool() != Some(false)
        && package.get("version").as_str().is_none_or(|version| !version.starts_with("0.0."))
        && (!manifest.get("lib").is_nil()
            || ["src/lib.rs", "src/main.rs"].iter().any(|path| input.is_file(&root.join(path))));
    package.get("name").to_text().filter(|_| !is_released)
}
