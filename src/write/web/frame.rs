//! What stands around each page's body, and the keys that cover it.
//!
//! A frame follows from the theme, the settings and the navigation. It depends on no page's body,
//! so it outlasts an edit.

use std::sync::{Arc, OnceLock};

use super::components::Extra;
use super::engine::Engine;
use super::page_frame::PageFrames;
use super::rebase::Snippet;
use super::sidebar::Sidebar;
use super::{ASSETS, Bundle, check, seo, utility};
use crate::base::digest::Digest;
use crate::base::url;
use crate::base::value::Value;
use crate::read::PageId;
use crate::site::{NodeId, Site, Target};

/// The parts that the pages of a site share.
pub struct Frame {
    pub sidebar: Sidebar,
    /// The files in `_data`.
    pub data: Arc<Value>,
    pub logo: Option<Target>,
    pub logo_dark: Option<Target>,
    pub favicon: Target,
    /// Each with the query that keeps a browser from pairing an older one with a newer page.
    pub stylesheets: Vec<(Target, String)>,
    pub scripts: Vec<(Target, String)>,
    /// The files of the components, likewise.
    pub components: Vec<(Extra, (Target, String))>,
    pub extra_scripts: Vec<Target>,
    /// What the links in the header lead to.
    pub links: Vec<Target>,
    /// That of the settings, and that of the format.
    pub head: [Snippet; 2],
    pub footer: [Snippet; 2],
    /// What pages have in place of the format's. No key here covers those.
    pub of_pages: PageFrames,
    /// The spacing and display classes in the site's own templates and footers.
    classes: Vec<String>,
    /// Covers what every file can show.
    pub key: Digest,
    /// By page: see [`page_key`](Self::page_key).
    page_keys: Vec<OnceLock<Digest>>,
}

impl Frame {
    pub fn new(site: &Site, engine: &Engine, bundle: &Bundle, data: Arc<Value>) -> Self {
        let (settings, sources) = (&site.settings, &site.sources);
        let own = |name: &str| Target::file(&[ASSETS, name].concat());
        let versioned = |name, text: &str| {
            (own(name), format!("?v={}", Digest::of_bytes(text.as_bytes()).short()))
        };
        let snippets = |given: &Option<String>, added: &String| {
            [given.clone().unwrap_or_default(), added.clone()]
                .map(|html| Snippet::new(html, &site.routes))
        };
        let stylesheets = bundle.stylesheets.iter().map(|(name, css)| versioned(name, css));
        let extra_css = settings.css.iter().map(|path| (site.target(path), String::new()));
        let components =
            bundle.extras.iter().map(|extra| (extra.clone(), versioned(&extra.name, &extra.text)));
        let logo = settings.logo.as_ref().map(|logo| site.target(logo));
        let favicon = settings.favicon.as_ref().map(|icon| site.target(icon)).or(logo.clone());
        let footers = [settings.footer.as_deref().unwrap_or_default(), &sources.footer];
        let html = own_templates(engine).chain(footers);
        let mut frame = Self {
            sidebar: Sidebar::new(site),
            data,
            logo,
            logo_dark: settings.logo_dark.as_ref().map(|logo| site.target(logo)),
            components: components.collect(),
            favicon: favicon.unwrap_or_else(|| own("icon.svg")),
            stylesheets: stylesheets.chain(extra_css).collect(),
            scripts: vec![(own("nav.js"), String::new()), versioned("site.js", &bundle.script)],
            extra_scripts: settings.js.iter().map(|path| site.target(path)).collect(),
            links: settings.links.iter().map(|link| site.target(&link.url)).collect(),
            head: snippets(&settings.head, &sources.head),
            footer: snippets(&settings.footer, &sources.footer),
            of_pages: PageFrames::new(site),
            classes: html.flat_map(utility::classes_in).map(String::from).collect(),
            key: Digest::of(&(engine.theme.digest(), bundle, settings)),
            page_keys: site.pages().iter().map(|_| OnceLock::new()).collect(),
        };
        frame.key = frame.key.and(frame.links_key(site)).and(frame.templates_key(site, engine));
        frame
    }

