//! The `trifold` command.
//!
//! Arguments go in, and an exit status comes out: 0 for success, 1 for errors and 2 for misuse.
//! Each command that builds sets up a [`Build`] and prints its report, and has no other way to.

mod arguments;
mod init;
mod print;
mod serve;
mod timings;

use std::mem::ManuallyDrop;
use std::process::ExitCode;

use clap::Parser;

use self::arguments::{Command, Common, Once};
use crate::api::build::{Build, Session};
use crate::api::progress::Bars;
use crate::api::report::Report;
use crate::base::diagnostic::Result;
use crate::disk::output::{self, STATE};
use crate::project::Project;
use crate::schedule::{Observer, Pool};

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let succeeded = match Command::parse() {
        Command::Build(flags) => once(&flags, false),
        Command::Check(flags) => once(&Once { strict: true, dry_run: true, ..flags }, false),
        Command::Pdf(flags) if flags.no_pdf => arguments::misuse("`pdf` cannot take `--no-pdf`"),
        Command::Pdf(flags) => once(&flags, true),
        Command::Serve(flags) => serve::serve(&flags).map(|never| match never {}),
        Command::Init { dir } => init::init(&dir).map(|()| true),
    };
    match succeeded.inspect_err(|fault| print::diagnostics([fault])) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) | Err(_) => ExitCode::FAILURE,
    }
}

/// Builds once, and says whether that succeeded.
fn once(flags: &Once, typeset: bool) -> Result<bool> {
    let mut build = configure(&flags.common).pdf(typeset).force(flags.force);
    build = build.strict(flags.strict).dry_run(flags.dry_run);
    if flags.no_offline {
        build = build.offline(false);
    }
    if flags.no_pdf {
        build = build.book(false);
    }
    let (project, pool) = (locate(&flags.common)?, build.pool()?);
    let report = run(&build, &project, &pool, !flags.common.quiet);

    print::diagnostics(report.diagnostics());
    if flags.timings {
        print::line(&timings::table(report.timings(), pool.threads()));
        let state = project.out.join(STATE);
        if !flags.dry_run && report.changes.is_some() {
            let chart = timings::chart(report.timings(), pool.threads());
            output::write_file(&state.join("timings.svg"), chart.as_bytes())?;
            print::status("Charted", &print::path(&state.join("timings.svg")));
        }
    }
    if !flags.common.quiet {
        let written = (!flags.dry_run).then_some(&*project.out);
        print::summary(if flags.dry_run { "Checked" } else { "Built" }, &report, written);
        if let Some(pdf) = report.pdf().filter(|_| typeset) {
            print::status("Typeset", &print::path(pdf));
        }
    }
    // The process is about to end, and freeing a site piece by piece adds a tenth to its time.
    Ok(ManuallyDrop::new(report).is_success())
}

fn configure(flags: &Common) -> Build {
    let mut build = flags.allow_read.iter().fold(Build::new(), Build::allow_read);
    build = flags.url.iter().fold(build, Build::url);
    build = flags.baseurl.iter().fold(build, Build::baseurl);
    flags.jobs.iter().fold(build, |build, jobs| build.jobs(jobs.get().into()))
}

/// `cargo run` names trifold's own package in the environment, so the command never asks that.
fn locate(flags: &Common) -> Result<Project> {
    Project::locate(flags.source.as_deref(), flags.out.as_deref(), None)
}

fn run(build: &Build, project: &Project, pool: &Pool, shows_progress: bool) -> Report {
    let bars = shows_progress.then(Bars::new).flatten();
    let observer = bars.as_ref().map_or(&() as &dyn Observer, |bars| bars);
    build.run_with(&Session { project, pool, observer, backdate: None })
}
