//! Lays out the sidebar: the pages, then the external links, then each collection.

use super::config::Config;
use super::hierarchy::{self, Member};
use super::item::{Item, Role};
use super::settings::site_url;
use crate::diagnostic::Diagnostic;
use crate::source::{Entry, Kind, PageId};
use crate::value::Value;

/// The outline of `items`. `page_ids` has the id of each that is a page.
pub fn outline(
    config: &Config,
    items: &[Item],
    page_ids: &[Option<PageId>],
    faults: &mut Vec<Diagnostic>,
) -> Vec<Entry> {
    let titles: Vec<_> =
        items.iter().map(|item| item.front_matter.get("title").to_text()).collect();
    let case_insensitive = config.get("nav_sort").as_str() == Some("case_insensitive");
    // Each collection has its own titles. Until the end, an entry's id is that of its item.
    let arrange = |collection: Option<usize>, faults: &mut Vec<Diagnostic>| {
        let member = |(id, item): (usize, &'_ Item)| {
            let is_listed = item.role != Role::Data
                && item.collection == collection
                && super::item::is_markup(&item.manuscript.path);
            let title =
                titles[id].as_deref().filter(|title| is_listed && !title.trim().is_empty())?;
            Some(Member {
                id,
                title,
                front_matter: &items[id].front_matter,
                manuscript: &items[id].manuscript,
            })
        };
        let members: Vec<_> = items.iter().enumerate().filter_map(member).collect();
        hierarchy::outline_and_strays(&members, case_insensitive, faults)
    };

    let (mut outline, mut strays) = arrange(None, faults);
    let shown = config.get("just_the_docs").get("collections");
    let needs_names = shown.entries().count() > 1 || outline.iter().any(|entry| !entry.hidden);
    outline.extend(
        config.get("nav_external_links").items().iter().filter_map(|link| external(config, link)),
    );
    for (name, options) in shown.entries() {
        let Some(collection) = config.collections.position(name) else { continue };
        let is_on = |key| options.get(key).as_bool() == Some(true);
        if is_on("nav_exclude") {
            let (entries, _) = arrange(Some(collection), &mut Vec::new());
            outline.extend(entries.into_iter().map(|entry| Entry { hidden: true, ..entry }));
            continue;
        }
        let (children, lost) = arrange(Some(collection), faults);
        strays.extend(lost);
        let label = options.get("name").to_text().filter(|_| needs_names && !children.is_empty());
        match label {
            Some(_) if is_on("nav_fold") => {
                outline.push(Entry { label, children, ..Entry::new(Kind::Group) })
            }
            Some(_) => {
                outline.push(Entry { label, ..Entry::new(Kind::Part) });
                outline.extend(children);
            }
            None => outline.extend(children),
        }
    }
    // They would otherwise seem to belong to the last collection.
    if strays.iter().any(|entry| !entry.hidden) && shown.as_map().is_some() {
        outline.push(Entry::new(Kind::Separator));
    }
    outline.extend(strays);
    point_at_pages(&mut outline, items, page_ids);
    outline
}

fn external(config: &Config, link: &Value) -> Option<Entry> {
    let url = site_url(config, link.get("url").as_str()?);
    let new_tab = link
        .get("opens_in_new_tab")
        .as_bool()
        .unwrap_or(config.is_on("nav_external_links_new_tab"));
    let label = link.get("title").to_text().unwrap_or_else(|| url.clone());
    Some(Entry { label: Some(label), ..Entry::new(Kind::Link { url, new_tab }) })
}

/// Replaces each item's id with its page's, or with a link if it is written as something else.
fn point_at_pages(entries: &mut [Entry], items: &[Item], page_ids: &[Option<PageId>]) {
    for entry in entries {
        if let Kind::Page(id) = entry.kind {
            entry.kind = page_ids[id].map(Kind::Page).unwrap_or_else(|| {
                entry.label = items[id].front_matter.get("title").to_text();
                Kind::Link { url: crate::url::encode(&items[id].route.path).into(), new_tab: false }
            });
        }
        point_at_pages(&mut entry.children, items, page_ids);
    }
}
