//! Brings a build script's copies up to date, without reading the pages that have not changed.
//!
//! A page can be skipped if its examples are all in its own file, and no other page adds to that
//! file's copy. A record lists the keys of such pages. The result equals that of a clean build.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::env;
use std::path::{Path, PathBuf};

use super::{COPIES, Examples, Place, Test, base_folder, copy_of, name_of, pages_of, update};
use crate::api::report::Report;
use crate::base::diagnostic::Result;
use crate::base::digest::Digest;
use crate::disk::input::Stamp;
use crate::document::Parsed;
use crate::project::{self, Project};

/// A page that has examples.
struct Page<'a> {
    parsed: &'a Parsed,
    file: String,
    /// Its line in the record.
    key: String,
    /// Absent while the copy that an earlier build wrote will do.
    tests: Option<Vec<Test>>,
}

/// Updates the copies in `folder`, and returns a file of Rust that includes them all. `library` is
/// the crate under test.
pub fn refresh(
    report: &Report,
    project: &Project,
    library: &str,
    folder: &Path,
) -> Result<PathBuf> {
    let (base, record) = (base_folder(project), folder.join("record"));
    let recorded = project::read(&record).unwrap_or_default();
    let recorded: HashSet<_> = recorded.split_inclusive('\n').collect();
    // Another version of trifold may write other copies.
    let script = env::current_exe().and_then(|file| file.metadata()).ok().as_ref().map(Stamp::from);

    let mut pages = Vec::new();
    for (file, parsed) in pages_of(report) {
        let (file, body) = (Place::path(base, file), &parsed.expanded.body);
        let key = Digest::of(&(script, &file, parsed.key, body.digest, body.line));
        let key = format!("{:x}\n", key.0);
        let is_kept =
            recorded.contains(&*key) && folder.join(COPIES).join(copy_of(&file)).is_file();
        pages.push(Page { parsed, file, key, tests: (!is_kept).then(|| Test::all(parsed, base)) });
    }
    // Files are compared by the names of their tests, which `a-b.md` shares with `a_b.md`.
    let mut users = HashMap::<String, usize>::new();
    for file in pages.iter().flat_map(Page::files) {
        *users.entry(name_of(file)).or_default() += 1;
    }

    let (mut tests, mut kept) = (Vec::new(), Vec::new());
    let (mut still_true, mut soon_true) = (String::new(), String::new());
    for page in pages {
        let is_alone = page.files().len() == 1 && users[&name_of(&page.file)] == 1;
        if is_alone {
            soon_true += &page.key;
        }
        match page.tests {
            None if is_alone => {
                still_true += &page.key;
                kept.push(copy_of(&page.file));
            }
            known => tests.extend(known.unwrap_or_else(|| Test::all(page.parsed, base))),
        }
    }
    // A build that is killed halfway must not leave a key whose copy it has replaced.
    update(&record, &still_true)?;
    let index = Examples::new(tests).aligned_with_includes(library).write_beside(folder, kept)?;
    update(&record, &soon_true)?;
    Ok(index)
}

impl Page<'_> {
    /// Its own file, and any other that its examples come from.
    fn files(&self) -> BTreeSet<&str> {
        let mut files = BTreeSet::from([&*self.file]);
        for test in self.tests.iter().flatten() {
            files.insert(&test.fence.file);
            files.extend(test.lines.iter().map(|line| &*line.origin.file));
        }
        files
    }
}
