//! The only writer: turns files in memory into the three trees on disk.
//!
//! Tasks stage the files that changed, and [`Output::commit`] moves them into place at the end.
//! So a build that fails or is killed leaves no file half written, and until the commit it leaves
//! the trees as they were. A manifest lists what trifold wrote, each tree's inventory stands in for
//! it when it is lost, and nothing else is ever deleted.

#![allow(clippy::disallowed_methods, reason = "this is the door that the ban points to")]

mod aside;
mod busy;
mod commit;
mod folder;
mod inventory;
pub mod manifest;
mod parts;
mod state;
mod survey;

use std::collections::HashSet;
use std::collections::btree_map::Entry;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, RwLockReadGuard};
use std::time::SystemTime;

use self::busy::Patience;
use self::commit::Plan;
pub use self::inventory::INVENTORY;
use self::inventory::Inventory;
use self::manifest::{Condition, Manifest, Record, Updates};
pub use self::state::{STATE, State, folders, refuse_sources};
use self::survey::Survey;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::base::sync::{Mutex, RwLock};
use crate::base::url;
use crate::disk::cache::Cache;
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

    /// Whether a path from the output folder leads into this tree.
    fn holds(self, name: &str) -> bool {
        name.strip_prefix(self.folder()).is_some_and(|path| path.starts_with('/'))
    }

    /// The path from the output folder of a file in this tree.
    fn name_of(self, path: &str) -> String {
        [self.folder(), "/", path].concat()
    }
}

/// The output folder, locked for one build. Its clones share all that is written.
#[derive(Clone)]
pub struct Output {
    pub cache: Arc<Cache>,
    /// Where in each tree its paths start. See [`folder`](Self::folder).
    folder: String,
    /// `None` in a dry run.
    state: Option<Arc<State>>,
    /// Only a commit changes it.
    manifest: Arc<RwLock<Manifest>>,
    survey: Arc<Survey>,
    /// By position in the manifest: whether this build has asked for the file.
    wanted: Arc<[AtomicBool]>,
    updates: Arc<Mutex<Updates>>,
    staged_folders: Arc<Mutex<HashSet<String>>>,
    /// Whether `robots.txt` has become someone else's, even if trifold once wrote it.
    cedes_robots: Arc<AtomicBool>,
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
    /// Reads what the last build left. Without a `state`, it takes every file and writes none.
    ///
    /// A process that builds again trusts the trees for as long as nobody else commits to them.
    pub fn open(state: Option<Arc<State>>, cache: Arc<Cache>, options: Options) -> Self {
        let manifest: Arc<RwLock<Manifest>> =
            cache.recall(Digest::default(), &mut Vec::new(), |_| RwLock::default());
        let mut known = manifest.write();
        let mut survey = Survey::default();
        if let Some(state) = state.as_ref().filter(|state| known.refresh(&state.manifest())) {
            if !options.force {
                known.check(&state.root);
            }
            survey = Survey::take(state, &known, options.force);
            for (name, record) in survey.adopted.drain(..) {
                known.insert(name, record);
            }
            // The manifest's time also says how recent the last survey is.
            if survey.has_looked {
                known.outdate();
            }
        }
        let wanted = (0..known.len()).map(|_| false.into()).collect();
        drop(known);
        Self {
            identity: state.as_ref().map(|state| state.identity).unwrap_or_default(),
            cache,
            state,
            manifest,
            folder: String::new(),
            survey: survey.into(),
            wanted,
            updates: Arc::default(),
            staged_folders: Arc::default(),
            cedes_robots: Arc::default(),
            options,
        }
    }

    /// Whether the last build left a file at `path`.
    pub fn had(&self, tree: Tree, path: &str) -> bool {
        self.manifest().get(&self.name_in(tree, path)).is_some()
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
        let key = key.and(self.identity);
        if self.keep(tree, path, key)? {
            Ok(())
        } else {
            self.write_as(tree, path, key, make()?.as_ref())
        }
    }

