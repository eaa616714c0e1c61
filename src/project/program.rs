//! Starts other programs: those of the Rust toolchain, and those that may run it in turn.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::base::diagnostic::{Diagnostic, Result};

/// Is set for all that Cargo builds on trifold's behalf.
const NESTED: &str = "TRIFOLD_NESTED";

/// The starts of the variables that Cargo sets for one build script, or for `cargo clippy`.
const OF_THIS_BUILD: [&str; 4] =
    ["CARGO_CFG_", "CARGO_FEATURE_", "OUT_DIR", "RUSTC_WORKSPACE_WRAPPER"];

/// `cargo`, `rustc` or `rustdoc`, unless the variable of that name says where it is.
pub fn path(name: &str) -> OsString {
    env::var_os(name.to_uppercase()).unwrap_or_else(|| name.into())
}

/// A command with none of the settings of the build that is running trifold.
pub fn detached(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for (name, _) in env::vars_os() {
        if OF_THIS_BUILD.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes())) {
            command.env_remove(name);
        }
    }
    // rust-analyzer's wrapper skips every crate but the build scripts.
    if env::var_os("RA_RUSTC_WRAPPER").is_some() {
        command.env_remove("RUSTC_WRAPPER");
    }
    command
}

/// Has any Cargo that `command` runs build in `folder`, and build no site there.
pub fn build_in(command: &mut Command, folder: &Path) {
    command.env("CARGO_TARGET_DIR", folder).env("CARGO_BUILD_BUILD_DIR", folder);
    command.env("CARGO_TERM_COLOR", "never").env("TRIFOLD_SKIP", "1").env(NESTED, "1");
}

/// Whether trifold itself started the Cargo that runs this process.
pub fn is_nested() -> bool {
    env::var_os(NESTED).is_some()
}

/// `OUT_DIR`, if this process is a build script, and so runs while Cargo holds its lock.
pub fn script_folder() -> Option<PathBuf> {
    env::var_os("NUM_JOBS").and(env::var_os("OUT_DIR")).map(PathBuf::from)
}

/// Runs a command to its end. Only one that cannot be started is an error.
pub fn output(command: &mut Command) -> Result<Output> {
    command.output().map_err(|error| {
        Diagnostic::error(format!("cannot run `{}`: {error}", command.get_program().display()))
    })
}
