//! Finds out what a site's own MathJax or KaTeX would typeset, so that the build can do it.
//!
//! Such a script runs neither offline nor in the book.

use super::config::Config;
use super::includes::{FOOTER, HEAD};
use crate::base::url;
use crate::disk::input::Input;
use crate::document::markdown::MathsSyntax;

const SCRIPTS: [&str; 2] = ["mathjax", "katex"];

/// Reads the includes that are on every page, and those that are named after maths.
pub fn syntax(config: &Config, input: &Input) -> MathsSyntax {
    let may_load_script = |path: &str, is_folder: bool| {
        let name = url::file_name(path).to_ascii_lowercase();
        let is_named = name.contains("math") || name.contains("katex");
        !name.starts_with('.') && (is_folder || is_named || [HEAD, FOOTER].contains(&path))
    };
    // A file that cannot be read is reported where it is included.
    let files = input.walk(&config.includes_folder(), &may_load_script, &mut Vec::new());
    let texts = files.iter().filter_map(|found| input.text(&found.file).ok());
    // An include may print the script's settings from `_config.yml`.
    let settings = SCRIPTS.iter().flat_map(|name| config.get(name).entries());
    of_includes(&String::from_iter(texts.chain(settings.filter_map(|(_, value)| value.to_text()))))
}

fn of_includes(html: &str) -> MathsSyntax {
    let html = html.to_ascii_lowercase();
    let mut scripts =
        html.split("<script").skip(1).filter_map(|rest| rest.split("</script").next());
    if !scripts.any(|script| SCRIPTS.iter().any(|name| script.contains(name))) {
        return MathsSyntax::Kramdown;
    }
    // Both are given their delimiters as strings.
    MathsSyntax::KramdownAndScript {
        has_single_dollars: html.contains("'$'") || html.contains("\"$\""),
    }
}
