//! Lists the files under a folder, in an order that does not depend on the disk.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Access, Input, real_path, unreadable};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::{limits, url};

/// A file that a walk came upon.
#[derive(Clone, Debug)]
pub struct Found {
    /// Its path from the root of the walk, with `/` and composed accents.
    pub path: String,
    /// Where it is on disk.
    pub file: Arc<Path>,
}

impl Input {
    /// The files under `root` that `keep` accepts, sorted by path.
    ///
    /// `keep` sees the path of each file and folder, and whether it is a folder. It is never asked
    /// about output folders, Cargo's files or editors' leftovers, which no site wants.
    pub fn walk(
        &self,
        root: &Path,
        keep: &dyn Fn(&str, bool) -> bool,
        faults: &mut Vec<Diagnostic>,
    ) -> Vec<Found> {
        let mut walk =
            Walk { input: self, keep, faults, found: Vec::new(), trail: Vec::new(), links: 0 };
        if self.is_folder(root) {
            let real = real_path(root);
            let walked = self.guard.check(root, &real).and_then(|()| walk.folder(root, real, ""));
            walk.faults.extend(walked.err());
        }
        walk.found.sort_by(|a, b| a.path.cmp(&b.path));
        walk.found
    }
}

struct Walk<'a> {
    input: &'a Input,
    keep: &'a dyn Fn(&str, bool) -> bool,
    faults: &'a mut Vec<Diagnostic>,
    found: Vec<Found>,
    /// The real paths of the folders that are open, to notice a link back into one.
    trail: Vec<PathBuf>,
    /// How many links to folders have been followed. A few can multiply into millions of paths.
    links: usize,
}

impl Walk<'_> {
    fn folder(&mut self, folder: &Path, real: PathBuf, prefix: &str) -> Result<()> {
        if self.trail.len() >= limits::NESTING {
            let message = format!("folders nest more than {} deep", limits::NESTING);
            return Err(Diagnostic::error(message)
                .in_file(folder)
                .hint("move the files nearer to the top"));
        }
        let listing = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let mut entries = listing.map_err(|error| unreadable(folder, &error))?;
        if !prefix.is_empty() && is_build_output(folder, &entries) {
            return Ok(());
        }
        self.input.record(Access::Folder, folder);
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        self.trail.push(real);
        for entry in &entries {
            let visited = self.entry(entry, prefix);
            self.faults.extend(visited.err());
        }
        self.trail.pop();
        Ok(())
    }

    fn entry(&mut self, entry: &fs::DirEntry, prefix: &str) -> Result<()> {
        let (file, name) = (entry.path(), entry.file_name());
        let kind = entry.file_type().map_err(|error| unreadable(&file, &error))?;
        let is_folder = kind.is_dir() || kind.is_symlink() && file.is_dir();
        let shown = name.to_string_lossy();
        let path = format!("{prefix}{}", url::composed(&shown));
        if is_never_content(&shown) || !(self.keep)(&path, is_folder) {
            return Ok(());
        }
        if name.to_str().is_none_or(|name| name.contains('\\')) {
            let message = "this name is not UTF-8 or holds a backslash, so no URL can lead to it";
            return Err(Diagnostic::error(message).in_file(&file).hint("rename it"));
        }
        let linked = kind.is_symlink().then(|| self.follow(&file, is_folder)).transpose()?;
        if is_folder {
            let real = linked
                .or_else(|| self.trail.last().map(|folder| folder.join(&name)))
                .unwrap_or_default();
            return if self.input.guard.is_output(&real) {
                Ok(())
            } else {
                self.folder(&file, real, &format!("{path}/"))
            };
        }
        if shown.starts_with('.') {
            self.input.guard.publish(&file);
        }
        self.found.push(Found { path, file: file.into() });
        Ok(())
    }

    /// Where a symbolic link leads, if the walk may go there.
    fn follow(&mut self, link: &Path, is_folder: bool) -> Result<PathBuf> {
        let real = fs::canonicalize(link).map_err(|_| {
            Diagnostic::warning("this symbolic link leads nowhere")
                .in_file(link)
                .hint("repair it or remove it")
        })?;
        self.input.guard.check_link(link, &real)?;
        self.links += usize::from(is_folder);
        let message = if is_folder && self.trail.iter().any(|open| open.starts_with(&real)) {
            "this symbolic link leads back to a folder that holds it".into()
        } else if is_folder && self.links > limits::NESTING {
            format!("more than {} symbolic links lead to folders", limits::NESTING)
        } else {
            return Ok(real);
        };
        Err(Diagnostic::error(message).in_file(link).hint("remove it, or exclude it from the site"))
    }
}

/// Whether a folder is Cargo's target folder. A section of a site may be called `target` too.
fn is_build_output(folder: &Path, entries: &[fs::DirEntry]) -> bool {
    let has = |names: &[&str]| {
        entries.iter().any(|entry| names.iter().any(|&name| entry.file_name() == name))
    };
    has(&["CACHEDIR.TAG"])
        || folder.ends_with("target")
            && (has(&["debug", "release"]) || folder.with_file_name("Cargo.toml").exists())
}

/// Whether a name is that of output, of a file of Cargo's or of an editor's leftover.
pub fn is_never_content(name: &str) -> bool {
    const NAMES: [&str; 11] = [
        ".git",
        ".trifold",
        crate::disk::output::INVENTORY,
        "_site",
        "_site-offline",
        "_site-pdf",
        "Cargo.toml",
        "Cargo.toml.orig",
        "Cargo.lock",
        "trifold.toml",
        "Thumbs.db",
    ];
    NAMES.contains(&name) || name.ends_with('~') || name.starts_with('#') && name.ends_with('#')
}
