//! Keeps the results of costly steps from one build to the next.
//!
//! A key must cover everything that its result depends on. The cache is never the truth: a result
//! that is missing, damaged or cannot be written is computed again.
//!
//! Results go into a [`Log`] on disk. A process that builds many times, as the preview does, also
//! holds them in [`Memory`].

pub mod log;
mod memory;

use std::any::type_name;
use std::borrow::Cow;
use std::convert::Infallible;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::log::Log;
use self::memory::Memory;
use crate::base::diagnostic::Diagnostic;
use crate::base::digest::Digest;

/// Results by key. The default one keeps nothing until it is opened, and then only on disk.
#[derive(Default)]
pub struct Cache {
    log: OnceLock<Log>,
    memory: Option<Memory>,
}

impl Cache {
    /// A cache that also holds its results in memory.
    #[cfg(feature = "cli")]
    pub fn lasting() -> Self {
        Self { memory: Some(Memory::default()), ..Self::default() }
    }

    /// Starts to use the log at `path`, if the executable with this `identity` wrote it.
    pub fn open(&self, path: PathBuf, identity: Digest, discard: bool) {
        self.log.get_or_init(|| Log::open(path, identity, discard));
    }

    /// The result under `key`, or else that of `make`, which is then stored.
    pub fn get_or_insert<T: Serialize + DeserializeOwned + Send + Sync + 'static>(
        &self,
        key: Digest,
        make: impl FnOnce() -> T,
    ) -> Arc<T> {
        self.recall(key, &mut Vec::new(), |_| {
            self.load(key).unwrap_or_else(|| {
                let value = make();
                self.store(key, &value);
                value
            })
        })
    }

    /// What `make` gave for `key` earlier in this process, with its faults, or else what it gives
    /// now. Nothing goes to the disk.
    pub fn recall<T: Send + Sync + 'static>(
        &self,
        key: Digest,
        faults: &mut Vec<Diagnostic>,
        make: impl FnOnce(&mut Vec<Diagnostic>) -> T,
    ) -> Arc<T> {
        let Ok(value) = self.try_recall(key, faults, |faults| Ok::<_, Infallible>(make(faults)));
        value
    }

    /// As [`recall`](Self::recall), for a step that can fail. A failure is not kept.
    pub fn try_recall<T: Send + Sync + 'static, E>(
        &self,
        key: Digest,
        faults: &mut Vec<Diagnostic>,
        make: impl FnOnce(&mut Vec<Diagnostic>) -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let Some(memory) = &self.memory else { return make(faults).map(Arc::new) };
        if let Some(value) = memory.get(key, faults) {
            return Ok(value);
        }
        let earlier = faults.len();
        let value = Arc::new(make(faults)?);
        memory.insert(key, value.clone(), &faults[earlier..]);
        Ok(value)
    }

    /// The result that an earlier process stored under `key`.
    pub fn load<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        postcard::from_bytes(&self.log.get()?.get(typed::<T>(key))?).ok()
    }

    /// Stores a result for later processes.
    pub fn store<T: Serialize>(&self, key: Digest, value: &T) {
        if let Some(log) = self.log.get()
            && let Ok(bytes) = postcard::serialize_with_flavor(value, Vec::with_capacity(1 << 10))
        {
            log.append(typed::<T>(key), &bytes);
        }
    }

    /// Stores bytes of which a later process may want only a few.
    pub fn store_bytes(&self, key: Digest, bytes: &[u8]) {
        if let Some(log) = self.log.get() {
            log.append(typed::<[u8]>(key), bytes);
        }
    }

    /// A part of such bytes. It may be damaged, so the caller must have a digest of it.
    pub fn load_bytes(&self, key: Digest, part: Range<usize>) -> Option<Cow<'_, [u8]>> {
        self.log.get()?.get_part(typed::<[u8]>(key), part)
    }

    /// Says that a stored result is still wanted, although this build has not loaded it.
    pub fn keep<T: ?Sized>(&self, key: Digest) {
        if let Some(log) = self.log.get() {
            log.keep(typed::<T>(key));
        }
    }

    /// Writes out what a build has stored, while it still holds the lock. After one that
    /// `is_complete`, results that it had no use for may be dropped.
    pub fn flush(&self, is_complete: bool) {
        if let Some(log) = self.log.get() {
            log.flush();
            if is_complete {
                log.compact();
            }
        }
    }

    /// Frees the results in memory that recent builds have had no use for.
    #[cfg(feature = "cli")]
    pub fn forget_idle(&self) {
        self.memory.iter().for_each(Memory::forget_idle);
    }
}

/// One key may have a result of each type.
fn typed<T: ?Sized>(key: Digest) -> Digest {
    key.and(Digest::of_bytes(type_name::<T>().as_bytes()))
}
