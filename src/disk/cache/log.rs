//! Bytes by key, in two files that only grow, so that a one-page edit appends a few entries.
//!
//! The first file is read whole. It opens with the identity of the executable that wrote it, and
//! then has a [`Header`] for each entry, followed by the entry's bytes if they are few. Larger
//! ones are in the second file, and are read only when they are asked for.

#![allow(clippy::disallowed_methods, reason = "the cache is no source, and is in no tree")]

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use xxhash_rust::xxh3::xxh3_64;

use crate::base::digest::{Digest, DigestMap};
use crate::base::sync::Mutex;
use crate::disk::output::write_file;

/// An entry with more bytes than this goes into the second file.
const SMALL: u64 = 2 << 10;

/// How many bytes are collected for one write.
const BUFFER: usize = 256 << 10;

pub struct Log {
    path: PathBuf,
    /// The first file as it was when it was opened, and its entries.
    small: Vec<u8>,
    entries: DigestMap<Digest, Entry>,
    large: Option<Mutex<File>>,
    /// `None` if the files cannot be written.
    tail: Mutex<Option<Tail>>,
    /// Only a process's first build asks for all that is wanted. Later ones have it in memory.
    is_first_build: AtomicBool,
}

struct Entry {
    header: Header,
    is_wanted: AtomicBool,
}

#[derive(Clone, Copy)]
struct Header {
    key: Digest,
    checksum: u64,
    length: u64,
    /// Where the bytes start in their file.
    start: u64,
}

/// The ends of the two files.
struct Tail {
    small: BufWriter<File>,
    large: BufWriter<File>,
    large_length: u64,
}

impl Log {
    /// With `discard`, or if another executable wrote it, the log starts empty.
    pub fn open(path: PathBuf, identity: Digest, discard: bool) -> Self {
        let (identity, large_path) = (identity.0.to_le_bytes(), large_path(&path));
        let is_usable = !discard && !path.is_symlink() && !large_path.is_symlink();
        let stored = is_usable.then(|| fs::read(&path).ok()).flatten();
        let stored = stored.filter(|bytes| bytes.starts_with(&identity));
        let stored_length = stored.as_ref().map(Vec::len);
        let small = stored.unwrap_or_else(|| identity.into());
        let (entries, end) = entries(&small);
        // What is appended after a torn entry would never be found.
        let is_whole = stored_length == Some(end) || write_file(&path, &small[..end]).is_ok();
        let is_ready =
            is_whole && (stored_length.is_some() || write_file(&large_path, &[]).is_ok());
        Self {
            tail: Mutex::new(is_ready.then(|| Tail::open(&path).ok()).flatten()),
            large: File::open(large_path).ok().map(Mutex::new),
            path,
            small,
            entries,
            is_first_build: true.into(),
        }
    }

    /// The bytes under `key`, if they were there when the log was opened and are intact.
    pub fn get(&self, key: Digest) -> Option<Cow<'_, [u8]>> {
        let entry = self.entries.get(&key)?;
        entry.is_wanted.store(true, Ordering::Relaxed);
        read(entry.header, &self.small, self.large.as_ref())
    }

    /// As [`get`](Self::get), for some of the bytes. Whether they are intact is not checked.
    pub fn get_part(&self, key: Digest, part: Range<usize>) -> Option<Cow<'_, [u8]>> {
        read_part(self.entries.get(&key)?.header, part, &self.small, self.large.as_ref())
    }

    pub fn keep(&self, key: Digest) {
        if let Some(entry) = self.entries.get(&key) {
            entry.is_wanted.store(true, Ordering::Relaxed);
        }
    }

    pub fn append(&self, key: Digest, bytes: &[u8]) {
        self.keep(key);
        let checksum = checksum(key, bytes);
        self.tail.lock().take_if(|tail| tail.append(key, checksum, bytes).is_err());
    }

    pub fn flush(&self) {
        self.tail.lock().take_if(|tail| tail.flush().is_err());
    }

    /// Drops the entries that were not wanted, once they are half of the log.
    pub fn compact(&self) {
        if !self.is_first_build.swap(false, Ordering::Relaxed) {
            return;
        }
        let is_stale = |entry: &Entry| !entry.is_wanted.load(Ordering::Relaxed);
        let length = |entry: &Entry| u128::from(entry.header.length);
        let stale: u128 = self.entries.values().filter(|entry| is_stale(entry)).map(length).sum();
        if stale * 2 <= self.entries.values().map(length).sum() {
            return;
        }
        let mut tail = self.tail.lock();
        // Windows replaces no file that is open.
        *tail = None;
        *tail = self.rewrite_without(is_stale);
    }

    /// The second file is removed while it is open, and goes on serving the entries that are known.
    fn rewrite_without(&self, is_stale: fn(&Entry) -> bool) -> Option<Tail> {
        let (small, large) = (fs::read(&self.path).ok()?, large_path(&self.path));
        // On Windows it keeps its name until it is closed, and the new file needs that name.
        let old = large.with_extension("old");
        fs::rename(&large, &old).and_then(|()| fs::remove_file(&old)).ok()?;
        write_file(&self.path, small.get(..size_of::<Digest>())?).ok()?;
        let mut tail = Tail::open(&self.path).ok()?;
        for Entry { header, .. } in entries(&small).0.into_values() {
            if !self.entries.get(&header.key).is_some_and(is_stale)
                && let Some(bytes) = read(header, &small, self.large.as_ref())
            {
                tail.append(header.key, header.checksum, &bytes).ok()?;
            }
        }
        tail.flush().ok().map(|()| tail)
    }
}

