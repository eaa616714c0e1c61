//! Finds a site's translations, and makes one of them follow the original.
//!
//! The original decides which pages there are, at which addresses and under which parents. A
//! translation gives only their words, from a mirror folder or from a `.po` catalogue.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::{Setup, draft};
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::digest::Digest;
use crate::base::url;
use crate::base::value::{Map, Value};
use crate::disk::input::{Found, Input, Mirror, is_hidden};
use crate::expand::gettext::Catalogue;
use crate::project::settings::own::{self, Requests};
use crate::project::settings::{Settings, Variant, language_tag};
use crate::read::{Format, Manuscript, jekyll, mdbook};

/// The keys of front matter that name a page by its title.
const ANCESTRY: [&str; 3] = ["parent", "grand_parent", "ancestor"];

/// The other keys that give a page its place.
const PLACE: [&str; 6] =
    ["permalink", "nav_order", "nav_exclude", "has_children", "search_exclude", "sitemap"];

/// Where a site's translations are.
#[derive(Default)]
pub struct Languages {
    /// The one that this site's pages go through.
    pub catalogue: Option<Catalogue>,
    /// The folder of each translation that has one.
    mirrors: HashMap<String, PathBuf>,
    /// The paths, from the folder of pages, of the folders that hold translations.
    folders: Vec<String>,
}

/// What a translation needs to know of the site that it translates.
pub struct Original {
    /// Changes when the title or the front matter of any page does. It keys only memory.
    pub key: Digest,
    pub pages: HashMap<String, OriginalPage>,
}

/// One of its pages.
pub struct OriginalPage {
    pub title: String,
    pub front_matter: Value,
    /// The level and the id of each.
    pub headings: Vec<(u8, String)>,
}

impl Languages {
    /// Lists the translations in `settings`, and turns those and `format` to that of `variant`.
    pub fn open(
        (settings, requests): (&mut Settings, &mut Requests),
        format: &mut dyn Format,
        (source, content): (&Path, &Path),
        variant: &Variant,
        input: &Input,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let own_catalogues = format.catalogues();
        let catalogues = own_catalogues.clone().unwrap_or_else(|| source.join("po"));
        let catalogue = |name: &str| catalogues.join(format!("{name}.po"));
        let mut languages = Self::default();
        if requests.translations.is_none() && own_catalogues.is_some() {
            let is_wanted = |path: &str, is_folder: bool| !is_folder && !is_hidden(path);
            let found = input.walk(&catalogues, &is_wanted, faults);
            let names = found.iter().filter_map(|found| found.path.strip_suffix(".po"));
            let is_other = |name: &&str| language_tag(name) != language_tag(&settings.language);
            settings.translations = names.filter(is_other).map(String::from).collect();
        }
        for (name, origin) in requests.translations.iter().flatten() {
            check_name(name, origin, settings)?;
            let nested = source.join(name).join(content.strip_prefix(source).unwrap_or(content));
            let places = [content.join(name), nested, source.join(name)];
            let is_own = |folder: &PathBuf| !content.starts_with(folder) && input.is_folder(folder);
            let mirror = places.into_iter().find(is_own);
            if mirror.is_none() && !input.is_file(&catalogue(name)) {
                let message = format!("there is no translation `{name}`");
                let hint = format!("put its pages in `{name}/`, or its messages in `po/{name}.po`");
                return Err(Diagnostic::error(message).at(origin.clone()).hint(hint));
            }
            languages.mirrors.extend(mirror.map(|mirror| (name.clone(), mirror)));
            settings.translations.push(name.clone());
        }
        let has_catalogue =
            settings.translations.iter().any(|name| input.is_file(&catalogue(name)));
        let folders = languages.mirrors.values().chain(has_catalogue.then_some(&catalogues));
        let inside = folders.filter_map(|folder| folder.strip_prefix(content).ok());
        languages.folders = inside.map(url::from_disk).collect();

        settings.original_language.clone_from(&settings.language);
        // mdbook-gettext translates a book into whichever language its settings give.
        let own = own_catalogues.map(|_| settings.language.clone());
        let Some(name) = variant.translation.clone().or(own) else { return Ok(languages) };
        let file: Arc<Path> = catalogue(&name).into();
        let text = input.optional_text(&file)?;
        languages.catalogue = text.map(|text| Catalogue::parse(&text, &file)).transpose()?;
        let mirror = languages.mirrors.get(&name);
        if variant.translation.is_some() {
            (settings.language, settings.right_to_left) = (language_tag(&name), None);
            settings.title = languages.label(&settings.title).into();
            settings.description = settings.description.as_ref().map(|d| languages.label(d).into());
        }
        if let Some(mirror) = mirror {
            for layer in own::layers(mirror, None, input)? {
                layer.apply(settings, requests, content, input)?;
            }
        }
        format.translate(
            &|label| languages.label(label).into(),
            mirror.map(|m| &**m),
            input,
            faults,
        )?;
        Ok(languages)
    }

