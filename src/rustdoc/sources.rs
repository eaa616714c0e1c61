//! Finds the files that Cargo made a crate from, so that a change can be seen without asking it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use cargo_metadata::{Artifact, Message, PackageId};

use crate::project;

/// The files behind all that Cargo reported. `root` is that of the workspace.
pub fn of(messages: &[Message], root: &Path) -> Vec<PathBuf> {
    // Only a new lock file changes a package that was downloaded.
    let is_local = |id: &PackageId| id.repr.starts_with("path+");
    let (mut files, mut folders) = (Vec::new(), HashMap::new());
    for message in messages {
        match message {
            Message::CompilerArtifact(artifact) if is_local(&artifact.package_id) => {
                folders.insert(&artifact.package_id, artifact.manifest_path.with_file_name(""));
                files.extend(
                    [&artifact.manifest_path, &artifact.target.src_path].map(PathBuf::from),
                );
                let lists = dependency_lists(artifact).filter_map(|list| project::read(&list).ok());
                files.extend(lists.flat_map(|list| files_in(&list)).map(|file| root.join(file)));
            }
            Message::BuildScriptExecuted(run) => {
                let Some(folder) = folders.get(&run.package_id) else { continue };
                // The second place is that of an older Cargo, which a workspace may pin.
                let places = ["run/stdout", "output"].map(|name| run.out_dir.with_file_name(name));
                let said = places.iter().find_map(|file| project::read(file.as_ref()).ok());
                let lines = said.iter().flat_map(|said| said.lines());
                let watched = lines.filter_map(|line| line.split_once(":rerun-if-changed="));
                files.extend(watched.map(|(_, path)| folder.join(path).into()));
            }
            _ => {}
        }
    }
    files
}

/// The files in which rustc may have listed what it read: `kiln-1a.d` for `libkiln-1a.rmeta`.
fn dependency_lists(artifact: &Artifact) -> impl Iterator<Item = PathBuf> {
    artifact.filenames.iter().filter_map(|file| {
        let stem = file.file_stem()?;
        Some(file.with_file_name(format!("{}.d", stem.trim_prefix("lib"))).into())
    })
}

/// The files in such a list. It is a Makefile, with an empty rule `file:` for each.
pub(super) fn files_in(list: &str) -> Vec<String> {
    let rules = list.lines().filter(|line| !line.starts_with('#'));
    rules.filter_map(|line| line.strip_suffix(':')).map(|file| file.replace("\\ ", " ")).collect()
}
