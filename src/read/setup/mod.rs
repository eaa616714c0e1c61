//! Chooses a site's format, merges its settings, and takes the format through its steps.

mod clues;
pub(super) mod draft;
mod ignored;
mod languages;
mod manuscripts;
mod selection;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::clues::Clues;
use self::draft::Marker;
use self::ignored::Held;
use self::languages::Languages;
pub use self::languages::{Original, OriginalPage};
use self::manuscripts::Reading;
use self::selection::Selection;
use super::{
    Asset, Content, Format, Listing, Manuscript, Material, Redirect, Sources, data, diagrams,
    jekyll, mdbook, plain,
};
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::digest::Digest;
use crate::base::url;
use crate::base::value::{Value, Yaml};
use crate::disk::cache::Cache;
use crate::disk::input::{self, Found, Input};
use crate::disk::output;
use crate::document::highlight::Syntaxes;
use crate::document::markdown::Dialect;
use crate::project::settings::own::{self, Requests};
use crate::project::settings::{ApiLinks, Overrides, Settings, repository};
use crate::project::{Project, history};

/// A site whose settings have been read, and none of whose pages.
pub struct Setup {
    pub settings: Arc<Settings>,
    pub dialect: Dialect,
    /// The real path of the folder that holds the pages.
    pub folder: PathBuf,
    pub languages: Languages,
    format: Box<dyn Format>,
    /// Covers what decides how a file is read.
    reading_key: Digest,
    requests: Requests,
    excluded: Selection,
    /// What is published even if git ignores it.
    included: Selection,
}

impl Setup {
    pub fn new(
        project: &Project,
        overrides: &Overrides,
        input: &Input,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let (source, package) = (&project.source, project.package.as_ref());
        let has = |names: &[&str]| names.iter().any(|name| input.is_file(&source.join(name)));
        let mut format: Box<dyn Format> = if has(&[mdbook::CONFIG_FILE]) {
            Box::new(mdbook::Book::open(source, &overrides.allow_run, input, faults)?)
        } else if has(jekyll::CONFIG_FILES) {
            Box::new(jekyll::Site::open(source, input, faults)?)
        } else {
            Box::new(plain::Folder::open(source, input))
        };
        let folder = input::real_path(&format.content_folder());
        output::refuse_sources(&project.out, source)?;
        output::refuse_sources(&project.out, &folder)?;

        let mut settings = package.map(Settings::of_package).unwrap_or_default();
        format.configure(&mut settings);
        let mut requests = Requests::default();
        for layer in own::layers(source, package, input)? {
            layer.apply(&mut settings, &mut requests, &folder, input)?;
        }
        let unplaced = |pattern: &String| (pattern.clone(), Location::file(source));
        requests.exclude.extend(overrides.exclude.iter().map(unplaced));
        let excluded = Selection::new(&requests.exclude, &folder, input, faults);
        let included = Selection::new(&requests.include, &folder, input, faults);
        if package.is_none() && settings.title == Settings::default().title {
            let is_withheld = |path: &str| {
                excluded.has(path) || !included.has(path) && input.is_ignored(&folder.join(path))
            };
            settings.title = format.title(&is_withheld, input).unwrap_or(settings.title);
        }
        let (asked, folders, variant) =
            ((&mut settings, &mut requests), (&**source, &*folder), &overrides.variant);
        let languages = Languages::open(asked, &mut *format, folders, variant, input, faults)?;
        repository::tidy(&mut settings);
        let top = project.repository.as_deref().or_else(|| package?.manifest.parent());
        if let Some(within) = top.and_then(|top| folder.strip_prefix(top).ok()) {
            let asked = variant.version.as_deref().or(requests.branch.as_deref());
            repository::link(
                &mut settings,
                asked,
                project.branch.as_deref(),
                &url::from_disk(within),
            );
        }
        settings.finish(overrides);
        let mut dialect = format.dialect();
        dialect.smart_punctuation = requests.smart_punctuation.unwrap_or(dialect.smart_punctuation);
        dialect.api_links = settings.api != ApiLinks::Off && !project.subjects.is_empty();
        dialect.syntaxes = Syntaxes::load(&source.join("_theme").join("syntaxes"), input, faults);
        dialect.icons &= !settings.loads_font_awesome();
        dialect.words = settings.words.clone();
        Ok(Self {
            reading_key: Digest::of(&(
                &dialect,
                format.yaml() == Yaml::V1_1,
                has(&[mdbook::CONFIG_FILE]),
            )),
            settings: settings.into(),
            dialect,
            excluded,
            included,
            folder,
            languages,
            format,
            requests,
        })
    }

    /// The patterns of the `versions` setting.
    pub fn versions(&self) -> &[(String, Location)] {
        &self.requests.versions
    }

    /// The patterns of the `exclude` setting.
    pub fn excluded_patterns(&self) -> impl Iterator<Item = &str> {
        self.requests.exclude.iter().map(|(pattern, _)| pattern.as_str())
    }

