//! Decides what each manuscript is to the site, with its full front matter and its URL.

use foldhash::HashSet;

use super::collection::{Collections, Place};
use super::config::Config;
use super::permalink::{self, Subject};
use crate::diagnostic::Diagnostic;
use crate::markdown::{self, Dialect};
use crate::source::liquid::{self, Moment};
use crate::source::{Asset, Content, Manuscript, Material};
use crate::url::{self, Route};
use crate::value::{Map, Value};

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

/// A published file that Liquid runs in, and can see.
pub struct Item {
    pub manuscript: Manuscript,
    /// With its defaults, and all that follows from its name.
    pub front_matter: Value,
    pub route: Route,
    pub collection: Option<usize>,
    pub role: Role,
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
    material: &Material,
    faults: &mut Vec<Diagnostic>,
) -> (Vec<Item>, Vec<Asset>) {
    let reader = Reader { config, dialect: config.dialect() };
    let (mut items, mut others) = (Vec::new(), Vec::new());
    for &manuscript in &material.manuscripts {
        match reader.is_item(manuscript) {
            true => items.extend(reader.item(manuscript, faults)),
            false => others.push(manuscript),
        }
    }

    // A README stands for its folder if nothing else does.
    let files = items.iter().map(|item| &item.route.file);
    let mut taken: HashSet<_> =
        files.chain(material.assets.iter().map(|asset| &asset.path)).cloned().collect();
    let mut index_for = |path: &str| {
        let is_wanted = is_readme(path)
            && config.enables("readme_index")
            && config.collections.place(path).is_none();
        let route =
            is_wanted.then(|| Route::from_file(&format!("{}index.html", url::folder(path))))?;
        taken.insert(route.file.clone()).then_some(route)
    };
    let moves_all = config.get("readme_index").get("with_frontmatter").as_bool() == Some(true);
    for item in &mut items {
        if (moves_all || item.manuscript.front_matter.is_nil())
            && let Some(route) = index_for(&item.manuscript.path)
        {
            item.route = route;
        }
    }
    let mut assets = Vec::new();
    for manuscript in others {
        if let Some(route) = index_for(&manuscript.path) {
            items.extend(reader.item(manuscript, faults).map(|item| Item { route, ..item }));
        } else if let Some(path) = permalink::of_static_file(config, &manuscript.path) {
            assets.push(Asset { path, file: manuscript.file.clone(), content: Content::Copy });
        }
    }
    items.sort_by_cached_key(|item| rank(config, item));
    (items, assets)
}

fn is_readme(path: &str) -> bool {
    url::is_markdown(path) && stem(path).eq_ignore_ascii_case("readme")
}

fn stem(path: &str) -> &str {
    url::split_extension(url::file_name(path)).0
}

/// Pages come first, by file name. Then come the collections, each in its own order.
fn rank(config: &Config, item: &Item) -> (Option<usize>, usize, i64, String, i64, String) {
    let path = &item.manuscript.path;
    let Some(place) = config.collections.place(path) else {
        // A plugin adds those without front matter, once the others are sorted.
        let is_late = item.manuscript.front_matter.is_nil();
        let name = if is_late { "" } else { url::file_name(path) };
        return (None, is_late.into(), 0, name.into(), 0, path.clone());
    };
    let options = &config.collections.all[place.collection].options;
    let listed =
        options.get("order").items().iter().position(|name| name.as_str() == Some(place.inner));
    let key = item.front_matter.get(options.get("sort_by").as_str().unwrap_or_default());
    let number = key.as_number().map(|number| (number * 1e6) as i64);
    let date = Moment::parse(item.front_matter.get("date")).map(Moment::timestamp);
    (
        item.collection,
        listed.unwrap_or(usize::MAX - usize::from(!key.is_nil())),
        number.unwrap_or(i64::MAX),
        key.as_str().unwrap_or_default().into(),
        date.unwrap_or(i64::MAX),
        path.clone(),
    )
}

struct Reader<'a> {
    config: &'a Config,
    dialect: Dialect,
}

