//! Asks git, in one call, when each file of a folder was last changed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Diagnostic, Severity};
use crate::disk::input::git;

/// Starts the line of a commit. Git would have to quote it in a path, so no real one has it.
const COMMIT: char = '\u{1}';

/// The day of each file's last commit, as `2026-03-21`.
///
/// A shallow clone's oldest commit seems to add every file, so the files that no later commit
/// touches have no known day, and are left out.
pub fn last_changes(
    repository: &Path,
    folder: &Path,
    faults: &mut Vec<Diagnostic>,
) -> HashMap<PathBuf, String> {
    let Ok(within) = folder.strip_prefix(repository) else { return HashMap::new() };
    let output = git::command(repository)
        .args(["--literal-pathspecs", "log", "--no-show-signature", "--no-color", "--no-renames"])
        .args(["--root", "-c", "--name-only", "-z", "--date=short", "--decorate=full"])
        .args(["--format=%x01%cd %D", "HEAD", "--"])
        .arg(Path::new(".").join(within))
        .output();
    match output {
        Ok(output) => {
            let log = String::from_utf8_lossy(&output.stdout);
            let known = parse(&log).into_iter().filter_map(|(path, day)| Some((path, day?)));
            known.map(|(path, day)| (repository.join(path), day.into())).collect()
        }
        Err(error) => {
            let message = format!("cannot run git, so no page says when it was updated: {error}");
            let warning = Diagnostic::warning(message).hint("install git");
            faults.push(Diagnostic { severity: Severity::Setup, ..warning });
            HashMap::new()
        }
    }
}

/// The day of the first commit in `log` that names each path, unless its parents are missing.
pub fn parse(log: &str) -> HashMap<&str, Option<&str>> {
    let (mut days, mut day) = (HashMap::new(), None);
    for item in log.split(['\0', '\n']).filter(|item| !item.is_empty()) {
        match item.strip_prefix(COMMIT).map(|line| line.split_once(' ').unwrap_or((line, ""))) {
            Some((date, names)) => {
                day = names.split(", ").all(|name| name != "grafted").then_some(date)
            }
            None => _ = days.entry(item).or_insert(day),
        }
    }
    days
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_the_day_of_its_newest_commit_unless_history_ends_there() {
        let log = "\u{1}2026-03-21 HEAD -> refs/heads/grafted\0\na b.md\0\
                   \u{1}2026-01-02 grafted, tag: refs/tags/v1\0\na b.md\0c.md\0";
        assert_eq!(parse(log), HashMap::from([("a b.md", Some("2026-03-21")), ("c.md", None)]));
    }
}
