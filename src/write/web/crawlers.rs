//! The files that speak to hosts, search engines and language models rather than to readers.

use std::cell::LazyCell;
use std::fmt::Write;

use super::NOT_FOUND;
use super::sitemap::{self, Entry, SITEMAP};
use crate::base::diagnostic::Result;
use crate::base::digest::Digest;
use crate::disk::output::{Output, Tree};
use crate::read::{Kind, PageId};
use crate::site::Site;

/// Writes each of them that the site does not have itself. `outline` covers the navigation and all
/// of the pages but their text, and `descriptions` their first sentences.
pub fn write(site: &Site, outline: Digest, descriptions: Digest, output: &Output) -> Result<()> {
    let add = |path: &str, key, make: &dyn Fn() -> String| match site.has_file(path) {
        true => Ok(()),
        false => output.write_keyed(Tree::Online, path, key, || Ok(make())),
    };
    let is_wanted = |path| site.settings.adds_file(path) && !site.has_file(path);
    if is_wanted(SITEMAP) {
        let outline = repeats(site).fold(outline, |key, page| key.and(Digest(page as u128)));
        let files = LazyCell::new(|| sitemaps(site));
        let paths = || Vec::from_iter(files.iter().map(|(path, _)| path.clone()));
        for (index, path) in output.cache.get_or_insert(outline, paths).iter().enumerate() {
            add(path, outline, &|| files[index].1.clone())?;
        }
    }
    if is_wanted("robots.txt") {
        output.write_robots(&robots(site))?;
    }
    add("llms.txt", outline.and(descriptions), &|| llms(site))?;
    // Without this, GitHub Pages builds the site again and drops names that start with `_`.
    add(".nojekyll", Digest::default(), &String::new)
}

/// The full URL of a page, unless it is not to be advertised.
fn address(site: &Site, page: PageId) -> Option<String> {
    let page = &site.pages()[page];
    (page.in_sitemap && page.route.file != NOT_FOUND)
        .then(|| site.settings.absolute_url(&page.route.path))
}

/// The pages of a translation that only repeat their originals.
fn repeats(site: &Site) -> impl Iterator<Item = PageId> {
    (0..site.pages().len()).filter(|&page| site.parsed[page].expanded.is_untranslated())
}

fn sitemaps(site: &Site) -> Vec<(String, String)> {
    let entry = |page: PageId| {
        let modified = sitemap::modified(&site.pages()[page].front_matter);
        Some(Entry { url: address(site, page)?, modified })
    };
    let pages = (0..site.pages().len()).filter(|&id| !site.parsed[id].expanded.is_untranslated());
    let entries = pages.filter_map(entry).collect();
    sitemap::files(entries, |path| site.settings.absolute_url(path))
}

fn robots(site: &Site) -> String {
    let mut text = String::from("User-agent: *\nAllow: /\n");
    if site.settings.adds_file(SITEMAP) {
        _ = writeln!(text, "\nSitemap: {}", site.settings.absolute_url(SITEMAP));
        for name in &site.settings.translations {
            _ = writeln!(text, "Sitemap: {}", site.settings.absolute_url_in(Some(name), SITEMAP));
        }
    }
    text
}

/// The sidebar as Markdown: a section for each part, with each page's first sentence.
fn llms(site: &Site) -> String {
    let mut text = format!("# {}\n", plain(&site.settings.title));
    if let Some(description) = &site.settings.description {
        _ = writeln!(text, "\n> {}", plain(description));
    }
    let nodes = &site.navigation.nodes;
    let mut heading = Some("Pages");
    let mut in_part = false;
    for node in nodes.iter().filter(|node| !node.hidden) {
        // Where the author gave no parts, each branch of the top level is a section.
        if node.kind == Kind::Part || node.parent.is_none() && !in_part && !node.children.is_empty()
        {
            heading = Some(&node.label);
            in_part = node.kind == Kind::Part;
        }
        let Kind::Page(page) = node.kind else { continue };
        let Some(url) = address(site, page) else { continue };
        if let Some(heading) = heading.take() {
            _ = write!(text, "\n## {}\n\n", plain(heading));
        }
        text.extend(["- [", &plain(&node.label), "](", &url, ")"]);
        let given = site.pages()[page].description.as_ref();
        if let Some(description) = given.or(site.facts(page).description.as_ref()) {
            text.extend([": ", &plain(description)]);
        }
        text.push('\n');
    }
    text
}

/// Text that stays on one line of Markdown, and opens no link or tag there.
fn plain(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.trim().chars() {
        if matches!(c, '\\' | '[' | ']' | '<') {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}
