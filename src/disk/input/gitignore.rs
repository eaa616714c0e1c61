//! Applies `.gitignore` files by itself, for where git cannot be asked.
//!
//! Nothing is known to be tracked there, so whatever a pattern matches is ignored.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::normalized;
use crate::base::glob::Glob;
use crate::base::{limits, url};

pub const GITIGNORE: &str = ".gitignore";

/// The verdicts of the `.gitignore` files in and above one folder of sources.
pub struct Patterns {
    /// The sources. Someone asked for them, so a pattern that covers them all does not count.
    root: PathBuf,
    folders: HashMap<PathBuf, Rc<Folder>>,
}

struct Folder {
    path: PathBuf,
    rules: Vec<Rule>,
    is_ignored: bool,
    /// Absent at the top of a repository.
    parent: Option<Rc<Folder>>,
}

/// One line of such a file.
pub struct Rule {
    glob: Glob,
    /// Whether it describes a path from its own folder, rather than a name at any depth.
    is_anchored: bool,
    needs_folder: bool,
    is_exception: bool,
}

impl Patterns {
    pub fn new(root: &Path) -> Self {
        Self { root: root.into(), folders: HashMap::new() }
    }

    /// Whether the file at a real path is ignored.
    pub fn ignores(&mut self, file: &Path) -> bool {
        file.parent().is_some_and(|folder| self.folder(folder).ignores(file, false))
    }

    fn folder(&mut self, path: &Path) -> Rc<Folder> {
        if let Some(known) = self.folders.get(path) {
            return known.clone();
        }
        let is_top = path.join(".git").exists();
        let parent = path.parent().filter(|_| !is_top).map(|parent| self.folder(parent));
        let text = [".git/info/exclude", GITIGNORE].map(|name| read(&path.join(name))).join("\n");
        let mut rules: Vec<_> = text.lines().filter_map(Rule::parse).collect();
        if let Ok(root) = self.root.strip_prefix(path) {
            for above in root.ancestors().map(url::from_disk).filter(|inner| !inner.is_empty()) {
                let covers = |rule: &Rule| rule.matches(&above, true);
                if rules.iter().rfind(|rule| covers(rule)).is_some_and(|rule| !rule.is_exception) {
                    rules.retain(|rule| !covers(rule));
                }
            }
        }
        let is_ignored = parent.as_ref().is_some_and(|parent| parent.ignores(path, true));
        let folder = Rc::new(Folder { path: path.into(), rules, is_ignored, parent });
        self.folders.insert(path.into(), folder.clone());
        folder
    }
}

impl Folder {
    /// The last matching rule of the nearest file decides.
    fn ignores(&self, entry: &Path, is_folder: bool) -> bool {
        let verdict = |folder: &Self| {
            let path = url::from_disk(entry.strip_prefix(&folder.path).ok()?);
            let rule = folder.rules.iter().rfind(|rule| rule.matches(&path, is_folder))?;
            Some(!rule.is_exception)
        };
        let folders = std::iter::successors(Some(self), |folder| folder.parent.as_deref());
        self.is_ignored
            || folders.filter(|folder| !folder.rules.is_empty()).find_map(verdict) == Some(true)
    }
}

impl Rule {
    pub fn parse(line: &str) -> Option<Self> {
        let line = if line.ends_with("\\ ") { line } else { line.trim_end_matches(' ') };
        let exception = line.strip_prefix('!');
        let pattern = exception.unwrap_or(line).trim_end_matches('/');
        (!pattern.is_empty() && !line.starts_with('#')).then(|| Self {
            glob: Glob::of_git(pattern.trim_start_matches('/')),
            is_anchored: pattern.contains('/'),
            needs_folder: line.ends_with('/'),
            is_exception: exception.is_some(),
        })
    }

    pub fn matches(&self, path: &str, is_folder: bool) -> bool {
        (is_folder || !self.needs_folder)
            && self.glob.matches(if self.is_anchored { path } else { url::file_name(path) })
    }
}

fn read(file: &Path) -> String {
    let is_text = |found: fs::Metadata| found.is_file() && found.len() <= limits::TEXT_BYTES as u64;
    let bytes = fs::metadata(file).is_ok_and(is_text).then(|| fs::read(file).ok()).flatten();
    normalized(String::from_utf8_lossy_owned(bytes.unwrap_or_default()))
}
