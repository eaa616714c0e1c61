//! Reads `book.toml`. A key that means nothing here is ignored, as many books carry old ones.

use std::path::{Path, PathBuf};

use super::preprocess::Chain;
use super::{CONFIG_FILE, environment, html_path, plugins, site_path, tooling};
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::url;
use crate::base::value::{self, Value};
use crate::disk::input::{Input, real_path};
use crate::document::markdown::Dialect;
use crate::document::maths::Definitions;
use crate::expand::preprocessors::{self, Context};
use crate::project::settings::{ColorScheme, Playground, Settings};
use crate::read::Redirect;

pub struct Config {
    pub file: PathBuf,
    text: String,
    pub table: Value,
    /// The folder of chapters.
    pub src: PathBuf,
    /// The folder of files that replace those of mdBook's theme.
    pub theme: PathBuf,
    /// The folder that mdBook would write to.
    build: PathBuf,
    macros: Definitions,
    /// The name of a package beside the book that only serves it.
    tooling_package: Option<String>,
}

impl Config {
    pub fn read(
        root: &Path,
        allowed: &[String],
        input: &Input,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let file = root.join(CONFIG_FILE);
        let text = input.text(&file)?;
        let table = environment::apply(value::from_toml(&text, &file)?);
        let folder =
            |setting: &Value, default| real_path(&root.join(setting.as_str().unwrap_or(default)));
        let src = folder(table.get("book").get("src"), "src");
        let theme = folder(table.get("output").get("html").get("theme"), "theme");
        let build = folder(table.get("build").get("build-dir"), "book");

        let locate = |key: &str| value::locate_toml_key(&file, &text, 0, key);
        let macros = plugins::macros(&table, root, &theme, input)
            .map_err(|fault| faults.push(fault.at(locate("macros"))))
            .unwrap_or_default();
        plugins::warn_of_unknown(&table, allowed, &locate, faults);
        let tooling_package = tooling::package(root, input);
        let config = Self { file, text, table, src, theme, build, macros, tooling_package };
        faults.extend(config.check_not_found_page(input));
        Ok(config)
    }

    /// The folder of `book.toml`.
    pub fn root(&self) -> &Path {
        self.file.parent().unwrap_or(&self.src)
    }

    /// Whether a file or a folder serves mdBook, and is no content even if it lies in `src`.
    pub fn is_tooling(&self, path: &Path) -> bool {
        [&self.file, &self.theme, &self.build].iter().any(|own| *own == path)
    }

    pub fn dialect(&self) -> Dialect {
        Dialect { macros: self.macros.clone(), ..super::dialect::of(&self.table) }
    }

    pub fn configure(&self, settings: &mut Settings) {
        let (book, html) = (self.table.get("book"), self.html());
        let text = |value: &Value| value.to_text().filter(|text| !text.trim().is_empty());
        let set = |field: &mut String, value| *field = text(value).unwrap_or_else(|| field.clone());
        // Until it is set below, the title is the name of the package that gave the other facts.
        if self.tooling_package.as_ref() == Some(&settings.title) {
            (settings.version, settings.description, settings.license) = (None, None, None);
        }
        match self.not_found_page().map(site_path) {
            Some(path) if html_path(&path) != "404.html" => {
                settings.not_found.push(html_path(&path))
            }
            Some(_) => {}
            None => settings.not_found.clear(),
        }
        set(&mut settings.title, book.get("title"));
        set(&mut settings.language, book.get("language"));
        match html.get("site-url") {
            address @ Value::Str(written) if url::is_external(written) => {
                set(&mut settings.url, address)
            }
            path => set(&mut settings.baseurl, path),
        }
        if settings.url.is_empty() {
            set(&mut settings.url, html.get("cname"));
        }
        settings.description = text(book.get("description")).or(settings.description.take());
        settings.repository = text(html.get("git-repository-url")).or(settings.repository.take());
        settings.right_to_left =
            book.get("text-direction").as_str().map(|direction| direction == "rtl");
        settings.search = html.get("search").get("enable").as_bool() != Some(false);
        settings.playground = Playground::of_book(&self.table);
        if let Some(authors) = [book.get("authors"), book.get("author")]
            .map(Value::texts)
            .into_iter()
            .find(|names| !names.is_empty())
        {
            settings.authors = authors;
        }
        let src = url::between(self.root(), &self.src);
        let path = if src.is_empty() {
            "{path}".into()
        } else {
            format!("{}/{{path}}", url::encode(&src))
        };
        settings.edit_url =
            text(html.get("edit-url-template")).map(|template| template.replace("{path}", &path));
        if matches!(
            text(html.get("default-theme")).map(|name| name.to_lowercase()).as_deref(),
            Some("ayu" | "coal" | "navy")
        ) {
            settings.color_scheme = ColorScheme::Dark;
        }
    }

