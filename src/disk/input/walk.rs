//! Lists the files under a folder, in an order that does not depend on the disk.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::git::{self, Ignored};
use super::gitignore::{GITIGNORE, Patterns};
use super::{Access, Input, is_hidden, real_path, unreadable};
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

/// The files among those found that git ignores, or that are backups.
pub type IgnoredFiles = foldhash::HashSet<Arc<Path>>;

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
        let walk = Walk::run(self, root, keep);
        faults.extend(walk.faults);
        walk.found
    }

    /// Whether a `.gitignore` keeps one file, given by its real path, out of git. git itself is
    /// asked only if a pattern names the file.
    pub fn is_ignored(&self, file: &Path) -> bool {
        let folder = file.parent().unwrap_or(file);
        Patterns::new(folder).ignores(file)
            && self.guard.git.ignored(folder).is_some_and(|mut ignored| ignored.contains(file))
    }

    /// As [`walk`](Self::walk), for files that are to be published. It also says which are ignored,
    /// and reports no fault in those.
    pub fn walk_site(
        &self,
        root: &Path,
        keep: &dyn Fn(&str, bool) -> bool,
        faults: &mut Vec<Diagnostic>,
    ) -> (Vec<Found>, IgnoredFiles) {
        let real = real_path(root);
        let mut ignored = self.guard.git.ignored(&real);
        let walk = Walk::run(self, root, keep);
        // A change to these changes the site. For an absent one, Cargo would watch its whole folder.
        let top = real.ancestors().position(|folder| folder.join(".git").exists());
        for folder in real.ancestors().take(top.map_or(1, |top| top + 1)) {
            if folder.join(GITIGNORE).is_file() {
                self.record(Access::File, &folder.join(GITIGNORE));
            }
        }
        let is_real = real == root;
        let mut is_ignored = |file: &Path| {
            let Some(ignored) = &mut ignored else { return false };
            let is_ignored_here = match file.strip_prefix(root) {
                Ok(inner) if !is_real => ignored.contains(&real.join(inner)),
                _ => ignored.contains(file),
            };
            is_ignored_here || walk.is_ignored_elsewhere(file, ignored)
        };
        let matters = |fault: &&Diagnostic| {
            fault
                .location
                .as_ref()
                .is_none_or(|place| place.file == root || !is_ignored(&place.file))
        };
        faults.extend(walk.faults.iter().filter(matters).cloned());
        // A dotfile is here because the site asked for it, and reading it says whether it may.
        let is_held = |Found { path, file }: &&Found| {
            url::has_extension(path, &BACKUPS)
                || !is_hidden(url::file_name(path)) && is_ignored(file)
        };
        let held = walk.found.iter().filter(is_held).map(|found| found.file.clone()).collect();
        (walk.found, held)
    }
}

/// The extensions of copies that editors and `patch` leave behind.
const BACKUPS: [&str; 6] = ["bak", "orig", "rej", "swo", "swp", "tmp"];

struct Walk<'a> {
    input: &'a Input,
    keep: &'a dyn Fn(&str, bool) -> bool,
    faults: Vec<Diagnostic>,
    found: Vec<Found>,
    /// The real path of each symbolic link and submodule, and its [`git::part_of`].
    detours: foldhash::HashMap<PathBuf, (PathBuf, PathBuf)>,
    /// The real paths of the folders that are open, to notice a link back into one.
    trail: Vec<PathBuf>,
    /// How many links to folders have been followed. A few can multiply into millions of paths.
    links: usize,
}

impl<'a> Walk<'a> {
    fn run(input: &'a Input, root: &Path, keep: &'a dyn Fn(&str, bool) -> bool) -> Self {
        let (faults, found, detours, trail) = Default::default();
        let mut walk = Self { input, keep, faults, found, detours, trail, links: 0 };
        if input.is_folder(root) {
            let real = real_path(root);
            let checked = input.guard.check(root, &real, true);
            let walked = checked.and_then(|()| walk.folder(root, real, ""));
            walk.faults.extend(walked.err());
        }
        walk.found.sort_by(|a, b| a.path.cmp(&b.path));
        walk
    }

    /// Whether `file` is ignored in the place that a link or a submodule leads to.
    fn is_ignored_elsewhere(&self, file: &Path, ignored: &mut Ignored) -> bool {
        let mut is_ignored_from = |start: &Path| {
            let (real, part) = self.detours.get(start)?;
            let real: PathBuf = real.iter().chain(file.strip_prefix(start).ok()?).collect();
            Some(ignored.contains_elsewhere(&real, part))
        };
        !self.detours.is_empty()
            && file.ancestors().any(|start| is_ignored_from(start) == Some(true))
    }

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
        if shown == GITIGNORE {
            self.input.record(Access::File, &file);
        } else if let (".git", [_, .., real]) = (&*shown, &self.trail[..]) {
            self.detours
                .insert(file.parent().unwrap_or(&file).into(), (real.clone(), real.clone()));
        }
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
        let real = super::confine::canonical(link).map_err(|_| {
            Diagnostic::warning("this symbolic link leads nowhere")
                .in_file(link)
                .hint("repair it or remove it")
        })?;
        self.input.guard.check_link(link, &real, is_folder)?;
        self.links += usize::from(is_folder);
        let message = if is_folder && self.trail.iter().any(|open| open.starts_with(&real)) {
            "this symbolic link leads back to a folder that holds it".into()
        } else if is_folder && self.links > limits::NESTING {
            format!("more than {} symbolic links lead to folders", limits::NESTING)
        } else {
            self.detours.insert(link.into(), (real.clone(), git::part_of(&real)));
            return Ok(real);
        };
        Err(Diagnostic::error(message).in_file(link).hint("remove it, or exclude it from the site"))
    }
}

/// Whether a folder is Cargo's target folder, another tool's cache or a Python environment.
/// A section of a site may be called `target` too, and may have a `release` in it.
fn is_build_output(folder: &Path, entries: &[fs::DirEntry]) -> bool {
    const MARKS: [&str; 3] = ["CACHEDIR.TAG", ".rustc_info.json", "pyvenv.cfg"];
    const AROUND_TARGET: [&str; 3] = ["../Cargo.toml", "debug/.cargo-lock", "release/.cargo-lock"];

    entries.iter().map(fs::DirEntry::file_name).any(|name| MARKS.iter().any(|mark| name == *mark))
        || folder.ends_with("target") && AROUND_TARGET.iter().any(|path| folder.join(path).exists())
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
