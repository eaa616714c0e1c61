//! Makes the URLs in a site's own CSS and HTML work under a base path and from a disk.
//!
//! Only a URL that leads to something in the site is touched, and only its path. Everything else
//! keeps its bytes.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use super::editions;
use crate::base::diagnostic::Result;
use crate::base::url::{self, Route};
use crate::disk::output::Output;
use crate::site::{Edition, Site, Target};

/// Where the path of a URL stands in a file, and that path as written.
pub type Reference = (Range<usize>, String);

/// Whether a URL is followed from the folder of the file that holds it.
pub fn is_relative(written: &str) -> bool {
    !url::is_external(written) && !written.starts_with(['/', '#', '?'])
}

/// What a path in a setting or a template leads to. A file's name may hold `#` or `%`.
pub fn setting(site: &Site, written: &str) -> Target {
    match written.contains(['#', '%', '?']) && site.has_file(written) {
        true => Target::file(written),
        false => site.target(written),
    }
}

/// Whether the file at `path` can hold URLs to rebase.
pub fn applies_to(path: &str) -> bool {
    url::has_extension(path, &["css", "html", "htm"])
}

/// The URLs in the file at `path` that some tree may have to spell another way.
pub fn references(path: &str, text: &str) -> Vec<Reference> {
    let mut found = Found { text, references: Vec::new() };
    if url::has_extension(path, &["css"]) {
        found.css(0..text.len());
    } else if applies_to(path) {
        found.html();
    }
    found.references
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
        let url = site.linker(edition, &route).url(&resolve(site, path, written)?.1);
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

/// HTML that every page holds, with each URL from the root replaced by what `mark` makes of it.
pub fn snippet(site: &Site, html: &str, mark: &dyn Fn(&str) -> String) -> String {
    let change = |(range, written): Reference| {
        let (path, _) = resolve(site, "", &written).filter(|_| !is_relative(&written))?;
        Some((range, mark(&path)))
    };
    let changes: Vec<_> = references("snippet.html", html).into_iter().filter_map(change).collect();
    String::from_utf8_lossy(&apply(html.as_bytes(), &changes)).into_owned()
}

/// What a path in the file `from` leads to, and its URL from the root, if the site has that.
fn resolve(site: &Site, from: &str, written: &str) -> Option<(String, Target)> {
    let path = url::decode(written);
    let under_base = path
        .strip_prefix(&site.settings.baseurl)
        .filter(|rest| rest.starts_with('/') || rest.is_empty());
    let readings =
        [under_base.and_then(|rest| url::join("", rest)), url::join(url::folder(from), &path)];
    readings.into_iter().flatten().find_map(|path| {
        let from_root = url::encode(&path).into_owned();
        match site.target(&from_root) {
            Target::File { path, .. } if !site.has_file(&path) => None,
            // A redirect may add a fragment or leave the site, and only the path is replaced.
            Target::Elsewhere(_) | Target::Page { fragment: Some(_), .. } => None,
            target => Some((from_root, target)),
        }
    })
}

/// The references of one text, in order.
struct Found<'a> {
    text: &'a str,
    references: Vec<Reference>,
}

impl Found<'_> {
    /// Notes the URL at `range`, unless it reads the same everywhere.
    fn url(&mut self, range: Range<usize>) {
        let written = self.text.get(range.clone()).unwrap_or_default();
        let path = url::split(written.trim_ascii()).path;
        let start = range.start + written.len() - written.trim_ascii_start().len();
        let names_no_file = is_relative(path) && url::split_extension(path).1.is_empty();
        let is_from_root = path.starts_with('/') && !url::is_external(path);
        if !path.is_empty() && (is_from_root || names_no_file) {
            self.references.push((start..start + path.len(), path.into()));
        }
    }

    fn css(&mut self, range: Range<usize>) {
        let css = self.text.get(range.clone()).unwrap_or_default();
        let mut at = 0;
        while let Some(next) = css[at..].find(['(', '@']) {
            at += next + 1;
            let before = css.as_bytes()[..at].last_chunk::<4>();
            let is_url = before.is_some_and(|name| name.eq_ignore_ascii_case(b"url("));
            let import = || css[at..].strip_prefix("import").filter(|_| css[..at].ends_with('@'));
            let Some(rest) = is_url.then(|| &css[at..]).or_else(import) else { continue };
            let rest = rest.trim_ascii_start();
            let (end, value) = match rest.split_at_checked(1) {
                Some((quote @ ("\"" | "'"), value)) => (quote, value),
                _ if is_url => (")", rest),
                _ => continue,
            };
            let start = css.len() - value.len();
            at = start + value.find(end).unwrap_or(value.len());
            self.url(range.start + start..range.start + at);
        }
    }

    fn html(&mut self) {
        let (mut tag, mut attribute) = (Vec::new(), Vec::new());
        let mut has_base = false;
        let text = self.text;
        let mut emitter = CallbackEmitter::new(|event: CallbackEvent, span: Span<usize>| {
            match event {
                CallbackEvent::OpenStartTag { name } => name.clone_into(&mut tag),
                CallbackEvent::EndTag { .. } => tag.clear(),
                CallbackEvent::AttributeName { name } => name.clone_into(&mut attribute),
                CallbackEvent::AttributeValue { .. } if tag == b"base" => {
                    has_base |= attribute == b"href"
                }
                CallbackEvent::AttributeValue { .. } => {
                    self.attribute(&attribute, span.start..span.end)
                }
                CallbackEvent::String { .. } if tag == b"style" => self.css(span.start..span.end),
                _ => {}
            }
            None::<()>
        });
        emitter.naively_switch_states(true);
        Tokenizer::new_with_emitter(text, emitter).for_each(drop);
        // Such a page follows relative URLs from somewhere else.
        if has_base {
            self.references.clear();
        }
    }

    fn attribute(&mut self, name: &[u8], value: Range<usize>) {
        match name {
            b"href" | b"src" | b"poster" | b"data" | b"action" | b"xlink:href" => self.url(value),
            b"style" => self.css(value),
            b"srcset" => {
                let mut start = value.start;
                for candidate in self.text.get(value).unwrap_or_default().split(',') {
                    let indent = candidate.len() - candidate.trim_ascii_start().len();
                    let url = candidate.split_ascii_whitespace().next().unwrap_or_default();
                    self.url(start + indent..start + indent + url.len());
                    start += candidate.len() + 1;
                }
            }
            _ => {}
        }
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
