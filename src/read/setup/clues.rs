//! Tells cheaply which pages may link to a file that is [held back](super::ignored), so that the
//! others are not parsed twice.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use foldhash::HashSet;
use memchr::memmem;

use crate::base::digest::Digest;
use crate::base::url;
use crate::disk::input::Input;
use crate::read::{Listing, Manuscript, PageId, Sources};

/// Words of which a page's own text must hold one to link to such a file.
#[derive(Debug, Default)]
pub struct Clues {
    words: Vec<memmem::Finder<'static>>,
    pub key: Digest,
}

impl Clues {
    pub fn new(listing: &Listing) -> Self {
        let texts = listing.held_texts.iter().map(|found| &found.path);
        let held = texts.chain(listing.held_assets.iter().map(|asset| &asset.path));
        let inhabited = LazyCell::new(|| -> HashSet<_> {
            listing.texts.iter().flat_map(|found| folders(&found.path)).collect()
        });
        let words: BTreeSet<_> = held.filter_map(|path| clue(path, &inhabited)).collect();
        let key = Digest::of(&words);
        Self {
            words: words.iter().map(|word| memmem::Finder::new(word).into_owned()).collect(),
            key,
        }
    }

    /// Whether `text` has one, or includes Markdown that might.
    pub fn are_in(&self, text: &str) -> bool {
        let includes_markdown = || {
            let mut directives = text.split("#include").skip(1);
            directives.any(|rest| rest.split('}').next().is_some_and(|path| path.contains(".md")))
        };
        self.words.iter().any(|word| word.find(text.as_bytes()).is_some())
            || !self.words.is_empty() && includes_markdown()
    }
}

/// The pages of `sources`, made of `manuscripts`, that may link to one of the `held` paths.
pub fn suspects(
    sources: &Sources,
    manuscripts: &[&Manuscript],
    held: &[&str],
    input: &Input,
) -> Vec<PageId> {
    let with_clue = manuscripts.iter().filter(|manuscript| manuscript.gist.may_name_ignored);
    let with_clue: HashSet<_> = with_clue.map(|manuscript| &manuscript.path).collect();
    let held_folders: HashSet<_> = held.iter().flat_map(|path| folders(path)).collect();
    let names: HashSet<_> =
        held.iter().filter_map(|path| words(url::file_name(path)).last()).collect();
    let has_name = |text: &str| words(text).any(|word| names.contains(word));
    let given_a_name = HashSet::from_iter(sources.expander.pages_given(&has_name, input));
    let is_suspect = |id: &PageId| {
        let page = &sources.pages[*id];
        // From an address inside a held folder, a link need not name that folder.
        let is_served_in = |folder| held_folders.contains(folder) && !page.path.starts_with(folder);
        with_clue.contains(&page.path)
            || given_a_name.contains(id)
            || folders(&page.route.file).any(is_served_in)
    };
    (0..sources.pages.len()).filter(is_suspect).collect()
}

/// A word that every link to `path` has, from a page in one of the `inhabited` folders.
fn clue<'a>(path: &'a str, inhabited: &HashSet<&str>) -> Option<&'a str> {
    let whole = if url::is_markdown(path) { url::split_extension(path).0 } else { path };
    // A link has to name the first folder that holds no page.
    let part = folders(path).find(|folder| !inhabited.contains(folder)).unwrap_or(whole);
    url::file_name(part).split(may_be_encoded).max_by_key(|word| word.len())
}

fn may_be_encoded(c: char) -> bool {
    !c.is_ascii_alphanumeric() && c != '.' && c != '-'
}

/// The parts of `text` that could end the name of a file.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(may_be_encoded).filter(|word| word.contains('.'))
}

fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..slash])
}
