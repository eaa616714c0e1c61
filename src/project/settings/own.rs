//! trifold's own settings, which have one schema in `trifold.toml` and
//! `[package.metadata.trifold]`.

use std::path::{Path, PathBuf};

use super::{ApiLinks, ColorScheme, HeaderLink, Paper, Playground, Settings};
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::url;
use crate::base::value::{self, Value};
use crate::base::words::OwnWord;
use crate::disk::input::Input;
use crate::project::package::Package;

/// The name of the file, in the source folder or beside `Cargo.toml`.
const FILE: &str = "trifold.toml";

#[rustfmt::skip]
const KEYS: [&str; 40] = [
    "accent", "allow-links", "api", "authors", "baseurl", "book", "branch", "color-scheme", "css",
    "description", "direction", "edit-url", "exclude", "favicon", "fonts", "footer", "head",
    "include", "js", "language", "last-updated", "links", "logo", "logo-dark", "min-pages",
    "offline", "offline-exclude", "package", "paper", "playground", "print", "redirects",
    "repository", "search", "smart-punctuation", "title", "translations", "url", "versions", "words",
];

/// One table of settings, and the file that it stands in.
pub struct Layer {
    file: PathBuf,
    /// The whole file, in which to find a key's line.
    text: String,
    table: Value,
}

/// What the layers ask of the sources, rather than of the finished site.
#[derive(Debug, Default)]
pub struct Requests {
    /// Patterns of files to leave out, and where each was written.
    pub exclude: Vec<(String, Location)>,
    /// The same for files to publish although git ignores them.
    pub include: Vec<(String, Location)>,
    /// Files from outside the content folder, by their paths in the site.
    pub files: Vec<(String, PathBuf)>,
    /// Old paths, new URLs, and where each pair was written.
    pub redirects: Vec<(String, String, Location)>,
    /// Patterns of the tags and branches to publish, and where each was written.
    pub versions: Vec<(String, Location)>,
    /// The same for languages, if they are listed at all.
    pub translations: Option<Vec<(String, Location)>>,
    /// The branch that links into the repository lead to.
    pub branch: Option<String>,
    /// Whether quotes, dashes and ellipses are made typographic, if not as the format has it.
    pub smart_punctuation: Option<bool>,
}

/// The tables that apply to the site in `source`, the weakest first.
pub fn layers(source: &Path, package: Option<&Package>, input: &Input) -> Result<Vec<Layer>> {
    let mut layers = Vec::new();
    if let Some(Package { manifest, settings, .. }) = package {
        layers.push(Layer {
            file: manifest.clone(),
            text: input.text(manifest)?,
            table: settings.clone(),
        });
    }
    let beside_manifest =
        package.and_then(|package| package.manifest.parent()).filter(|&folder| folder != source);
    for file in beside_manifest.into_iter().chain([source]).map(|folder| folder.join(FILE)) {
        if let Some(text) = input.optional_text(&file)? {
            layers.push(Layer { table: value::from_toml(&text, &file)?, file, text });
        }
    }
    Ok(layers)
}

impl Layer {
    /// The names under `package`, if it has any, and where they stand.
    pub fn packages(&self) -> Option<(Vec<String>, Location)> {
        let field = Field { layer: self, key: "package", value: self.table.get("package") };
        let names = field.texts().ok().filter(|names| !names.is_empty())?;
        Some((names, field.locate(field.key)))
    }

