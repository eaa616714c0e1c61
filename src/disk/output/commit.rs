//! Moves the staged files into the trees and prunes the stale ones.
//!
//! The manifest claims each file before it arrives and forgets it only after it is gone. Whenever
//! the process dies, the next build therefore knows every file that is trifold's.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use super::manifest::{Manifest, Record};
use super::state::{State, refuse_link};
use super::{Changes, unwritable};
use crate::base::diagnostic::Result;

pub fn commit(
    state: &State,
    previous: &Manifest,
    next: &Manifest,
    backdate: Option<SystemTime>,
) -> Result<Changes> {
    let staged: Vec<&str> =
        next.iter().filter(|(_, record)| record.staged).map(|(name, _)| name).collect();
    let stale: Vec<_> = previous.iter().filter(|(name, _)| next.get(name).is_none()).collect();
    let touched = folders_of(staged.iter().copied().chain(stale.iter().map(|&(name, _)| name)));
    for folder in &touched {
        refuse_link(&state.root.join(folder))?;
    }

    if !staged.is_empty() {
        let mut claims = previous.clone();
        for &name in &staged {
            claims.insert(name.into(), Record::CLAIM);
        }
        claims.save(&state.manifest())?;
    }
    // Pruning goes first: on a disk that ignores case, a stale name may also be a new one.
    let removed = prune(&state.root, &stale)?;
    if !staged.is_empty() {
        merge(&state.stage, &state.root)?;
    }
    if previous != next {
        next.save(&state.manifest())?;
    }
    if let Some(time) = backdate {
        for folder in touched {
            // If this fails, Cargo runs the build script once more than it had to.
            _ = open_folder(&state.root.join(folder)).and_then(|folder| folder.set_modified(time));
        }
    }
    Ok(Changes { written: staged.len(), removed })
}

/// Every folder above the files, each before those inside it.
fn folders_of<'a>(names: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    names.flat_map(|name| name.match_indices('/').map(|(slash, _)| &name[..slash])).collect()
}

fn prune(root: &Path, stale: &[(&str, &Record)]) -> Result<usize> {
    let mut removed = 0;
    for &(name, record) in stale {
        let file = root.join(name);
        // A file of another size is someone's replacement. Times would not survive a CI cache.
        let is_ours = |found: fs::Metadata| {
            found.is_file() && (found.len() == record.bytes || *record == Record::CLAIM)
        };
        if fs::symlink_metadata(&file).is_ok_and(is_ours) {
            fs::remove_file(&file).map_err(|error| unwritable(&file, &error))?;
            removed += 1;
        }
    }
    for folder in folders_of(stale.iter().map(|&(name, _)| name)).iter().rev() {
        // This fails, as it should, on a folder that still holds something.
        _ = fs::remove_dir(root.join(folder));
    }
    Ok(removed)
}

/// Moves the content of `staged` into `folder`. A new subfolder takes one rename, whatever it
/// holds.
fn merge(staged: &Path, folder: &Path) -> Result<()> {
    let listing = fs::read_dir(staged).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    for entry in listing.map_err(|error| unwritable(staged, &error))? {
        let (from, to) = (entry.path(), folder.join(entry.file_name()));
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_folder && to.is_dir() {
            merge(&from, &to)?;
            continue;
        }
        match fs::rename(&from, &to) {
            // A tree can be a mount point, as it often is in a container.
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices && is_folder => {
                fs::create_dir(&to).map_err(|error| unwritable(&to, &error))?;
                merge(&from, &to)?;
            }
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                super::write_file(
                    &to,
                    &fs::read(&from).map_err(|error| unwritable(&from, &error))?,
                )?;
            }
            moved => moved.map_err(|error| unwritable(&to, &error))?,
        }
    }
    Ok(())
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
