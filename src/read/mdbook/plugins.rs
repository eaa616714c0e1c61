//! What becomes of a book's preprocessors and renderers. None of their commands is ever run.

use std::path::Path;

use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::url;
use crate::base::value::Value;
use crate::disk::input::Input;
use crate::document::maths::Definitions;

/// Preprocessors whose work trifold does itself.
const PREPROCESSORS: [&str; 8] =
    ["admonish", "alerts", "index", "katex", "links", "mermaid", "pagetoc", "toc"];

/// Renderers whose work trifold does itself.
const RENDERERS: [&str; 8] =
    ["html", "katex", "linkcheck", "linkcheck2", "pandoc", "pdf", "typst", "typst-pdf"];

/// Whether the book uses a preprocessor.
pub fn has(config: &Value, name: &str) -> bool {
    !config.get("preprocessor").get(name).is_nil()
}

/// Whether a script or a style belongs to a plugin that trifold replaces.
pub fn is_replaced_asset(path: &str) -> bool {
    let name = url::file_name(path);
    ["mermaid.", "mermaid-init.", "mdbook-admonish.", "katex.", "pagetoc."]
        .iter()
        .any(|prefix| name.starts_with(prefix))
}

/// One warning for each plugin that would have changed the result.
pub fn warn_of_unknown(
    config: &Value,
    locate: &dyn Fn(&str) -> Location,
    faults: &mut Vec<Diagnostic>,
) {
    for (name, _) in
        config.get("preprocessor").entries().filter(|(name, _)| !PREPROCESSORS.contains(name))
    {
        let fault = Diagnostic::warning(format!(
            "the preprocessor `{name}` is not run, so its syntax stays as text"
        ));
        faults.push(
            fault
                .at(locate(&format!("preprocessor.{name}")))
                .hint("make its pages with `Build::generate`, or remove it"),
        );
    }
    for (name, _) in config.get("output").entries().filter(|(name, _)| !RENDERERS.contains(name)) {
        let fault = Diagnostic::warning(format!("the renderer `{name}` is not run"));
        faults.push(
            fault
                .at(locate(&format!("output.{name}")))
                .hint("write its files with `Build::inspect`, or remove it"),
        );
    }
}

/// The macros in the file that katex's settings name, each on a line as `\name:body`.
pub fn macros(config: &Value, root: &Path, input: &Input) -> Result<Definitions> {
    let mut macros = Definitions::default();
    if let Some(path) = config.get("preprocessor").get("katex").get("macros").as_str() {
        let text = input.text(&root.join(path))?;
        let lines = text.lines().filter(|line| line.starts_with('\\'));
        for (name, body) in lines.filter_map(|line| line.split_once(':')) {
            macros.define(name.trim_end(), body);
        }
    }
    Ok(macros)
}
