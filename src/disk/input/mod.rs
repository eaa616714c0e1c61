//! The only reader of the sources.
//!
//! Every read is confined to the project and recorded, so that Cargo and the preview's watcher
//! know exactly what a build depends on.

#![allow(clippy::disallowed_methods, reason = "this is the door that the ban points to")]

mod confine;
pub mod git;
pub mod gitignore;
mod mirror;
pub mod portable;
mod stamp;
mod walk;

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

pub use self::confine::{Bounds, is_hidden, real_path};
pub use self::mirror::Mirror;
pub use self::stamp::Stamp;
pub(super) use self::stamp::digest_of;
#[cfg(feature = "cli")]
pub use self::walk::is_never_content;
pub use self::walk::{Found, IgnoredFiles};
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::digest::Digest;
use crate::base::limits;
use crate::base::sync::{Mutex, RwLock};

/// The door to the disk for one build, or for several between which only pages are edited.
#[derive(Debug)]
pub struct Input {
    /// Differs from that of any other `Input`, so it keys what is kept in memory only.
    pub era: Digest,
    guard: Arc<confine::Guard>,
    log: Arc<Mutex<Reads>>,
    /// How often each page's file has been edited.
    edits: Arc<RwLock<foldhash::HashMap<OsString, u64>>>,
    /// See [`detail`](Self::detail).
    details: Arc<Mutex<Vec<Detail>>>,
    /// Empty unless a translation is being read.
    mirror: Mirror,
}

/// One thing that was found in the text of a file, and how.
#[derive(Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the preview looks again"))]
struct Detail {
    file: Arc<Path>,
    find: fn(&Arc<Path>, String) -> Option<String>,
    found: Option<String>,
}

/// Everything on disk that a build's result depends on. A path may be listed more than once.
#[derive(Clone, Debug, Default)]
pub struct Reads {
    /// Files whose content matters to their own pages.
    pub pages: Vec<PathBuf>,
    /// Files whose content matters in any other way.
    pub files: Vec<PathBuf>,
    /// Files that were looked for and were there.
    pub present: Vec<PathBuf>,
    /// Paths that were looked for and were not there.
    pub absent: Vec<PathBuf>,
    /// Folders whose list of entries matters. Each subfolder that was entered is listed too.
    pub folders: Vec<PathBuf>,
}

/// One of the lists of [`Reads`].
#[derive(Clone, Copy, Debug)]
enum Access {
    Page,
    File,
    Present,
    Absent,
    Folder,
}

impl Reads {
    /// Every path but the folders.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.pages, &self.files, &self.present, &self.absent].into_iter().flatten()
    }
}

impl Input {
    pub fn new(bounds: Bounds) -> Self {
        Self::guarded(confine::Guard::new(bounds))
    }

    /// Takes the files in `folder` as tracked and none as ignored, because they came out of git.
    pub fn of_export(bounds: Bounds, folder: &Path) -> Self {
        let mut guard = confine::Guard::new(bounds);
        guard.git.export(real_path(folder));
        Self::guarded(guard)
    }

    fn guarded(guard: confine::Guard) -> Self {
        let era = Digest::of(&RandomState::new().hash_one(()));
        let (log, edits, details, mirror) = Default::default();
        Self { era, guard: guard.into(), log, edits, details, mirror }
    }

    /// A text file, without a byte order mark and with `\n` for every line ending.
    pub fn text(&self, file: &Path) -> Result<String> {
        self.text_as(Access::File, file)
    }

    /// As [`text`](Self::text), for a file that is read to make its own page.
    pub fn page_text(&self, file: &Path) -> Result<String> {
        self.text_as(Access::Page, file)
    }

    /// As [`stamp`](Self::stamp), for a file that is read to make its own page.
    pub fn page_stamp(&self, file: &Path) -> Result<Stamp> {
        let file = self.actual(file);
        Stamp::of(file, &self.admit_as(Access::Page, file)?)
            .map_err(|error| unreadable(file, &error))
    }