    /// As [`write_keyed`](Self::write_keyed), for a file of trifold's own that is the same in both
    /// browsable trees. Where the disk allows it, the two share their bytes.
    pub fn write_to_both<B: AsRef<[u8]>>(
        &self,
        path: &str,
        key: Digest,
        make: impl Fn() -> B,
    ) -> Result<()> {
        self.write_keyed(Tree::Online, path, key, || Ok(make()))?;
        if self.keep(Tree::Offline, path, key.and(self.identity))? {
            return Ok(());
        }
        let (first, second) = (self.name_in(Tree::Online, path), self.name_in(Tree::Offline, path));
        let staged = self.updates.lock().get(&first).copied();
        let link = |state: &State| {
            self.prepare_folder(state, &second)?;
            fs::hard_link(state.stage.join(&first), state.stage.join(&second))
        };
        match (staged.filter(|record| record.condition == Condition::Staged), &self.state) {
            (Some(record), Some(state)) if link(state).is_ok() => self.record(second, record),
            _ => self.write_keyed(Tree::Offline, path, key, || Ok(make())),
        }
    }

    /// Keeps a file if any executable wrote it with this `key` and it is intact. Says whether it
    /// did.
    pub fn keep(&self, tree: Tree, path: &str, key: Digest) -> Result<bool> {
        let name = self.name_in(tree, path);
        match self.manifest().find(&name) {
            Some((index, record)) if record.key == key && record.condition == Condition::Intact => {
                match self.wanted[index].swap(true, Ordering::Relaxed) {
                    true => Err(collision(&name)),
                    false => Ok(true),
                }
            }
            _ => Ok(false),
        }
    }

