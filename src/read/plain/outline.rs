//! Makes the sidebar from the folder tree.
//!
//! A folder is represented by its index, or by a page of the same name beside it. A page that
//! names a `parent` moves under the page with that title.

use std::cmp::Ordering;

use foldhash::HashMap;

use crate::base::diagnostic::Diagnostic;
use crate::base::{limits, url};
use crate::read::hierarchy::{self, Member};
use crate::read::{Entry, Kind, Manuscript, Page, name};

/// A page, or a folder that has none. The pages come first, so a page's id is also its row's.
struct Row<'a> {
    /// The file or folder that it is sorted by.
    name: &'a str,
    parent: Option<usize>,
    order: Option<f64>,
    /// Taken when the row is put into the outline.
    entry: Option<Entry>,
}

pub fn outline(
    pages: &[Page],
    manuscripts: &[&Manuscript],
    faults: &mut Vec<Diagnostic>,
) -> Vec<Entry> {
    let mut rows = by_folder(pages);
    if pages.iter().any(|page| !page.front_matter.get("parent").is_nil()) {
        adopt_by_title(&mut rows, pages, manuscripts, faults);
    }
    let mut children = HashMap::<_, Vec<_>>::default();
    for (id, row) in rows.iter().enumerate() {
        children.entry(row.parent).or_default().push(id);
    }
    for (parent, siblings) in &mut children {
        siblings.sort_by(|&a, &b| compare(&rows[a], &rows[b]));
        let page = parent.and_then(|parent| pages.get(parent));
        if page.is_some_and(|page| hierarchy::reverses_children(&page.front_matter)) {
            siblings.reverse();
        }
    }

    let mut outline = entries(None, &mut rows, &children, 0);
    for (row, manuscript) in rows.iter_mut().zip(manuscripts) {
        if let Some(stranded) = row.entry.take() {
            let fault =
                Diagnostic::error("this page's parents lead round in a circle, or nest too deep");
            faults.push(
                fault
                    .at(manuscript.locate("parent"))
                    .hint("give it, or a page above it, another `parent`"),
            );
            outline.push(stranded);
        }
    }
    outline
}

fn by_folder(pages: &[Page]) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    // The row that stands for each folder, by the folder's path without its final slash.
    let mut folders = HashMap::default();
    let mut places = Vec::new();
    for (id, page) in pages.iter().enumerate() {
        let is_index = name::is_index(&page.path)
            && folders
                .get(parent(&page.path))
                .is_none_or(|&other: &usize| !name::is_index(&pages[other].path));
        let place = if is_index { parent(&page.path) } else { url::split_extension(&page.path).0 };
        if is_index || !folders.contains_key(place) {
            folders.insert(place, id);
        }
        let name = url::file_name(place);
        let hidden = hierarchy::is_excluded(&page.front_matter) || page.route.file == "404.html";
        let order = page
            .front_matter
            .get("nav_order")
            .to_text()
            .and_then(|order| order.trim().parse().ok());
        let order = order.or(if place.is_empty() { Some(f64::NEG_INFINITY) } else { number(name) });
        rows.push(Row {
            name,
            parent: None,
            order,
            entry: Some(Entry { hidden, ..Entry::new(Kind::Page(id)) }),
        });
        places.push(place);
    }
    // Folders without a page join the list as they are met.
    let mut id = 0;
    while let Some(folder) = places.get(id).map(|place| parent(place)) {
        if !folder.is_empty() {
            rows[id].parent = Some(*folders.entry(folder).or_insert_with(|| {
                let (name, label) = (url::file_name(folder), name::label(&format!("{folder}/")));
                rows.push(Row {
                    name,
                    parent: None,
                    order: number(name),
                    entry: Some(Entry { label: Some(label), ..Entry::new(Kind::Group) }),
                });
                places.push(folder);
                rows.len() - 1
            }));
        }
        id += 1;
    }
    rows
}

fn adopt_by_title(
    rows: &mut [Row],
    pages: &[Page],
    manuscripts: &[&Manuscript],
    faults: &mut Vec<Diagnostic>,
) {
    let title = |(page, manuscript): (&Page, &&Manuscript)| {
        let given = page.title.as_ref().or(manuscript.gist.heading.as_ref());
        given.cloned().unwrap_or_else(|| name::label(&page.path))
    };
    let titles: Vec<_> = pages.iter().zip(manuscripts).map(title).collect();
    let member = |id: usize| Member {
        id,
        title: &titles[id],
        front_matter: &pages[id].front_matter,
        manuscript: manuscripts[id],
    };
    let members: Vec<_> = (0..pages.len()).map(member).collect();
    let (mut open, strays) = hierarchy::outline(&members, false, faults);
    open.extend(strays);
    while let Some(entry) = open.pop() {
        for child in entry.children {
            if let (Kind::Page(parent), Kind::Page(id)) = (&entry.kind, &child.kind) {
                rows[*id].parent = Some(*parent);
            }
            open.push(child);
        }
    }
}

fn entries(
    parent: Option<usize>,
    rows: &mut [Row],
    children: &HashMap<Option<usize>, Vec<usize>>,
    depth: usize,
) -> Vec<Entry> {
    let siblings = children.get(&parent).filter(|_| depth < limits::NESTING).into_iter().flatten();
    let built = siblings.filter_map(|&id| {
        Some(Entry {
            children: entries(Some(id), rows, children, depth + 1),
            ..rows[id].entry.take()?
        })
    });
    built.filter(|entry| entry.kind != Kind::Group || !entry.children.is_empty()).collect()
}

/// The folder above `path`, without a final slash.
fn parent(path: &str) -> &str {
    url::folder(path).trim_end_matches('/')
}

fn number(name: &str) -> Option<f64> {
    name::split_number(name).0.map(|number| number as f64)
}

/// Numbered entries first, and the rest by name, with `step-2` before `step-10`.
fn compare(a: &Row, b: &Row) -> Ordering {
    fn runs(name: &str) -> impl Iterator<Item = (Option<u128>, Vec<u8>)> {
        let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        runs.map(|run| {
            (str::from_utf8(run).ok().and_then(|run| run.parse().ok()), run.to_ascii_lowercase())
        })
    }
    let order = |row: &Row| row.order.unwrap_or(f64::INFINITY);
    order(a).total_cmp(&order(b)).then_with(|| runs(a.name).cmp(runs(b.name)))
}
