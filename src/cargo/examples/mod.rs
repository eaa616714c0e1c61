//! Turns a site's blocks of Rust into documentation that rustdoc can test.
//!
//! Rustdoc names a failure after the file and line of the doc attribute that held the example. So
//! each source file gets a copy of the same name, in which each example is an attribute on the line
//! where it starts. The copies are Rust, whatever their names end in.

mod align;
mod refresh;
mod relocate;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

pub use self::refresh::refresh;
use crate::api::report::Report;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::url;
use crate::disk::output;
use crate::document::{Example, Parsed};
use crate::project::{self, Project};

/// The module that holds the examples, and so opens the name of each test.
const MODULE: &str = "guide_examples";

/// The folder that stands for the workspace's root.
const COPIES: &str = "copies";

/// Ends each line of a copy, for whoever follows an error's path to it.
const NOTICE: &str = "// This is a copy. Edit the real file.";

/// The examples of a site.
#[derive(Default)]
pub struct Examples(Vec<Test>);

/// One example, as rustdoc gets it.
struct Test {
    /// The item that it documents, which is named after its page and line.
    name: String,
    /// Where rustdoc is to think that its opening fence is.
    fence: Place,
    flags: Vec<String>,
    lines: Vec<Line>,
}

/// A line of code, and where the author wrote it.
#[derive(Clone, Debug)]
struct Line {
    text: String,
    origin: Place,
}

/// A line of a file. The path starts at the workspace's root, as rustc's do.
#[derive(Clone, Debug, PartialEq)]
struct Place {
    file: String,
    line: usize,
}

impl Place {
    /// How a place spells the path of `file`.
    fn path(base: &Path, file: &Path) -> String {
        url::between(base, &base.join(file))
    }
}

impl Line {
    /// The code alone, without its indentation or the `#` that hides it.
    fn code(&self) -> &str {
        let text = self.text.trim();
        if text == "#" { "" } else { text.trim_prefix("# ").trim_start() }
    }
}

impl Examples {
    /// The examples that a build found.
    pub fn of(report: &Report, project: &Project) -> Self {
        let base = base_folder(project);
        Self::new(pages_of(report).flat_map(|(_, parsed)| Test::all(parsed, base)).collect())
    }

    fn new(mut tests: Vec<Test>) -> Self {
        // A file that two pages include gives each of its examples twice.
        let mut uses = HashMap::<String, usize>::new();
        for test in &mut tests {
            let earlier = *uses.entry(test.name.clone()).and_modify(|n| *n += 1).or_default();
            test.name.extend((earlier > 0).then(|| format!("_again_{earlier}")));
        }
        Self(tests)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Writes the copies into `folder`, and returns a file of Rust that includes them all.
    pub fn write(&self, folder: &Path) -> Result<PathBuf> {
        self.write_beside(folder, Vec::new())
    }

    /// The same, where the copies `kept` are in `folder` already and are to be included too.
    fn write_beside(&self, folder: &Path, kept: Vec<String>) -> Result<PathBuf> {
        let mut copies = BTreeMap::<String, BTreeMap<usize, String>>::new();
        for test in &self.0 {
            let line = copies.entry(test.copy()).or_default().entry(test.fence.line).or_default();
            _ = write!(line, "#[doc = {:?}] mod {} {{}} ", test.markdown(), test.name);
        }
        let mut paths = BTreeSet::from_iter(kept);
        for (path, lines) in copies {
            let (mut text, mut current) = (String::new(), 1);
            for (number, line) in lines {
                text.extend([&*"\n".repeat(number.saturating_sub(current)), &line, NOTICE]);
                current = number;
            }
            update(&folder.join(COPIES).join(&path), &text)?;
            paths.insert(path);
        }
        let mut includes = String::new();
        for path in paths {
            _ = writeln!(includes, "    include!({:?});", format!("{COPIES}/{path}"));
        }
        let index = folder.join("examples.rs");
        update(&index, &format!("mod {MODULE} {{\n{includes}}}\n"))?;
        Ok(index)
    }
}

impl Test {
    /// The examples of one page.
    fn all(page: &Parsed, base: &Path) -> Vec<Self> {
        page.facts().examples.iter().map(|example| Self::new(example, page, base)).collect()
    }

