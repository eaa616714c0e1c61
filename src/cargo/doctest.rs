//! Tests a site's examples from an ordinary test, for packages that have no build script.
//!
//! Only Cargo knows which dependencies, features and flags the package's doctests get. So this
//! runs `cargo test --doc`, with a stand-in for rustdoc that swaps the library for the examples.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::examples::{self, Examples};
use crate::api::build::{Build, Session, package_folder};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::disk::input::real_path;
use crate::disk::output::STATE;
use crate::project::{Project, program};

const SHIM: &str = include_str!("rustdoc_shim.rs");

/// What came of examples that all passed.
#[derive(Debug, Default, PartialEq)]
pub struct Passed {
    /// What rustdoc printed.
    pub printed: String,
    pub ran: usize,
    pub ignored: usize,
    /// Those that a filter among the arguments left out.
    pub filtered: usize,
}

/// Runs the examples. If one fails, the error's message is what rustdoc printed.
pub fn run(build: &Build, cargo_arguments: &[&str]) -> Result<Passed> {
    let package = package_folder()
        .ok_or_else(|| Diagnostic::error("examples can only be tested under `cargo test`"))?;
    let project = Project::of_package(&package, build.source.as_deref(), build.out.as_deref())?;
    // With no package to document, the build does not spend time on API links.
    let project = Project { subjects: Vec::new(), ..project };
    let session = Session {
        history: &Default::default(),
        project: &project,
        pool: &build.pool()?,
        observer: &(),
        backdate: None,
    };
    let report = build.clone().dry_run(true).strict(false).run_with(&session);
    if !report.is_success() {
        return Err(Diagnostic::error(report.account()));
    }
    let examples = Examples::of(&report, &project);
    if examples.count() == 0 {
        return Ok(Passed::default());
    }
    // Two tests may do this at once, with different features.
    let purpose = Digest::of(&(&project.source, cargo_arguments)).short();
    let folder = &project.out.join(STATE).join("examples").join(purpose);
    let root = examples.write(folder)?;

    let mut cargo = Command::new(program::path("cargo"));
    cargo.args(["test", "--doc", "--quiet", "--color=never"]).args(selection(cargo_arguments));
    cargo.args(cargo_arguments).current_dir(real_path(&package));
    cargo.envs(project.target.iter().map(|target| ("CARGO_TARGET_DIR", target)));
    cargo.env("RUSTDOC", shim(folder)?).env("TRIFOLD_SHIM_RUSTDOC", program::path("rustdoc"));
    let printed = printed(cargo.env("TRIFOLD_SHIM_ROOT", root))
        .map_err(|error| failure(&examples.relocate(&error.message, folder)))?;

    let passed = Passed::tally(examples.relocate(&printed, folder));
    let (seen, found) = (passed.ran + passed.ignored + passed.filtered, examples.count());
    if seen < found {
        let message = format!("rustdoc saw {seen} of the {found} examples\n\n{}", passed.printed);
        return Err(Diagnostic::error(message));
    }
    Ok(passed)
}

impl Passed {
    /// Adds up the summaries in what rustdoc printed. It may run the examples in several groups.
    fn tally(printed: String) -> Self {
        let count = |outcome: &str| {
            let summaries =
                printed.lines().filter_map(|line| line.strip_prefix("test result: ok. "));
            let figures = summaries.flat_map(|summary| summary.split("; "));
            figures.filter_map(|figure| figure.strip_suffix(outcome)?.parse::<usize>().ok()).sum()
        };
        let (ran, ignored, filtered) =
            (count(" passed"), count(" ignored"), count(" filtered out"));
        Self { printed, ran, ignored, filtered }
    }
}

/// The error for what a failed `cargo test --doc` printed.
fn failure(printed: &str) -> Diagnostic {
    if printed.contains("no library targets") {
        return Diagnostic::error("rustdoc tests examples only against a library")
            .hint("add a `src/lib.rs`, which may be empty");
    }
    // Cargo ends with a command to run the doctests again, which would not run the examples.
    let own = printed.split_once("\nerror: doctest failed");
    let own = own.map(|(own, _)| own).filter(|own| own.contains("test result: FAILED"));
    let fault = Diagnostic::error(own.unwrap_or(printed).trim());
    if !printed.contains("Couldn't compile the test") {
        return fault;
    }
    fault.hint(
        "even a `no_run` block must compile. Add what it lacks as hidden lines, which start with \
         `# `, or write `#rustdoc_include` for `#include`. Tag a fragment `rust,ignore`, and a \
         block that is not Rust `text`",
    )
}

/// The argument that keeps Cargo to the package under test, unless the caller chose another.
fn selection(arguments: &[&str]) -> Option<String> {
    let chooses = |argument: &&str| {
        ["-p", "--package", "--workspace"].iter().any(|flag| argument.starts_with(flag))
    };
    if arguments.iter().take_while(|argument| **argument != "--").any(chooses) {
        return None;
    }
    let [name, version] = ["CARGO_PKG_NAME", "CARGO_PKG_VERSION"].map(|name| env::var(name).ok());
    Some(format!("--package={}@{}", name?, version?))
}

/// The stand-in for rustdoc, which is compiled into `folder` the first time.
fn shim(folder: &Path) -> Result<PathBuf> {
    let source = folder.join("shim.rs");
    let shim = source.with_extension(env::consts::EXE_EXTENSION);
    if examples::update(&source, SHIM)? || !shim.is_file() {
        let mut rustc = Command::new(program::path("rustc"));
        printed(rustc.arg("--edition=2021").arg(&source).arg("-o").arg(&shim))?;
    }
    Ok(shim)
}

/// All that a command printed, which is the error's message if it failed.
fn printed(command: &mut Command) -> Result<String> {
    let output = program::output(command)?;
    let text = String::from_utf8_lossy_owned([output.stdout, output.stderr].concat());
    if output.status.success() { Ok(text) } else { Err(Diagnostic::error(text)) }
}
