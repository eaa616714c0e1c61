//! Remembers what rustdoc said, for as long as the sources that it read stay the same.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::compile::Compiled;
use super::{Answer, Contents, Query};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::disk::input::Stamp;
use crate::disk::output;
use crate::project::LOCK_FILE;

/// All that is known about one state of the packages.
#[derive(Serialize, Deserialize)]
pub struct Record {
    key: Digest,
    /// The stamps of the sources. Absent if one changed while it was being compiled.
    stamps: Option<Digest>,
    pub compiled: Compiled,
    pub answers: BTreeMap<Query, Answer>,
    pub contents: Option<Contents>,
}

/// The working folder, for as long as this thread has it to itself.
pub struct Folder {
    record: PathBuf,
    _lock: File,
}

impl Record {
    /// A record with no answers yet, of what `compile` makes.
    pub fn new(key: Digest, compile: impl FnOnce() -> Result<Compiled>) -> Result<Self> {
        let began = SystemTime::now();
        let compiled = compile()?;
        // Cargo itself may have written the lock file.
        let mut sources = compiled.sources.iter().filter(|file| !file.ends_with(LOCK_FILE));
        let during = began..=SystemTime::now();
        let modified = |file: &Path| file.metadata()?.modified();
        let was_edited =
            sources.any(|file| modified(file).is_ok_and(|time| during.contains(&time)));
        let stamps = (!was_edited).then(|| stamps(&compiled));
        Ok(Self { key, stamps, compiled, answers: BTreeMap::new(), contents: None })
    }
}

impl Folder {
    /// Waits for others to finish with the folder.
    pub fn lock(folder: &Path) -> Result<Self> {
        let lock = || {
            fs::create_dir_all(folder)?;
            let lock = File::options().create(true).append(true).open(folder.join("lock"))?;
            lock.lock().map(|()| lock)
        };
        let lock = lock().map_err(|error| {
            Diagnostic::error(format!("cannot write to `{}`: {error}", folder.display()))
        })?;
        Ok(Self { record: folder.join("record"), _lock: lock })
    }

    /// The last record, if it was made under `key` and is still true.
    #[allow(clippy::disallowed_methods, reason = "this is no source of the site")]
    pub fn load(&self, key: Digest) -> Option<Record> {
        let record: Record = postcard::from_bytes(&fs::read(&self.record).ok()?).ok()?;
        (record.key == key && record.stamps == Some(stamps(&record.compiled))).then_some(record)
    }

    pub fn save(&self, record: &Record) {
        // Without a record the work is merely done again.
        _ = postcard::to_vec(record).map(|bytes| output::write_file(&self.record, &bytes));
    }
}

/// Changes with any source, and when rustdoc's pages are deleted or written again.
fn stamps(compiled: &Compiled) -> Digest {
    let fronts = compiled.libraries.iter().map(|library| compiled.front_page(library));
    let files = compiled.sources.iter().cloned().chain(fronts);
    let stamps = files.map(|file| file.metadata().ok().as_ref().map(Stamp::from));
    Digest::of(&Vec::from_iter(stamps))
}
