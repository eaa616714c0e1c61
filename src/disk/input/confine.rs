//! Decides which files a build may read.
//!
//! Sources come from pull requests and output is published, so a path is judged by where it
//! really leads, after every `..` and symbolic link.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::git::Git;
use super::portable;
use super::unreadable;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::sync::RwLock;

/// The one folder whose name starts with a dot because it is meant to be published.
const WELL_KNOWN: &str = ".well-known";

/// Dotfiles that are addressed to a web server.
const SERVER_FILES: [&str; 3] = [".htaccess", ".nojekyll", ".domains"];

/// The parts of the disk that a build may read.
#[derive(Clone, Debug, Default)]
pub struct Bounds {
    /// The source folder, then the repository and the workspace that hold it.
    pub project: Vec<PathBuf>,
    /// Files and folders that the person who runs the build has allowed, dotfiles included.
    pub allowed: Vec<PathBuf>,
    /// Folders that hold output. A walk never enters them.
    pub outputs: Vec<PathBuf>,
}

#[derive(Debug)]
pub(super) struct Guard {
    bounds: Bounds,
    pub git: Git,
    /// The real path of each folder met so far. Resolving one costs a system call per segment.
    folders: RwLock<HashMap<OsString, PathBuf>>,
    /// Dotfiles that a site asked by name to publish, such as `.htaccess`.
    published: RwLock<HashSet<PathBuf>>,
}

impl Guard {
    pub fn new(bounds: Bounds) -> Self {
        let real = |paths: Vec<PathBuf>| paths.iter().map(|path| real_path(path)).collect();
        let bounds = Bounds {
            project: real(bounds.project),
            allowed: real(bounds.allowed),
            outputs: real(bounds.outputs),
        };
        Self {
            bounds,
            git: Git::default(),
            folders: RwLock::default(),
            published: RwLock::default(),
        }
    }

    /// The metadata of `file`, if it is an ordinary file within bounds.
    pub fn admit(&self, file: &Path) -> Result<fs::Metadata> {
        let (real, metadata) = self.resolve(file).map_err(|error| unreadable(file, &error))?;
        self.check(file, &real, metadata.is_dir())?;
        if !metadata.is_file() {
            // Reading a pipe or a device could block for ever.
            return Err(unreadable(file, &io::Error::other("it is not an ordinary file")));
        }
        Ok(metadata)
    }

    /// Refuses `path`, which leads to `real`, if that is out of bounds.
    pub fn check(&self, path: &Path, real: &Path, is_folder: bool) -> Result<()> {
        if self.is_allowed(real) {
            return Ok(());
        }
        let Some(inner) = self.within_project(real) else {
            return Err(refused(path, "leads outside the project"));
        };
        let Some(depth) = inner.iter().position(is_hidden) else { return Ok(()) };
        // A checkout in CI keeps its access token in `.git/config`.
        if inner.iter().any(|name| name.eq_ignore_ascii_case(".git")) {
            return Err(refused(path, "leads into `.git`"));
        }
        let below = inner.iter().count() - depth - 1;
        let is_tracked = || self.git.tracks(real, real.ancestors().nth(below).unwrap_or(real));
        if let Some(name) = real.file_name().filter(|&name| !is_folder && is_hidden(name)) {
            let is_asked_for = self.published.read().contains(path);
            let is_own =
                || self.bounds.project.first().is_some_and(|source| real.starts_with(source));
            let is_for_server = below == 0 && SERVER_FILES.iter().any(|known| name == *known);
            return match is_asked_for && (is_for_server || is_own() && is_tracked()) {
                true => Ok(()),
                false => Err(refused(path, "is a dotfile, which may hold secrets")),
            };
        }
        match is_tracked() {
            true => Ok(()),
            false => Err(refused(path, "is in a hidden folder, and git is not known to track it")),
        }
    }

    /// Refuses a symbolic link that would publish what a walk leaves out.
    pub fn check_link(&self, link: &Path, real: &Path, is_folder: bool) -> Result<()> {
        self.check(link, real, is_folder)?;
        let is_private =
            |name: &OsStr| is_hidden(name) || name == "Cargo.toml" || name == "Cargo.lock";
        let private = self.within_project(real).is_some_and(|inner| inner.iter().any(is_private))
            || self.bounds.outputs.iter().any(|output| real.starts_with(output));
        if private && !self.is_allowed(real) {
            Err(refused(link, "leads to a file that is never published"))
        } else {
            Ok(())
        }
    }

    pub fn publish(&self, dotfile: &Path) {
        self.published.write().insert(dotfile.into());
    }

    pub fn is_output(&self, real: &Path) -> bool {
        self.bounds.outputs.iter().any(|output| output == real)
    }

    fn is_allowed(&self, real: &Path) -> bool {
        self.bounds.allowed.iter().any(|root| real.starts_with(root))
    }

    /// The part of `real` below the nearest root of the project.
    fn within_project<'a>(&self, real: &'a Path) -> Option<&'a Path> {
        let inner = self.bounds.project.iter().filter_map(|root| real.strip_prefix(root).ok());
        inner.min_by_key(|inner| inner.as_os_str().len())
    }

    fn resolve(&self, file: &Path) -> io::Result<(PathBuf, fs::Metadata)> {
        let metadata = fs::symlink_metadata(file)?;
        let (Some(folder), Some(name), false) =
            (file.parent(), file.file_name(), metadata.is_symlink())
        else {
            return Ok((canonical(file)?, fs::metadata(file)?));
        };
        if let Some(real) = self.folders.read().get(folder.as_os_str()) {
            return Ok((real.join(name), metadata));
        }
        let real = canonical(folder)?;
        let resolved = real.join(name);
        self.folders.write().insert(folder.into(), real);
        Ok((resolved, metadata))
    }
}

/// Whether the name of a file or folder marks it as private.
pub fn is_hidden(name: impl AsRef<OsStr>) -> bool {
    let name = name.as_ref();
    name.as_encoded_bytes().starts_with(b".") && name != WELL_KNOWN
}

fn refused(path: &Path, reason: &str) -> Diagnostic {
    let name = path.file_name().unwrap_or(path.as_os_str()).display();
    Diagnostic::error(format!("refused to read `{name}`: it {reason}"))
        .in_file(path)
        .hint("if it may be published, allow it with `--allow-read PATH` or `Build::allow_read`")
}

/// As [`real_path`], for a path that must exist.
pub(super) fn canonical(path: &Path) -> io::Result<PathBuf> {
    /// Wine gives this for a path of over 260 characters.
    const MORE_DATA: i32 = 234;

    let real = match (fs::canonicalize(path), path.parent().zip(path.file_name())) {
        (Err(error), Some((folder, name)))
            if cfg!(windows) && error.raw_os_error() == Some(MORE_DATA) && !path.is_symlink() =>
        {
            return Ok(canonical(folder)?.join(name));
        }
        (real, _) => real?,
    };
    Ok(real.to_str().and_then(portable::without_verbatim_prefix).map_or(real, PathBuf::from))
}

/// The absolute form of `path`, without `..` or symbolic links. It need not exist yet.
pub fn real_path(path: &Path) -> PathBuf {
    if let Ok(real) = canonical(path) {
        return real;
    }
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let mut real = PathBuf::new();
    for component in absolute.components() {
        match component {
            Component::ParentDir => _ = real.pop(),
            other => real.push(other),
        }
        real = canonical(&real).unwrap_or(real);
    }
    real
}
