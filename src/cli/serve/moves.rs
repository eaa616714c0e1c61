//! Remembers the addresses that pages have had, so that an open page follows its source when that
//! is renamed, is given a permalink, or is served under another base path.

use std::sync::Arc;

use crate::base::digest::Digest;
use crate::base::url::{self, Route};
use crate::read::PageId;
use crate::site::Site;

/// The addresses of earlier builds.
#[derive(Default)]
pub struct Moves {
    site: Option<Arc<Site>>,
    bases: Vec<String>,
    gone: Vec<Gone>,
}

/// A page whose address the site no longer has, and what may tell it again.
struct Gone {
    route: Route,
    source: String,
    /// Its content and its title, if no other page shared them.
    key: Option<Digest>,
    title: Option<String>,
}

/// A build that loses more pages than this is no rename, and only its sources tell them again.
const MOST_COMPARED: usize = 256;

impl Moves {
    /// Notes what the last site had and this one lacks.
    pub fn note(&mut self, site: &Arc<Site>) {
        let Some(old) = self.site.replace(site.clone()) else { return };
        if !self.bases.contains(&old.settings.baseurl) {
            self.bases.push(old.settings.baseurl.clone());
        }
        if Arc::ptr_eq(&old.routes, &site.routes) {
            return;
        }
        self.gone.retain(|gone| !site.has_file(&gone.route.file));
        let lost =
            old.pages().iter().enumerate().filter(|(_, page)| !site.has_file(&page.route.file));
        for (count, (id, page)) in lost.enumerate() {
            let is_unique =
                |same: &dyn Fn(PageId) -> bool| count < MOST_COMPARED && only(&old, same).is_some();
            let (key, title) = (old.parsed[id].key, old.title(id));
            self.gone.push(Gone {
                route: page.route.clone(),
                source: page.path.clone(),
                key: is_unique(&|other| old.parsed[other].key == key).then_some(key),
                title: is_unique(&|other| old.title(other) == title).then(|| title.into()),
            });
        }
    }

    /// The URL that has taken the place of the path of a request.
    pub fn follow(&self, request: &str) -> Option<String> {
        let (site, path) = (self.site.as_ref()?, url::decode(request));
        let base = &site.settings.baseurl;
        let mut inners = self.bases.iter().chain([base]).filter_map(|earlier| {
            Route::from_permalink(path.strip_prefix(earlier.as_str())?.strip_prefix('/')?)
        });
        let found = inners.find_map(|route| match site.has_file(&route.file) {
            true => Some(route.path),
            false => Some(site.pages()[self.successor(site, &route)?].route.path.clone()),
        })?;
        let moved = format!("{base}/{found}");
        (moved != path).then(|| url::encode(&moved).to_string())
    }

    fn successor(&self, site: &Site, route: &Route) -> Option<PageId> {
        let gone = self.gone.iter().rfind(|gone| gone.route.file == route.file)?;
        only(site, &|page| site.pages()[page].path == gone.source)
            .or_else(|| only(site, &|page| Some(site.parsed[page].key) == gone.key))
            .or_else(|| only(site, &|page| Some(site.title(page)) == gone.title.as_deref()))
    }
}

/// The page that is `wanted`, if there is just one.
fn only(site: &Site, wanted: &dyn Fn(PageId) -> bool) -> Option<PageId> {
    let mut pages = (0..site.pages().len()).filter(|&page| wanted(page));
    pages.next().filter(|_| pages.next().is_none())
}
