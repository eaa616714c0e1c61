//! Gives a package a guide: starter pages, a build script and the dependency.
//!
//! No file is replaced, and the manifest only gains lines. What that rules out is left to the user.

pub mod manifest;
mod origin;

use std::fs;
use std::path::{Path, PathBuf};

use self::manifest::Manifest;
use super::print;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::disk::input::{Bounds, Input, real_path};
use crate::disk::output;
use crate::project::{self, DOCS, MANIFEST};

const PAGES: [(&str, &str); 2] = [
    ("index.md", include_str!("../../../templates/starter/index.md")),
    ("writing.md", include_str!("../../../templates/starter/writing.md")),
];

const SCRIPT: &str = include_str!("../../../templates/starter/build.rs");

pub fn init(folder: &Path) -> Result<()> {
    let folder = real_path(folder);
    let manifest = folder.join(MANIFEST);
    let manifest = manifest.is_file().then(|| Manifest::read(manifest)).transpose()?;

    match existing_site(&folder) {
        Some(source) => print::status("Keeping", &print::path(&source)),
        None => {
            PAGES.iter().try_for_each(|(name, text)| add(&folder.join(DOCS).join(name), text))?
        }
    }
    let Some(manifest) = manifest.filter(Manifest::is_package) else {
        print::line("\nRun `trifold serve` to preview the site, and `trifold build` to write it.");
        return Ok(());
    };

    let mut chores = Vec::new();
    let script = folder.join(manifest.script().unwrap_or("build.rs"));
    if script.symlink_metadata().is_err() {
        add(&script, SCRIPT)?;
    } else if !project::read(&script).is_ok_and(|text| text.contains("build_script")) {
        let line = "trifold::Build::new().build_script();";
        chores.push(format!("Add this to `main` in {}:\n\n    {line}", print::path(&script)));
    }
    if manifest.script().is_none() {
        chores.push(format!("Remove `build = false` from {MANIFEST}."));
    }
    if !manifest.has_dependency() {
        let line = format!("trifold = {}", origin::dependency());
        match manifest.with_dependency(&line) {
            Some(text) => {
                output::write_file(&real_path(&manifest.file), text.as_bytes())?;
                print::status("Added", &format!("`{line}` to {}", print::path(&manifest.file)));
            }
            None => chores.push(format!("Add this to the build-dependencies:\n\n    {line}")),
        }
    }
    chores.push("Run `cargo build` to write the site, or `trifold serve` to preview it.".into());
    if manifest.may_be_published() {
        chores.push(
            "crates.io will refuse this build-dependency. Before you publish the crate, move it to \
             the\ndev-dependencies, as the manual's page on publishing shows."
                .into(),
        );
    }
    if folder.join("src/lib.rs").is_file() {
        let lines = "#[cfg(doctest)]\n    include!(env!(\"TRIFOLD_EXAMPLES\"));";
        chores
            .push(format!("To test the guide's examples, add this to src/lib.rs:\n\n    {lines}"));
    }
    chores.iter().for_each(|chore| print::line(&format!("\n{chore}")));
    Ok(())
}

/// The folder that a build in `folder` would read, if there is anything in it.
fn existing_site(folder: &Path) -> Option<PathBuf> {
    let source = project::default_source(folder).filter(|source| source.starts_with(folder))?;
    let input = Input::new(Bounds { project: vec![source.clone()], ..Bounds::default() });
    let files = input.walk(&source, &|path, _| !path.starts_with('.'), &mut Vec::new());
    (!files.is_empty()).then_some(source)
}

/// Writes a file unless something has its name.
fn add(file: &Path, text: &str) -> Result<()> {
    if file.symlink_metadata().is_ok() {
        print::status("Keeping", &print::path(file));
        return Ok(());
    }
    fs::create_dir_all(file.parent().unwrap_or(file)).map_err(|error| {
        Diagnostic::error(format!("cannot make the folder for this file: {error}")).in_file(file)
    })?;
    output::write_file(file, text.as_bytes())?;
    print::status("Created", &print::path(file));
    Ok(())
}
