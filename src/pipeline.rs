//! The whole task graph. Each task is one call into another module.
//!
//! ```text
//! Sources ──parse──▶ Documents ──link──▶ Site ──render──▶ Files ──commit──▶ three trees
//! ```

use std::sync::Arc;

use crate::api::hooks::Hooks;
use crate::base::diagnostic::Diagnostic;
use crate::disk::input::Input;
use crate::disk::output::{self, Changes, Output};
use crate::document::markdown::Dialect;
use crate::document::{self, Parsed};
use crate::project::Project;
use crate::project::settings::Overrides;
use crate::read::Setup;
use crate::schedule::{Graph, Note, Observer, Pool, Record};
use crate::site::Site;
use crate::write::book::{Book, Plan};
use crate::write::search;
use crate::write::web::{self, Bundle, Renderer, Theme};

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
    let theme = graph.task("theme", (), |cx, ()| Ok(Theme::load(&source.join("_theme"), input, cx.notes())));
    let output = graph.task("lock", setup, |_, _| match job.output {
        Some(options) => Output::open(&project.out, options),
        None => Ok(Output::discarding()),
    });
    let listing = graph.task("discover", setup, |cx, setup| setup.discover(input, cx.notes()));
    let bundle = graph.task("sass", (theme, setup, output), |cx, (theme, setup, output)| {
        Ok(Bundle::build(&theme, &setup.settings, input, &output.cache, cx.notes()))
    });
    let commit = graph.task("git", (), |cx, ()| Ok(project.commit(cx.notes())));
    let data = graph.task("data", setup, |cx, setup| Ok(setup.data(source, input, cx.notes())));
    let plan = graph.task("book plan", (), |cx, ()| Ok(Plan::load(source, input, cx.notes())));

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
        setup.arrange(manuscripts, &listing, &data, project, input, cx.notes())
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
    let renderer = graph.task("templates", (site, theme, bundle, data), |_, (site, theme, bundle, data)| {
        Renderer::new(site, theme, bundle, data)
    });
    let scanned = graph.map("index", (site, output), |(site, _)| search::parts(site), |_, (site, output), part| {
        Ok(search::index(site, part, &output.cache))
    });
    let search = graph.task("search", (site, scanned, output), |_, (site, scanned, output)| {
        search::write(&site, &scanned, &output)
    });
    let book = graph.task("chapters", (site, plan, setup, commit), |cx, (site, plan, setup, commit)| {
        Ok(site.settings.book.then(|| Book::new(site, &plan, &setup.dialect, (*commit).clone(), cx.notes())))
    });
    let html = graph.task("book", (book, theme, output), |cx, (book, theme, output)| match &*book {
        Some(book) => book.write_html(&theme, input, &output, cx.notes()),
        None => Ok(()),
    });
    let pdf = graph.task("pdf", (book, theme, output), |cx, (book, theme, output)| match &*book {
        Some(book) => {
            let progress = cx.reporter();
            book.write_pdf(typeset, &theme, input, &output, progress, cx.notes())
        }
        None => Ok(false),
    });
    let extras = graph.task("extras", (renderer, output), |cx, (renderer, output)| renderer.extras(&output, cx.notes()));
    let inputs = (site, renderer, output);
    let pages = graph.map("render", inputs, |(site, ..)| site.pages().len(), |_, (_, renderer, output), page| {
        renderer.page(page, output)
    });
    let assets = graph.map("assets", (site, output), |(site, _)| site.assets.len(), |cx, (site, output), asset| {
        web::asset(site, &site.assets[asset], input, output, &output.cache, cx.notes())
    });
    let inspected = graph.map("inspect", (site, output), |_| hooks.inspectors.len(), |cx, (site, output), hook| {
        hooks.inspect(hook, site, output, cx.notes())
    });

    // Trees
    let inputs = (output, pages, assets, extras, search, html, pdf, inspected);
    let changes = graph.task("commit", inputs, |cx, (output, ..)| output.commit(cx.notes()));

    let run = graph.run(pool, observer);
    Outcome {
        site: run.get(site),
        changes: run.get(changes).as_deref().copied(),
        dialect: run.get(setup).map(|setup| setup.dialect.clone()).unwrap_or_default(),
        has_pdf: run.get(pdf).is_some_and(|has_pdf| *has_pdf),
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
