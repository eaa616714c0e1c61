//! Finds out which commit is checked out, and which branch is the default.

use std::env;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::read;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::disk::input::{git, real_path};

/// The commit that a site was built from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Commit {
    /// The first seven digits of its hash.
    pub hash: String,
    /// The day on which it was committed, as `2026-03-21`.
    pub date: String,
}

/// The commit called `name`. A repository with none yet, or that git distrusts, simply has none.
pub fn commit(repository: &Path, name: &str, faults: &mut Vec<Diagnostic>) -> Option<Commit> {
    // Unlike `log`, `rev-list` heeds no setting that names a pager or a signature checker.
    let output = git::command(repository)
        .args(["rev-list", "--max-count=1", "--date=short", "--format=%cd", name, "--"])
        .output();
    match output {
        Ok(output) => parse(str::from_utf8(&output.stdout).ok()?),
        Err(error) => {
            let message = format!("cannot run git, so the book names no commit: {error}");
            let warning = Diagnostic::warning(message).hint("install git");
            faults.push(Diagnostic { severity: Severity::Setup, ..warning });
            None
        }
    }
}

/// The branch that links into the repository should lead to.
///
/// A clone notes the default branch of `origin`, but a checkout in CI is no clone. This reads git's
/// files, because git refuses to work in a container's checkout that another user owns.
pub fn default_branch(repository: &Path) -> Option<String> {
    let line = |file: PathBuf| Some(read(&file).ok()?.trim_end().to_owned());
    // In a worktree or a submodule, `.git` is a file that names the folder.
    let pointer = line(repository.join(".git"));
    let own = repository
        .join(pointer.as_deref().and_then(|to| to.strip_prefix("gitdir: ")).unwrap_or(".git"));
    let common = own.join(line(own.join("commondir")).unwrap_or_default());
    let target = |file: PathBuf, prefix| line(file)?.strip_prefix(prefix).map(String::from);
    let usual = || {
        let packed = read(&common.join("packed-refs")).unwrap_or_default();
        let exists =
            |name: &String| common.join(name).is_file() || packed.contains(&format!(" {name}\n"));
        let names = ["refs/remotes/origin", "refs/heads"]
            .map(|folder| ["main", "master"].map(|name| format!("{folder}/{name}")));
        names.into_iter().flatten().find(exists)?.rsplit('/').next().map(String::from)
    };
    target(common.join("refs/remotes/origin/HEAD"), "ref: refs/remotes/origin/")
        .or_else(|| default_branch_in_ci(repository))
        .or_else(usual)
        // That is all that `HEAD` says where references are kept in a table.
        .or_else(|| target(own.join("HEAD"), "ref: refs/heads/").filter(|name| name != ".invalid"))
}

/// What GitHub or GitLab says, if `repository` is the one that it checked out.
fn default_branch_in_ci(repository: &Path) -> Option<String> {
    let is_here =
        |name| env::var_os(name).is_some_and(|path| real_path(path.as_ref()) == repository);
    if is_here("GITHUB_WORKSPACE") {
        let event = read(env::var_os("GITHUB_EVENT_PATH")?.as_ref()).ok()?;
        let event: serde_json::Value = serde_json::from_str(&event).ok()?;
        return event["repository"]["default_branch"].as_str().map(String::from);
    }
    env::var("CI_DEFAULT_BRANCH").ok().filter(|_| is_here("CI_PROJECT_DIR"))
}

pub fn parse(listing: &str) -> Option<Commit> {
    let (hash, date) = listing.strip_prefix("commit ")?.split_once('\n')?;
    Some(Commit { hash: hash.get(..7)?.into(), date: date.trim().into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_gives_a_short_hash_and_a_day() {
        let commit = parse("commit 0123456789abcdef\n2026-03-21\n").unwrap();
        assert_eq!((&*commit.hash, &*commit.date), ("0123456", "2026-03-21"));
        assert_eq!(parse(""), None);
    }
}
