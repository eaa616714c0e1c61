//! Builds what Liquid sees as `site` and `page`. Each list is made once, on first use.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use serde::Deserialize;

use super::collection::{Collection, Collections};
use super::config::Config;
use super::document;
use super::item::{self, Item};
use crate::base::url;
use crate::base::value::{Map, Value};
use crate::expand::liquid::{Memo, Moment, Zone};
use crate::project::settings::repository;
use crate::read::{Asset, Material};

/// The keys of `site` that are made on demand, besides the collections.
const LISTS: [&str; 7] =
    ["pages", "html_pages", "documents", "collections", "static_files", "categories", "tags"];

/// A site as Liquid sees it.
pub struct Variables {
    pub config: Arc<Config>,
    pub items: Vec<Item>,
    /// The map `site`, without its lists.
    pub site: Value,
    pub jekyll: Value,
    pub zone: Option<Zone>,
    /// What filters have made of the lists in `site`.
    pub memo: Memo,
    /// The path of each static file from the content folder, and where it is published.
    static_files: Vec<(String, String)>,
    lists: HashMap<String, OnceLock<Value>>,
    /// By item.
    pages: Vec<OnceLock<Value>>,
    paths: OnceLock<HashMap<String, Target>>,
    /// Items by the stems of their files, in lower case.
    names: OnceLock<HashMap<String, usize>>,
}

/// What a source path names.
#[derive(Clone, Copy)]
enum Target {
    Item(usize),
    StaticFile(usize),
}

impl Variables {
    pub fn new(
        config: &Arc<Config>,
        items: Vec<Item>,
        assets: &[Asset],
        zone: Option<Zone>,
        material: &Material,
    ) -> Self {
        let collections = config.collections.all.iter().map(|collection| collection.name.as_str());
        let names = LISTS.into_iter().chain(collections);
        let lists: HashMap<_, _> = names.map(|name| (name.to_owned(), OnceLock::new())).collect();
        let mut site = site(config, zone.as_ref(), material);
        site.retain(|key, _| !lists.contains_key(key));
        let (site, memo) = (site.into(), Memo::default());
        memo.share(&site);
        let paths = |asset: &Asset| (url::between(&config.folder, &asset.file), asset.path.clone());
        Self {
            config: config.clone(),
            pages: vec![OnceLock::new(); items.len()],
            items,
            site,
            zone,
            memo,
            jekyll: map([("environment", "production".into())]).into(),
            static_files: assets.iter().map(paths).collect(),
            lists,
            paths: OnceLock::new(),
            names: OnceLock::new(),
        }
    }

    /// One of the lists of `site`.
    pub fn list(&self, key: &str) -> Option<Value> {
        let make = || match (self.config.collections.position(key), key) {
            (Some(Collections::POSTS), _) => self.posts().map(|id| self.page(id)).collect(),
            (Some(collection), _) => self.select(&|item| item.collection == Some(collection)),
            (None, "pages") => self.select(&|item| item.collection.is_none()),
            (None, "html_pages") => self.select(&|item| {
                item.collection.is_none() && item::is_markup(&item.manuscript.path)
            }),
            (None, "documents") => self.select(&|item| item.collection.is_some()),
            (None, "collections") => self.collections(),
            (None, "static_files") => {
                self.static_files.iter().map(|(path, _)| self.static_file(path)).collect()
            }
            (None, _) => self.posts_by(key),
        };
        let list = self.lists.get(key)?.get_or_init(|| {
            let list = make();
            self.memo.share(&list);
            list
        });
        Some(list.clone())
    }

    fn select(&self, keep: &dyn Fn(&Item) -> bool) -> Value {
        (0..self.items.len()).filter(|&id| keep(&self.items[id])).map(|id| self.page(id)).collect()
    }

    /// From the newest.
    fn posts(&self) -> impl Iterator<Item = usize> {
        (0..self.items.len())
            .rev()
            .filter(|&id| self.items[id].collection == Some(Collections::POSTS))
    }

