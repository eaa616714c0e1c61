//! What a build has to say about its input: a message, a place and a hint.
//!
//! Every stage returns or collects these. None of them prints one.

use std::fmt;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::base::digest::Digest;

/// The result of a step that cannot go on after a fault.
pub(crate) type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Severity {
    /// Nothing is wrong, but the author may not expect what was done. This fails no check.
    Note,
    /// The machine lacks something optional. This is shown as a warning but fails no check, since
    /// the sources are not at fault.
    Setup,
    /// The site is complete, but something in it is probably not what its author meant.
    Warning,
    /// Something is missing from the site.
    Error,
}

/// A place in a file that the author wrote.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The file.
    pub file: PathBuf,
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// The column in characters, counted from 1.
    pub column: Option<usize>,
    /// The text of that line.
    pub excerpt: Option<String>,
}

impl Location {
    /// A whole file.
    pub fn file(file: impl AsRef<Path>) -> Self {
        Self { file: file.as_ref().to_owned(), line: None, column: None, excerpt: None }
    }

    /// One line of a file, counted from 1.
    pub fn line(file: impl AsRef<Path>, line: usize) -> Self {
        Self { line: Some(line), ..Self::file(file) }
    }

    /// The place of a byte offset in `text`, which is the whole of `file`.
    pub(crate) fn offset(file: impl AsRef<Path>, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        Self { column: Some(column), ..Self::line(file, before.matches('\n').count() + 1) }
    }
}

/// A fault in the input, or in the build's surroundings.
///
/// `Display` gives one line; [`render`](Self::render) gives the form that rustc uses.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Where the fault is.
    pub location: Option<Box<Location>>,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong, in lower case and without a full stop.
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
}

impl Diagnostic {
    /// Something is missing from the site.
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), location: None, hint: None }
    }

    /// Something is probably not what the author meant.
    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// Something that is worth knowing, and fails no check.
    pub fn note(message: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::error(message) }
    }

    /// Says where the fault is.
    #[must_use]
    pub fn at(self, location: Location) -> Self {
        Self { location: Some(Box::new(location)), ..self }
    }

    /// Says which file the fault is in.
    #[must_use]
    pub fn in_file(self, file: impl AsRef<Path>) -> Self {
        self.at(Location::file(file))
    }

    /// Says what to do about the fault.
    #[must_use]
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Replaces the hint with the candidate that `wrong` is probably a misspelling of, if any.
    #[must_use]
    pub(crate) fn suggest<'a>(self, wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(wrong, known) {
            Some(right) => self.hint(format!("did you mean `{right}`?")),
            None => self,
        }
    }

    /// What tells it from other faults, and stays the same when an edit moves it down its page.
    pub(crate) fn identity(&self) -> Digest {
        Digest::of(&(&self.message, self.location.as_ref().map(|place| &place.file)))
    }

    /// Whether this is an error rather than a warning.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The message over several lines, with its excerpt and hint, as rustc would show it.
    pub fn render(&self, colour: bool) -> String {
        let level = match self.severity {
            Severity::Note => Level::NOTE,
            Severity::Setup | Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        if let Some(place) = &self.location {
            let path = place.file.display().to_string();
            group = match (place.line, &place.excerpt) {
                (Some(line), Some(excerpt)) => {
                    let mark = AnnotationKind::Primary.span(marked(excerpt, place.column));
                    group.element(
                        Snippet::source(excerpt).path(path).line_start(line).annotation(mark),
                    )
                }
                (Some(line), None) => group.element(Origin::path(path).line(line)),
                (None, _) => group.element(Origin::path(path)),
            };
        }
        if let Some(hint) = &self.hint {
            group = group.element(Level::HELP.message(hint));
        }
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = &self.location {
            write!(f, "{}", place.file.display())?;
            for number in [place.line, place.column].into_iter().flatten() {
                write!(f, ":{number}")?;
            }
            f.write_str(": ")?;
        }
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, " ({hint})"))
    }
}

impl std::error::Error for Diagnostic {}

/// The bytes of `line` to underline: the word at `column`, or else everything.
fn marked(line: &str, column: Option<usize>) -> std::ops::Range<usize> {
    match column.and_then(|column| line.char_indices().nth(column.saturating_sub(1))) {
        Some((start, _)) => {
            start..line[start..].find(char::is_whitespace).map_or(line.len(), |end| start + end)
        }
        None => line.len() - line.trim_start().len()..line.len(),
    }
}

/// The first few of `names` for a message, as in "`a`, `b` and 7 more".
pub(crate) fn some_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 8;

    let mut names = names.into_iter();
    let mut shown: Vec<_> = names.by_ref().take(SHOWN).map(|name| format!("`{name}`")).collect();
    let last = match names.count() {
        0 => shown.pop().unwrap_or_default(),
        more => format!("{more} more"),
    };
    if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) }
}

/// The candidate nearest to `wrong`, if it is near enough to be a slip of the hand.
pub(crate) fn closest<'a>(
    wrong: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    /// Edit distance is quadratic, and nobody mistypes a name this long.
    const LONGEST: usize = 200;
    if wrong.len() > LONGEST {
        return None;
    }
    // Full-width letters become the usual ones.
    let wrong = String::from_iter(wrong.nfkc()).to_lowercase();
    let slack = (wrong.chars().count() / 3).clamp(1, 4);
    known
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(wrong.len()) <= slack)
        .map(|candidate| (strsim::osa_distance(&wrong, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= slack)
        .min()
        .map(|(_, candidate)| candidate)
}

/// A diagnostic that knows only its byte offset in a page's text.
///
/// It holds no path, so it stays true wherever that text turns up, and can be cached with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Problem {
    pub offset: usize,
    /// How many lines further down the fault is, when only its block's offset is known.
    pub lines_below: usize,
    pub severity: Severity,
    pub message: String,
    pub hint: String,
    /// Whether many pages are likely to have it, so that a site reports only its first.
    pub is_site_wide: bool,
}

impl Problem {
    pub fn error(offset: usize, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            offset,
            lines_below: 0,
            is_site_wide: false,
            severity: Severity::Error,
            message: message.into(),
            hint: hint.into(),
        }
    }

    pub fn warning(offset: usize, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(offset, message, hint) }
    }

    /// The diagnostic that this is at `location`.
    pub fn at(&self, mut location: Location) -> Diagnostic {
        if self.lines_below > 0 {
            location.line = location.line.map(|line| line + self.lines_below);
            location.column = None;
        }
        let diagnostic = Diagnostic::error(&self.message).at(location).hint(&self.hint);
        Diagnostic { severity: self.severity, ..diagnostic }
    }
}
