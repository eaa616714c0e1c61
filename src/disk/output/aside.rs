//! Moves files that may hold someone's work out of the trees, where others would be deleted.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::state::State;
use crate::base::diagnostic::{Diagnostic, some_of};

/// Why a file could not stay.
#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    /// It is not trifold's, and the site needs its path.
    InTheWay,
    /// It is no longer part of the site, and is not as trifold left it.
    Withdrawn,
}

/// The files that one commit has moved to `.trifold/set-aside/N/`.
pub struct SetAside<'a> {
    state: &'a State,
    /// Made on first use, with a number that no earlier build took.
    folder: Option<PathBuf>,
    moved: Vec<(Reason, String)>,
}

impl<'a> SetAside<'a> {
    pub fn new(state: &'a State) -> Self {
        Self { state, folder: None, moved: Vec::new() }
    }

    pub fn take(&mut self, name: &str, reason: Reason) -> io::Result<()> {
        let (from, to) = (self.state.root.join(name), self.folder()?.join(name));
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        match fs::rename(&from, &to) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices && !from.is_symlink() => {
                fs::copy(&from, &to)?;
                fs::remove_file(&from)?;
            }
            moved => moved?,
        }
        self.moved.push((reason, name.into()));
        Ok(())
    }

    /// One note for each reason that applied.
    pub fn notes(&self) -> impl Iterator<Item = Diagnostic> {
        [Reason::InTheWay, Reason::Withdrawn].into_iter().filter_map(|reason| {
            let names = self.moved.iter().filter(|(why, _)| *why == reason);
            let names: Vec<_> = names.map(|(_, name)| name.as_str()).collect();
            let names = (!names.is_empty()).then(|| some_of(names))?;
            let message = match reason {
                Reason::InTheWay => format!("replaced {names}, which trifold did not write"),
                Reason::Withdrawn => {
                    format!("removed {names}, which something else may have changed")
                }
            };
            let hint =
                "what was there is kept in this folder: to publish it, put it among the sources";
            Some(Diagnostic::note(message).in_file(self.folder.as_ref()?).hint(hint))
        })
    }

    fn folder(&mut self) -> io::Result<&Path> {
        let folder = match self.folder.take() {
            Some(folder) => folder,
            None => vacant_folder(&self.state.set_aside())?,
        };
        Ok(self.folder.insert(folder))
    }
}

fn vacant_folder(parent: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(parent)?;
    let mut number = 1_u64;
    loop {
        let folder = parent.join(number.to_string());
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            made => return made.map(|()| folder),
        }
    }
}
