//! Holds back the files that git ignores, until something that is published links to them.
//!
//! Generated pages and plots are ignored, and so are secrets and private notes. What tells them
//! apart is that the site links to the first kind. Links are looked up in the site's [`Paths`], as
//! if the held files were published, so one that finds something else releases nothing.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::clues;
use super::draft::Marker;
use crate::base::diagnostic::{Diagnostic, some_of};
use crate::base::url;
use crate::disk::input::{Found, Input, real_path};
use crate::document::{self, markdown::Dialect, urls};
use crate::project::settings::Settings;
use crate::read::{
    Asset, Content, Destination, Listing, Manuscript, Origin, Owner, PageId, Paths, Place, Sources,
};

/// The ignored files of a site that nothing has named yet.
pub struct Held<'a> {
    waiting: BTreeMap<&'a str, File<'a>>,
    settings: &'a Arc<Settings>,
    dialect: &'a Dialect,
    input: &'a Input,
}

#[derive(Clone, Copy)]
enum File<'a> {
    Text(&'a Found),
    Asset(&'a Asset),
}

/// The files that one search has found a link to.
#[derive(Default)]
pub struct Released {
    pub manuscripts: Vec<Manuscript>,
    pub assets: Vec<Asset>,
}

impl<'a> Held<'a> {
    pub fn new(
        listing: &'a Listing,
        settings: &'a Arc<Settings>,
        dialect: &'a Dialect,
        input: &'a Input,
    ) -> Self {
        let texts = listing.held_texts.iter().map(|found| (&*found.path, File::Text(found)));
        let assets = listing.held_assets.iter().map(|asset| (&*asset.path, File::Asset(asset)));
        Self { waiting: texts.chain(assets).collect(), settings, dialect, input }
    }

    /// What `sources`, made of `manuscripts`, link to, what that links to, and so on.
    ///
    /// A released page with tags has its links only once it is arranged. So the caller asks again,
    /// until there is nothing more.
    pub fn release(
        &mut self,
        sources: &Sources,
        manuscripts: &[&Manuscript],
        mut read: impl FnMut(&Found) -> Option<Manuscript>,
    ) -> Option<Released> {
        let mut search = Search { paths: self.paths(sources)?, held: self, named: Vec::new() };
        search.follow_sources(sources, manuscripts);
        search.named.first()?;
        let mut released = Released::default();
        while let Some(file) = search.named.pop() {
            match file {
                File::Text(found) => {
                    let Some(mut manuscript) = read(found) else { continue };
                    search.follow_plain_text(&manuscript);
                    // Clues hold only for pages outside the held folders.
                    manuscript.gist.may_name_ignored = true;
                    released.manuscripts.push(manuscript);
                }
                File::Asset(asset) => {
                    search.follow_asset(asset);
                    released.assets.push(asset.clone());
                }
            }
        }
        released.assets.sort_by(|a, b| a.path.cmp(&b.path));
        Some(released)
    }

    /// One note for all the Markdown that stays out.
    pub fn note(&self, folder: &Path) -> Option<Diagnostic> {
        let texts = self.waiting.iter().filter(|(_, file)| matches!(file, File::Text(_)));
        let mut paths =
            texts.map(|(&path, _)| path).filter(|path| url::is_markdown(path)).peekable();
        paths.peek()?;
        let message = format!("left out what git ignores and no page links to: {}", some_of(paths));
        let hint = "to publish such a page, list it in `include`; to silence this, in `exclude`";
        Some(Diagnostic::note(message).in_file(folder).hint(hint))
    }

    /// The paths of `sources`, and those of the held files that are still free. The build reports
    /// any clash when it makes the table for itself.
    fn paths(&self, sources: &Sources) -> Option<Paths> {
        self.waiting.first_key_value()?;
        let unreported = &mut Vec::new();
        let mut paths = Paths::new(self.settings.clone(), sources, unreported).ok()?;
        let redirects = sources.redirects.iter().map(|old| (&*old.from.file, Owner::Redirect));
        for (path, owner) in redirects.chain(self.waiting.keys().map(|&path| (path, Owner::Asset)))
        {
            _ = paths.claim(path, owner, &sources.folder, unreported);
        }
        Some(paths)
    }
}

/// One pass over the links of a site.
struct Search<'s, 'a> {
    held: &'s mut Held<'a>,
    paths: Paths,
    /// The files that have been named, and whose own links have yet to be followed.
    named: Vec<File<'a>>,
}

impl Search<'_, '_> {
    fn follow_sources(&mut self, sources: &Sources, manuscripts: &[&Manuscript]) {
        let held: Vec<_> = self.held.waiting.keys().copied().collect();
        for id in clues::suspects(sources, manuscripts, &held, self.held.input) {
            self.follow_page(sources, id);
        }
        for page in &sources.pages {
            page.image().into_iter().for_each(|image| self.follow(Origin::page(page), image));
        }
        sources.assets.iter().for_each(|asset| self.follow_asset(asset));
        for redirect in &sources.redirects {
            if let Destination::Url(to) = &redirect.to {
                self.follow(Origin::file(&redirect.from.file), to);
            }
        }
        let Settings { head, footer, logo, logo_dark, favicon, css, js, .. } =
            &**self.held.settings;
        for html in [head, footer].into_iter().flatten().chain([&sources.head, &sources.footer]) {
            self.follow_urls("", html);
        }
        for path in [logo, logo_dark, favicon].into_iter().flatten().chain(css).chain(js) {
            self.follow(Origin::ROOT, path);
        }
    }

    /// Follows the links that a page has once its includes, Liquid and layouts have run.
    fn follow_page(&mut self, sources: &Sources, id: PageId) {
        let (page, input) = (&sources.pages[id], self.held.input);
        // A page that cannot be read is reported when it is parsed.
        let Some(Ok(body)) = self.is_open().then(|| page.body.quote(input)) else { return };
        let text = sources.expander.probe(id, page, input).unwrap_or(body);
        for link in document::links_of_page(&text, page.is_html, self.held.dialect) {
            let file = text.file_at(link.offset).filter(|&file| *file != page.file);
            let included = file.map(|file| url::between(&sources.folder, &real_path(file)));
            self.follow(Origin { included: included.as_deref(), ..Origin::page(page) }, &link.url);
        }
    }

    /// Follows a released page at once if it has nothing to expand, so that a long chain of such
    /// pages does not have the site arranged once for each.
    fn follow_plain_text(&mut self, manuscript: &Manuscript) {
        if self.is_open()
            && !manuscript.body.has_tags
            && Marker::of(manuscript).is_none()
            && let Ok(text) = manuscript.body.quote(self.held.input)
        {
            let is_html = !url::is_markdown(&manuscript.path);
            for link in document::links_of_page(&text, is_html, self.held.dialect) {
                self.follow(Origin::file(&manuscript.path), &link.url);
            }
        }
    }

    fn follow_asset(&mut self, asset: &Asset) {
        if !self.is_open() || !url::has_extension(&asset.path, &["html", "htm", "css"]) {
            return;
        }
        match &asset.content {
            Content::Text(text) | Content::Sass(text) => self.follow_urls(&asset.path, text),
            _ => {
                let text = self.held.input.text(&asset.file).unwrap_or_default();
                self.follow_urls(&asset.path, &text);
            }
        }
    }

    /// Follows the URLs in the HTML or CSS of the file at `path`.
    fn follow_urls(&mut self, path: &str, text: &str) {
        let is_css = url::has_extension(path, &["css"]);
        for range in if is_css { urls::in_css(text) } else { urls::in_html(text) } {
            self.follow(Origin::file(path), &text[range]);
        }
    }

    fn follow(&mut self, from: Origin, written: &str) {
        let path = url::split(written).decoded_path();
        if !path.is_empty()
            && !url::is_external(written)
            && let Some(Place::File(found)) = self.paths.find(from, &path)
            && self.paths.owner(&found) == Some(Owner::Asset)
        {
            self.named.extend(self.held.waiting.remove(&*found));
        }
    }

    /// Whether any file is left to find.
    fn is_open(&self) -> bool {
        !self.held.waiting.is_empty()
    }
}
