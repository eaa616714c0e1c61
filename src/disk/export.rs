//! Takes the files of a commit out of git, into a folder that lasts for as long as it is held.
//!
//! Objects are read as they are stored, so no filter or hook of the repository runs, and its
//! working tree and index are not touched. Submodules are left out.

#![allow(clippy::disallowed_methods, reason = "an export is no source, and is in no tree")]

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::process::Stdio;

use super::input::{git, real_path};

/// A folder with the files of one commit.
///
/// It is among the system's temporary files. Anywhere in the project, Cargo would take its packages
/// for strays in the workspace around them.
pub struct Export {
    pub folder: PathBuf,
}

/// One file of a commit.
struct Entry<'a> {
    is_link: bool,
    is_executable: bool,
    object: &'a str,
    file: PathBuf,
}

impl Export {
    pub fn new(repository: &Path, commit: &str) -> io::Result<Self> {
        let name = format!("trifold-{:x}", RandomState::new().hash_one(()));
        let folder = real_path(&std::env::temp_dir()).join(name);
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(false).create(&folder)?;
        let export = Self { folder };

        let listing = git::command(repository)
            .args(["ls-tree", "-r", "-z", "--full-tree", commit])
            .output()?;
        if !listing.status.success() {
            return Err(io::Error::other("git cannot list its files"));
        }
        let lines = listing.stdout.split(|&byte| byte == 0).filter_map(|l| str::from_utf8(l).ok());
        let mut entries: Vec<_> = lines.filter_map(|line| export.entry(line)).collect();
        // Links come after all else, so that nothing is ever written through one.
        entries.sort_by_key(|entry| entry.is_link);
        let mut folders: Vec<_> = entries.iter().filter_map(|entry| entry.file.parent()).collect();
        folders.dedup();
        folders.into_iter().try_for_each(fs::create_dir_all)?;

        let mut reader = git::command(repository)
            .args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let pipes = reader.stdin.take().zip(reader.stdout.take());
        let copied = pipes.map_or(Ok(()), |(mut requests, answers)| {
            let mut answers = BufReader::with_capacity(1 << 16, answers);
            entries.iter().try_for_each(|entry| entry.copy(&mut requests, &mut answers))
        });
        reader.wait()?;
        copied.map(|()| export)
    }

    /// What a line of `git ls-tree` names, if that is a file that stays inside the folder.
    fn entry<'a>(&self, line: &'a str) -> Option<Entry<'a>> {
        let (fields, path) = line.split_once('\t')?;
        let (mode, object) = fields.split_once(" blob ")?;
        let is_plain =
            |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
        Path::new(path).components().all(is_plain).then(|| Entry {
            is_link: mode == "120000",
            is_executable: mode == "100755",
            object,
            file: self.folder.join(path),
        })
    }
}

impl Entry<'_> {
    fn copy(&self, requests: &mut impl Write, answers: &mut impl BufRead) -> io::Result<()> {
        requests.write_all(format!("{}\n", self.object).as_bytes())?;
        let mut header = String::new();
        answers.read_line(&mut header)?;
        let length = header.split_whitespace().nth(2).and_then(|length| length.parse().ok());
        let length =
            length.ok_or_else(|| io::Error::other("this clone lacks some of its files"))?;
        let mut content = answers.take(length);
        match self.create(&mut content) {
            // Two names may be one on a disk that ignores case.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => created?,
        }
        io::copy(&mut content, &mut io::sink())?;
        answers.read_exact(&mut [0])
    }

    fn create(&self, content: &mut impl Read) -> io::Result<()> {
        let mut options = File::options();
        #[cfg(unix)]
        {
            use std::os::unix::fs::{OpenOptionsExt, symlink};
            if self.is_link {
                return symlink(io::read_to_string(content)?, &self.file);
            }
            options.mode(if self.is_executable { 0o700 } else { 0o600 });
        }
        #[cfg(not(unix))]
        let _ = self.is_executable;
        io::copy(content, &mut options.write(true).create_new(true).open(&self.file)?).map(drop)
    }
}

impl Drop for Export {
    fn drop(&mut self) {
        // The system clears what this cannot.
        _ = fs::remove_dir_all(&self.folder);
    }
}
