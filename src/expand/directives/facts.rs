//! What `{{#package ...}}` can say about the Cargo package.

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::words::Words;
use crate::project::package::{Feature, Package};

const FACTS: [&str; 7] =
    ["description", "features", "license", "name", "repository", "rust-version", "version"];

/// One fact, as Markdown.
pub fn fact(package: Option<&Package>, name: &str, words: &Words) -> Result<String> {
    let package = package.ok_or_else(|| {
        Diagnostic::error("`{{#package}}` needs a Cargo package, and these pages are in none")
            .hint("move them into the package's folder")
    })?;
    let value = match name {
        "name" => Some(package.name.clone()),
        "version" => package.version.clone(),
        "rust-version" => package.rust_version.clone(),
        "description" => package.description.clone(),
        "license" => package.license.clone(),
        "repository" => package.repository.clone(),
        "features" => Some(table(&package.features, words)),
        _ => {
            let fault = Diagnostic::error(format!("unknown package fact `{name}`"));
            return Err(fault
                .hint(format!("use one of {}", FACTS.join(", ")))
                .suggest(name, FACTS));
        }
    };
    value.ok_or_else(|| {
        Diagnostic::error(format!("the package has no `{name}`"))
            .hint(format!("set `{name}` in Cargo.toml"))
    })
}

fn table(features: &[Feature], words: &Words) -> String {
    let word = |key| literal(words.get(key));
    if features.is_empty() {
        return word("no_features");
    }
    let head = ["feature", "default", "description", "enables"].map(word).join(" | ");
    let mut table = format!("| {head} |\n|---|---|---|---|");
    for Feature { name, default, description, enables } in features {
        let description = description.replace('\n', " ").replace('|', "\\|");
        let enables: Vec<_> =
            enables.iter().map(|name| format!("`{}`", name.trim_start_matches("dep:"))).collect();
        let default = word(if *default { "yes" } else { "no" });
        table += &format!("\n| `{name}` | {default} | {description} | {} |", enables.join(", "));
    }
    table
}

/// Plain text as one line of Markdown.
fn literal(text: &str) -> String {
    let mut markdown = String::new();
    for c in text.chars() {
        markdown.extend((c.is_ascii_punctuation() && c != '.').then_some('\\'));
        markdown.push(if c == '\n' { ' ' } else { c });
    }
    markdown
}
