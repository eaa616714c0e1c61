//! Cuts pages into the passages that a search finds, and writes the files that describe them.

use std::ops::Range;

use super::script::{Scripts, push_json};
use crate::base::diagnostic::Result;
use crate::base::digest::Digest;
use crate::base::url::{self, Route};
use crate::document::{Document, Facts};
use crate::read::PageId;
use crate::site::{Edition, Site, Target};

/// A section with more bytes than this is cut, so that no result needs a large file.
const PASSAGE_BYTES: usize = 4 << 10;

/// A file ends with the page that fills it this far, or else when it is a quarter fuller. Each
/// result loads one, and each costs a build about as much as a page.
const RUN_BYTES: usize = 20 << 10;

/// A section, or a part of a long one.
pub struct Passage {
    pub page: PageId,
    /// Its position in the page. The first also stands for the page as a whole.
    pub number: usize,
    /// The position of its section's heading in [`Facts::headings`].
    pub heading: Option<usize>,
    pub opens_section: bool,
    /// Where it stands in [`Document::text`], without its heading.
    pub body: Range<usize>,
}

/// Whether the index has a page.
pub fn is_searched(site: &Site, page: PageId) -> bool {
    site.settings.search && site.pages()[page].in_search
}

/// The passages of a page. There is at least one.
pub fn of(page: PageId, facts: &Facts, document: &Document) -> Vec<Passage> {
    let (text, headings) = (&document.text, &facts.headings);
    let preamble = facts.title().is_none().then_some(None);
    let mut passages = Vec::new();
    for heading in preamble.into_iter().chain((0..headings.len()).map(Some)) {
        let next = headings.get(heading.map_or(0, |heading| heading + 1));
        let end = next.map_or(text.len(), |next| next.range.start);
        // Raw HTML can put one heading inside another.
        let first = heading.map_or(0, |heading| headings[heading].range.end).min(end);
        let mut start = first;
        loop {
            let cut = start + first_passage(&text[start..end]);
            let (number, opens_section) = (passages.len(), start == first);
            passages.push(Passage { page, number, heading, opens_section, body: start..cut });
            start = cut;
            if start == end {
                break;
            }
        }
    }
    passages
}

/// The length of the first passage of a section. It ends with a block if it can, or with a word.
fn first_passage(section: &str) -> usize {
    if section.len() <= PASSAGE_BYTES {
        return section.len();
    }
    let most = &section[..section.floor_char_boundary(PASSAGE_BYTES)];
    let last = |end| most.rfind(end).filter(|&at| at > PASSAGE_BYTES / 2);
    last('\n').or_else(|| last(' ')).unwrap_or(most.len())
}

/// Writes `passages` in runs. Returns the page and the number with which each run starts, and a
/// fingerprint of where the passages lead.
pub fn write(
    site: &Site,
    passages: &[Passage],
    scripts: &Scripts,
) -> Result<(Vec<[usize; 2]>, Digest)> {
    let (mut starts, mut routes) = (Vec::new(), Digest::default());
    let mut size = 0;
    let same_run = |passage: &Passage, next: &Passage| {
        size += weight(site, passage);
        let is_full = size >= if next.number == 0 { RUN_BYTES } else { RUN_BYTES / 4 * 5 };
        size = if is_full { 0 } else { size };
        !is_full
    };
    for run in passages.chunk_by(same_run) {
        let start = [run[0].page, run[0].number];
        let pages: Vec<_> = run.chunk_by(|a, b| a.page == b.page).collect();
        let mut key = Digest::of(&(start, run.len(), &site.settings.offline_exclude));
        key = Digest::of(&(key, &site.settings.url, &site.settings.baseurl));
        for page in pages.iter().map(|passages| passages[0].page) {
            let route = &site.pages()[page].route;
            key = Digest::of(&(key, page, site.parsed[page].key, site.title(page), route));
            routes = Digest::of(&(routes, start, route));
        }
        scripts.write_keyed(&format!("p{}-{}", start[0], start[1]), key, &|json| {
            json.reserve(RUN_BYTES * 2);
            for (index, passages) in pages.iter().enumerate() {
                json.push(if index == 0 { b'[' } else { b',' });
                push_page(json, site, passages);
            }
            json.push(b']');
        })?;
        starts.push(start);
    }
    Ok((starts, routes))
}

/// About how many bytes a passage adds to its file.
fn weight(site: &Site, passage: &Passage) -> usize {
    let heading = passage.heading.map(|heading| &site.facts(passage.page).headings[heading]);
    passage.body.len() + heading.map_or(0, |heading| heading.text.len() + heading.id.len()) + 32
}

/// Appends `[page, first number, title, online URL, offline URL, [[heading, id, text], …]]`.
fn push_page(json: &mut Vec<u8>, site: &Site, passages: &[Passage]) {
    let Passage { page, number, .. } = passages[0];
    let (document, root) = (site.document(page), Route::from_file("index.html"));
    let url = |edition| site.linker(edition, &root).url(&Target::page(page));
    let sections = passages.iter().map(|passage| {
        let heading = passage.heading.map(|heading| &site.facts(page).headings[heading]);
        let id = heading.filter(|_| passage.number > 0).map_or("", |heading| &heading.id);
        let text = document.text[passage.body.clone()].trim();
        (heading.map_or("", |heading| &heading.text), url::encode_fragment(id), text)
    });
    let (online, offline) = (url(Edition::Online), url(Edition::Offline));
    push_json(json, &(page, number, site.title(page), online, offline, Vec::from_iter(sections)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_section_is_cut_between_words_or_else_characters() {
        for text in ["clay ".repeat(3000), "窑".repeat(5000)] {
            let document = Document { text: text.clone(), ..Document::default() };
            let bodies: Vec<_> = of(0, &Facts::default(), &document)
                .into_iter()
                .map(|cut| &text[cut.body])
                .collect();
            assert_eq!(bodies.concat(), text);
            assert!(bodies.iter().all(|body| body.len() <= PASSAGE_BYTES));
            assert!(bodies.iter().all(|body| body.trim_end().ends_with(['y', '窑'])));
        }
    }
}
