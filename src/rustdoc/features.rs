//! Chooses the features to document a package with: those of docs.rs, as far as they compile here.

use std::collections::BTreeSet;

use cargo_metadata::Package;

/// Cargo's arguments for each set of features to try, the fullest first and the default one last.
///
/// docs.rs has a nightly toolchain, so what `[package.metadata.docs.rs]` asks for may not compile.
pub fn to_try(package: &Package) -> Vec<Vec<String>> {
    let tables = [&package.metadata["docs"]["rs"], &package.metadata["docs.rs"]];
    let Some(table) = tables.into_iter().find(|table| table.is_object()) else {
        return vec![Vec::new()];
    };
    let wants_all = table["all-features"] == true;
    let listed = table["features"].as_array().into_iter().flatten().filter_map(|n| n.as_str());
    let all = package.features.keys().map(String::as_str).filter(|_| wants_all);
    let wanted = BTreeSet::from_iter(listed.chain(all));
    let arguments = |names: Vec<&&str>| {
        let switch = (table["no-default-features"] == true).then(|| "--no-default-features".into());
        let names = names.into_iter().map(|name| format!("--features={name}"));
        Vec::from_iter(switch.into_iter().chain(names))
    };
    let stable = wanted.iter().filter(|name| !needs_nightly(name, package)).collect();
    let mut sets = vec![arguments(wanted.iter().collect()), arguments(stable), Vec::new()];
    sets.dedup();
    sets
}

/// Whether a feature, or one that it turns on, has `nightly` in its name, as is the custom.
fn needs_nightly(feature: &str, package: &Package) -> bool {
    let (mut seen, mut open) = (BTreeSet::new(), vec![feature]);
    while let Some(name) = open.pop() {
        if seen.insert(name) {
            open.extend(package.features.get(name).into_iter().flatten().map(String::as_str));
        }
    }
    seen.iter().any(|name| name.contains("nightly"))
}

/// What to say of a missing item if some of the package's features are not among those `enabled`,
/// or if it has code for docs.rs alone.
pub fn hint(package: &Package, enabled: &[String], fell_back: bool) -> Option<String> {
    let off = package.features.keys().filter(|name| !enabled.contains(name));
    let off = Vec::from_iter(off.map(|name| format!("`{name}`"))).join(", ");
    if fell_back {
        return Some(format!(
            "the features for docs.rs do not all compile here, so these are off: {off}. If the \
             item needs one, link to it by its URL, and list that in `allow-links`"
        ));
    }
    let mut hints = Vec::new();
    if !off.is_empty() {
        hints.push("if it needs a feature, list that under `[package.metadata.docs.rs]`");
    }
    if package.metadata.to_string().contains("docsrs") {
        hints.push("if it is under `#[cfg(docsrs)]`, make that `#[cfg(doc)]`");
    }
    (!hints.is_empty()).then(|| hints.join("; "))
}
