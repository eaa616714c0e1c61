//! Finds out what a site's own MathJax or KaTeX would typeset, so that the build can do it.
//!
//! Such a script runs neither offline nor in the book.

use super::config::Config;
use crate::base::url;
use crate::disk::input::Input;
use crate::document::markdown::MathsSyntax;
use crate::document::maths::Definitions;

const SCRIPTS: [&str; 2] = ["mathjax", "katex"];

/// A site may have hundreds of includes, so only those with one of these in their paths are read.
const LIKELY_INCLUDES: [&str; 5] = ["head", "foot", "script", "math", "katex"];

/// How the site marks its formulas, and the macros that it gives them.
pub fn find(config: &Config, input: &Input) -> (MathsSyntax, Definitions) {
    let is_shown = |path: &str, _| !url::file_name(path).starts_with('.');
    let is_likely = |path: &str| LIKELY_INCLUDES.iter().any(|part| path.contains(part));
    // A file that cannot be read is reported where it is used.
    let mut files = input.walk(&config.includes_folder(), &is_shown, &mut Vec::new());
    files.retain(|found| is_likely(&found.path.to_ascii_lowercase()));
    files.extend(input.walk(&config.layouts_folder(), &is_shown, &mut Vec::new()));
    let texts = files.iter().filter_map(|found| input.text(&found.file).ok());
    // An include may print the script's settings from `_config.yml`.
    let settings = SCRIPTS.iter().flat_map(|name| config.get(name).entries());
    let html = String::from_iter(texts.chain(settings.filter_map(|(_, value)| value.to_text())));

    let mut macros = Definitions::default();
    if !loads_script(&html.to_ascii_lowercase()) {
        return (MathsSyntax::Kramdown, macros);
    }
    macros.define_from_script(&html);
    // Both are given their delimiters as strings.
    let has_single_dollars = html.contains("'$'") || html.contains("\"$\"");
    (MathsSyntax::KramdownAndScript { has_single_dollars }, macros)
}

fn loads_script(html: &str) -> bool {
    let mut scripts =
        html.split("<script").skip(1).filter_map(|rest| rest.split("</script").next());
    scripts.any(|script| SCRIPTS.iter().any(|name| script.contains(name)))
}
