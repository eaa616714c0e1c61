//! Joins pages into a site: who lives at which path, what each link means, what comes next.
//!
//! Sources and the facts of their pages go in, and a [`Site`] comes out. No page's body is read.
//! Each link is resolved once, which is also the link check. No two things share a path.

mod api;
mod broken;
mod linker;
mod navigation;
mod redirects;
mod resolve;
mod routes;
mod translated;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use self::api::{Access, Api, FOLDER as API_FOLDER};
pub use self::linker::{Edition, Linker, Target, is_offline};
pub use self::navigation::{Navigation, Node, NodeId};
pub use self::redirects::Stub;
pub use self::resolve::{Links, Resolver};
pub use self::routes::Routes;
use crate::base::diagnostic::Diagnostic;
use crate::base::url::Route;
use crate::document::{Document, Facts, Parsed};
use crate::project::settings::Settings;
use crate::read::{Asset, Page, PageId, Sources};

/// Everything that is known about a site before any of it is written.
pub struct Site {
    pub settings: Arc<Settings>,
    pub sources: Arc<Sources>,
    pub routes: Arc<Routes>,
    pub navigation: Arc<Navigation>,
    pub api: Arc<Api>,
    /// By [`PageId`].
    pub parsed: Arc<Vec<Parsed>>,
    /// By [`PageId`].
    pub links: Arc<Vec<Arc<Links>>>,
    /// The images that pages take from elsewhere in the project.
    borrowed: Vec<Asset>,
    #[cfg_attr(not(feature = "pdf"), expect(dead_code, reason = "only the PDF walks trees"))]
    resolver: Arc<Resolver>,
}

impl Site {
    /// Reports the broken links among `links`.
    pub fn new(
        resolver: Arc<Resolver>,
        navigation: Arc<Navigation>,
        links: Arc<Vec<Arc<Links>>>,
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let Resolver { settings, sources, routes, parsed, .. } = &*resolver;
        faults.extend(broken::report(&resolver, &links));
        let borrowed = links.iter().flat_map(|links| &links.borrowed);
        let borrowed: BTreeMap<_, _> = borrowed.map(|image| (&image.path, image)).collect();
        Self {
            settings: settings.clone(),
            sources: sources.clone(),
            routes: routes.clone(),
            navigation,
            api: resolver.api.clone(),
            parsed: parsed.clone(),
            borrowed: borrowed.into_values().cloned().collect(),
            links,
            resolver,
        }
    }

    pub fn pages(&self) -> &[Page] {
        &self.sources.pages
    }

    pub fn facts(&self, page: PageId) -> &Facts {
        self.parsed[page].facts()
    }

    /// A page's body. For a page that has not changed, this loads it from the cache.
    pub fn document(&self, page: PageId) -> &Document {
        self.parsed[page].document()
    }

    /// A page's title as plain text. Every page has one.
    pub fn title(&self, page: PageId) -> &str {
        self.navigation.title(page)
    }

    /// What each of a page's [links](Facts::links) leads to.
    pub fn targets(&self, page: PageId) -> &[Target] {
        &self.links[page].targets
    }

    /// What a link in a page leads to.
    #[cfg(feature = "pdf")]
    pub fn resolve(&self, page: PageId, link: &crate::document::Link) -> Target {
        self.resolver.target(page, link)
    }

    /// What a URL in the settings or in a template leads to. See [`Routes::target`].
    pub fn target(&self, written: &str) -> Target {
        self.routes.target(written)
    }

    /// The files that are published beside the pages.
    pub fn assets(&self) -> impl Iterator<Item = &Asset> {
        (0..self.asset_count()).map(|index| self.asset(index))
    }

    pub fn asset_count(&self) -> usize {
        self.routes.paths.assets.len() + self.borrowed.len()
    }

    /// One of the [`assets`](Self::assets), by its position.
    pub fn asset(&self, index: usize) -> &Asset {
        match self.routes.paths.assets.get(index) {
            Some(&own) => &self.sources.assets[own],
            None => &self.borrowed[index - self.routes.paths.assets.len()],
        }
    }

    /// Whether the site has its own file at `path`. Nothing generated may replace it.
    pub fn has_file(&self, path: &str) -> bool {
        self.routes.is_taken(path)
    }

    /// Writes URLs for the page at `from` in one of the trees.
    pub fn linker<'a>(&'a self, edition: Edition, from: &'a Route) -> Linker<'a> {
        Linker { settings: &self.settings, pages: self.pages(), edition, from }
    }
}
