//! Reads a site that was written for Jekyll and the just-the-docs theme.
//!
//! `_config.yml` and the files around it go in, and [`Sources`] come out with every URL, title and
//! position as Jekyll and GitHub Pages would have them. No Ruby and none of just-the-docs is run:
//! each thing that is left out for that reason is named in a warning.

mod arrange;
mod collection;
mod config;
mod context;
mod defaults;
mod dialect;
mod discover;
mod document;
mod expand;
mod includes;
mod item;
mod layouts;
mod maths;
mod permalink;
mod scheme;
mod settings;
mod sidebar;
mod unsupported;
mod variables;
mod zone;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::config::Config;
use self::settings::Customs;
use super::{Format, Gist, Listing, Manuscript, Material, Sources};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::url;
use crate::base::value::Yaml;
use crate::disk::input::Input;
use crate::document::markdown::{Dialect, MathsSyntax};
use crate::document::maths::Definitions;
use crate::project::settings::Settings;

/// The files that mark a folder as such a site.
pub const CONFIG_FILES: &[&str] = &["_config.yml", "_config.yaml"];

/// A site whose `_config.yml` has been read.
pub struct Site {
    config: Arc<Config>,
    customs: Customs,
    maths: MathsSyntax,
    macros: Definitions,
}

impl Site {
    /// Fails if the settings cannot be read.
    pub fn open(root: &Path, input: &Input, faults: &mut Vec<Diagnostic>) -> Result<Self> {
        let config = Config::read(root, input, faults)?;
        faults.extend(permalink::check_style(&config));
        let customs = Customs::find(&config, input, faults);
        let (maths, macros) = maths::find(&config, input);
        Ok(Self { config: Arc::new(config), customs, maths, macros })
    }
}

impl Format for Site {
    fn content_folder(&self) -> PathBuf {
        self.config.folder.clone()
    }

    fn dialect(&self) -> Dialect {
        Dialect { maths: self.maths, macros: self.macros.clone(), ..self.config.dialect() }
    }

    fn yaml(&self) -> Yaml {
        Yaml::V1_1
    }

    fn configure(&self, settings: &mut Settings) {
        settings::apply(&self.config, &self.customs, settings);
    }

    fn discover(
        &self,
        input: &Input,
        excluded: &dyn Fn(&str) -> bool,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Listing> {
        Ok(discover::list(&self.config, input, excluded, faults))
    }

    fn read(&self, path: &str, file: &Arc<Path>, text: String) -> Result<Manuscript> {
        if item::is_markup(path) {
            return Manuscript::split(path, file, text, self.yaml());
        }
        // A YAML file may open with `---` and mean no front matter by it.
        let split = Manuscript::split(path, file, text.clone(), self.yaml());
        Ok(split.unwrap_or_else(|_| Manuscript::whole(path, file, text)))
    }

    fn gist(&self, manuscript: &Manuscript, text: &str, dialect: &Dialect) -> Gist {
        Gist {
            heading: manuscript.heading_for_title(text, dialect),
            is_blank: text.trim_start().is_empty(),
            is_whole_document: !url::is_markdown(&manuscript.path) && item::is_whole_document(text),
            calls_theme_script: expand::calls_theme_script(text),
            ..Gist::default()
        }
    }

    fn arrange(&self, material: Material, faults: &mut Vec<Diagnostic>) -> Result<Sources> {
        Ok(arrange::sources(&self.config, &material, faults))
    }
}
