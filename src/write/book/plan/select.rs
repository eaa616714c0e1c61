//! Finds the pages that an entry selects, and puts them in order.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::{By, Entry, Selector};
use crate::base::diagnostic::Diagnostic;
use crate::base::url;
use crate::read::PageId;
use crate::site::{Site, Target};

/// The names by which a plan can select each page.
pub struct Catalogue<'a> {
    site: &'a Site,
    /// By page, with a leading slash.
    permalinks: Vec<String>,
    nav_paths: Vec<String>,
}

impl<'a> Catalogue<'a> {
    pub fn new(site: &'a Site) -> Self {
        let permalinks = site.pages().iter().map(|page| format!("/{}", page.route.path)).collect();
        let nav_paths = (0..site.pages().len()).map(|page| nav_path(site, page)).collect();
        Self { site, permalinks, nav_paths }
    }

    pub fn permalink(&self, page: PageId) -> &str {
        &self.permalinks[page]
    }

    /// Whether other pages can lie under this one.
    pub fn is_index(&self, page: PageId) -> bool {
        self.permalinks[page].ends_with('/')
    }

    /// The pages of all of an entry's selectors, each once. One that selects none is reported.
    pub fn select(&self, entry: &Entry, faults: &mut Vec<Diagnostic>) -> Vec<PageId> {
        let mut pages = Vec::new();
        for selector in &entry.selectors {
            let (length, text) = (pages.len(), url::composed(&selector.text));
            let selects =
                |name: &str| if entry.no_descent { name == text } else { name.contains(&*text) };
            let names = self.names(selector);
            pages.extend((0..names.len()).filter(|&page| selects(&names[page])));
            if pages.len() == length {
                pages.extend(self.find(selector, faults));
            }
        }
        pages.sort_unstable();
        pages.dedup();
        pages
    }

    /// The one page that has this URL or source path.
    pub fn page(&self, selector: &Selector) -> Option<PageId> {
        match self.site.target(&url::encode(&selector.text)) {
            Target::Page { page, .. } if selector.by == By::Permalink => Some(page),
            _ => None,
        }
    }

    /// As [`page`](Self::page), and reports if there is none.
    pub fn find(&self, selector: &Selector, faults: &mut Vec<Diagnostic>) -> Option<PageId> {
        /// Each suggestion costs a look at every page.
        const SUGGESTIONS: usize = 100;

        if let Some(page) = self.page(selector) {
            return Some(page);
        }
        let Selector { text, by, origin } = selector;
        let hint = match by {
            By::Permalink => "write the page's URL from the site's root, such as `/guide/`",
            By::NavPath => {
                "write the titles of the page's parent and of the page, with `/` between"
            }
        };
        let fault = Diagnostic::warning(format!("no page matches `{text}`")).at(origin.clone());
        let names = if faults.len() < SUGGESTIONS { self.names(selector) } else { &[] };
        faults.push(fault.hint(hint).suggest(text, names.iter().map(String::as_str)));
        None
    }

    /// Groups pages under the nearest index among them, and sorts the groups and their members.
    pub fn sort(&self, pages: &mut [PageId]) {
        let indexes = pages.iter().copied().filter(|&page| self.is_index(page));
        let indexes: HashMap<_, _> = indexes.map(|page| (self.permalink(page), page)).collect();
        pages.sort_by_cached_key(|&page| {
            let permalink = self.permalink(page);
            let mut folders = permalink.rmatch_indices('/').map(|(slash, _)| &permalink[..=slash]);
            let first = folders.find_map(|folder| indexes.get(folder).copied()).unwrap_or(page);
            (Order::of(self.site, first), page != first, Order::of(self.site, page))
        });
    }

    fn names(&self, selector: &Selector) -> &[String] {
        match selector.by {
            By::Permalink => &self.permalinks,
            By::NavPath => &self.nav_paths,
        }
    }
}

/// The parents that a page declares, or else those that the sidebar gives it, and then its title.
fn nav_path(site: &Site, page: PageId) -> String {
    let (front_matter, navigation) = (&site.pages()[page].front_matter, &site.navigation);
    let declared = ["grand_parent", "parent"].map(|key| front_matter.get(key).to_text());
    let mut titles: Vec<_> = declared.into_iter().flatten().collect();
    if titles.is_empty()
        && let Some(node) = navigation.node(page)
    {
        let ancestors = navigation.ancestors(node);
        let nearest = &ancestors[ancestors.len().saturating_sub(2)..];
        titles.extend(nearest.iter().map(|&node| navigation.nodes[node].label.clone()));
    }
    titles.push(site.title(page).into());
    titles.join("/")
}

/// A page's place among its siblings.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Order {
    nav_order: NavOrder,
    /// In lower case. Pages whose front matter has none keep the order of the sidebar.
    title: Option<String>,
    node: usize,
    page: PageId,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum NavOrder {
    Number(Number),
    Text(String),
    Missing,
}

impl Order {
    fn of(site: &Site, page: PageId) -> Self {
        let front_matter = &site.pages()[page].front_matter;
        let written = front_matter.get("nav_order");
        let nav_order = match (written.as_number(), written.to_text()) {
            (Some(number), _) => NavOrder::Number(Number(number)),
            (_, Some(text)) => NavOrder::Text(text),
            _ => NavOrder::Missing,
        };
        let title = front_matter.get("title").to_text().map(|title| title.to_lowercase());
        Self { nav_order, title, node: site.navigation.node(page).unwrap_or(usize::MAX), page }
    }
}

/// A float that can be sorted.
#[derive(PartialEq)]
struct Number(f64);

impl Eq for Number {}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}
