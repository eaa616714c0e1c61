//! The two places where a user's own code joins the task graph.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use crate::api::view::Page;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::disk::input::Input;
use crate::disk::output::{Output, Tree};
use crate::read::{Manuscript, Setup};
use crate::site::{self, Site};

/// What a hook returns. An error ends the build and leaves the last output as it was.
///
/// Any error type converts with `?`. A [`Diagnostic`] keeps its place and its hint.
pub type HookResult = Result<(), Box<dyn Error + Send + Sync>>;

type GenerateFn = dyn Fn(&mut Generator) -> HookResult + Send + Sync;
type InspectFn = dyn Fn(&mut Inspector) -> HookResult + Send + Sync;

/// The hooks of one build, each kind in the order in which they were added.
#[derive(Clone, Default)]
pub(crate) struct Hooks {
    pub generators: Vec<Arc<GenerateFn>>,
    pub inspectors: Vec<Arc<InspectFn>>,
}

impl Hooks {
    /// The pages that one generator makes.
    pub fn generate(
        &self,
        hook: usize,
        setup: &Setup,
        input: &Input,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Vec<Manuscript>> {
        let mut generator = Generator { setup, input, faults, pages: Vec::new() };
        self.generators[hook](&mut generator).map_err(diagnostic)?;
        Ok(generator.pages)
    }

    /// Shows the site to one inspector.
    pub fn inspect(
        &self,
        hook: usize,
        site: &Site,
        output: &Output,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<()> {
        self.inspectors[hook](&mut Inspector { site, output, faults }).map_err(diagnostic)
    }
}

fn diagnostic(error: Box<dyn Error + Send + Sync>) -> Diagnostic {
    error.downcast().map_or_else(
        |other| Diagnostic::error(format!("a hook failed: {other}")),
        |diagnostic| *diagnostic,
    )
}

/// What a hook of [`Build::generate`](crate::Build::generate) works with.
pub struct Generator<'a> {
    setup: &'a Setup,
    input: &'a Input,
    faults: &'a mut Vec<Diagnostic>,
    pages: Vec<Manuscript>,
}

impl Generator<'_> {
    /// Reads a text file, by its path from the folder of pages.
    ///
    /// Unlike a direct read, this makes Cargo and the preview build again when the file changes.
    ///
    /// # Errors
    ///
    /// If the file is missing, is not UTF-8 or lies outside the project.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<String, Diagnostic> {
        self.input.text(&self.setup.folder.join(path))
    }

    /// Adds a page, as if `markdown` stood in a file at `path`, such as `reference/errors.md`.
    ///
    /// It may have front matter. It gets navigation, search and a place in the book like any other.
    pub fn page(&mut self, path: &str, markdown: impl Into<String>) {
        match self.setup.adopt(path, markdown.into(), self.input) {
            Ok(page) => self.pages.push(page),
            Err(fault) => self.report(fault),
        }
    }

    /// Reports a fault, and lets the build go on.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.faults.push(diagnostic);
    }
}

/// What a hook of [`Build::inspect`](crate::Build::inspect) works with.
pub struct Inspector<'a> {
    site: &'a Site,
    output: &'a Output,
    faults: &'a mut Vec<Diagnostic>,
}

impl<'a> Inspector<'a> {
    /// Every page, those in the sidebar first and in its order.
    pub fn pages(&self) -> impl Iterator<Item = Page<'a>> + use<'a> {
        Page::all(self.site)
    }

    /// Adds a file at `path`, such as `feeds/pages.json`, to the site and to its offline copy.
    ///
    /// # Errors
    ///
    /// If the path is taken or leaves the site, or the file cannot be written.
    pub fn file(&mut self, path: &str, content: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
        let settings = &self.site.settings;
        if settings.offline && site::is_offline(settings, path) {
            self.output.write(Tree::Offline, path, &content)?;
        }
        self.output.write(Tree::Online, path, content)
    }

    /// Reports a fault, and lets the build go on.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.faults.push(diagnostic);
    }
}
