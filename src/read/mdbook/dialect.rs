//! Turns `book.toml` into the dialect of the version of mdBook that the book was written for.

use super::{admonish, plugins};
use crate::base::value::Value;
use crate::document::ExampleRules;
use crate::document::markdown::{Dialect, Ids, MathsSyntax};

pub fn of(config: &Value) -> Dialect {
    let html = config.get("output").get("html");
    let flag = |key| html.get(key).as_bool();
    let has = |plugin| plugins::has(config, plugin);
    let is_old = is_for_0_4(config);
    let prefixes = html.get("code").get("hidelines").entries();
    let usual = Dialect::mdbook();
    Dialect {
        smart_punctuation: flag("smart-punctuation").or(flag("curly-quotes")).unwrap_or(!is_old),
        definition_lists: flag("definition-lists").unwrap_or(!is_old),
        html_heading_ids: is_old,
        alerts: flag("admonitions") != Some(false),
        callout_fences: has("admonish").then(|| admonish::defaults(config)),
        toc_comments: has("toc"),
        toc_levels: *usual.toc_levels.start()
            ..=toc_depth(config).unwrap_or(*usual.toc_levels.end()),
        maths: match flag("mathjax-support") {
            Some(true) => MathsSyntax::MathJax,
            _ => MathsSyntax::None,
        },
        katex: plugins::katex(config),
        hidden_line_prefixes: prefixes
            .filter_map(|(language, prefix)| Some((language.into(), prefix.to_text()?)))
            .collect(),
        ids: if is_old { Ids::OldMdBook } else { Ids::MdBook },
        examples: ExampleRules {
            as_rustdoc: true,
            edition: config.get("rust").get("edition").to_text(),
        },
        ..usual
    }
}

/// The deepest level of heading that mdbook-toc is to list. Its versions spell the key in two ways.
fn toc_depth(config: &Value) -> Option<u8> {
    let settings = config.get("preprocessor").get("toc");
    let level = ["max-level", "max_level"].iter().find_map(|key| settings.get(key).as_number())?;
    Some(level as u8)
}

/// Whether the book has a key that mdBook 0.5 refuses.
pub fn is_for_0_4(config: &Value) -> bool {
    let has_any = |table: &Value, keys: &[&str]| keys.iter().any(|key| !table.get(key).is_nil());
    let html = config.get("output").get("html");
    has_any(config.get("book"), &["multilingual", "author"])
        || has_any(html, &["copy-fonts", "curly-quotes", "google-analytics"])
}
