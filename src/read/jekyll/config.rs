//! Reads `_config.yml`. A key that is unknown or of the wrong kind is ignored, as Jekyll does.

use std::path::{Path, PathBuf};

use super::CONFIG_FILES;
use super::collection::Collections;
use super::defaults::Defaults;
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::url;
use crate::base::value::{Value, Yaml};
use crate::disk::input::{Input, real_path};

/// A site's `_config.yml`.
pub struct Config {
    /// The real path of the folder that holds the pages.
    pub folder: PathBuf,
    pub values: Value,
    pub collections: Collections,
    pub defaults: Defaults,
    file: PathBuf,
    source: String,
}

impl Config {
    /// Reads the first of [`CONFIG_FILES`] that `root` has.
    pub fn read(root: &Path, input: &Input, faults: &mut Vec<Diagnostic>) -> Result<Self> {
        let found =
            CONFIG_FILES.iter().map(|name| root.join(name)).find(|file| input.is_file(file));
        let file = found.unwrap_or_else(|| root.join(CONFIG_FILES[0]));
        let source = input.text(&file)?;
        let values = Yaml::V1_1.read(&source, &file, 1)?;
        if !values.is_nil() && values.as_map().is_none() {
            return Err(Diagnostic::error("these settings have no keys")
                .at(Location::line(&file, 1))
                .hint("write `key: value`, with a space after the colon"));
        }
        let config = Self {
            folder: real_path(&root.join(values.get("source").as_str().unwrap_or_default())),
            collections: Collections::new(&values),
            defaults: Defaults::new(values.get("defaults")),
            values,
            file,
            source,
        };
        if !input.is_folder(&config.folder) {
            return Err(Diagnostic::error("the folder that `source` names does not exist")
                .at(config.locate("source"))
                .hint("give its path from this file, or remove the key"));
        }
        config.check_kinds(faults);
        Ok(config)
    }

    /// Warns of the settings that decide what is published, if they cannot be understood.
    fn check_kinds(&self, faults: &mut Vec<Diagnostic>) {
        let mut check = |key, is_valid: fn(&Value) -> bool, shape| {
            if !self.get(key).items().iter().all(is_valid) {
                let fault = Diagnostic::warning(format!("part of `{key}` is not understood"));
                faults.push(fault.at(self.locate(key)).hint(format!("write a list of {shape}")));
            }
        };
        let is_path = |item: &Value| item.is_nil() || item.to_text().is_some();
        check("exclude", is_path, "paths");
        check("include", is_path, "paths");
        check("defaults", |set| set.get("values").as_map().is_some(), "`scope` and `values` pairs");
        let is_slip = |key: &str| strsim::osa_distance(&key.to_lowercase(), "exclude") <= 1;
        for (key, _) in self.values.entries().filter(|(key, _)| *key != "exclude" && is_slip(key)) {
            let fault =
                Diagnostic::warning(format!("`{key}` is no setting, and leaves nothing out"));
            faults.push(fault.at(self.locate(key)).hint("did you mean `exclude`?"));
        }
    }

    pub fn get(&self, key: &str) -> &Value {
        self.values.get(key)
    }

    /// A setting as text, unless it is absent or blank.
    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).to_text().filter(|text| !text.trim().is_empty())
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.get(key).as_bool() == Some(true)
    }

    pub fn is_off(&self, key: &str) -> bool {
        self.get(key).as_bool() == Some(false)
    }

    /// Whether one of GitHub Pages' default plugins is left on.
    pub fn enables(&self, plugin: &str) -> bool {
        self.get(plugin).get("enabled").as_bool() != Some(false)
    }

    /// Where a top-level key stands, or else the whole file.
    pub fn locate(&self, key: &str) -> Location {
        let sets_key =
            |line: &str| line.split_once(':').is_some_and(|pair| pair.0.trim_end() == key);
        let line = self.source.lines().position(sets_key).map(|index| index + 1);
        Location { line, ..Location::file(&self.file) }
    }

    /// The folder that a setting such as `includes_dir` names.
    pub fn subfolder(&self, setting: &Value, default: &str) -> PathBuf {
        let name = setting.as_str().and_then(|name| url::join("", name));
        self.folder.join(name.as_deref().unwrap_or(default))
    }

    pub fn includes_folder(&self) -> PathBuf {
        self.subfolder(self.get("includes_dir"), "_includes")
    }

    pub fn layouts_folder(&self) -> PathBuf {
        self.subfolder(self.get("layouts_dir"), "_layouts")
    }

    pub fn sass_folder(&self) -> PathBuf {
        self.subfolder(self.get("sass").get("sass_dir"), "_sass")
    }

    /// The plugins that it lists. `gems` is the older name of the key.
    pub fn plugins(&self) -> Vec<String> {
        [self.get("plugins").texts(), self.get("gems").texts()].concat()
    }

    /// `url` and `baseurl`, as an origin and a path with no final slash.
    pub fn address(&self) -> (String, String) {
        let url = self.text("url").unwrap_or_default();
        let url = url.trim().trim_end_matches('/');
        let host = url.find("//").map_or(0, |slashes| slashes + 2);
        let (origin, path) = url.split_at(url[host..].find('/').map_or(url.len(), |at| host + at));
        let base = self.get("baseurl").as_str().unwrap_or_default().trim();
        // Many sites give their path in `url`, as well as in `baseurl` or in its place.
        let base = match base.trim_matches('/') {
            name if name.is_empty() || url::is_external(base) => path.into(),
            name => format!("/{name}"),
        };
        (if host > 0 { origin } else { "" }.into(), url::decode(&base).into())
    }
}
