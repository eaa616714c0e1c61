//! What every format yields: pages, assets, redirects and an outline, all as plain data.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Body;
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::digest::Digest;
use crate::base::text::Text;
use crate::base::url::Route;
use crate::base::value::Value;
use crate::disk::input::Input;

/// A page's position in [`Sources::pages`]. It holds only for those sources: what lasts from one
/// build to the next knows a page by its path.
pub type PageId = usize;

/// A site as its author laid it out. Nothing in it names a format.
pub struct Sources {
    /// Changes whenever a process arranges the site anew. It keys only what is kept in memory.
    pub key: Digest,
    /// The real path of the content folder.
    pub folder: PathBuf,
    /// In an order that does not depend on the disk.
    pub pages: Vec<Page>,
    pub assets: Vec<Asset>,
    pub redirects: Vec<Redirect>,
    /// The sidebar, from the top.
    pub outline: Vec<Entry>,
    /// HTML that the format adds to each page's `<head>` and foot, after that of the settings.
    pub head: String,
    pub footer: String,
    pub expander: Box<dyn Expand>,
}

/// Runs a format's directives or template tags.
pub trait Expand: Send + Sync {
    /// The text of a page as Markdown or HTML, with nothing left to expand. It is `None` if that
    /// is `body` as it stands, which then need not be read.
    ///
    /// A fault is reported and the rest of the page is kept.
    fn expand(
        &self,
        id: PageId,
        page: &Page,
        body: &Body,
        input: &Input,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Option<Arc<Text>>>;

    /// As [`expand`](Self::expand), only to see what a page links to. It reports no fault, and a
    /// tag that names a file outside the site gives that file's path.
    fn probe(&self, id: PageId, page: &Page, input: &Input) -> Option<Arc<Text>> {
        self.expand(id, page, &page.body, input, &mut Vec::new()).ok()?
    }

    /// The pages into which a template or a variable may print some text that is `wanted`.
    fn pages_given(&self, _wanted: &dyn Fn(&str) -> bool, _input: &Input) -> Vec<PageId> {
        Vec::new()
    }

    /// What this page has in place of [`Sources::head`] and [`Sources::footer`], if they differ
    /// from page to page.
    fn frame(&self, _id: PageId, _input: &Input, _faults: &mut Vec<Diagnostic>) -> Option<Frame> {
        None
    }
}

/// HTML that a format adds to one page's `<head>` and foot.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Frame {
    pub head: String,
    pub footer: String,
}

/// One page, before its text is expanded.
#[derive(Clone, Debug, Hash)]
pub struct Page {
    /// Its path from the content folder, which is how other pages link to it.
    pub path: String,
    pub file: Arc<Path>,
    /// Whether a hook made it, so that there is no file to edit.
    pub generated: bool,
    pub route: Route,
    /// What followed the front matter when the site was arranged.
    pub body: Body,
    /// Whether the body is HTML rather than Markdown.
    pub is_html: bool,
    /// A map, with the format's defaults applied, or `Nil`.
    pub front_matter: Value,

    /// Plain text. Without one, the page is named after its first heading or else its file.
    pub title: Option<String>,
    /// Replaces the whole of `<title>`.
    pub window_title: Option<String>,
    /// For search engines. Without one, the page's first sentence is used.
    pub description: Option<String>,
    /// Follows the page's title in its parent's list of children.
    pub summary: Option<String>,
    /// When the page was last changed, ready to show.
    pub modified: Option<String>,
    /// Words that should find the page although it may not hold them.
    pub keywords: Vec<String>,

    pub in_search: bool,
    pub in_sitemap: bool,
    /// Whether the page ends with a list of its children.
    pub lists_children: bool,
    /// Whether the page is shown with the sidebar.
    pub has_sidebar: bool,
}

impl Page {
    /// The URL that its front matter gives for link previews, as jekyll-seo-tag reads that.
    pub fn image(&self) -> Option<&str> {
        let image = self.front_matter.get("image");
        image.as_str().or(image.get("path").as_str()).map(str::trim).filter(|url| !url.is_empty())
    }
}

/// A file that is published as it is, or after one conversion.
#[derive(Clone, Debug)]
pub struct Asset {
    /// Its path in the trees.
    pub path: String,
    /// The file that it comes from.
    pub file: Arc<Path>,
    pub content: Content,
}

/// Where an asset's bytes come from.
#[derive(Clone, Debug)]
pub enum Content {
    /// The file, unchanged.
    Copy,
    /// Text that the format made of the file.
    Text(String),
    /// Sass, to be compiled. Its lines are numbered as in the file.
    Sass(String),
    /// The file is a Mermaid diagram, to be drawn as SVG.
    Diagram,
}

/// An old address that leads to a new one.
#[derive(Clone, Debug)]
pub struct Redirect {
    pub from: Route,
    /// Limits the redirect to one fragment of `from`, which may then be a live page.
    pub fragment: Option<String>,
    pub to: Destination,
    /// Where the author asked for it.
    pub origin: Location,
}

/// Where a redirect leads.
#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    Page(PageId),
    /// A URL as written: full, from the site's root, or relative to the old address.
    Url(String),
}

/// One line of the sidebar, with the lines under it.
#[derive(Clone, Debug)]
pub struct Entry {
    pub kind: Kind,
    /// Plain text. A page without one shows its title.
    pub label: Option<String>,
    /// A chapter number, such as `2.1.`.
    pub number: Option<String>,
    /// Keeps it and its children out of the sidebar and the reading order. They still have
    /// breadcrumbs, and stay in their parent's list of children.
    pub hidden: bool,
    pub children: Vec<Entry>,
}

/// What a line of the sidebar is.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Kind {
    Page(PageId),
    /// A place in a page. It takes no turn in the reading order.
    Section {
        page: PageId,
        fragment: String,
    },
    /// A full URL, or a path in the site without a leading slash.
    Link {
        url: String,
        new_tab: bool,
    },
    /// A label that leads nowhere: a folder without an index, or a chapter yet to be written.
    Group,
    /// A title over the entries that follow it. It has no children.
    Part,
    Separator,
}

impl Entry {
    /// A visible entry with no label, number or children.
    pub fn new(kind: Kind) -> Self {
        Self { kind, label: None, number: None, hidden: false, children: Vec::new() }
    }
}

impl Redirect {
    /// A redirect from a path, which may have a fragment, to a URL.
    pub fn to_url(
        from: &str,
        to: &str,
        origin: Location,
        faults: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let (path, fragment) = from
            .split_once('#')
            .map_or((from, None), |(path, fragment)| (path, Some(fragment.into())));
        let from = Route::checked(path, || origin.clone(), faults)?;
        Some(Self { from, fragment, to: Destination::Url(to.into()), origin })
    }
}
