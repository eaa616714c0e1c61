//! Lays out the sidebar: the pages, then the external links, then each collection.

use super::config::Config;
use super::item::{self, Item, Role};
use super::settings::site_url;
use crate::base::diagnostic::Diagnostic;
use crate::base::url;
use crate::base::value::Value;
use crate::read::hierarchy::{self, Member};
use crate::read::{Entry, Kind, PageId, name};

/// The outline of `items`. `page_ids` has the id of each that is a page.
pub fn outline(
    config: &Config,
    items: &[Item],
    page_ids: &[Option<PageId>],
    faults: &mut Vec<Diagnostic>,
) -> Vec<Entry> {
    let sidebar = Sidebar::new(config, items);
    let (mut outline, mut strays) = sidebar.entries(None, faults);
    let listed = config.get("just_the_docs").get("collections");
    let needs_names = listed.entries().count() > 1 || outline.iter().any(|entry| !entry.hidden);
    let links = config.get("nav_external_links").items().iter();
    outline.extend(links.filter_map(|link| external(config, link)));

    for (name, options) in listed.entries() {
        let Some(collection) = config.collections.position(name) else { continue };
        let is_on = |key| options.get(key).as_bool() == Some(true);
        if is_on("nav_exclude") {
            let (entries, _) = sidebar.entries(Some(collection), &mut Vec::new());
            outline.extend(entries.into_iter().map(|entry| Entry { hidden: true, ..entry }));
            continue;
        }
        let (children, lost) = sidebar.entries(Some(collection), faults);
        strays.extend(lost);
        let label = options.get("name").to_text().filter(|_| needs_names && !children.is_empty());
        if label.is_some() && is_on("nav_fold") {
            outline.push(Entry { label, children, ..Entry::new(Kind::Group) });
        } else {
            outline.extend(label.is_some().then(|| Entry { label, ..Entry::new(Kind::Part) }));
            outline.extend(children);
        }
    }
    if listed.is_nil() {
        outline.extend((0..config.collections.all.len()).filter_map(|at| sidebar.unlisted(at)));
    } else if strays.iter().any(|entry| !entry.hidden) {
        // They would otherwise seem to belong to the last collection.
        outline.push(Entry::new(Kind::Separator));
    }
    outline.extend(strays);
    sidebar.point_at_pages(&mut outline, page_ids);
    outline
}

fn external(config: &Config, link: &Value) -> Option<Entry> {
    let url = site_url(config, link.get("url").as_str()?);
    let by_default = config.is_on("nav_external_links_new_tab");
    let new_tab = link.get("opens_in_new_tab").as_bool().unwrap_or(by_default);
    let label = link.get("title").to_text().unwrap_or_else(|| url.clone());
    Some(Entry { label: Some(label), ..Entry::new(Kind::Link { url, new_tab }) })
}

/// Makes entries whose ids are those of items, not yet those of pages.
struct Sidebar<'a> {
    config: &'a Config,
    items: &'a [Item],
    /// By item, for those that can be in the sidebar.
    titles: Vec<Option<String>>,
}

impl<'a> Sidebar<'a> {
    fn new(config: &'a Config, items: &'a [Item]) -> Self {
        let title = |item: &Item| {
            let is_page = item.role != Role::Data && item::is_markup(&item.manuscript.path);
            item.manuscript.spell("title", item.front_matter.get("title")).filter(|_| is_page)
        };
        Self { config, items, titles: items.iter().map(title).collect() }
    }

    fn members(&self, collection: Option<usize>) -> impl Iterator<Item = Member<'_>> {
        let items =
            self.items.iter().enumerate().filter(move |(_, item)| item.collection == collection);
        items.filter_map(|(id, Item { front_matter, manuscript, .. })| {
            Some(Member { id, title: self.titles[id].as_deref()?, front_matter, manuscript })
        })
    }

    /// The entries of the pages or of one collection, and apart from them those without a place.
    fn entries(
        &self,
        collection: Option<usize>,
        faults: &mut Vec<Diagnostic>,
    ) -> (Vec<Entry>, Vec<Entry>) {
        let case_insensitive = self.config.get("nav_sort").as_str() == Some("case_insensitive");
        let members: Vec<_> = self.members(collection).collect();
        hierarchy::outline(&members, case_insensitive, faults)
    }

    /// A collection whose documents say where they stand, in a site that lists none for the theme.
    ///
    /// Such a site drew its sidebar with a layout of its own, and would otherwise be left with
    /// none. What that layout took for a fault is unknown, so nothing is reported.
    fn unlisted(&self, collection: usize) -> Option<Entry> {
        let is_arranged = |member: Member| {
            ["parent", "nav_order"].iter().any(|key| !member.front_matter.get(key).is_nil())
        };
        self.members(Some(collection)).any(is_arranged).then(|| {
            let (mut children, strays) = self.entries(Some(collection), &mut Vec::new());
            children.extend(strays);
            let label = name::label(&format!("{}/", self.config.collections.all[collection].name));
            let hidden = children.iter().all(|child| child.hidden);
            Entry { label: Some(label), hidden, children, ..Entry::new(Kind::Group) }
        })
    }

    /// Replaces each item's id with its page's, or with a link if it is written as something else.
    fn point_at_pages(&self, entries: &mut [Entry], page_ids: &[Option<PageId>]) {
        for entry in entries {
            if let Kind::Page(id) = entry.kind {
                entry.kind = page_ids[id].map(Kind::Page).unwrap_or_else(|| {
                    entry.label.clone_from(&self.titles[id]);
                    Kind::Link {
                        url: url::encode(&self.items[id].route.path).into(),
                        new_tab: false,
                    }
                });
            }
            self.point_at_pages(&mut entry.children, page_ids);
        }
    }
}
