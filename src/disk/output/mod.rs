//! The only writer: turns files in memory into the three trees on disk.
//!
//! Tasks stage the files that changed, and [`Output::commit`] moves them into place at the end.
//! So a build that fails or is killed leaves no file half written, and until the commit it leaves
//! the trees as they were. A manifest lists what trifold wrote, each tree's inventory stands in for
//! it when it is lost, and nothing else is ever deleted.

#![allow(clippy::disallowed_methods, reason = "this is the door that the ban points to")]

mod aside;
mod cache;
mod commit;
mod inventory;
mod manifest;
mod state;
mod survey;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

pub use self::cache::Cache;
pub use self::inventory::INVENTORY;
use self::inventory::Inventory;
use self::manifest::{Manifest, Record};
use self::state::State;
pub use self::state::{STATE, folders, refuse_sources};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::base::url;
use crate::disk::input::Input;

const ROBOTS: &str = "_site/robots.txt";

/// One of the three results of a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tree {
    /// `_site/`, to host.
    Online,
    /// `_site-offline/`, which opens from disk.
    Offline,
    /// `_site-pdf/`, the book.
    Book,
}

impl Tree {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Online, Self::Offline, Self::Book];

    /// The name of its folder.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Online => "_site",
            Self::Offline => "_site-offline",
            Self::Book => "_site-pdf",
        }
    }

    /// The path from the output folder of a file in this tree.
    fn name_of(self, path: &str) -> String {
        [self.folder(), "/", path].concat()
    }
}

/// The output folder, locked for one build.
pub struct Output {
    /// The results that this executable kept from earlier builds.
    pub cache: Cache,
    /// `None` in a dry run.
    state: Option<State>,
    previous: Manifest,
    next: Mutex<Manifest>,
    staged_folders: Mutex<HashSet<String>>,
    /// Whether `robots.txt` has become someone else's, even if trifold once wrote it.
    cedes_robots: AtomicBool,
    /// Tells this executable from others, whose results may differ.
    identity: Digest,
    options: Options,
}

/// How to treat what is already there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Trusts nothing that an earlier build left.
    pub force: bool,
    /// The time to put on all that is written. Cargo takes a later one for a change of input.
    pub backdate: Option<SystemTime>,
}

/// What a commit did to the trees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    pub written: usize,
    pub removed: usize,
}

impl Output {
    /// Waits for other builds into `root` to end, and reads what the last one left.
    pub fn open(root: &Path, options: Options) -> Result<Self> {
        let state = State::open(root)?;
        let (previous, identity) = (Manifest::load(&state.manifest()), state::identity());
        let cache = Cache::open(state.cache(), identity, options.force);
        Ok(Self { state: Some(state), previous, identity, cache, options, ..Self::discarding() })
    }

    /// An output that takes every file and writes none.
    pub fn discarding() -> Self {
        Self {
            cache: Cache::default(),
            state: None,
            previous: Manifest::default(),
            next: Mutex::default(),
            staged_folders: Mutex::default(),
            cedes_robots: AtomicBool::default(),
            identity: Digest::default(),
            options: Options::default(),
        }
    }

    /// Whether the last build left a file at `path`.
    pub fn had(&self, tree: Tree, path: &str) -> bool {
        name(tree, path).is_ok_and(|name| self.previous.get(&name).is_some())
    }

    /// Puts a file in a tree. If the tree has the same bytes there already, they are left alone.
    pub fn write(&self, tree: Tree, path: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.write_as(tree, path, Digest::default(), bytes.as_ref())
    }

    /// As [`write`](Self::write), but does not call `make` if this executable made the file from
    /// the same `key` before. The key must cover everything that `make` depends on.
    pub fn write_keyed<B: AsRef<[u8]>>(
        &self,
        tree: Tree,
        path: &str,
        key: Digest,
        make: impl FnOnce() -> Result<B>,
    ) -> Result<()> {
        let key = Digest::of(&(key, self.identity));
        if self.keep(tree, path, key)? {
            Ok(())
        } else {
            self.write_as(tree, path, key, make()?.as_ref())
        }
    }

