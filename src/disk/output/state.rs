//! `.trifold/`, where a build keeps its lock, its manifest, its cache and the files that it stages.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::{Tree, unwritable};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::disk::cache::Cache;
use crate::disk::input::real_path;

/// The name of trifold's own folder, beside the trees.
pub const STATE: &str = ".trifold";

const SET_ASIDE: &str = "set-aside";

/// The output folder, for as long as this build holds its lock.
pub struct State {
    pub root: PathBuf,
    /// Has the layout of `root`, and holds only the files that changed.
    pub stage: PathBuf,
    /// Tells this executable from others, whose results may differ.
    pub(super) identity: Digest,
    /// The system releases it when the file is closed, even by a kill.
    _lock: File,
}

impl State {
    /// Waits for other builds into `root` to end, and opens `cache` there. With `force` it is empty.
    pub fn open(root: &Path, cache: &Cache, force: bool) -> Result<Self> {
        folders(root).try_for_each(|folder| refuse_link(&folder))?;
        let own = root.join(STATE);
        let (lock, stage, ignore) = (own.join("lock"), own.join("stage"), own.join(".gitignore"));
        refuse_link(&lock)?;
        refuse_link(&own.join(SET_ASIDE))?;
        let open = || {
            fs::create_dir_all(&own)?;
            let lock = File::options().create(true).append(true).open(lock)?;
            lock.lock()?;
            // A build that was killed leaves its stage behind.
            remove_all(&stage)?;
            io::Result::Ok(lock)
        };
        let lock = open().map_err(|error| unwritable(&own, &error))?;
        if !ignore.exists() {
            super::write_file(&ignore, b"*\n")?;
        }
        let state = Self { root: root.into(), stage, identity: identity(), _lock: lock };
        cache.open(state.cache(), state.identity, force);
        Ok(state)
    }

    pub fn manifest(&self) -> PathBuf {
        self.root.join(STATE).join("manifest")
    }

    /// Holds files that had to leave a tree and were not trifold's to delete.
    pub fn set_aside(&self) -> PathBuf {
        self.root.join(STATE).join(SET_ASIDE)
    }

    /// Lists the foreign pages that a build has already named.
    pub fn named(&self) -> PathBuf {
        self.root.join(STATE).join("foreign")
    }

    /// A build script, a test and the CLI may share an output folder. Each has its own cache, so
    /// that they do not evict each other.
    fn cache(&self) -> PathBuf {
        let executable = std::env::current_exe().unwrap_or_default();
        let name = executable.file_stem().unwrap_or_default().to_string_lossy();
        let without_hash = name.split('-').next().unwrap_or_default();
        self.root.join(STATE).join(format!("cache-{without_hash}"))
    }
}

impl Drop for State {
    fn drop(&mut self) {
        // The next build clears whatever this cannot.
        _ = remove_all(&self.stage);
    }
}

/// Changes whenever the running executable does.
fn identity() -> Digest {
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    let executable = std::env::current_exe().unwrap_or_default();
    match fs::metadata(&executable) {
        // Not a whole `Stamp`: Cargo links an unchanged executable afresh, which would change that.
        Ok(found) => Digest::of(&(executable, VERSION, found.len(), found.modified().ok())),
        Err(_) => Digest::of(&std::time::SystemTime::now()),
    }
}

/// The folders under `root` that trifold writes to.
pub fn folders(root: &Path) -> impl Iterator<Item = PathBuf> {
    Tree::ALL.map(Tree::folder).into_iter().chain([STATE]).map(|name| root.join(name))
}

/// Refuses to build into `root` if one of its trees is, or holds, the folder `sources`.
pub fn refuse_sources(root: &Path, sources: &Path) -> Result<()> {
    let sources = real_path(sources);
    match folders(root).find(|folder| sources.starts_with(real_path(folder))) {
        Some(folder) => {
            let message =
                format!("the sources are inside the output folder `{}`", folder.display());
            Err(Diagnostic::error(message)
                .hint("move the sources, or choose another folder with `--out`"))
        }
        None => Ok(()),
    }
}

/// Refuses a symbolic link, through which a write could go anywhere.
pub fn refuse_link(path: &Path) -> Result<()> {
    if path.is_symlink() {
        let message = "refused to write through this symbolic link in the output folder";
        return Err(Diagnostic::error(message)
            .in_file(path)
            .hint("remove it, or choose another folder with `--out`"));
    }
    Ok(())
}

fn remove_all(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}
