//! Writes the pages, and the files that belong to no page, into both trees.

use std::sync::Arc;

use minijinja::Value;

use super::components::Extra;
use super::frame::{self, Frame};
use super::view::{Subject, View};
use super::{ASSETS, Bundle, Engine, NOT_FOUND, Theme, check, crawlers, editions, rebase, seo};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::base::url::Route;
use crate::base::value;
use crate::disk::cache::Cache;
use crate::disk::output::Output;
use crate::document::Facts;
use crate::read::PageId;
use crate::site::{Edition, Site};

/// A site and a theme, ready to write any page on any thread.
pub struct Renderer {
    pub site: Arc<Site>,
    engine: Arc<Engine>,
    bundle: Arc<Bundle>,
    frame: Arc<Frame>,
    /// Covers what is gathered from all pages.
    summary_key: Digest,
    /// The classes and images of all pages, as if they were one.
    summary: Arc<Facts>,
}

impl Renderer {
    /// Templates see `data` under that name.
    pub fn new(
        site: Arc<Site>,
        engine: Arc<Engine>,
        bundle: Arc<Bundle>,
        data: Arc<value::Value>,
        cache: &Cache,
    ) -> Self {
        let make = |_: &mut _| Frame::new(&site, &engine, &bundle, data);
        let frame = cache.recall(site.navigation.key, &mut Vec::new(), make);
        let summary_key = site.parsed.iter().map(|parsed| parsed.summary_key).collect();
        let summary = cache.recall(summary_key, &mut Vec::new(), |_| summary(&site));
        Self { site, engine, bundle, frame, summary_key, summary }
    }

    pub fn theme(&self) -> &Theme {
        &self.engine.theme
    }

    /// How many files [`page`](Self::page) can write: the site's pages, and then its redirects.
    pub fn page_count(&self) -> usize {
        self.site.pages().len() + self.site.routes.stubs.len()
    }

    /// Writes one page, unless the trees hold what it would give.
    pub fn page(&self, index: usize, output: &Output) -> Result<()> {
        match index.checked_sub(self.site.pages().len()) {
            Some(stub) => self.write_redirect(stub, output),
            None => self.write_page(index, output),
        }
    }

    /// Writes all that is neither a page nor an asset of the site.
    pub fn extras(&self, output: &Output, faults: &mut Vec<Diagnostic>) -> Result<()> {
        let site = &self.site;
        output.cache.recall(site.navigation.key.and(site.api.key), faults, |faults| {
            check::frame(site, self.theme(), faults);
            faults.extend(seo::missing_images(site));
        });
        faults.extend(check::snippets(site, &self.frame));
        faults.extend(check::names(site));
        let contents = self.frame.key.and(self.frame.sidebar.whole_digest);
        self.write_bundle(contents, output)?;
        let branch = self.frame.key.and(self.frame.sidebar.branch_digest(None));
        let added = [
            (self.frame.sidebar.contents.as_str(), "layouts/contents.html", branch.and(contents)),
            (NOT_FOUND, "layouts/404.html", branch),
        ];
        let wants_not_found = self.site.settings.adds_file(NOT_FOUND);
        let is_wanted = |path| (wants_not_found || path != NOT_FOUND) && !self.site.has_file(path);
        for (path, layout, key) in added.into_iter().filter(|added| is_wanted(added.0)) {
            self.write(&Route::from_file(path), layout, Subject::Added, key, output)?;
        }
        let pages = (0..self.site.pages().len()).map(|id| self.frame.page_key(&self.site, id));
        crawlers::write(&self.site, contents.and(pages.collect()), self.summary_key, output)
    }

    /// What one of the book's templates makes of the site, and of the variables in `own`.
    pub fn render_for_book(&self, template: &str, own: Value) -> Result<String> {
        let shared = self.view(Edition::Book, &Route::from_file("")).context(Subject::Added);
        self.engine.render(template, minijinja::value::merge_maps([shared, own]))
    }

    /// The rules for the spacing and display classes of all pages, and of the frame.
    pub fn utility_css(&self) -> String {
        self.frame.utility_css(self.summary.classes.iter())
    }

    /// The CSS that follows from the site's settings and its own Sass.
    pub fn site_styles(&self) -> &str {
        let custom = self.bundle.stylesheets.iter().find(|(name, _)| *name == "custom.css");
        custom.map_or("", |(_, css)| css)
    }

