//! Tells whether a file has changed since an earlier build, usually without reading it.

use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::time::{Duration, SystemTime};

use xxhash_rust::xxh3::Xxh3Default;

use crate::base::digest::Digest;

/// Two equal stamps of one path mean equal content, so a stamp may key a cache.
///
/// The reverse does not hold: a file that was touched or checked out again has a new stamp.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp {
    pub bytes: u64,
    modified: Option<SystemTime>,
    inode: Option<Inode>,
    /// Present where the rest is no proof.
    content: Option<Digest>,
}

/// What gives a change away when `cp -p`, `rsync` or `tar` has kept the size and the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Inode {
    number: u64,
    /// Since 1970. No program can set it.
    changed: Duration,
}

impl Stamp {
    /// Reads the file only if its metadata could stay the same through a later change.
    pub(super) fn of(file: &Path, metadata: &Metadata) -> io::Result<Self> {
        let stamp = Self::from(metadata);
        if stamp.inode.is_some_and(|inode| inode.is_settled(SystemTime::now())) {
            return Ok(stamp);
        }
        Ok(Self { content: Some(digest_of(file)?), ..stamp })
    }
}

/// Metadata alone, for where a missed change does no harm to the output.
impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        let (bytes, modified) = (metadata.len(), metadata.modified().ok());
        Self { bytes, modified, inode: Inode::of(metadata), content: None }
    }
}

impl Inode {
    #[cfg(unix)]
    fn of(metadata: &Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        let (seconds, nanoseconds) = (metadata.ctime(), metadata.ctime_nsec());
        let changed = Duration::new(seconds.try_into().ok()?, nanoseconds.try_into().ok()?);
        Some(Self { number: metadata.ino(), changed })
    }

    #[cfg(not(unix))]
    fn of(_: &Metadata) -> Option<Self> {
        None
    }

    /// Whether any change after `now` would get a later time.
    fn is_settled(self, now: SystemTime) -> bool {
        /// Longer than a tick of the clock that kernels date files with.
        const TICK: Duration = Duration::from_millis(25);

        // Disks that count whole seconds, such as FAT, may keep no time of change at all.
        let now = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        self.changed.subsec_nanos() != 0 && now.saturating_sub(self.changed) > TICK
    }
}

/// As [`Digest::of_bytes`], for a file that may be too large to hold in memory.
pub(in crate::disk) fn digest_of(file: &Path) -> io::Result<Digest> {
    let (mut file, mut hasher) =
        (BufReader::with_capacity(1 << 16, File::open(file)?), Xxh3Default::new());
    while let chunk @ [_, ..] = file.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
    Ok(Digest(hasher.digest128()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_proves_nothing_while_it_is_recent_or_if_it_is_coarse() {
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(100);
        let is_settled =
            |millis| Inode { number: 1, changed: Duration::from_millis(millis) }.is_settled(now);
        assert_eq!([50_001, 99_999, 100_500, 50_000].map(is_settled), [true, false, false, false]);
    }
}
