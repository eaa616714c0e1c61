//! Finds the files in the trees that the manifest does not list, and says whose they are.
//!
//! The first build into a folder looks everywhere. Later ones list only the folders that someone
//! else has changed since the last commit, which is usually none.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use memchr::memmem;

use super::inventory::{INVENTORY, Inventory};
use super::manifest::{Manifest, Record};
use super::state::State;
use super::{ROBOTS, Tree, is_inside, write_file};
use crate::base::diagnostic::{Diagnostic, some_of};
use crate::base::{limits, url};

/// How many folders of a tree each build checks, from the top, so that the cost has a bound.
const WATCHED_FOLDERS: usize = 500;

/// What is in the trees besides the files of the manifest.
#[derive(Default)]
pub struct Survey {
    /// Files of a trifold build whose manifest is not here.
    pub adopted: Vec<(String, Record)>,
    /// Everyone else's.
    foreign: Vec<String>,
    /// Whether any folder had to be listed.
    pub has_looked: bool,
}

impl Survey {
    pub fn take(state: &State, known: &Manifest, force: bool) -> Self {
        let committed = fs::metadata(state.manifest()).and_then(|found| found.modified()).ok();
        let mut survey = Self::default();
        for tree in Tree::ALL {
            let folders = known.folders(tree);
            let is_familiar = !force && known.get(&tree.name_of(INVENTORY)).is_some();
            let since = committed.filter(|_| is_familiar);
            let mut search = Search {
                root: &state.root,
                known,
                folders: &folders,
                since,
                inventory: OnceCell::new(),
                survey: &mut survey,
            };
            match since {
                Some(since) => search.changed_folders(since),
                None => search.folder(tree.folder(), 0),
            }
        }
        survey
    }

    /// A note on the foreign pages that stay in the trees, if any has not been named before.
    pub fn note(&self, state: &State, written: &Manifest) -> Option<Diagnostic> {
        let is_page =
            |name: &str| name.ends_with(".html") || name.ends_with(".htm") || name == ROBOTS;
        let pages = self.foreign.iter().filter(|name| is_page(name) && written.get(name).is_none());
        let mut pages: BTreeSet<&str> = pages.map(String::as_str).collect();
        pages.first()?;
        let mut named = fs::read_to_string(state.named()).unwrap_or_default();
        for line in named.lines() {
            pages.remove(&*url::decode(line));
        }
        pages.first()?;
        named.extend(pages.iter().map(|name| format!("{}\n", url::encode(name))));
        // If this fails, they are named again.
        _ = write_file(&state.named(), named.as_bytes());
        let message = format!("trifold did not write {}, and leaves that as it is", some_of(pages));
        let hint = "all that is in a tree gets published: delete what another tool left behind";
        Some(Diagnostic::note(message).in_file(&state.root).hint(hint))
    }
}

/// The survey of one tree.
struct Search<'a> {
    root: &'a Path,
    known: &'a Manifest,
    /// Those that hold the known files.
    folders: &'a BTreeSet<&'a str>,
    /// When the tree was last in a known state.
    since: Option<SystemTime>,
    inventory: OnceCell<Option<Inventory>>,
    survey: &'a mut Survey,
}

impl Search<'_> {
    fn changed_folders(&mut self, since: SystemTime) {
        let mut folders = Vec::from_iter(self.folders.iter().copied());
        folders.sort_by_cached_key(|folder| folder.matches('/').count());
        for folder in folders.into_iter().take(WATCHED_FOLDERS) {
            let is_changed = |found: fs::Metadata| {
                found.is_dir() && found.modified().is_ok_and(|time| time >= since)
            };
            if fs::symlink_metadata(self.root.join(folder)).is_ok_and(is_changed) {
                self.folder(folder, 0);
            }
        }
    }

    fn folder(&mut self, folder: &str, depth: usize) {
        let Ok(entries) = fs::read_dir(self.root.join(folder)) else { return };
        self.survey.has_looked = true;
        for entry in entries.flatten() {
            let (Ok(kind), Ok(name)) = (entry.file_type(), entry.file_name().into_string()) else {
                continue;
            };
            if !is_inside(&name) {
                continue;
            }
            let name = format!("{folder}/{}", url::composed(&name));
            if kind.is_dir() {
                let is_watched = self.since.is_some() && self.folders.contains(&*name);
                if !is_watched && depth < limits::NESTING {
                    self.folder(&name, depth + 1);
                }
            } else if self.known.get(&name).is_none() {
                match self.recognise(&name).filter(|_| kind.is_file()) {
                    Some(record) => self.survey.adopted.push((name, record)),
                    None => self.survey.foreign.push(name),
                }
            }
        }
    }

    /// A record for the file `name`, if trifold wrote it.
    fn recognise(&self, name: &str) -> Option<Record> {
        let (tree, path) = name.split_once('/')?;
        match self.inventory.get_or_init(|| Inventory::load(&self.root.join(tree))) {
            Some(inventory) => inventory.lists(path).then_some(Record::CLAIM),
            None if !self.folders.is_empty() => None,
            // With no list at all this is a guess, so the record is one that no file matches.
            None => looks_generated(&self.root.join(name), path).then(Record::default),
        }
    }
}

/// Whether a file is part of the theme, or a page that was made for the tree that it is in.
fn looks_generated(file: &Path, path: &str) -> bool {
    const THEME: &str = "assets/trifold/";

    let is_page = || {
        let size = fs::symlink_metadata(file).ok().filter(fs::Metadata::is_file)?.len();
        let html = (size <= limits::TEXT_BYTES as u64).then(|| fs::read(file))?.ok()?;
        // A copy of another site in a subfolder links to a stylesheet of its own.
        let stylesheet =
            format!("href=\"{}{THEME}site.css", "../".repeat(path.matches('/').count()));
        memmem::find(&html, stylesheet.as_bytes())?;
        memmem::find(&html, br#"<meta name="generator" content="trifold">"#)
    };
    path.starts_with(THEME) || path.ends_with(".html") && is_page().is_some()
}
