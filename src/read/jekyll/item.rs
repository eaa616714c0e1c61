//! Decides what each manuscript is to the site, with its full front matter and its URL.

use std::cmp::Ordering;

use foldhash::HashSet;

use super::collection::{Collections, Place};
use super::config::Config;
use super::document::{self, Rank, split_date, stem};
use super::layouts::{self, End, Layouts};
use super::permalink::{self, Subject};
use crate::base::diagnostic::Diagnostic;
use crate::base::url::{self, Route};
use crate::base::value::Value;
use crate::expand::liquid::{Moment, Zone};
use crate::read::{Asset, Manuscript, Material};

/// Without front matter these belong to the repository, and are no pages.
const REPOSITORY_FILES: [&str; 8] = [
    "readme",
    "license",
    "licence",
    "copying",
    "code_of_conduct",
    "contributing",
    "issue_template",
    "pull_request_template",
];

/// A `permalink` that ends in one of these names a file for programs, not a page.
const DATA_EXTENSIONS: [&str; 17] = [
    "atom",
    "css",
    "csv",
    "geojson",
    "ics",
    "js",
    "json",
    "jsonld",
    "opml",
    "rdf",
    "rss",
    "svg",
    "txt",
    "webmanifest",
    "xml",
    "yaml",
    "yml",
];

/// A published file that Liquid runs in, and can see.
pub struct Item {
    pub manuscript: Manuscript,
    /// With its defaults, and all that follows from its name.
    pub front_matter: Value,
    pub route: Route,
    pub collection: Option<usize>,
    pub role: Role,
    /// The name of the innermost layout around it.
    pub layout: Option<String>,
}

impl Item {
    pub fn has_liquid(&self) -> bool {
        self.front_matter.get("render_with_liquid").as_bool() != Some(false)
            && self.manuscript.body.has_tags
    }
}

/// What becomes of an item.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Page,
    /// It has `redirect_to`.
    Redirect,
    /// It is written without the theme: a stylesheet, a feed, or a whole HTML document.
    File,
    /// It is only there for other pages to show.
    Data,
}

/// Whether a file is Markdown or HTML.
pub fn is_markup(path: &str) -> bool {
    url::is_markdown(path) || url::has_extension(path, &["html", "htm", "xhtml"])
}

/// Whether HTML has its own `<html>`, so that no theme can go around it.
pub fn is_whole_document(html: &str) -> bool {
    let start = html[..html.floor_char_boundary(500)].to_ascii_lowercase();
    start
        .lines()
        .map(str::trim_start)
        .any(|line| line.starts_with("<!doctype") || line.starts_with("<html"))
}

/// The items in Jekyll's order, and the manuscripts that turn out to be static files.
pub fn sort_out(
    config: &Config,
    layouts: &Layouts,
    zone: Option<&Zone>,
    material: &Material,
    faults: &mut Vec<Diagnostic>,
) -> (Vec<Item>, Vec<Asset>) {
    let classifier = Classifier { config, layouts, zone };
    let (items, mut others): (Vec<&Manuscript>, Vec<_>) =
        material.manuscripts.iter().partition(|manuscript| classifier.is_item(manuscript));
    let items = items.into_iter().filter_map(|manuscript| classifier.item(manuscript, faults));
    let (mut items, yielding): (Vec<_>, Vec<_>) = items.partition(|item| !gives_way(item));

    let written = items.iter().filter(|item| item.role != Role::Data).map(|item| &item.route.file);
    let mut taken = HashSet::default();
    // Most sites have no page that asks whether its path is free.
    if !yielding.is_empty() || material.manuscripts.iter().any(|own| is_readme(&own.path)) {
        taken.extend(written.chain(material.assets.iter().map(|asset| &asset.path)).cloned());
    }
    for item in yielding {
        if item.role == Role::Data || taken.insert(item.route.file.clone()) {
            items.push(item);
        } else {
            let message =
                format!("this page is left out, because another file is `{}`", item.route.file);
            faults.push(
                Diagnostic::warning(message)
                    .in_file(&item.manuscript.file)
                    .hint("remove one of the two"),
            );
        }
    }

    // A README stands for its folder if nothing else does.
    let mut index_for = |path: &str| {
        let is_wanted = is_readme(path)
            && config.enables("readme_index")
            && config.collections.place(path).is_none();
        let route =
            is_wanted.then(|| Route::from_file(&format!("{}index.html", url::folder(path))))?;
        taken.insert(route.file.clone()).then_some(route)
    };
    let moves_all = config.get("readme_index").get("with_frontmatter").as_bool() == Some(true);
    for item in items.iter_mut().filter(|item| moves_all || item.manuscript.front_matter.is_nil()) {
        if let Some(route) = index_for(&item.manuscript.path) {
            item.route = route;
        }
    }
    others.retain(|manuscript| {
        let Some(route) = index_for(&manuscript.path) else { return true };
        items.extend(classifier.item(manuscript, faults).map(|item| Item { route, ..item }));
        false
    });
    let copies =
        others.iter().filter_map(|other| permalink::static_file(config, &other.path, &other.file));
    (in_order(config, items), copies.collect())
}