    fn posts_by(&self, key: &str) -> Value {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for id in self.posts() {
            for name in self.items[id].front_matter.get(key).texts() {
                groups.entry(name).or_default().push(self.page(id));
            }
        }
        Map::from_iter(groups.into_iter().map(|(name, posts)| (name, Value::from_iter(posts))))
            .into()
    }

    fn collections(&self) -> Value {
        let mut all: Vec<_> = self.config.collections.all.iter().enumerate().collect();
        all.sort_by_key(|(_, collection)| &collection.name);
        let describe = |(position, collection): (usize, &Collection)| {
            let mut described = collection.options.as_map().cloned().unwrap_or_default();
            described.extend(map([
                ("label", collection.name.as_str().into()),
                ("relative_directory", format!("_{}", collection.name).into()),
                ("output", Value::Bool(collection.is_written())),
                ("docs", self.select(&|item| item.collection == Some(position))),
            ]));
            Value::from(described)
        };
        all.into_iter().map(describe).collect()
    }

    fn static_file(&self, path: &str) -> Value {
        let mut file = self.config.defaults.under(&Value::Nil, &[path], None);
        let name = url::file_name(path);
        let (stem, extension) = name.split_at(url::split_extension(name).0.len());
        file.extend(map([
            ("path", format!("/{path}").into()),
            ("name", name.into()),
            ("basename", stem.into()),
            ("extname", extension.into()),
        ]));
        file.into()
    }

    /// The map `page` for an item, without its content.
    pub fn page(&self, id: usize) -> Value {
        let make = || {
            let item = &self.items[id];
            let (path, url) = (self.path(item), self.url(Target::Item(id)));
            let mut page = item.front_matter.as_map().cloned().unwrap_or_default();
            page.extend(map([
                ("path", path.into()),
                ("relative_path", path.into()),
                ("url", url.as_str().into()),
            ]));
            match item.collection {
                Some(collection) => page.extend(map([
                    ("collection", self.config.collections.all[collection].name.as_str().into()),
                    ("id", url.trim_end_matches(".html").trim_end_matches('/').into()),
                ])),
                None => page.extend(map([
                    ("dir", url::folder(&url).into()),
                    ("name", url::file_name(path).into()),
                ])),
            }
            page.into()
        };
        self.pages[id].get_or_init(make).clone()
    }

    /// The item whose [`page`](Self::page) this is.
    pub fn item_of(&self, page: &Value) -> Option<usize> {
        let Target::Item(id) = *self.paths().get(page.get("relative_path").as_str()?)? else {
            return None;
        };
        is_same(page, self.pages[id].get()?).then_some(id)
    }

    /// The URL of the file whose source is at `path`.
    pub fn link(&self, path: &str) -> Option<String> {
        self.paths().get(path).map(|&target| self.url(target))
    }

    /// The URL of the post whose file is `name`, with or without its folder.
    pub fn post_url(&self, name: &str) -> Option<String> {
        let id = self.item_named(url::file_name(name))?;
        (self.items[id].collection == Some(Collections::POSTS)).then(|| self.url(Target::Item(id)))
    }

    /// The path of a page whose file has the same name as `path`, in any folder and letter case.
    pub fn namesake(&self, path: &str) -> Option<&str> {
        self.item_named(document::stem(path)).map(|id| self.path(&self.items[id]))
    }

    fn item_named(&self, stem: &str) -> Option<usize> {
        let name = |item: &Item| document::stem(&item.manuscript.path).to_lowercase();
        let names = self.names.get_or_init(|| self.items.iter().map(name).zip(0..).collect());
        names.get(&stem.to_lowercase()).copied()
    }

