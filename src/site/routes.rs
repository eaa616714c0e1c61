//! Who lives at which path, and the one look-up by which every URL finds them.
//!
//! Authors link by source path, as GitHub would read it, or by URL, as a browser would. Both are
//! tried, the exact readings before the forgiving ones.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::redirects::{self, Fragments, Stub};
use super::{CONTENTS, Target, navigation};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::base::url::{self, Parts};
use crate::project::settings::Settings;
use crate::read::{PageId, Sources};

/// What a path in the trees belongs to.
#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    Page(PageId),
    Asset,
    /// With where it finally leads, once that is known.
    Redirect(Option<Target>),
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
}

/// The table of paths. It depends on no page's text.
pub struct Routes {
    /// The positions of the sources' assets that got their path.
    pub(super) assets: Vec<usize>,
    /// The pages that only lead onward, by their paths.
    pub stubs: Vec<Stub>,
    /// The page that is also written as `index.html`, because nothing else is.
    pub stand_in_home: Option<PageId>,
    /// The fragments of live pages that now lead elsewhere.
    moved: HashMap<PageId, Fragments>,
    owners: HashMap<String, Owner>,
    /// Pages by their source paths.
    by_path: HashMap<String, PageId>,
    /// Each path of `owners` and `by_path` that has capitals, by its lower-case form.
    spellings: HashMap<String, String>,
    /// By page: a digest of its route.
    digests: Vec<Digest>,
    settings: Arc<Settings>,
}

impl Routes {
    /// Fails if two pages share a path. Anything else that is wrong goes to `faults`.
    pub fn new(
        settings: Arc<Settings>,
        sources: &Sources,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let (pages, size) = (&sources.pages, sources.pages.len() + sources.assets.len());
        let mut routes = Self {
            assets: Vec::new(),
            stubs: Vec::new(),
            stand_in_home: None,
            moved: HashMap::new(),
            owners: HashMap::with_capacity(size),
            by_path: pages.iter().enumerate().map(|(id, page)| (page.path.clone(), id)).collect(),
            spellings: HashMap::new(),
            digests: pages.iter().map(|page| Digest::of(&page.route)).collect(),
            settings,
        };
        routes.place_pages(sources, faults)?;
        routes.place_assets(sources, faults);
        for page in pages {
            routes.note_spelling(&page.path);
        }
        let first = navigation::first_page(&sources.outline).or((!pages.is_empty()).then_some(0));
        routes.stand_in_home = first.filter(|&page| routes.claim_home(page, sources));
        let settings = routes.settings.clone();
        (routes.stubs, routes.moved) = redirects::settle(&settings, sources, &mut routes, faults);
        routes.stubs.sort_unstable_by(|a, b| a.route.file.cmp(&b.route.file));
        Ok(routes)
    }

    /// What `path`, which is decoded and has no query, leads to from where it is written.
    pub fn find(&self, from: Origin, path: &str) -> Option<Target> {
        let readings = |from: &str| self.readings(from, path);
        let included = || from.included.into_iter().flat_map(readings);
        let all = || readings(from.source).chain(readings(from.file)).chain(included());
        (readings(from.source).find_map(|path| self.by_source(&path)))
            .or_else(|| readings(from.file).find_map(|path| self.by_url(&path)))
            .or_else(|| included().find_map(|path| self.by_source(&path)))
            .or_else(|| all().find_map(|path| self.by_intent(&path)))
    }

    /// What a URL in the settings or in a template leads to: a full URL, or a path from the root.
    ///
    /// A path that the site does not know is taken for a file, such as one of the theme's.
    pub fn target(&self, written: &str) -> Target {
        if url::is_external(written) || written.starts_with('#') {
            return Target::Elsewhere(written.into());
        }
        // A file's name may hold what has another meaning in a URL.
        if written.contains(['#', '%', '?']) && self.is_taken(written) {
            return Target::file(written);
        }
        let parts = url::split(written);
        let path = url::decode(parts.path);
        let found = self.find(Origin::ROOT, &url::composed(&path));
        found.unwrap_or_else(|| Target::file(path.trim_start_matches('/'))).with(parts)
    }

    /// What a full URL leads to, if it is one of this very site. That should work offline too.
    pub(super) fn by_full_url(&self, written: &str) -> Option<Target> {
        // In a translation, a link to the original stays in the language.
        let (origin, baseurl) = (&self.settings.url, self.settings.original_baseurl());
        let rest =
            written.strip_prefix(origin).filter(|_| !origin.is_empty())?.strip_prefix(baseurl)?;
        let parts = url::split(rest);
        let path =
            url::decode(if parts.path.is_empty() { "" } else { parts.path.strip_prefix('/')? });
        Some(self.by_url(&path)?.with(parts))
    }

    /// Where a link really leads, if `target` is a redirect that depends on the link's fragment.
    pub(super) fn through_stub(&self, target: Target, link: Parts) -> Target {
        let Target::File { path, .. } = &target else { return target };
        let Ok(index) = self.stubs.binary_search_by(|stub| stub.route.file.cmp(path)) else {
            return target;
        };
        let stub = &self.stubs[index];
        match (redirects::moved_to(&stub.fragments, link), &stub.target) {
            (Some(moved), _) => moved.clone(),
            (None, Target::Elsewhere(_)) => target,
            (None, onward) => onward.clone().with(link),
        }
    }

