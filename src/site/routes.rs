//! Who lives at which path, and the look-ups by which links find them.

use std::collections::hash_map::Entry;
use std::path::Path;

use foldhash::{HashMap, HashMapExt};

use super::{CONTENTS, Target};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::url;
use crate::read::{Asset, PageId, Sources};

/// The files that every site gets unless it has its own.
const GENERATED: [&str; 5] = [CONTENTS, "404.html", "llms.txt", "robots.txt", "sitemap.xml"];

/// What a path in the trees belongs to.
#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    Page(PageId),
    /// By its position among the sources' assets.
    Asset(usize),
    /// With where it finally leads, once that is known.
    Redirect(Option<Target>),
}

/// The table of paths.
pub struct Routes {
    owners: HashMap<String, Owner>,
    /// Pages by their source paths.
    sources: HashMap<String, PageId>,
    /// Each path of `owners` and `sources`, by its lower-case form.
    spellings: HashMap<String, String>,
}

impl Routes {
    pub fn new(sources: &Sources, faults: &mut Vec<Diagnostic>) -> Result<Self> {
        let size = sources.pages.len() + sources.assets.len();
        let mut routes = Self {
            owners: HashMap::with_capacity(size),
            sources: HashMap::new(),
            spellings: HashMap::new(),
        };
        let mut clashes = Vec::new();
        for (id, page) in sources.pages.iter().enumerate() {
            if let Err(Owner::Page(first)) =
                routes.claim(&page.route.file, Owner::Page(id), &page.file, faults)
            {
                let message = format!(
                    "this page and `{}` would both be `{}`",
                    sources.pages[first].path, page.route.file
                );
                clashes.push(
                    Diagnostic::error(message)
                        .in_file(&page.file)
                        .hint("rename one of them, or give it another `permalink`"),
                );
            }
        }
        if let Some(last) = clashes.pop() {
            faults.append(&mut clashes);
            return Err(last);
        }
        for (index, asset) in sources.assets.iter().enumerate() {
            if routes.claim(&asset.path, Owner::Asset(index), &asset.file, faults).is_err() {
                let message = format!(
                    "this file is left out, because something else is published as `{}`",
                    asset.path
                );
                faults.push(
                    Diagnostic::warning(message)
                        .in_file(&asset.file)
                        .hint("rename it or remove it"),
                );
            }
        }
        for (id, page) in sources.pages.iter().enumerate() {
            routes.sources.insert(page.path.clone(), id);
            routes.spellings.entry(page.path.to_lowercase()).or_insert_with(|| page.path.clone());
        }
        Ok(routes)
    }

    /// Gives `path` to `owner`, or says who has it.
    pub fn claim(
        &mut self,
        path: &str,
        owner: Owner,
        file: &Path,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<(), Owner> {
        match self.owners.entry(path.into()) {
            Entry::Occupied(taken) => return Err(taken.get().clone()),
            Entry::Vacant(free) => free.insert(owner),
        };
        let first = self.spellings.entry(path.to_lowercase()).or_insert_with(|| path.into());
        if first != path && self.owners.contains_key(first) {
            let message = format!("`{path}` and `{first}` differ only in letter case");
            let hint = "rename one of them: on Windows and macOS they are the same file";
            faults.push(Diagnostic::warning(message).in_file(file).hint(hint));
        }
        Ok(())
    }

    /// Lets `page` be `index.html` too, if that is free. Says whether it was.
    pub fn claim_home(&mut self, page: PageId, sources: &Sources) -> bool {
        let is_redirected = sources
            .redirects
            .iter()
            .any(|redirect| redirect.from.file == "index.html" && redirect.fragment.is_none());
        !is_redirected
            && self.claim("index.html", Owner::Page(page), Path::new(""), &mut Vec::new()).is_ok()
    }

    pub fn owner(&self, path: &str) -> Option<&Owner> {
        self.owners.get(path)
    }

    /// Says where the redirect at `path` finally leads.
    pub fn settle(&mut self, path: &str, target: Target) {
        self.owners.insert(path.into(), Owner::Redirect(Some(target)));
    }

    pub fn is_taken(&self, path: &str) -> bool {
        self.owners.contains_key(path)
    }

    /// The assets that got their path.
    pub fn published<'a>(&self, assets: &'a [Asset]) -> impl Iterator<Item = &'a Asset> {
        let owns = |&(index, asset): &(usize, &Asset)| {
            self.owner(&asset.path) == Some(&Owner::Asset(index))
        };
        assets.iter().enumerate().filter(owns).map(|(_, asset)| asset)
    }

    /// The page or the asset whose source is at exactly `path`.
    pub fn by_source(&self, path: &str) -> Option<Target> {
        let asset =
            || matches!(self.owner(path), Some(Owner::Asset(_))).then(|| Target::file(path));
        self.sources.get(path).copied().map(Target::page).or_else(asset)
    }

    /// What a host such as GitHub Pages serves at `path`.
    pub fn by_url(&self, path: &str) -> Option<Target> {
        if path.is_empty() || path.ends_with('/') {
            return self.by_file(&format!("{path}index.html"));
        }
        self.by_file(path)
            .or_else(|| self.by_file(&format!("{path}.html")))
            .or_else(|| self.by_file(&format!("{path}/index.html")))
    }

    /// What the author can only have meant by `path`, although nothing is exactly there: the same
    /// name with another ending, a folder for its index, or another letter case.
    pub fn by_intent(&self, path: &str) -> Option<Target> {
        let path = path.trim_end_matches('/');
        let is_page = url::is_markdown(path) || url::has_extension(path, &["html", "htm"]);
        let mut stem = if is_page { url::split_extension(path).0 } else { path };
        if ["index", "readme"].iter().any(|index| url::file_name(stem).eq_ignore_ascii_case(index))
        {
            stem = url::folder(stem).trim_end_matches('/');
        }
        let endings = [".md", ".html", ".markdown", "/index.md", "/readme.md", "/index.html"];
        let variants = endings
            .iter()
            .map(|ending| format!("{stem}{ending}").trim_start_matches('/').to_owned());
        std::iter::once(path.to_owned()).chain(variants).find_map(|variant| {
            let exact = |path: &str| self.by_source(path).or_else(|| self.by_file(path));
            exact(&variant).or_else(|| exact(self.spellings.get(&variant.to_lowercase())?))
        })
    }

    /// Every source path and output path, for suggestions.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.spellings.values().map(String::as_str)
    }

    fn by_file(&self, path: &str) -> Option<Target> {
        match self.owner(path) {
            Some(Owner::Page(page)) => Some(Target::page(*page)),
            Some(Owner::Redirect(Some(target))) => Some(target.clone()),
            Some(Owner::Asset(_) | Owner::Redirect(None)) => Some(Target::file(path)),
            None => GENERATED.contains(&path).then(|| Target::file(path)),
        }
    }

    /// Follows a path as written, from the file `from`. One that starts with a slash may or may
    /// not have the base path in front.
    pub fn readings(
        baseurl: &str,
        from: &str,
        path: &str,
    ) -> impl Iterator<Item = String> + Clone + use<> {
        let under_base = path
            .strip_prefix(baseurl)
            .filter(|rest| !baseurl.is_empty() && (rest.is_empty() || rest.starts_with('/')));
        under_base
            .and_then(|rest| url::join("", rest))
            .into_iter()
            .chain(url::join(url::folder(from), path))
    }
}
