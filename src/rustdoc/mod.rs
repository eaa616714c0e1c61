//! Asks rustdoc about the API of the packages that a site documents.
//!
//! [`Query`]s go in, and for each a place in the API's documentation comes out, or the reason why
//! there is none. This knows nothing of pages or sites.
//!
//! Cargo documents the packages in a target folder of trifold's own, since a build script runs
//! under the lock of the usual one. Nothing is run while the packages' sources stay the same and
//! the questions have been asked before.

mod compile;
#[cfg(any(test, fuzzing))]
mod exercise;
mod features;
mod items;
mod pages;
mod probe;
mod query;
mod record;
mod sources;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use self::compile::Cargo;
#[cfg(any(test, fuzzing))]
pub use self::exercise::exercise;
pub use self::items::Item;
use self::pages::Pages;
pub use self::query::{Query, search_url, web_url};
use self::record::{Folder, Record};
use crate::base::diagnostic::Result;
use crate::base::digest::Digest;
use crate::project::Subject;

/// Which packages to ask about, and where.
pub struct Request<'a> {
    pub subjects: &'a [Subject],
    /// The manifest of any package in their workspace, or of the workspace.
    pub manifest: &'a Path,
    /// The folder to work in. Other processes may share it.
    pub folder: PathBuf,
    /// Whether to list every file and item, as a site needs that publishes rustdoc's pages.
    pub wants_contents: bool,
    /// Whether to trust nothing that an earlier build noted.
    pub force: bool,
}

/// What rustdoc says.
pub struct Documentation {
    pub answers: BTreeMap<Query, Answer>,
    /// The folder that rustdoc wrote its pages to.
    pub root: PathBuf,
    /// Empty unless it was asked for.
    pub contents: Contents,
}

/// All that rustdoc wrote.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Contents {
    /// Each file's path from the root and the digest of its bytes, sorted.
    pub files: Vec<(String, Digest)>,
    pub items: Vec<Item>,
}

pub type Answer = Result<Place, Miss>;

/// Where something is documented.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum Place {
    /// A page of one of the subjects, such as `kiln/struct.Kiln.html#method.fire`.
    Own(String),
    /// The URL of a page of a dependency or of the standard library.
    Web(String),
}

/// Why a query leads nowhere.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Miss {
    pub reason: String,
    pub hint: Option<String>,
}

/// Answers each query. It fails if the packages cannot be documented.
pub fn ask(request: &Request, queries: &BTreeSet<Query>) -> Result<Documentation> {
    let folder = Folder::lock(&request.folder)?;
    let cargo = Cargo { manifest: request.manifest, target: &request.folder.join("target") };
    let key = Digest::of(&(request.subjects, env!("CARGO_PKG_VERSION")));
    let finish = |mut record: Record, is_new: bool| -> Result<Documentation> {
        if complete(&mut record, queries, &cargo, request)? || is_new {
            folder.save(&record);
        }
        // What earlier builds asked must have no effect on this one.
        record.answers.retain(|query, _| queries.contains(query));
        let contents = record.contents.filter(|_| request.wants_contents).unwrap_or_default();
        Ok(Documentation { answers: record.answers, root: record.compiled.pages, contents })
    };
    // A record may be from another toolchain, whose files rustdoc refuses. Then compile again.
    let recalled = folder.load(key).filter(|_| !request.force).map(|record| finish(record, false));
    match recalled {
        Some(Ok(documentation)) => Ok(documentation),
        _ => finish(Record::new(key, || cargo.document(request.subjects))?, true),
    }
}

/// Adds the answers and contents that a record lacks, and says whether it changed.
fn complete(
    record: &mut Record,
    queries: &BTreeSet<Query>,
    cargo: &Cargo,
    request: &Request,
) -> Result<bool> {
    let new: Vec<_> = queries.iter().filter(|query| !record.answers.contains_key(query)).collect();
    let lacks_contents = request.wants_contents && record.contents.is_none();
    let pages = Pages::new(&record.compiled);
    let mut paths = Vec::new();
    for &query in &new {
        match query {
            Query::Item(path) => paths.push(path.as_str()),
            Query::Page(page) => _ = record.answers.insert(query.clone(), pages.find(page)),
        }
    }
    let found = probe::resolve(&paths, &pages, cargo, &request.folder.join("probe"))?;
    record.answers.extend(paths.iter().map(|&path| Query::Item(path.into())).zip(found));
    if lacks_contents {
        record.contents = Some(Contents { files: pages.digests(), items: pages.items().to_vec() });
    }
    Ok(lacks_contents || !new.is_empty())
}
