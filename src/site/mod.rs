//! Joins pages into a site: who lives at which path, what each link means, what comes next.
//!
//! Sources and their parsed documents go in, and a [`Site`] comes out. Each link is resolved
//! once, which is also the link check. No two things in a `Site` share a path.

mod linker;
mod navigation;
mod redirects;
mod resolve;
mod routes;

use std::sync::Arc;

pub use self::linker::{Edition, Linker, Target, is_offline};
pub use self::navigation::{Navigation, Node, NodeId};
pub use self::redirects::{Fragments, Stub};
use self::routes::Routes;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::url::{self, Route};
use crate::disk::input::Input;
use crate::document::{Document, Parsed};
use crate::project::settings::Settings;
use crate::read::{Asset, Page, PageId, Sources};

/// The page that lists every other, for readers without scripts.
pub const CONTENTS: &str = "toc.html";

/// Everything that is known about a site before any of it is rendered.
pub struct Site {
    pub settings: Arc<Settings>,
    pub sources: Arc<Sources>,
    /// By [`PageId`].
    pub parsed: Arc<Vec<Parsed>>,
    pub navigation: Navigation,
    /// Those of the sources, and the images that pages take from elsewhere in the project.
    pub assets: Vec<Asset>,
    /// The pages that only lead onward.
    pub stubs: Vec<Stub>,
    /// The page that is also written as `index.html`, because nothing else is.
    pub stand_in_home: Option<PageId>,
    titles: Vec<String>,
    /// By page, then in the order of [`Document::links`].
    targets: Vec<Vec<Target>>,
    moved: foldhash::HashMap<PageId, Fragments>,
    routes: Routes,
}

impl Site {
    /// Fails if two pages share a path. Anything else that is wrong goes to `faults`.
    pub fn new(
        settings: Arc<Settings>,
        sources: Arc<Sources>,
        parsed: Arc<Vec<Parsed>>,
        input: &Input,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let titles: Vec<_> = sources
            .pages
            .iter()
            .zip(parsed.iter())
            .map(|(page, parsed)| title(page, &parsed.document))
            .collect();
        let navigation = Navigation::new(&sources.outline, &titles);
        let mut routes = Routes::new(&sources, faults)?;
        let first = navigation.order.first().copied().or((!sources.pages.is_empty()).then_some(0));
        let stand_in_home = first.filter(|&page| routes.claim_home(page, &sources));
        let (stubs, moved) = redirects::settle(&settings, &sources, &mut routes, faults);

        let mut resolver =
            resolve::Resolver::new(&settings, &sources, &parsed, &routes, &moved, input);
        let targets = (0..sources.pages.len()).map(|page| resolver.page(page, faults)).collect();
        let assets = routes
            .published(&sources.assets)
            .cloned()
            .chain(resolver.into_borrowed_images())
            .collect();

        if sources.pages.len() < settings.min_pages {
            let message = format!(
                "the site has {} pages, and `min-pages` is {}",
                sources.pages.len(),
                settings.min_pages
            );
            faults.push(
                Diagnostic::error(message).hint("check what is excluded, or lower `min-pages`"),
            );
        }
        Ok(Self {
            settings,
            sources,
            parsed,
            navigation,
            assets,
            stubs,
            stand_in_home,
            titles,
            targets,
            moved,
            routes,
        })
    }

    pub fn pages(&self) -> &[Page] {
        &self.sources.pages
    }

    pub fn document(&self, page: PageId) -> &Document {
        &self.parsed[page].document
    }

    /// A page's title as plain text. Every page has one.
    pub fn title(&self, page: PageId) -> &str {
        &self.titles[page]
    }

    /// What each of a page's [links](Document::links) leads to.
    pub fn targets(&self, page: PageId) -> &[Target] {
        &self.targets[page]
    }

    /// The fragments of a live page that now lead elsewhere.
    pub fn moved_fragments(&self, page: PageId) -> &[(String, Target)] {
        self.moved.get(&page).map_or(&[], Vec::as_slice)
    }

    /// Whether the site has its own file at `path`. Nothing generated may replace it.
    pub fn has_file(&self, path: &str) -> bool {
        self.routes.is_taken(path)
    }

    /// Whether a host would find something at `path`, be it the site's own or generated.
    pub fn serves(&self, path: &str) -> bool {
        self.routes.by_url(path).is_some()
    }

    /// What a URL in the settings or in a template leads to: a full URL, or a path from the root.
    ///
    /// A path that the site does not know is taken for a file, such as one of the theme's.
    pub fn target(&self, written: &str) -> Target {
        if url::is_external(written) || written.starts_with('#') {
            return Target::Elsewhere(written.into());
        }
        let parts = url::split(written);
        let path = url::decode(parts.path.trim_start_matches('/'));
        let found = self.routes.by_source(&path).or_else(|| self.routes.by_url(&path));
        found.unwrap_or_else(|| Target::file(&path)).with(parts)
    }

    /// Writes URLs for the page at `from` in one of the trees.
    pub fn linker<'a>(&'a self, edition: Edition, from: &'a Route) -> Linker<'a> {
        Linker { settings: &self.settings, pages: self.pages(), edition, from }
    }
}

/// The title that a page was given, or else its opening heading, or else the name of its file.
fn title(page: &Page, document: &Document) -> String {
    let heading =
        || document.title().map(|heading| heading.text.clone()).filter(|text| !text.is_empty());
    page.title.clone().or_else(heading).unwrap_or_else(|| crate::read::label(&page.path))
}
