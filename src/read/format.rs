//! The steps in which a format turns a folder into [`Sources`].

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::setup::Clues;
use super::{Asset, Gist, Manuscript, Sources};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::base::value::{Value, Yaml};
use crate::disk::input::{Found, IgnoredFiles, Input};
use crate::document::markdown::Dialect;
use crate::project::package::Package;
use crate::project::settings::Settings;

/// One way of laying out a site. Opening it has read its settings file.
pub trait Format: Send + Sync {
    /// The folder that pages' paths start from.
    fn content_folder(&self) -> PathBuf;

    /// The Markdown that its pages are written in.
    fn dialect(&self) -> Dialect;

    /// The YAML that its front matter and data are written in.
    fn yaml(&self) -> Yaml {
        Yaml::V1_2
    }

    /// Lays its own settings over those of the package.
    fn configure(&self, settings: &mut Settings);

    /// The title of a site that nothing names, from a page that is published.
    fn title(&self, _is_withheld: &dyn Fn(&str) -> bool, _input: &Input) -> Option<String> {
        None
    }

    /// The folder of `.po` files, if its own settings ask for those.
    fn catalogues(&self) -> Option<PathBuf> {
        None
    }

    /// Translates what it has read besides pages, from a `mirror` folder or else by `label`.
    fn translate(
        &mut self,
        _label: &dyn Fn(&str) -> String,
        _mirror: Option<&Path>,
        _input: &Input,
        _faults: &mut Vec<Diagnostic>,
    ) -> Result<()> {
        Ok(())
    }

    /// Lists the files, and leaves out those that `excluded` names.
    fn discover(
        &self,
        input: &Input,
        excluded: &dyn Fn(&str) -> bool,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Listing>;

    /// Splits the text of one file that may be a page. Runs in parallel.
    fn read(&self, path: &str, file: &Arc<Path>, text: String) -> Result<Manuscript> {
        Manuscript::split(path, file, text, self.yaml())
    }

    /// What [`arrange`](Self::arrange) will want to know of a manuscript whose body is `text`.
    fn gist(&self, manuscript: &Manuscript, text: &str, dialect: &Dialect) -> Gist;

    /// Gives each manuscript its route and its place in the outline.
    fn arrange(&self, material: Material, faults: &mut Vec<Diagnostic>) -> Result<Sources>;
}

/// The files of a site, none of them read yet.
#[derive(Debug, Default)]
pub struct Listing {
    /// Text files that may be pages.
    pub texts: Vec<Found>,
    pub assets: Vec<Asset>,
    /// Those among both that are published only if something names them.
    pub ignored: IgnoredFiles,
    /// The ignored files that the settings do not name. The setup moves them here.
    pub held_texts: Vec<Found>,
    pub held_assets: Vec<Asset>,
    /// What gives away a page that may link to one of those.
    pub clues: Clues,
    /// Whether the site asks for its drafts to be published.
    pub shows_drafts: bool,
}

/// All that a format needs to arrange a site.
pub struct Material<'a> {
    /// See [`Sources::key`].
    pub key: Digest,
    /// Those of [`Listing::texts`] that could be read, in order, and then the hooks' pages.
    /// None is a draft.
    pub manuscripts: Vec<&'a Manuscript>,
    pub assets: &'a [Asset],
    /// The files in `_data`, as nested maps.
    pub data: &'a Value,
    pub settings: &'a Settings,
    pub package: Option<&'a Package>,
    pub input: &'a Input,
}
