//! Turns an expanded page into that of a translation, and notes how much of it is translated.

use std::sync::Arc;

use super::Expanded;
use crate::base::diagnostic::Result;
use crate::base::digest::Digest;
use crate::base::url;
use crate::disk::cache::Cache;
use crate::read::{Original, PageId, Setup, Sources};

/// How a page of a translation came to be.
#[derive(Clone, Debug, Default, Hash)]
pub struct Translation {
    /// The path, from the folder of pages, of the file that stands in for the original's.
    pub file: Option<String>,
    /// How many messages it has for a catalogue, and how many of those are translated there.
    pub messages: usize,
    pub translated_messages: usize,
    /// Whether it has words, and they are all the original's.
    pub is_missing: bool,
    /// The level and the id of each heading of the original.
    pub original_headings: Vec<(u8, String)>,
}

impl Expanded {
    /// The page in the site's language. Only a translation has an `original`.
    pub fn translated(
        self: Arc<Self>,
        (setup, sources): (&Setup, &Sources),
        id: PageId,
        original: Option<&Original>,
        cache: &Cache,
    ) -> Result<Arc<Self>> {
        let catalogue = setup.languages.catalogue.as_ref();
        if original.is_none() && catalogue.is_none() {
            return Ok(self);
        }
        let page = original.and_then(|original| original.pages.get(&sources.pages[id].path));
        let headings = page.map_or(&[][..], |page| &page.headings);
        let key =
            Digest::of(&(sources.key, id, self.key, self.input.version(&self.file), headings));
        let key = catalogue.map_or(key, |catalogue| key.and(catalogue.key));
        cache.try_recall(key, &mut Vec::new(), |_| {
            let file =
                self.input.stand_in(&self.file).map(|file| url::between(&setup.folder, file));
            let mut translation = Translation {
                is_missing: file.is_none(),
                file,
                original_headings: headings.into(),
                ..Translation::default()
            };
            let mut page = Self::clone(&self);
            if let Some(catalogue) = catalogue.filter(|_| translation.is_missing && !self.is_html) {
                let done = catalogue.page(self.text()?);
                (translation.messages, translation.translated_messages) =
                    (done.messages, done.translated);
                translation.is_missing = done.translated == 0 && done.messages > 0;
                page = page.with_text(done.text);
            }
            page.translation = original.map(|_| translation);
            page.key = page.key.and(Digest::of(&page.translation));
            Ok(page)
        })
    }

    /// Whether this is a page of a translation that shows the original's words.
    pub fn is_untranslated(&self) -> bool {
        self.translation.as_ref().is_some_and(|translation| translation.is_missing)
    }
}