    /// Keeps a file if any executable wrote it with this `key` and it is intact. Says whether it
    /// did.
    pub fn keep(&self, tree: Tree, path: &str, key: Digest) -> Result<bool> {
        let name = name(tree, path)?;
        match self.intact(&name, |record| record.key == key) {
            Some(record) => self.record(name, record).map(|()| true),
            None => Ok(false),
        }
    }

    /// As [`write`](Self::write), noting a `key` for [`keep`](Self::keep).
    pub fn write_as(&self, tree: Tree, path: &str, key: Digest, bytes: &[u8]) -> Result<()> {
        let (name, content) = (name(tree, path)?, Digest::of_bytes(bytes));
        let record = match self.intact(&name, |record| record.content == content) {
            Some(record) => record,
            None => self.stage(&name, |file| file.write_all(bytes))?,
        };
        self.record(name, Record { key, content, ..record })
    }

    /// Copies a source file into a tree, unless it has not changed since the last time.
    pub fn copy(&self, tree: Tree, path: &str, source: &Path, input: &Input) -> Result<()> {
        let key = Digest::of(&(source, input.stamp(source)?));
        if self.keep(tree, path, key)? {
            return Ok(());
        }
        let name = name(tree, path)?;
        let is_current = |_: &Record| {
            let (Some(state), Ok(source)) = (&self.state, input.open(source)) else { return false };
            let copy = File::open(state.root.join(&name));
            copy.and_then(|copy| is_same_content(source, copy)).unwrap_or(false)
        };
        let record = match self.intact(&name, |_| true).filter(is_current) {
            Some(record) => record,
            None => {
                let mut source = input.open(source)?;
                self.stage(&name, |file| io::copy(&mut source, file).map(drop))?
            }
        };
        self.record(name, Record { key, ..record })
    }

    /// Writes the default `robots.txt`, unless someone has put rules of their own there. Without
    /// those, crawlers would be let in to a site that was closed to them.
    pub fn write_robots(&self, text: &str) -> Result<()> {
        fn rules(text: &str) -> impl Iterator<Item = &str> {
            text.lines().filter(|line| !line.is_empty() && !line.starts_with("Sitemap:"))
        }
        let is_theirs = |state: &State| {
            let file = state.root.join(ROBOTS);
            let found = fs::metadata(&file).ok().filter(fs::Metadata::is_file)?;
            let record = self.previous.get(ROBOTS);
            let present = fs::read(&file).ok()?;
            let is_ours = record.is_some_and(|record| record.has_content_of(&file, &found))
                || rules(&String::from_utf8_lossy(&present)).eq(rules(text));
            Some(!is_ours)
        };
        if self.state.as_ref().and_then(is_theirs) == Some(true) {
            self.cedes_robots.store(true, Ordering::Relaxed);
            return Ok(());
        }
        self.write(Tree::Online, url::file_name(ROBOTS), text)
    }

    /// Moves the staged files into the trees, and removes what trifold wrote and no longer wants.
    ///
    /// An `Err` means that the trees are as they were. Later errors, and notes, go to `faults`.
    pub fn commit(&self, faults: &mut Vec<Diagnostic>) -> Result<Changes> {
        self.cache.compact();
        let Some(state) = &self.state else { return Ok(Changes::default()) };
        Tree::ALL.into_iter().try_for_each(|tree| self.write_inventory(tree))?;
        let ceded = self.cedes_robots.load(Ordering::Relaxed).then_some(ROBOTS);
        commit::commit(state, &self.previous, &mut lock(&self.next), ceded, self.options, faults)
    }

