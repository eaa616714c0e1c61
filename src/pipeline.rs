//! The whole task graph. Each task is one call into another module.
//!
//! ```text
//! Sources ──parse──▶ Documents ──link──▶ Site ──render──▶ Files ──commit──▶ three trees
//! ```

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::document::{self, Parsed};
use crate::hooks::Hooks;
use crate::input::Input;
use crate::markdown::Dialect;
use crate::output::{self, Changes, Output};
use crate::project::Project;
use crate::schedule::{Graph, Note, Observer, Pool, Record};
use crate::settings::Overrides;
use crate::site::Site;
use crate::source::{Setup, data};

/// What to build, and how.
pub struct Job<'a> {
    pub project: &'a Project,
    pub input: &'a Input,
    pub overrides: &'a Overrides,
    pub hooks: &'a Hooks,
    /// `None` for a dry run.
    pub output: Option<output::Options>,
    /// Whether to typeset the PDF.
    pub typeset: bool,
}

/// What came of a job.
#[derive(Default)]
pub struct Outcome {
    pub diagnostics: Vec<Diagnostic>,
    pub records: Vec<Record>,
    /// Absent if the build failed before it was linked.
    pub site: Option<Arc<Site>>,
    /// Absent if the build failed, and left the trees as they were.
    pub changes: Option<Changes>,
    pub dialect: Dialect,
    pub has_pdf: bool,
}

/// Builds the three trees.
#[rustfmt::skip] // One task to a statement reads better than rustfmt's one argument to a line.
pub fn run(job: &Job, pool: &Pool, observer: &dyn Observer) -> Outcome {
    let &Job { project, input, overrides, hooks, typeset, .. } = job;
    let source = &project.source;
    let mut graph = Graph::<Diagnostic>::new();

    let setup = graph.task("settings", (), |cx, ()| Setup::new(project, overrides, input, cx.notes()));
    let output = graph.task("lock", setup, |_, _| match job.output {
        Some(options) => Output::open(&project.out, options),
        None => Ok(Output::discarding()),
    });
    let listing = graph.task("discover", setup, |cx, setup| setup.discover(input, cx.notes()));
    let data = graph.task("data", (), |cx, ()| Ok(data::load(source, input, cx.notes())));

    // Sources
    let generated = graph.map("generate", setup, |_| hooks.generators.len(), |cx, setup, hook| {
        hooks.generate(hook, setup, input, cx.notes())
    });
    let read = graph.map("read", (setup, listing), |(_, listing)| listing.texts.len(), |cx, (setup, listing), text| {
        Ok(setup.read(&listing.texts[text], input, cx.notes()))
    });
    let inputs = (setup, listing, read, generated, data);
    let sources = graph.task("arrange", inputs, |cx, (setup, listing, read, generated, data)| {
        let manuscripts = read.iter().flatten().chain(generated.iter().flatten()).collect();
        setup.arrange(manuscripts, &listing.assets, &data, project, input, cx.notes())
    });

    // Documents, and the site that joins them
    let inputs = (sources, setup, output);
    let parsed = graph.map("parse", inputs, |(sources, ..)| sources.pages.len(), |cx, (sources, setup, output), page| {
        Ok(Parsed::new(sources, page, &setup.dialect, input, &output.cache, cx.notes()))
    });
    let site = graph.task("link", (setup, sources, parsed), |cx, (setup, sources, parsed)| {
        cx.notes().extend(document::undrawn_diagrams(&sources, &parsed));
        Site::new(setup.settings.clone(), sources, parsed, input, cx.notes())
    });

    // Files
    let inspected = graph.map("inspect", (site, output), |_| hooks.inspectors.len(), |cx, (site, output), hook| {
        hooks.inspect(hook, site, output, cx.notes())
    });

    // Trees
    let inputs = (output, inspected);
    let changes = graph.task("commit", inputs, |_, (output, ..)| output.commit());

    let run = graph.run(pool, observer);
    Outcome {
        site: run.get(site),
        changes: run.get(changes).as_deref().copied(),
        dialect: run.get(setup).map(|setup| setup.dialect.clone()).unwrap_or_default(),
        has_pdf: false,
        diagnostics: run.notes,
        records: run.records,
    }
}

impl Note for Diagnostic {
    fn is_error(&self) -> bool {
        self.is_error()
    }

    fn from_panic(task: &str, message: &str) -> Self {
        let hint = "if the task is not a hook of yours, this is a bug in trifold: please report it";
        Self::error(format!("the task `{task}` panicked: {message}")).hint(hint)
    }
}
