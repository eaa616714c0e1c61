//! Checks a written tree as a browser would see it. It shares no code with trifold.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The paths of the files under `folder`, without following symbolic links.
pub fn list(folder: &Path) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for entry in fs::read_dir(folder).into_iter().flatten().map(Result::unwrap) {
        let (name, kind) = (entry.file_name().into_string().unwrap(), entry.file_type().unwrap());
        if kind.is_dir() {
            paths.extend(list(&entry.path()).iter().map(|path| format!("{name}/{path}")));
        } else if kind.is_file() {
            paths.insert(name);
        }
    }
    paths
}

/// Every link that leads nowhere and every id that is repeated. Only `_site` has a server, which
/// adds `.html` and `index.html`.
pub fn faults(tree: &Path) -> Vec<String> {
    let files = list(tree);
    let read = |path: &String| {
        (path.clone(), String::from_utf8_lossy(&fs::read(tree.join(path)).unwrap()).into_owned())
    };
    let pages: BTreeMap<_, _> =
        files.iter().filter(|path| path.ends_with(".html")).map(read).collect();
    let ids: BTreeMap<_, _> =
        pages.iter().map(|(path, html)| (path, values(html, &["id"]))).collect();
    let mut faults = Vec::new();
    for (page, html) in &pages {
        let mut seen = BTreeSet::new();
        faults.extend(
            ids[page]
                .iter()
                .filter(|id| !seen.insert(*id))
                .map(|id| format!("{page}: repeats #{id}")),
        );
        for url in values(html, &["href", "src"]) {
            // These two link from the host's root, which this tree need not be.
            let is_rooted = url.starts_with('/')
                && matches!(page.rsplit('/').next(), Some("404.html" | "book.html"));
            if is_rooted
                || url.starts_with("//")
                || url.split('/').next().unwrap().split('#').next().unwrap().contains(':')
            {
                continue;
            }
            let has_anchor = |file: &String, id: &String| {
                id.is_empty()
                    || id == "top"
                    || ids.get(file).is_none_or(|ids| {
                        ids.contains(id) || values(&pages[file], &["name"]).contains(id)
                    })
            };
            if !resolve(tree, &files, page, &url).is_some_and(|(file, id)| has_anchor(&file, &id)) {
                faults.push(format!("{page}: {url} leads nowhere"));
            }
        }
    }
    faults
}

/// Where the first link or image with this text in a page's content leads, as `file` or `file#id`.
#[track_caller]
pub fn follow(tree: &Path, page: &str, text: &str) -> String {
    let html = fs::read_to_string(tree.join(page)).unwrap();
    let html = &html[html.find("<article").unwrap()..];
    let end = html
        .find(&format!(">{text}</a>"))
        .or_else(|| html.find(&format!(" alt=\"{text}\"")))
        .expect("a link with this text");
    let url = values(&html[html[..end].rfind('<').unwrap()..], &["href", "src"]).remove(0);
    match resolve(tree, &list(tree), page, &url) {
        Some((file, id)) if id.is_empty() => file,
        Some((file, id)) => format!("{file}#{id}"),
        None => url,
    }
}

fn resolve(
    tree: &Path,
    files: &BTreeSet<String>,
    page: &str,
    url: &str,
) -> Option<(String, String)> {
    let (path, id) = url.split_once('#').unwrap_or((url, ""));
    let path = decode(path.split('?').next()?);
    if path.is_empty() {
        return Some((page.into(), decode(id)));
    }
    let mut segments: Vec<_> = page.split('/').collect();
    segments.pop();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop()?,
            name => segments.push(name),
        }
    }
    let joined = segments.join("/");
    let index = format!("{joined}/index.html").trim_start_matches('/').to_owned();
    let candidates = match (tree.ends_with("_site"), path.ends_with('/')) {
        _ if path.starts_with('/') => vec![],
        (true, true) => vec![index],
        (true, false) => vec![joined.clone(), format!("{joined}.html"), index],
        (false, _) => vec![joined],
    };
    candidates.into_iter().find(|file| files.contains(file)).map(|file| (file, decode(id)))
}

/// The values of the attributes with these names, in order.
fn values(html: &str, names: &[&str]) -> Vec<String> {
    let tags = html.split('<').skip(1).filter_map(|rest| Some(rest.split_once('>')?.0));
    let attributes = tags.flat_map(|tag| {
        let parts: Vec<_> = tag.split('"').collect();
        parts
            .as_chunks()
            .0
            .iter()
            .map(|&[before, value]| {
                (before.rsplit([' ', '\n']).next().unwrap().trim_end_matches('='), value)
            })
            .collect::<Vec<_>>()
    });
    let unescape = |value: &str| {
        value
            .replace("&quot;", "\"")
            .replace("&lt;", "<")
            .replace("&gt;", ">")
            .replace("&amp;", "&")
    };
    attributes.filter(|(name, _)| names.contains(name)).map(|(_, value)| unescape(value)).collect()
}

fn decode(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    for part in parts {
        match part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].iter().chain(&part.as_bytes()[2..])),
            None => bytes.extend(b"%".iter().chain(part.as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