    /// What `find` makes of a page's file. The whole site may depend on that, and not on the rest.
    pub fn detail(
        &self,
        file: Arc<Path>,
        find: fn(&Arc<Path>, String) -> Option<String>,
    ) -> Option<String> {
        let file = self.stand_in(&file).cloned().unwrap_or(file);
        let found = self.page_text(&file).ok().and_then(|text| find(&file, text));
        self.details.lock().push(Detail { file, find, found: found.clone() });
        found
    }

    /// Changes with the era, and whenever a page's `file` is edited.
    pub fn version(&self, file: &Path) -> Digest {
        let file = self.actual(file);
        let edits = self.edits.read();
        edits.get(file.as_os_str()).map_or(self.era, |&count| self.era.and(Digest(count.into())))
    }

    /// Whether a page's `file` has been edited in this era.
    pub fn is_edited(&self, file: &Path) -> bool {
        self.version(file) != self.era
    }

    /// Gives each of these pages' files a new [`version`](Self::version). Says whether the era can
    /// go on.
    #[cfg(feature = "cli")]
    pub fn note_edits(&self, files: &[PathBuf]) -> bool {
        let mut edits = self.edits.write();
        files.iter().for_each(|file| *edits.entry(file.into()).or_default() += 1);
        let details = self.details.lock();
        let mut edited =
            details.iter().filter(|Detail { file, .. }| files.iter().any(|path| **path == **file));
        edited.all(|Detail { file, find, found }| {
            self.page_text(file).ok().and_then(|text| find(file, text)) == *found
        })
    }

    fn text_as(&self, access: Access, file: &Path) -> Result<String> {
        let file = self.actual(file);
        if self.admit_as(access, file)?.len() > limits::TEXT_BYTES as u64 {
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
        let file = self.actual(file);
        self.admit(file)?;
        fs::read(file).map_err(|error| unreadable(file, &error))
    }

    /// Opens a file that may be too large to hold in memory.
    pub fn open(&self, file: &Path) -> Result<fs::File> {
        let file = self.actual(file);
        self.admit(file)?;
        fs::File::open(file).map_err(|error| unreadable(file, &error))
    }

    /// A value that changes whenever the content of a file does.
    pub fn stamp(&self, file: &Path) -> Result<Stamp> {
        let file = self.actual(file);
        Stamp::of(file, &self.admit(file)?).map_err(|error| unreadable(file, &error))
    }

    /// The metadata of a file, if it may be read.
    pub fn admit(&self, file: &Path) -> Result<fs::Metadata> {
        self.admit_as(Access::File, self.actual(file))
    }

    fn admit_as(&self, access: Access, file: &Path) -> Result<fs::Metadata> {
        let metadata = self.guard.admit(file);
        self.record(if metadata.is_ok() { access } else { Access::Absent }, file);
        metadata
    }

    /// Whether there is a file at `path`. It may still be out of bounds for reading.
    pub fn is_file(&self, path: &Path) -> bool {
        let path = self.actual(path);
        let found = path.is_file();
        self.record(if found { Access::Present } else { Access::Absent }, path);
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

    /// Says that the build depends on a file or a folder that another program reads for it.
    pub fn depend_on(&self, path: &Path) {
        if let Ok(found) = path.metadata() {
            self.record(if found.is_dir() { Access::Folder } else { Access::File }, path);
        }
    }

    /// What has been read since this was last called.
    pub fn take_reads(&self) -> Reads {
        std::mem::take(&mut self.log.lock())
    }

    fn record(&self, access: Access, path: &Path) {
        let path = path.to_owned();
        let mut log = self.log.lock();
        match access {
            Access::Page => log.pages.push(path),
            Access::File => log.files.push(path),
            Access::Present => log.present.push(path),
            Access::Absent => log.absent.push(path),
            Access::Folder => log.folders.push(path),
        }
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
        let bounds = Bounds { project: vec![root.clone()], ..Bounds::default() };
        let inputs = [Input::new(bounds.clone()), Input::of_export(bounds, &root)];
        assert_eq!(inputs.map(view), [(false, 1), (true, 0)]);
    }
}
