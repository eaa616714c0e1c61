//! What must hold of each parser's result, whatever text it is given. Each function panics if not.

#![allow(clippy::disallowed_methods, reason = "these lay out their own input")]

pub mod addresses;
pub mod files;
pub mod pages;
pub mod records;
pub mod settings;

use std::path::PathBuf;
use std::{env, fs, process};

/// The first line of `text`, and the rest.
fn two(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// An empty folder for a parser that reads only from the disk. It goes when this is dropped.
struct Scratch(PathBuf);

impl Scratch {
    fn new(name: &str) -> Self {
        let folder = env::temp_dir().join(format!("trifold-{name}-{}", process::id()));
        fs::create_dir_all(&folder).expect("a temporary folder");
        Self(folder)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.0);
    }
}