    /// The fragments of a live page that now lead elsewhere.
    pub fn moved(&self, page: PageId) -> &[(String, Target)] {
        self.moved.get(&page).map_or(&[], Vec::as_slice)
    }

    /// Covers the URL of `target` in any tree. A page counts by its route, not by its position.
    pub fn digest(&self, target: &Target) -> Digest {
        match target {
            Target::Page { page, query, fragment: None } if query.is_empty() => self.digests[*page],
            Target::Page { page, query, fragment } => {
                self.digests[*page].and(Digest::of(&(query, fragment)))
            }
            Target::File { path, suffix } => Digest::of(&(path, suffix)),
            Target::Elsewhere(url) => Digest::of_bytes(url.as_bytes()),
        }
    }

    /// Covers what any URL leads to.
    pub fn whole_digest(&self) -> Digest {
        let entry = |path: &String| {
            let target = self.find(Origin::ROOT, path).map(|target| self.digest(&target));
            Digest::of(&(path, target)).0
        };
        Digest(self.owners.keys().chain(self.by_path.keys()).map(entry).fold(0, u128::wrapping_add))
    }

    /// Whether the site has its own file at `path`.
    pub fn is_taken(&self, path: &str) -> bool {
        self.owners.contains_key(path)
    }

    /// Whether a host would find something at `path`, be it the site's own or generated.
    pub fn serves(&self, path: &str) -> bool {
        self.by_url(path).is_some()
    }

    fn place_pages(&mut self, sources: &Sources, faults: &mut Vec<Diagnostic>) -> Result<()> {
        let mut clashes = Vec::new();
        for (id, page) in sources.pages.iter().enumerate() {
            if let Err(Owner::Page(first)) =
                self.claim(&page.route.file, Owner::Page(id), &page.file, faults)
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
                faults.push(
                    Diagnostic::warning(message)
                        .in_file(&asset.file)
                        .hint("rename it or remove it"),
                );
            }
        }
    }

    /// Gives `path` to `owner`, or says who has it.
    pub(super) fn claim(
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

    /// Returns `path` in lower case.
    fn note_spelling<'a>(&mut self, path: &'a str) -> Cow<'a, str> {
        if !path.chars().any(char::is_uppercase) {
            return path.into();
        }
        let lower = path.to_lowercase();
        self.spellings.entry(lower.clone()).or_insert_with(|| path.into());
        lower.into()
    }

    /// Lets `page` be `index.html` too, if that is free. Says whether it was.
    fn claim_home(&mut self, page: PageId, sources: &Sources) -> bool {
        let is_redirected = sources
            .redirects
            .iter()
            .any(|redirect| redirect.from.file == "index.html" && redirect.fragment.is_none());
        !is_redirected
            && self.claim("index.html", Owner::Page(page), Path::new(""), &mut Vec::new()).is_ok()
    }

    pub(super) fn owner(&self, path: &str) -> Option<&Owner> {
        self.owners.get(path)
    }

    /// Says where the redirect at `path` finally leads.
    pub(super) fn settle(&mut self, path: &str, target: Target) {
        self.owners.insert(path.into(), Owner::Redirect(Some(target)));
    }

    /// The page or the asset whose source is at exactly `path`.
    fn by_source(&self, path: &str) -> Option<Target> {
        let asset = || matches!(self.owner(path), Some(Owner::Asset)).then(|| Target::file(path));
        self.by_path.get(path).copied().map(Target::page).or_else(asset)
    }

    /// What a host such as GitHub Pages serves at `path`.
    fn by_url(&self, path: &str) -> Option<Target> {
        if path.is_empty() || path.ends_with('/') {
            return self.by_file(&format!("{path}index.html"));
        }
        self.by_file(path)
            .or_else(|| self.by_file(&format!("{path}.html")))
            .or_else(|| self.by_file(&format!("{path}/index.html")))
    }

    /// What the author can only have meant by `path`, although nothing is exactly there: the same
    /// name with another ending, a folder for its index, or another letter case.
    fn by_intent(&self, path: &str) -> Option<Target> {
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
            let lower = variant.to_lowercase();
            exact(&variant).or_else(|| exact(&lower)).or_else(|| exact(self.spellings.get(&lower)?))
        })
    }

    /// Every source path and output path, for suggestions.
    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.owners.keys().chain(self.by_path.keys()).map(String::as_str)
    }

    fn by_file(&self, path: &str) -> Option<Target> {
        match self.owner(path) {
            Some(Owner::Page(page)) => Some(Target::page(*page)),
            Some(Owner::Redirect(Some(target))) => Some(target.clone()),
            Some(Owner::Asset | Owner::Redirect(None)) => Some(Target::file(path)),
            None => (path == CONTENTS || self.settings.adds_file(path)).then(|| Target::file(path)),
        }
    }

    /// Follows a path as written, from the file `from`. One that starts with a slash may or may
    /// not have the base path in front.
    pub(super) fn readings(&self, from: &str, path: &str) -> impl Iterator<Item = String> + use<> {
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
}
