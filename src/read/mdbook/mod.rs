//! mdBook books, 0.4 and 0.5: `book.toml` for the settings and `SUMMARY.md` for the pages.

mod additions;
mod admonish;
mod config;
mod dialect;
pub(super) mod environment;
mod labels;
mod outline;
mod plugins;
mod preprocess;
pub mod summary;
mod tooling;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use self::additions::Additions;
use self::config::Config;
pub use self::environment::watched_variables;
use self::preprocess::{Chain, Processed};
use self::summary::{Item, Target};
use super::{
    Asset, Body, Content, Expand, Format, Gist, Listing, Manuscript, Material, Page, PageId,
    Redirect, Sources, name, plain,
};
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::text::Text;
use crate::base::url::{self, Route};
use crate::disk::input::{Found, Input, is_hidden, real_path};
use crate::document::markdown::Dialect;
use crate::expand::directives::{self, Directives};
use crate::project::settings::Settings;

/// The file that makes a folder a book.
pub const CONFIG_FILE: &str = "book.toml";

/// The file that lists its chapters.
pub const SUMMARY: &str = "SUMMARY.md";

pub struct Book {
    config: Config,
    additions: Additions,
    summary_file: PathBuf,
    summary: Vec<Item>,
    /// Present if a preprocessor of its own is to run.
    chain: Option<Chain>,
}

impl Book {
    /// Of its preprocessors, only those named in `allowed` will run.
    pub fn open(
        root: &Path,
        allowed: &[String],
        input: &Input,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let config = Config::read(root, allowed, input, faults)?;
        let additions = Additions::find(&config, input, faults);
        let spellings =
            [SUMMARY, "summary.md", "Summary.md", "SUMMARY.MD"].map(|name| config.src.join(name));
        let Some(summary_file) = spellings.into_iter().find(|file| input.is_file(file)) else {
            let fault = Diagnostic::error(format!("the book has no `{SUMMARY}`"))
                .in_file(config.src.join(SUMMARY));
            return Err(fault.hint(
                "list the chapters in it, or set `src` under `[book]` to the folder that has it",
            ));
        };
        let summary = summary::parse(&input.text(&summary_file)?, &summary_file, faults);
        Ok(Self { chain: config.chain(allowed)?, config, additions, summary_file, summary })
    }

    /// The chapters' paths as written, in reading order.
    fn chapters(&self) -> Vec<&str> {
        let (mut paths, mut open) = (Vec::new(), Vec::from_iter(self.summary.iter().rev()));
        while let Some(item) = open.pop() {
            if let Target::Chapter { path, .. } = &item.target {
                paths.push(path.as_str());
            }
            open.extend(item.children.iter().rev());
        }
        paths
    }
}

/// A chapter's path in the site. One that lies above `src` comes in at the top.
fn site_path(written: &str) -> String {
    // Each `..` gets a made-up folder to climb out of, and those that are left over are dropped.
    let floor = "_/".repeat(written.matches("..").count());
    let joined = url::join(&floor, written.trim_start_matches('/')).unwrap_or_default();
    joined.trim_start_matches("_/").into()
}

/// The file that a chapter becomes, unless it is a folder's index.
fn html_path(chapter: &str) -> String {
    format!("{}.html", url::split_extension(chapter).0)
}

impl Format for Book {
    fn content_folder(&self) -> PathBuf {
        self.config.src.clone()
    }

    fn dialect(&self) -> Dialect {
        self.config.dialect()
    }

    fn configure(&self, settings: &mut Settings) {
        self.config.configure(settings);
        self.additions.configure(settings);
    }

    fn catalogues(&self) -> Option<PathBuf> {
        self.config.catalogues()
    }