    fn paths(&self) -> &HashMap<String, Target> {
        self.paths.get_or_init(|| {
            let files = self.static_files.iter().enumerate().map(|(at, (path, _))| {
                let collections = &self.config.collections;
                (
                    collections.place(path).and_then(|_| collections.shorten(path)).unwrap_or(path),
                    Target::StaticFile(at),
                )
            });
            let items =
                self.items.iter().enumerate().map(|(id, item)| (self.path(item), Target::Item(id)));
            files.chain(items).map(|(path, target)| (path.to_owned(), target)).collect()
        })
    }

    fn path<'a>(&self, item: &'a Item) -> &'a str {
        let path = &item.manuscript.path;
        item.collection.and_then(|_| self.config.collections.shorten(path)).unwrap_or(path)
    }

    fn url(&self, target: Target) -> String {
        let path = match target {
            Target::Item(id) => &self.items[id].route.path,
            Target::StaticFile(at) => &self.static_files[at].1,
        };
        format!("/{}", url::encode(path))
    }
}

/// Whether two values are the very same map.
pub fn is_same(a: &Value, b: &Value) -> bool {
    matches!((a, b), (Value::Map(a), Value::Map(b)) if Arc::ptr_eq(a, b))
}

fn map<const N: usize>(entries: [(&str, Value); N]) -> Map {
    entries.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

fn site(config: &Config, zone: Option<&Zone>, material: &Material) -> Map {
    let settings = material.settings;
    let mut site = config.values.as_map().cloned().unwrap_or_default();
    // Pages are written for `url` and `baseurl` as they stand, unless the build replaces them.
    if config.address() != (settings.url.clone(), settings.baseurl.clone()) {
        site.extend(map([
            ("url", settings.url.as_str().into()),
            ("baseurl", settings.baseurl.as_str().into()),
        ]));
    }
    site.entry("title".into()).or_insert_with(|| settings.title.as_str().into());
    let package = serde_json::to_value(material.package).and_then(Value::deserialize);
    site.entry("package".into()).or_insert(package.unwrap_or_default());
    let mut github = github(config, material).unwrap_or_default();
    github.extend(config.get("github").entries().map(|(key, value)| (key.into(), value.clone())));
    if !github.is_empty() && config.get("github").to_text().is_none() {
        site.insert("github".into(), github.into());
    }
    site.extend(map([
        ("data", material.data.clone()),
        ("time", Moment::today_in(zone).format(Moment::PLAIN).into()),
    ]));
    site
}

/// What `site.github` can hold without asking GitHub.
fn github(config: &Config, material: &Material) -> Option<Map> {
    let settings = material.settings;
    let named = config.text("repository").or_else(|| config.text("gh_edit_repository"));
    let repository = repository::web_page(named.as_ref().or(settings.repository.as_ref())?);
    let mut segments = repository::front_page(&repository).rsplit('/');
    let (name, owner) = (segments.next()?, segments.next()?);
    let page = |ending: &str| Value::from(format!("https://github.com/{owner}/{name}{ending}"));
    let branch = config.text("gh_edit_branch").unwrap_or_else(|| "HEAD".into());
    Some(map([
        ("repository_name", name.into()),
        ("project_title", name.into()),
        ("project_tagline", settings.description.as_deref().map_or(Value::Nil, Value::from)),
        ("repository_nwo", format!("{owner}/{name}").into()),
        ("owner_name", owner.into()),
        ("owner_url", format!("https://github.com/{owner}").into()),
        ("repository_url", page("")),
        ("clone_url", page(".git")),
        ("issues_url", page("/issues")),
        ("releases_url", page("/releases")),
        ("wiki_url", page("/wiki")),
        ("zip_url", page(&format!("/zipball/{branch}"))),
        ("tar_url", page(&format!("/tarball/{branch}"))),
        ("source", map([("branch", branch.into())]).into()),
        ("url", format!("{}{}", settings.url, settings.baseurl).into()),
        ("baseurl", settings.baseurl.as_str().into()),
    ]))
}
