//! What a process that builds many times keeps from one build to the next.
//!
//! Its builds fall into *eras*. Within one, nothing changes on disk but the text of some pages, so
//! whatever was made without those is used again. Any other change begins a new era, in which only
//! results that are keyed by content survive.

use std::sync::{Arc, OnceLock};

use crate::disk::cache::Cache;
use crate::disk::input::Input;

/// The cache and the era of the last build. The default one is for a single build.
#[derive(Default)]
pub(crate) struct History {
    pub cache: Arc<Cache>,
    /// Each `Input` is an era.
    input: OnceLock<Arc<Input>>,
}

/// What has changed on disk since the last build.
#[cfg(feature = "cli")]
pub(crate) enum Change {
    /// The content of these files, which were read only to make their own pages.
    Pages(Vec<std::path::PathBuf>),
    Anything,
}

impl History {
    /// The input of the current era. `open` makes one if the era is new.
    pub fn input(&self, open: impl FnOnce() -> Input) -> &Arc<Input> {
        self.input.get_or_init(|| open().into())
    }
}

#[cfg(feature = "cli")]
impl History {
    /// One that holds results in memory.
    pub fn lasting() -> Self {
        Self { cache: Cache::lasting().into(), ..Self::default() }
    }

    /// Prepares for the next build.
    pub fn note(&mut self, change: &Change) {
        match (change, self.input.get()) {
            (Change::Pages(files), Some(input)) if input.note_edits(files) => {}
            _ => _ = self.input.take(),
        }
    }
}
