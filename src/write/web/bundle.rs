//! The stylesheets and scripts that pages share.

use std::fmt::Write;

use super::components::{self, Extra};
use super::sass::{self, COMPAT};
use super::{Stylesheet, Theme, words};
use crate::base::diagnostic::Diagnostic;
use crate::base::digest::Digest;
use crate::base::url;
use crate::disk::cache::Cache;
use crate::disk::input::Input;
use crate::project::settings::{Callout, ColorScheme, Settings};

/// The compiled CSS and the joined scripts. It depends on no page.
#[derive(Hash)]
pub struct Bundle {
    /// By file name, in the order in which a page loads them.
    pub(super) stylesheets: Vec<(&'static str, String)>,
    /// What every page runs.
    pub(super) script: String,
    /// What the search box loads when it is first used.
    pub(super) search_script: Option<String>,
    /// What only the pages with some component load.
    pub(super) extras: Vec<Extra>,
}

impl Bundle {
    /// A fault in a site's Sass is reported, and leaves the theme's own styles whole.
    pub fn build(
        theme: &Theme,
        settings: &Settings,
        input: &Input,
        cache: &Cache,
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let styles = theme.css(Stylesheet::SITE, input, faults);
        // The site's own Sass may import any file, so no key covers it.
        let has_own_sass = theme.has_own_styles() || !settings.sass.is_empty();
        let key = (!has_own_sass).then(|| Digest::of(&(COMPAT, rules(settings))));
        let custom = key.and_then(|key| cache.load(key)).unwrap_or_else(|| {
            let earlier = faults.len();
            let css = site_styles(theme, settings, input, faults);
            // The cache holds no faults, so the next build would pass.
            if let Some(key) = key.filter(|_| faults.len() == earlier) {
                cache.store(key, &css);
            }
            css
        });
        let mut stylesheets = vec![("site.css", styles), ("custom.css", custom)];
        stylesheets.retain(|(_, css)| !css.is_empty());

        let is_wanted = |path: &&str| settings.search || *path != "scripts/search-box.js";
        let mut extras = components::extras(theme, settings);
        extras.push(Extra::maths(theme.css(Stylesheet::MATHS, input, faults)));
        Self {
            stylesheets,
            extras,
            script: join(theme, settings, theme.paths("scripts/").filter(is_wanted)),
            search_script: settings.search.then(|| join(theme, settings, theme.paths("search/"))),
        }
    }
}

/// The CSS that follows from a site's accent colour, its callouts and its own Sass files.
fn site_styles(
    theme: &Theme,
    settings: &Settings,
    input: &Input,
    faults: &mut Vec<Diagnostic>,
) -> String {
    let rules = rules(settings);
    if rules.is_empty() && settings.sass.is_empty() {
        return String::new();
    }
    let compat = theme.file(COMPAT);
    let folders = [&settings.sass_folders[..], std::slice::from_ref(&compat)].concat();
    let is_dark = settings.color_scheme == ColorScheme::Dark;
    let compile = |rem: &str, imports: &str| {
        let source = format!(
            "$trifold-rem: {rem};$trifold-is-dark: {is_dark};@import \"support/support\";{imports}\
             @import \"settings\";{rules}"
        );
        let (entry, mut met) = (compat.join("custom.scss"), Vec::new());
        let css = sass::compile_leniently(&entry, &source, &folders, Some(theme), input, &mut met);
        (css.map_err(|fault| met.push(fault)).ok(), met)
    };
    let mut imports = String::new();
    if !settings.sass.is_empty() {
        // A rule can `@extend` only the classes of its own stylesheet.
        imports.push_str("@import \"../authoring\";");
        imports.push_str(if is_dark { "@import \"./color_schemes/dark\";" } else { "" });
    }
    for file in &settings.sass {
        _ = write!(imports, "@import {};", sass::quote(&url::between(&compat, file)));
    }
    let mut best = compile("1rem", &imports);
    // Sass that was written when just-the-docs' lengths were in pixels mixes them with its own.
    if best.1.iter().any(|fault| fault.message.contains("units")) {
        let in_pixels = compile("16px", &imports);
        best = std::cmp::min_by_key(best, in_pixels, |(css, met)| (css.is_none(), met.len()));
    }
    faults.append(&mut best.1);
    best.0.or_else(|| compile("1rem", "").0).unwrap_or_default()
}

/// The settings that affect styles, as calls of the mixins in `_settings.scss`.
fn rules(settings: &Settings) -> String {
    // These become selectors and variables, where no escape would help.
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
    };
    let mut rules = String::new();
    if let Some(accent) = &settings.accent {
        let colour = accent.replace([';', '{', '}', '<', '"', '\'', '\\', '*'], "");
        _ = write!(rules, "@include trifold-accent({});", sass::quote(&colour));
    }
    if !settings.playground.copyable {
        rules.push_str(".tf-copy { display: none; }");
    }
    for Callout { name, title, color } in &settings.callouts {
        if is_name(name) {
            let shade = format!("{}-300", if is_name(color) { color } else { "grey-dk" });
            let colour = format!("if(variable-exists(\"{shade}\"), ${shade}, $grey-dk-000)");
            let title = title.as_deref().map_or("null".into(), sass::quote);
            _ = write!(rules, "@include trifold-callout(\"{name}\", {title}, {colour});");
        }
    }
    rules
}

/// Several scripts as one. They share their top-level names with each other, and not with the page.
fn join<'a>(theme: &Theme, settings: &Settings, paths: impl Iterator<Item = &'a str>) -> String {
    let scripts = paths.filter(|path| url::has_extension(path, &["js"]));
    let body: String = scripts.filter_map(|path| theme.script(path)).collect();
    enclosed(&body, settings)
}

/// A script whose top-level names are its own, with the theme's words in it.
pub(super) fn enclosed(body: &str, settings: &Settings) -> String {
    let body = words::fill_script(body, &settings.words);
    format!("(() => {{\n\"use strict\";\n{body}}})();\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk::input::Bounds;

    #[test]
    fn the_embedded_theme_compiles_within_its_budget() {
        let (input, mut faults) = (Input::new(Bounds::default()), Vec::new());
        let theme = Theme::load("/absent/_theme".as_ref(), &input, &mut faults);
        let callout =
            Callout { name: "new".into(), title: Some("#{\"}".into()), color: "x".into() };
        let accent = Some("#b7410e".into());
        let settings = Settings { accent, callouts: vec![callout], ..Settings::default() };
        let bundle = Bundle::build(&theme, &settings, &input, &Cache::default(), &mut faults);
        assert_eq!(faults, []);

        let [(_, styles), (_, custom)] = &bundle.stylesheets[..] else { panic!("two stylesheets") };
        assert!(
            custom.contains("oklch(from #b7410e") && custom.contains("content:'#{\"}'"),
            "{custom}"
        );
        let inline: String = theme.paths("inline/").filter_map(|path| theme.script(path)).collect();
        let parts = [styles, &bundle.script, &bundle.search_script.unwrap(), &inline];
        let bytes = parts.map(String::len);
        // Every page loads all but the script of search.
        assert!(bytes[0] + bytes[1] + bytes[3] <= 48_000 && bytes[2] <= 36_000, "{bytes:?}");
    }
}
