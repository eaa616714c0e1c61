//! The properties of the readers of what programs write: trifold, git, doctests and preprocessors.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use super::Scratch;
use crate::Build;
use crate::base::digest::Digest;
use crate::base::text::Text;
use crate::cargo::examples::Examples;
use crate::disk::cache::log::Log;
use crate::disk::output::manifest;
use crate::expand::preprocessors;
use crate::project::{Project, features, git, history, versions};

/// One example, on line 1 of `a.md`.
static EXAMPLES: LazyLock<Examples> = LazyLock::new(|| {
    let scratch = Scratch::new("example");
    fs::write(scratch.0.join("a.md"), "```rust\n# let a = 1;\nfire(a);\n```\n").expect("a page");
    let project = Project::locate(Some(&scratch.0), None, None).expect("a project");
    let examples = Examples::of(&Build::new().source(&scratch.0).dry_run(true).run(), &project);
    assert_eq!(examples.count(), 1);
    examples
});

pub fn all(text: &str) {
    manifest_line(text);
    cache_log(text);
    listings(text);
    examples_output(text);
    rewriting(text);
    preprocessors::exercise(text);
}

/// A line names only a file inside a tree, and is written as it is read.
fn manifest_line(text: &str) {
    for (name, record) in text.split_inclusive('\n').filter_map(manifest::parse) {
        assert!(name.starts_with("_site") && name.split('/').all(|part| part != ".."), "{name}");
        let mut line = Vec::new();
        manifest::push_line(&mut line, &name, &record);
        assert_eq!(manifest::parse(str::from_utf8(&line).expect("text")), Some((name, record)));
    }
}

/// Whichever part of its files is overwritten, the log gives what was stored or nothing, and can
/// be added to.
fn cache_log(text: &str) {
    let scratch = Scratch::new("log");
    let open = || Log::open(scratch.0.join("log"), Digest(1), false);
    let stored = [b"small".to_vec(), vec![7; 3000], text.into()];
    let store = |log: Log, first: u128| {
        (first..).zip(&stored).for_each(|(key, bytes)| log.append(Digest(key), bytes));
        log.flush();
    };
    store(open(), 0);

    let (place, damage) = super::two(text);
    let file = scratch.0.join(if place.starts_with('/') { "log.large" } else { "log" });
    let mut bytes = fs::read(&file).expect("the log");
    let start = place.bytes().map(usize::from).sum::<usize>() % bytes.len();
    let end = if damage.is_empty() { bytes.len() } else { bytes.len().min(start + damage.len()) };
    bytes.splice(start..end, damage.bytes());
    fs::write(&file, bytes).expect("a damaged log");

    store(open(), 10);
    let log = open();
    for (key, bytes) in (0..).zip(&stored) {
        assert!(log.get(Digest(key)).is_none_or(|found| *found == **bytes));
        assert!(log.get_part(Digest(key), 1..4).is_none_or(|part| part.len() == 3));
        assert_eq!(log.get(Digest(10 + key)).as_deref(), Some(&**bytes));
    }
}

/// What is read from git's listings, and from the comments on features, stands in them.
fn listings(text: &str) {
    assert!(git::parse(text).is_none_or(|commit| commit.hash.len() == 7));
    assert!(history::parse(text).keys().all(|path| !path.is_empty() && !path.contains('\0')));
    let found = versions::parse(text);
    let names = Vec::from_iter(found.iter().map(|version| &version.name));
    assert!((0..names.len()).all(|index| !names[..index].contains(&names[index])));
    let table = BTreeMap::from([("a".into(), Vec::new())]);
    let description = &features::describe(&table, text)[0].description;
    assert!(description.split(' ').all(|word| text.contains(word)) && !description.contains('\n'));
}

/// Output about no example is left alone.
fn examples_output(text: &str) {
    let relocated = EXAMPLES.relocate(text, Path::new("out"));
    assert_eq!(relocated.split('\n').count(), text.split('\n').count());
    assert!(relocated == text || text.contains("guide_examples::") || text.contains("copies/"));
}

/// Whatever a hook makes of a text, each line leads back to one of the original's.
fn rewriting(text: &str) {
    let (old, new) = text.split_once("\n\n").unwrap_or((text, text));
    let rewritten = Text::new(old.into(), Path::new("a.md").into(), 1).rewritten(new);
    assert_eq!(rewritten.as_str(), new);
    let lines = 1..=old.split('\n').count();
    assert!((0..new.len()).all(|offset| lines.contains(&rewritten.line_at(offset))));
}