/// Whether an item leaves its path to another that wants it: one without front matter, which may
/// never have been meant as a page, or the empty one that `jekyll new` leaves behind.
fn gives_way(item: &Item) -> bool {
    let Manuscript { front_matter, gist, generated, .. } = &item.manuscript;
    let is_empty = || gist.is_blank && front_matter.entries().all(|(key, _)| key == "layout");
    !generated && (front_matter.is_nil() || is_empty())
}

/// The layout that GitHub Pages gives to Markdown that names none.
fn default_layout(route: &Route, collection: Option<usize>) -> &'static str {
    match collection {
        None if route.path.is_empty() => "home",
        None => "page",
        Some(Collections::POSTS) => "post",
        Some(_) => "default",
    }
}

fn is_readme(path: &str) -> bool {
    url::is_markdown(path) && stem(path).eq_ignore_ascii_case("readme")
}

/// Pages come first, by file name. Then come the collections, each in its own order.
fn in_order(config: &Config, items: Vec<Item>) -> Vec<Item> {
    let (mut pages, mut documents) = (Vec::new(), Vec::new());
    for item in items {
        match config.collections.place(&item.manuscript.path) {
            Some(place) => {
                let rank =
                    Rank::new(&config.collections.all[place.collection], place, &item.front_matter);
                documents.push(((place.collection, rank), item));
            }
            None => pages.push(item),
        }
    }
    // Pages without front matter come last, since a plugin adds them after Jekyll has sorted.
    pages.sort_by_cached_key(
        |Item { manuscript: Manuscript { path, front_matter, .. }, .. }| {
            let is_late = front_matter.is_nil();
            (is_late, if is_late { "" } else { url::file_name(path) }.to_owned(), path.clone())
        },
    );
    documents.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal));
    pages.into_iter().chain(documents.into_iter().map(|(_, item)| item)).collect()
}

/// Tells which manuscripts are items, and what each one is.
struct Classifier<'a> {
    config: &'a Config,
    layouts: &'a Layouts,
    zone: Option<&'a Zone>,
}

