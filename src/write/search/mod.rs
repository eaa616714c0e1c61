//! Builds the index that the search box queries.
//!
//! A [`Site`] goes in. Out come scripts under `assets/trifold/search/`, the same in both trees:
//!
//! | File | Holds |
//! |---|---|
//! | `index.js` | Where each other file starts, each passage's length and each page's standing |
//! | `t0-0.js`, … | A shard: some terms, each with its stem and the passages that hold it |
//! | `p0-0.js`, … | A run of passages: where they are, and their text |
//! | `words.js` | The vocabulary, to find a misspelt word or a part of a compound |
//!
//! A page's id follows from its path, and puts it in one of the [`Groups`]. Each group is scanned
//! into a [`Part`], which the cache keeps. A shard merges some buckets of terms from all the parts,
//! and is made again only if one of those has changed. Whatever depends on other pages is in
//! `index.js`. The reader of these files is `templates/search/store.js`.

mod content;
mod dictionary;
mod groups;
mod merge;
mod part;
mod postings;
mod runs;
mod scanner;
mod script;
mod shards;
mod standing;
mod stems;
mod words;

use std::sync::Arc;

use serde_json::json;

pub use self::content::Item;
pub use self::groups::Groups;
pub use self::part::Part;
use self::script::Scripts;
use self::shards::{Shards, Span};
#[cfg(any(test, fuzzing))]
pub use self::words::split as split_words;
use crate::base::diagnostic::Result;
use crate::base::digest::Digest;
use crate::disk::output::Output;
use crate::site::Site;

/// Writes the passages of one group, and returns its part of the index.
pub fn index(site: &Site, groups: &Groups, group: usize, output: &Output) -> Result<Arc<Part>> {
    let members = groups.members(group);
    let keys: Vec<_> = members.iter().map(|member| member.key(site)).collect();
    let part = Part::cached(Digest::of(&keys), &output.cache, || {
        let contents = groups.contents(site, group);
        (scanner::scan(&contents), runs::Runs::new(&contents))
    });
    part.runs.write(site, members, &keys, &Scripts { settings: &site.settings, output })?;
    Ok(part)
}

/// Divides the terms of all the groups into spans.
pub fn spans(parts: &[Arc<Part>]) -> Vec<Span> {
    shards::spans(&Vec::from_iter(parts.iter().map(|part| &part.terms)))
}

/// Writes the shards of one span.
pub fn merge(
    (site, groups, parts): (&Site, &Groups, &[Arc<Part>]),
    span: &Span,
    output: &Output,
) -> Result<Arc<Shards>> {
    let slice = |group: usize| {
        let scan = || scanner::scan(&groups.contents(site, group));
        parts[group].slice(span.buckets.clone(), &output.cache, scan)
    };
    let slices = || (0..parts.len()).map(slice).collect();
    span.write(slices, &Scripts { settings: &site.settings, output })
}

/// Writes the rest of the index.
pub fn finish(
    (site, groups, parts): (&Site, &Groups, &[Arc<Part>]),
    merged: &[Arc<Shards>],
    output: &Output,
) -> Result<()> {
    if !site.settings.search {
        return Ok(());
    }
    let scripts = Scripts { settings: &site.settings, output };
    let (shards, terms_digest) = shards::finish(merged, &scripts)?;
    let runs_digests: Vec<_> = parts.iter().map(|part| part.runs.digest).collect();
    let index = json!({
        "version": Digest::of(&(terms_digest, runs_digests)).short(),
        "language": stems::primary(&site.settings.language),
        "shards": shards,
        "groups": Vec::from_iter(parts.iter().map(|part| &part.runs.outline)),
        "standing": standing::of(site, groups),
    });
    scripts.write("index", index.to_string().as_bytes())
}
