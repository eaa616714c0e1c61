//! Reads the sizes that a site's stylesheets give to pictures by their classes.
//!
//! No other CSS reaches the PDF, but without these a portrait that is 100 pixels high on the site
//! would fill a sheet. Only a selector's last class counts, and no rule under a condition does.

use crate::base::url;
use crate::disk::cache::Cache;
use crate::disk::input::Input;
use crate::site::{Site, Target};
use crate::write::web;

const PROPERTIES: [&str; 4] = ["width", "height", "max-width", "max-height"];

/// A class, a property and its value for each such declaration, in the order of the stylesheets.
#[derive(Debug, Default, Hash)]
pub struct Sizes(Vec<(String, &'static str, String)>);

impl Sizes {
    /// Those in the CSS that was `compiled` for the site, and in the files that its settings name.
    pub fn of(site: &Site, compiled: &str, input: &Input, cache: &Cache) -> Self {
        let mut sizes = Self::default();
        sizes.read(compiled);
        for written in site.settings.css.iter().filter(|written| !url::is_external(written)) {
            // A file that is missing or cannot be read is reported for the site.
            if let Target::File { path, .. } = site.target(written)
                && let Some(asset) = site.assets().find(|asset| asset.path == path)
                && let Ok(bytes) = web::asset_bytes(site, asset, input, cache)
            {
                sizes.read(&String::from_utf8_lossy(&bytes));
            }
        }
        sizes
    }

    /// The last value that `property` is given for a class that a picture has.
    #[cfg(any(test, feature = "pdf"))]
    pub fn get(&self, property: &str, has_class: impl Fn(&str) -> bool) -> Option<&str> {
        let found = self.0.iter().rfind(|(class, name, _)| *name == property && has_class(class));
        found.map(|(.., value)| value.as_str())
    }

    fn read(&mut self, css: &str) {
        let css = without_comments(css);
        let (mut depth, mut selectors) = (0_usize, "");
        for piece in css.split_inclusive(['{', '}']) {
            if let Some(head) = piece.strip_suffix('{') {
                let head = head.rsplit(';').next().unwrap_or_default();
                (selectors, depth) = (if depth == 0 { head } else { "" }, depth + 1);
            } else {
                self.add(std::mem::take(&mut selectors), piece.trim_end_matches('}'));
                depth = depth.saturating_sub(1);
            }
        }
    }

    fn add(&mut self, selectors: &str, block: &str) {
        /// No plain length has more bytes, and each of the selectors gets a copy.
        const LONGEST: usize = 20;

        for property in PROPERTIES {
            let Some(value) = declared(block, property).filter(|value| value.len() <= LONGEST)
            else {
                continue;
            };
            let classes = selectors.split(',').filter_map(class_of_picture);
            self.0.extend(classes.map(|class| (class.into(), property, value.into())));
        }
    }
}

fn without_comments(css: &str) -> String {
    let mut parts = css.split("/*");
    let first = parts.next();
    first.into_iter().chain(parts.filter_map(|part| Some(part.split_once("*/")?.1))).collect()
}

/// The value that a list of declarations gives to `property`.
pub fn declared<'d>(declarations: &'d str, property: &str) -> Option<&'d str> {
    let mut pairs = declarations.split(';').filter_map(|declaration| declaration.split_once(':'));
    let (_, value) = pairs.rfind(|(name, _)| name.trim() == property)?;
    Some(value.trim().trim_end_matches("!important").trim_end())
}

/// The class in a selector that ends in `.class` or `img.class`.
fn class_of_picture(selector: &str) -> Option<&str> {
    let last = selector.trim_end().rsplit([' ', '\n', '\t', '>', '+', '~']).next()?;
    let class = last.trim_prefix("img").strip_prefix('.')?;
    class.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_')).then_some(class)
}

/// Panics if a size comes from nowhere, or if whole rules before it hide a plain rule.
#[cfg(any(test, fuzzing))]
pub fn exercise(css: &str) {
    let mut sizes = Sizes::default();
    sizes.read(css);
    let rules = without_comments(css);
    let is_typed = |part: &str| rules.contains(part);
    assert!(
        sizes.0.iter().all(|(class, _, value)| is_typed(class) && is_typed(value)),
        "{sizes:?}"
    );
    sizes.read(&format!("@media {{{}}} .a {{ width: 1px }}", css.replace(['{', '}', '*'], "")));
    assert_eq!(sizes.0.last(), Some(&("a".into(), "width", "1px".into())));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_rule_for_a_class_gives_a_size() {
        for (css, expected) in [
            ("@charset 'utf-8'; .staff > img.a, .b { color: red; width: 9px }", Some("9px")),
            (".a{width:1px}/* .a{width:2px} */.a{width:3em!important}", Some("3em")),
            ("@media (width < 9px) { .a { width: 1px } } .a { height: 2px }", None),
            (".a:hover, .a img, div.a, .a.b, .ab { width: 1px } .a { min-width: 2px }", None),
        ] {
            let mut sizes = Sizes::default();
            sizes.read(css);
            assert_eq!(sizes.get("width", |class| class == "a"), expected, "{css}");
        }
    }
}