    fn write_inventory(&self, tree: Tree) -> Result<()> {
        let (folder, own_name) = (tree.folder(), tree.name_of(INVENTORY));
        let next = lock(&self.next);
        if next.under(folder).next().is_none() {
            return Ok(());
        }
        let before = self.previous.under(folder).filter(|name| *name != own_name);
        if let Some(record) = self.intact(&own_name, |_| next.under(folder).eq(before)) {
            drop(next);
            return self.record(own_name, record);
        }
        let text = Inventory::text(next.under(folder).map(|name| &name[folder.len() + 1..]));
        drop(next);
        self.write(tree, INVENTORY, text)
    }

    /// The last build's record of a file, if it is `wanted` and nobody has touched the file since.
    fn intact(&self, name: &str, wanted: impl FnOnce(&Record) -> bool) -> Option<Record> {
        let record =
            *self.previous.get(name).filter(|record| !self.options.force && wanted(record))?;
        let metadata = fs::symlink_metadata(self.state.as_ref()?.root.join(name)).ok()?;
        record.describes(&metadata).then_some(record)
    }

    fn stage(&self, name: &str, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<Record> {
        let Some(state) = &self.state else { return Ok(Record::default()) };
        let staged = || {
            let folder = url::folder(name);
            if !lock(&self.staged_folders).contains(folder) {
                fs::create_dir_all(state.stage.join(folder))?;
                lock(&self.staged_folders).insert(folder.into());
            }
            let mut file = File::create(state.stage.join(name))?;
            write(&mut file)?;
            if let Some(time) = self.options.backdate {
                file.set_modified(time)?;
            }
            file.metadata()
        };
        staged()
            .map(|metadata| Record::staged(&metadata))
            .map_err(|error| unwritable(&state.root.join(name), &error))
    }

    fn record(&self, name: String, record: Record) -> Result<()> {
        let mut next = lock(&self.next);
        if next.get(&name).is_some() {
            return Err(Diagnostic::error(format!("two files would be written to `{name}`"))
                .hint("rename one of them"));
        }
        next.insert(name, record);
        Ok(())
    }
}

/// Writes a file that belongs to no tree, such as a chart of timings, whole or not at all.
pub fn write_file(file: &Path, bytes: &[u8]) -> Result<()> {
    replace(file, |draft| draft.write_all(bytes)).map_err(|error| unwritable(file, &error))
}

fn replace(file: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let mut draft = PathBuf::from(file);
    draft.as_mut_os_string().push(format!(".{}.draft", std::process::id()));
    let written = File::create_new(&draft).and_then(|mut draft| write(&mut draft));
    written.and_then(|()| fs::rename(&draft, file)).inspect_err(|_| _ = fs::remove_file(&draft))
}

fn is_same_content(a: File, b: File) -> io::Result<bool> {
    if a.metadata()?.len() != b.metadata()?.len() {
        return Ok(false);
    }
    let [mut a, mut b] = [a, b].map(|file| BufReader::with_capacity(1 << 16, file));
    loop {
        let (left, right) = (a.fill_buf()?, b.fill_buf()?);
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            return Ok(left == right);
        }
        a.consume(length);
        b.consume(length);
    }
}

/// A file's path from the output folder.
fn name(tree: Tree, path: &str) -> Result<String> {
    if !is_inside(path) {
        let message =
            format!("refused to write `{path}`: it is not a file inside `{}`", tree.folder());
        return Err(Diagnostic::error(message)
            .hint("use a relative path, with `/` and without `..` or `.git`"));
    }
    Ok(tree.name_of(path))
}

/// Whether `path` stays inside the folder that it starts from, and out of any repository there.
fn is_inside(path: &str) -> bool {
    // Windows reads `c:x` as a drive.
    let has_separator =
        path.contains('\\') || path.contains('\0') || cfg!(windows) && path.contains(':');
    !has_separator
        && path
            .split('/')
            .all(|name| !matches!(name, "" | "." | "..") && !name.eq_ignore_ascii_case(".git"))
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    let hint = match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "free some space and build again"
        }
        io::ErrorKind::InvalidFilename => "give the page a shorter or plainer name",
        _ => "check that the output folder can be written to, and that nothing else has this name",
    };
    Diagnostic::error(format!("cannot write output: {error}")).in_file(path).hint(hint)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