    pub fn redirects(&self, faults: &mut Vec<Diagnostic>) -> Vec<Redirect> {
        let pairs = self.html().get("redirect").entries();
        pairs
            .filter_map(|(from, to)| {
                Redirect::to_url(from, to.as_str()?, self.locate(from), faults)
            })
            .collect()
    }

    /// The book's steps, if any is a preprocessor that is `allowed` to run.
    pub fn chain(&self, allowed: &[String]) -> Result<Option<Chain>> {
        let root = self.root();
        let is_allowed = |name: &&str| allowed.iter().any(|allowed| allowed == name);
        let names: Vec<_> = plugins::foreign(&self.table).filter(is_allowed).collect();
        if names.is_empty() {
            return Ok(None);
        }
        let steps =
            preprocessors::steps(&self.table, root, &|name| names.contains(&name), &|key| {
                self.locate(key)
            })?;
        let context = Context::new(root, &self.table, super::dialect::is_for_0_4(&self.table));
        Ok(Some(Chain { steps, context }))
    }

    /// The folder of `.po` files, if the book uses mdbook-gettext.
    pub fn catalogues(&self) -> Option<PathBuf> {
        let folder = self.table.get("preprocessor").get("gettext").get("po-dir").as_str();
        let folder = || real_path(&self.root().join(folder.unwrap_or("po")));
        plugins::has(&self.table, "gettext").then(folder)
    }

    pub fn shows_numbers(&self) -> bool {
        self.html().get("no-section-label").as_bool() != Some(true)
    }

    /// The path in `src` of the page for addresses that lead nowhere.
    pub fn not_found_page(&self) -> Option<&str> {
        Some(self.html().get("input-404").as_str().unwrap_or("404.md"))
            .filter(|path| !path.is_empty())
    }

    /// Whether one of mdBook's own preprocessors, `links` or `index`, is on.
    pub fn runs(&self, preprocessor: &str) -> bool {
        self.table.get("build").get("use-default-preprocessors").as_bool() != Some(false)
            || plugins::has(&self.table, preprocessor)
    }

    /// Whether a chapter is in the search index. The longest matching path decides.
    pub fn searches(&self, chapter: &str) -> bool {
        let covers = |path: &str| {
            chapter
                .strip_prefix(path.trim_end_matches('/'))
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let rules =
            self.html().get("search").get("chapter").entries().filter(|(path, _)| covers(path));
        rules
            .max_by_key(|(path, _)| path.len())
            .is_none_or(|(_, rule)| rule.get("enable").as_bool() != Some(false))
    }

    pub fn html(&self) -> &Value {
        self.table.get("output").get("html")
    }

    pub fn locate(&self, key: &str) -> Location {
        value::locate_toml_key(&self.file, &self.text, 0, key)
    }

    fn check_not_found_page(&self, input: &Input) -> Option<Diagnostic> {
        let path = self.not_found_page().filter(|_| !self.html().get("input-404").is_nil())?;
        (!input.is_file(&self.src.join(path))).then(|| {
            Diagnostic::error(format!("`input-404` names `{path}`, which does not exist"))
                .at(self.locate("input-404"))
                .hint("give its path from the folder of chapters, or remove it")
        })
    }
}
