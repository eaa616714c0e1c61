//! Finds the tags and branches that a site publishes, and the project that each of them holds.
//!
//! The patterns of the `versions` setting go in, and [`Version`]s come out, the newest first. A
//! repository that may lack some of them is an error, since building from it would unpublish those.

use std::cmp::Reverse;
use std::path::Path;

use super::metadata::Membership;
use super::{MANIFEST, Project, git};
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::glob::Glob;
use crate::disk::input::{self, Input, real_path};

/// Where names are looked for. The first place that has a name gives its commit.
const PLACES: [&str; 3] = [TAGS, "refs/heads/", "refs/remotes/origin/"];
const TAGS: &str = "refs/tags/";

const WILDCARDS: [char; 3] = ['*', '?', '['];

/// A tag or a branch.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Version {
    pub name: String,
    /// The whole hash.
    pub commit: String,
    /// Its full name, such as `refs/tags/v1.2`.
    reference: String,
}

impl Project {
    /// The versions that `patterns` name.
    pub fn versions(
        &self,
        patterns: &[(String, Location)],
        input: &Input,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Vec<Version>> {
        let Some((_, origin)) = patterns.first() else { return Ok(Vec::new()) };
        let repository = self.repository.as_deref().ok_or_else(|| {
            Diagnostic::error("`versions` needs git's history, and this is no repository")
                .at(origin.clone())
                .hint("build from a clone")
        })?;
        let ask = |arguments: &[&str]| {
            ask(repository, arguments).map_err(|fault| fault.at(origin.clone()))
        };
        let list = |options: &[&str]| {
            let format =
                "--format=%(refname) %(objecttype) %(objectname) %(*objecttype) %(*objectname)";
            ask(&[&["for-each-ref", format], options, &PLACES].concat()).map(|text| parse(&text))
        };
        let all = list(&[])?;
        let facts = ask(&["rev-parse", "--is-shallow-repository", "--git-common-dir"])?;
        let (is_shallow, store) = facts.split_once('\n').unwrap_or_default();
        let store = real_path(&repository.join(store.trim_end()));
        // A shallow clone gets the tags of the commits that it has. Any other was asked for.
        let fetched = (is_shallow == "true").then(|| list(&["--no-merged=HEAD"])).transpose()?;
        input.depend_on(&store.join(TAGS.trim_end_matches('/')));
        input.depend_on(&store.join("packed-refs"));

        let mut versions = Vec::new();
        for (pattern, origin) in patterns {
            let named = select(pattern, &all);
            let is_exact = !pattern.contains(WILDCARDS) && !named.is_empty();
            if fetched
                .as_ref()
                .is_some_and(|fetched| !is_exact && select(pattern, fetched).is_empty())
            {
                let message = format!("this clone is shallow, and lacks the versions `{pattern}`");
                let hint = "run `git fetch --unshallow --tags origin \
                            '+refs/heads/*:refs/remotes/origin/*'`, or give `actions/checkout` \
                            `fetch-depth: 0`";
                return Err(Diagnostic::error(message).at(origin.clone()).hint(hint));
            }
            if named.is_empty() {
                let warning = Diagnostic::warning(format!("no tag or branch matches `{pattern}`"));
                let hint = "correct it, or run `git fetch --tags`";
                faults.push(warning.at(origin.clone()).hint(hint));
            }
            versions.extend(named.into_iter().cloned());
        }
        versions.sort_by_cached_key(|version| (Reverse(rank(&version.name)), version.name.clone()));
        versions.dedup();
        for branch in versions.iter().filter(|version| !version.is_tag()) {
            input.depend_on(&store.join(&branch.reference));
        }
        Ok(versions)
    }

    /// This project as it was at `version`, whose files are in the real folder `export`.
    pub fn at(&self, version: &Version, export: &Path) -> Result<Self> {
        let repository = self.repository.as_deref().unwrap_or(&self.source);
        let then = |now: &Path| {
            let then = real_path(&export.join(now.strip_prefix(repository).ok()?));
            (then.starts_with(export) && then.is_dir()).then_some(then)
        };
        let source = then(&self.source)
            .ok_or_else(|| Diagnostic::error("the source folder is not there"))?;
        let own = self.package.as_ref().and_then(|package| then(package.manifest.parent()?));
        let around = source.ancestors().take_while(|folder| folder.starts_with(export));
        let folder = own.as_deref().into_iter().chain(around).find(|f| f.join(MANIFEST).is_file());
        let member = folder.map(|folder| Membership::of(folder, &source, None)).transpose()?;
        Ok(Self {
            roots: vec![source.clone(), export.into()],
            repository: Some(export.into()),
            target: Some(export.join("target")),
            is_under_cargo: self.is_under_cargo,
            exported: git::commit(repository, &version.commit, &mut Vec::new()),
            ..Self::new(source, Some(self.out.clone()), member)
        })
    }
}

impl Version {
    fn is_tag(&self) -> bool {
        self.reference.starts_with(TAGS)
    }
}

fn ask(repository: &Path, arguments: &[&str]) -> Result<String> {
    let fault = |reason: &str, hint: &str| {
        Diagnostic::error(format!("cannot list the versions: {reason}")).hint(hint)
    };
    let output = input::git::command(repository).args(arguments).output();
    let output = output.map_err(|error| fault(&error.to_string(), "install git"))?;
    if !output.status.success() {
        let reason = String::from_utf8_lossy(&output.stderr);
        let reason = reason.lines().next().unwrap_or_default().trim_start_matches("fatal: ");
        return Err(fault(reason, "check that `git tag` works here"));
    }
    Ok(String::from_utf8_lossy_owned(output.stdout))
}

/// The references in a listing that lead to commits, each name once.
pub fn parse(listing: &str) -> Vec<Version> {
    let version = |line: &str, place: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        let [reference, .., "commit", commit] = words[..] else { return None };
        let name = reference.strip_prefix(place).filter(|&name| name != "HEAD")?;
        Some(Version { name: name.into(), commit: commit.into(), reference: reference.into() })
    };
    let all =
        PLACES.iter().flat_map(|place| listing.lines().filter_map(|line| version(line, place)));
    let mut seen = foldhash::HashSet::default();
    all.filter(|version| seen.insert(version.name.clone())).collect()
}

