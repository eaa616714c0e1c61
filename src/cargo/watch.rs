//! Turns what a build read and wrote into the paths that Cargo should watch.
//!
//! Cargo watches a folder with all that is under it, and takes a missing path for a changed one.
//! So every path here exists, and none holds anything that changes with each build.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::directive::can_name;
use crate::disk::input::{Reads, real_path};
use crate::disk::output::Tree;
use crate::project::{MANIFEST, Project};

/// The paths to watch. `scratch` is the script's `OUT_DIR`.
pub fn paths(project: &Project, reads: &Reads, scratch: &Path) -> BTreeSet<PathBuf> {
    let scratch = real_path(scratch);
    // Every build changes these, so watching a folder that holds one would never end.
    let outputs: Vec<_> = [&project.out, &scratch].into_iter().chain(&project.target).collect();
    let holds_no_output = |folder: &&Path| {
        // Cargo follows symbolic links, and `target` is often one to another disk.
        let reach = [real_path(folder), real_path(&folder.join("target"))];
        !outputs.iter().any(|output| reach.iter().any(|real| output.starts_with(real)))
    };
    // A missing file is watched through its nearest folder, unless that is a whole package or
    // repository, where any edit would run the script.
    let is_narrow = |folder: &&Path| {
        let real = real_path(folder);
        real == project.source
            || project.roots.iter().any(|root| real.starts_with(root) && real != *root)
                && !real.join(MANIFEST).exists()
    };
    let stand_in = |path: &Path| {
        let folder = path.ancestors().skip(1).find(|folder| can_name(folder) && folder.is_dir());
        folder.filter(is_narrow).filter(holds_no_output).map(Path::to_owned)
    };

    let mut watched = Cover::default();
    let folders = reads.folders.iter().map(PathBuf::as_path).filter(|folder| can_name(folder));
    // A folder comes before those inside it.
    for folder in BTreeSet::from_iter(folders) {
        if !watched.covers(folder) && holds_no_output(&folder) {
            watched.0.insert(folder.into());
        }
    }
    let mut covered = Path::new("");
    for path in reads.paths().chain(&project.manifests) {
        // Most files follow another in the same folder, and this spares them the search.
        let folder = path.parent().filter(|_| path.file_name().is_some());
        if folder.is_some_and(|folder| folder.as_os_str() == covered.as_os_str()) {
            continue;
        }
        if let Some(folder) = folder.filter(|folder| watched.covers(folder)) {
            covered = folder;
        } else if !watched.covers(path) {
            let is_watchable = can_name(path) && path.is_file();
            watched.0.extend(if is_watchable { Some(path.clone()) } else { stand_in(path) });
        }
    }
    let trees = Tree::ALL.map(|tree| project.out.join(tree.folder()));
    watched.0.extend(trees.into_iter().filter(|tree| can_name(tree) && tree.is_dir()));
    watched.0
}

/// Paths that are watched with all that is under them.
#[derive(Default)]
struct Cover(BTreeSet<PathBuf>);

impl Cover {
    fn covers(&self, path: &Path) -> bool {
        // The search stops at a `..`, since `a` does not hold `a/../b`.
        let mut holders = path.ancestors().take_while(|folder| folder.file_name().is_some());
        holders.any(|folder| self.0.contains(folder))
    }
}

/// A time to give the output, from before this script began.
///
/// Cargo watches the trees to notice deletions, and would take a newer file for a change.
pub fn backdate(scratch: &Path) -> SystemTime {
    /// Some disks round times to this.
    const COARSEST_CLOCK: Duration = Duration::from_secs(2);
    /// Far longer than a process takes to start.
    const GUESS: Duration = Duration::from_mins(1);

    let invoked =
        scratch.with_file_name("run/invoked.timestamp").metadata().and_then(|m| m.modified());
    invoked.map_or_else(|_| SystemTime::now() - GUESS, |time| time - COARSEST_CLOCK)
}
