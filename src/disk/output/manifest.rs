//! The list of the files that trifold wrote, which are the only ones that it may delete.
//!
//! Version 1 is a header line, then a line per file: `KEY CONTENT BYTES TIME PATH`, the numbers in
//! hexadecimal and the path percent-encoded. A line that makes no sense is skipped.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use super::{Tree, is_inside};
use crate::base::diagnostic::Result;
use crate::base::digest::Digest;
use crate::base::url;
use crate::disk::input::digest_of;

const HEADER: &str = "trifold manifest 1\n";

/// Records by path from the output folder.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Manifest(BTreeMap<String, Record>);

/// What is known of one file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Record {
    /// What it was made from.
    pub key: Digest,
    /// The fingerprint of its bytes.
    pub content: Digest,
    pub bytes: u64,
    /// Nanoseconds since 1970.
    pub modified: u128,
    /// Whether it waits on the stage. This is not stored.
    pub staged: bool,
}

impl Record {
    /// Says that a file is trifold's but may be in any state, as it is while a commit is under way.
    pub const CLAIM: Self =
        Self { key: Digest(0), content: Digest(0), bytes: u64::MAX, modified: 0, staged: false };

    pub fn staged(metadata: &fs::Metadata) -> Self {
        Self {
            bytes: metadata.len(),
            modified: modified(metadata),
            staged: true,
            ..Self::default()
        }
    }

    /// Whether the file is untouched since it was written.
    pub fn describes(&self, metadata: &fs::Metadata) -> bool {
        metadata.is_file() && metadata.len() == self.bytes && modified(metadata) == self.modified
    }

    /// Whether the file holds what was written, though a clone or a CI cache may have redated it.
    /// Of a copied file only the size is known.
    pub fn has_content_of(&self, file: &Path, metadata: &fs::Metadata) -> bool {
        self.describes(metadata)
            || metadata.len() == self.bytes
                && (self.content == Digest::default() || digest_of(file).ok() == Some(self.content))
    }
}

impl Manifest {
    pub fn load(file: &Path) -> Self {
        let bytes = fs::read(file).unwrap_or_default();
        Self(String::from_utf8_lossy(&bytes).split_inclusive('\n').filter_map(parse).collect())
    }

    pub fn save(&self, file: &Path) -> Result<()> {
        let mut text = String::from(HEADER);
        for (name, Record { key, content, bytes, modified, .. }) in self.iter() {
            _ = writeln!(
                text,
                "{:x} {:x} {bytes:x} {modified:x} {}",
                key.0,
                content.0,
                url::encode(name)
            );
        }
        super::write_file(file, text.as_bytes())
    }

    pub fn get(&self, name: &str) -> Option<&Record> {
        self.0.get(name)
    }

    pub fn insert(&mut self, name: String, record: Record) {
        self.0.insert(name, record);
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// The names of the files below `folder`, in order.
    pub fn under<'a>(&'a self, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        // `0` is the character after `/`.
        self.0.range(format!("{folder}/")..format!("{folder}0")).map(|(name, _)| name.as_str())
    }

    /// The folders of a tree that hold its files, directly or not.
    pub fn folders(&self, tree: Tree) -> Vec<&str> {
        fn parent(name: &str) -> &str {
            name.rsplit_once('/').unwrap_or_default().0
        }
        let mut folders = BTreeSet::new();
        let mut last = "";
        for mut folder in self.under(tree.folder()).map(parent) {
            if std::mem::replace(&mut last, folder) != folder {
                while !folder.is_empty() && folders.insert(folder) {
                    folder = parent(folder);
                }
            }
        }
        folders.into_iter().collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Record)> {
        self.0.iter().map(|(name, record)| (name.as_str(), record))
    }
}

fn parse(line: &str) -> Option<(String, Record)> {
    // A line that was cut short could name someone else's file.
    let mut fields = line.strip_suffix('\n')?.split(' ');
    let mut number = || u128::from_str_radix(fields.next()?, 16).ok();
    let (key, content) = (Digest(number()?), Digest(number()?));
    let record = Record {
        key,
        content,
        bytes: number()?.try_into().ok()?,
        modified: number()?,
        staged: false,
    };
    let name = url::decode(fields.next()?).into_owned();
    let (tree, path) = name.split_once('/')?;
    (Tree::ALL.iter().any(|known| known.folder() == tree) && is_inside(path))
        .then_some((name, record))
}

fn modified(metadata: &fs::Metadata) -> u128 {
    let since = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since.unwrap_or_default().as_nanos()
}
