//! The list of the files that trifold wrote, which are the only ones that it may delete.
//!
//! Version 1 is a header line, then a line per file: `KEY CONTENT BYTES TIME PATH`, the numbers in
//! hexadecimal and the path percent-encoded. A line that makes no sense is skipped, and of two for
//! one path the later counts, so a small change is appended.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::UNIX_EPOCH;

use indexmap::IndexMap;

use super::{Tree, is_inside, unwritable};
use crate::base::diagnostic::Result;
use crate::base::digest::Digest;
use crate::base::url;
use crate::disk::input::{Stamp, digest_of};

const HEADER: &str = "trifold manifest 1\n";

/// Records by path from the output folder.
#[derive(Default)]
pub struct Manifest {
    records: IndexMap<String, Record, foldhash::fast::RandomState>,
    /// How many lines the file has, if it agrees with `records` and more can be appended.
    lines: Option<usize>,
    /// That of the file when it was last read or written.
    stamp: Option<Stamp>,
}

/// The records that a build has changed or added.
pub type Updates = BTreeMap<String, Record>;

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
    /// This is not stored.
    pub condition: Condition,
}

/// What has been seen of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Condition {
    /// It may be missing or changed.
    #[default]
    Doubtful,
    /// It is in its tree, as it was written.
    Intact,
    /// It waits on the stage.
    Staged,
}

impl Record {
    /// Says that a file is trifold's but may be in any state, as it is while a commit is under way.
    pub const CLAIM: Self = Self {
        key: Digest(0),
        content: Digest(0),
        bytes: u64::MAX,
        modified: 0,
        condition: Condition::Doubtful,
    };

