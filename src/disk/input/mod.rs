//! The only reader of the sources.
//!
//! Every read is confined to the project and recorded, so that Cargo and the preview's watcher
//! know exactly what a build depends on.

#![allow(clippy::disallowed_methods, reason = "this is the door that the ban points to")]

mod confine;
pub mod git;
mod gitignore;
mod stamp;
mod walk;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

pub use self::confine::{Bounds, is_hidden, real_path};
pub use self::stamp::Stamp;
pub(super) use self::stamp::digest_of;
#[cfg(feature = "cli")]
pub use self::walk::is_never_content;
pub use self::walk::{Found, IgnoredFiles};
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::limits;

/// The door to the disk for one build.
#[derive(Debug)]
pub struct Input {
    guard: confine::Guard,
    log: Mutex<Vec<(Access, OsString)>>,
}

/// Everything on disk that a build's result depends on.
#[derive(Clone, Debug, Default)]
pub struct Reads {
    /// Files whose content matters.
    pub files: BTreeSet<PathBuf>,
    /// Folders whose list of entries matters. Each subfolder that was entered is listed too.
    pub folders: BTreeSet<PathBuf>,
    /// Paths that were looked for and were not there.
    pub absent: BTreeSet<PathBuf>,
}

#[derive(Clone, Copy, Debug)]
enum Access {
    File,
    Folder,
    Absent,
}

impl Input {
    pub fn new(bounds: Bounds) -> Self {
        Self { guard: confine::Guard::new(bounds), log: Mutex::default() }
    }

    /// Takes the files in `folder` as tracked and none as ignored, because they came out of git.
    #[cfg_attr(not(test), expect(dead_code, reason = "no build reads an export yet"))]
    pub fn with_export(mut self, folder: &Path) -> Self {
        self.guard.git.export(real_path(folder));
        self
    }

    /// A text file, without a byte order mark and with `\n` for every line ending.
    pub fn text(&self, file: &Path) -> Result<String> {
        if self.admit(file)?.len() > limits::TEXT_BYTES as u64 {
            let message = format!("this file is larger than {} MiB", limits::TEXT_BYTES >> 20);
            return Err(Diagnostic::error(message)
                .in_file(file)
                .hint("split it into several files"));
        }
        let bytes = fs::read(file).map_err(|error| unreadable(file, &error))?;
        let text = String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            Diagnostic::error("this file is not UTF-8")
                .at(Location::line(file, memchr::memchr_iter(b'\n', valid).count() + 1))
                .hint("save it again with the encoding set to UTF-8")
        })?;
        Ok(normalized(text))
    }

    /// As [`text`](Self::text), for a file that need not exist.
    pub fn optional_text(&self, file: &Path) -> Result<Option<String>> {
        self.is_file(file).then(|| self.text(file)).transpose()
    }

    /// The content of any file.
    pub fn bytes(&self, file: &Path) -> Result<Vec<u8>> {
        self.admit(file)?;
        fs::read(file).map_err(|error| unreadable(file, &error))
    }

    /// Opens a file that may be too large to hold in memory.
    pub fn open(&self, file: &Path) -> Result<fs::File> {
        self.admit(file)?;
        fs::File::open(file).map_err(|error| unreadable(file, &error))
    }

    /// A value that changes whenever the content of a file does.
    pub fn stamp(&self, file: &Path) -> Result<Stamp> {
        Stamp::of(file, &self.admit(file)?).map_err(|error| unreadable(file, &error))
    }

    /// The metadata of a file, if it may be read.
    pub fn admit(&self, file: &Path) -> Result<fs::Metadata> {
        let metadata = self.guard.admit(file);
        self.record(if metadata.is_ok() { Access::File } else { Access::Absent }, file);
        metadata
    }

    /// Whether there is a file at `path`. It may still be out of bounds for reading.
    pub fn is_file(&self, path: &Path) -> bool {
        let found = path.is_file();
        self.record(if found { Access::File } else { Access::Absent }, path);
        found
    }

    /// Whether there is a folder at `path`.
    pub fn is_folder(&self, path: &Path) -> bool {
        let found = path.is_dir();
        if !found {
            self.record(Access::Absent, path);
        }
        found
    }

    /// What has been read so far.
    pub fn reads(&self) -> Reads {
        let mut reads = Reads::default();
        for (access, path) in self.log.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            let set = match access {
                Access::File => &mut reads.files,
                Access::Folder => &mut reads.folders,
                Access::Absent => &mut reads.absent,
            };
            set.insert(path.into());
        }
        reads
    }

    fn record(&self, access: Access, path: &Path) {
        self.log.lock().unwrap_or_else(PoisonError::into_inner).push((access, path.into()));
    }
}

/// Text as every later stage expects it: no byte order mark, and only `\n` between lines.
pub fn normalized(mut text: String) -> String {
    if text.starts_with('\u{FEFF}') {
        text.remove(0);
    }
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

fn unreadable(file: &Path, error: &io::Error) -> Diagnostic {
    let name = file.file_name().unwrap_or(file.as_os_str()).display();
    let diagnostic = match error.kind() {
        io::ErrorKind::NotFound => Diagnostic::error(format!("`{name}` does not exist"))
            .hint("check the spelling and the letter case of the path"),
        _ => Diagnostic::error(format!("cannot read `{name}`: {error}")),
    };
    diagnostic.in_file(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_of_an_export_is_tracked() {
        let folder = tempfile::tempdir().unwrap();
        let root = real_path(folder.path());
        fs::create_dir(root.join(".github")).unwrap();
        for name in [".gitignore", ".github/ci.yml", "a.md"] {
            fs::write(root.join(name), "a.md").unwrap();
        }
        let view = |input: Input| {
            let (_, ignored) = input.walk_site(&root, &|path, _| path == "a.md", &mut Vec::new());
            (input.text(&root.join(".github/ci.yml")).is_ok(), ignored.len())
        };
        let input = || Input::new(Bounds { project: vec![root.clone()], ..Bounds::default() });
        assert_eq!([view(input()), view(input().with_export(&root))], [(false, 1), (true, 0)]);
    }
}
