//! Gives each version and language of a site a folder of its own, in the trees of one build.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::manifest::{Condition, Record};
use super::{Output, Tree, is_inside};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::disk::cache::Cache;
use crate::disk::input::portable;

impl Output {
    /// A view that writes into `folder` of each tree. It is a path from the top, with a final slash.
    pub fn folder(&self, folder: String, cache: Arc<Cache>) -> Self {
        Self { folder, cache, ..self.clone() }
    }

    /// Covers the files that this build has put in the folder so far. `None` if there are none.
    pub fn fingerprint(&self) -> Option<Digest> {
        let (manifest, updates) = (self.manifest(), self.updates.lock());
        let kept = manifest.iter().zip(self.wanted.iter()).filter(|((name, _), wanted)| {
            self.holds(name) && wanted.load(Ordering::Relaxed) && !updates.contains_key(*name)
        });
        let new = updates.iter().map(|(name, record)| (name.as_str(), record));
        fingerprint(kept.map(|(file, _)| file).chain(new.filter(|(name, _)| self.holds(name))))
    }

    /// Keeps all that is in the folder, if that is intact and has this
    /// [`fingerprint`](Self::fingerprint). Says whether it did.
    pub fn keep_all(&self, known: Digest) -> bool {
        let manifest = self.manifest();
        let intact = || {
            manifest.iter().enumerate().filter(|(_, (name, record))| {
                record.condition == Condition::Intact && self.holds(name)
            })
        };
        let is_same = fingerprint(intact().map(|(_, file)| file)) == Some(known);
        if is_same {
            intact().for_each(|(index, _)| self.wanted[index].store(true, Ordering::Relaxed));
        }
        is_same
    }

    /// Keeps whatever the last build left in the folder.
    pub fn leave_as_it_is(&self) {
        self.want_all(true);
    }

    /// Takes back all that this build has put in the folder.
    pub fn withdraw(&self) {
        self.want_all(false);
        self.updates.lock().retain(|name, _| !self.holds(name));
        self.staged_folders.lock().clear();
        let Some(state) = &self.state else { return };
        for tree in Tree::ALL {
            // Most trees have nothing there.
            _ = fs::remove_dir_all(state.stage.join(tree.name_of(&self.folder)));
        }
    }

    /// A file's path from the output folder.
    pub(super) fn name_in(&self, tree: Tree, path: &str) -> String {
        [tree.folder(), "/", &self.folder, path].concat()
    }

    /// The same for a file that is about to be written.
    pub(super) fn checked_name(&self, tree: Tree, path: &str) -> Result<String> {
        let name = self.name_in(tree, path);
        if !is_inside(&name) {
            let message =
                format!("refused to write `{path}`: it is not a file inside `{}`", tree.folder());
            return Err(Diagnostic::error(message)
                .hint("use a relative path, with `/` and without `..` or `.git`"));
        }
        // A write to a device would seem to succeed.
        if let Some(message) = cfg!(windows).then(|| portable::objection(&name)).flatten() {
            return Err(
                Diagnostic::error(message).hint("rename it, or give it another `permalink`")
            );
        }
        Ok(name)
    }

    fn want_all(&self, are_wanted: bool) {
        for ((name, _), wanted) in self.manifest().iter().zip(self.wanted.iter()) {
            if self.holds(name) {
                wanted.store(are_wanted, Ordering::Relaxed);
            }
        }
    }

    fn holds(&self, name: &str) -> bool {
        name.split_once('/').is_some_and(|(_, path)| path.starts_with(&self.folder))
    }
}

/// The order of the files does not count.
fn fingerprint<'a>(files: impl Iterator<Item = (&'a str, &'a Record)>) -> Option<Digest> {
    let one = |(name, record): (_, &Record)| Digest::of(&(name, record.bytes, record.modified)).0;
    files.map(one).reduce(u128::wrapping_add).map(Digest)
}