    /// The styles of the components that the site uses.
    pub fn component_styles(&self) -> String {
        self.used_extras().filter(|extra| !extra.is_script()).map(|extra| &*extra.text).collect()
    }

    fn used_extras(&self) -> impl Iterator<Item = &Extra> {
        self.bundle.extras.iter().filter(|extra| extra.serves(Some(&self.summary)))
    }

    /// Covers what any template can show of the site.
    pub fn key(&self) -> Digest {
        self.frame.key
    }

    fn write_page(&self, id: PageId, output: &Output) -> Result<()> {
        let site = &self.site;
        let key = self.frame.page_key(site, id).and(site.parsed[id].key).and(site.links[id].key);
        let key = self.frame.of_pages.get(site, id).map_or(key, |own| key.and(own.key));
        let route = &site.pages()[id].route;
        let home = (site.routes.stand_in_home == Some(id)).then_some("index.html");
        let not_found = site.settings.not_found.iter().map(String::as_str);
        let not_found = not_found.filter(|file| route.file == NOT_FOUND && !site.has_file(file));
        let copies: Vec<_> = not_found.chain(home).map(Route::from_file).collect();
        let mut routes = std::iter::once(route).chain(&copies);
        routes.try_for_each(|route| {
            self.write(route, "layouts/page.html", Subject::Page(id), key, output)
        })
    }

    fn write_redirect(&self, index: usize, output: &Output) -> Result<()> {
        let (site, stub) = (&self.site, &self.site.routes.stubs[index]);
        let key = Digest::from_iter([
            self.frame.key,
            site.routes.digest(&stub.target),
            Digest::of(frame::title_of(site, &stub.target)),
            frame::fragments_key(site, &stub.fragments),
        ]);
        self.write(&stub.route, "layouts/redirect.html", Subject::Redirect(index), key, output)
    }

    fn write_bundle(&self, contents_key: Digest, output: &Output) -> Result<()> {
        let site = &self.site;
        let scripts = [
            ("site.js", Some(&self.bundle.script)),
            ("search.js", self.bundle.search_script.as_ref()),
        ];
        let scripts = scripts.into_iter().filter_map(|(name, text)| Some((name, text?.as_bytes())));
        let extras = self.used_extras().map(|extra| (extra.name.as_str(), extra.text.as_bytes()));
        for (name, bytes) in self.theme().assets().chain(scripts).chain(extras) {
            let path = [ASSETS, name].concat();
            for (tree, _) in editions(&site.settings, &path) {
                output.write_keyed(tree, &path, self.frame.key, || Ok(bytes))?;
            }
        }
        for (name, css) in &self.bundle.stylesheets {
            rebase::write_text(site, &[ASSETS, name].concat(), css, output)?;
        }

        let (path, root) = ([ASSETS, "nav.js"].concat(), Route::from_file(""));
        for (tree, edition) in editions(&site.settings, &path) {
            output.write_keyed(tree, &path, contents_key, || {
                let mut html = String::new();
                self.frame.sidebar.push_whole(&mut html, site.linker(edition, &root));
                Ok(format!("window.trifoldContents = {};\n", serde_json::Value::from(html)))
            })?;
        }
        Ok(())
    }

    /// Runs `layout` for each tree that lacks the file which `key` stands for.
    fn write(
        &self,
        route: &Route,
        layout: &str,
        subject: Subject,
        key: Digest,
        output: &Output,
    ) -> Result<()> {
        editions(&self.site.settings, &route.file).try_for_each(|(tree, edition)| {
            output.write_keyed(tree, &route.file, key, || {
                self.engine.render(layout, self.view(edition, route).context(subject))
            })
        })
    }

    fn view(&self, edition: Edition, route: &Route) -> View {
        View {
            site: self.site.clone(),
            frame: self.frame.clone(),
            edition,
            route: route.clone(),
            own: None,
        }
    }
}

fn summary(site: &Site) -> Facts {
    let pages = || site.parsed.iter().map(|parsed| parsed.facts());
    let classes: foldhash::HashSet<_> = pages().flat_map(|facts| &facts.classes).collect();
    let mut classes: Vec<_> = classes.into_iter().cloned().collect();
    classes.sort_unstable();
    Facts { classes, has_image: pages().any(|facts| facts.has_image), ..Facts::default() }
}
