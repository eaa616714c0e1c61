//! What links mean in a site with several languages or versions.

use super::{Routes, Site, Target};
use crate::base::url;
use crate::document::Parsed;
use crate::project::settings::Settings;
use crate::read::{Origin, Original, OriginalPage, Page, PageId};

impl Site {
    /// What its translations need to know of it.
    pub fn as_original(&self) -> Original {
        let page = |(id, page): (PageId, &Page)| {
            let headings =
                self.facts(id).headings.iter().map(|h| (h.level, h.id.clone())).collect();
            let (title, front_matter) = (self.title(id).into(), page.front_matter.clone());
            (page.path.clone(), OriginalPage { title, front_matter, headings })
        };
        Original {
            key: self.sources.key,
            pages: self.pages().iter().enumerate().map(page).collect(),
        }
    }

    /// The id that each heading of a page has in the original, where the page lacks that id.
    pub fn original_ids(&self, page: PageId) -> Vec<Option<&str>> {
        let is_free = |id: &&str| !self.facts(page).has_id(id);
        let ids = matching_headings(&self.parsed[page]).iter();
        ids.map(|(_, id)| Some(id.as_str()).filter(is_free)).collect()
    }
}

/// The headings of a page's original, if it has the same ones. Their order is all there is to go by.
fn matching_headings(page: &Parsed) -> &[(u8, String)] {
    let Some(translation) = &page.expanded.translation else { return &[] };
    let levels = page.facts().headings.iter().map(|heading| heading.level);
    let original = &translation.original_headings;
    if original.iter().map(|&(level, _)| level).eq(levels) { original } else { &[] }
}

/// Where a link to the heading `id` of its original leads in a translated page: to the same heading,
/// or else to the top.
pub(super) fn heading(page: &Parsed, id: &str) -> Option<Option<String>> {
    let original = &page.expanded.translation.as_ref()?.original_headings;
    let index = original.iter().position(|(_, original)| original == id)?;
    Some(matching_headings(page).get(index).map(|_| page.facts().headings[index].id.clone()))
}

/// What `path` leads to from `page` if it is in the folder of a language, as `de/index.md` is.
pub(super) fn in_language(
    (settings, routes, pages): (&Settings, &Routes, &[Page]),
    page: &Page,
    path: &str,
) -> Option<Target> {
    let inside = |path: String| {
        let (name, rest) = path.split_once('/').unwrap_or((&path, ""));
        settings.translations.iter().find(|known| *known == name)?;
        let file = match routes.find(Origin::ROOT, rest)? {
            Target::Page { page, .. } => pages[page].route.file.clone(),
            Target::File { path, .. } => path,
            Target::Elsewhere(_) => return None,
        };
        Some(Target::file(&settings.variant.way_to(Some(name), &file)))
    };
    (!settings.translations.is_empty())
        .then(|| routes.readings(&page.path, path).find_map(inside))?
}

/// A relative URL that something else serves, as written in `page`. It was written for the site at
/// the top of the tree.
pub(super) fn from_top(settings: &Settings, page: &Page, written: String) -> Target {
    let way_out = settings.variant.way_out();
    if way_out.is_empty() || written.starts_with('/') {
        return Target::Elsewhere(written);
    }
    let folder = url::folder(&page.route.file);
    let up = "../".repeat(folder.matches('/').count());
    Target::Elsewhere([&up, &way_out, &*url::encode(folder), &written].concat())
}
