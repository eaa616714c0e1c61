//! Finds the folder that Cargo is building in, which `cargo metadata` cannot know.
//!
//! `--target-dir` reaches no child process, but it decides where that process's executable is.

use std::path::{Path, PathBuf};

use crate::disk::input::real_path;

/// The build folder that holds the running executable, if Cargo made it.
pub fn of_executable() -> Option<PathBuf> {
    holding(&std::env::current_exe().ok()?).map(real_path)
}

/// An executable lies somewhere under `<folder>/[<platform>/]<profile>/`.
fn holding(executable: &Path) -> Option<&Path> {
    let is_profile = |folder: &&Path| {
        [".cargo-lock", ".cargo-build-lock"].iter().any(|name| folder.join(name).exists())
    };
    let profile = executable.ancestors().skip(1).find(is_profile)?;
    let folder = profile.parent()?;
    // Cargo always makes the host's folder for a profile, beside that of any other platform.
    let is_platform = folder.file_name()?.to_string_lossy().matches('-').count() >= 2
        && is_profile(&&*folder.with_file_name(profile.file_name()?));
    if is_platform { folder.parent() } else { Some(folder) }
}
