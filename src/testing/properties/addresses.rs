//! The properties of the small languages that name things. The text is two lines.

use crate::base::glob::{self, Glob};
use crate::base::url::{self, Route};
use crate::base::{language, rust_path};
use crate::disk::input::gitignore::Rule;
use crate::disk::input::portable;
use crate::project::settings::{Settings, repository};
use crate::project::{Subject, versions};
use crate::rustdoc::{self, Query};

pub fn all(text: &str) {
    let (first, second) = super::two(text);
    permalinks(first, second);
    patterns(first, second);
    repository_address(first, second);
    api_path(first);
    names(first, second);
    #[cfg(feature = "cli")]
    range(first, second.len() as u64);
}

/// Neither leaves the site, and a link from one leads to the other.
fn permalinks(first: &str, second: &str) {
    let (Some(from), Some(to)) = (Route::from_permalink(first), Route::from_permalink(second))
    else {
        return;
    };
    assert!(to.file.split('/').all(|name| !matches!(name, "" | "." | "..")), "{to:?}");
    for path in [&to.path, &to.file] {
        let mut link = String::new();
        url::push_relative(&mut link, &from.file, path);
        assert!(!url::is_external(&link) && url::split(&link).path == link, "{link}");
        let followed = url::join(url::folder(&from.file), &url::decode(&link));
        assert_eq!(followed.as_ref(), Some(path), "{link}");
    }
}

/// A pattern that is widened loses no path, and one that is escaped matches only itself.
fn patterns(pattern: &str, path: &str) {
    if glob::matches(pattern, path) && !pattern.contains('*') {
        assert!(glob::matches(&format!("**/{pattern}"), &format!("a/{path}")));
    }
    let escaped: String = pattern.chars().flat_map(|c| ['\\', c]).collect();
    let literal = Glob::of_git(&escaped);
    assert!(literal.matches(pattern) && literal.matches(path) == (path == pattern));
    // What git ignores as a file it also ignores as a folder, and a bare name at any depth.
    if let Some(rule) = Rule::parse(pattern).filter(|rule| rule.matches(path, false)) {
        assert!(rule.matches(path, true));
        assert!(pattern.contains('/') || rule.matches(&format!("a/{path}"), false));
    }
}

/// A password is dropped, and the links into a repository stay in it.
fn repository_address(written: &str, folder: &str) {
    let secret = "not-to-be-shown";
    let page = repository::web_page(&format!("https://bob:{secret}@{written}"));
    assert!(!page.contains(secret) || written.to_lowercase().contains(secret), "{page}");

    let mut settings = Settings { repository: Some(written.into()), ..Settings::default() };
    repository::tidy(&mut settings);
    repository::link(&mut settings, None, None, folder);
    if let (Some(page), Some(edit)) = (&settings.repository, &settings.edit_url) {
        assert!(edit.starts_with(repository::front_page(page)) && edit.ends_with("/{path}"));
    }
}

/// A path is made of names, and a page of docs.rs is one of the library's.
fn api_path(path: &str) {
    if rust_path::is_certain(path) {
        let names = rust_path::segments(path.trim_matches('`'));
        let is_name = |name: &String| name.chars().all(|c| c.is_alphanumeric() || c == '_');
        assert!(!names.is_empty() && names.iter().all(is_name), "{names:?}");
    }
    let subjects = [Subject::outside("kiln", None)];
    assert!(!rustdoc::search_url(path, &subjects).contains([' ', '"', '<']));
    if let Some(query) = Query::of_url(&format!("https://docs.rs/{path}"), &subjects) {
        assert!(matches!(query, Query::Page(page) if page.starts_with("kiln/")));
    }
}

/// As the name of a file, of a language and of a version.
fn names(first: &str, second: &str) {
    let is_held = |path: &str| portable::objection(path).is_none();
    assert_eq!(is_held(&format!("{first}/{second}")), is_held(first) && is_held(second));
    let tags = language::fallbacks(first);
    assert!(tags.last().is_some_and(|general| tags[0].starts_with(general)), "{tags:?}");
    assert!(
        versions::rank(&format!("v1.9{}", first.trim_start_matches(char::is_numeric)))
            < versions::rank("v1.10")
    );
}

/// What a browser is sent lies within the file.
#[cfg(feature = "cli")]
fn range(header: &str, length: u64) {
    use crate::cli::serve::range::{Portion, portion};
    if let Portion::Part(part) = portion(header, length) {
        assert!(part.start < part.end && part.end <= length, "{part:?}");
    }
}
