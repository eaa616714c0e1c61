//! The list of trifold's files that each tree carries, for when `.trifold/` is lost.
//!
//! A tree is often committed, cached or copied without that folder. Version 1 is a header line,
//! then the XXH3-64 of each path in the tree, in hexadecimal and in order. The list is published
//! with the tree, and hashes keep it from giving away a page that nothing links to.

use std::collections::HashSet;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

/// Its name at the top of each tree.
pub const INVENTORY: &str = ".trifold-inventory";

const HEADER: &str = "trifold inventory 1\n";

/// The paths that trifold wrote in one tree.
pub struct Inventory(HashSet<u64>);

impl Inventory {
    pub fn load(tree: &Path) -> Option<Self> {
        let file = tree.join(INVENTORY);
        fs::symlink_metadata(&file).ok().filter(fs::Metadata::is_file)?;
        let text = fs::read_to_string(file).ok()?;
        Some(Self(text.lines().filter_map(|line| u64::from_str_radix(line, 16).ok()).collect()))
    }

    pub fn lists(&self, path: &str) -> bool {
        path == INVENTORY || self.0.contains(&xxh3_64(path.as_bytes()))
    }

    /// The file that lists `paths`.
    pub fn text<'a>(paths: impl Iterator<Item = &'a str>) -> String {
        let mut hashes: Vec<_> = paths.map(|path| xxh3_64(path.as_bytes())).collect();
        hashes.sort_unstable();
        let mut text = String::from(HEADER);
        for hash in hashes {
            _ = writeln!(text, "{hash:016x}");
        }
        text
    }
}
