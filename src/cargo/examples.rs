//! Turns a site's blocks of Rust into documentation that rustdoc can test.
//!
//! Rustdoc names a failure after the file and line that it read the example from. So each Markdown
//! file gets a shadow of the same name, which holds only its examples, each on its own line.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use crate::api::report::Report;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::url;
use crate::disk::output;
use crate::document::Example;
use crate::project::{self, Project};

/// Opens a shadow, for whoever follows an error's path to it.
const NOTICE: &str = "This is a copy. Edit the real file.";

/// The shadows of a site's files.
#[derive(Default)]
pub struct Examples {
    /// By the path of the real file. Where an include makes one example overlap the next, that
    /// one goes in a further shadow.
    shadows: BTreeMap<String, Vec<Shadow>>,
}

#[derive(Default)]
struct Shadow {
    text: String,
    lines: usize,
}

impl Examples {
    /// The examples that a build found. Their files are named as rustc would name them.
    pub fn of(report: &Report, project: &Project) -> Self {
        let base = project.workspace.as_ref().unwrap_or(&project.source);
        let mut examples = Self::default();
        for parsed in report.site.iter().flat_map(|site| site.parsed.iter()) {
            for example in &parsed.facts().examples {
                let place = parsed.locate(example.offset);
                let path = url::between(base, &base.join(&place.file));
                let is_unmarked = report.dialect.hidden_lines && example.language == "rust";
                examples.add(&path, place.line.unwrap_or(1), &fenced(example, is_unmarked));
            }
        }
        examples
    }

    pub fn is_empty(&self) -> bool {
        self.shadows.is_empty()
    }

    fn add(&mut self, path: &str, line: usize, block: &str) {
        let path = path.split('/').filter(|name| *name != "..").collect::<Vec<_>>().join("/");
        let shadows = self.shadows.entry(path.replace(char::is_control, "_")).or_default();
        let free = shadows.iter().position(|shadow| shadow.lines < line).unwrap_or(shadows.len());
        shadows.resize_with(shadows.len().max(free + 1), Shadow::default);
        let shadow = &mut shadows[free];
        if shadow.lines == 0 && line > 1 {
            // Rustdoc would drop an empty first line, and count all others one short.
            shadow.text.push_str(NOTICE);
        }
        let gap = line.saturating_sub(shadow.lines + 1);
        shadow.text.extend(std::iter::repeat_n("\n", gap).chain([block]));
        shadow.lines += gap + block.matches('\n').count();
    }

    /// Writes the shadows into `folder`, and returns a file of Rust items that they document.
    pub fn write(&self, folder: &Path) -> Result<PathBuf> {
        let mut items = String::new();
        let shadows = self.shadows.iter().flat_map(|(path, all)| {
            all.iter().enumerate().map(move |(layer, shadow)| (format!("{layer}/{path}"), shadow))
        });
        for (number, (path, shadow)) in shadows.enumerate() {
            update(&folder.join(&path), &shadow.text)?;
            _ = writeln!(items, "    #[doc = include_str!({path:?})]\n    mod page_{number} {{}}");
        }
        let index = folder.join("examples.rs");
        update(&index, &format!("mod guide_examples {{\n{items}}}\n"))?;
        Ok(index)
    }

    /// The folders under `folder` that stand for `base`.
    pub fn layers(&self, folder: &Path) -> Vec<PathBuf> {
        let deepest = self.shadows.values().map(Vec::len).max().unwrap_or(0);
        (0..deepest).map(|layer| folder.join(layer.to_string())).collect()
    }
}

/// An example as rustdoc expects it. If it `is_unmarked`, the marks of hidden lines are gone.
fn fenced(example: &Example, is_unmarked: bool) -> String {
    let escaped = |line: &str| {
        let looks_marked = line
            .trim_start()
            .strip_prefix('#')
            .is_some_and(|rest| rest.starts_with(|c: char| c == '#' || c.is_whitespace()));
        line.replacen('#', "##", usize::from(is_unmarked && looks_marked))
    };
    let text: String = example.text.split_inclusive('\n').map(escaped).collect();
    let mut fence = "```".to_owned();
    while text.contains(&fence) {
        fence = fence.repeat(2);
    }
    let words = [&example.language].into_iter().chain(&example.flags);
    let flags: String = words.filter(|word| is_for_rustdoc(word)).flat_map(|w| [",", w]).collect();
    format!("{fence}rust{flags}\n{text}{fence}\n")
}

fn is_for_rustdoc(word: &str) -> bool {
    const FLAGS: [&str; 6] =
        ["ignore", "no_run", "should_panic", "compile_fail", "test_harness", "standalone_crate"];
    let is_numbered = |prefix| {
        word.strip_prefix(prefix).is_some_and(|n| n.len() == 4 && n.parse::<u16>().is_ok())
    };
    FLAGS.contains(&word)
        || word.starts_with("ignore-")
        || is_numbered("edition")
        || is_numbered("E")
}

fn update(file: &Path, text: &str) -> Result<()> {
    if project::read(file).is_ok_and(|old| old == text) {
        return Ok(());
    }
    fs::create_dir_all(file.parent().unwrap_or(file)).map_err(|error| {
        Diagnostic::error(format!("cannot write the examples: {error}")).in_file(file)
    })?;
    output::write_file(file, text.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_keeps_its_line_even_after_a_long_include() {
        let mut examples = Examples::default();
        examples.add("../a.md", 2, "```\n1\n2\n3\n```\n");
        examples.add("a.md", 5, "```\n4\n```\n");
        examples.add("a.md", 8, "```\n5\n```\n");
        let texts: Vec<_> =
            examples.shadows["a.md"].iter().map(|shadow| shadow.text.replace(NOTICE, "")).collect();
        assert_eq!(texts, ["\n```\n1\n2\n3\n```\n\n```\n5\n```\n", "\n\n\n\n```\n4\n```\n"]);
    }
}
