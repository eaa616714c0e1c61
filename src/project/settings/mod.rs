//! What a site looks like and which trees it gets, with every source of settings merged.
//!
//! Later wins over earlier: the Cargo package's fields, the format's own file, trifold's own
//! settings, and what the person who runs the build asks for.

pub mod own;
mod playground;
pub mod repository;
mod variant;

use std::path::PathBuf;

use serde::Serialize;

pub use self::playground::Playground;
pub use self::variant::{Variant, language_tag};
use crate::base::url;
use crate::base::words::{OwnWord, Words};
use crate::project::package::Package;

/// The page that lists every other, for readers without scripts.
pub const CONTENTS: &str = "toc.html";

/// The settings of one site. Text is plain unless a field says that it is HTML.
#[derive(Clone, Debug, PartialEq, Hash, Serialize)]
pub struct Settings {
    pub title: String,
    pub description: Option<String>,
    pub authors: Vec<String>,
    pub version: Option<String>,
    pub license: Option<String>,
    /// A language tag, such as `en` or `pt-BR`.
    pub language: String,
    /// Overrides the direction that follows from the language.
    pub right_to_left: Option<bool>,
    /// The site's changes to the theme's words, in any language.
    #[serde(skip)]
    pub own_words: Vec<OwnWord>,
    /// The theme's words in `language`, with those changes.
    #[serde(skip)]
    pub words: Words,

    /// Which version and language this site is. Its folder is the end of `baseurl`.
    pub variant: Variant,
    pub has_versions: bool,
    /// The folders of this version's other languages.
    pub translations: Vec<String>,
    /// The language that they are translated from.
    pub original_language: String,

    /// The origin, without a final slash: `https://example.org`, or nothing.
    pub url: String,
    /// The path under the origin, with a leading slash and no final one: `/guide`, or nothing.
    pub baseurl: String,
    /// The files that get the page for addresses that lead nowhere.
    pub not_found: Vec<String>,
    /// The repository's web page.
    pub repository: Option<String>,
    /// Where to edit a page, with `{path}` for its source path.
    pub edit_url: Option<String>,
    /// The label of that link, if not the theme's own.
    pub edit_text: Option<String>,
    /// Where the repository shows the source folder, with a final slash. Links to the project's
    /// other files are resolved against it.
    pub browse_url: Option<String>,

    /// Like `favicon`, `css` and `js`: a path in the site without a leading slash, or a full URL.
    pub logo: Option<String>,
    /// What takes its place in the dark scheme.
    pub logo_dark: Option<String>,
    /// Whether the title stands beside the logo rather than being replaced by it.
    pub logo_with_title: bool,
    pub favicon: Option<String>,
    /// A CSS colour.
    pub accent: Option<String>,
    pub color_scheme: ColorScheme,
    pub css: Vec<String>,
    pub js: Vec<String>,
    /// The site's own Sass files, compiled after the theme's.
    #[serde(skip)]
    pub sass: Vec<PathBuf>,
    /// Where `@import` and `@use` look, besides the importing file's folder.
    #[serde(skip)]
    pub sass_folders: Vec<PathBuf>,
    /// HTML for the end of each page's `<head>`.
    pub head: Option<String>,
    /// HTML for the foot of each page, and for the book's title page.
    pub footer: Option<String>,
    /// Links in the header.
    pub links: Vec<HeaderLink>,
    /// Classes that make a block a callout.
    pub callouts: Vec<Callout>,
    /// The label of a link to the top of the page, if there is to be one. An empty one stands for
    /// the theme's own.
    pub back_to_top: Option<String>,
    /// Whether each page shows the day of its last commit.
    pub last_updated: bool,
    pub playground: Playground,

    pub search: bool,
    /// Whether to write `_site-offline/`.
    pub offline: bool,
    /// Patterns of files that `_site-offline/` leaves out.
    pub offline_exclude: Vec<String>,
    /// Whether to write `_site-pdf/`.
    pub book: bool,
    pub paper: Paper,
    /// Whether the PDF spells out where its links lead.
    pub print: bool,
    /// Names of font families that the PDF prefers to its own.
    pub fonts: Vec<String>,

    pub api: ApiLinks,
    /// Prefixes of links that something else serves, and that the link check accepts.
    pub allow_links: Vec<String>,
    /// Fewer pages than this is an error.
    pub min_pages: usize,
}

/// Whether the language with this tag is written from right to left.
pub fn runs_right_to_left(language: &str) -> bool {
    const LANGUAGES: [&str; 13] =
        ["ar", "arc", "ckb", "dv", "fa", "he", "iw", "ks", "ps", "sd", "ug", "ur", "yi"];
    let primary = language.split(['-', '_']).next().unwrap_or_default();
    LANGUAGES.contains(&&*primary.to_ascii_lowercase())
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            title: "Documentation".into(),
            description: None,
            authors: Vec::new(),
            version: None,
            license: None,
            language: "en".into(),
            right_to_left: None,
            own_words: Vec::new(),
            words: Words::default(),
            variant: Variant::default(),
            has_versions: false,
            translations: Vec::new(),
            original_language: String::new(),
            url: String::new(),
            baseurl: String::new(),
            not_found: vec!["404.html".into()],
            repository: None,
            edit_url: None,
            edit_text: None,
            browse_url: None,
            logo: None,
            logo_dark: None,
            logo_with_title: true,
            favicon: None,
            accent: None,
            color_scheme: ColorScheme::Auto,
            css: Vec::new(),
            js: Vec::new(),
            sass: Vec::new(),
            sass_folders: Vec::new(),
            head: None,
            footer: None,
            links: Vec::new(),
            callouts: Vec::new(),
            back_to_top: None,
            last_updated: false,
            playground: Playground::default(),
            search: true,
            offline: true,
            offline_exclude: Vec::new(),
            book: true,
            paper: Paper::A4,
            print: false,
            fonts: Vec::new(),
            api: ApiLinks::DocsRs,
            allow_links: Vec::new(),
            min_pages: 0,
        }
    }
}