impl Classifier<'_> {
    fn is_item(&self, manuscript: &Manuscript) -> bool {
        let (config, path) = (self.config, &manuscript.path);
        match config.collections.place(path) {
            _ if manuscript.generated => true,
            Some(place) if place.collection == Collections::POSTS => {
                split_date(stem(path)).is_some()
            }
            _ if !manuscript.front_matter.is_nil() => true,
            Some(_) => false,
            None => {
                // `include: [LICENSE]` names `LICENSE.md` too.
                let names = |pattern: &str| {
                    path.starts_with(pattern) || url::file_name(path).starts_with(pattern)
                };
                let is_included =
                    || config.get("include").texts().iter().any(|pattern| names(pattern));
                url::is_markdown(path)
                    && config.enables("optional_front_matter")
                    && !config.is_on("require_front_matter")
                    && (!REPOSITORY_FILES.contains(&&*stem(path).to_ascii_lowercase())
                        || is_included())
            }
        }
    }

    /// `None` if it is not published.
    fn item(&self, manuscript: &Manuscript, faults: &mut Vec<Diagnostic>) -> Option<Item> {
        let (config, path) = (self.config, manuscript.path.as_str());
        let place = config.collections.place(path);
        let front_matter = self.front_matter(manuscript, place);
        let collection = place.map(|place| &config.collections.all[place.collection]);
        let is_future = !config.is_on("future")
            && place.is_some()
            && Moment::parse(front_matter.get("date")).is_some_and(Moment::is_future);
        let layout = front_matter.as_map()?.get("layout");
        if front_matter.get("published").as_bool() == Some(false) && !config.is_on("unpublished")
            || is_future && place?.collection == Collections::POSTS
            // This page only marks where tbdocs, twinBASIC's builder, put its book.
            || layout.and_then(Value::as_str) == Some("book-combined")
        {
            return None;
        }

        let extension = match &path[url::split_extension(path).0.len()..] {
            _ if url::is_markdown(path) => ".html",
            ".scss" | ".sass" => ".css",
            own => own,
        };
        let subject = Subject { config, path, place, front_matter: &front_matter, extension };
        let url = subject.asked().unwrap_or_else(|| subject.derived());
        let mut route = Route::checked(&url, || manuscript.locate("permalink"), faults)?;
        let names_data = url::has_extension(&route.path, &DATA_EXTENSIONS);

        let role = if is_future || collection.is_some_and(|collection| !collection.is_written()) {
            Role::Data
        } else if !front_matter.get("redirect_to").texts().is_empty() {
            Role::Redirect
        } else if self.is_page(manuscript, &front_matter, names_data) {
            Role::Page
        } else {
            Role::File
        };
        if role == Role::File && names_data {
            route.file.clone_from(&route.path);
        } else if !is_markup(path) {
            let name = url::file_name(&route.path);
            let index = if name.is_empty() { "index" } else { "" };
            let is_named =
                name.ends_with(extension) || subject.asked().is_some() && name.contains('.');
            route.file = format!("{}{index}{}", route.path, if is_named { "" } else { extension });
        }
        let collection = place.map(|place| place.collection);
        let layout = match layout {
            // Jekyll puts no layout around a stylesheet.
            _ if url::has_extension(path, &["scss", "sass"]) => None,
            None if role == Role::Page && url::is_markdown(path) => {
                Some(default_layout(&route, collection).into())
            }
            _ => layouts::named_in(&front_matter),
        };
        Some(Item { manuscript: manuscript.clone(), front_matter, route, collection, role, layout })
    }

    /// Whether it goes into the theme's frame. `names_data` says whether its URL ends in one of
    /// [`DATA_EXTENSIONS`].
    fn is_page(&self, manuscript: &Manuscript, front_matter: &Value, names_data: bool) -> bool {
        let is_markdown = url::is_markdown(&manuscript.path);
        let is_framed = || {
            if front_matter.entries().all(|(key, _)| key != "layout") {
                // A page with a title may well be called `Node.js`.
                return !names_data || is_markdown && !front_matter.get("title").is_nil();
            }
            let name = layouts::named_in(front_matter);
            match self.layouts.chain(name.as_deref()).end {
                End::Nothing => !names_data && (is_markdown || name.is_some()),
                _ => true,
            }
        };
        is_markup(&manuscript.path) && !manuscript.gist.is_whole_document && is_framed()
    }

    fn front_matter(&self, manuscript: &Manuscript, place: Option<Place>) -> Value {
        let (config, path) = (self.config, manuscript.path.as_str());
        let kind = place.map_or("pages", |place| &config.collections.all[place.collection].name);
        let short = place.and_then(|_| config.collections.shorten(path)).unwrap_or(path);
        let own = &manuscript.front_matter;
        if config.defaults.is_empty() && place.is_none() && !own.get("title").is_nil() {
            return own.clone();
        }
        let mut map = config.defaults.under(own, &[path, short], Some(kind));
        let for_collections = config.get("titles_from_headings").get("collections").as_bool();
        if map.get("title").is_none_or(Value::is_nil)
            && config.enables("titles_from_headings")
            && (place.is_none() || for_collections == Some(true))
            && let Some(heading) = &manuscript.gist.heading
        {
            map.insert("title".into(), heading.as_str().into());
        }
        if let Some(place) = place {
            document::describe(&mut map, place, self.zone);
        }
        map.into()
    }
}