/// The versions that one pattern names.
///
/// `v*` is not meant for a branch called `vendor-fix`, which may never have been pushed. So a
/// wildcard takes a branch only where it stands for a number.
fn select<'a>(pattern: &str, all: &'a [Version]) -> Vec<&'a Version> {
    let glob = Glob::new(pattern);
    let is_numbered = |name: &str, wildcard: usize| {
        let (start, rest) = name.split_at_checked(wildcard).unwrap_or(("", name));
        let is_digit = |c: char| c.is_ascii_digit();
        start.contains(is_digit) || rest.trim_start_matches('v').starts_with(is_digit)
    };
    let is_meant = |version: &Version| {
        version.is_tag() || pattern.find(WILDCARDS).is_none_or(|at| is_numbered(&version.name, at))
    };
    all.iter().filter(|version| glob.matches(&version.name) && is_meant(version)).collect()
}

/// Sorts as versions do: `v1.9`, `v1.10-rc.1`, `v1.10`, and last a name with no number.
pub fn rank(name: &str) -> (bool, Vec<u64>, bool, Vec<(String, u64)>) {
    let is_digit = |c: char| c.is_ascii_digit();
    // The name of a package may stand in front, and may hold a digit too.
    let dotted = name.match_indices('.').find(|&(dot, _)| name[..dot].ends_with(is_digit));
    let start = dotted.map(|(dot, _)| name[..dot].trim_end_matches(is_digit).len());
    let rest = &name[start.or_else(|| name.find(is_digit)).unwrap_or(name.len())..];
    let (numbers, suffix) =
        rest.split_at(rest.find(|c| !is_digit(c) && c != '.').unwrap_or(rest.len()));
    let numbers: Vec<_> = numbers.split('.').filter_map(|number| number.parse().ok()).collect();
    let word = |word: &str| {
        let letters = word.trim_end_matches(is_digit);
        (letters.into(), word[letters.len()..].parse().unwrap_or_default())
    };
    (numbers.is_empty(), numbers, suffix.is_empty(), suffix.split(['.', '-']).map(word).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_sort_as_versions_do() {
        let names = [
            "v0.9",
            "pyo3-0.10.0",
            "v1.9",
            "v1.10-beta2",
            "v1.10-rc.9",
            "v1.10-rc.10",
            "v1.10",
            "v2",
            "next",
        ];
        assert!(names.map(rank).is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn a_wildcard_takes_tags_and_only_numbered_branches() {
        let all = parse(
            "refs/heads/v1 commit a  \nrefs/heads/v2.x commit b  \nrefs/heads/vendor commit c  \n\
             refs/remotes/origin/v3 commit d  \nrefs/tags/v1 tag e commit f\n\
             refs/tags/vintage commit g  \nrefs/tags/v-key tag h blob i\n",
        );
        let commits =
            |pattern| select(pattern, &all).iter().map(|found| &*found.commit).collect::<String>();
        assert_eq!(["v*", "vendor", "v2*"].map(commits), ["fgbd", "c", "b"]);
    }
}
