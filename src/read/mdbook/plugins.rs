//! What becomes of a book's preprocessors and renderers.

use std::path::Path;

use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::url;
use crate::base::value::Value;
use crate::disk::input::Input;
use crate::document::markdown::{Delimiters, Katex};
use crate::document::maths::Definitions;
use crate::expand::preprocessors;

/// Preprocessors whose work trifold does itself.
const PREPROCESSORS: [&str; 11] = [
    "admonish",
    "alerts",
    "gettext",
    "index",
    "katex",
    "links",
    "mermaid",
    "pagetoc",
    "tabs",
    "toc",
    "trpl-listing",
];

/// Renderers whose work trifold does itself.
const RENDERERS: [&str; 9] = [
    "html",
    "katex",
    "linkcheck",
    "linkcheck2",
    "pandoc",
    "pdf",
    "pdf-outline",
    "typst",
    "typst-pdf",
];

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

/// The preprocessors that would change the site, and whose work trifold does not do itself.
pub fn foreign(config: &Value) -> impl Iterator<Item = &str> {
    let tables = config.get("preprocessor").entries();
    tables
        .filter(|(name, table)| !PREPROCESSORS.contains(name) && preprocessors::is_for_html(table))
        .map(|(name, _)| name)
}

/// One warning for each plugin that would have changed the result and is not `allowed` to run, and
/// for each such setting of a plugin that trifold replaces.
pub fn warn_of_unknown(
    config: &Value,
    allowed: &[String],
    locate: &dyn Fn(&str) -> Location,
    faults: &mut Vec<Diagnostic>,
) {
    for name in foreign(config).filter(|name| !allowed.iter().any(|allowed| allowed == name)) {
        let message =
            format!("the preprocessor `{name}` is not run, so the pages lack its changes");
        let hint = format!("if you trust it, pass `--allow-run {name}` or call `Build::allow_run`");
        faults.push(
            Diagnostic::warning(message).at(locate(&format!("preprocessor.{name}"))).hint(hint),
        );
    }
    let marker = config.get("preprocessor").get("toc").get("marker").as_str();
    if marker.is_some_and(|marker| marker.trim() != "<!-- toc -->") {
        let fault = Diagnostic::warning("no table of contents is put at this `marker`");
        faults.push(fault.at(locate("marker")).hint("write `<!-- toc -->`, and remove this key"));
    }
    let follows_links =
        |(_, table): (_, &Value)| table.get("follow-web-links").as_bool() == Some(true);
    if config.get("output").entries().any(follows_links) {
        let fault = Diagnostic::warning("links to other sites are not checked")
            .at(locate("follow-web-links"));
        faults.push(fault.hint("run `lychee` on `_site`, as the manual's page on publishing shows, and remove this key"));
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

/// What encloses a formula, if the book uses katex.
pub fn katex(config: &Value) -> Option<Katex> {
    let settings = config.get("preprocessor").get("katex");
    let own = |key| {
        let side = |side| settings.get(key).get(side).as_str().filter(|mark| !mark.is_empty());
        Some(Delimiters { left: side("left")?.into(), right: side("right")?.into() })
    };
    let usual = Katex::default();
    has(config, "katex").then(|| Katex {
        block: own("block-delimiter").unwrap_or(usual.block),
        inline: own("inline-delimiter").unwrap_or(usual.inline),
    })
}

/// What the settings of MathJax and katex say of all formulas. The first are in the book's scripts.
/// The second name a file with a macro on each line, as `\name:body`.
pub fn macros(config: &Value, root: &Path, theme: &Path, input: &Input) -> Result<Definitions> {
    let mut definitions = Definitions::default();
    let html = config.get("output").get("html");
    if html.get("mathjax-support").as_bool() == Some(true) {
        let listed = html.get("additional-js").texts().into_iter().map(|path| root.join(path));
        // A file that cannot be read is reported where it is published.
        for file in listed.chain(["head.hbs", "index.hbs"].map(|name| theme.join(name))) {
            if let Ok(Some(script)) = input.optional_text(&file) {
                definitions.define_from_script(&script);
            }
        }
    }
    let settings = config.get("preprocessor").get("katex");
    definitions.has_numbers_left = settings.get("leqno").as_bool() == Some(true);
    definitions.is_flush_left = settings.get("fleqn").as_bool() == Some(true);
    if let Some(path) = settings.get("macros").as_str() {
        let text = input.text(&root.join(path))?;
        let lines = text.lines().filter(|line| line.starts_with('\\'));
        for (name, body) in lines.filter_map(|line| line.split_once(':')) {
            definitions.define(name.trim_end(), body);
        }
    }
    Ok(definitions)
}
