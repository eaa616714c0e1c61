//! Tells which links are about an API, and spells the addresses of docs.rs.

use serde::{Deserialize, Serialize};

use crate::base::{rust_path, url};
use crate::project::Subject;

/// The crates that come with Rust.
const STANDARD: [&str; 5] = ["alloc", "core", "proc_macro", "std", "test"];

/// A question about an API.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Query {
    /// Where is the item that this path names in a doc comment, such as `struct@Kiln`?
    Item(String),
    /// Is there such a page and anchor as `kiln/struct.Kiln.html#method.fire`?
    Page(String),
}

impl Query {
    /// The page that a URL of docs.rs names, if it is in the current version of a subject.
    ///
    /// A crate's front page always exists, so a link to it runs nothing.
    pub fn of_url(written: &str, subjects: &[Subject]) -> Option<Self> {
        let address = ["https://docs.rs/", "http://docs.rs/"]
            .iter()
            .find_map(|host| written.strip_prefix(host))?;
        let parts = url::split(address);
        let (name, rest) = parts.path.split_once('/')?;
        let (version, page) = rest.split_once('/')?;
        let subject =
            subjects.iter().find(|s| s.name.replace('-', "_") == name.replace('-', "_"))?;
        let is_current = matches!(version, "latest" | "newest" | "*" | "%2A")
            || subject.version.as_deref() == Some(version);
        // Anything else is a platform's folder or a page of docs.rs itself.
        let inner = page.strip_prefix(subject.library.as_deref()?)?.strip_prefix('/')?;
        let fragment = parts.fragment.filter(|fragment| !fragment.is_empty());
        let is_front = matches!(inner, "" | "index.html") && fragment.is_none();
        let fragment = fragment.map(|fragment| format!("#{fragment}")).unwrap_or_default();
        (is_current && !is_front).then(|| Self::Page(format!("{page}{fragment}")))
    }
}

/// The URL on docs.rs of one of a package's pages, such as `kiln/struct.Kiln.html`.
pub fn web_url(name: &str, version: Option<&str>, page: &str) -> String {
    format!("https://docs.rs/{name}/{}/{page}", version.unwrap_or("latest"))
}

/// The URL of a search for a path, for when rustdoc cannot be asked.
pub fn search_url(path: &str, subjects: &[Subject]) -> String {
    let names = rust_path::segments(path);
    let named = subjects.iter().find(|subject| subject.library.as_ref() == names.first());
    let is_standard = names.first().is_some_and(|first| STANDARD.contains(&&**first));
    let library = named.and_then(|subject| subject.library.as_deref()).unwrap_or_default();
    let search = format!("?search={}", url::encode(&below_root(&names, library).join("::")));
    let first = subjects.iter().find(|subject| subject.library.is_some());
    match named.or(first.filter(|_| !is_standard)) {
        Some(Subject { name, version, library: Some(library), .. }) => {
            web_url(name, version.as_deref(), &format!("{library}/{search}"))
        }
        _ => format!("https://doc.rust-lang.org/std/{search}"),
    }
}

/// The names in a path, without a first one that stands for the root of `library`.
pub fn below_root<'n>(names: &'n [String], library: &str) -> &'n [String] {
    match names {
        [first, rest @ ..] if ["crate", "self", library].contains(&&**first) => rest,
        _ => names,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn subjects() -> [Subject; 1] {
        [Subject::outside("hot-kiln", Some("1.2.3".into()))]
    }

    #[test]
    fn only_urls_of_the_current_version_are_questions() {
        let query = |rest: &str| Query::of_url(&format!("https://docs.rs/{rest}"), &subjects());
        let page = Some(Query::Page("hot_kiln/fn.a.html#b".into()));
        assert_eq!(query("hot-kiln/latest/hot_kiln/fn.a.html?search=c#b"), page);
        assert_eq!(query("hot_kiln/1.2.3/hot_kiln/fn.a.html#b"), page);
        for other in
            ["hot-kiln/1.0.0/hot_kiln/fn.a.html", "hot-kiln/*/hot_kiln/", "hot-kiln/badge.svg"]
        {
            assert_eq!(query(other), None, "{other}");
        }
    }

    #[test]
    fn a_search_is_made_in_the_crate_that_a_path_names() {
        let search = |path| url::decode(&search_url(path, &subjects())).into_owned();
        let own = "https://docs.rs/hot-kiln/1.2.3/hot_kiln/?search=Kiln::fire";
        assert_eq!(search("fn@hot_kiln::Kiln<T>::fire()"), own);
        assert_eq!(search("std::vec"), "https://doc.rust-lang.org/std/?search=std::vec");
    }
}
