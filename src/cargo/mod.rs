//! The front doors that Cargo opens: a build script, and a test of the site's examples.
//!
//! A [`Build`] goes in, and directives for Cargo come out. A second `cargo build` with nothing
//! changed does nothing, and a package that is only someone's dependency builds no site.

mod directive;
mod doctest;
pub mod examples;
mod role;
mod terminal;
mod watch;

use std::env;
use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use self::directive::Directives;
use self::doctest::Passed;
use self::examples::Examples;
use self::terminal::Audience;
use crate::api::build::{Build, Session, package_folder};
use crate::api::history::History;
use crate::api::progress::{self, Line};
use crate::api::report::Report;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::disk::output;
use crate::project::Project;
use crate::read;
use crate::schedule::Observer;

/// The variable that tells the library where the examples are.
const EXAMPLES: &str = "TRIFOLD_EXAMPLES";

impl Build {
    /// Builds the site from `build.rs`, and has Cargo run that again when the site needs it.
    ///
    /// Warnings become Cargo's warnings, and an error fails the build. Nothing is built in a
    /// registry or git dependency, on docs.rs, during `cargo publish` or with `TRIFOLD_SKIP=1`.
    ///
    /// To have `cargo test` run the site's Rust examples as doctests, add this to the library:
    ///
    /// ```ignore
    /// #[cfg(doctest)]
    /// include!(env!("TRIFOLD_EXAMPLES"));
    /// ```
    pub fn build_script(&self) {
        let mut cargo = Directives::default();
        let fault = Script::new().and_then(|script| script.run(self, &mut cargo)).err();
        cargo.report(fault.as_slice());
        cargo.send();
    }

    /// Runs the site's Rust examples as doctests of the package's library, from a test.
    ///
    /// This is for packages that have no [build script](Self::build_script). It runs
    /// `cargo test --doc` with `cargo_arguments`, which is the place for `--features`, and says
    /// how many examples ran.
    ///
    /// ```no_run
    /// trifold::Build::new().test_examples(&["--all-features"]);
    /// ```
    ///
    /// # Panics
    ///
    /// With rustdoc's output if an example fails or is missed, and if the site has errors.
    #[track_caller]
    pub fn test_examples(&self, cargo_arguments: &[&str]) {
        match doctest::run(self, cargo_arguments) {
            Ok(Passed { printed, ran, ignored, .. }) => {
                print!("{printed}");
                // A test's own output is hidden when it passes, and this should be seen.
                let ran = progress::counted(ran, "example");
                _ = writeln!(io::stderr(), "trifold: {ran} passed, {ignored} ignored");
            }
            Err(mut fault) => {
                let help = fault.hint.take().map(|hint| format!("\n\nhelp: {hint}\n"));
                let help = help.unwrap_or_default();
                panic!("the documentation's examples do not pass\n\n{fault}{help}")
            }
        }
    }
}

/// One run of a build script.
struct Script {
    /// The package's folder.
    folder: PathBuf,
    /// `OUT_DIR`.
    scratch: PathBuf,
}

impl Script {
    fn new() -> Result<Self> {
        match (package_folder(), env::var_os("OUT_DIR")) {
            (Some(folder), Some(scratch)) => Ok(Self { folder, scratch: scratch.into() }),
            _ => Err(Diagnostic::error("`build_script` works only in a build script")
                .hint("call `run` instead")),
        }
    }

    fn run(&self, build: &Build, cargo: &mut Directives) -> Result<()> {
        let copies = self.scratch.join("trifold");
        if !role::wants_site(&self.folder, cargo) {
            // The library includes this file, and must compile even where no site is built.
            cargo.define(EXAMPLES, &Examples::default().write(&copies)?);
            return Ok(());
        }
        let project =
            Project::of_package(&self.folder, build.source.as_deref(), build.out.as_deref())?;
        let audience = match build.progress {
            Some(false) => Audience::Nobody,
            _ => Audience::find(),
        };
        // The script is about to end, and freeing a site piece by piece would only slow it.
        let history = ManuallyDrop::new(History::default());
        let report = ManuallyDrop::new(self.build(build, &project, &history, &audience)?);

        for path in watch::paths(&project, &report.reads, &self.scratch) {
            // Two checkouts may share a target folder, and each must watch its own files.
            let relative = path.strip_prefix(&self.folder).map(|inner| Path::new(".").join(inner));
            cargo.watch(&relative.unwrap_or(path));
        }
        if report.reads.files.contains(&project.source.join(read::BOOK_FILE)) {
            read::book_variables().for_each(|name| _ = cargo.variable(&name));
        }
        cargo.define("TRIFOLD_OUT", &project.out);
        self.report(&report, cargo)?;
        if report.is_success() && !build.dry_run {
            announce(&report, &project, audience, cargo);
        }
        let library = env::var("CARGO_PKG_NAME").unwrap_or_default().replace('-', "_");
        cargo.define(EXAMPLES, &examples::refresh(&report, &project, &library, &copies)?);
        Ok(())
    }

    fn build(
        &self,
        build: &Build,
        project: &Project,
        history: &History,
        audience: &Audience,
    ) -> Result<Report> {
        let line = match audience {
            Audience::Terminal(terminal) => terminal.try_clone().ok().map(|terminal| {
                let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
                Line::new(terminal, format!("{} {package}", terminal::status("Rendering")))
            }),
            Audience::Nobody | Audience::Log => None,
        };
        Ok(build.run_with(&Session {
            history,
            project,
            pool: &build.pool()?,
            observer: line.as_ref().map_or(&(), |line| line as &dyn Observer),
            backdate: Some(watch::backdate(&self.scratch)),
        }))
    }

    fn report(&self, report: &Report, cargo: &mut Directives) -> Result<()> {
        let unshown = cargo.report(&report.in_workspace());
        if unshown > 0 {
            let list = self.scratch.join("trifold-diagnostics.txt");
            output::write_file(&list, report.account().as_bytes())?;
            cargo.say(&format!("and {unshown} more: the full list is in {}", list.display()));
        }
        if !report.is_success() && !report.diagnostics().iter().any(Diagnostic::is_error) {
            cargo.fail("the documentation has warnings, and its build is strict");
        }
        Ok(())
    }
}

/// Says where the site is. Cargo repeats a warning on every later build, so a terminal gets none.
fn announce(report: &Report, project: &Project, audience: Audience, cargo: &mut Directives) {
    let pages = progress::counted(report.pages().count(), "page");
    let workspace = project.workspace.as_deref();
    let out = workspace.and_then(|root| project.out.strip_prefix(root).ok());
    let summary = format!("{pages} into {}", out.unwrap_or(&project.out).display());
    match audience {
        Audience::Nobody => {}
        Audience::Log => cargo.say(&format!("rendered {summary}")),
        Audience::Terminal(mut terminal) => {
            let line = format!("\r{} {summary}\x1b[K\n", terminal::status("Rendered"));
            _ = terminal.write_all(line.as_bytes());
        }
    }
}