    fn new(example: &Example, page: &Parsed, base: &Path) -> Self {
        let place = |offset| {
            let found = page.locate(offset);
            Place { file: Place::path(base, &found.file), line: found.line.unwrap_or(1) }
        };
        let block = page.text().get(example.offset..).unwrap_or_default();
        let is_fenced = block.trim_start().starts_with(['`', '~']);
        // Each line is located by its end, since an included line is indented by the page.
        let ends = block.split_inclusive('\n').scan(example.offset, |start, line| {
            let end = *start + line.trim_end_matches('\n').len().saturating_sub(1);
            *start += line.len();
            Some(end)
        });
        let lines = example.text.lines().zip(ends.skip(is_fenced.into()));
        let mut fence = place(example.offset);
        let name = format!("in_{}_line_{}", name_of(&fence.file), fence.line);
        // An indented block is given a fence, on the line above it.
        fence.line = (fence.line - usize::from(!is_fenced)).max(1);
        Self {
            name,
            fence,
            flags: example.flags.clone(),
            lines: lines
                .map(|(text, end)| Line { text: text.into(), origin: place(end) })
                .collect(),
        }
    }

    /// The path of its file among the copies.
    fn copy(&self) -> String {
        copy_of(&self.fence.file)
    }

    /// The example as a fenced block, for a doc attribute.
    fn markdown(&self) -> String {
        let code: String = self.lines.iter().flat_map(|line| [&*line.text, "\n"]).collect();
        let mut fence = "```".to_owned();
        while code.contains(&fence) {
            fence = fence.repeat(2);
        }
        let flags: String = self.flags.iter().flat_map(|flag| [",", flag]).collect();
        format!("{fence}rust{flags}\n{code}{fence}")
    }
}

/// The folder that the paths of places start from.
fn base_folder(project: &Project) -> &Path {
    project.workspace.as_ref().unwrap_or(&project.source)
}

/// Each page that has examples, with its file.
fn pages_of(report: &Report) -> impl Iterator<Item = (&Path, &Parsed)> {
    let pages =
        report.site.iter().flat_map(|site| site.sources.pages.iter().zip(site.parsed.iter()));
    pages
        .map(|(page, parsed)| (&*page.file, parsed))
        .filter(|(_, p)| !p.facts().examples.is_empty())
}

/// The path of a file's copy, from the folder of copies.
fn copy_of(file: &str) -> String {
    file.trim_start_matches("../").replace(char::is_control, "_")
}

/// A file's path as a part of the name of a test.
fn name_of(file: &str) -> String {
    copy_of(file).to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

/// Writes a file unless it holds `text` already, and says whether it did.
pub fn update(file: &Path, text: &str) -> Result<bool> {
    if project::read(file).is_ok_and(|old| old == text) {
        return Ok(false);
    }
    fs::create_dir_all(file.parent().unwrap_or(file)).map_err(|error| {
        Diagnostic::error(format!("cannot write the examples: {error}")).in_file(file)
    })?;
    output::write_file(file, text.as_bytes()).map(|()| true)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An example on line 10 of `page.md`, with these lines of `page.md` and `a.rs`.
    pub fn test(lines: &[(&str, usize, &str)]) -> Test {
        let place = |file: &str, line| Place { file: file.into(), line };
        let line = |&(file, line, text): &(_, _, &str)| Line {
            text: text.into(),
            origin: place(file, line),
        };
        Test {
            name: "in_page".into(),
            fence: place("page.md", 10),
            flags: Vec::new(),
            lines: lines.iter().map(line).collect(),
        }
    }
}