    /// Whether `path`, from the folder of pages, is in a folder of translations.
    pub fn holds(&self, path: &str) -> bool {
        let is_inside = |rest: &str| rest.is_empty() || rest.starts_with('/');
        self.folders.iter().any(|folder| path.strip_prefix(folder).is_some_and(is_inside))
    }

    /// The manuscripts of a translation, each with the place that it has in the original.
    pub fn follow(&self, manuscripts: &[&Manuscript], original: &Original) -> Vec<Manuscript> {
        let mut manuscripts: Vec<_> = manuscripts.iter().map(|&own| own.clone()).collect();
        let mut titles = HashMap::default();
        for manuscript in &mut manuscripts {
            let Some(page) = original.pages.get(&manuscript.path) else { continue };
            let given = manuscript.spell("title", manuscript.front_matter.get("title"));
            let heading = &mut manuscript.gist.heading;
            *heading = heading.as_ref().map(|heading| self.label(heading).into());
            let title = given.as_ref().map(|title| self.label(title).to_owned());
            titles
                .extend(title.as_ref().or(heading.as_ref()).map(|new| (&page.title, new.clone())));
            if title != given {
                manuscript.front_matter =
                    with(&manuscript.front_matter, "title", title.map(Value::from));
            }
        }
        for Manuscript { path, front_matter, .. } in &mut manuscripts {
            let Some(page) = original.pages.get(path) else { continue };
            for key in ANCESTRY.into_iter().chain(PLACE) {
                let value = page.front_matter.get(key);
                let title = value.to_text().filter(|_| ANCESTRY.contains(&key));
                let renamed =
                    title.and_then(|title| titles.get(&title)).map(|new| new.as_str().into());
                let value = renamed.unwrap_or_else(|| value.clone());
                if *front_matter.get(key) != value {
                    *front_matter = with(front_matter, key, Some(value).filter(|v| !v.is_nil()));
                }
            }
        }
        manuscripts
    }

    /// A title as the catalogue has it, or else as it is.
    fn label<'a>(&'a self, text: &'a str) -> &'a str {
        self.catalogue.as_ref().and_then(|catalogue| catalogue.label(text)).unwrap_or(text)
    }
}

impl Setup {
    /// The files of the translation `name` that stand in for those of this site.
    pub fn mirror(&self, name: &str, input: &Input, faults: &mut Vec<Diagnostic>) -> Mirror {
        let Some(folder) = self.languages.mirrors.get(name) else { return Mirror::default() };
        // In place of the original's, these would lose what it lists and what it excludes.
        let is_settings = |path: &str| {
            let mut names =
                jekyll::CONFIG_FILES.iter().chain(&[mdbook::CONFIG_FILE, mdbook::SUMMARY]);
            names.any(|name| name.eq_ignore_ascii_case(path))
        };
        let keep = |path: &str, _| !is_hidden(url::file_name(path)) && !is_settings(path);
        let (found, ignored) = input.walk_site(folder, &keep, faults);
        let is_draft = |file: &Arc<Path>| input.detail(file.clone(), draft::detail).is_some();

        let mut mirror = Mirror::default();
        for Found { path, file } in found.into_iter().filter(|found| !ignored.contains(&found.file))
        {
            let original = self.folder.join(file.strip_prefix(folder).unwrap_or(path.as_ref()));
            let is_page = url::is_markdown(&path) || url::has_extension(&path, &["html"]);
            let is_fragment =
                path.split('/').any(|name| name.starts_with('_')) || self.excluded.has(&path);
            if is_page && !is_fragment && !input.is_file(&original) {
                let message = "this translation has no original, so it is not published";
                let hint = "give it the path of the page that it translates, or remove it";
                faults.push(Diagnostic::warning(message).in_file(&file).hint(hint));
            } else if !is_page || !is_draft(&file) && !is_draft(&original.as_path().into()) {
                mirror.insert(original, file);
            }
        }
        mirror
    }
}

fn check_name(name: &str, origin: &Location, settings: &Settings) -> Result<()> {
    let is_tag = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let mut taken = settings.translations.iter().chain([&settings.language]);
    let (message, hint) = if !is_tag {
        (format!("`{name}` is not a language tag"), "write one such as `de` or `pt-BR`")
    } else if taken.any(|other| language_tag(other).eq_ignore_ascii_case(&language_tag(name))) {
        (
            format!("the site is in `{name}` already"),
            "remove it, or set `language` to the original's",
        )
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(message).at(origin.clone()).hint(hint))
}

/// `front_matter` with another value for `key`, or with none.
fn with(front_matter: &Value, key: &str, value: Option<Value>) -> Value {
    let others = front_matter.entries().filter(|&(other, _)| other != key);
    let others = others.map(|(key, value)| (key.to_owned(), value.clone()));
    Map::from_iter(others.chain(value.map(|value| (key.into(), value)))).into()
}