impl Header {
    const BYTES: usize = 16 + 3 * 8;

    fn parse(bytes: &[u8]) -> Option<Self> {
        let (key, rest) = bytes.split_first_chunk()?;
        let number =
            |index: usize| Some(u64::from_le_bytes(*rest.get(8 * index..)?.first_chunk()?));
        let key = Digest(u128::from_le_bytes(*key));
        Some(Self { key, checksum: number(0)?, length: number(1)?, start: number(2)? })
    }

    fn write(self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&self.key.0.to_le_bytes())?;
        out.write_all([self.checksum, self.length, self.start].map(u64::to_le_bytes).as_flattened())
    }
}

impl Tail {
    fn open(path: &Path) -> io::Result<Self> {
        let open = |path: &Path| {
            let file = File::options().create(true).append(true).open(path)?;
            io::Result::Ok(BufWriter::with_capacity(BUFFER, file))
        };
        let (small, large) = (open(path)?, open(&large_path(path))?);
        Ok(Self { large_length: large.get_ref().metadata()?.len(), small, large })
    }

    fn append(&mut self, key: Digest, checksum: u64, bytes: &[u8]) -> io::Result<()> {
        let length = bytes.len() as u64;
        Header { key, checksum, length, start: self.large_length }.write(&mut self.small)?;
        if length <= SMALL {
            return self.small.write_all(bytes);
        }
        self.large_length += length;
        self.large.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.large.flush().and_then(|()| self.small.flush())
    }
}

/// The whole entries of the first file, and where the last of them ends.
fn entries(small: &[u8]) -> (DigestMap<Digest, Entry>, usize) {
    let (mut entries, mut end) = (DigestMap::default(), size_of::<Digest>());
    entries.reserve(small.len() / 256);
    while let Some(mut header) = small.get(end..).and_then(Header::parse) {
        let mut next = end + Header::BYTES;
        if header.length <= SMALL {
            header.start = next as u64;
            next += header.length as usize;
        }
        if next > small.len() {
            break;
        }
        entries.insert(header.key, Entry { header, is_wanted: false.into() });
        end = next;
    }
    (entries, end)
}

fn read<'a>(header: Header, small: &'a [u8], large: Option<&Mutex<File>>) -> Option<Cow<'a, [u8]>> {
    let bytes = read_part(header, 0..header.length.try_into().ok()?, small, large)?;
    (checksum(header.key, &bytes) == header.checksum).then_some(bytes)
}

fn read_part<'a>(
    header: Header,
    part: Range<usize>,
    small: &'a [u8],
    large: Option<&Mutex<File>>,
) -> Option<Cow<'a, [u8]>> {
    if header.length <= SMALL {
        return small[header.start as usize..][..header.length as usize].get(part).map(Cow::from);
    }
    // A damaged header may give any length.
    let mut bytes = Vec::with_capacity(part.len().min(BUFFER));
    let mut file = large?.lock();
    file.seek(SeekFrom::Start(header.start.checked_add(part.start as u64)?)).ok()?;
    (&*file).take(part.len() as u64).read_to_end(&mut bytes).ok()?;
    (bytes.len() == part.len()).then_some(bytes.into())
}

fn checksum(key: Digest, bytes: &[u8]) -> u64 {
    key.and(Digest(xxh3_64(bytes).into())).0 as u64
}

fn large_path(path: &Path) -> PathBuf {
    let mut large = path.as_os_str().to_owned();
    large.push(".large");
    large.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(folder: &tempfile::TempDir) -> Log {
        Log::open(folder.path().join("cache"), Digest(7), false)
    }

    #[test]
    fn a_damaged_entry_is_a_miss_and_costs_no_other() {
        let (folder, large) = (tempfile::tempdir().unwrap(), vec![1; 5000]);
        let log = open(&folder);
        log.append(Digest(1), b"small");
        log.append(Digest(2), &large);
        log.append(Digest(3), &large);
        log.flush();
        fs::write(folder.path().join("cache.large"), [large.clone(), vec![2; 5000]].concat())
            .unwrap();

        let log = open(&folder);
        assert_eq!(log.get(Digest(1)).as_deref(), Some(&b"small"[..]));
        assert_eq!(log.get(Digest(2)).as_deref(), Some(&*large));
        assert_eq!(log.get(Digest(3)), None);
    }

    #[test]
    fn compacting_keeps_what_was_wanted_or_is_new() {
        let folder = tempfile::tempdir().unwrap();
        let log = open(&folder);
        (0..5).for_each(|key| log.append(Digest(key), &[key as u8; 5000]));
        drop(log);

        let log = open(&folder);
        log.keep(Digest(3));
        log.append(Digest(9), &[9; 5000]);
        log.flush();
        log.compact();
        assert_eq!(log.get(Digest(3)).as_deref(), Some(&[3; 5000][..]));

        let log = open(&folder);
        let kept: Vec<_> = (0..10).filter_map(|key| Some(log.get(Digest(key))?[0])).collect();
        assert_eq!(kept, [3, 9]);
    }
}
