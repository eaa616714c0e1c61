//! What the name of a file says about a page that says nothing itself.

use std::collections::HashSet;

use crate::base::url::{self, Route};

/// Whether a file stands for its folder.
pub fn is_index(path: &str) -> bool {
    url::is_index_stem(url::split_extension(url::file_name(path)).0)
}

/// Splits `02-setup` into 2 and `setup`.
pub fn split_number(name: &str) -> (Option<u64>, &str) {
    let rest = name.trim_start_matches(|c: char| c.is_ascii_digit());
    let words = rest.trim_start_matches(['-', '_', '.', ' ']);
    // `2fa` is a word, and `1.2` or `2027-01-02` is a name in its own right.
    let is_prefix = words.len() < rest.len() && words.starts_with(|c: char| !c.is_ascii_digit());
    match name[..name.len() - rest.len()].parse() {
        Ok(number) if is_prefix => (Some(number), words),
        _ => (None, name),
    }
}

/// A title for the page or folder at `path`: `02-getting_started.md` is "Getting started".
pub fn label(path: &str) -> String {
    let (name, is_folder) = (url::own_name(path), path.ends_with('/') || is_index(path));
    let name = if is_folder { name } else { url::split_extension(name).0 };
    let words = split_number(name).1.replace(['-', '_'], " ");
    let mut letters = words.trim().chars();
    letters.next().map_or("Home".into(), |first| first.to_uppercase().chain(letters).collect())
}

/// The route of each Markdown file: its own path with `.html`, but `index.html` for a folder's
/// index.
pub fn routes<'a>(paths: impl Iterator<Item = &'a str> + Clone) -> Vec<Route> {
    let is_named_index =
        |path: &&str| url::file_name(url::split_extension(path).0).eq_ignore_ascii_case("index");
    let indexed: HashSet<_> = paths.clone().filter(is_named_index).map(url::folder).collect();
    let route = |path: &str| match is_named_index(&path)
        || is_index(path) && !indexed.contains(url::folder(path))
    {
        true => Route::from_file(&format!("{}index.html", url::folder(path))),
        false => Route::from_file(&format!("{}.html", url::split_extension(path).0)),
    };
    paths.map(route).collect()
}
