//! Names what a site has that only Jekyll or just-the-docs could run, with one warning a kind.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::config::Config;
use super::includes::{FOOTER, HEAD, NAV_FOOTER};
use super::item::{Item, Role};
use super::layouts::{End, Layouts};
use crate::base::diagnostic::{Diagnostic, Location};
use crate::base::url;
use crate::disk::input::{Found, Input};
use crate::read::selectors::Markup;

/// The plugins whose work trifold does itself, without `jekyll-` in front.
const COVERED_PLUGINS: [&str; 20] = [
    "commonmark",
    "commonmark-ghpages",
    "default-layout",
    "figure",
    "gfm-admonitions",
    "github-metadata",
    "github-pages",
    "include-cache",
    "jemoji",
    "just-the-docs",
    "mermaid",
    "optional-front-matter",
    "readme-index",
    "redirect-from",
    "relative-links",
    "remote-theme",
    "sass-converter",
    "seo-tag",
    "sitemap",
    "titles-from-headings",
];

/// How the paths of just-the-docs' includes start, but for those that trifold runs.
const THEME_INCLUDES: [&str; 27] = [
    "components/aux_nav.html",
    "components/breadcrumbs.html",
    "components/children_nav.html",
    "components/footer.html",
    "components/header.html",
    "components/mermaid.html",
    "components/nav",
    "components/search_",
    "components/sidebar.html",
    "components/site_nav.html",
    "css/activation.scss.liquid",
    "css/callouts.scss.liquid",
    "css/custom.scss.liquid",
    "css/just-the-docs.scss.liquid",
    "favicon.html",
    "fix_linenos.html",
    "head.html",
    "header_custom.html",
    "icons/icons.html",
    "js/custom.js",
    "lunr/custom-",
    "mermaid_config.js",
    "nav.html",
    "search_placeholder_custom.html",
    "title.html",
    "toc_heading_custom.html",
    "vendor/anchor_headings.html",
];

/// The Sass of just-the-docs, which a site may have copied to change it.
const THEME_SASS: [&str; 13] = [
    "base",
    "buttons",
    "code",
    "content",
    "labels",
    "layout",
    "modules",
    "navigation",
    "overrides",
    "print",
    "search",
    "tables",
    "typography",
];

/// What a site's own styles and scripts most often count on.
const MARKUP: Markup = Markup {
    theme: "just-the-docs",
    names: &[
        "anchor-heading",
        "aux-nav",
        "aux-nav-",
        "breadcrumb-nav",
        "breadcrumb-nav-",
        "highlighter-rouge",
        "main-content-wrap",
        "main-header",
        "nav-category",
        "nav-list",
        "nav-list-",
        "search-input",
        "search-input-",
        "side-bar",
        "site-button",
        "site-footer",
        "site-header",
        "site-logo",
        "site-nav",
        "site-title",
    ],
};

const THEME_HINT: &str = "trifold has its own theme: make these changes in `_theme/`, in \
                          `_sass/custom/custom.scss` or in `_includes/head_custom.html`";

/// Whether just-the-docs has an include of this name.
pub fn is_theme_include(name: &str) -> bool {
    THEME_INCLUDES.iter().any(|start| name.starts_with(start))
}

/// Whether a file takes the place of one of just-the-docs' stylesheets or scripts.
pub fn is_theme_asset(path: &str) -> bool {
    path == "assets/js/just-the-docs.js"
        || path.starts_with("assets/css/just-the-docs") && !path.ends_with(".css")
        || [
            "assets/css/just-the-docs-head-nav.css",
            "assets/js/zzzz-search-data.json",
            "assets/js/search-data.json",
        ]
        .contains(&path)
}

/// Whether a stylesheet is built on just-the-docs', which is not there to import.
pub fn needs_theme(stylesheet: &str) -> bool {
    let imports = |line: &str| line.starts_with("@import") && line.contains("site.theme");
    stylesheet.contains("just-the-docs.scss.liquid") || stylesheet.lines().any(imports)
}

/// The warning for stylesheets and scripts that are left out.
pub fn theme_assets(files: &[Found]) -> Option<Diagnostic> {
    about_files("just-the-docs' stylesheets and scripts are not built", "", files, THEME_HINT)
}

