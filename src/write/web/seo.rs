//! What a page's front matter says to search engines and link previews.
//!
//! The keys are those of jekyll-seo-tag, and count in every format.

use crate::base::url;
use crate::read::Page;
use crate::site::Site;

/// The language that a page gives as `lang`.
pub fn language(page: &Page) -> Option<String> {
    let written = page.front_matter.get("lang");
    // YAML 1.1 reads the tag for Norwegian as false.
    let tag = if written.as_bool() == Some(false) { "no" } else { written.as_str()?.trim() };
    Some(tag.replace('_', "-")).filter(|tag| !tag.is_empty())
}

/// The URL that a page gives as `canonical_url`.
pub fn canonical(site: &Site, page: &Page) -> Option<String> {
    address(site, page, page.front_matter.get("canonical_url").as_str()?)
}

/// The URL of the picture that a page gives as `image`, or as `path` under that.
pub fn image(site: &Site, page: &Page) -> Option<String> {
    let image = page.front_matter.get("image");
    address(site, page, image.as_str().or(image.get("path").as_str())?)
}

/// A URL as it must be given outside the site.
fn address(site: &Site, page: &Page, written: &str) -> Option<String> {
    let written = Some(written.trim()).filter(|written| !written.is_empty())?;
    if url::is_external(written) {
        return Some(written.into());
    }
    let (path, suffix) = written.split_at(url::split(written).path.len());
    let from = |file| url::join(url::folder(file), &url::decode(path));
    // Jekyll starts from the page's URL, but a picture usually lies beside the page's source.
    let path =
        from(&page.path).filter(|path| site.has_file(path)).or_else(|| from(&page.route.file));
    Some(site.settings.absolute_url(&path?) + suffix)
}
