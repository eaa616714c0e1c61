//! Makes the sidebar of the summary, and gives each page the title that it has there.

use foldhash::{HashMap, HashSet};

use super::summary::{Item, Target};
use super::{Book, site_path};
use crate::base::diagnostic::{Diagnostic, Location};
use crate::base::url;
use crate::disk::input::Input;
use crate::read::{Entry, Kind, Material, Page, PageId};

/// The entries of `summary`, and then those of the generated pages that it does not list.
pub fn of(
    book: &Book,
    summary: &[Item],
    material: &Material,
    pages: &mut [Page],
    faults: &mut Vec<Diagnostic>,
) -> Vec<Entry> {
    let ids = material.manuscripts.iter().map(|own| own.path.as_str()).zip(0..).collect();
    let (input, placed) = (material.input, HashSet::default());
    let mut placer = Placer { book, input, pages, ids, placed, has_gaps: false, faults };
    let mut outline = placer.entries(summary);
    if placer.has_gaps {
        renumber(&mut outline, "");
    }
    let is_unlisted = |id: &PageId| placer.pages[*id].generated && !placer.placed.contains(id);
    outline
        .extend((0..placer.pages.len()).filter(is_unlisted).map(|id| Entry::new(Kind::Page(id))));
    outline
}

/// Matches the summary's items with the pages that were read.
struct Placer<'a> {
    book: &'a Book,
    input: &'a Input,
    pages: &'a mut [Page],
    ids: HashMap<&'a str, PageId>,
    placed: HashSet<PageId>,
    /// Whether a chapter was left out.
    has_gaps: bool,
    faults: &'a mut Vec<Diagnostic>,
}

impl Placer<'_> {
    fn entries(&mut self, items: &[Item]) -> Vec<Entry> {
        let mut entries = Vec::new();
        for item in items {
            let (kind, children) = (self.kind(item), self.entries(&item.children));
            let Some(kind) = kind else {
                self.has_gaps = true;
                entries.extend(children);
                continue;
            };
            entries.push(Entry {
                kind,
                label: Some(item.label.clone()).filter(|label| !label.is_empty()),
                number: item.number.clone().filter(|_| self.book.config.shows_numbers()),
                hidden: false,
                children,
            });
        }
        entries
    }

    /// `None` for a chapter that is not published, whose title is as private as its text.
    fn kind(&mut self, item: &Item) -> Option<Kind> {
        let (path, fragment) = match &item.target {
            Target::Chapter { path, fragment } => (path, fragment),
            Target::Url(url) => return Some(Kind::Link { url: url.clone(), new_tab: false }),
            Target::Draft => return Some(Kind::Group),
            Target::Part => return Some(Kind::Part),
            Target::Separator => return Some(Kind::Separator),
        };
        let Some(&page) = self.ids.get(&*site_path(path)) else {
            let (src, path) = (&self.book.config.src, path.trim_start_matches('/'));
            if self.input.is_file(&src.join(path)) {
                return None;
            }
            // This is how a summary links to an API's pages, which something else writes.
            if path.ends_with('/') || url::has_extension(url::split(path).path, &["html", "htm"]) {
                return Some(Kind::Link {
                    url: path.trim_start_matches("./").into(),
                    new_tab: false,
                });
            }
            let fault = Diagnostic::error(format!("the chapter `{path}` does not exist"))
                .at(Location::line(&self.book.summary_file, item.line));
            self.faults.push(fault.hint("create the file, or write `[Title]()` for a draft"));
            return Some(Kind::Group);
        };
        let is_first = self.placed.insert(page);
        if is_first && !item.label.is_empty() {
            self.pages[page].title = Some(item.label.clone());
        }
        Some(match fragment {
            Some(fragment) if !is_first => Kind::Section { page, fragment: fragment.clone() },
            _ => Kind::Page(page),
        })
    }
}

/// Closes the gaps in the numbers of `entries`, which stand below the chapter numbered `parent`.
fn renumber(entries: &mut [Entry], parent: &str) {
    for (entry, count) in entries.iter_mut().filter(|entry| entry.number.is_some()).zip(1..) {
        let number = entry.number.insert(format!("{parent}{count}."));
        renumber(&mut entry.children, number);
    }
}
