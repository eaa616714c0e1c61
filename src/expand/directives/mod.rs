//! Expands `{{#include}}` and its relatives.
//!
//! This is substitution of text, before any Markdown is parsed, so it also works inside code. A
//! directive that fails is reported and stays as it was written.

mod facts;
mod select;
mod syntax;
mod tabs;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::select::Line;
use self::syntax::{Directive, Piece};
use self::tabs::Edges;
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::limits;
use crate::base::text::Text;
use crate::base::words::Words;
use crate::disk::input::{Input, real_path};
use crate::project::package::Package;
use crate::read::{Body, Expand, Page, PageId};

/// The expander of formats that have directives.
pub struct Directives {
    pub package: Option<Package>,
    pub words: Words,
}

impl Expand for Directives {
    fn expand(
        &self,
        _: PageId,
        page: &Page,
        body: &Body,
        input: &Input,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Option<Arc<Text>>> {
        if !body.has_tags {
            return Ok(None);
        }
        let (package, read) = (self.package.as_ref(), |file: &Path| input.text(file));
        Ok(Some(expand(body.text(input)?, &page.file, package, &self.words, &read, faults).into()))
    }
}

/// What the last `{{#title}}` in a page says.
pub fn title(text: &str) -> Option<String> {
    let pieces = text.contains("#title").then(|| text.lines().flat_map(syntax::pieces))?;
    let mut titles = pieces.filter_map(|piece| match piece {
        Piece::Directive(Directive::Title(title), _) => Some(title.into()),
        _ => None,
    });
    titles.next_back()
}

/// Expands any text with no disk: every file that it includes is itself. Panics if a line is not
/// one of that file's, or if text without directives changes.
#[cfg(any(test, fuzzing))]
pub fn exercise(text: &str) {
    let (file, mut faults) = (Arc::<Path>::from(Path::new("page.md")), Vec::new());
    let (page, read) = (Text::new(text.into(), file.clone(), 1), |_: &Path| Ok(text.into()));
    let (package, words) = (Package::default(), Words::default());
    let expanded = expand(&page, &file, Some(&package), &words, &read, &mut faults);
    assert!(text.contains("{{") || expanded.as_str() == text && title(text).is_none());
    let places = faults.iter().map(|fault| fault.location.as_ref().and_then(|place| place.line));
    let offsets = (0..expanded.as_str().len()).take(4096);
    let mut lines = places.chain(offsets.map(|offset| Some(expanded.line_at(offset))));
    let last = text.split('\n').count();
    assert!(lines.all(|line| line.is_some_and(|line| (1..=last).contains(&line))));
}

/// Expands the body of the page in `file`. Other files are taken from `read`.
pub fn expand(
    body: &Text,
    file: &Arc<Path>,
    package: Option<&Package>,
    words: &Words,
    read: &dyn Fn(&Path) -> Result<String>,
    faults: &mut Vec<Diagnostic>,
) -> Text {
    // A preprocessor may have added or removed lines.
    let mut start = 0;
    let lines = body.as_str().split('\n').map(|text| {
        let number = body.line_at(start);
        start += text.len() + 1;
        Line { number, text: text.into() }
    });
    let mut expansion = Expansion {
        package,
        words,
        read,
        faults,
        text: Text::default(),
        open: Vec::new(),
        edges: Vec::new(),
        includes: 0,
        bytes_read: 0,
        is_spent: false,
    };
    expansion.lines(lines, file, "");
    let Expansion { text, edges, .. } = expansion;
    tabs::replace(&text, edges, faults).unwrap_or(text)
}

/// `text` with only its tabs expanded, if it has any.
pub fn expand_tabs(text: &Text, faults: &mut Vec<Diagnostic>) -> Option<Text> {
    let (mut edges, mut start) = (Vec::new(), 0);
    for line in text.as_str().split_inclusive('\n') {
        for piece in syntax::pieces(line) {
            if let Piece::Directive(Directive::Tabs(edge), span) = piece {
                edges.push((edge, start + span.start..start + span.end));
            }
        }
        start += line.len();
    }
    tabs::replace(text, edges, faults)
}

/// The expansion of one page.
struct Expansion<'a> {
    package: Option<&'a Package>,
    words: &'a Words,
    read: &'a dyn Fn(&Path) -> Result<String>,
    faults: &'a mut Vec<Diagnostic>,
    text: Text,
    /// The includes that are under way: each one's real path and selector.
    open: Vec<(PathBuf, String)>,
    /// The directives of tabs, which wait in `text` to be replaced.
    edges: Edges,
    includes: usize,
    bytes_read: usize,
    /// Whether a limit has been passed, after which nothing more is included.
    is_spent: bool,
}

