//! Asks git which commit is checked out.

use std::path::Path;
use std::process::{Command, Stdio};

use serde::Serialize;

use super::{neutral_folder, read};
use crate::base::diagnostic::{Diagnostic, Severity};

/// The commit that a site was built from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Commit {
    /// The first seven digits of its hash.
    pub hash: String,
    /// The day on which it was committed, as `2026-03-21`.
    pub date: String,
}

/// The repository's `HEAD`. One with no commit yet, or that git distrusts, simply has none.
pub fn head(repository: &Path, faults: &mut Vec<Diagnostic>) -> Option<Commit> {
    // Unlike `log`, `rev-list` heeds no setting that names a pager or a signature checker.
    let output = Command::new("git")
        .arg("-C")
        .arg(repository)
        .args(["rev-list", "--max-count=1", "--date=short", "--format=%cd", "HEAD", "--"])
        .current_dir(neutral_folder(repository))
        .env("GIT_NO_LAZY_FETCH", "1")
        .env("GIT_ALLOW_PROTOCOL", "")
        // A git hook sets these, and they would override `-C`.
        .env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
        .stdin(Stdio::null())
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

/// The default branch of `origin`, which a clone notes in a file.
pub fn default_branch(repository: &Path) -> Option<String> {
    let reference = read(&repository.join(".git/refs/remotes/origin/HEAD")).ok()?;
    Some(reference.strip_prefix("ref: refs/remotes/origin/")?.trim_end().into())
}

fn parse(listing: &str) -> Option<Commit> {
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
