//! Carries the outcome of each build from the builder to the browsers that wait for it.

use std::sync::{Condvar, MutexGuard, PoisonError};
use std::time::Duration;

use serde::Serialize;

use super::moves::Moves;
use crate::base::digest::Digest;
use crate::base::sync::Mutex;

/// What a browser needs to know about the latest build.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Bulletin {
    /// Changes whenever anything else here does.
    pub id: String,
    /// Changes whenever the tree does.
    pub edition: String,
    /// The errors as the terminal shows them, or nothing.
    pub errors: String,
    /// The path that the site is served under.
    #[serde(skip)]
    pub base: String,
}

/// The latest bulletin, where pages have moved to, and which is being read.
#[derive(Default)]
pub struct News {
    latest: Mutex<Bulletin>,
    changed: Condvar,
    moves: Mutex<Moves>,
    reading: Mutex<String>,
}

impl News {
    pub fn latest(&self) -> Bulletin {
        self.latest.lock().clone()
    }

    pub fn moves(&self) -> MutexGuard<'_, Moves> {
        self.moves.lock()
    }

    /// The path in the tree of the page that was last served.
    pub fn reading(&self) -> MutexGuard<'_, String> {
        self.reading.lock()
    }

    /// Amends the bulletin, and wakes those who wait if that changes it.
    pub fn publish(&self, amend: impl FnOnce(&mut Bulletin)) {
        let mut latest = self.latest.lock();
        amend(&mut latest);
        latest.id = Digest::of(&(&latest.edition, &latest.errors)).short();
        self.changed.notify_all();
    }

    /// The first bulletin that is not `seen`, or that one again after a while.
    pub fn after(&self, seen: &str) -> Bulletin {
        /// Bounds how long a closed tab holds a thread.
        const PATIENCE: Duration = Duration::from_secs(25);

        let latest = self.latest.lock();
        let waited = self.changed.wait_timeout_while(latest, PATIENCE, |latest| latest.id == seen);
        waited.unwrap_or_else(PoisonError::into_inner).0.clone()
    }
}
