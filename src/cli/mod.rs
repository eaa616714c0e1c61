//! The `trifold` command.
//!
//! Arguments go in, and an exit status comes out: 0 for success, 1 for errors and 2 for misuse.
//! Each command that builds sets up a [`Build`] and prints its report, and has no other way to.

mod arguments;
pub(crate) mod init;
mod print;
pub(crate) mod serve;
mod timings;

use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::process;

use clap::Parser;

use self::arguments::{Command, Common, Once};
use crate::api::build::{Build, Session, package_folder};
use crate::api::history::History;
use crate::api::progress::Bars;
use crate::api::report::Report;
use crate::base::diagnostic::Result;
use crate::disk::input::real_path;
use crate::disk::output::{self, STATE};
use crate::project::Project;
use crate::schedule::{Observer, Pool};

/// The program that the command is part of.
#[derive(Debug, Default)]
pub(crate) struct Host {
    /// What the flags add to.
    build: Build,
    /// The folder of the package that Cargo runs the program for.
    package: Option<PathBuf>,
}

impl Build {
    /// Runs the whole command line with this build's hooks and setters, and ends the process.
    ///
    /// This is how to check and preview a site that has hooks. Flags win over setters. It needs the
    /// `cli` feature.
    ///
    /// ```no_run
    /// // `cargo run --example docs -- serve`
    /// trifold::Build::new()
    ///     .generate(|site| Ok(site.page("colophon.md", "# Colophon")))
    ///     .cli();
    /// ```
    pub fn cli(&self) -> ! {
        start(Host { build: self.clone(), package: package_folder() })
    }
}

/// The `trifold` binary. Any package in its environment is that of whatever started it.
pub fn main() -> ! {
    start(Host::default())
}

/// Runs the command that the process was started with.
fn start(host: Host) -> ! {
    crate::write::web::enable_child();
    let mut command = Command::parse();
    if let Some(common) = command.common() {
        print::use_format(common.message_format);
        common.host_program = host;
    }
    let succeeded = match command {
        Command::Build(flags) => once(&flags, false),
        Command::Check(flags) => once(&Once { strict: true, dry_run: true, ..flags }, false),
        Command::Pdf(flags) if flags.no_pdf => arguments::misuse("`pdf` cannot take `--no-pdf`"),
        Command::Pdf(flags) => once(&flags, true),
        Command::Serve(flags) => serve::serve(&flags).map(|never| match never {}),
        Command::Init { dir } => init::init(&dir).map(|()| true),
    };
    let succeeded = succeeded.inspect_err(|fault| print::diagnostics([fault]));
    process::exit(if succeeded == Ok(true) { 0 } else { 1 })
}

/// Builds once, and says whether that succeeded.
fn once(flags: &Once, typeset: bool) -> Result<bool> {
    let mut build = configure(&flags.common).force(flags.force).dry_run(flags.dry_run);
    build.strict |= flags.strict;
    if typeset {
        build = build.pdf(true);
    }
    if flags.no_offline {
        build = build.offline(false);
    }
    if flags.no_pdf {
        build = build.book(false);
    }
    let (project, pool) = (locate(&flags.common)?, build.pool()?);
    let history = ManuallyDrop::new(History::default());
    let report = run(&build, &project, &history, &pool, !flags.common.quiet);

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
        for coverage in report.translations() {
            print::status("Translated", &coverage.to_string());
        }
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
    let mut build = flags.host_program.build.clone().dry_run(false);
    build = flags.allow_read.iter().fold(build, Build::allow_read);
    build = flags.allow_run.iter().fold(build, Build::allow_run);
    build = flags.url.iter().fold(build, Build::url);
    build = flags.baseurl.iter().fold(build, Build::baseurl);
    flags.jobs.iter().fold(build, |build, jobs| build.jobs(jobs.get().into()))
}

/// A flag's path starts from the working directory, and a setter's from the package's folder.
fn locate(flags: &Common) -> Result<Project> {
    let Host { build, package } = &flags.host_program;
    let from_package = |path: &PathBuf| package.as_ref().map_or(path.clone(), |p| p.join(path));
    let out = flags.out.clone().or_else(|| build.out.as_ref().map(from_package));
    let out = out.map(|out| real_path(&out));
    match &flags.source {
        Some(source) => Project::locate(Some(source), out.as_deref(), None),
        None => Project::locate(build.source.as_deref(), out.as_deref(), package.as_deref()),
    }
}

fn run(
    build: &Build,
    project: &Project,
    history: &History,
    pool: &Pool,
    shows_progress: bool,
) -> Report {
    let bars = shows_progress.then(Bars::new).flatten();
    let observer = bars.as_ref().map_or(&() as &dyn Observer, |bars| bars);
    build.run_with(&Session { project, history, pool, observer, backdate: None })
}
