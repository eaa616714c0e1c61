//! Waits for a change to something that the last build depended on.
//!
//! Each folder is watched without those under it, so output is never watched at all. On Windows a
//! watch holds its folder open, which would keep authors from renaming the folders above it. So the
//! project is watched there as a whole, and the events that do not matter are dropped.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant, SystemTime};

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::api::history::Change;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::disk::input::{self, Reads, real_path};

/// A save is several events. It is over after this much silence.
const QUIET: Duration = Duration::from_millis(12);

/// A build begins after this long even if the events go on.
const LONGEST_WAIT: Duration = Duration::from_millis(300);

/// The folders that are being watched, and what matters in them. All paths are real.
pub struct Watch {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    watched: HashSet<PathBuf>,
    /// The folder that is watched with all that is under it, if one is.
    whole: Option<PathBuf>,
    /// Paths at which any change matters, and the folders on the way to them.
    known: HashSet<PathBuf>,
    /// Folders in which a new entry matters.
    listed: HashSet<PathBuf>,
    /// The files of pages, and the name that each was read by.
    pages: HashMap<PathBuf, PathBuf>,
    /// Files whose content matters to more than one page.
    shared: HashSet<PathBuf>,
    /// Whether something may have changed unseen, as it can before its folder is watched.
    is_behind: bool,
}