    /// Lists the site's files.
    pub fn discover(&self, input: &Input, faults: &mut Vec<Diagnostic>) -> Result<Listing> {
        let is_left_out = |path: &str| self.excluded.has(path) || self.languages.holds(path);
        let mut listing = self.format.discover(input, &is_left_out, faults)?;
        let Listing { texts, assets, ignored, held_texts, held_assets, .. } = &mut listing;
        if !ignored.is_empty() {
            let is_held = |path: &str, file: &Path| {
                ignored.contains(file)
                    && !self.included.has(path)
                    && !self.requests.files.iter().any(|(named, _)| named == path)
            };
            held_texts.extend(texts.extract_if(.., |found| is_held(&found.path, &found.file)));
            held_assets.extend(assets.extract_if(.., |asset| is_held(&asset.path, &asset.file)));
        }
        listing.clues = Clues::new(&listing);
        for (path, file) in &self.requests.files {
            if !listing.assets.iter().any(|asset| asset.path == *path) {
                listing.assets.push(Asset {
                    path: path.clone(),
                    file: file.as_path().into(),
                    content: Content::Copy,
                });
            }
        }
        Ok(listing)
    }

    /// The files in the `_data` of `source`, as nested maps.
    pub fn data(&self, source: &Path, input: &Input, faults: &mut Vec<Diagnostic>) -> Value {
        data::load(source, self.format.yaml(), input, faults)
    }

    /// Gives each page its route and its place in the outline. The sources of an earlier build
    /// serve until more than a body changes.
    pub fn arrange(
        &self,
        (read, generated): (&[Arc<Reading>], &[Vec<Manuscript>]),
        (listing, data, original): (&Listing, &Value, Option<&Original>),
        project: &Project,
        input: &Input,
        cache: &Cache,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Arc<Sources>> {
        let key =
            input.era.and(read.iter().map(|read| read.key).collect()).and(Digest::of(generated));
        let key = original.map_or(key, |original| key.and(original.key));
        cache.try_recall(key, faults, |faults| {
            let manuscripts = read.iter().filter_map(|read| read.manuscript.as_ref());
            let manuscripts: Vec<_> = manuscripts.chain(generated.iter().flatten()).collect();
            let placed = original.map(|original| self.languages.follow(&manuscripts, original));
            let material = Material {
                key,
                manuscripts: placed.as_ref().map_or(manuscripts, |placed| placed.iter().collect()),
                assets: &listing.assets,
                data,
                settings: &self.settings,
                package: project.package.as_ref(),
                input,
            };
            self.arrange_anew(material, listing, project, cache, faults)
        })
    }

    fn arrange_anew(
        &self,
        material: Material,
        listing: &Listing,
        project: &Project,
        cache: &Cache,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Sources> {
        let input = material.input;
        let mut sources = self.arrange_with_linked(material, listing, cache, faults)?;
        if sources.pages.is_empty() {
            let fault = Diagnostic::error("there are no pages here").in_file(&self.folder);
            return Err(fault.hint(
                "add a page such as `index.md`, list one in `SUMMARY.md`, or name another folder",
            ));
        }
        let (pages, least) = (sources.pages.len(), self.settings.min_pages);
        if pages < least {
            let message = format!("the site has {pages} pages, and `min-pages` is {least}");
            return Err(
                Diagnostic::error(message).hint("check what is excluded, or lower `min-pages`")
            );
        }
        if let Some(repository) = project.repository.as_ref().filter(|_| self.settings.last_updated)
        {
            let days = history::last_changes(repository, &self.folder, faults);
            for page in sources.pages.iter_mut().filter(|page| page.modified.is_none()) {
                page.modified = days.get(input.actual(&page.file)).cloned();
            }
        }
        diagrams::plan(&mut sources.assets);
        Ok(sources)
    }

    /// Has the format arrange the site without its drafts, and with the ignored files that it
    /// links to. Only the last arrangement's faults count.
    fn arrange_with_linked(
        &self,
        material: Material,
        listing: &Listing,
        cache: &Cache,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Sources> {
        let input = material.input;
        let mut held = Held::new(listing, &self.settings, &self.dialect, input);
        let (mut linked, mut assets) = (Vec::new(), Cow::from(material.assets));
        loop {
            let (mut met, mut manuscripts) = (Vec::new(), material.manuscripts.clone());
            if !linked.is_empty() {
                manuscripts.extend(&linked);
                manuscripts.sort_by_key(|&text| (text.generated, &text.path));
            }
            manuscripts.retain(|manuscript| {
                let marker = Marker::of(manuscript).filter(|_| !listing.shows_drafts);
                marker.inspect(|marker| met.extend(marker.note(manuscript))).is_none()
            });
            let whole = Material { manuscripts: manuscripts.clone(), assets: &assets, ..material };
            let arranged = self.format.arrange(whole, &mut met).map(|mut sources| {
                for (from, to, origin) in &self.requests.redirects {
                    sources.redirects.extend(Redirect::to_url(from, to, origin.clone(), &mut met));
                }
                sources
            });
            let read = |Found { path, file }: &Found| {
                // Its gist is no part of the key, so an edit to it has to count as a wider change.
                _ = input.admit(file);
                self.read(listing, (path, file), input, cache, faults).manuscript.clone()
            };
            let sources = arranged.as_ref().ok();
            let Some(more) = sources.and_then(|sources| held.release(sources, &manuscripts, read))
            else {
                faults.extend(met.into_iter().chain(held.note(&self.folder)));
                return arranged;
            };
            linked.extend(more.manuscripts);
            assets.to_mut().extend(more.assets);
        }
    }
}