    /// As [`write`](Self::write), noting a `key` for [`keep`](Self::keep).
    pub fn write_as(&self, tree: Tree, path: &str, key: Digest, bytes: &[u8]) -> Result<()> {
        let (name, content) = (self.checked_name(tree, path)?, Digest::of_bytes(bytes));
        let record = match self.intact(&name).filter(|record| record.content == content) {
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
        let name = self.checked_name(tree, path)?;
        let is_current = |_: &Record| {
            let (Some(state), Ok(source)) = (&self.state, input.open(source)) else { return false };
            let copy = File::open(state.root.join(&name));
            copy.and_then(|copy| is_same_content(source, copy)).unwrap_or(false)
        };
        let record = match self.intact(&name).filter(is_current) {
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
            let record = self.manifest().get(ROBOTS).copied();
            let present = fs::read(&file).ok()?;
            let is_ours = record.is_some_and(|record| record.has_content_of(&file, &found))
                || rules(&String::from_utf8_lossy(&present)).eq(rules(text));
            Some(!is_ours)
        };
        if self.state.as_deref().and_then(is_theirs) == Some(true) {
            self.cedes_robots.store(true, Ordering::Relaxed);
            return Ok(());
        }
        self.write(Tree::Online, url::file_name(ROBOTS), text)
    }

    /// Moves the staged files into the trees, and removes what trifold wrote and no longer wants.
    ///
    /// An `Err` means that the trees are as they were. Later errors, and notes, go to `faults`.
    pub fn commit(&self, faults: &mut Vec<Diagnostic>) -> Result<Changes> {
        let Some(state) = &self.state else { return Ok(Changes::default()) };
        let ceded = self.cedes_robots.load(Ordering::Relaxed).then_some(ROBOTS);
        Tree::ALL.into_iter().try_for_each(|tree| self.write_inventory(tree))?;
        let mut manifest = self.manifest.write();
        let stale = self.names(&manifest, false).filter(|&name| Some(name) != ceded);
        let stale = stale.map(String::from).collect();
        ceded.into_iter().for_each(|name| manifest.remove(name));
        let plan = Plan { updates: std::mem::take(&mut self.updates.lock()), stale };
        commit::commit(state, &mut manifest, plan, &self.survey, self.options, faults)
    }

    fn write_inventory(&self, tree: Tree) -> Result<()> {
        let own_name = tree.name_of(INVENTORY);
        let intact = self.intact(&own_name);
        let (manifest, updates) = (self.manifest(), self.updates.lock());
        let is_listed = |name: &str| tree.holds(name) && name != own_name;
        let added = updates.keys().map(String::as_str).filter(|name| manifest.get(name).is_none());
        let mut names: Vec<_> = added.filter(|name| is_listed(name)).collect();
        let is_same = names.is_empty() && !self.names(&manifest, false).any(is_listed);
        if let Some(record) = intact.filter(|_| is_same) {
            drop((manifest, updates));
            return self.record(own_name, record);
        }
        names.extend(self.names(&manifest, true).filter(|name| is_listed(name)));
        if names.is_empty() {
            return Ok(());
        }
        let text = Inventory::text(names.iter().map(|name| &name[tree.folder().len() + 1..]));
        drop((manifest, updates));
        self.write(tree, INVENTORY, text)
    }

    /// The files of the manifest that this build has asked for, or those that it has not.
    fn names<'a>(&self, manifest: &'a Manifest, are_wanted: bool) -> impl Iterator<Item = &'a str> {
        let files = manifest.iter().zip(self.wanted.iter());
        let chosen = files.filter(move |(_, wanted)| wanted.load(Ordering::Relaxed) == are_wanted);
        chosen.map(|((name, _), _)| name)
    }

    fn manifest(&self) -> RwLockReadGuard<'_, Manifest> {
        self.manifest.read()
    }

    /// The last build's record of a file, if nobody has touched the file since.
    fn intact(&self, name: &str) -> Option<Record> {
        self.manifest().get(name).copied().filter(|record| record.condition == Condition::Intact)
    }

    fn stage(&self, name: &str, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<Record> {
        let Some(state) = &self.state else { return Ok(Record::default()) };
        let staged = || {
            self.prepare_folder(state, name)?;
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

    /// Makes the folder on the stage that the file `name` goes in.
    fn prepare_folder(&self, state: &State, name: &str) -> io::Result<()> {
        let folder = url::folder(name);
        if !self.staged_folders.lock().contains(folder) {
            fs::create_dir_all(state.stage.join(folder))?;
            self.staged_folders.lock().insert(folder.into());
        }
        Ok(())
    }

    fn record(&self, name: String, record: Record) -> Result<()> {
        let known = self.manifest().find(&name).map(|(index, known)| (index, *known));
        if known.is_some_and(|(index, _)| self.wanted[index].swap(true, Ordering::Relaxed)) {
            return Err(collision(&name));
        }
        if known.is_some_and(|(_, known)| known == record) {
            return Ok(());
        }
        match self.updates.lock().entry(name) {
            Entry::Occupied(taken) => Err(collision(taken.key())),
            Entry::Vacant(free) => {
                free.insert(record);
                Ok(())
            }
        }
    }
}

fn collision(name: &str) -> Diagnostic {
    Diagnostic::error(format!("two files would be written to `{name}`")).hint("rename one of them")
}

/// Writes a file that belongs to no tree, such as a chart of timings, whole or not at all.
pub fn write_file(file: &Path, bytes: &[u8]) -> Result<()> {
    replace(file, |draft| draft.write_all(bytes)).map_err(|error| unwritable(file, &error))
}

fn replace(file: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let mut draft = PathBuf::from(file);
    draft.as_mut_os_string().push(format!(".{}.draft", std::process::id()));
    let written = File::create_new(&draft).and_then(|mut draft| write(&mut draft));
    let moved = written.and_then(|()| Patience::default().retry(|| fs::rename(&draft, file)));
    moved.inspect_err(|_| _ = fs::remove_file(&draft))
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
        _ if busy::may_be_open(error) => {
            "close the program that has this file open, and build again"
        }
        _ => "check that the output folder can be written to, and that nothing else has this name",
    };
    Diagnostic::error(format!("cannot write output: {error}")).in_file(path).hint(hint)
}
