//! What a build tells its caller.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::api::github;
use crate::api::view::Page;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::url;
use crate::disk::input::{Input, Reads, real_path};
use crate::disk::output::{Changes, Tree};
use crate::pipeline::{Job, Outcome};
use crate::schedule::Record;
use crate::site::Site;
use crate::variants::Coverage;

/// All that happened in one build.
///
/// `Display` gives every diagnostic, as rustc would show it.
#[derive(Default)]
#[must_use = "a report holds the build's errors: check it, for example with `assert_clean`"]
pub struct Report {
    diagnostics: Vec<Diagnostic>,
    timings: Vec<Record>,
    translations: Vec<Coverage>,
    duration: Duration,
    trees: Vec<(Tree, PathBuf)>,
    pdf: Option<PathBuf>,
    is_strict: bool,
    workspace: Option<PathBuf>,
    /// Absent if the build failed before it was linked.
    pub(crate) site: Option<Arc<Site>>,
    /// Absent if the build failed, and left the trees as they were.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command shows it"))]
    pub(crate) changes: Option<Changes>,
    pub(crate) reads: Reads,
}

impl Report {
    pub(crate) fn new(
        outcome: Outcome,
        translations: Vec<Coverage>,
        job: &Job,
        is_strict: bool,
        duration: Duration,
    ) -> Self {
        let Outcome { diagnostics, records, site, changes, has_pdf, .. } = outcome;
        let mut reads = job.input.take_reads();
        reads.files.extend(job.project.manifests.iter().cloned());

        let written = site.as_ref().filter(|_| changes.is_some() && job.output.is_some());
        let wanted = written
            .map(|site| [true, site.settings.offline, site.settings.book])
            .unwrap_or_default();
        let folder = |tree: Tree| job.project.out.join(tree.folder());
        let trees = Tree::ALL
            .into_iter()
            .zip(wanted)
            .filter(|&(_, is_wanted)| is_wanted)
            .map(|(tree, _)| (tree, folder(tree)))
            .collect();
        let pdf = (has_pdf && written.is_some()).then(|| folder(Tree::Book).join("book.pdf"));
        let diagnostics = presentable(diagnostics, job.input);
        // The result does not depend on the lines that its messages quote.
        job.input.take_reads();
        Self {
            diagnostics,
            timings: records,
            translations,
            duration,
            trees,
            pdf,
            is_strict,
            workspace: job.project.workspace.clone(),
            site,
            changes,
            reads,
        }
    }

    /// The report of a build that could not start.
    pub(crate) fn failed(fault: Diagnostic) -> Self {
        Self { diagnostics: vec![fault], ..Self::default() }
    }

    /// Whether there was no error, and in a [strict](crate::Build::strict) build no warning either.
    pub fn is_success(&self) -> bool {
        self.count_from(if self.is_strict { Severity::Warning } else { Severity::Error }) == 0
    }

    /// Fails the test that calls it unless there was no error and no warning.
    ///
    /// # Panics
    ///
    /// With every diagnostic, if any is graver than [`Severity::Setup`].
    #[track_caller]
    pub fn assert_clean(&self) {
        let count = self.count_from(Severity::Warning);
        let plural = if count == 1 { "" } else { "s" };
        assert!(count == 0, "the documentation has {count} fault{plural}\n\n{}", self.account());
    }

    /// The errors and warnings, in the order of the tasks and then of the pages.
    ///
    /// Their paths are relative to the working directory where they can be.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Every page, those in the sidebar first and in its order. None if the build failed early.
    pub fn pages(&self) -> impl Iterator<Item = Page<'_>> {
        self.site.iter().flat_map(|site| Page::all(site))
    }

    /// The page with this source path, such as `guide/setup.md`, or this output path.
    pub fn page(&self, path: &str) -> Option<Page<'_>> {
        self.pages().find(|page| page.path() == path || page.output() == path)
    }

    /// The folder of one of the trees, if this build wrote it.
    pub fn tree(&self, tree: Tree) -> Option<&Path> {
        self.trees.iter().find(|(written, _)| *written == tree).map(|(_, folder)| &**folder)
    }

    /// The PDF, if there is one that matches the sources.
    pub fn pdf(&self) -> Option<&Path> {
        self.pdf.as_deref()
    }

    /// How much of the working tree's site each of its translations covers.
    pub fn translations(&self) -> &[Coverage] {
        &self.translations
    }

    /// When each task ran, and on which threads.
    pub fn timings(&self) -> &[Record] {
        &self.timings
    }

    /// How long the build took.
    pub fn duration(&self) -> Duration {
        self.duration
    }

    /// The diagnostics with paths from the workspace's root, which is where Cargo's own start.
    pub(crate) fn in_workspace(&self) -> Vec<Diagnostic> {
        let mut diagnostics = self.diagnostics.clone();
        for place in diagnostics.iter_mut().filter_map(|diagnostic| diagnostic.location.as_mut()) {
            let real = real_path(&place.file);
            if let Some(root) = self.workspace.as_ref().filter(|&root| real != *root) {
                place.file = url::between(root, &real).into();
            }
        }
        diagnostics
    }

    /// Every diagnostic, for the output of a test that has failed.
    pub(crate) fn account(&self) -> String {
        let rendered = self.in_workspace().into_iter().map(|fault| fault.render(false) + "\n\n");
        rendered.chain([github::annotations(&self.diagnostics)]).collect()
    }

    fn count_from(&self, least: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity >= least).count()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.diagnostics
            .iter()
            .try_for_each(|diagnostic| writeln!(f, "{}\n", diagnostic.render(false)))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Report")
            .field("diagnostics", &self.diagnostics)
            .field("trees", &self.trees)
            .finish_non_exhaustive()
    }
}

/// Each diagnostic once, with the line that it is about and a path that is short to read.
///
/// A fault in an included file is found once for every page that includes it.
fn presentable(mut diagnostics: Vec<Diagnostic>, input: &Input) -> Vec<Diagnostic> {
    /// A longer line would bury the message.
    const LONGEST_EXCERPT: usize = 1000;

    let mut seen = HashSet::new();
    diagnostics.retain(|diagnostic| seen.insert(diagnostic.clone()));
    let here = real_path(Path::new("."));
    let mut files = HashMap::<PathBuf, Vec<String>>::new();
    for place in diagnostics.iter_mut().filter_map(|diagnostic| diagnostic.location.as_mut()) {
        if let Some(index) = place.line.and_then(|line| line.checked_sub(1)) {
            let read = || {
                input.page_text(&place.file).unwrap_or_default().lines().map(String::from).collect()
            };
            let line = files.entry(place.file.clone()).or_insert_with(read).get(index);
            place.excerpt = line.filter(|line| line.len() <= LONGEST_EXCERPT).cloned();
        }
        // This drops the `./` that authors put in paths.
        place.file = place.file.components().collect();
        if let Ok(relative) = place.file.strip_prefix(&here) {
            place.file = if relative.is_empty() { ".".into() } else { relative.into() };
        }
    }
    diagnostics
}
