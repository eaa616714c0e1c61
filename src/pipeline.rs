//! The whole task graph. Each task is one call into another module.
//!
//! ```text
//! Sources ─expand─▶ Texts ─parse─▶ Documents ─link─▶ Site ─write─▶ Files ─commit─▶ three trees
//! ```

use std::path::PathBuf;
use std::sync::Arc;

use crate::api::hooks::Hooks;
use crate::base::diagnostic::Diagnostic;
use crate::base::digest::Digest;
use crate::disk::cache::Cache;
use crate::disk::input::{Found, Input};
use crate::disk::output::{self, Changes, Output, State};
use crate::document::{self, Parser};
use crate::expand::Expanded;
use crate::project::Project;
use crate::project::settings::{Overrides, Variant};
use crate::read::{Original, Setup};
use crate::schedule::{Graph, Inputs, Note, Observer, Pool, Record, Task};
use crate::site::{Access, Api, Navigation, Resolver, Routes, Site};
use crate::write::book::{Book, Plan};
use crate::write::search;
use crate::write::web::{self, Bundle, Engine, Renderer, Theme};

/// What to build, and how.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub project: &'a Project,
    pub input: &'a Arc<Input>,
    pub cache: &'a Arc<Cache>,
    pub overrides: &'a Overrides,
    pub hooks: &'a Hooks,
    /// `None` for a dry run.
    pub output: Option<output::Options>,
    /// Whether to typeset the PDF.
    pub typeset: bool,
    /// What may be read besides the project.
    pub allowed: &'a [PathBuf],
    /// For any variant but the first: its folder in the output, which that one has opened.
    pub within: Option<&'a Output>,
    /// For a translation: the site that it follows.
    pub original: Option<&'a Original>,
    /// A path in the tree. If there is one, the variants that it is not in stay as they are.
    pub only: Option<&'a str>,
}

impl Job<'_> {
    /// Whether `variant` is left for a later build.
    pub fn puts_off(&self, variant: &Variant) -> bool {
        self.only.is_some_and(|path| !path.starts_with(&variant.folder()))
    }
}

/// A site whose files wait for those of its other variants.
#[derive(Clone)]
pub struct Staged {
    pub setup: Arc<Setup>,
    pub site: Arc<Site>,
    pub output: Arc<Output>,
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
    /// Present in place of `changes` if the site is one of several.
    pub staged: Option<Staged>,
    pub has_pdf: bool,
}

