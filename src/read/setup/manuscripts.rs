//! Reads the files that may be pages. Of an unchanged one, only its stamp is read.

use std::path::Path;
use std::sync::Arc;

use super::{Setup, draft};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::base::url;
use crate::disk::cache::Cache;
use crate::disk::input::{self, Input};
use crate::read::{Body, Gist, Listing, Manuscript, Page};

/// What came of reading one file. One that could not be read has been reported.
pub struct Reading {
    pub manuscript: Option<Manuscript>,
    /// Covers all of it that a site is arranged by.
    pub key: Digest,
}

impl Setup {
    /// Reads the file at `path` among the listing's texts.
    pub fn read(
        &self,
        listing: &Listing,
        (path, file): (&str, &Arc<Path>),
        input: &Input,
        cache: &Cache,
        faults: &mut Vec<Diagnostic>,
    ) -> Arc<Reading> {
        let name = Digest::of_bytes(path.as_bytes());
        cache.recall(input.version(file).and(name), faults, |faults| {
            let read = || {
                let stamp = Digest::of(&(file.as_os_str(), input.page_stamp(file)?));
                let key = self.reading_key.and(listing.clues.key).and(name).and(stamp);
                if let Some(known) = cache.load(key) {
                    return Ok(known);
                }
                let manuscript = self.format.read(path, file, input.page_text(file)?)?;
                let mut manuscript = self.examine(manuscript, listing, input)?;
                manuscript.body.is_on_disk = true;
                let known = (Digest::of(&manuscript), manuscript);
                cache.store(key, &known);
                Ok(known)
            };
            let (key, manuscript) = read().map_err(|fault| faults.push(fault)).ok().unzip();
            Reading { manuscript, key: key.unwrap_or_default() }
        })
    }

    /// A page's body, which may have been edited since the site was arranged.
    pub fn body(&self, listing: &Listing, page: &Page, input: &Input, cache: &Cache) -> Body {
        let read = || self.read(listing, (&page.path, &page.file), input, cache, &mut Vec::new());
        let edited = (!page.generated && input.is_edited(&page.file)).then(read);
        let manuscript = edited.as_ref().and_then(|reading| reading.manuscript.as_ref());
        manuscript.map_or(&page.body, |manuscript| &manuscript.body).clone()
    }

    /// Takes text that a hook made as if it stood at `path` among the pages.
    pub fn adopt(&self, path: &str, text: String, input: &Input) -> Result<Manuscript> {
        let Some(path) = url::join("", &url::composed(path)).filter(|path| url::is_markdown(path))
        else {
            let message = format!("a generated page cannot be called `{path}`");
            return Err(Diagnostic::error(message)
                .hint("use a relative path that ends in `.md`, without `..`"));
        };
        let file: Arc<Path> = self.folder.join(&path).into();
        let split = Manuscript::split(&path, &file, input::normalized(text), self.format.yaml())?;
        let mut manuscript = self.examine(split.generated(), &Listing::default(), input)?;
        manuscript.gist.may_name_ignored = true;
        Ok(manuscript)
    }

    /// Finds the gist of a manuscript that has just been split.
    fn examine(&self, split: Manuscript, listing: &Listing, input: &Input) -> Result<Manuscript> {
        let text = split.body.text(input)?.as_str();
        let lacks_front_matter = split.front_matter.is_nil() && url::is_markdown(&split.path);
        let gist = Gist {
            draft_line: lacks_front_matter.then(|| draft::line_in(text)).flatten(),
            may_name_ignored: listing.clues.are_in(text),
            ..self.format.gist(&split, text, &self.dialect)
        };
        Ok(Manuscript { gist, ..split })
    }
}
