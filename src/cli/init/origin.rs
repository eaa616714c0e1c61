//! Finds out where this executable came from, so that a package can depend on the same trifold.

use std::env;
use std::path::Path;

use crate::base::url;
use crate::base::value::{self, Value};
use crate::project::{self, MANIFEST};

/// What follows `trifold =` in a manifest.
pub fn dependency() -> String {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR"));
    match installed_from() {
        Some(source) => from_source(&source),
        None if checkout.join(MANIFEST).is_file() => table(&[("path", env!("CARGO_MANIFEST_DIR"))]),
        None => from_source(""),
    }
}

/// The source that `cargo install` noted, beside the folder that it put the executable in.
fn installed_from() -> Option<String> {
    let list = env::current_exe().ok()?.parent()?.with_file_name(".crates.toml");
    let root: Value = value::from_toml(&project::read(&list).ok()?, &list).ok()?;
    let (package, _) = root.get("v1").entries().find(|(name, _)| name.starts_with("trifold "))?;
    Some(package.split_once('(')?.1.strip_suffix(')')?.into())
}

fn from_source(source: &str) -> String {
    if let Some(address) = source.strip_prefix("git+") {
        let parts = url::split(address);
        let reference = parts.query.trim_start_matches('?').split_once('=');
        let reference = reference.map(|(kind, name)| (kind, url::decode(name)));
        let reference = reference.as_ref().map(|(kind, name)| (*kind, &**name));
        table(&[("git", parts.path)].into_iter().chain(reference).collect::<Vec<_>>())
    } else if source.starts_with("path+") {
        table(&[("path", env!("CARGO_MANIFEST_DIR"))])
    } else {
        quoted(env!("CARGO_PKG_VERSION"))
    }
}

fn table(pairs: &[(&str, &str)]) -> String {
    let pairs: Vec<_> =
        pairs.iter().map(|(key, text)| format!("{key} = {}", quoted(text))).collect();
    format!("{{ {} }}", pairs.join(", "))
}

/// TOML and JSON write a string alike.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_installation_from_git_gives_the_same_repository_and_branch() {
        assert_eq!(
            from_source("git+https://example.org/trifold?branch=a%2Fb#0123abc"),
            r#"{ git = "https://example.org/trifold", branch = "a/b" }"#
        );
        assert_eq!(from_source("registry+https://example.org"), quoted(env!("CARGO_PKG_VERSION")));
    }
}
