//! Lets a translation's files stand in for those of the original.
//!
//! Every stage goes on naming the original's paths. So a translated page has the address, the
//! includes and the images of its original, and a file that is not translated is simply read as it
//! is.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::{Input, real_path};
use crate::base::digest::Digest;

/// The file that stands in for each real path.
pub type Mirror = foldhash::HashMap<PathBuf, Arc<Path>>;

impl Input {
    /// A view through `mirror`, with an era of its own for each `name`. Its reads are recorded here.
    pub fn through(&self, name: &str, mirror: Mirror) -> Self {
        Self {
            era: self.era.and(Digest::of(name)),
            guard: self.guard.clone(),
            log: self.log.clone(),
            edits: self.edits.clone(),
            details: self.details.clone(),
            mirror,
        }
    }

    /// The file that is read in place of `file`, if any is.
    pub fn stand_in(&self, file: &Path) -> Option<&Arc<Path>> {
        if self.mirror.is_empty() {
            return None;
        }
        match file.components().any(|part| part == Component::ParentDir) {
            true => self.mirror.get(&real_path(file)),
            false => self.mirror.get(file),
        }
    }

    /// Whether the translation has `file` and the original does not.
    pub fn is_only_mirrored(&self, file: &Path) -> bool {
        self.stand_in(file).is_some() && !file.exists()
    }

    /// The file that is read when `file` is asked for.
    pub fn actual<'a>(&'a self, file: &'a Path) -> &'a Path {
        self.stand_in(file).map_or(file, |stand_in| stand_in)
    }
}
