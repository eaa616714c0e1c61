//! The finished site as tests and hooks see it.

use std::fmt;
use std::path::Path;

use crate::base::diagnostic::Location;
use crate::document;
use crate::read::{self, PageId};
use crate::site::{Site, Target};

/// A page of a finished site.
#[derive(Clone, Copy)]
pub struct Page<'a> {
    site: &'a Site,
    id: PageId,
}

impl<'a> Page<'a> {
    /// Every page, those in the sidebar first and in its order.
    pub(crate) fn all(site: &'a Site) -> impl Iterator<Item = Self> {
        let others = (0..site.pages().len()).filter(|&id| !site.navigation.is_listed(id));
        site.navigation.order.iter().copied().chain(others).map(move |id| Self { site, id })
    }

    /// Its title, as plain text.
    pub fn title(self) -> &'a str {
        self.site.title(self.id)
    }

    /// Its source's path from the folder of pages, such as `guide/setup.md`.
    pub fn path(self) -> &'a str {
        &self.source().path
    }

    /// Its source on disk. A generated page has a path here, but no file.
    pub fn file(self) -> &'a Path {
        &self.source().file
    }

    /// Its path in `_site/` and `_site-offline/`, such as `guide/setup.html`.
    pub fn output(self) -> &'a str {
        &self.source().route.file
    }

    /// Its address, which starts at the host's root if the site has no `url`.
    pub fn url(self) -> String {
        self.site.settings.absolute_url(&self.source().route.path)
    }

    /// The value of a key in its front matter, if that is text, a number or a truth value.
    pub fn front_matter(self, key: &str) -> Option<String> {
        self.source().front_matter.get(key).to_text()
    }

    /// What a reader sees of it, without markup, with a line ending after each block.
    pub fn text(self) -> &'a str {
        &self.site.document(self.id).text
    }

    /// Its headings, in order.
    pub fn headings(self) -> impl Iterator<Item = Heading<'a>> {
        self.facts().headings.iter().map(|heading| Heading {
            level: heading.level,
            id: &heading.id,
            text: &heading.text,
        })
    }

    /// Whether `#id` leads somewhere in it.
    pub fn has_anchor(self, id: &str) -> bool {
        self.facts().has_id(id)
    }

    /// Its links and images, in order.
    pub fn links(self) -> impl Iterator<Item = Link<'a>> {
        let links = self.facts().links.iter().zip(self.site.targets(self.id));
        links.map(move |(written, target)| Link { page: self, written, target })
    }

    fn source(self) -> &'a read::Page {
        &self.site.pages()[self.id]
    }

    fn facts(self) -> &'a document::Facts {
        self.site.facts(self.id)
    }
}

impl fmt::Debug for Page<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Page").field(&self.path()).finish()
    }
}

/// A heading of a [`Page`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heading<'a> {
    /// From 1 to 6.
    pub level: u8,
    /// What follows the `#` in a link to it.
    pub id: &'a str,
    /// Plain text.
    pub text: &'a str,
}

/// A link or an image in a [`Page`].
#[derive(Clone, Copy, Debug)]
pub struct Link<'a> {
    page: Page<'a>,
    written: &'a document::Link,
    target: &'a Target,
}

impl<'a> Link<'a> {
    /// The URL as the author wrote it.
    pub fn url(self) -> &'a str {
        &self.written.url
    }

    /// Whether the page loads it, as with an image, rather than leads to it.
    pub fn is_embedded(self) -> bool {
        self.written.embedded
    }

    /// The path in `_site/` of the file that it leads to. `None` if it is broken or leaves the
    /// site.
    pub fn target(self) -> Option<&'a str> {
        match self.target {
            Target::Page { page, .. } => Some(Page { id: *page, ..self.page }.output()),
            Target::File { path, .. } => Some(path),
            Target::Elsewhere(_) => None,
        }
    }

    /// Where the author wrote it, which may be in an included file.
    pub fn location(self) -> Location {
        self.page.site.parsed[self.page.id].locate(self.written.offset)
    }
}
