//! Makes the URLs in a site's own CSS and HTML work under a base path and from a disk.
//!
//! Only a URL that leads to something in the site is touched, and only its path. Everything else
//! keeps its bytes.

use std::ops::Range;

use super::editions;
use crate::base::diagnostic::Result;
use crate::base::digest::Digest;
use crate::base::url::{self, Route};
use crate::disk::output::Output;
use crate::document::urls;
use crate::read::Origin;
use crate::site::{Edition, Linker, Routes, Site, Target};

/// Where the path of a URL stands in a file, and that path as written.
pub type Reference = (Range<usize>, String);

/// Whether a URL is followed from the folder of the file that holds it.
pub fn is_relative(written: &str) -> bool {
    !url::is_external(written) && !written.starts_with(['/', '#', '?'])
}

/// Whether the file at `path` can hold URLs to rebase.
pub fn applies_to(path: &str) -> bool {
    url::has_extension(path, &["css", "html", "htm"])
}

/// The URLs in the file at `path` that some tree may have to spell another way.
pub fn references(path: &str, text: &str) -> Vec<Reference> {
    let found = match url::has_extension(path, &["css"]) {
        true => urls::in_css(text),
        false if applies_to(path) => urls::in_html(text),
        false => Vec::new(),
    };
    let reference = |range: Range<usize>| {
        let (start, path) = (range.start, url::split(&text[range]).path);
        let names_no_file = is_relative(path) && url::split_extension(path).1.is_empty();
        let is_from_root = path.starts_with('/') && !url::is_external(path);
        let may_differ = !path.is_empty() && (is_from_root || names_no_file);
        may_differ.then(|| (start..start + path.len(), path.into()))
    };
    found.into_iter().filter_map(reference).collect()
}

/// What one tree writes in place of the `references` of the file at `path`.
pub fn changes(
    site: &Site,
    path: &str,
    references: &[Reference],
    edition: Edition,
) -> Vec<Reference> {
    let route = Route::from_file(path);
    let change = |(range, written): &Reference| {
        // A host finds a folder's index and a page without its ending. A disk does not.
        if edition != Edition::Offline && is_relative(written) {
            return None;
        }
        let url = site.linker(edition, &route).url(&resolve(&site.routes, path, written)?);
        (url != *written).then(|| (range.clone(), url))
    };
    references.iter().filter_map(change).collect()
}

/// `text` with its `changes` made.
pub fn apply(text: &[u8], changes: &[Reference]) -> Vec<u8> {
    let (mut changed, mut start) = (Vec::with_capacity(text.len()), 0);
    for (range, url) in changes {
        changed.extend_from_slice(text.get(start..range.start).unwrap_or_default());
        changed.extend_from_slice(url.as_bytes());
        start = range.end;
    }
    changed.extend_from_slice(text.get(start..).unwrap_or_default());
    changed
}

/// Writes a file that is in memory into each tree, rebased for that tree.
pub fn write_text(site: &Site, path: &str, text: &str, output: &Output) -> Result<()> {
    let references = references(path, text);
    editions(&site.settings, path).try_for_each(|(tree, edition)| {
        output.write(tree, path, apply(text.as_bytes(), &changes(site, path, &references, edition)))
    })
}

/// HTML that pages at any depth hold, with what each URL from the root in it leads to.
pub struct Snippet {
    html: String,
    links: Vec<(Range<usize>, Target)>,
    /// The paths from the root that lead to none of the site's own files.
    pub unresolved: Vec<String>,
}

impl Snippet {
    pub fn new(html: String, routes: &Routes) -> Self {
        let (mut links, mut unresolved) = (Vec::new(), Vec::new());
        for (range, written) in references("snippet.html", &html) {
            match resolve(routes, "", &written) {
                _ if is_relative(&written) => {}
                Some(target) => links.push((range, target)),
                None => unresolved.push(written),
            }
        }
        Self { html, links, unresolved }
    }

    /// Covers what it is in any tree.
    pub fn digest(&self, routes: &Routes) -> Digest {
        let links = self.links.iter().map(|(_, target)| routes.digest(target));
        Digest::of(&self.html).and(links.collect())
    }

    /// What it is in one file.
    pub fn html(&self, linker: Linker) -> String {
        let (mut html, mut start) = (String::new(), 0);
        for (range, target) in &self.links {
            html.push_str(&self.html[start..range.start]);
            linker.push_html(&mut html, target);
            start = range.end;
        }
        html + &self.html[start..]
    }
}

/// What a path in the file `from` leads to, if that is a file of the site's own.
fn resolve(routes: &Routes, from: &str, written: &str) -> Option<Target> {
    match routes.follow(Origin::file(from), written)? {
        Target::File { path, .. } if !routes.is_taken(&path) => None,
        // A redirect may add a fragment or leave the site, and only the path is replaced.
        Target::Elsewhere(_) | Target::Page { fragment: Some(_), .. } => None,
        target => Some(target),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(file: &str, text: &str) -> Vec<String> {
        let found = references(file, text);
        assert!(found.iter().all(|(range, path)| text[range.clone()] == *path));
        found.into_iter().map(|(_, path)| path).collect()
    }

    #[test]
    fn finds_urls_in_css() {
        let css = "@import '/a.css'; é { b: URL( /b.png ) url(\"/c(1).woff?x#y\") url(d.png) \
                   url(//e/f) url(data:a) url(#g) } @import url(/h.css); url(";
        assert_eq!(paths("a.css", css), ["/a.css", "/b.png", "/c(1).woff", "/h.css"]);
    }

    #[test]
    fn finds_urls_in_html() {
        let html = "é<a href=/a>/b</a><!-- <a href='/c'> --><script>'<a href=\"/d\">'</script>\
                    <img srcset=\"/e.png 1x, /f.png 2x\" style='x: url(/g.png)'><a HREF='h/?a&amp;b'>\
                    <style>i { j: url(/k.png) }</style><a href=\"l.html\">";
        assert_eq!(paths("a.html", html), ["/a", "/e.png", "/f.png", "/g.png", "h/", "/k.png"]);
        assert!(paths("a.html", "<base href=/x/><a href=/a>").is_empty());
    }
}
