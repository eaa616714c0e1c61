//! Paths inside a site, and the URLs that name them.
//!
//! A *path* is unencoded and separated by `/` on every platform. It is percent-encoded only at
//! the moment it becomes a URL.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::base::diagnostic::{Diagnostic, Location};

/// What may stand unescaped in a path. `:` may not, or `a:b.html` would have a scheme.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~')
    .remove(b'$')
    .remove(b'+')
    .remove(b',')
    .remove(b'=')
    .remove(b'@')
    .remove(b'!');

/// Where a page is served, and the file that holds it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Route {
    /// The path that readers see, without a leading slash: `garden/soil`, `garden/` or nothing.
    pub path: String,
    /// The file in the tree: `garden/soil.html`, `garden/index.html` or `index.html`.
    pub file: String,
}

impl Route {
    /// The route that a permalink asks for, or `None` if it climbs out of the site.
    pub fn from_permalink(permalink: &str) -> Option<Self> {
        let path = join("", &composed(&permalink.replace('\\', "/")))?;
        let file = if path.is_empty() || path.ends_with('/') {
            format!("{path}index.html")
        } else if has_extension(&path, &["html", "htm", "xhtml", "xml"]) {
            path.clone()
        } else {
            format!("{path}.html")
        };
        Some(Self { path, file })
    }

    /// As [`from_permalink`](Self::from_permalink), and reports one that climbs out.
    pub fn checked(
        permalink: &str,
        origin: impl FnOnce() -> Location,
        faults: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let route = Self::from_permalink(permalink.trim());
        if route.is_none() {
            let fault = Diagnostic::error(format!("`{permalink}` leads out of the site"));
            faults
                .push(fault.at(origin()).hint("write the path from the site's root, without `..`"));
        }
        route
    }

    /// The route of a file that is served under its own name, or its folder's if it is an index.
    pub fn from_file(file: &str) -> Self {
        let path = if file_name(file) == "index.html" { folder(file) } else { file };
        Self { path: path.into(), file: file.into() }
    }
}

/// A URL as an author wrote it, in its three parts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parts<'a> {
    pub path: &'a str,
    /// Empty, or starting with `?`.
    pub query: &'a str,
    /// What follows the `#`.
    pub fragment: Option<&'a str>,
}

impl Parts<'_> {
    /// The path in a site that it names.
    pub fn decoded_path(self) -> String {
        composed(&decode(self.path)).into_owned()
    }
}

/// Splits a URL at its `?` and `#`.
pub fn split(url: &str) -> Parts<'_> {
    let (rest, fragment) =
        url.split_once('#').map_or((url, None), |(rest, fragment)| (rest, Some(fragment)));
    let (path, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
    Parts { path, query, fragment }
}

/// Whether a URL has a scheme or a host.
pub fn is_external(url: &str) -> bool {
    let scheme = url
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte))
        .count();
    url.starts_with("//")
        || url.starts_with(|c: char| c.is_ascii_alphabetic()) && url[scheme..].starts_with(':')
}

/// Turns a path into its form in a URL. The result is safe in any HTML attribute.
pub fn encode(path: &str) -> Cow<'_, str> {
    if is_plain(path) { path.into() } else { utf8_percent_encode(path, ESCAPED).into() }
}

/// Whether text has only the characters of an ordinary path. This is much faster than encoding.
fn is_plain(text: &str) -> bool {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while at < bytes.len() && matches!(bytes[at], b'a'..=b'z' | b'-'..=b'9' | b'A'..=b'Z' | b'_') {
        at += 1;
    }
    at == bytes.len()
}

/// Turns an id into its form after a `#`.
pub fn encode_fragment(id: &str) -> Cow<'_, str> {
    const IN_FRAGMENT: &AsciiSet = &ESCAPED.remove(b':');
    if is_plain(id) { id.into() } else { utf8_percent_encode(id, IN_FRAGMENT).into() }
}

/// Turns part of a URL into the text that it stands for.
pub fn decode(part: &str) -> Cow<'_, str> {
    if is_plain(part) { part.into() } else { percent_decode_str(part).decode_utf8_lossy() }
}

/// A name with its accents composed. macOS and keyboards disagree on this, and authors cannot see
/// it.
pub fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) {
        name.into()
    } else {
        name.nfc().collect::<String>().into()
    }
}

/// The folder part of a path with its final slash, or nothing at the root.
pub fn folder(path: &str) -> &str {
    let mut end = path.len();
    while end > 0 && path.as_bytes()[end - 1] != b'/' {
        end -= 1;
    }
    &path[..end]
}

