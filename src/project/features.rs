//! Describes a package's features, with the comments that stand above them in its manifest.

use std::collections::{BTreeMap, BTreeSet};

use toml::de::DeTable;

use crate::project::package::Feature;

/// The features in `table`, which is what Cargo makes of `manifest`.
pub fn describe(table: &BTreeMap<String, Vec<String>>, manifest: &str) -> Vec<Feature> {
    let mut comments = comments(manifest).unwrap_or_default();
    let defaults = defaults(table);
    let listed = table.iter().filter(|(name, _)| *name != "default");
    listed
        .map(|(name, enables)| Feature {
            name: name.clone(),
            default: defaults.contains(name.as_str()),
            description: comments.remove(name).unwrap_or_default(),
            enables: enables.clone(),
        })
        .collect()
}

/// Every feature that `default` turns on, directly or not.
fn defaults(table: &BTreeMap<String, Vec<String>>) -> BTreeSet<&str> {
    let (mut found, mut pending) = (BTreeSet::new(), vec!["default"]);
    while let Some(name) = pending.pop() {
        if found.insert(name) {
            // `a/b` turns on `a` as well.
            let enabled = table.get(name).into_iter().flatten();
            pending.extend(enabled.filter_map(|entry| entry.split('/').next()));
        }
    }
    found
}

fn comments(manifest: &str) -> Option<BTreeMap<String, String>> {
    let root = DeTable::parse(manifest).ok()?;
    let features = root.get_ref().get("features")?.get_ref().as_table()?;
    let described = features.keys().filter_map(|key| {
        let (above, indent) = manifest.get(..key.span().start)?.rsplit_once('\n')?;
        indent.trim().is_empty().then(|| (key.get_ref().to_string(), comment_ending(above)))
    });
    Some(described.collect())
}

/// The comment that `text` ends with, as one line. By convention `#!` heads a group of features.
fn comment_ending(text: &str) -> String {
    let lines = text.rsplit('\n').map(str::trim);
    let comment = lines.take_while(|line| line.starts_with('#') && !line.starts_with("#!"));
    let mut lines: Vec<_> = comment.map(|line| line.trim_start_matches('#').trim()).collect();
    lines.retain(|line| !line.is_empty());
    lines.reverse();
    lines.join(" ")
}
