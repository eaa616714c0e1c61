//! trifold's own format: a folder of Markdown that needs no settings.

mod outline;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::setup::draft::{self, Marker};
use super::{
    Asset, Content, Destination, Format, Gist, Listing, Manuscript, Material, Sources, name,
    redirects,
};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::url::{self, Route};
use crate::base::value::Yaml;
use crate::disk::input::{Input, is_hidden, real_path};
use crate::document::markdown::{self, Dialect};
use crate::expand::directives::{self, Directives};
use crate::project::settings::Settings;

/// What stands at the top of a source folder without being content.
pub const RESERVED: [&str; 3] = ["_book.yml", "_data", "_theme"];

pub struct Folder {
    root: PathBuf,
    /// The settings of MkDocs, if the folder was written for that.
    mkdocs: Option<PathBuf>,
}

impl Folder {
    pub fn open(root: &Path, input: &Input) -> Self {
        // MkDocs keeps its settings beside a folder of this name.
        let project = root.parent().filter(|_| root.ends_with("docs"));
        let places = [root].into_iter().chain(project);
        let mkdocs = places.map(|place| place.join("mkdocs.yml")).find(|file| input.is_file(file));
        Self { root: root.into(), mkdocs }
    }
}

/// The title of the home page, unless that is a draft.
fn home_title(file: &Arc<Path>, text: String) -> Option<String> {
    let is_draft = draft::line_in(&text).is_some();
    let home = Manuscript::split("index.md", file, text.clone(), Yaml::V1_2).ok()?;
    let heading = || markdown::first_heading(text.get(home.header.len()..)?, &Dialect::default());
    let title = home.spell("title", home.front_matter.get("title")).or_else(heading);
    title.filter(|_| !is_draft && Marker::of(&home).is_none())
}

impl Format for Folder {
    fn content_folder(&self) -> PathBuf {
        self.root.clone()
    }

    fn dialect(&self) -> Dialect {
        Dialect { warns_of_foreign_syntax: self.mkdocs.is_none(), ..Dialect::default() }
    }

    fn configure(&self, _: &mut Settings) {}

    fn title(&self, is_withheld: &dyn Fn(&str) -> bool, input: &Input) -> Option<String> {
        let title = |name: &str| {
            input.detail(self.root.join(name).into(), home_title).filter(|_| !is_withheld(name))
        };
        ["index.md", "README.md"].into_iter().find_map(title).filter(|title| !title.contains("{{"))
    }

    fn discover(
        &self,
        input: &Input,
        excluded: &dyn Fn(&str) -> bool,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Listing> {
        faults.extend(self.mkdocs.as_deref().map(mkdocs_warning));
        let is_package = input.is_file(&self.root.join("Cargo.toml"));
        let keep = |path: &str, _| {
            let name = url::file_name(path);
            let is_tooling =
                name == "node_modules" || is_package && url::has_extension(path, &["rs"]);
            !(is_hidden(name) || is_tooling || RESERVED.contains(&path) || excluded(path))
        };
        let (files, ignored) = input.walk_site(&self.root, &keep, faults);
        let mut listing = Listing { ignored, ..Listing::default() };
        for found in files {
            if !url::is_markdown(&found.path) {
                listing.assets.push(Asset {
                    path: found.path,
                    file: found.file,
                    content: Content::Copy,
                });
            } else if !found.path.split('/').any(|name| name.starts_with('_')) {
                // An underscore marks Markdown that is only there to be included.
                listing.texts.push(found);
            }
        }
        Ok(listing)
    }

    fn gist(&self, manuscript: &Manuscript, text: &str, dialect: &Dialect) -> Gist {
        Gist {
            heading: manuscript.heading_for_title(text, dialect),
            window_title: manuscript.body.has_tags.then(|| directives::title(text)).flatten(),
            ..Gist::default()
        }
    }

    fn arrange(&self, material: Material, faults: &mut Vec<Diagnostic>) -> Result<Sources> {
        let published = material.manuscripts;
        let routes = name::routes(published.iter().map(|manuscript| manuscript.path.as_str()));
        let (mut pages, mut manuscripts, mut redirects) = (Vec::new(), Vec::new(), Vec::new());
        for (manuscript, route) in published.into_iter().zip(routes) {
            let front_matter = &manuscript.front_matter;
            let route = match front_matter.get("permalink").to_text() {
                Some(permalink) => {
                    Route::checked(&permalink, || manuscript.locate("permalink"), faults)
                        .unwrap_or(route)
                }
                None => route,
            };
            let onward = redirects::onward(front_matter);
            let to = || onward.clone().map_or(Destination::Page(pages.len()), Destination::Url);
            redirects.extend(manuscript.aliases(front_matter, to, faults));
            if let Some(onward) = onward {
                redirects.push(manuscript.redirect(route, onward));
                continue;
            }
            pages.push(manuscript.page(route, front_matter.clone()));
            manuscripts.push(manuscript);
        }
        Ok(Sources {
            key: material.key,
            folder: real_path(&self.root),
            outline: outline::outline(&pages, &manuscripts, faults),
            pages,
            assets: material.assets.to_vec(),
            redirects,
            head: String::new(),
            footer: String::new(),
            expander: Box::new(Directives {
                package: material.package.cloned(),
                words: material.settings.words.clone(),
            }),
        })
    }
}

fn mkdocs_warning(settings: &Path) -> Diagnostic {
    let message = "this site is written for MkDocs, whose settings are not read and whose \
        `!!! note` and `=== \"Tab\"` are shown as text";
    Diagnostic::warning(message)
        .in_file(settings)
        .hint("remove this file, and trifold will point out the syntax that is left to rewrite")
}
