//! Who lives at which path, and the one look-up by which every URL finds them.
//!
//! Authors link by source path, as GitHub would read it, or by URL, as a browser would. Both are
//! tried, the exact readings before the forgiving ones.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::{Page, PageId, Sources};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::url;
use crate::project::settings::Settings;

/// What a path in the trees belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    Page(PageId),
    Asset,
    Redirect,
}

/// What a look-up finds.
#[derive(Debug)]
pub enum Place {
    Page(PageId),
    /// An asset, a redirect or a file that trifold adds, by its path in the trees.
    File(String),
}

/// Where a path is written.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    /// The path of the source.
    pub source: &'a str,
    /// The path in the trees.
    pub file: &'a str,
    /// The path of the included source that it stands in.
    pub included: Option<&'a str>,
}

impl<'a> Origin<'a> {
    /// That of the settings and the templates.
    pub const ROOT: Self = Self::file("");

    /// A file that is published under the path of its source.
    pub const fn file(path: &'a str) -> Self {
        Self { source: path, file: path, included: None }
    }

    /// A page's own text or front matter.
    pub fn page(page: &'a Page) -> Self {
        Self { source: &page.path, file: &page.route.file, included: None }
    }
}

/// The table of a site's paths. It depends on no page's text.
pub struct Paths {
    /// The positions of the sources' assets that got their path.
    pub assets: Vec<usize>,
    owners: HashMap<String, Owner>,
    /// Pages by their source paths.
    by_source: HashMap<String, PageId>,
    /// Each path of `owners` and `by_source` that has capitals, by its lower-case form.
    spellings: HashMap<String, String>,
    settings: Arc<Settings>,
}

impl Paths {
    /// Places the pages and the assets. Fails if two pages share a path.
    pub fn new(
        settings: Arc<Settings>,
        sources: &Sources,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let pages = &sources.pages;
        let mut paths = Self {
            assets: Vec::new(),
            owners: HashMap::with_capacity(pages.len() + sources.assets.len()),
            by_source: pages.iter().enumerate().map(|(id, page)| (page.path.clone(), id)).collect(),
            spellings: HashMap::new(),
            settings,
        };
        paths.place_pages(pages, faults)?;
        paths.place_assets(sources, faults);
        for page in pages {
            paths.note_spelling(&page.path);
        }
        Ok(paths)
    }

    /// What `path`, which is decoded and has no query, leads to from where it is written.
    pub fn find(&self, from: Origin, path: &str) -> Option<Place> {
        let readings = |from: &str| self.readings(from, path);
        let included = || from.included.into_iter().flat_map(readings);
        let all = || readings(from.source).chain(readings(from.file)).chain(included());
        (readings(from.source).find_map(|path| self.by_source(&path)))
            .or_else(|| readings(from.file).find_map(|path| self.by_url(&path)))
            .or_else(|| included().find_map(|path| self.by_source(&path)))
            .or_else(|| all().find_map(|path| self.by_intent(&path)))
    }

    /// What a host such as GitHub Pages serves at `path`.
    pub fn by_url(&self, path: &str) -> Option<Place> {
        if path.is_empty() || path.ends_with('/') {
            return self.by_file(&format!("{path}index.html"));
        }
        self.by_file(path)
            .or_else(|| self.by_file(&format!("{path}.html")))
            .or_else(|| self.by_file(&format!("{path}/index.html")))
    }

