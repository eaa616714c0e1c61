//! Turns a site's choice of Markdown converter, and its options, into a dialect.

use std::ops::RangeInclusive;

use super::config::Config;
use crate::base::value::Value;
use crate::document::markdown::{Dialect, Ids};

impl Config {
    pub fn dialect(&self) -> Dialect {
        let converter = self.get("markdown").as_str().unwrap_or_default().to_ascii_lowercase();
        let dialect = match &*converter {
            // GitHub Pages' short name for CommonMark with GitHub's extensions.
            "gfm" => Dialect { bare_links: true, ..commonmark() },
            "commonmark" | "commonmarkghpages" => {
                let has = |key, name| lists(self.get("commonmark").get(key), name);
                Dialect {
                    bare_links: has("extensions", "autolink"),
                    smart_punctuation: has("options", "smart"),
                    hard_wrap: has("options", "hardbreaks"),
                    ..commonmark()
                }
            }
            _ => kramdown(self.get("kramdown")),
        };
        let emoji = self.plugins().iter().any(|name| name.eq_ignore_ascii_case("jemoji"));
        Dialect { emoji, ..dialect }
    }
}

fn kramdown(options: &Value) -> Dialect {
    let is_on = |key| options.get(key).as_bool() == Some(true);
    let defaults = Dialect::kramdown();
    Dialect {
        hard_wrap: is_on("hard_wrap"),
        toc_levels: levels(options.get("toc_levels")).unwrap_or(defaults.toc_levels.clone()),
        markdown_in_html: is_on("parse_block_html"),
        ids: if lists(options.get("input"), "kramdown") { Ids::Kramdown } else { Ids::GitHub },
        ..defaults
    }
}

/// Attribute lists stay, because the theme's callouts and buttons are written with them.
fn commonmark() -> Dialect {
    let (kramdown, smart_punctuation, definition_lists) = (false, false, false);
    Dialect { kramdown, smart_punctuation, definition_lists, ..Dialect::kramdown() }
}

/// Whether a setting is `name` or a list that has it, in any case.
fn lists(setting: &Value, name: &str) -> bool {
    setting.texts().iter().any(|item| item.eq_ignore_ascii_case(name))
}

/// Reads `2..3`, `2,3` or `[2, 3]`.
fn levels(setting: &Value) -> Option<RangeInclusive<u8>> {
    let text = setting.texts().join(",");
    let levels = || text.split(['.', ',']).filter_map(|level| level.trim().parse().ok());
    Some(levels().min()?..=levels().max()?)
}
