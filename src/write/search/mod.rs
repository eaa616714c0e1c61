//! Builds the index that the search box queries.
//!
//! A [`Site`] goes in. Out come scripts under `assets/trifold/search/`, the same in both trees:
//!
//! | File | Holds |
//! |---|---|
//! | `index.js` | Where each of the other files starts |
//! | `t0.js`, `t1.js`, … | A sorted range of terms, each with the passages that hold it |
//! | `p0-0.js`, … | A run of passages: where they are, and their text |
//! | `words.js` | The vocabulary, to correct a misspelling |
//!
//! A query loads only the few that it needs. A passage is numbered within its page, so editing a
//! page changes only the files of that page and of the words that changed. The reader of these
//! files is `templates/search/store.js`.

mod dictionary;
mod part;
mod passages;
mod postings;
mod scanner;
mod script;
mod terms;
mod words;

use serde_json::json;

pub use self::part::Part;
pub use self::scanner::{index, parts};
use self::script::Scripts;
#[cfg(any(test, fuzzing))]
pub use self::words::split as split_words;
use crate::base::diagnostic::Result;
use crate::base::digest::Digest;
use crate::disk::output::Output;
use crate::site::Site;

/// Writes the index of `parts`, which are in the order of their pages.
pub fn write(site: &Site, parts: &[Part], output: &Output) -> Result<()> {
    if !site.settings.search {
        return Ok(());
    }
    let scripts = Scripts { settings: &site.settings, output };
    let pages = (0..site.pages().len()).filter(|&page| passages::is_searched(site, page));
    let passages: Vec<_> =
        pages.flat_map(|page| passages::of(page, site.facts(page), site.document(page))).collect();
    let (shards, terms_digest) = terms::write(parts, &scripts)?;
    let (runs, passages_digest) = passages::write(site, &passages, &scripts)?;
    let index = json!({
        "version": Digest::of(&(terms_digest, passages_digest)).short(),
        "size": passages.len(),
        "shards": shards,
        "runs": runs,
    });
    scripts.write("index", index.to_string().as_bytes()).map(drop)
}
