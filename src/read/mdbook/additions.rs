//! What a book's settings and its theme folder add to the site, besides the chapters.

use std::path::Path;

use super::config::Config;
use super::{admonish, plugins, site_path};
use crate::base::diagnostic::Diagnostic;
use crate::base::url;
use crate::disk::input::{Found, Input, real_path};
use crate::project::settings::Settings;
use crate::read::selectors::Markup;
use crate::read::{Asset, Content};

/// What a book's own styles and scripts most often count on.
const MARKUP: Markup = Markup {
    theme: "mdBook",
    names: &[
        "ayu",
        "boring",
        "chapter",
        "chapter-item",
        "coal",
        "content",
        "hljs",
        "hljs-",
        "icon-button",
        "left-buttons",
        "light",
        "mdbook-content",
        "mdbook-menu-bar",
        "mdbook-sidebar",
        "menu-bar",
        "menu-title",
        "nav-chapters",
        "navy",
        "page-wrapper",
        "part-title",
        "right-buttons",
        "sidebar",
        "sidebar-scrollbox",
    ],
};

/// In mdBook's theme, unlike in trifold's, padding adds to the size that an author gives a box.
const BOXES: &str = "<style>article [style*=padding]{box-sizing:content-box}</style>";

pub struct Additions {
    pub assets: Vec<Asset>,
    /// HTML for each page's `<head>`.
    pub head: String,
}

impl Additions {
    pub fn find(config: &Config, input: &Input, faults: &mut Vec<Diagnostic>) -> Self {
        let made = |path: &str, text| Asset {
            path: path.into(),
            file: config.file.as_path().into(),
            content: Content::Text(text),
        };
        let place = config.locate(admonish::KEY);
        let css = admonish::styles(&config.table, config.root(), input, &place, faults);
        let assets = Vec::from_iter((!css.is_empty()).then(|| made("admonish-styles.css", css)));
        let mut additions = Self { assets, head: BOXES.into() };
        for key in ["additional-css", "additional-js"] {
            additions.add_listed(config, key, input, faults);
        }
        let domain = config.html().get("cname").to_text();
        additions.assets.extend(domain.map(|name| made("CNAME", name + "\n")));
        additions.add_theme(&config.theme, input, faults);
        additions
    }

    /// Has every page load the icon, the styles and the scripts.
    pub fn configure(&self, settings: &mut Settings) {
        for Asset { path, .. } in &self.assets {
            match url::split_extension(path) {
                ("favicon", _) => settings.favicon = Some(path.clone()),
                (_, "css") if !path.starts_with("fonts/") || path == "fonts/fonts.css" => {
                    settings.css.push(path.clone())
                }
                (_, "js" | "mjs") => settings.js.push(path.clone()),
                _ => {}
            }
        }
    }

    /// Adds the files that `key` lists.
    fn add_listed(
        &mut self,
        config: &Config,
        key: &str,
        input: &Input,
        faults: &mut Vec<Diagnostic>,
    ) {
        let paths = config.html().get(key).texts();
        for written in paths.iter().filter(|path| !plugins::is_replaced_asset(path)) {
            let file = config.root().join(written);
            if !input.is_file(&file) {
                let message = format!("`{key}` names `{written}`, which does not exist");
                let hint = "give its path from the folder of `book.toml`, or remove it";
                faults.push(Diagnostic::warning(message).at(config.locate(key)).hint(hint));
                continue;
            }
            // A minified file is a library, which was not written for the book.
            if !written.contains(".min.")
                && let Ok(text) = input.text(&file)
            {
                faults.extend(MARKUP.note(&real_path(&file), &text));
            }
            let (path, file) = (site_path(written), file.into());
            self.assets.push(Asset { path, file, content: Content::Copy });
        }
    }

    /// Takes what carries over from a theme folder, and names the rest in one warning.
    fn add_theme(&mut self, theme: &Path, input: &Input, faults: &mut Vec<Diagnostic>) {
        let mut unused = Vec::new();
        let is_wanted = |path: &str, _| !url::file_name(path).starts_with('.');
        for Found { path, file } in input.walk(theme, &is_wanted, faults) {
            let head = (path == "head.hbs").then(|| input.text(&file).ok()).flatten();
            if let Some(html) = head.filter(|html| !html.contains("{{")) {
                self.head.push_str(&html);
            } else if path.starts_with("favicon.") || path.starts_with("fonts/") {
                self.assets.push(Asset { path, file, content: Content::Copy });
            } else if is_override(&path)
                && !self.assets.iter().any(|asset| real_path(&asset.file) == *file)
            {
                unused.push(format!("`{path}`"));
            }
        }
        if !unused.is_empty() {
            let names = unused.join(", ");
            let message = format!("these overrides of mdBook's theme are not used: {names}");
            faults.push(Diagnostic::warning(message).in_file(theme).hint(
                "move styles to `additional-css` and templates to `_theme/`, then remove them",
            ));
        }
    }
}

/// Whether a file in the theme folder takes the place of one of mdBook's.
fn is_override(path: &str) -> bool {
    path.ends_with(".hbs")
        || path.starts_with("css/") && !plugins::is_replaced_asset(path)
        || matches!(path, "book.js" | "highlight.js" | "highlight.css")
}
