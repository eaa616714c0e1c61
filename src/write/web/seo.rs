//! What a page's front matter says to search engines and link previews.
//!
//! The keys are those of jekyll-seo-tag, and count in every format.

use crate::base::diagnostic::Diagnostic;
use crate::base::url;
use crate::read::{Origin, Page};
use crate::site::{Edition, Site};

/// The language that a page gives as `lang`.
pub fn language(page: &Page) -> Option<String> {
    let written = page.front_matter.get("lang");
    // YAML 1.1 reads the tag for Norwegian as false.
    let tag = if written.as_bool() == Some(false) { "no" } else { written.as_str()?.trim() };
    Some(tag.replace('_', "-")).filter(|tag| !tag.is_empty())
}

/// The URL that a page gives as `canonical_url`.
pub fn canonical(site: &Site, page: &Page) -> Option<String> {
    let written = page.front_matter.get("canonical_url").as_str()?.trim();
    address(site, page, Some(written).filter(|written| !written.is_empty())?)
}

/// The URL of the picture that a page gives for link previews.
pub fn image(site: &Site, page: &Page) -> Option<String> {
    address(site, page, page.image()?)
}

/// A note for each picture that pages give for previews and that the site lacks. It is no warning,
/// because a site's own layout may put a folder in front of that value.
pub fn missing_images(site: &Site) -> impl Iterator<Item = Diagnostic> {
    let mut seen = foldhash::HashSet::default();
    site.pages().iter().filter_map(move |page| {
        let written = page.image().filter(|written| !url::is_external(written))?;
        let is_missing = site.routes.follow(Origin::page(page), written).is_none()
            && !site.settings.allows_link(written);
        (is_missing && seen.insert(written)).then(|| {
            Diagnostic::note(format!("the `image` for previews, `{written}`, is not in the site"))
                .in_file(&page.file)
                .hint("give its path from this page, or from the root with a `/` in front")
        })
    })
}

/// A URL as it must be given outside the site.
fn address(site: &Site, page: &Page, written: &str) -> Option<String> {
    if url::is_external(written) {
        return Some(written.into());
    }
    // As Jekyll does, take a path that the site lacks from the page's own address.
    let unknown = || {
        let path = url::join(url::folder(&url::encode(&page.route.file)), written)?;
        Some(site.target(&format!("/{path}")))
    };
    let target = site.routes.follow(Origin::page(page), written).or_else(unknown)?;
    Some(site.linker(Edition::Absolute, &page.route).url(&target))
}
