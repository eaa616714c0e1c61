//! Tells which links are about an API, and spells the addresses of docs.rs.

use serde::{Deserialize, Serialize};

use crate::base::url;
use crate::project::Subject;

/// The crates that come with Rust.
pub const STANDARD: [&str; 5] = ["alloc", "core", "proc_macro", "std", "test"];

/// What may stand before an `@` to say which kind of item a path means.
#[rustfmt::skip]
const DISAMBIGUATORS: [&str; 22] = [
    "const", "constant", "derive", "enum", "field", "fn", "function", "macro", "method", "mod",
    "module", "prim", "primitive", "static", "struct", "trait", "tyalias", "type", "typealias",
    "union", "value", "variant",
];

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
    /// A crate's front page is always there, and so is worth no question.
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

/// Whether rustdoc would take a link's target for a path, such as `fn@kiln::fire` or `Vec<T>`.
pub fn is_path(target: &str) -> bool {
    let path = without_disambiguator(target.split_once('#').map_or(target, |(path, _)| path));
    let path = ["()", "!", "![]", "!{}", "!()"]
        .iter()
        .filter_map(|end| path.strip_suffix(end))
        .min()
        .unwrap_or(path);
    let (mut plain, mut depth) = (String::new(), 0_usize);
    for c in path.chars() {
        match c {
            '<' => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ if depth == 0 => plain.push(c),
            _ => {}
        }
    }
    let is_name = |name: &str| {
        let name = name.trim_start_matches("r#");
        name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    // `Vec::<T>::new` has nothing left between two of its separators.
    let plain = plain.replace("::::", "::");
    let is_on_one_line = !target.contains(char::is_control);
    is_on_one_line && depth == 0 && plain.trim_start_matches("::").split("::").all(is_name)
}

/// A path without the `struct@` or such that it starts with.
pub fn without_disambiguator(path: &str) -> &str {
    path.split_once('@').filter(|(kind, _)| DISAMBIGUATORS.contains(kind)).map_or(path, |(_, p)| p)
}

/// The names in a path, without its disambiguator, generics and fragment.
pub fn segments(path: &str) -> Vec<&str> {
    let path = without_disambiguator(path.split_once('#').map_or(path, |(path, _)| path));
    let names = path.split("::").filter_map(|segment| segment.split(['<', '(', '!']).next());
    names.filter(|name| !name.is_empty() && !name.contains('>')).collect()
}

/// The URL on docs.rs of one of a package's pages, such as `kiln/struct.Kiln.html`.
pub fn web_url(name: &str, version: Option<&str>, page: &str) -> String {
    format!("https://docs.rs/{name}/{}/{page}", version.unwrap_or("latest"))
}

/// The URL of a search for a path, for when rustdoc cannot be asked.
pub fn search_url(path: &str, subjects: &[Subject]) -> String {
    let names = segments(path);
    let is_root = |subject: &&Subject| subject.library.as_deref() == names.first().copied();
    let named = subjects.iter().find(is_root);
    let is_standard = names.first().is_some_and(|first| STANDARD.contains(first));
    let skipped = usize::from(named.is_some() || matches!(names[..], ["crate" | "self", ..]));
    let search = format!("?search={}", url::encode(&names[skipped..].join("::")));
    let first = subjects.iter().find(|subject| subject.library.is_some());
    match named.or(first.filter(|_| !is_standard)) {
        Some(Subject { name, version, library: Some(library), .. }) => {
            web_url(name, version.as_deref(), &format!("{library}/{search}"))
        }
        _ => format!("https://doc.rust-lang.org/std/{search}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn subjects() -> [Subject; 1] {
        [Subject::outside("hot-kiln", Some("1.2.3".into()))]
    }

    #[test]
    fn paths_are_told_from_other_code() {
        let paths = "Vec a::b() fn@a m! m![] m!() Map<K,Vec<V>>::new Vec::<T>::new ::std::vec a#b";
        paths.split(' ').for_each(|path| assert!(is_path(path), "{path}"));
        for other in ["", "--force", "a + b", "a.rs", "me@a", "a:b", "Vec<", "f(x)", "#[a]", "1"] {
            assert!(!is_path(other), "{other}");
        }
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
