//! Moves the staged files into the trees and prunes the stale ones.
//!
//! The manifest claims each file before it arrives and forgets it only after it is gone. Whenever
//! the process dies, the next build therefore knows every file that is trifold's. A file that
//! cannot be moved is an error that holds up no other, so that what was withdrawn still goes.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::aside::{Reason, SetAside};
use super::manifest::{Manifest, Record};
use super::state::{State, refuse_link};
use super::survey::Survey;
use super::{Changes, Options, is_same_content, unwritable};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::url;

/// Fails only if the trees are as they were. Other errors go to `faults`.
///
/// The file `ceded` is forgotten, but stays.
pub fn commit(
    state: &State,
    previous: &Manifest,
    next: &mut Manifest,
    ceded: Option<&str>,
    options: Options,
    faults: &mut Vec<Diagnostic>,
) -> Result<Changes> {
    let mut survey = Survey::take(state, previous, options.force);
    let mut owned = Cow::Borrowed(previous);
    for (name, record) in survey.adopted.drain(..) {
        owned.to_mut().insert(name, record);
    }
    let staged = next.iter().filter(|(_, record)| record.staged);
    let staged: Vec<String> = staged.map(|(name, _)| name.into()).collect();
    let is_stale = |name| next.get(name).is_none() && Some(name) != ceded;
    let stale: Vec<_> = owned.iter().filter(|&(name, _)| is_stale(name)).collect();
    let touched =
        folders_of(staged.iter().map(String::as_str).chain(stale.iter().map(|&(name, _)| name)));
    for folder in &touched {
        refuse_link(&state.root.join(folder))?;
    }

    let mut commit = Commit {
        state,
        next,
        aside: SetAside::new(state),
        changes: Changes::default(),
        errors: BTreeMap::new(),
    };
    // Pruning goes first: on a disk that ignores case, a stale name may also be a new one.
    commit.prune(&stale);
    commit.make_room(staged.iter().map(String::as_str).filter(|name| owned.get(name).is_none()));
    let mut saved = commit.install(&staged, &owned);
    // The manifest's time also says how recent the last survey is.
    if saved.is_ok() && (previous != commit.next || survey.has_looked) {
        saved = commit.next.save(&state.manifest());
    }
    if let Some(time) = options.backdate {
        for folder in touched {
            // If this fails, Cargo runs the build script once more than it had to.
            _ = open_folder(&state.root.join(folder)).and_then(|folder| folder.set_modified(time));
        }
    }
    faults.extend(commit.errors.into_values().chain(saved.err()));
    faults.extend(commit.aside.notes().chain(survey.note(state, commit.next)));
    Ok(commit.changes)
}

struct Commit<'a> {
    state: &'a State,
    /// What the trees are to hold. It is amended wherever that cannot be done.
    next: &'a mut Manifest,
    aside: SetAside<'a>,
    changes: Changes,
    /// The first error in each folder, since the others there nearly always have the same cause.
    errors: BTreeMap<String, Diagnostic>,
}

