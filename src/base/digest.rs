//! Fingerprints that tell whether something has changed since the last build.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

/// A 128-bit fingerprint. It is stable for one executable, which is all that the cache needs.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Digest(pub u128);

impl Digest {
    /// The fingerprint of any hashable value.
    pub fn of(value: &(impl Hash + ?Sized)) -> Self {
        let mut hasher = Wide(Xxh3Default::new());
        value.hash(&mut hasher);
        Self(hasher.0.digest128())
    }

    /// The fingerprint of a file's content.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(xxh3_128(bytes))
    }

    /// Eight hexadecimal digits: enough to tell two versions of one file apart in a URL.
    pub fn short(self) -> String {
        format!("{:08x}", self.0 as u32)
    }
}

/// Gives `Hash` a way in to the 128-bit state.
struct Wide(Xxh3Default);

impl Hasher for Wide {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.digest()
    }
}
