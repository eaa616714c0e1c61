//! Keeps the results of costly steps from one build to the next.
//!
//! The file is a log of entries, so that a one-page edit appends one. It is never the truth: an
//! entry that is damaged or cannot be written is simply computed again.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::lock;
use crate::base::digest::Digest;

/// An entry opens with its checksum, its length and its key.
const HEADER: usize = 8 + 8 + 16;

/// Results by key. The default one remembers nothing.
#[derive(Default)]
pub struct Cache {
    path: PathBuf,
    /// The log as the last build left it, and where each entry is in it.
    old: Vec<u8>,
    entries: HashMap<Digest, Range<usize>>,
    used: Mutex<HashSet<Digest>>,
    log: Option<Mutex<File>>,
}

impl Cache {
    /// The log opens with the `identity` of the executable that wrote it, and serves no other.
    pub(super) fn open(path: PathBuf, identity: Digest, discard: bool) -> Self {
        let identity = identity.0.to_le_bytes();
        let stored = if discard || path.is_symlink() { None } else { fs::read(&path).ok() };
        let stored = stored.filter(|bytes| bytes.starts_with(&identity));
        let stored_length = stored.as_ref().map(Vec::len);
        let old = stored.unwrap_or_else(|| identity.into());
        let (entries, end) = index(&old);
        // What is appended after a torn entry would never be found.
        let is_whole = stored_length == Some(end) || super::write_file(&path, &old[..end]).is_ok();
        let log = is_whole.then(|| File::options().append(true).open(&path).ok()).flatten();
        Self { path, old, entries, used: Mutex::default(), log: log.map(Mutex::new) }
    }

    /// The result stored under `key`, or else that of `make`, which is then stored.
    ///
    /// The key must cover everything that `make` depends on.
    pub fn get_or_insert<T: Serialize + DeserializeOwned>(
        &self,
        key: Digest,
        make: impl FnOnce() -> T,
    ) -> T {
        let key = Digest::of(&(key, std::any::type_name::<T>()));
        let is_new = lock(&self.used).insert(key);
        if let Some(value) = self.get(key) {
            return value;
        }
        let value = make();
        if is_new
            && let Some(log) = &self.log
            && let Some(entry) = encode(key, &value)
        {
            _ = lock(log).write_all(&entry);
        }
        value
    }

    /// The result stored under `key`, if there is one.
    pub fn find<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let key = Digest::of(&(key, std::any::type_name::<T>()));
        self.get(key).inspect(|_| _ = lock(&self.used).insert(key))
    }

    /// Drops the entries that this build did not use, once they are half of the log.
    pub(super) fn compact(&self) {
        let used = lock(&self.used);
        let unused = self.entries.iter().filter(|(key, _)| !used.contains(key));
        if unused.map(|(_, entry)| entry.len()).sum::<usize>() * 2 <= self.old.len() {
            return;
        }
        let Ok(log) = fs::read(&self.path) else { return };
        let mut kept = self.old[..size_of::<Digest>()].to_vec();
        for (_, entry) in index(&log).0.into_iter().filter(|(key, _)| used.contains(key)) {
            kept.extend_from_slice(&log[entry]);
        }
        _ = super::write_file(&self.path, &kept);
    }

    fn get<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        let (checksum, checked) = self.old[self.entries.get(&key)?.clone()].split_first_chunk()?;
        if u64::from_le_bytes(*checksum) != xxh3_64(checked) {
            return None;
        }
        postcard::from_bytes(&checked[HEADER - checksum.len()..]).ok()
    }
}

fn encode(key: Digest, value: &impl Serialize) -> Option<Vec<u8>> {
    let mut entry = [&[0; HEADER], &*postcard::to_allocvec(value).ok()?].concat();
    let length = entry.len() as u64;
    entry[8..16].copy_from_slice(&length.to_le_bytes());
    entry[16..HEADER].copy_from_slice(&key.0.to_le_bytes());
    let checksum = xxh3_64(&entry[8..]);
    entry[..8].copy_from_slice(&checksum.to_le_bytes());
    Some(entry)
}

/// Where each whole entry is, and where the last of them ends.
fn index(log: &[u8]) -> (HashMap<Digest, Range<usize>>, usize) {
    let entry_at = |start: usize| {
        let header = log.get(start..)?.first_chunk::<HEADER>()?;
        let length = usize::try_from(u64::from_le_bytes(*header[8..].first_chunk()?)).ok()?;
        let key = Digest(u128::from_le_bytes(*header.last_chunk()?));
        (HEADER..=log.len() - start).contains(&length).then(|| (key, start..start + length))
    };
    let (mut entries, mut end) = (HashMap::new(), size_of::<Digest>());
    while let Some((key, entry)) = entry_at(end) {
        end = entry.end;
        entries.insert(key, entry);
    }
    (entries, end)
}
