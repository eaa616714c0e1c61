//! Waits for a change to something that the last build depended on.
//!
//! Each folder is watched without those under it, so output is never watched at all.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant, SystemTime};

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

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
    /// Paths at which any change matters, and the folders on the way to them.
    known: HashSet<PathBuf>,
    /// Folders in which a new entry matters.
    listed: HashSet<PathBuf>,
    /// Whether something changed during a build, before its folder was watched.
    is_behind: bool,
}

impl Watch {
    pub fn new() -> Result<Self> {
        let (sender, events) = mpsc::channel();
        // Otherwise every read of the build itself would be an event.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        Ok(Self {
            watcher: RecommendedWatcher::new(sender, config)
                .map_err(|error| unwatchable(&error))?,
            events,
            watched: HashSet::new(),
            known: HashSet::new(),
            listed: HashSet::new(),
            is_behind: false,
        })
    }

    /// Watches what a build that `began` then has read. After an error the rest is still watched.
    pub fn follow(&mut self, reads: &Reads, began: SystemTime) -> Result<()> {
        self.listed = reads.folders.iter().map(|folder| real_path(folder)).collect();
        let paths = real_names(reads.files.iter().chain(&reads.absent));
        let paths: Vec<_> = paths.iter().chain(&self.listed).collect();
        self.known = paths.iter().flat_map(|path| path.ancestors()).map(Path::to_owned).collect();

        let parents: HashSet<_> = paths.iter().filter_map(|path| path.parent()).collect();
        let existing = parents.iter().filter_map(|up| up.ancestors().find(|up| up.is_dir()));
        let wanted: HashSet<_> =
            existing.chain(self.listed.iter().map(|folder| &**folder)).collect();
        let new: HashSet<_> = wanted.into_iter().filter(|f| !self.watched.contains(*f)).collect();

        let mut outcome = Ok(());
        for &folder in &new {
            match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) => _ = self.watched.insert(folder.into()),
                Err(error) if folder.is_dir() => outcome = Err(unwatchable(&error).in_file(folder)),
                Err(_) => self.is_behind = true,
            }
        }
        let was_unwatched = |path: &Path| {
            new.contains(path) && self.listed.contains(path)
                || path.parent().is_some_and(|folder| new.contains(folder)) && path.is_file()
        };
        let is_newer = |path: &Path| {
            path.metadata().and_then(|found| found.modified()).is_ok_and(|time| time > began)
        };
        self.is_behind |= paths.iter().any(|path| was_unwatched(path) && is_newer(path));
        outcome
    }

    /// Blocks until a build is due.
    pub fn wait(&mut self) -> Result<()> {
        while !std::mem::take(&mut self.is_behind) {
            let first = self.events.recv().map_err(|error| unwatchable(&error))?;
            let deadline = Instant::now() + LONGEST_WAIT;
            let mut burst = vec![first];
            while Instant::now() < deadline
                && let Ok(event) = self.events.recv_timeout(QUIET)
            {
                burst.push(event);
            }
            for event in burst {
                // After an error, nobody knows what was missed.
                self.is_behind |= event.map_or(true, |event| self.take_note(&event));
            }
        }
        Ok(())
    }

    /// Says whether an event calls for a build.
    fn take_note(&mut self, event: &Event) -> bool {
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
        event.need_rescan() || event.paths.iter().any(matters)
    }
}

/// Each path under the name that events will use, and for a symbolic link also where it leads.
fn real_names<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Vec<PathBuf> {
    let (mut folders, mut names) = (HashMap::new(), Vec::new());
    for path in paths {
        if let (Some(folder), Some(name)) = (path.parent(), path.file_name()) {
            names.push(folders.entry(folder).or_insert_with(|| real_path(folder)).join(name));
        }
        names.extend(path.is_symlink().then(|| real_path(path)));
    }
    names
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
