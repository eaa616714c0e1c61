//! The files that speak to hosts, search engines and language models rather than to readers.

use std::fmt::Write;

use super::NOT_FOUND;
use crate::base::diagnostic::Result;
use crate::base::escape;
use crate::disk::output::{Output, Tree};
use crate::read::{Kind, PageId};
use crate::site::Site;

/// Writes each of them that the site does not have itself.
pub fn write(site: &Site, output: &Output) -> Result<()> {
    let add = |path: &str, make: fn(&Site) -> String| match site.has_file(path) {
        true => Ok(()),
        false => output.write(Tree::Online, path, make(site)),
    };
    add("sitemap.xml", sitemap)?;
    if !site.has_file("robots.txt") {
        output.write_robots(&robots(site))?;
    }
    add("llms.txt", llms)?;
    // Without this, GitHub Pages builds the site again and drops names that start with `_`.
    add(".nojekyll", |_| String::new())
}

/// The full URL of a page, unless it is not to be advertised.
fn address(site: &Site, page: PageId) -> Option<String> {
    let page = &site.pages()[page];
    (page.in_sitemap && page.route.file != NOT_FOUND)
        .then(|| site.settings.absolute_url(&page.route.path))
}

fn sitemap(site: &Site) -> String {
    let mut urls: Vec<_> = (0..site.pages().len()).filter_map(|page| address(site, page)).collect();
    urls.sort_unstable();
    let mut xml = String::from(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n",
    );
    for url in urls {
        xml.extend(["<url><loc>", &escape::html(&url), "</loc></url>\n"]);
    }
    xml + "</urlset>\n"
}

fn robots(site: &Site) -> String {
    format!("User-agent: *\nAllow: /\n\nSitemap: {}\n", site.settings.absolute_url("sitemap.xml"))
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
