//! Moves the staged files into the trees and prunes the stale ones.
//!
//! The manifest claims each file before it arrives and forgets it only after it is gone. Whenever
//! the process dies, the next build therefore knows every file that is trifold's. A file that
//! cannot be moved is an error that holds up no other, so that what was withdrawn still goes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::aside::{Reason, SetAside};
use super::busy::Patience;
use super::manifest::{Condition, Manifest, Record, Updates};
use super::state::{State, refuse_link};
use super::survey::Survey;
use super::{Changes, Options, is_same_content, unwritable};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::url;

/// What a build wants changed.
pub struct Plan {
    pub updates: Updates,
    /// The files of the manifest that are no longer wanted.
    pub stale: Vec<String>,
}

/// Fails only if the trees are as they were. Other errors go to `faults`.
pub fn commit(
    state: &State,
    manifest: &mut Manifest,
    Plan { updates, stale }: Plan,
    survey: &Survey,
    options: Options,
    faults: &mut Vec<Diagnostic>,
) -> Result<Changes> {
    let staged = updates.iter().filter(|(_, record)| record.condition == Condition::Staged);
    let staged: Vec<String> = staged.map(|(name, _)| name.clone()).collect();
    let touched = folders_of(staged.iter().chain(&stale));
    for folder in &touched {
        refuse_link(&state.root.join(folder))?;
    }

    let mut commit = Commit {
        state,
        manifest,
        updates,
        aside: SetAside::new(state),
        patience: Patience::default(),
        changes: Changes::default(),
        errors: BTreeMap::new(),
    };
    // Pruning goes first: on a disk that ignores case, a stale name may also be a new one.
    commit.prune(&stale);
    commit.make_room(&staged);
    let mut saved = commit.install(&staged);
    let Commit { manifest, updates, aside, changes, errors, .. } = commit;
    if saved.is_ok() && (!updates.is_empty() || manifest.is_unsaved()) {
        saved = manifest.save(updates, &state.manifest());
    }
    if let Some(time) = options.backdate {
        for folder in touched {
            // If this fails, Cargo runs the build script once more than it had to.
            _ = open_folder(&state.root.join(folder)).and_then(|folder| folder.set_modified(time));
        }
    }
    faults.extend(errors.into_values().chain(saved.err()));
    faults.extend(aside.notes().chain(survey.note(state, manifest)));
    Ok(changes)
}

struct Commit<'a> {
    state: &'a State,
    manifest: &'a mut Manifest,
    /// These are amended wherever a file cannot be moved.
    updates: Updates,
    aside: SetAside<'a>,
    patience: Patience,
    changes: Changes,
    /// The first error in each folder, since the others there nearly always have the same cause.
    errors: BTreeMap<String, Diagnostic>,
}

impl Commit<'_> {
    fn prune(&mut self, stale: &[String]) {
        for name in stale {
            let file = self.state.root.join(name);
            let found = fs::symlink_metadata(&file).ok().filter(fs::Metadata::is_file);
            if let (Some(found), Some(record)) = (found, self.manifest.get(name)) {
                let removed = if *record == Record::CLAIM || record.has_content_of(&file, &found) {
                    self.patience.retry(|| fs::remove_file(&file))
                } else {
                    self.patience.retry(|| self.aside.take(name, Reason::Withdrawn))
                };
                if let Err(error) = removed {
                    let message = format!("cannot remove this file, which was withdrawn: {error}");
                    self.fail(name, Diagnostic { message, ..unwritable(&file, &error) });
                    continue;
                }
                self.changes.removed += 1;
            }
            self.manifest.remove(name);
        }
        for folder in folders_of(stale.iter()).iter().rev() {
            // This fails, as it should, on a folder that still holds something.
            _ = fs::remove_dir(self.state.root.join(folder));
        }
    }

    /// Sets aside whatever someone else has put where a `staged` file is to go.
    fn make_room(&mut self, staged: &[String]) {
        let State { root, stage, .. } = self.state;
        let mut folder_exists = BTreeMap::new();
        let new: Vec<_> = staged.iter().filter(|name| self.manifest.get(name).is_none()).collect();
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
                && let Err(error) = self.patience.retry(|| self.aside.take(name, Reason::InTheWay))
            {
                self.fail(name, unwritable(&file, &error));
                self.updates.remove(name);
            }
        }
    }

    fn install(&mut self, staged: &[String]) -> Result<()> {
        if staged.is_empty() {
            return Ok(());
        }
        let claimed = staged.iter().filter(|name| self.updates.contains_key(*name));
        self.manifest.claim(claimed.map(String::as_str), &self.state.manifest())?;
        self.merge("");
        self.updates.retain(|name, record| {
            if record.condition != Condition::Staged {
                return true;
            }
            if self.errors.is_empty() || !self.state.stage.join(name).exists() {
                self.changes.written += 1;
                record.condition = Condition::Intact;
                return true;
            }
            // The file that is still in the tree is as it was before the claim.
            self.manifest.outdate();
            false
        });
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
            if !self.errors.is_empty() && !is_folder && !self.updates.contains_key(&name) {
                continue;
            }
            let moved = match self.patience.retry(|| fs::rename(&from, &to)) {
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
fn folders_of<'a>(names: impl Iterator<Item = &'a String>) -> BTreeSet<&'a str> {
    let mut parents: Vec<_> = names.map(|name| url::folder(name)).collect();
    parents.dedup();
    parents
        .iter()
        .flat_map(|name| name.match_indices('/').map(|(slash, _)| &name[..slash]))
        .collect()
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