    /// Covers all that a page's file shows, but for what follows from the page's text.
    pub fn page_key(&self, site: &Site, id: PageId) -> Digest {
        *self.page_keys[id].get_or_init(|| {
            let (page, navigation) = (&site.pages()[id], &site.navigation);
            let entry = |node| match self.summary(site, node) {
                Some(summary) => self.sidebar.row_digest(node).and(Digest::of(summary)),
                None => self.sidebar.row_digest(node),
            };
            let neighbour = |page: Option<PageId>| Some(entry(navigation.node(page?)?));
            Digest::from_iter([
                self.key,
                Digest::of(&(page, site.title(id))),
                Digest::of(&(seo::canonical(site, page), seo::image(site, page))),
                self.sidebar.branch_digest(navigation.node(id)),
                self.breadcrumbs(site, id).map(entry).collect(),
                self.children(site, id).map(entry).collect(),
                neighbour(navigation.previous(id)).unwrap_or_default(),
                neighbour(navigation.next(id)).unwrap_or_default(),
                fragments_key(site, site.routes.moved(id)),
            ])
        })
    }

    /// The rules for the spacing and display classes among `classes`, and in the frame.
    pub fn utility_css<'a>(&'a self, classes: impl Iterator<Item = &'a String>) -> String {
        utility::utility_css(classes.chain(&self.classes).map(String::as_str))
    }

    /// The entries above a page, from the top.
    pub fn breadcrumbs(&self, site: &Site, page: PageId) -> impl Iterator<Item = NodeId> {
        let node = site.navigation.node(page);
        let trail = node.map(|node| site.navigation.ancestors(node)).unwrap_or_default();
        let part = trail.first().copied().or(node).and_then(|top| self.sidebar.part(top));
        part.into_iter().chain(trail)
    }

    /// The entries that a page lists at its end.
    pub fn children(&self, site: &Site, page: PageId) -> impl Iterator<Item = NodeId> {
        let node = site.navigation.node(page).filter(|_| site.pages()[page].lists_children);
        let children = node.map_or(&[][..], |node| &site.navigation.nodes[node].children);
        children.iter().copied().filter(|&child| self.sidebar.target(child).is_some())
    }

    /// What follows an entry's title in a list of children.
    pub fn summary<'a>(&self, site: &'a Site, node: NodeId) -> Option<&'a str> {
        let &Target::Page { page, .. } = self.sidebar.target(node)? else { return None };
        site.pages()[page].summary.as_deref()
    }

    /// Covers what the frame's own URLs lead to.
    fn links_key(&self, site: &Site) -> Digest {
        let named = [site.target("/"), Target::file(&self.sidebar.contents)];
        let loaded = self.stylesheets.iter().map(|(target, _)| target).chain(&self.extra_scripts);
        let targets =
            loaded.chain(&named).chain(&self.links).chain(&self.logo).chain(&self.logo_dark);
        let targets = targets.chain([&self.favicon]).map(|target| site.routes.digest(target));
        let snippets = self.head.iter().chain(&self.footer);
        targets.chain(snippets.map(|snippet| snippet.digest(&site.routes))).collect()
    }

    /// Covers what only a site's own templates show on every page. Few do, and each of these
    /// changes often.
    fn templates_key(&self, site: &Site, engine: &Engine) -> Digest {
        let url_key = |text: &str| {
            let paths: Vec<_> = check::literal_urls(text).collect();
            match text.matches("url(").count() == paths.len() {
                true => paths.iter().map(|path| site.routes.digest(&site.target(path))).collect(),
                false => site.routes.whole_digest(),
            }
        };
        Digest::of(&(
            engine.may_read("data").then(|| Digest::of(&self.data)),
            engine.may_read("site.contents").then_some(self.sidebar.whole_digest),
            engine.may_read("url").then(|| own_templates(engine).map(url_key).collect::<Digest>()),
        ))
    }
}

/// Covers old fragments, and where each now leads.
pub fn fragments_key(site: &Site, fragments: &[(String, Target)]) -> Digest {
    fragments.iter().map(|(old, target)| Digest::of(old).and(site.routes.digest(target))).collect()
}

/// The title of the page that a redirect leads to, if it leads to one.
pub fn title_of<'a>(site: &'a Site, target: &Target) -> &'a str {
    match *target {
        Target::Page { page, .. } => site.title(page),
        _ => "",
    }
}

fn own_templates(engine: &Engine) -> impl Iterator<Item = &str> {
    let is_template = |path| !url::has_extension(path, &["scss", "sass", "css", "typ"]);
    engine.theme.own_texts().filter(move |(path, _)| is_template(path)).map(|(_, text)| text)
}
