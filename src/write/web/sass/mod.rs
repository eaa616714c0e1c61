//! Compiles Sass to compact CSS.
//!
//! Imports come from the theme or through [`Input`], so they are confined and recorded like any
//! other read. A site's own Sass is a program that may never end, so it gets a deadline, and in the
//! command a process of its own.

#[cfg(feature = "cli")]
mod child;
mod compiler;
pub(super) mod meter;
pub(super) mod salvage;

use std::path::{Path, PathBuf};

#[cfg(feature = "cli")]
pub use self::child::enable_child;
use self::compiler::{Answer, Failure, Job, Question, UNREADABLE};
use self::salvage::Mended;
use super::Theme;
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::{limits, url};
use crate::disk::input::Input;

/// The folder of the theme that holds the variables and mixins which a site's own Sass may count
/// on.
pub const COMPAT: &str = "styles/compat";

/// The CSS for `source`, which is the text of `file`. Imports are also looked for in `folders`.
pub fn compile(
    file: &Path,
    source: &str,
    folders: &[PathBuf],
    theme: Option<&Theme>,
    input: &Input,
) -> Result<String> {
    compile_mended(file, source, folders, theme, input, &Mended::default())
}

/// As [`compile`], but a rule that the compiler rejects goes to `faults` and is left out.
pub fn compile_leniently(
    file: &Path,
    source: &str,
    folders: &[PathBuf],
    theme: Option<&Theme>,
    input: &Input,
    faults: &mut Vec<Diagnostic>,
) -> Result<String> {
    let read = |path: &Path| if path == file { Some(source.into()) } else { input.text(path).ok() };
    let compile = |mended: &Mended| compile_mended(file, source, folders, theme, input, mended);
    salvage::salvage(compile, read, faults)
}

fn compile_mended(
    file: &Path,
    source: &str,
    folders: &[PathBuf],
    theme: Option<&Theme>,
    input: &Input,
    mended: &Mended,
) -> Result<String> {
    let job = Job { file: file.into(), folders: folders.into() };
    let mut files =
        Files { entry: (file, source), mended, theme, input, refusal: None, first_own: None };
    let mut outcome = run(&job, &mut files);
    if let Err(Failure::Invalid { file, line, column, .. }) = &mut outcome {
        *column = files.own_column(file, *line, *column).unwrap_or(*column);
    }
    // The entry may be the theme's, which the author has never seen.
    let suspect = files.first_own.as_deref().unwrap_or(file);
    outcome.map_err(|failure| files.refusal.unwrap_or_else(|| diagnose(failure, suspect)))
}

fn run(job: &Job, files: &mut Files) -> Result<String, Failure> {
    // The embedded theme needs no bounds, for as long as nothing else is imported.
    if files.theme.is_some_and(|theme| !theme.has_own_styles()) {
        let outcome = compiler::run(job, None, |question| match &question {
            Question::Read(file) if files.in_theme(file).is_none() => None,
            _ => Some(files.answer(question)),
        });
        if !matches!(outcome, Err(Failure::Stopped)) {
            return outcome;
        }
    }
    #[cfg(feature = "cli")]
    if let Some(outcome) = child::run(job, |question| Some(files.answer(question))) {
        return outcome;
    }
    compiler::run(job, Some(limits::SASS_LIBRARY_SECONDS), |question| Some(files.answer(question)))
}

/// Any text as a Sass string.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        if matches!(c, '"' | '\\' | '#') || c.is_control() {
            quoted.push_str(&format!("\\{:x} ", u32::from(c)));
        } else {
            quoted.push(c);
        }
    }
    quoted + "\""
}

fn diagnose(failure: Failure, suspect: &Path) -> Diagnostic {
    let endless = |message: String, place| {
        let hint = "look for a loop, a function, a mixin or an import that does not stop";
        Diagnostic::error(message).at(place).hint(hint)
    };
    let message = match failure {
        Failure::Invalid { message, file, line, column } => {
            return Diagnostic::error(format!("invalid Sass: {}", message.trim_end_matches('.')))
                .at(Location { column: Some(column), ..Location::line(file, line) })
                .hint("its styles are left out until this is corrected");
        }
        Failure::Endless { message, file, line } => {
            return endless(message, Location::line(file, line));
        }
        Failure::Slow(seconds) => format!("this Sass takes more than {seconds} seconds"),
        Failure::TooLarge => format!("this Sass makes more than {} MiB", limits::TEXT_BYTES >> 20),
        Failure::Crashed | Failure::Stopped => {
            "this Sass crashes the compiler, or uses up its memory or its stack".into()
        }
    };
    endless(message, Location::file(suspect))
}

/// The disk as the compiler sees it.
struct Files<'a> {
    entry: (&'a Path, &'a str),
    mended: &'a Mended,
    theme: Option<&'a Theme>,
    input: &'a Input,
    /// Why a read failed.
    refusal: Option<Diagnostic>,
    /// The first of the site's own files that was read.
    first_own: Option<PathBuf>,
}

impl Files<'_> {
    /// The theme and the path in it, for a file in the theme's folder.
    fn in_theme(&self, file: &Path) -> Option<(&Theme, String)> {
        self.theme.and_then(|theme| Some((theme, theme.path(file)?)))
    }

    fn text(&self, file: &Path) -> Result<String> {
        if let Some(text) = self.mended.get(file) {
            return meter::instrument(file, text);
        }
        if file == self.entry.0 {
            return meter::instrument(file, self.entry.1);
        }
        match self.in_theme(file) {
            Some((theme, path)) if theme.is_own(&path) => {
                meter::instrument(file, theme.text(&path).unwrap_or_default())
            }
            Some((theme, path)) => Ok(theme.text(&path).unwrap_or_default().into()),
            None => meter::instrument(file, &self.input.text(file)?),
        }
    }

    /// A column that the compiler names, without the meter's rules before it.
    fn own_column(&self, file: &Path, line: usize, column: usize) -> Option<usize> {
        let text = self.text(file).ok()?;
        let before: String = text.lines().nth(line - 1)?.chars().take(column - 1).collect();
        Some(before.replace(meter::STEP, "").chars().count() + 1)
    }

    fn answer(&mut self, question: Question) -> Answer {
        match question {
            Question::IsFolder(path) => {
                Answer::Exists(self.in_theme(&path).is_some() || self.input.is_folder(&path))
            }
            Question::IsFile(file) => Answer::Exists(match self.in_theme(&file) {
                Some((theme, path)) => theme.text(&path).is_some() || is_retired(&path),
                // A stylesheet may import a partial that has its own name.
                None => file != self.entry.0 && self.input.is_file(&file),
            }),
            Question::Read(file) => {
                let text = self.text(&file).map_err(|fault| self.refusal = Some(fault));
                if self.in_theme(&file).is_none_or(|(theme, path)| theme.is_own(&path)) {
                    self.first_own.get_or_insert(file);
                }
                Answer::Text(text.unwrap_or_else(|()| UNREADABLE.into()))
            }
        }
    }
}

/// Whether a site's Sass may import this file of just-the-docs, whose work ours does. It is empty.
fn is_retired(path: &str) -> bool {
    const NAMES: &str = "base buttons code content labels layout modules navigation print search \
                         skiptomain tables typography utilities/utilities";
    let inner = path.strip_circumfix(COMPAT, ".scss");
    inner.and_then(|inner| inner.strip_prefix('/')).is_some_and(|name| {
        let is_vendored = name.starts_with("vendor/") && !url::file_name(name).contains(['_', '.']);
        is_vendored || NAMES.split(' ').any(|known| known == name)
    })
}
