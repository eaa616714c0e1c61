//! Has rustdoc resolve paths, by documenting a crate that imports a library and links to each.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use cargo_metadata::diagnostic::{Diagnostic as Remark, DiagnosticLevel};

use super::compile::{Cargo, Library};
use super::pages::{Pages, between};
use super::{Answer, Miss};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::disk::output;
use crate::project::{self, program};

const CRATE: &str = "trifold_probe";

/// Where each path leads from the root of the first library that knows it.
pub fn resolve(paths: &[&str], pages: &Pages, cargo: &Cargo, folder: &Path) -> Result<Vec<Answer>> {
    let mut answers: Vec<Option<Answer>> = vec![None; paths.len()];
    // The guide of a program that has no library can still link to the standard one.
    let none = [Library::default()];
    let libraries = &pages.compiled.libraries[..];
    for library in if libraries.is_empty() { &none } else { libraries } {
        let is_open = |&index: &usize| !matches!(answers[index], Some(Ok(_)));
        let open: Vec<_> = (0..paths.len()).filter(is_open).collect();
        if open.is_empty() {
            break;
        }
        let asked: Vec<_> = open.iter().map(|&index| paths[index]).collect();
        let found = Probe { library, cargo, folder, pages }.run(&asked)?;
        for (index, answer) in open.into_iter().zip(found) {
            let path = paths[index];
            // The library that a path names has the best reason why it does not resolve.
            if answer.is_ok()
                || answers[index].is_none()
                || path.starts_with(&format!("{}::", library.name))
            {
                answers[index] = Some(answer);
            }
        }
    }
    Ok(answers.into_iter().flatten().collect())
}

/// One run of rustdoc, at the root of one library.
struct Probe<'a> {
    library: &'a Library,
    cargo: &'a Cargo<'a>,
    folder: &'a Path,
    pages: &'a Pages<'a>,
}

impl Probe<'_> {
    fn run(&self, paths: &[&str]) -> Result<Vec<Answer>> {
        let (source, out) = (self.folder.join("lib.rs"), self.folder.join("doc"));
        // Rustdoc gives a relative link into each crate for which it finds a folder.
        for name in self.library.packages.keys().map(String::as_str).chain([CRATE]) {
            _ = fs::create_dir_all(out.join(name));
        }
        output::write_file(&source, self.source(paths).as_bytes())?;

        let mut rustdoc = self.cargo.program("rustdoc");
        rustdoc.arg(&source).arg("--out-dir").arg(&out).args(["--crate-name", CRATE]);
        rustdoc.args(["--edition=2021", "--error-format=json"]);
        rustdoc.args(self.platform().map(|platform| format!("--target={platform}")));
        // Each crate has a folder of its own, and a command line on Windows holds only 32 KB.
        let list = self.folder.join("dependencies");
        output::write_file(&list, self.dependencies().as_bytes())?;
        rustdoc.arg(format!("@{}", list.display()));
        let output = program::output(&mut rustdoc)?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let remarks: Vec<Remark> =
            stderr.lines().filter_map(|l| serde_json::from_str(l).ok()).collect();
        if !output.status.success() {
            let error = remarks.iter().find(|remark| remark.level == DiagnosticLevel::Error);
            let reason = error.map_or(stderr.trim(), |remark| &remark.message);
            return Err(Diagnostic::error(format!("rustdoc says: {reason}")));
        }

        let html = project::read(&out.join(CRATE).join("index.html"))?;
        let links = links(&html);
        let answer = |(index, path): (usize, &&str)| match links.get(&index) {
            Some(href) => self.pages.place(href, path, self.library),
            None => self.pages.only_documented(path, self.library).ok_or_else(|| {
                let is_about =
                    |remark: &&Remark| remark.spans.iter().any(|s| s.line_start == index + 1);
                self.miss(path, remarks.iter().find(is_about))
            }),
        };
        Ok(paths.iter().enumerate().map(answer).collect())
    }

    /// The arguments that say where the crates are, one to a line.
    fn dependencies(&self) -> String {
        let Library { externs, folders, .. } = self.library;
        let named =
            externs.iter().map(|(name, file)| format!("--extern={name}={}\n", file.display()));
        named.chain(folders.iter().map(|f| format!("-Ldependency={}\n", f.display()))).collect()
    }

    /// The crate's source. Link `n` is on line `n + 1`, which ties rustdoc's warnings to the paths.
    fn source(&self, paths: &[&str]) -> String {
        let mut source = String::new();
        for (index, path) in paths.iter().enumerate() {
            let escaped = path.replace('\\', "").replace('<', "\\<").replace('>', "\\>");
            _ = writeln!(source, "//! - [link {index}](<{escaped}>)");
        }
        if self.platform().is_some_and(|platform| platform.contains("-none")) {
            source += "#![no_std]\n";
        }
        source += "extern crate alloc;\n";
        if !self.library.name.is_empty() {
            _ = writeln!(source, "use ::r#{}::*;", self.library.name);
        }
        source
    }

    /// The platform that the workspace is configured for, if it is not this one.
    fn platform(&self) -> Option<&str> {
        let above = self.pages.compiled.pages.parent().filter(|above| *above != self.cargo.target);
        above?.file_name()?.to_str()
    }

    fn miss(&self, path: &str, remark: Option<&Remark>) -> Miss {
        let Some(remark) = remark else {
            return Miss { reason: "rustdoc has no page for it".into(), hint: None };
        };
        let label = remark.spans.iter().find_map(|span| span.label.as_deref());
        if label == Some("ambiguous link") {
            let mut options = remark.children.iter().filter(|c| c.level == DiagnosticLevel::Help);
            let hint = options.next().map(|help| help.message.clone());
            return Miss { reason: remark.message.clone(), hint };
        }
        let note = remark.children.iter().find(|child| child.message.starts_with("no item"));
        let reason = label.or(note.map(|note| &*note.message)).unwrap_or(&remark.message);
        Miss {
            reason: reason.replace(CRATE, &self.library.name),
            hint: self.pages.advice(path, self.library),
        }
    }
}

/// Where each link on the probe's page leads, by its number. Only one that rustdoc has resolved has
/// a title.
pub(super) fn links(html: &str) -> HashMap<usize, &str> {
    let link = |item| {
        let (tag, number) = str::split_once(item, "</a>")?.0.rsplit_once(">link ")?;
        let url = between(tag, "href=\"", "\"").filter(|_| tag.contains(" title="))?;
        Some((number.parse().ok()?, url))
    };
    html.split("<li><a ").skip(1).filter_map(link).collect()
}
