//! Adds a line to a `Cargo.toml`, and leaves every byte that it had.

use std::path::PathBuf;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::value::{self, Value};
use crate::disk::input::{Bounds, Input};

const TABLE: &str = "build-dependencies";

/// A manifest as it was written, and what it means.
pub struct Manifest {
    pub file: PathBuf,
    text: String,
    root: Value,
}

impl Manifest {
    pub fn read(file: PathBuf) -> Result<Self> {
        let input = Input::new(Bounds { allowed: vec![file.clone()], ..Bounds::default() });
        // `Input::text` would change the line endings.
        let text = String::from_utf8(input.bytes(&file)?)
            .map_err(|_| Diagnostic::error("this file is not UTF-8").in_file(&file))?;
        Self::parse(file, text)
    }

    pub fn parse(file: PathBuf, text: String) -> Result<Self> {
        Ok(Self { root: value::from_toml(&text, &file)?, file, text })
    }

    /// Whether it is more than a virtual workspace.
    pub fn is_package(&self) -> bool {
        !self.root.get("package").is_nil()
    }

    /// The path that Cargo looks for a build script at, unless it is told not to.
    pub fn script(&self) -> Option<&str> {
        match self.root.get("package").get("build") {
            Value::Bool(false) => None,
            setting => setting.as_str().or(Some("build.rs")),
        }
    }

    pub fn may_be_published(&self) -> bool {
        self.root.get("package").get("publish").as_bool() != Some(false)
    }

    pub fn has_dependency(&self) -> bool {
        !self.root.get(TABLE).get("trifold").is_nil()
    }

    /// The text with `line` among the build-dependencies, if they are laid out in the usual way.
    pub fn with_dependency(&self, line: &str) -> Option<String> {
        let newline = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let header = format!("[{TABLE}]");
        let mut lines: Vec<_> = self.text.split_inclusive('\n').collect();
        if !self.text.ends_with('\n') {
            lines.push(newline);
        }
        match lines.iter().position(|line| line.trim_start().starts_with(&header)) {
            Some(at) => {
                let after = if lines[at].ends_with('\n') { at + 1 } else { at + 2 };
                lines.splice(after..after, [line, newline]);
            }
            None => lines.extend([newline, &header, newline, line, newline]),
        }
        let edited = Self::parse(self.file.clone(), lines.concat()).ok()?;
        edited.has_dependency().then_some(edited.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str) -> Option<String> {
        Manifest::parse(PathBuf::new(), text.into()).unwrap().with_dependency("trifold = '1'")
    }

    #[test]
    fn the_line_joins_the_table_or_brings_its_own() {
        for (before, after) in [
            ("[package]", "[package]\n\n[build-dependencies]\ntrifold = '1'\n"),
            ("[build-dependencies]", "[build-dependencies]\ntrifold = '1'\n"),
            (
                "[build-dependencies] # C\r\ncc = '1'\r\n",
                "[build-dependencies] # C\r\ntrifold = '1'\r\ncc = '1'\r\n",
            ),
        ] {
            assert_eq!(edited(before).as_deref(), Some(after));
        }
    }

    #[test]
    fn an_edit_that_would_break_the_manifest_is_not_made() {
        assert_eq!(edited("build-dependencies = { cc = '1' }\n"), None);
    }
}
