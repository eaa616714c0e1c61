//! What must hold of the readers of rustdoc's and rustc's files, whatever text they are given.

use super::{items, probe, sources};
use crate::base::escape;

/// Panics if one of them gives a wrong result for `text`.
pub fn exercise(text: &str) {
    members(text);
    probe_links(text);
    dependency_list(text);
}

/// Each item of a page is a member of the first.
fn members(html: &str) {
    let page = "kiln/struct.Kiln.html";
    for item in items::on_page(page, html) {
        assert!(item.name.starts_with("kiln::Kiln") && item.page.starts_with(page), "{item:?}");
        assert!(!item.summary.contains('\n'));
    }
}

/// A link is one attribute's value, and it is found whatever stands before it or in its title.
fn probe_links(text: &str) {
    assert!(probe::links(text).values().all(|url| text.contains(&format!("href=\"{url}\""))));
    let title = escape::html(text);
    let html = format!(r#"{text}<li><a href="a.html" title="{title}">link 7</a></li>"#);
    assert_eq!(probe::links(&html).get(&7), Some(&"a.html"));
}

/// Any paths come back from a list as rustc writes it, and the value of a variable is no path.
fn dependency_list(text: &str) {
    _ = sources::files_in(text);
    let is_path = |line: &&str| !line.is_empty() && !line.starts_with('#') && !line.contains('\r');
    let files = Vec::from_iter(text.split('\n').filter(is_path));
    let escaped = Vec::from_iter(files.iter().map(|file| file.replace(' ', "\\ ")));
    let rules = String::from_iter(escaped.iter().flat_map(|file| [file, ":\n"]));
    let list = format!("a.rmeta: {} a.rs\n\n{rules}\n# env-dep:PATH=a:\n", escaped.join(" "));
    assert_eq!(sources::files_in(&list), files);
}
