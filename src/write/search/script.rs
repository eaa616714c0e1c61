//! Writes data as a script that hands it over, because a page on a disk cannot fetch.

use std::cell::LazyCell;

use serde::Serialize;

use crate::base::diagnostic::Result;
use crate::base::digest::Digest;
use crate::disk::output::{Output, Tree};
use crate::project::settings::Settings;
use crate::site::is_offline;

/// The folder of the index, in both trees.
pub struct Scripts<'a> {
    pub settings: &'a Settings,
    pub output: &'a Output,
}

impl Scripts<'_> {
    /// Writes one file of the index.
    pub fn write(&self, name: &str, json: &[u8]) -> Result<()> {
        self.write_keyed(name, Digest::of_bytes(json), &|script| script.extend_from_slice(json))
    }

    /// Writes the JSON that `fill` appends, unless the file was made from the same `key` before.
    pub fn write_keyed(&self, name: &str, key: Digest, fill: &dyn Fn(&mut Vec<u8>)) -> Result<()> {
        let path = format!("assets/trifold/search/{name}.js");
        let script = LazyCell::new(|| {
            let mut script = format!("trifoldSearch(\"{name}\",").into_bytes();
            fill(&mut script);
            script.extend_from_slice(b")\n");
            script
        });
        match self.settings.offline && is_offline(self.settings, &path) {
            true => self.output.write_to_both(&path, key, || &*script),
            false => self.output.write_keyed(Tree::Online, &path, key, || Ok(&*script)),
        }
    }
}

/// Appends text, a number or a list of those as JSON.
pub fn push_json(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    // Neither those values nor writing to memory can fail.
    _ = serde_json::to_writer(out, value);
}
