//! Fingerprints that tell whether something has changed since the last build.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

/// A 128-bit fingerprint. It is stable for one executable, which is all that the cache needs.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Digest(pub u128);

impl Digest {
    /// The fingerprint of any hashable value.
    pub fn of(value: &(impl Hash + ?Sized)) -> Self {
        let mut bytes = Bytes(Vec::with_capacity(256));
        value.hash(&mut bytes);
        Self::of_bytes(&bytes.0)
    }

    /// The fingerprint of two others, in this order. It takes a few instructions, even without
    /// optimisation, so a key that is needed for every page is made with this.
    pub fn and(self, other: Self) -> Self {
        const ODD: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
        let mix = |bits: u128| (bits ^ bits >> 64).wrapping_mul(ODD);
        Self(mix(mix(mix(self.0 ^ ODD)) ^ other.0))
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

impl FromIterator<Digest> for Digest {
    fn from_iter<I: IntoIterator<Item = Digest>>(digests: I) -> Self {
        digests.into_iter().fold(Self::default(), Self::and)
    }
}

/// A table whose keys are made of digests, which need no second hashing.
pub type DigestMap<K, V> = HashMap<K, V, BuildHasherDefault<Unhashed>>;

/// The hasher of a [`DigestMap`].
#[derive(Default)]
pub struct Unhashed(u64);

impl Hasher for Unhashed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 ^= xxh3_64(bytes);
    }

    fn write_u64(&mut self, bits: u64) {
        self.0 ^= bits;
    }

    fn write_u128(&mut self, bits: u128) {
        self.0 ^= (bits >> 64) as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Collects what `Hash` writes. Most values are short, and hashing them whole is the fastest way.
struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxh3_64(&self.0)
    }
}