    /// Lays this table over `settings`. Paths in it start from `content`, or else from its own
    /// folder.
    pub fn apply(
        &self,
        settings: &mut Settings,
        requests: &mut Requests,
        content: &Path,
        input: &Input,
    ) -> Result<()> {
        for (key, value) in self.table.entries() {
            let field = Field { layer: self, key, value };
            let mut publish = |path: &str| field.publish(path, content, input, requests);
            match key {
                "title" => settings.title = field.text()?,
                "description" => settings.description = Some(field.text()?),
                "authors" => settings.authors = field.texts()?,
                "language" => settings.language = field.text()?,
                "words" => settings.own_words.extend(field.words()?),
                "direction" => {
                    settings.right_to_left = Some(field.choice(&[("ltr", false), ("rtl", true)])?)
                }
                "url" => settings.url = field.text()?,
                "baseurl" => settings.baseurl = field.text()?,
                "repository" => settings.repository = Some(field.text()?),
                "branch" => requests.branch = Some(field.text()?),
                "edit-url" => settings.edit_url = Some(field.text()?),
                "logo" => settings.logo = Some(publish(&field.text()?)?),
                "logo-dark" => settings.logo_dark = Some(publish(&field.text()?)?),
                "favicon" => settings.favicon = Some(publish(&field.text()?)?),
                "accent" => settings.accent = Some(field.colour()?),
                "color-scheme" => {
                    let schemes = [
                        ("auto", ColorScheme::Auto),
                        ("light", ColorScheme::Light),
                        ("dark", ColorScheme::Dark),
                    ];
                    settings.color_scheme = field.choice(&schemes)?;
                }
                "css" => {
                    for path in field.texts()? {
                        match url::has_extension(&path, &["scss", "sass"]) {
                            true => settings.sass.push(field.find(&path, content, input)?),
                            false => settings.css.push(publish(&path)?),
                        }
                    }
                }
                "js" => settings.js.extend(
                    field.texts()?.iter().map(|path| publish(path)).collect::<Result<Vec<_>>>()?,
                ),
                "head" => settings.head = Some(field.text()?),
                "footer" => settings.footer = Some(field.text()?),
                "links" => settings.links = field.links()?,
                "last-updated" => settings.last_updated = field.flag()?,
                "playground" => field.playground(&mut settings.playground)?,
                "search" => settings.search = field.flag()?,
                "offline" => settings.offline = field.flag()?,
                "offline-exclude" => settings.offline_exclude.extend(field.texts()?),
                "book" => settings.book = field.flag()?,
                "paper" => {
                    settings.paper =
                        field.choice(&[("a4", Paper::A4), ("letter", Paper::Letter)])?
                }
                "api" => {
                    let places = [
                        ("docs.rs", ApiLinks::DocsRs),
                        ("local", ApiLinks::Local),
                        ("false", ApiLinks::Off),
                    ];
                    settings.api = field.choice(&places)?;
                }
                // The project has acted on this, since the package's fields are the first layer.
                "package" => _ = field.texts()?,
                "print" => settings.print = field.flag()?,
                "fonts" => settings.fonts = field.texts()?,
                "exclude" => requests.exclude.extend(field.patterns()?),
                "include" => requests.include.extend(field.patterns()?),
                "versions" => {
                    requests.versions = field.patterns()?;
                    settings.has_versions = !requests.versions.is_empty();
                }
                "translations" => requests.translations = Some(field.patterns()?),
                "redirects" => requests.redirects.extend(field.redirects()?),
                "smart-punctuation" => requests.smart_punctuation = Some(field.flag()?),
                "allow-links" => settings.allow_links.extend(field.texts()?),
                "min-pages" => settings.min_pages = field.count()?,
                _ => {
                    let fault = field
                        .fault(format!("unknown setting `{key}`"))
                        .hint("the manual's page on settings lists them all");
                    return Err(fault.suggest(key, KEYS));
                }
            }
        }
        Ok(())
    }
}

/// One key and its value.
struct Field<'a> {
    layer: &'a Layer,
    key: &'a str,
    value: &'a Value,
}

