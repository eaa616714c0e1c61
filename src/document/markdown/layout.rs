//! Tells what a site's layout has put around a page from the page itself.

use std::ops::Range;

use crate::document::tree::Element;

/// Whether `element` opens in one of the parts of the text that are the `layout`'s.
pub fn is_from_layout(element: &Element, layout: &[Range<usize>]) -> bool {
    let next = layout.partition_point(|part| part.end <= element.offset);
    layout.get(next).is_some_and(|part| part.contains(&element.offset))
}

/// Hides each `<nav>` of the layout that only leads to places in the page, since the frame and the
/// book have an outline of their own. It stays in the tree for the site's scripts to find.
pub fn hide_outlines(root: &mut Element, layout: &[Range<usize>]) {
    if layout.is_empty() {
        return;
    }
    root.visit_mut(&mut |nav| {
        if nav.tag != "nav" || !is_from_layout(nav, layout) {
            return;
        }
        let (mut stays, mut leaves) = (false, false);
        nav.visit_mut(&mut |link| match link.attributes.get("href") {
            Some(url) if url.starts_with('#') => stays = true,
            Some(_) => leaves = true,
            None => {}
        });
        if stays && !leaves {
            nav.attributes.set("hidden", "");
            // This keeps it out of search.
            nav.attributes.set("class", "toc");
        }
    });
}
