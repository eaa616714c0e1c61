//! Says what each URL finally leads to: the site's [`Paths`], with its redirects followed.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::redirects::{self, Fragments, Stub};
use super::{Target, navigation};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::base::url::{self, Parts};
use crate::project::settings::Settings;
use crate::read::{Origin, Owner, PageId, Paths, Place, Sources};

/// The paths and the redirects of a site. They depend on no page's text.
pub struct Routes {
    pub(super) paths: Paths,
    /// The pages that only lead onward, by their paths.
    pub stubs: Vec<Stub>,
    /// The page that is also written as `index.html`, because nothing else is.
    pub stand_in_home: Option<PageId>,
    /// Where a link leads in place of a stub, by the stub's path.
    pub(super) shortcuts: HashMap<String, Target>,
    /// The fragments of live pages that now lead elsewhere.
    moved: HashMap<PageId, Fragments>,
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
        let mut paths = Paths::new(settings.clone(), sources, faults)?;
        let mut routes = Self {
            stand_in_home: claim_home(&mut paths, sources),
            paths,
            stubs: Vec::new(),
            shortcuts: HashMap::default(),
            moved: HashMap::default(),
            digests: sources.pages.iter().map(|page| Digest::of(&page.route)).collect(),
            settings: settings.clone(),
        };
        (routes.stubs, routes.moved) = redirects::settle(&settings, sources, &mut routes, faults);
        routes.stubs.sort_unstable_by(|a, b| a.route.file.cmp(&b.route.file));
        Ok(routes)
    }

    /// What `path`, which is decoded and has no query, leads to from where it is written.
    pub fn find(&self, from: Origin, path: &str) -> Option<Target> {
        self.paths.find(from, path).map(|place| self.onward(place))
    }

    /// As [`find`](Self::find), for a URL as it is written.
    pub fn follow(&self, from: Origin, written: &str) -> Option<Target> {
        let parts = url::split(written);
        Some(self.find(from, &parts.decoded_path())?.with(parts))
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
        self.follow(Origin::ROOT, written).unwrap_or_else(|| {
            let parts = url::split(written);
            Target::file(url::decode(parts.path).trim_start_matches('/')).with(parts)
        })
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
        Some(self.onward(self.paths.by_url(&path)?).with(parts))
    }

    /// See [`Paths::readings`].
    pub(super) fn readings(&self, from: &str, path: &str) -> impl Iterator<Item = String> + use<> {
        self.paths.readings(from, path)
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
        let entry = |path| {
            let target = self.find(Origin::ROOT, path).map(|target| self.digest(&target));
            Digest::of(&(path, target)).0
        };
        Digest(self.paths.all().map(entry).fold(0, u128::wrapping_add))
    }

    /// Whether the site has its own file at `path`.
    pub fn is_taken(&self, path: &str) -> bool {
        self.paths.owner(path).is_some()
    }

    /// Whether a host would find something at `path`, be it the site's own or generated.
    pub fn serves(&self, path: &str) -> bool {
        self.paths.by_url(path).is_some()
    }

    fn onward(&self, place: Place) -> Target {
        match place {
            Place::Page(page) => Target::page(page),
            Place::File(path) => match self.shortcuts.get(&path) {
                Some(target) => target.clone(),
                None => Target::File { path, suffix: String::new() },
            },
        }
    }
}

/// Lets the first page be `index.html` too, if that is free, and returns it.
fn claim_home(paths: &mut Paths, sources: &Sources) -> Option<PageId> {
    let any = (!sources.pages.is_empty()).then_some(0);
    let first = navigation::first_page(&sources.outline).or(any)?;
    let mut whole_pages = sources.redirects.iter().filter(|redirect| redirect.fragment.is_none());
    let is_free = !whole_pages.any(|redirect| redirect.from.file == "index.html")
        && paths.claim("index.html", Owner::Page(first), Path::new(""), &mut Vec::new()).is_ok();
    is_free.then_some(first)
}