impl Reader<'_> {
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
                let is_included = || {
                    config
                        .get("include")
                        .texts()
                        .iter()
                        .any(|name| name == path || name == url::file_name(path))
                };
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
            // This page only marks where another tool put its book.
            || layout.and_then(Value::as_str) == Some("book-combined")
        {
            return None;
        }

        let is_bare = || {
            layout.is_some_and(|name| matches!(name.as_str(), None | Some("none" | "nil")))
                || is_whole_document(manuscript.body.as_str())
        };
        let role = if is_future || collection.is_some_and(|collection| !collection.is_written()) {
            Role::Data
        } else if !front_matter.get("redirect_to").texts().is_empty() {
            Role::Redirect
        } else if url::is_markdown(path) || is_markup(path) && !is_bare() {
            Role::Page
        } else {
            Role::File
        };
        let extension = match &path[url::split_extension(path).0.len()..] {
            _ if url::is_markdown(path) => ".html",
            ".scss" | ".sass" => ".css",
            own => own,
        };
        let subject = Subject { config, path, place, front_matter: &front_matter, extension };
        let url = subject.asked().unwrap_or_else(|| subject.derived());
        let mut route = Route::checked(&url, || manuscript.locate("permalink"), faults)?;
        if !is_markup(path) {
            let index = if url::file_name(&route.path).is_empty() { "index" } else { "" };
            let extension = if route.path.ends_with(extension) { "" } else { extension };
            route.file = format!("{}{index}{extension}", route.path);
        }
        let collection = place.map(|place| place.collection);
        Some(Item { manuscript: manuscript.clone(), front_matter, route, collection, role })
    }

    fn front_matter(&self, manuscript: &Manuscript, place: Option<Place>) -> Value {
        let (config, path) = (self.config, manuscript.path.as_str());
        let kind = place.map_or("pages", |place| &config.collections.all[place.collection].name);
        let short = place.and_then(|_| config.collections.shorten(path)).unwrap_or(path);
        let mut map = config.defaults.under(&manuscript.front_matter, &[path, short], Some(kind));
        let for_collections = config.get("titles_from_headings").get("collections").as_bool();
        if map.get("title").is_none_or(Value::is_nil)
            && url::is_markdown(path)
            && config.enables("titles_from_headings")
            && (place.is_none() || for_collections == Some(true))
            && let Some(heading) = markdown::first_heading(manuscript.body.as_str(), &self.dialect)
        {
            map.insert("title".into(), heading.into());
        }
        if let Some(place) = place {
            describe_document(&mut map, place);
        }
        map.into()
    }
}

/// Adds what the name of a document says about it.
fn describe_document(map: &mut Map, place: Place) {
    let (date, slug) = split_date(stem(place.inner)).unzip();
    let slug = slug.unwrap_or(stem(place.inner));
    if let Some(date) = map.get("date").and_then(Moment::parse).or(date) {
        map.insert("date".into(), date.format(Moment::PLAIN).into());
    }
    let title = slug.split('-').map(liquid::capitalize).collect::<Vec<_>>().join(" ");
    for (key, text) in [("title", title.as_str()), ("slug", slug)] {
        if map.get(key).is_none_or(Value::is_nil) {
            map.insert(key.into(), text.into());
        }
    }
    for (singular, plural, folders) in
        [("category", "categories", place.above), ("tag", "tags", "")]
    {
        let mut names: Vec<String> = folders.split_terminator('/').map(String::from).collect();
        match map.get(plural) {
            Some(Value::Str(words)) => names.extend(words.split_whitespace().map(String::from)),
            list => names.extend(list.into_iter().flat_map(Value::texts)),
        }
        names.extend(map.get(singular).into_iter().flat_map(Value::texts));
        let mut seen = HashSet::default();
        let names = names.iter().filter(|name| seen.insert(*name));
        map.insert(plural.into(), names.map(|name| name.as_str().into()).collect());
    }
}

/// Splits `2031-03-04-first-firing` into its date and its slug.
fn split_date(stem: &str) -> Option<(Moment, &str)> {
    let (hyphen, _) = stem.match_indices('-').nth(2)?;
    let date =
        Some(&stem[..hyphen]).filter(|date| date.starts_with(|c: char| c.is_ascii_digit()))?;
    Some((Moment::parse(&date.into())?, &stem[hyphen + 1..]))
}