/// Builds the three trees.
#[rustfmt::skip] // One task to a statement reads better than rustfmt's one argument to a line.
pub fn run(job: &Job, pool: &Pool, observer: &dyn Observer) -> Outcome {
    let &Job { project, input, cache, overrides, hooks, typeset, within, original, .. } = job;
    let source = &project.source;
    let mut graph = Graph::<Diagnostic>::new();
    let era = Era { key: input.era, cache };

    let setup = era.task(&mut graph, "settings", (), |faults, ()| Setup::new(project, overrides, input, faults));
    let theme = era.task(&mut graph, "theme", (), |faults, ()| Ok(Theme::load(&source.join("_theme"), input, faults)));
    let engine = era.task(&mut graph, "templates", (theme, setup), |_, (theme, setup)| Engine::new(theme, &setup.settings.words));
    let state = graph.task("lock", setup, |_, _| {
        let options = job.output.filter(|_| within.is_none());
        options.map(|options| State::open(&project.out, cache, options.force).map(Arc::new)).transpose()
    });
    let listing = era.task(&mut graph, "discover", setup, |faults, setup| setup.discover(input, faults));
    let output = graph.task("manifest", state, |_, state| {
        let open = || Output::open((*state).clone(), cache.clone(), job.output.unwrap_or_default());
        Ok(within.cloned().unwrap_or_else(open))
    });
    let bundle = era.task(&mut graph, "sass", (theme, setup, state), |faults, (theme, setup, _)| {
        Ok(Bundle::build(&theme, &setup.settings, input, cache, faults))
    });
    let commit = era.task(&mut graph, "git", (), |faults, ()| Ok(project.commit(faults)));
    let data = era.task(&mut graph, "data", setup, |faults, setup| Ok(setup.data(source, input, faults)));
    let plan = era.task(&mut graph, "book plan", (), |faults, ()| Ok(Plan::load(source, input, faults)));

    // Sources
    let generated = graph.map("generate", setup, |_| hooks.generators.len(), |cx, setup, hook| {
        hooks.generate(hook, setup, input, cx.notes())
    });
    let inputs = (setup, listing, state);
    let read = graph.map("read", inputs, |(_, listing, _)| listing.texts.len(), |cx, (setup, listing, _), text| {
        let Found { path, file } = &listing.texts[text];
        Ok(setup.read(listing, (path, file), input, cache, cx.notes()))
    });
    let inputs = (setup, listing, read, generated, data);
    let sources = graph.shared_task("arrange", inputs, |cx, (setup, listing, read, generated, data)| {
        setup.arrange((&read, &generated), (&listing, &data, original), project, input, cache, cx.notes())
    });

    // Texts and documents
    let inputs = (setup, listing, sources);
    let expanded = graph.map("expand", inputs, |(.., sources)| sources.pages.len(), |cx, (setup, listing, sources), page| {
        let expanded = Expanded::of((setup, listing, sources), page, input, cache, cx.notes())?;
        let expanded = expanded.translated((setup, sources), page, original, cache)?;
        hooks.transform(&sources.pages[page], expanded, (&setup.folder, input), cx.notes())
    });
    let parser = graph.task("dialect", (setup, state), |_, (setup, _)| Ok(Parser::new(&setup.dialect, cache.clone())));
    let parsed = graph.map("parse", (expanded, parser), |(expanded, _)| expanded.len(), |cx, (expanded, parser), page| {
        parser.page(expanded[page].clone(), cx.notes())
    });

    // The site that joins them
    let routes = graph.shared_task("routes", (setup, sources), |cx, (setup, sources)| {
        cache.try_recall(sources.key, cx.notes(), |faults| Routes::new(setup.settings.clone(), &sources, faults))
    });
    let api = graph.task("api", (setup, sources, routes, parsed), |cx, (setup, sources, routes, parsed)| {
        let force = job.output.is_some_and(|options| options.force);
        let access = Access { project, input, allowed: &overrides.allow_run, force };
        Ok(Api::new(access, &setup.settings, (&sources, &routes, &parsed), cx.notes()))
    });
    let inputs = (setup, sources, routes, parsed, api);
    let resolver = graph.task("facts", inputs, |cx, (setup, sources, routes, parsed, api)| {
        cx.notes().extend(document::undrawn_diagrams(&sources, &parsed));
        cx.notes().extend(document::site_wide_problem(&parsed));
        Ok(Resolver { settings: setup.settings.clone(), sources, routes, parsed, api, input: input.clone() })
    });
    let navigation = graph.shared_task("navigate", resolver, |_, resolver| Ok(Navigation::of(&resolver, cache)));
    let links = graph.map("link", resolver, |resolver| resolver.parsed.len(), |_, resolver, page| {
        Ok(resolver.page(page, cache))
    });
    let site = graph.task("check", (resolver, navigation, links), |cx, (resolver, navigation, links)| {
        Ok(Site::new(resolver, navigation, links, cx.notes()))
    });

    // Files
    let renderer = graph.task("frame", (site, engine, bundle, data), |_, (site, engine, bundle, data)| {
        Ok(Renderer::new(site, engine, bundle, data, cache))
    });
    let groups = graph.task("search ids", site, |_, site| Ok(search::Groups::new(&site, web::api_items(&site))));
    let inputs = (site, groups, output);
    let scanned = graph.map("index", inputs, |(_, groups, _)| groups.count(), |_, (site, groups, output), group| {
        search::index(site, groups, group, output)
    });
    let spans = graph.task("spans", scanned, |_, scanned| Ok(search::spans(&scanned)));
    let inputs = (site, groups, scanned, spans, output);
    let merged = graph.map("merge", inputs, |(.., spans, _)| spans.len(), |_, (site, groups, scanned, spans, output), span| {
        search::merge((site, groups, scanned), &spans[span], output)
    });
    let search = graph.task("search", (site, groups, scanned, merged, output), |_, (site, groups, scanned, merged, output)| {
        search::finish((&site, &groups, &scanned), &merged, &output)
    });
    let book = graph.task("chapters", (site, plan, setup, commit), |cx, (site, plan, setup, commit)| {
        Ok(site.settings.book.then(|| Book::new(site, &plan, &setup.dialect, (*commit).clone(), cx.notes())))
    });
    let html = graph.task("book", (book, renderer, output), |cx, (book, renderer, output)| match &*book {
        Some(book) => book.write_html(&renderer, input, &output, cx.notes()),
        None => Ok(()),
    });
    let pdf = graph.task("pdf", (book, renderer, output), |cx, (book, renderer, output)| match &*book {
        Some(book) => {
            let progress = cx.reporter();
            book.write_pdf(typeset, &renderer, input, &output, progress, cx.notes())
        }
        None => Ok(false),
    });
    let extras = graph.task("extras", (renderer, output), |cx, (renderer, output)| renderer.extras(&output, cx.notes()));
    let pages = graph.map("render", (renderer, output), |(renderer, _)| renderer.page_count(), |_, (renderer, output), page| {
        renderer.page(page, output)
    });
    let assets = graph.map("assets", (site, output), |(site, _)| site.asset_count(), |cx, (site, output), asset| {
        web::asset(site, site.asset(asset), input, output, &output.cache, cx.notes())
    });
    let api_files = graph.map("api pages", (site, output), |(site, _)| site.api.contents.files.len(), |cx, (site, output), file| {
        web::api_file(site, file, output, cx.notes())
    });
    let inspected = graph.map("inspect", (site, output), |_| hooks.inspectors.len(), |cx, (site, output), hook| {
        hooks.inspect(hook, site, output, cx.notes())
    });

    // Trees
    let inputs = (output, pages, (assets, api_files), extras, search, html, pdf, inspected);
    let commit = graph.task("commit", (site, inputs), |cx, (site, (output, ..))| {
        (!site.settings.has_variants()).then(|| output.commit(cx.notes())).transpose()
    });

    let run = graph.run(pool, observer);
    let (is_complete, changes) = (run.get(commit).is_some(), run.get(commit).and_then(|changes| *changes));
    cache.flush(changes.is_some());
    let staged = || Some(Staged { setup: run.get(setup)?, site: run.get(site)?, output: run.get(output)? });
    Outcome {
        site: run.get(site),
        changes,
        staged: staged().filter(|_| is_complete && changes.is_none()),
        has_pdf: run.get(pdf).is_some_and(|has_pdf| *has_pdf),
        diagnostics: run.notes,
        records: run.records,
    }
}

/// Adds the tasks that read no page, and so run once for as long as only pages are edited.
#[derive(Clone, Copy)]
struct Era<'a> {
    key: Digest,
    cache: &'a Cache,
}

impl<'a> Era<'a> {
    fn task<I: Inputs, T: Send + Sync + 'static>(
        self,
        graph: &mut Graph<'a, Diagnostic>,
        name: &str,
        inputs: I,
        work: impl FnOnce(&mut Vec<Diagnostic>, I::Values) -> Result<T, Diagnostic> + Send + 'a,
    ) -> Task<T> {
        let key = self.key.and(Digest::of(name));
        graph.shared_task(name, inputs, move |cx, values| {
            self.cache.try_recall(key, cx.notes(), |faults| work(faults, values))
        })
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