impl Field<'_> {
    fn fault(&self, message: String) -> Diagnostic {
        Diagnostic::error(message).at(self.locate(self.key))
    }

    /// A manifest has other tables with the same keys, so the search starts at ours.
    fn locate(&self, key: &str) -> Location {
        let Layer { file, text, .. } = self.layer;
        value::locate_toml_key(file, text, text.find("metadata.trifold").unwrap_or(0), key)
    }

    fn expected(&self, what: &str, example: &str) -> Diagnostic {
        self.fault(format!("`{}` must be {what}", self.key))
            .hint(format!("for example, `{} = {example}`", self.key))
    }

    fn text(&self) -> Result<String> {
        self.value.to_text().ok_or_else(|| self.expected("text", "\"...\""))
    }

    fn texts(&self) -> Result<Vec<String>> {
        let texts = self.value.items().iter().map(|item| item.as_str().map(String::from));
        texts.collect::<Option<_>>().ok_or_else(|| self.expected("a list of texts", "[\"...\"]"))
    }

    fn patterns(&self) -> Result<Vec<(String, Location)>> {
        let origin = self.locate(self.key);
        Ok(self.texts()?.into_iter().map(|pattern| (pattern, origin.clone())).collect())
    }

    fn flag(&self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.expected("`true` or `false`", "false"))
    }

    fn count(&self) -> Result<usize> {
        self.text()
            .ok()
            .and_then(|text| text.parse().ok())
            .ok_or_else(|| self.expected("a whole number", "10"))
    }

    fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        chosen.map(|&(_, choice)| choice).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| format!("\"{name}\"")).collect();
            self.fault(format!("`{}` cannot be `{text}`", self.key))
                .hint(format!("use one of {}", names.join(", ")))
        })
    }

    fn colour(&self) -> Result<String> {
        let text = self.text()?.trim().to_owned();
        let is_plain = (1..200).contains(&text.len())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "#(),.%/ -".contains(c));
        // Sass knows the names and the hexadecimal forms, but not the newer functions.
        let is_known = || {
            let probe = format!("a {{ b: red({text}) }}");
            grass_compiler::from_string(probe, &grass_compiler::Options::default()).is_ok()
        };
        match is_plain && (text.contains('(') || is_known()) {
            true => Ok(text),
            false => Err(self.expected("a CSS colour", "\"#0b7285\"")),
        }
    }

    fn playground(&self, playground: &mut Playground) -> Result<()> {
        let is_server = |url: &&str| url.starts_with("https://") || url.starts_with("http://");
        match (self.value.as_bool(), self.value.as_str().filter(is_server)) {
            (Some(is_on), _) => playground.switch(is_on),
            (_, Some(server)) => {
                playground.switch(true);
                playground.url = server.trim_end_matches('/').into();
            }
            _ => return Err(self.expected("`true`, `false` or the URL of a server", "true")),
        }
        Ok(())
    }

    fn links(&self) -> Result<Vec<HeaderLink>> {
        let link = |item: &Value| {
            let url = item.get("url").to_text()?;
            let url = if url::is_external(&url) { url } else { url.trim_start_matches('/').into() };
            Some(HeaderLink { title: item.get("title").to_text()?, url, new_tab: false })
        };
        let links = self.value.items().iter().map(link).collect::<Option<_>>();
        links.ok_or_else(|| {
            self.expected(
                "a list of titles and URLs",
                r#"[{ title = "API", url = "https://docs.rs" }]"#,
            )
        })
    }

    fn words(&self) -> Result<Vec<OwnWord>> {
        let misshapen = || {
            self.expected("a table of words for each language", r#"{ en = { next = "Onward" } }"#)
        };
        let Layer { file, text: whole, .. } = self.layer;
        let mut words = Vec::new();
        for (tag, table) in self.value.as_map().ok_or_else(misshapen)?.iter() {
            // Each language has the same keys.
            let start = whole.find(&format!("words.{tag}")).or_else(|| whole.find("words"));
            for (key, text) in table.as_map().ok_or_else(misshapen)?.iter() {
                let place = || value::locate_toml_key(file, whole, start.unwrap_or(0), key);
                let word = OwnWord::new(tag, key, text.as_str().ok_or_else(misshapen)?);
                words.push(word.map_err(|fault| fault.at(place()))?);
            }
        }
        Ok(words)
    }

    fn redirects(&self) -> Result<Vec<(String, String, Location)>> {
        let pair = |(from, to): (&String, &Value)| {
            Some((from.clone(), to.as_str()?.into(), self.locate(from)))
        };
        let pairs = self.value.as_map().and_then(|map| map.iter().map(pair).collect());
        pairs.ok_or_else(|| {
            self.expected("a table of old and new paths", r#"{ "old.html" = "/new.html" }"#)
        })
    }

    fn find(&self, path: &str, content: &Path, input: &Input) -> Result<PathBuf> {
        let mut files = [Some(content), self.layer.file.parent()]
            .into_iter()
            .flatten()
            .map(|folder| folder.join(path.trim_start_matches('/')));
        files
            .find(|file| input.is_file(file))
            .map(|file| crate::disk::input::real_path(&file))
            .ok_or_else(|| {
                self.fault(format!("`{}` names `{path}`, which does not exist", self.key))
                    .hint("give its path from the folder of pages")
            })
    }

    /// The path in the site of a file that a setting names.
    fn publish(
        &self,
        path: &str,
        content: &Path,
        input: &Input,
        requests: &mut Requests,
    ) -> Result<String> {
        if url::is_external(path) {
            return Ok(path.into());
        }
        let file = self.find(path, content, input)?;
        let published = url::between(content, &file).replace("../", "");
        requests.files.push((published.clone(), file));
        Ok(published)
    }
}
