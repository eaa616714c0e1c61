//! The three places where a user's own code joins the task graph.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use crate::api::view::Page;
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::text::Text;
use crate::disk::input::{Input, normalized};
use crate::disk::output::{Output, Tree};
use crate::expand::Expanded;
use crate::read::{self, Manuscript, Setup};
use crate::site::{self, Site};

/// What a hook returns. An error ends the build and leaves the last output as it was.
///
/// Any error type converts with `?`. A [`Diagnostic`] keeps its place and its hint.
pub type HookResult = Result<(), Box<dyn Error + Send + Sync>>;

type GenerateFn = dyn Fn(&mut Generator) -> HookResult + Send + Sync;
type TransformFn = dyn Fn(&mut Transformer) -> HookResult + Send + Sync;
type InspectFn = dyn Fn(&mut Inspector) -> HookResult + Send + Sync;

/// The hooks of one build, each kind in the order in which they were added.
#[derive(Clone, Default)]
pub(crate) struct Hooks {
    pub generators: Vec<Arc<GenerateFn>>,
    pub transformers: Vec<Arc<TransformFn>>,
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

    /// What the transformers, one after another, make of a page.
    pub fn transform(
        &self,
        page: &read::Page,
        expanded: Arc<Expanded>,
        (folder, input): (&Path, &Input),
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Arc<Expanded>> {
        let mut latest: Option<Text> = None;
        for hook in self.transformers.iter().filter(|_| !page.is_html) {
            let old = latest.as_ref().map_or_else(|| expanded.text(), Ok)?;
            let (mut parts, mut is_changed) = (Vec::new(), false);
            // A layout may have put HTML around the Markdown, and an empty page has no parts.
            for (part, is_html) in
                old.parts().chain(old.as_str().is_empty().then_some((0..0, false)))
            {
                let (start, markdown) = (part.start, old.as_str()[part.clone()].to_owned());
                let mut transformer =
                    Transformer { page, old, start, markdown, folder, input, faults };
                if !is_html {
                    hook(&mut transformer).map_err(|error| {
                        let fault = diagnostic(error);
                        if fault.location.is_some() { fault } else { fault.in_file(&page.file) }
                    })?;
                }
                is_changed |= transformer.markdown != old.as_str()[part.clone()];
                parts.push((part, is_html, transformer.markdown));
            }
            if is_changed {
                let mut new = Text::default();
                for (part, is_html, text) in parts {
                    let end = new.as_str().len();
                    new.push_rewritten(old, part, &text);
                    if is_html {
                        new.mark_html_from(end);
                    }
                }
                latest = Some(new);
            }
        }
        Ok(latest.map(|text| expanded.with_text(text).into()).unwrap_or(expanded))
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

/// What a hook of [`Build::transform`](crate::Build::transform) works with: one page.
pub struct Transformer<'a> {
    page: &'a read::Page,
    /// The text before this hook, and where the Markdown starts in it.
    old: &'a Text,
    start: usize,
    markdown: String,
    folder: &'a Path,
    input: &'a Input,
    faults: &'a mut Vec<Diagnostic>,
}

impl Transformer<'_> {
    /// The page's path from the folder of pages, such as `guide/setup.md`.
    pub fn path(&self) -> &str {
        &self.page.path
    }

    /// The value of a key in its front matter, if that is text, a number or a truth value.
    pub fn front_matter(&self, key: &str) -> Option<String> {
        self.page.front_matter.get(key).to_text()
    }

    /// Its Markdown, without the front matter and with its includes expanded.
    pub fn markdown(&self) -> &str {
        &self.markdown
    }

    /// Replaces its Markdown. A fault in the new text is reported at the line that it came from.
    pub fn set_markdown(&mut self, markdown: impl Into<String>) {
        self.markdown = normalized(markdown.into());
    }

    /// Replaces every `from` in its Markdown, even in code.
    pub fn replace(&mut self, from: &str, to: &str) {
        self.set_markdown(self.markdown.replace(from, to));
    }

    /// Where the author wrote the byte at `offset` of the Markdown that this hook was given.
    pub fn location(&self, offset: usize) -> Location {
        self.old.locate(self.start.saturating_add(offset))
    }

    /// Reads a text file, as [`Generator::read`] does.
    ///
    /// # Errors
    ///
    /// If the file is missing, is not UTF-8 or lies outside the project.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<String, Diagnostic> {
        self.input.text(&self.folder.join(path))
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
