//! The only writer: turns files in memory into the three trees on disk.
//!
//! Tasks stage the files that changed, and [`Output::commit`] moves them into place at the end.
//! So a build that fails or is killed leaves no file half written, and until the commit it leaves
//! the trees as they were. A manifest lists what trifold wrote, and nothing else is ever deleted.

#![allow(clippy::disallowed_methods, reason = "this is the door that the ban points to")]

mod cache;
mod commit;
mod manifest;
mod state;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

pub use self::cache::Cache;
use self::manifest::{Manifest, Record};
use self::state::State;
pub use self::state::{STATE, folders, refuse_sources};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::base::url;
use crate::disk::input::Input;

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
        let (name, mut source) = (name(tree, path)?, input.open(source)?);
        let record = self.stage(&name, |file| io::copy(&mut source, file).map(drop))?;
        self.record(name, Record { key, ..record })
    }

    /// Moves the staged files into the trees, and removes what trifold wrote and no longer wants.
    pub fn commit(&self) -> Result<Changes> {
        self.cache.compact();
        match &self.state {
            Some(state) => {
                commit::commit(state, &self.previous, &lock(&self.next), self.options.backdate)
            }
            None => Ok(Changes::default()),
        }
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
    let mut draft = PathBuf::from(file);
    draft.as_mut_os_string().push(format!(".{}.draft", std::process::id()));
    let written = File::create_new(&draft).and_then(|mut draft| draft.write_all(bytes));
    written.and_then(|()| fs::rename(&draft, file)).map_err(|error| {
        _ = fs::remove_file(&draft);
        unwritable(file, &error)
    })
}

/// A file's path from the output folder.
fn name(tree: Tree, path: &str) -> Result<String> {
    if !is_inside(path) {
        let message =
            format!("refused to write `{path}`: it is not a file inside `{}`", tree.folder());
        return Err(Diagnostic::error(message)
            .hint("use a relative path, with `/` and without `..` or `.git`"));
    }
    Ok([tree.folder(), "/", path].concat())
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
