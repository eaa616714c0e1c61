//! Keeps two packages of one name apart when they share a target folder.
//!
//! The first to build takes `site/<name>/`, and keeps it for as long as its manifest exists.

use std::path::{Path, PathBuf};

use super::read;
use crate::base::digest::Digest;
use crate::base::url;
use crate::disk::input::real_path;
use crate::disk::output::{self, STATE};

/// `out`, or a folder beside it if it belongs to another package than that of `manifest`.
pub fn vacancy(mut out: PathBuf, manifest: &Path) -> PathBuf {
    if owner(&out).is_some_and(|owner| owner != real_path(manifest) && owner.is_file()) {
        out.as_mut_os_string().push(format!(".{}", Digest::of(manifest).short()));
    }
    out
}

/// Notes that `out` belongs to the package of `manifest`.
pub fn claim(out: &Path, manifest: &Path) {
    if owner(out) != Some(real_path(manifest)) {
        // Without the note the folder is merely unprotected.
        _ = output::write_file(&note(out), url::between(out, manifest).as_bytes());
    }
}

fn owner(out: &Path) -> Option<PathBuf> {
    Some(real_path(&out.join(read(&note(out)).ok()?)))
}

fn note(out: &Path) -> PathBuf {
    out.join(STATE).join("owner")
}