impl Watch {
    /// `roots` are the project's folders, one of which holds the others.
    pub fn new(roots: &[PathBuf]) -> Result<Self> {
        let top = roots.iter().min_by_key(|root| root.as_os_str().len());
        let (sender, events) = mpsc::channel();
        // Otherwise every read of the build itself would be an event.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        Ok(Self {
            watcher: RecommendedWatcher::new(sender, config)
                .map_err(|error| unwatchable(&error))?,
            events,
            watched: HashSet::new(),
            whole: top.filter(|_| cfg!(windows)).cloned(),
            known: HashSet::new(),
            listed: HashSet::new(),
            pages: HashMap::new(),
            shared: HashSet::new(),
            is_behind: false,
        })
    }

    /// Watches what a build has read, which `began` after a `change`. After an error the rest is
    /// still watched.
    pub fn follow(&mut self, reads: &Reads, change: &Change, began: SystemTime) -> Result<()> {
        // A build after an edit reads little, and depends on all that those before it read.
        if let Change::Anything = change {
            (self.known, self.listed, self.pages, self.shared) = Default::default();
        }
        let mut names = RealNames::default();
        let mut paths = Vec::new();
        for page in &reads.pages {
            let (name, target) = (names.of(page), link_target(page));
            // Whatever has two names may be two pages.
            if target.is_some() || self.pages.get(&name).is_some_and(|other| other != page) {
                self.shared.extend(target.iter().chain([&name]).cloned());
            }
            self.pages.insert(name.clone(), page.clone());
            paths.extend(target.into_iter().chain([name]));
        }
        let mut real = |path: &PathBuf| link_target(path).into_iter().chain([names.of(path)]);
        let files: Vec<_> = reads.files.iter().flat_map(&mut real).collect();
        paths.extend(reads.present.iter().chain(&reads.absent).flat_map(real));
        let folders: Vec<_> = reads.folders.iter().map(|folder| real_path(folder)).collect();
        self.shared.extend(files.iter().cloned());
        self.listed.extend(folders.iter().cloned());
        paths.extend(files.into_iter().chain(folders.iter().cloned()));
        for path in &paths {
            for above in path.ancestors() {
                if !self.known.insert(above.into()) {
                    break;
                }
            }
        }

        let parents: HashSet<_> = paths.iter().filter_map(|path| path.parent()).collect();
        let existing = parents.iter().filter_map(|up| up.ancestors().find(|up| up.is_dir()));
        let whole = self.whole.as_deref();
        let wanted = existing.chain(folders.iter().map(|folder| &**folder));
        let wanted = wanted.map(|folder| watched_through(folder, whole));
        let new: HashSet<_> = wanted.filter(|&folder| !self.watched.contains(folder)).collect();

        let mut outcome = Ok(());
        for &folder in &new {
            let mode = match whole == Some(folder) {
                true => RecursiveMode::Recursive,
                false => RecursiveMode::NonRecursive,
            };
            match self.watcher.watch(folder, mode) {
                Ok(()) => _ = self.watched.insert(folder.into()),
                Err(error) if folder.is_dir() => outcome = Err(unwatchable(&error).in_file(folder)),
                Err(_) => self.is_behind = true,
            }
        }
        let is_new = |folder: &Path| new.contains(watched_through(folder, whole));
        let was_unwatched = |path: &Path| {
            is_new(path) && self.listed.contains(path)
                || path.parent().is_some_and(is_new) && path.is_file()
        };
        let is_newer = |path: &Path| {
            path.metadata().and_then(|found| found.modified()).is_ok_and(|time| time > began)
        };
        self.is_behind |= paths.iter().any(|path| was_unwatched(path) && is_newer(path));
        outcome
    }

    /// Blocks until a build is due.
    pub fn wait(&mut self) -> Result<Change> {
        let mut changed = HashSet::new();
        while !self.is_behind && changed.is_empty() {
            let first = self.events.recv().map_err(|error| unwatchable(&error))?;
            let deadline = Instant::now() + LONGEST_WAIT;
            let mut burst = vec![first];
            while Instant::now() < deadline
                && let Ok(event) = self.events.recv_timeout(QUIET)
            {
                burst.push(event);
            }
            for event in burst {
                match event {
                    Ok(event) if !event.need_rescan() => changed.extend(self.take_note(event)),
                    // Nobody knows what was missed.
                    _ => self.is_behind = true,
                }
            }
        }
        // An editor may save by moving a new file over the old one, which is still an edit.
        let edited = |path: &PathBuf| {
            let is_file = path.symlink_metadata().is_ok_and(|found| found.is_file());
            self.pages.get(path).filter(|_| is_file && !self.shared.contains(path)).cloned()
        };
        let pages: Option<Vec<_>> = changed.iter().map(edited).collect();
        let is_behind = std::mem::take(&mut self.is_behind);
        Ok(pages.filter(|_| !is_behind).map_or(Change::Anything, Change::Pages))
    }

    /// The paths of an event that call for a build.
    fn take_note(&mut self, event: Event) -> Vec<PathBuf> {
        let moves = matches!(
            event.kind,
            EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
        );
        for path in &event.paths {
            if moves && self.watched.contains(path) {
                // A folder that comes back under the same name needs a new watch.
                for gone in self.watched.extract_if(|folder| folder.starts_with(path)) {
                    _ = self.watcher.unwatch(&gone);
                }
            }
        }
        let matters = |path: &PathBuf| {
            if self.known.contains(path) {
                moves || !path.is_dir()
            } else {
                let is_listed = path.parent().is_some_and(|folder| self.listed.contains(folder));
                moves && is_listed && !is_leftover(path) && path.exists()
            }
        };
        event.paths.into_iter().filter(matters).collect()
    }
}

/// The folder whose watch reports what happens in `folder`.
fn watched_through<'a>(folder: &'a Path, whole: Option<&'a Path>) -> &'a Path {
    whole.filter(|whole| folder.starts_with(whole)).unwrap_or(folder)
}

/// Finds the names that events will use. It holds the real path of each folder that it has met.
#[derive(Default)]
struct RealNames(HashMap<PathBuf, PathBuf>);

impl RealNames {
    fn of(&mut self, path: &Path) -> PathBuf {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return real_path(path);
        };
        self.0.entry(folder.into()).or_insert_with(|| real_path(folder)).join(name)
    }
}

fn link_target(path: &Path) -> Option<PathBuf> {
    path.is_symlink().then(|| real_path(path))
}

/// Whether this is output, or something that an editor keeps beside the file that it has open.
fn is_leftover(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_temporary = [".tmp", ".swp", ".crswap", "___"].iter().any(|end| name.ends_with(end));
    is_temporary || name.starts_with('.') || input::is_never_content(&name)
}

fn unwatchable(error: &dyn std::error::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot watch for changes: {error}"))
        .hint("on Linux, raise `fs.inotify.max_user_watches` and `fs.inotify.max_user_instances`")
}
