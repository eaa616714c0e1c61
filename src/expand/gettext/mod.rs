//! Translates Markdown with a gettext catalogue, as mdbook-i18n-helpers writes and applies one.
//!
//! The text of a `.po` file becomes a [`Catalogue`]. A page's expanded text goes in, and the same
//! text comes out with each translated message replaced. All else in it is left as it was.
//!
//! [`po`] reads the file, [`cut`] finds the messages of a page, [`code`] those in a block of code,
//! and [`wording`] makes the key by which a message is found however it was spelt.

mod code;
mod cut;
mod po;
#[cfg(test)]
mod tests;
mod wording;

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use crate::base::diagnostic::Result;
use crate::base::digest::Digest;
use crate::base::text::Text;

/// The messages of one `.po` file.
pub struct Catalogue {
    /// Changes whenever the file does.
    pub key: Digest,
    file: Arc<Path>,
    entries: Vec<po::Entry>,
    /// Each message as it is written, with its index in `entries`.
    exact: HashMap<String, usize>,
    /// The same by [`wording::key`], where that differs.
    by_wording: HashMap<String, usize>,
    /// The translations of the labels in `SUMMARY.md`, both sides without markup.
    labels: HashMap<String, String>,
}

/// A page in another language.
pub struct Translated {
    /// Each translation is located in the `.po` file.
    pub text: Text,
    /// How many messages the page has.
    pub messages: usize,
    /// How many of those have a translation that is neither empty nor fuzzy.
    pub translated: usize,
}

impl Catalogue {
    pub fn parse(text: &str, file: &Arc<Path>) -> Result<Self> {
        let mut entries = po::parse(text, file)?;
        let (mut exact, mut by_wording) = (HashMap::default(), HashMap::default());
        let (mut labels, mut unmarked) = (HashMap::default(), Vec::new());
        for (index, entry) in entries.iter().enumerate() {
            // Of two messages with one key, the one with a translation serves.
            let add = |map: &mut HashMap<String, usize>, key| {
                let known = map.entry(key).or_insert(index);
                if entries[*known].translation.is_none() {
                    *known = index;
                }
            };
            let key = wording::key(&entry.original);
            if key != entry.original {
                add(&mut by_wording, key);
            }
            add(&mut exact, entry.original.clone());
            if let Some(translation) = entry.translation.as_ref().filter(|_| entry.is_in_summary) {
                let (original, label) =
                    (wording::plain(&entry.original), wording::plain(translation));
                labels.insert(original.clone(), label.clone());
                if original != entry.original {
                    unmarked.push(po::Entry { original, translation: Some(label), ..*entry });
                }
            }
        }
        // As in mdbook-gettext, a label also translates a heading that lacks only its markup.
        for entry in unmarked {
            exact.insert(entry.original.clone(), entries.len());
            entries.push(entry);
        }
        let key = Digest::of_bytes(text.as_bytes());
        Ok(Self { key, file: file.clone(), entries, exact, by_wording, labels })
    }

    /// The translation of a chapter's or a part's label. Both are plain text.
    pub fn label(&self, label: &str) -> Option<&str> {
        let elsewhere =
            || self.exact(label)?.translation.as_ref().filter(|text| wording::is_plain(text));
        self.labels.get(label).or_else(elsewhere).map(String::as_str)
    }

    /// Translates a page. What a layout has put around it is left alone.
    pub fn page(&self, original: &Text) -> Translated {
        let mut page = Translated { text: Text::default(), messages: 0, translated: 0 };
        for (part, is_html) in original.parts() {
            let (start, mut done) = (page.text.as_str().len(), part.start);
            let markdown = if is_html { "" } else { &original.as_str()[part.clone()] };
            for message in cut::messages(markdown, self) {
                page.messages += 1;
                let Some((translation, line)) = message.translation else { continue };
                page.translated += 1;
                let place = part.start + message.place.start;
                page.text.push_part(original, done..place);
                page.text.push_translation(&translation, &self.file, line, original.file_at(place));
                done = part.start + message.place.end;
            }
            page.text.push_part(original, done..part.end);
            if is_html {
                page.text.mark_html_from(start);
            }
        }
        page
    }

    fn exact(&self, message: &str) -> Option<&po::Entry> {
        self.exact.get(message).map(|&index| &self.entries[index])
    }

    /// The entry for a message with this [key](wording::key).
    fn find(&self, key: &str) -> Option<&po::Entry> {
        let respelt = self.by_wording.get(key).map(|&index| &self.entries[index]);
        [self.exact(key), respelt]
            .into_iter()
            .flatten()
            .min_by_key(|entry| entry.translation.is_none())
    }
}

/// Reads any text as a catalogue, as one message and as a page, and panics if a promise is broken.
#[cfg(any(test, fuzzing))]
pub(crate) fn exercise(text: &str) {
    let file: Arc<Path> = Path::new("a.po").into();
    if let Err(fault) = Catalogue::parse(text, &file) {
        let line = fault.location.and_then(|place| place.line).expect("a line");
        assert!((1..=text.lines().count()).contains(&line));
    }
    let entry = |original: &str| {
        let quoted = original.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
        format!("msgid \"{quoted}\"\nmsgstr \"{quoted}\"\n\"{quoted}\"\n")
    };
    let entries = po::parse(&entry(text), &file).expect("one entry");
    assert_eq!(entries.first().map_or("", |entry| &entry.original), text);

    // Translating each message as its double changes nothing between the messages.
    let page = Text::new(text.into(), file.clone(), 1);
    let empty = Catalogue::parse("", &file).expect("an empty catalogue");
    assert_eq!(empty.page(&page).text.as_str(), text);
    let places = Vec::from_iter(cut::messages(text, &empty).into_iter().map(|found| found.place));
    assert!(places.is_sorted_by(|a, b| a.end <= b.start));
    let entries: String = places.into_iter().map(|place| entry(&text[place])).collect();
    let catalogue = Catalogue::parse(&entries, &file).expect("sound entries");
    let (translated, mut done) = (catalogue.page(&page).text, 0);
    let mut rest = translated.as_str();
    for message in cut::messages(text, &catalogue) {
        rest = rest.split_once(&text[done..message.place.start]).expect("the text between").1;
        done = message.place.end;
    }
    assert!(rest.ends_with(&text[done..]));
}
