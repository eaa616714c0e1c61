//! The one way in to the pipeline, which every front door goes through.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Instant, SystemTime};
use std::{env, fmt};

use crate::api::history::History;
use crate::api::hooks::{Generator, HookResult, Hooks, Inspector, Transformer};
use crate::api::report::Report;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::disk::input::{Bounds, Input};
use crate::disk::output;
use crate::pipeline::Job;
use crate::project::Project;
use crate::project::settings::Overrides;
use crate::schedule::{Observer, Pool};
use crate::variants;

/// A build of one site.
///
/// End a chain of setters with [`build_script`](Self::build_script) in `build.rs`, or with
/// [`run`](Self::run) anywhere else. Setters win over the site's settings. Relative paths start
/// from the package's folder when Cargo runs the program, and from the working directory otherwise.
///
/// ```no_run
/// trifold::Build::new().source("guide").min_pages(10).run().assert_clean();
/// ```
#[derive(Clone, Default)]
#[must_use = "a build does nothing until `run` or `build_script` is called"]
pub struct Build {
    pub(crate) source: Option<PathBuf>,
    pub(crate) out: Option<PathBuf>,
    pub(crate) jobs: Option<usize>,
    pub(crate) progress: Option<bool>,
    pub(crate) strict: bool,
    pub(crate) dry_run: bool,
    /// See [`Job::only`].
    pub(crate) only: Option<String>,
    force: bool,
    pdf: bool,
    allow_read: Vec<PathBuf>,
    overrides: Overrides,
    hooks: Hooks,
}

/// What a front door has decided before the build starts.
pub(crate) struct Session<'a> {
    pub project: &'a Project,
    pub history: &'a History,
    pub pool: &'a Pool,
    pub observer: &'a dyn Observer,
    /// See [`output::Options::backdate`].
    pub backdate: Option<SystemTime>,
}

impl Build {
    /// A build of the package's `docs/` into `<target dir>/site/<package>/`.
    pub fn new() -> Self {
        Self::default()
    }

    /// The folder to read: a plain folder of Markdown, an mdBook book or a just-the-docs site.
    pub fn source(self, folder: impl AsRef<Path>) -> Self {
        Self { source: Some(folder.as_ref().into()), ..self }
    }

    /// The folder that receives the three trees and `.trifold/`.
    pub fn out(self, folder: impl AsRef<Path>) -> Self {
        Self { out: Some(folder.as_ref().into()), ..self }
    }

    /// The site's origin, such as `https://example.org`, for canonical links and the sitemap.
    pub fn url(mut self, url: impl Into<String>) -> Self {
        self.overrides.url = Some(url.into());
        self
    }

    /// The path that the site is served under, such as `/guide`.
    pub fn baseurl(mut self, path: impl Into<String>) -> Self {
        self.overrides.baseurl = Some(path.into());
        self
    }

    /// Whether to write `_site-offline/`. On by default.
    pub fn offline(mut self, write: bool) -> Self {
        self.overrides.offline = Some(write);
        self
    }

    /// Whether to write `_site-pdf/`. On by default.
    pub fn book(mut self, write: bool) -> Self {
        self.overrides.book = Some(write);
        self
    }

    /// Whether to typeset `_site-pdf/book.pdf`, which needs the `pdf` feature. Off by default.
    pub fn pdf(mut self, typeset: bool) -> Self {
        self.overrides.book = self.overrides.book.or(typeset.then_some(true));
        Self { pdf: typeset, ..self }
    }

    /// Whether a warning fails the build, as an error does. Off by default.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Whether to do and check everything but write nothing. Off by default.
    pub fn dry_run(self, dry_run: bool) -> Self {
        Self { dry_run, ..self }
    }

    /// Whether to ignore the cache and write every file again. Off by default.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// How many threads to use. The default is Cargo's job count, or else one for each core.
    pub fn jobs(self, threads: usize) -> Self {
        Self { jobs: Some(threads.max(1)), ..self }
    }

    /// Whether a build script shows its progress on the terminal. On by default, except in CI.
    pub fn progress(self, show: bool) -> Self {
        Self { progress: Some(show), ..self }
    }

    /// Makes a site with fewer pages than this an error.
    pub fn min_pages(mut self, pages: usize) -> Self {
        self.overrides.min_pages = Some(pages);
        self
    }

    /// Accepts links that start with one of `prefixes`, such as `/api/`, because something else
    /// serves them.
    pub fn allow_links(mut self, prefixes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.overrides.allow_links.extend(prefixes.into_iter().map(Into::into));
        self
    }

    /// Lets pages include, and so publish, a dotfile or something outside the project.
    ///
    /// A site's own settings cannot do this.
    pub fn allow_read(mut self, path: impl AsRef<Path>) -> Self {
        self.allow_read.push(path.as_ref().into());
        self
    }