impl Commit<'_> {
    fn prune(&mut self, stale: &[(&str, &Record)]) {
        for &(name, record) in stale {
            let file = self.state.root.join(name);
            let Some(found) = fs::symlink_metadata(&file).ok().filter(fs::Metadata::is_file) else {
                continue;
            };
            let removed = if *record == Record::CLAIM || record.has_content_of(&file, &found) {
                fs::remove_file(&file)
            } else {
                self.aside.take(name, Reason::Withdrawn)
            };
            match removed {
                Ok(()) => self.changes.removed += 1,
                Err(error) => {
                    let message = format!("cannot remove this file, which was withdrawn: {error}");
                    self.fail(name, Diagnostic { message, ..unwritable(&file, &error) });
                    self.next.insert(name.into(), *record);
                }
            }
        }
        for folder in folders_of(stale.iter().map(|&(name, _)| name)).iter().rev() {
            // This fails, as it should, on a folder that still holds something.
            _ = fs::remove_dir(self.state.root.join(folder));
        }
    }

    /// Sets aside whatever someone else has put at the `new` names.
    fn make_room<'n>(&mut self, new: impl Iterator<Item = &'n str>) {
        let State { root, stage, .. } = self.state;
        let mut folder_exists = BTreeMap::new();
        for name in new {
            let folder = url::folder(name);
            if !*folder_exists.entry(folder).or_insert_with(|| root.join(folder).is_dir()) {
                continue;
            }
            let (file, staged) = (root.join(name), stage.join(name));
            let is_duplicate = || is_same_content(File::open(&staged)?, File::open(&file)?);
            let would_be_lost = |found: fs::Metadata| {
                !(found.is_dir() || found.is_file() && is_duplicate().unwrap_or(false))
            };
            if fs::symlink_metadata(&file).is_ok_and(would_be_lost)
                && let Err(error) = self.aside.take(name, Reason::InTheWay)
            {
                self.fail(name, unwritable(&file, &error));
                self.next.remove(name);
            }
        }
    }

    fn install(&mut self, staged: &[String], owned: &Manifest) -> Result<()> {
        if staged.is_empty() {
            return Ok(());
        }
        let staged = staged.iter().filter(|name| self.next.get(name).is_some());
        let staged: Vec<_> = staged.collect();
        let mut claims = owned.clone();
        for &name in &staged {
            claims.insert(name.clone(), Record::CLAIM);
        }
        claims.save(&self.state.manifest())?;
        self.merge("");
        for name in staged {
            if self.errors.is_empty() || !self.state.stage.join(name).exists() {
                self.changes.written += 1;
            } else if let Some(record) = owned.get(name) {
                self.next.insert(name.clone(), *record);
            } else {
                self.next.remove(name);
            }
        }
        Ok(())
    }

    /// Moves what is staged under `prefix` into place. A new folder takes one rename, whatever it
    /// holds. Only what could not be moved stays on the stage.
    fn merge(&mut self, prefix: &str) {
        let State { root, stage, .. } = self.state;
        let listing = fs::read_dir(stage.join(prefix));
        let mut entries = match listing.and_then(Iterator::collect::<io::Result<Vec<_>>>) {
            Ok(entries) => entries,
            Err(error) => return self.fail(prefix, unwritable(&stage.join(prefix), &error)),
        };
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        for entry in entries {
            let name = format!("{prefix}{}", entry.file_name().display());
            let (from, to) = (entry.path(), root.join(&name));
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_folder && to.is_dir() {
                self.merge(&format!("{name}/"));
                continue;
            }
            if !self.errors.is_empty() && !is_folder && self.next.get(&name).is_none() {
                continue;
            }
            let moved = match fs::rename(&from, &to) {
                // A tree can be a mount point, as it often is in a container.
                Err(error) if error.kind() == io::ErrorKind::CrossesDevices => match is_folder {
                    true => fs::create_dir(&to).map(|()| self.merge(&format!("{name}/"))),
                    false => move_across_disks(&from, &to),
                },
                moved => moved,
            };
            if let Err(error) = moved {
                self.fail(&name, unwritable(&to, &error));
            }
        }
    }

    fn fail(&mut self, name: &str, error: Diagnostic) {
        self.errors.entry(url::folder(name).into()).or_insert(error);
    }
}

/// Every folder above the files, each before those inside it.
fn folders_of<'a>(names: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    names.flat_map(|name| name.match_indices('/').map(|(slash, _)| &name[..slash])).collect()
}

fn move_across_disks(from: &Path, to: &Path) -> io::Result<()> {
    let mut source = File::open(from)?;
    // The manifest has the time of the staged file.
    let modified = source.metadata()?.modified()?;
    super::replace(to, |file| {
        io::copy(&mut source, file).and_then(|_| file.set_modified(modified))
    })?;
    fs::remove_file(from)
}

/// Opens a folder in a way that lets its time be set.
fn open_folder(folder: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(windows)]
    {
        use std::os::windows::fs::OpenOptionsExt;
        const FILE_WRITE_ATTRIBUTES: u32 = 0x100;
        const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
        options.access_mode(FILE_WRITE_ATTRIBUTES).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    }
    options.read(true).open(folder)
}
