//! Tests a site's examples from an ordinary test, for packages that have no build script.
//!
//! Only Cargo knows which dependencies, features and flags the package's doctests get. So this
//! runs `cargo test --doc`, with a stand-in for rustdoc that swaps the library for the examples.

use std::env;
use std::ffi::OsString;
use std::path::MAIN_SEPARATOR;
use std::process::Command;

use super::examples::Examples;
use crate::api::build::{Build, Session, package_folder};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::disk::output::{self, STATE};
use crate::project::Project;

/// Runs the examples and returns what rustdoc printed. If one fails, that is the error's message.
pub fn run(build: &Build, cargo_arguments: &[&str]) -> Result<String> {
    let package = package_folder()
        .ok_or_else(|| Diagnostic::error("examples can only be tested under `cargo test`"))?;
    let project = Project::of_package(&package, build.source.as_deref(), build.out.as_deref())?;
    let session = Session {
        history: &Default::default(),
        project: &project,
        pool: &build.pool()?,
        observer: &(),
        backdate: None,
    };
    let report = build.clone().dry_run(true).strict(false).run_with(&session);
    if !report.is_success() {
        return Err(Diagnostic::error(report.to_string()));
    }
    let examples = Examples::of(&report, &project);
    if examples.is_empty() {
        return Ok(String::new());
    }
    // Two tests may do this at once, with different features.
    let purpose = Digest::of(&(&project.source, cargo_arguments)).short();
    let folder = &project.out.join(STATE).join("examples").join(purpose);
    let root = examples.write(folder)?;

    let source = folder.join("shim.rs");
    let shim = source.with_extension(env::consts::EXE_EXTENSION);
    output::write_file(&source, include_bytes!("rustdoc_shim.rs"))?;
    printed(Command::new(tool("RUSTC")).arg("--edition=2021").arg(&source).arg("-o").arg(&shim))?;

    let mut cargo = Command::new(tool("CARGO"));
    cargo
        .args(["test", "--doc", "--offline", "--quiet"])
        .args(cargo_arguments)
        .current_dir(package);
    cargo.envs(project.target.iter().map(|target| ("CARGO_TARGET_DIR", target)));
    cargo.env("RUSTDOC", &shim);
    cargo.env("TRIFOLD_SHIM_RUSTDOC", tool("RUSTDOC")).env("TRIFOLD_SHIM_ROOT", root);
    let unshadowed = |text: String| {
        let layers = examples.layers(folder).into_iter();
        layers.fold(text, |text, layer| {
            text.replace(&format!("{}{MAIN_SEPARATOR}", layer.display()), "")
        })
    };
    printed(&mut cargo).map(unshadowed).map_err(|error| {
        match error.message.contains("no library targets") {
            true => Diagnostic::error("rustdoc tests examples only against a library")
                .hint("add a `src/lib.rs`, which may be empty"),
            false => Diagnostic::error(unshadowed(error.message)),
        }
    })
}

/// The program that the variable `name` overrides.
fn tool(name: &str) -> OsString {
    env::var_os(name).unwrap_or_else(|| name.to_lowercase().into())
}

fn printed(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|error| {
        Diagnostic::error(format!("cannot run `{}`: {error}", command.get_program().display()))
    })?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() { Ok(text) } else { Err(Diagnostic::error(text)) }
}
