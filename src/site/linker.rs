//! What a link leads to, and how each tree spells that.

use crate::base::url::{self, Parts, Route};
use crate::base::{escape, glob};
use crate::disk::output::Tree;
use crate::project::settings::Settings;
use crate::read::{Page, PageId};

/// What a link leads to.
///
/// It is not `Hash`, because a page's position changes with other pages. See
/// [`Routes::digest`](super::Routes::digest).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Page {
        page: PageId,
        /// Empty, or starting with `?`.
        query: String,
        /// An id, not encoded. It may be one that the page lacks.
        fragment: Option<String>,
    },
    /// Any other file in the site.
    File {
        path: String,
        /// The query and the fragment, as written.
        suffix: String,
    },
    /// A URL that the site does not serve, as written: another host's, an allowed one or a broken
    /// one.
    Elsewhere(String),
}

impl Target {
    pub fn page(page: PageId) -> Self {
        Self::Page { page, query: String::new(), fragment: None }
    }

    pub fn section(page: PageId, id: &str) -> Self {
        Self::Page { page, query: String::new(), fragment: Some(id.into()) }
    }

    pub fn file(path: &str) -> Self {
        Self::File { path: path.into(), suffix: String::new() }
    }

    /// Adds the query and the fragment of a URL, where this has none of its own.
    pub(super) fn with(mut self, parts: Parts) -> Self {
        match &mut self {
            Self::Page { query, fragment, .. } => {
                if query.is_empty() {
                    query.push_str(parts.query);
                }
                if fragment.is_none() {
                    *fragment = parts
                        .fragment
                        .map(|written| url::composed(&url::decode(written)).into_owned());
                }
            }
            Self::File { suffix: url, .. } | Self::Elsewhere(url) => {
                if !url.contains(['?', '#']) {
                    url.push_str(parts.query);
                }
                if let Some(fragment) = parts.fragment.filter(|_| !url.contains('#')) {
                    url.extend(["#", fragment]);
                }
            }
        }
        self
    }
}

/// A way of spelling URLs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edition {
    /// Relative, with permalinks as they were written.
    Online,
    /// Relative, and always naming a file.
    Offline,
    /// From the host's root, for a page that is served at any path, as `404.html` is.
    Rooted,
    /// With the site's origin, if it has one, for use outside the site.
    Absolute,
    /// From the book to the website or, if its address is not known, to a tree beside the book.
    Book,
}

/// Writes URLs for one page of one tree.
#[derive(Clone, Copy)]
pub struct Linker<'a> {
    pub(super) settings: &'a Settings,
    pub(super) pages: &'a [Page],
    pub(super) edition: Edition,
    pub(super) from: &'a Route,
}

impl Linker<'_> {
    /// The URL of `target`, not yet escaped for HTML.
    pub fn url(&self, target: &Target) -> String {
        let mut url = String::with_capacity(64);
        self.push(&mut url, target);
        url
    }

    /// Appends the URL of `target`, ready to stand in a quoted attribute.
    pub fn push_html(&self, out: &mut String, target: &Target) {
        match target {
            // Nearly every link is one of these, and an encoded path needs no escaping.
            Target::Page { query, .. } if query.is_empty() && self.is_relative() => {
                self.push(out, target)
            }
            _ => escape::push_html(out, &self.url(target)),
        }
    }

    fn is_relative(&self) -> bool {
        self.edition == Edition::Online
            || self.edition == Edition::Offline && self.settings.offline_exclude.is_empty()
    }

    fn is_away(&self) -> bool {
        matches!(self.edition, Edition::Absolute | Edition::Book)
    }

    fn push(&self, url: &mut String, target: &Target) {
        match target {
            Target::Page { page, query, fragment } => {
                let route = &self.pages[*page].route;
                let stays = fragment.is_some() && route.file == self.from.file && !self.is_away();
                if !(stays && query.is_empty()) {
                    self.push_path(url, &route.path, &route.file);
                }
                url.push_str(query);
                if let Some(fragment) = fragment {
                    url.extend(["#", &url::encode_fragment(fragment)]);
                }
            }
            Target::File { path, suffix } => {
                self.push_path(url, &Route::from_file(path).path, path);
                url.push_str(suffix);
            }
            Target::Elsewhere(written) => self.push_foreign(url, written),
        }
    }

    fn push_path(&self, url: &mut String, path: &str, file: &str) {
        match self.edition {
            Edition::Online => url::push_relative(url, &self.from.file, path),
            Edition::Offline if is_offline(self.settings, file) => {
                url::push_relative(url, &self.from.file, file)
            }
            Edition::Rooted => {
                url.extend([&*url::encode(&self.settings.baseurl), "/", &url::encode(path)])
            }
            Edition::Book if self.settings.url.is_empty() => {
                let (tree, path) = match self.settings.offline && is_offline(self.settings, file) {
                    true => (Tree::Offline, file),
                    false => (Tree::Online, path),
                };
                let variant = &self.settings.variant;
                let path = variant.folder() + path;
                url.extend([&variant.way_out(), "../", tree.folder(), "/", &url::encode(&path)]);
            }
            Edition::Offline | Edition::Absolute | Edition::Book => {
                url.push_str(&self.settings.absolute_url(path))
            }
        }
    }

    /// Away from the host, a path that something else serves there needs the host's name.
    fn push_foreign(&self, url: &mut String, written: &str) {
        let is_away = self.is_away() || self.edition == Edition::Offline;
        if is_away && written.starts_with("//") {
            url.push_str("https:");
        } else if is_away
            && !self.settings.url.is_empty()
            && !url::is_external(written)
            && !written.starts_with('#')
        {
            let here = format!("{}/{}", self.settings.baseurl, url::folder(&self.from.file));
            let path = url::split(written).path;
            if let Some(joined) = url::join(&url::encode(&here), path) {
                return url.extend([&self.settings.url, "/", &joined, &written[path.len()..]]);
            }
        }
        url.push_str(written);
    }
}

/// Whether `_site-offline/` has a copy of the file at `path`. Those that speak to hosts and
/// crawlers mean nothing on a disk.
pub fn is_offline(settings: &Settings, path: &str) -> bool {
    !matches!(path, "CNAME" | ".nojekyll" | "robots.txt" | "sitemap.xml" | "llms.txt")
        && !settings.offline_exclude.iter().any(|pattern| glob::matches(pattern, path))
}