    /// Lets the book's preprocessor called `name` run, or with `"cargo"` lets API links be checked.
    ///
    /// Either runs code from the project, so a site's own settings cannot do this. A package's own
    /// build script, tests and programs may run Cargo without asking.
    pub fn allow_run(mut self, name: impl Into<String>) -> Self {
        self.overrides.allow_run.push(name.into());
        self
    }

    /// Adds a task that makes pages, before any page has its place.
    ///
    /// ```no_run
    /// trifold::Build::new()
    ///     .generate(|site| {
    ///         let licence = site.read("../LICENSE")?;
    ///         site.page("licence.md", format!("# Licence\n\n{licence}"));
    ///         Ok(())
    ///     })
    ///     .build_script();
    /// ```
    pub fn generate(
        mut self,
        hook: impl Fn(&mut Generator) -> HookResult + Send + Sync + 'static,
    ) -> Self {
        self.hooks.generators.push(Arc::new(hook));
        self
    }

    /// Adds a step that rewrites each page's Markdown, after its includes and before it is parsed.
    ///
    /// ```no_run
    /// trifold::Build::new()
    ///     .transform(|page| {
    ///         page.replace("{{TRACKER}}", "https://example.org/kiln/issues");
    ///         Ok(())
    ///     })
    ///     .build_script();
    /// ```
    pub fn transform(
        mut self,
        hook: impl Fn(&mut Transformer) -> HookResult + Send + Sync + 'static,
    ) -> Self {
        self.hooks.transformers.push(Arc::new(hook));
        self
    }

    /// Adds a task that sees the finished site, and may add files or report faults.
    ///
    /// ```no_run
    /// use trifold::Diagnostic;
    ///
    /// let build = trifold::Build::new().inspect(|site| {
    ///     for page in site.pages().filter(|page| page.text().contains("TBD")) {
    ///         site.report(Diagnostic::warning("this page is unfinished").in_file(page.file()));
    ///     }
    ///     Ok(())
    /// });
    /// build.run().assert_clean();
    /// ```
    pub fn inspect(
        mut self,
        hook: impl Fn(&mut Inspector) -> HookResult + Send + Sync + 'static,
    ) -> Self {
        self.hooks.inspectors.push(Arc::new(hook));
        self
    }

    /// Builds the site. It prints nothing: all that happened is in the report.
    pub fn run(&self) -> Report {
        let package_folder = package_folder();
        let session = || {
            let project = Project::locate(
                self.source.as_deref(),
                self.out.as_deref(),
                package_folder.as_deref(),
            )?;
            Ok(self.run_with(&Session {
                project: &project,
                history: &History::default(),
                pool: &self.pool()?,
                observer: &(),
                backdate: None,
            }))
        };
        session().unwrap_or_else(Report::failed)
    }

    /// A pool with as many threads as were asked for.
    pub(crate) fn pool(&self) -> Result<Pool> {
        let cargo_jobs = || {
            ["NUM_JOBS", "CARGO_BUILD_JOBS"]
                .iter()
                .find_map(|name| env::var(name).ok()?.parse().ok())
        };
        Pool::new(self.jobs.or_else(cargo_jobs).unwrap_or(0)).map_err(|error| {
            Diagnostic::error(format!("cannot start the threads: {error}"))
                .hint("ask for fewer jobs")
        })
    }

    pub(crate) fn run_with(&self, session: &Session) -> Report {
        let (start, project) = (Instant::now(), session.project);
        let input = session.history.input(|| {
            Input::new(Bounds {
                project: project.roots.clone(),
                allowed: self.allow_read.clone(),
                outputs: output::folders(&project.out).chain(project.target.clone()).collect(),
            })
        });
        let options = output::Options { force: self.force, backdate: session.backdate };
        let job = Job {
            project,
            input,
            cache: &session.history.cache,
            overrides: &self.overrides,
            hooks: &self.hooks,
            output: (!self.dry_run).then_some(options),
            typeset: self.pdf,
            allowed: &self.allow_read,
            within: None,
            original: None,
            only: self.only.as_deref(),
        };
        let (mut outcome, coverage) = variants::run(&job, session.pool, session.observer);
        if outcome.changes.is_some() && !self.dry_run {
            project.claim();
        }
        outcome.diagnostics.splice(..0, project.warnings.iter().cloned());
        Report::new(outcome, coverage, &job, self.strict, start.elapsed())
    }
}

impl fmt::Debug for Build {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Build")
            .field("source", &self.source)
            .field("out", &self.out)
            .finish_non_exhaustive()
    }
}

/// The folder of the package that Cargo is running this program for, if it is.
pub(crate) fn package_folder() -> Option<PathBuf> {
    env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from)
}