    pub fn staged(metadata: &fs::Metadata) -> Self {
        Self {
            bytes: metadata.len(),
            modified: modified(metadata),
            condition: Condition::Staged,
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
    /// Reads `file`, unless that is what this holds already. Says whether it had to.
    pub fn refresh(&mut self, file: &Path) -> bool {
        let stamp = stamp(file);
        if stamp.is_some() && stamp == self.stamp {
            return false;
        }
        let bytes = fs::read(file).unwrap_or_default();
        let (text, lines) =
            (String::from_utf8_lossy(&bytes), memchr::memchr_iter(b'\n', &bytes).count());
        self.records.clear();
        self.records.reserve(lines);
        self.records.extend(text.split_inclusive('\n').filter_map(parse));
        // What is appended to a line that was cut short could name someone else's file.
        (self.lines, self.stamp) = (text.ends_with('\n').then_some(lines), stamp);
        true
    }

    /// Notes which files under `root` are as they were written.
    pub fn check(&mut self, root: &Path) {
        let mut file = root.join("");
        let root = file.clone();
        for (name, record) in &mut self.records {
            file.clone_from(&root);
            file.as_mut_os_string().push(name);
            if fs::symlink_metadata(&file).is_ok_and(|found| record.describes(&found)) {
                record.condition = Condition::Intact;
            }
        }
    }

    /// Takes in `updates`, and brings `file` up to date.
    pub fn save(&mut self, updates: Updates, file: &Path) -> Result<()> {
        // Lines that no longer count slow every later build down.
        let most = self.records.len() + self.records.len() / 8 + 64;
        let lines = self.lines.take().map(|lines| lines + updates.len());
        let appended = lines.filter(|&lines| lines <= most).map(|lines| (lines, text(&updates)));
        self.records.extend(updates);
        self.stamp = None;
        self.lines = Some(match appended {
            Some((lines, text)) => append(file, &text).map(|()| lines)?,
            None => {
                super::write_file(file, &[HEADER.as_bytes(), &text(&self.records)].concat())?;
                self.records.len() + 1
            }
        });
        self.stamp = stamp(file);
        Ok(())
    }

    /// Says in `file` that `names` are trifold's, whatever they hold.
    pub fn claim<'a>(&mut self, names: impl Iterator<Item = &'a str>, file: &Path) -> Result<()> {
        if self.lines.is_none() {
            self.save(Updates::new(), file)?;
        }
        let (mut text, mut lines) = (Vec::new(), self.lines.take().unwrap_or_default());
        for name in names {
            push_line(&mut text, name, &Record::CLAIM);
            lines += 1;
        }
        append(file, &text)?;
        self.lines = Some(lines);
        Ok(())
    }

    pub fn get(&self, name: &str) -> Option<&Record> {
        self.records.get(name)
    }

    /// A record, and its position in [`iter`](Self::iter).
    pub fn find(&self, name: &str) -> Option<(usize, &Record)> {
        self.records.get_full(name).map(|(index, _, record)| (index, record))
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn insert(&mut self, name: String, record: Record) {
        self.records.insert(name, record);
        self.outdate();
    }

    pub fn remove(&mut self, name: &str) {
        if self.records.swap_remove(name).is_some() {
            self.outdate();
        }
    }

    /// Has the next [`save`](Self::save) write the whole file.
    pub fn outdate(&mut self) {
        self.lines = None;
    }

    /// Whether the file has to be saved even if there are no updates.
    pub fn is_unsaved(&self) -> bool {
        self.lines.is_none()
    }

    /// The folders of a tree that hold its files, directly or not.
    pub fn folders(&self, tree: Tree) -> BTreeSet<&str> {
        fn parent(name: &str) -> &str {
            name.rsplit_once('/').unwrap_or_default().0
        }
        let mut folders = BTreeSet::new();
        let mut last = "";
        for mut folder in
            self.records.keys().filter(|name| tree.holds(name)).map(|name| parent(name))
        {
            if std::mem::replace(&mut last, folder) != folder {
                while !folder.is_empty() && folders.insert(folder) {
                    folder = parent(folder);
                }
            }
        }
        folders
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Record)> {
        self.records.iter().map(|(name, record)| (name.as_str(), record))
    }
}

fn stamp(file: &Path) -> Option<Stamp> {
    fs::symlink_metadata(file).ok().map(|metadata| Stamp::from(&metadata))
}

fn append(file: &Path, text: &[u8]) -> Result<()> {
    super::state::refuse_link(file)?;
    let appended =
        File::options().append(true).open(file).and_then(|mut file| file.write_all(text));
    appended.map_err(|error| unwritable(file, &error))
}

fn text<'a>(records: impl IntoIterator<Item = (&'a String, &'a Record)>) -> Vec<u8> {
    let mut text = Vec::new();
    records.into_iter().for_each(|(name, record)| push_line(&mut text, name, record));
    text
}

pub fn push_line(text: &mut Vec<u8>, name: &str, record: &Record) {
    let Record { key: Digest(key), content: Digest(content), bytes, modified, .. } = record;
    _ = writeln!(text, "{key:x} {content:x} {bytes:x} {modified:x} {}", url::encode(name));
}

pub fn parse(line: &str) -> Option<(String, Record)> {
    // A line that was cut short could name someone else's file.
    let mut rest = line.strip_suffix('\n')?;
    let mut number = || take_number(&mut rest);
    let (key, content) = (Digest(number()?), Digest(number()?));
    let (bytes, modified) = (number()?.try_into().ok()?, number()?);
    let name = url::decode(rest).into_owned();
    let is_ours = Tree::ALL.iter().any(|tree| tree.holds(&name)) && is_inside(&name);
    is_ours.then(|| (name, Record { key, content, bytes, modified, ..Record::default() }))
}

/// Takes a number and the space after it. A build reads four for each file, and `from_str_radix`
/// is several times slower.
fn take_number(rest: &mut &str) -> Option<u128> {
    let (bytes, mut number, mut at) = (rest.as_bytes(), 0, 0);
    while at < bytes.len() && at <= 32 {
        let digit = match bytes[at] {
            digit @ b'0'..=b'9' => digit - b'0',
            letter @ b'a'..=b'f' => letter - b'a' + 10,
            b' ' if at > 0 => {
                *rest = &rest[at + 1..];
                return Some(number);
            }
            _ => break,
        };
        (number, at) = (number << 4 | u128::from(digit), at + 1);
    }
    None
}

fn modified(metadata: &fs::Metadata) -> u128 {
    let since = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since.unwrap_or_default().as_nanos()
}