/// The last segment of a path.
pub fn file_name(path: &str) -> &str {
    &path[folder(path).len()..]
}

/// Splits a path at the last dot of its file name.
pub fn split_extension(path: &str) -> (&str, &str) {
    match file_name(path).rsplit_once('.') {
        Some((stem, extension)) if !stem.is_empty() => {
            (&path[..path.len() - extension.len() - 1], extension)
        }
        _ => (path, ""),
    }
}

/// Whether a path ends in one of `extensions`, in any letter case.
pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let (_, found) = split_extension(path);
    extensions.iter().any(|extension| extension.eq_ignore_ascii_case(found))
}

/// Whether a file with this name, which has lost its extension, stands for its folder.
pub fn is_index_stem(stem: &str) -> bool {
    stem.eq_ignore_ascii_case("index") || stem.eq_ignore_ascii_case("readme")
}

/// The name of a file, or of its folder if it is an index, since any folder may have one of those.
pub fn own_name(path: &str) -> &str {
    let name = file_name(path);
    match name.is_empty() || is_index_stem(split_extension(name).0) {
        true => file_name(folder(path).trim_end_matches('/')),
        false => name,
    }
}

/// Whether a path names a Markdown file.
pub fn is_markdown(path: &str) -> bool {
    has_extension(path, &["md", "markdown", "mdown", "mkd", "mkdn", "mkdown"])
}

/// Follows `path` from `folder`, or from the root if it starts with a slash.
///
/// The result keeps a final slash and has no leading one. It is `None` above the root.
pub fn join(folder: &str, path: &str) -> Option<String> {
    let start = if path.starts_with('/') { "" } else { folder };
    let mut joined = String::with_capacity(start.len() + path.len() + 1);
    for segment in start.split('/').chain(path.split('/')) {
        match segment {
            "" | "." => {}
            ".." => {
                joined.pop()?;
                joined.truncate(self::folder(&joined).len());
            }
            name => {
                joined.push_str(name);
                joined.push('/');
            }
        }
    }
    if !matches!(file_name(path), "" | "." | "..") {
        joined.pop();
    }
    Some(joined)
}

/// A relative path on disk, as a path in a site.
pub fn from_disk(path: &Path) -> String {
    let segments: Vec<_> = path.iter().map(|segment| segment.to_string_lossy()).collect();
    composed(&segments.join("/")).into_owned()
}

/// The path that leads from `folder` to `file`, both of them real paths on disk.
pub fn between(folder: &Path, file: &Path) -> String {
    let shared = folder.iter().zip(file).take_while(|(a, b)| a == b).count();
    let climb = folder.iter().skip(shared).map(|_| "..".as_ref());
    from_disk(&climb.chain(file.iter().skip(shared)).collect::<PathBuf>())
}

/// Appends the shortest URL that leads from the file `from` to the path `to`.
pub fn push_relative(url: &mut String, from: &str, to: &str) {
    let (start, mut shared, mut has_parted) = (url.len(), 0, false);
    for (at, &byte) in from.as_bytes().iter().enumerate() {
        has_parted |= to.as_bytes().get(at) != Some(&byte);
        match byte {
            b'/' if has_parted => url.push_str("../"),
            b'/' => shared = at + 1,
            _ => {}
        }
    }
    url.push_str(&encode(&to[shared..]));
    if url.len() == start {
        url.push_str("./");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn permalinks_name_files() {
        for (permalink, file) in [
            ("/", "index.html"),
            ("/garden/", "garden/index.html"),
            ("garden/soil", "garden/soil.html"),
            ("/garden/soil.HTM", "garden/soil.HTM"),
            ("/garden/v2.1", "garden/v2.1.html"),
            ("//a/./b/../c", "a/c.html"),
        ] {
            assert_eq!(Route::from_permalink(permalink).unwrap().file, file);
        }
        assert_eq!(Route::from_permalink("/a/../../b"), None);
        assert_eq!(Route::from_permalink("..\\b"), None);
    }

    #[test]
    fn relative_urls_are_short_and_encoded() {
        for (from, to, expected) in [
            ("a/b.html", "a/c", "c"),
            ("a/b.html", "a/", "./"),
            ("a/b.html", "", "../"),
            ("ab/c.html", "a/é #.html", "../a/%C3%A9%20%23.html"),
            ("é/c.html", "è/d", "../%C3%A8/d"),
            ("index.html", "c:d.html", "c%3Ad.html"),
        ] {
            let mut url = String::new();
            push_relative(&mut url, from, to);
            assert_eq!(url, expected);
        }
    }
}