    /// Follows a path as written, from the file `from`. One that starts with a slash may or may
    /// not have the base path in front.
    pub fn readings(&self, from: &str, path: &str) -> impl Iterator<Item = String> + use<> {
        let under = |baseurl: &str| {
            let rest = path.strip_prefix(baseurl).filter(|_| !baseurl.is_empty());
            rest.filter(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        under(&self.settings.baseurl)
            .or_else(|| under(self.settings.top_baseurl()))
            .and_then(|rest| url::join("", rest))
            .into_iter()
            .chain(url::join(url::folder(from), path))
    }

    pub fn owner(&self, path: &str) -> Option<Owner> {
        self.owners.get(path).copied()
    }

    /// Every source path and every path in the trees.
    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.owners.keys().chain(self.by_source.keys()).map(String::as_str)
    }

    /// Gives `path` to `owner`, which `file` asks for, or says who has it.
    pub fn claim(
        &mut self,
        path: &str,
        owner: Owner,
        file: &Path,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<(), Owner> {
        match self.owners.entry(path.into()) {
            Entry::Occupied(taken) => return Err(*taken.get()),
            Entry::Vacant(free) => free.insert(owner),
        };
        let lower = self.note_spelling(path);
        let spellings = [self.spellings.get(&*lower).map(String::as_str), Some(&*lower)];
        let is_rival = |other: &&str| *other != path && self.owners.contains_key(*other);
        if let Some(first) = spellings.into_iter().flatten().find(is_rival) {
            let message = format!("`{path}` and `{first}` differ only in letter case");
            let hint = "rename one of them: on Windows and macOS they are the same file";
            faults.push(Diagnostic::warning(message).in_file(file).hint(hint));
        }
        Ok(())
    }

    fn place_pages(&mut self, pages: &[Page], faults: &mut Vec<Diagnostic>) -> Result<()> {
        let mut clashes = Vec::new();
        for (id, Page { route, file, .. }) in pages.iter().enumerate() {
            if let Err(Owner::Page(first)) = self.claim(&route.file, Owner::Page(id), file, faults)
            {
                let message =
                    format!("this page and `{}` would both be `{}`", pages[first].path, route.file);
                let hint = "rename one of them, or give it another `permalink`";
                clashes.push(Diagnostic::error(message).in_file(file).hint(hint));
            }
        }
        let last = clashes.pop();
        faults.append(&mut clashes);
        last.map_or(Ok(()), Err)
    }

    fn place_assets(&mut self, sources: &Sources, faults: &mut Vec<Diagnostic>) {
        for (index, asset) in sources.assets.iter().enumerate() {
            if self.claim(&asset.path, Owner::Asset, &asset.file, faults).is_ok() {
                self.assets.push(index);
            } else {
                let message = format!(
                    "this file is left out, because something else is published as `{}`",
                    asset.path
                );
                let hint = "rename it or remove it";
                faults.push(Diagnostic::warning(message).in_file(&asset.file).hint(hint));
            }
        }
    }

    /// Returns `path` in lower case.
    fn note_spelling<'a>(&mut self, path: &'a str) -> Cow<'a, str> {
        if !path.chars().any(char::is_uppercase) {
            return path.into();
        }
        let lower = path.to_lowercase();
        self.spellings.entry(lower.clone()).or_insert_with(|| path.into());
        lower.into()
    }

    /// The page or the asset whose source is at exactly `path`.
    fn by_source(&self, path: &str) -> Option<Place> {
        let asset = || (self.owner(path) == Some(Owner::Asset)).then(|| Place::File(path.into()));
        self.by_source.get(path).copied().map(Place::Page).or_else(asset)
    }

    fn by_file(&self, path: &str) -> Option<Place> {
        match self.owner(path) {
            Some(Owner::Page(page)) => Some(Place::Page(page)),
            None if !self.settings.adds_file(path) => None,
            _ => Some(Place::File(path.into())),
        }
    }

    /// What the author can only have meant by `path`, although nothing is exactly there: the same
    /// name with another ending, a folder for its index, or another letter case.
    fn by_intent(&self, path: &str) -> Option<Place> {
        let path = path.trim_end_matches('/');
        let is_page = url::is_markdown(path) || url::has_extension(path, &["html", "htm"]);
        let mut stem = if is_page { url::split_extension(path).0 } else { path };
        if url::is_index_stem(url::file_name(stem)) {
            stem = url::folder(stem).trim_end_matches('/');
        }
        let endings = [".md", ".html", ".markdown", "/index.md", "/readme.md", "/index.html"];
        let variants = endings
            .iter()
            .map(|ending| format!("{stem}{ending}").trim_start_matches('/').to_owned());
        std::iter::once(path.to_owned()).chain(variants).find_map(|variant| {
            let exact = |path: &str| self.by_source(path).or_else(|| self.by_file(path));
            let lower = variant.to_lowercase();
            exact(&variant).or_else(|| exact(&lower)).or_else(|| exact(self.spellings.get(&lower)?))
        })
    }
}
