//! Knows what git tracks and what it ignores, which is how a project says what is private.
//!
//! Real paths go in. Where git cannot answer, because it is not installed or there is no
//! repository, the answers err on the safe side: nothing is tracked, and `.gitignore` files hold.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use super::gitignore::Patterns;
use crate::base::sync::Mutex;
use crate::base::url;

type Paths = foldhash::HashSet<PathBuf>;

/// Git's view of the project, for one build.
#[derive(Debug, Default)]
pub struct Git {
    /// Folders whose files were taken out of git, so that everything in them is tracked.
    exported: Vec<PathBuf>,
    /// What is tracked at or below each path that has been asked about.
    tracked: Mutex<HashMap<PathBuf, Paths>>,
}

impl Git {
    /// Takes everything in `folder` as tracked.
    pub fn export(&mut self, folder: PathBuf) {
        self.exported.push(folder);
    }

    /// Whether `path`, or anything in it, is tracked. One call of git serves all of `within`.
    pub fn tracks(&self, path: &Path, within: &Path) -> bool {
        if self.is_exported(path) {
            return true;
        }
        let mut tracked = self.tracked.lock();
        let list = || {
            let files = Query::start(within, &[]).and_then(Query::finish).unwrap_or_default();
            files.iter().flat_map(|file| file.ancestors()).map(Path::to_owned).collect()
        };
        tracked.entry(within.into()).or_insert_with(list).contains(&composed(path))
    }

    /// Starts to find out what is ignored in the folder `root`. Git works while the caller walks.
    pub fn ignored(&self, root: &Path) -> Option<Ignored> {
        (!self.is_exported(root)).then(|| Ignored {
            root: root.into(),
            query: Query::start(root, &IGNORED),
            in_root: None,
            elsewhere: HashMap::new(),
            patterns: Patterns::new(root),
        })
    }

    fn is_exported(&self, path: &Path) -> bool {
        self.exported.iter().any(|folder| path.starts_with(folder))
    }
}

const IGNORED: [&str; 4] = ["--others", "--ignored", "--exclude-standard", "--directory"];

/// What is ignored in one folder of sources, and wherever its links and submodules lead.
pub struct Ignored {
    root: PathBuf,
    query: Option<Query>,
    /// The ignored files and folders, or `None` if git could not say.
    in_root: Option<Paths>,
    elsewhere: HashMap<PathBuf, Option<Paths>>,
    patterns: Patterns,
}

impl Ignored {
    /// Whether a path below the root is ignored.
    pub fn contains(&mut self, file: &Path) -> bool {
        match self.in_root() {
            Some(listed) => is_listed(listed, file),
            None => self.patterns.ignores(file),
        }
    }

    /// Whether a path that a link or a submodule leads to is ignored. `part` is its [`part_of`].
    pub fn contains_elsewhere(&mut self, file: &Path, part: &Path) -> bool {
        let list = || Query::start(part, &IGNORED)?.finish();
        let can_ask = self.in_root().is_some();
        match self.elsewhere.entry(part.into()).or_insert_with(|| can_ask.then(list)?) {
            Some(listed) => is_listed(listed, file),
            None => self.patterns.ignores(file),
        }
    }

    fn in_root(&mut self) -> Option<&Paths> {
        if let Some(query) = self.query.take() {
            // If the root itself is ignored, git does not say what would be ignored inside it.
            self.in_root = query.finish().filter(|listed| !is_listed(listed, &self.root));
        }
        self.in_root.as_ref()
    }
}

fn is_listed(listed: &Paths, file: &Path) -> bool {
    !listed.is_empty() && composed(file).ancestors().any(|path| listed.contains(path))
}

impl Drop for Ignored {
    fn drop(&mut self) {
        // A child that nobody waits for stays in the table of processes.
        self.query.take().and_then(Query::finish);
    }
}

/// The entry at the top of its repository that holds `path`. Many paths share one call of git so.
pub fn part_of(path: &Path) -> PathBuf {
    let is_top = |folder: &Path| folder.join(".git").exists();
    let part = path.ancestors().find(|part| is_top(part) || part.parent().is_some_and(is_top));
    part.unwrap_or(path).into()
}

/// A run of `git ls-files`.
struct Query {
    top: PathBuf,
    child: Child,
}

impl Query {
    fn start(path: &Path, options: &[&str]) -> Option<Self> {
        let top = path.ancestors().find(|folder| folder.join(".git").exists())?;
        let child = command(top)
            .args(["--literal-pathspecs", "ls-files", "-z"])
            .args(options)
            .args(["--", &format!("./{}", url::from_disk(path.strip_prefix(top).ok()?))])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        Some(Self { top: top.into(), child: child.ok()? })
    }

    fn finish(mut self) -> Option<Paths> {
        let mut listing = Vec::new();
        let read = self.child.stdout.take()?.read_to_end(&mut listing);
        self.child.wait().ok().filter(|status| status.success() && read.is_ok())?;
        let listing = String::from_utf8_lossy(&listing);
        Some(listing.split_terminator('\0').map(|path| composed(&self.top.join(path))).collect())
    }
}

/// Git, set up so that nothing in `repository` can make it run a program or use the network.
pub fn command(repository: &Path) -> Command {
    let mut git = Command::new("git");
    git.arg("-C")
        .arg(repository)
        .args(["-c", "core.fsmonitor="])
        // On Windows, git would pass over what lies deeper than 260 characters.
        .args(["-c", "core.longpaths=true"])
        // Windows looks for a program in the working directory first.
        .current_dir(repository.ancestors().last().unwrap_or(repository))
        .env("GIT_CEILING_DIRECTORIES", repository.parent().unwrap_or(repository))
        .env("GIT_NO_LAZY_FETCH", "1")
        .env("GIT_ALLOW_PROTOCOL", "")
        .stdin(Stdio::null());
    // A git hook sets these, and they would override `-C`.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(name);
    }
    git
}

/// On macOS, git composes the accents in names and the disk may not.
fn composed(path: &Path) -> PathBuf {
    path.to_str().map_or_else(|| path.into(), |path| PathBuf::from(&*url::composed(path)))
}