    fn translate(
        &mut self,
        label: &dyn Fn(&str) -> String,
        mirror: Option<&Path>,
        input: &Input,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<()> {
        let mut translated = Vec::new();
        if let Some(file) = mirror.map(|folder| folder.join(SUMMARY)).filter(|f| input.is_file(f)) {
            translated = summary::parse(&input.text(&file)?, &file, faults);
        }
        let is_mirrored =
            |path: &str| input.stand_in(&self.config.src.join(site_path(path))).is_some();
        labels::translate(&mut self.summary, &mut translated, &|item| match &item.target {
            // Without a label, a chapter is called by its own heading.
            Target::Chapter { path, fragment: None } if is_mirrored(path) => String::new(),
            _ => label(&item.label),
        });
        Ok(())
    }

    fn discover(
        &self,
        input: &Input,
        excluded: &dyn Fn(&str) -> bool,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Listing> {
        let src = &self.config.src;
        let keep = |path: &str, _| {
            let is_ours =
                plain::RESERVED.contains(&path) || self.config.is_tooling(&src.join(path));
            let name = url::file_name(path);
            !(is_hidden(name) || name == "node_modules" || is_ours || excluded(path))
        };
        let (files, mut ignored) = input.walk_site(src, &keep, faults);
        let (markdown, others): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|found| url::is_markdown(&found.path));
        // A summary that works on macOS or Windows may spell a name in another case.
        let by_spelling: HashMap<_, _> =
            markdown.iter().map(|found| (found.path.to_lowercase(), &found.file)).collect();

        let mut texts = indexmap::IndexMap::<_, _, foldhash::fast::RandomState>::default();
        for written in self.chapters().into_iter().chain(self.config.not_found_page()) {
            let (path, file) = (site_path(written), src.join(written.trim_start_matches('/')));
            let file = if input.is_file(&file) {
                Some(file.into())
            } else {
                by_spelling.get(&path.to_lowercase()).map(|&file| file.clone())
            };
            if let Some(file) = file.filter(|_| !excluded(&path)) {
                ignored.remove(&file);
                texts.entry(path.clone()).or_insert(Found { path, file });
            }
        }
        let others = others.into_iter().filter(|found| !texts.contains_key(&found.path));
        let mut assets: Vec<_> = others
            .map(|found| Asset { path: found.path, file: found.file, content: Content::Copy })
            .collect();
        for extra in &self.additions.assets {
            assets.retain(|asset| asset.path != extra.path);
            ignored.remove(&extra.file);
            assets.push(extra.clone());
        }
        Ok(Listing { texts: texts.into_values().collect(), assets, ignored, ..Listing::default() })
    }

    fn read(&self, path: &str, file: &Arc<Path>, text: String) -> Result<Manuscript> {
        // mdBook has no front matter of its own, so what cannot be read as that is Markdown.
        let has_keys = |chapter: &Manuscript| chapter.front_matter.entries().next().is_some();
        let split = text
            .starts_with("---")
            .then(|| Manuscript::split(path, file, text.clone(), self.yaml()));
        let chapter = split.and_then(Result::ok).filter(has_keys);
        Ok(chapter.unwrap_or_else(|| Manuscript::whole(path, file, text)))
    }

    fn gist(&self, manuscript: &Manuscript, text: &str, _: &Dialect) -> Gist {
        Gist {
            window_title: manuscript.body.has_tags.then(|| directives::title(text)).flatten(),
            is_one_line: !text.trim().contains('\n'),
            ..Gist::default()
        }
    }

    fn arrange(&self, material: Material, faults: &mut Vec<Diagnostic>) -> Result<Sources> {
        let Some(chain) = &self.chain else { return self.place(&self.summary, material, faults) };
        let Processed { summary, manuscripts, texts } =
            chain.run(&self.summary, &self.config.src, &material, faults)?;
        let material = Material { manuscripts: manuscripts.iter().collect(), ..material };
        Ok(Sources { expander: Box::new(texts), ..self.place(&summary, material, faults)? })
    }
}

impl Book {
    /// Makes a page of each manuscript, in their order, and an outline of `summary`.
    fn place(
        &self,
        summary: &[Item],
        material: Material,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Sources> {
        let routes =
            name::routes(material.manuscripts.iter().map(|manuscript| manuscript.path.as_str()));
        let not_found = self.config.not_found_page().map(site_path);
        let (has_directives, has_indexes) = (self.config.runs("links"), self.config.runs("index"));
        let page = |(manuscript, route): (&&Manuscript, Route)| {
            let route = match &manuscript.path {
                path if not_found.as_ref() == Some(path) => Route::from_file("404.html"),
                _ if has_indexes => route,
                path => Route::from_file(&html_path(path)),
            };
            let mut page = manuscript.page(route, manuscript.front_matter.clone());
            page.in_search &= self.config.searches(&page.path);
            page.window_title.take_if(|_| !has_directives);
            // A chapter that is only a heading would otherwise be a dead end.
            page.lists_children = manuscript.gist.is_one_line;
            Page { is_html: false, ..page }
        };
        let mut pages: Vec<_> = material.manuscripts.iter().zip(routes).map(page).collect();
        let outline = outline::of(self, summary, &material, &mut pages, faults);
        let redirects = self.redirects(&pages, material.assets, faults);
        Ok(Sources {
            key: material.key,
            folder: real_path(&self.config.src),
            pages,
            assets: material.assets.to_vec(),
            redirects,
            outline,
            head: self.additions.head.clone(),
            footer: String::new(),
            expander: match has_directives {
                true => Box::new(Directives {
                    package: material.package.cloned(),
                    words: material.settings.words.clone(),
                }),
                false => Box::new(Verbatim),
            },
        })
    }

    /// The book's own redirects, and one for old links to mdBook's page of the whole book.
    fn redirects(
        &self,
        pages: &[Page],
        assets: &[Asset],
        faults: &mut Vec<Diagnostic>,
    ) -> Vec<Redirect> {
        const PRINT: &str = "print.html";
        let mut redirects = self.config.redirects(faults);
        let is_taken = pages.iter().any(|page| page.route.file == PRINT)
            || redirects.iter().any(|redirect| redirect.from.file == PRINT)
            || assets.iter().any(|asset| asset.path == PRINT);
        if !is_taken {
            let origin = Location::file(&self.summary_file);
            redirects.extend(Redirect::to_url(PRINT, "toc.html", origin, faults));
        }
        redirects
    }
}

/// Leaves directives as text, for a book that has turned them off.
struct Verbatim;

impl Expand for Verbatim {
    fn expand(
        &self,
        _: PageId,
        _: &Page,
        _: &Body,
        _: &Input,
        _: &mut Vec<Diagnostic>,
    ) -> Result<Option<Arc<Text>>> {
        Ok(None)
    }
}