impl Expansion<'_> {
    /// Adds lines of `file`, with `indent` before each but the first and no break after the last.
    fn lines<'l>(&mut self, lines: impl Iterator<Item = Line<'l>>, file: &Arc<Path>, indent: &str) {
        let mut previous = None;
        for Line { number, text } in lines {
            if let Some(previous) = previous.replace(number) {
                self.text.push("\n", file, previous);
                self.text.push_computed(indent, file, number);
            }
            for piece in syntax::pieces(&text) {
                let written = match piece {
                    Piece::Text(written) => written,
                    Piece::Directive(Directive::Tabs(edge), span) => {
                        let start = self.text.as_str().len();
                        self.edges.push((edge, start..start + span.len()));
                        &text[span]
                    }
                    Piece::Directive(directive, span) => {
                        let indent = nested_indent(indent, &text[..span.start]);
                        let Err(fault) = self.directive(&directive, file, number, &indent) else {
                            continue;
                        };
                        self.faults.push(fault.at(Location::line(file, number)));
                        &text[span]
                    }
                };
                self.text.push(written, file, number);
            }
        }
    }

    fn directive(
        &mut self,
        directive: &Directive,
        file: &Arc<Path>,
        line: usize,
        indent: &str,
    ) -> Result<()> {
        let computed = |text: &mut Text, more: &str| {
            text.push_computed(&more.replace('\n', &format!("\n{indent}")), file, line)
        };
        match *directive {
            Directive::Title(_) | Directive::Tabs(_) => {}
            Directive::Misspelt { name, meant } => {
                return Err(Diagnostic::warning(format!("there is no directive `#{name}`"))
                    .hint(format!("did you mean `#{meant}`? To show it, put `\\` before it")));
            }
            Directive::Package(fact) => {
                computed(&mut self.text, &facts::fact(self.package, fact, self.words)?)
            }
            Directive::Include { target, hides_rest } => {
                self.include(target, hides_rest, file, indent)?
            }
            Directive::Playground { target, flags } => {
                let flags: String = flags.split_whitespace().flat_map(|flag| [",", flag]).collect();
                computed(&mut self.text, &format!("```rust{flags}\n"));
                let included = self.include(target, false, file, indent);
                computed(&mut self.text, "\n```");
                included?;
            }
        }
        Ok(())
    }

    fn include(
        &mut self,
        target: &str,
        hides_rest: bool,
        includer: &Path,
        indent: &str,
    ) -> Result<()> {
        if self.is_spent {
            return Ok(());
        }
        // One that fails counts too, or each include of a file could repeat all its faults.
        self.includes += 1;
        self.check_limits(0)?;
        let (path, selector) = target.split_once(':').unwrap_or((target, ""));
        let path = path.trim_end_matches('"');
        let file = includer.with_file_name("").join(path.replace('\\', "/"));
        let content = (self.read)(&file).map_err(|fault| Diagnostic {
            message: format!("cannot include `{path}`: {}", fault.message),
            ..fault
        })?;
        self.bytes_read += content.len();
        let lines = select::lines(&content, selector, hides_rest, path)?;

        let entry = (real_path(&file), selector.to_owned());
        if self.open.contains(&entry) {
            return Err(Diagnostic::error(format!("`{path}` includes itself"))
                .hint("remove one of the includes that lead back to it"));
        }
        self.check_limits(lines.len() * indent.len())?;
        let file = entry.0.as_path().into();
        self.open.push(entry);
        self.lines(lines.into_iter(), &file, indent);
        self.open.pop();
        Ok(())
    }

    /// Fails if the page has no room for one more include, which needs so much `indentation`.
    fn check_limits(&mut self, indentation: usize) -> Result<()> {
        let limit = if self.open.len() == limits::INCLUDE_DEPTH {
            format!("includes nest more than {} deep", limits::INCLUDE_DEPTH)
        } else if self.includes > limits::INCLUDES {
            format!("this page has more than {} includes", limits::INCLUDES)
        } else if self.text.as_str().len() + indentation > limits::TEXT_BYTES {
            format!("includes make this page larger than {} MiB", limits::TEXT_BYTES >> 20)
        } else if self.bytes_read > limits::INCLUDE_READS {
            format!("this page's includes read more than {} MiB", limits::INCLUDE_READS >> 20)
        } else {
            return Ok(());
        };
        self.is_spent = true;
        Err(Diagnostic::error(limit).hint("include less, or split the page"))
    }
}

/// What keeps the lines of an include inside the list item or quotation that its directive is in.
fn nested_indent<'a>(outer: &'a str, before: &str) -> Cow<'a, str> {
    let is_margin =
        !before.is_empty() && before.bytes().all(|byte| matches!(byte, b' ' | b'\t' | b'>'));
    if is_margin { [outer, before].concat().into() } else { outer.into() }
}