/// What the person who runs the build asks for, through flags or setters.
#[derive(Clone, Debug, Default, Hash)]
pub struct Overrides {
    pub url: Option<String>,
    pub baseurl: Option<String>,
    pub offline: Option<bool>,
    pub book: Option<bool>,
    pub min_pages: Option<usize>,
    /// The names of the programs that may run.
    pub allow_run: Vec<String>,
    /// Patterns of files to leave out, besides those that the site names.
    pub exclude: Vec<String>,
    pub variant: Variant,
    pub allow_links: Vec<String>,
}

impl Settings {
    /// The defaults, with what a package's manifest says.
    pub fn of_package(package: &Package) -> Self {
        Self {
            title: package.name.clone(),
            description: package.description.clone(),
            authors: package.authors.clone(),
            version: package.version.clone(),
            license: package.license.clone(),
            repository: package.repository.clone(),
            ..Self::default()
        }
    }

    /// Applies the last layer, and brings each value into the form that its field describes.
    pub fn finish(&mut self, overrides: &Overrides) {
        self.offline = overrides.offline.unwrap_or(self.offline);
        self.book = overrides.book.unwrap_or(self.book);
        self.min_pages = overrides.min_pages.unwrap_or(self.min_pages);
        self.allow_links.extend_from_slice(&overrides.allow_links);
        self.edit_url.take_if(|url| url.is_empty());
        self.words = Words::new(&self.language, &self.own_words);

        // People paste the site's whole address into either setting, with or without a scheme.
        let base = overrides.baseurl.as_ref().unwrap_or(&self.baseurl).trim().trim_matches('/');
        let (address, base) = match base.contains("://") {
            true => (base, ""),
            false => (overrides.url.as_ref().unwrap_or(&self.url).trim(), base),
        };
        let (scheme, rest) =
            address.split_once("://").unwrap_or(("https", address.trim_start_matches('/')));
        let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
        let path = path.trim_matches('/');
        let is_whole = path.ends_with(base)
            || !path.is_empty() && overrides.url.is_some() && overrides.baseurl.is_none();
        let base = url::join(path, if is_whole { "" } else { base }).unwrap_or_default();
        self.url = if host.is_empty() { String::new() } else { format!("{scheme}://{host}") };
        self.baseurl = format!("/{}", url::decode(&base)).trim_end_matches('/').into();
        self.baseurl = format!("{}/{}", self.baseurl, overrides.variant.folder());
        self.baseurl.pop();

        self.variant.clone_from(&overrides.variant);
        if self.variant.version.is_some() {
            (self.has_versions, self.edit_url) = (true, None);
        }
    }

    /// Whether the site's text runs from right to left.
    pub fn is_right_to_left(&self) -> bool {
        self.right_to_left.unwrap_or_else(|| runs_right_to_left(&self.language))
    }

    /// Whether trifold adds a file at `path`, if the site has none of its own.
    pub fn adds_file(&self, path: &str) -> bool {
        match path {
            // A sitemap must give full URLs.
            "sitemap.xml" => !self.url.is_empty() && self.variant.version.is_none(),
            // Crawlers look for it only at the root of a host.
            "robots.txt" => self.baseurl.is_empty(),
            "llms.txt" | CONTENTS => true,
            _ => self.not_found.iter().any(|file| file == path),
        }
    }

    /// Whether the site brings Font Awesome with it, which then draws its own icons.
    pub fn loads_font_awesome(&self) -> bool {
        let mut loaded = self.css.iter().chain(&self.js).chain(&self.head);
        loaded.any(|text| text.to_lowercase().replace('-', "").contains("fontawesome"))
    }

    /// Whether something else serves the link, so that it is not broken for being absent here.
    pub fn allows_link(&self, written: &str) -> bool {
        // `../api/` stands for the same folder from a page at any depth.
        fn bare(url: &str) -> &str {
            url.trim_start_matches("./").trim_start_matches("../").trim_start_matches('/')
        }
        let under_base = written.trim_prefix(self.top_baseurl());
        self.allow_links.iter().any(|prefix| match bare(prefix) {
            "" => written.starts_with(prefix),
            prefix => bare(written).starts_with(prefix) || bare(under_base).starts_with(prefix),
        })
    }

    /// The full URL of a path in the site. Without `url` it starts at the host's root.
    pub fn absolute_url(&self, path: &str) -> String {
        format!("{}{}/{}", self.url, url::encode(&self.baseurl), url::encode(path))
    }
}

/// The colours that a reader sees before choosing any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ColorScheme {
    /// Follows the system.
    Auto,
    Light,
    Dark,
}

/// Where links into an API lead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ApiLinks {
    DocsRs,
    /// To rustdoc's pages, which the site then publishes.
    Local,
    Off,
}

/// The size of the book's pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Paper {
    A4,
    Letter,
}

/// A link in the header of every page.
#[derive(Clone, Debug, PartialEq, Hash, Serialize)]
pub struct HeaderLink {
    pub title: String,
    /// A full URL, or a path in the site without a leading slash.
    pub url: String,
    pub new_tab: bool,
}

/// A kind of callout that a site defines: `{: .name }`, or `{: .name-title }` with its own title.
#[derive(Clone, Debug, PartialEq, Hash, Serialize)]
pub struct Callout {
    pub name: String,
    pub title: Option<String>,
    /// The name of a colour, such as `red` or `grey-dk`.
    pub color: String,
}
