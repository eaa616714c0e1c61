//! The results that a process holds between its builds.

use std::any::{Any, TypeId};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use crate::base::diagnostic::Diagnostic;
use crate::base::digest::{Digest, DigestMap};
use crate::base::sync::RwLock;

/// Results by key and type.
#[derive(Default)]
pub struct Memory(RwLock<DigestMap<(Digest, TypeId), Held>>);

struct Held {
    value: Arc<dyn Any + Send + Sync>,
    /// Those that were met in making it. Every build that uses it reports them again.
    faults: Box<[Diagnostic]>,
    /// How many builds have ended since it was last used.
    idle: AtomicU8,
}

impl Memory {
    pub fn get<T: Send + Sync + 'static>(
        &self,
        key: Digest,
        faults: &mut Vec<Diagnostic>,
    ) -> Option<Arc<T>> {
        let all = self.0.read();
        let held = all.get(&(key, TypeId::of::<T>()))?;
        held.idle.store(0, Ordering::Relaxed);
        faults.extend_from_slice(&held.faults);
        held.value.clone().downcast().ok()
    }

    pub fn insert<T: Send + Sync + 'static>(
        &self,
        key: Digest,
        value: Arc<T>,
        faults: &[Diagnostic],
    ) {
        let held = Held { value, faults: faults.into(), idle: AtomicU8::new(0) };
        let mut all = self.0.write();
        all.insert((key, TypeId::of::<T>()), held);
    }

    /// Ends a build. A result stays for as long as another holds it.
    #[cfg(feature = "cli")]
    pub fn forget_idle(&self) {
        /// A build that fails early uses little, and the one that repairs it should be quick.
        const PATIENCE: u8 = 3;

        self.0.write().retain(|_, held| {
            let idle = held.idle.get_mut();
            *idle = idle.saturating_add(1);
            *idle <= PATIENCE || Arc::strong_count(&held.value) > 1
        });
    }
}