/// A warning for each layout that pages go without, because it is a whole document or is misspelt.
pub fn lost_layouts(items: &[Item], layouts: &Layouts) -> Vec<Diagnostic> {
    let (mut counts, mut unknown) = (BTreeMap::<_, usize>::new(), BTreeMap::new());
    for item in items.iter().filter(|item| item.role == Role::Page) {
        let chain = layouts.chain(item.layout.as_deref());
        match chain.end {
            End::Document(layout) => *counts.entry(&layout.file).or_default() += 1,
            End::Theme(name) => {
                _ = unknown.entry(name).or_insert_with(|| match chain.own.last() {
                    Some((asker, _)) => Location::file(&asker.file),
                    None => item.manuscript.locate("layout"),
                })
            }
            End::Nothing | End::Fault(_) => {}
        }
    }
    let slips = unknown.into_iter().filter_map(|(name, at)| Some(layouts.misspelt(&name)?.at(at)));
    let warning = |(file, count)| {
        let pages = if count == 1 { "1 page gets".into() } else { format!("{count} pages get") };
        let message = format!("this layout is a whole document, so {pages} trifold's instead");
        Diagnostic::warning(message).in_file(file).hint(
            "keep only what belongs inside the page and add `layout: default`, or change \
             trifold's own layout in `_theme/`",
        )
    };
    counts.into_iter().map(warning).chain(slips).collect()
}

/// Reports plugins, overrides, and what needs the theme's markup. `includes` are the files in
/// `_includes`.
pub fn survey(config: &Config, includes: &[Found], input: &Input) -> Vec<Diagnostic> {
    const PLUGIN_HINT: &str = "remove those that the site can do without, and use an include or \
                               one of `Build`'s hooks for the others";
    let list = |folder: PathBuf, keep: &dyn Fn(&str) -> bool| {
        let keep = |path: &str, is_folder| !path.starts_with('.') && (is_folder || keep(path));
        input.walk(&folder, &keep, &mut Vec::new())
    };

    let mut plugins = config.plugins();
    plugins.retain(|name| !COVERED_PLUGINS.contains(&name.trim_start_matches("jekyll-")));
    let gems = (!plugins.is_empty()).then(|| {
        let names = enumerate(&plugins);
        Diagnostic::warning(format!("Jekyll's plugins are not run: {names}"))
            .at(config.locate("plugins"))
            .hint(PLUGIN_HINT)
    });
    let ruby = list(config.subfolder(config.get("plugins_dir"), "_plugins"), &|path| {
        path.ends_with(".rb")
    });

    let overrides: Vec<_> =
        includes.iter().filter(|found| is_theme_include(&found.path)).cloned().collect();
    let sass = list(config.sass_folder(), &|path| {
        THEME_SASS.contains(&url::split_extension(path).0) || path.starts_with("support/")
    });
    let own_sass = list(config.sass_folder().join("custom"), &|_| true);
    let is_run = |found: &&Found| [HEAD, FOOTER, NAV_FOOTER].contains(&&*found.path);
    let notes = (own_sass.iter().chain(includes.iter().filter(is_run)))
        .filter_map(|Found { file, .. }| MARKUP.note(file, &input.text(file).ok()?));
    let overridden = "overrides of just-the-docs' files are not used";
    [
        gems,
        about_files("Ruby plugins are not run", "_plugins/", &ruby, PLUGIN_HINT),
        about_files(overridden, "_includes/", &overrides, THEME_HINT),
        about_files(overridden, "_sass/", &sass, THEME_HINT),
    ]
    .into_iter()
    .flatten()
    .chain(notes)
    .collect()
}

fn about_files(message: &str, folder: &str, files: &[Found], hint: &str) -> Option<Diagnostic> {
    let names: Vec<_> = files.iter().map(|found| format!("{folder}{}", found.path)).collect();
    let message = format!("{message}: {}", enumerate(&names));
    Some(Diagnostic::warning(message).in_file(&files.first()?.file).hint(hint))
}

fn enumerate(names: &[String]) -> String {
    const MOST: usize = 20;
    let mut shown: Vec<_> = names.iter().take(MOST).map(|name| format!("`{name}`")).collect();
    shown.extend((names.len() > MOST).then(|| format!("and {} more", names.len() - MOST)));
    shown.join(", ")
}
