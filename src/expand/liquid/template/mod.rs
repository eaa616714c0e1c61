//! A parsed template, which any number of pages can share.

mod arguments;
mod options;
mod parser;

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

pub(super) use self::parser::RAW_HINT;
use super::expression::{Condition, Operand, Pipeline};
use super::filters;
use crate::base::diagnostic::{Diagnostic, Location};
use crate::base::text::Text;

/// One file's Liquid.
pub struct Template {
    pub(super) file: Arc<Path>,
    pub(super) statements: Vec<Statement>,
    /// What is malformed in it.
    pub(super) faults: Vec<Diagnostic>,
    /// The variables that it may set.
    pub(super) assigned: HashSet<String>,
    /// What it needs of plugins, each with the line of its first use.
    foreign: Vec<(Foreign, usize)>,
    /// The name in each of its includes, as written, and the line.
    includes: Vec<(String, usize)>,
}

impl Template {
    /// Parses text that stands in one file. What is malformed is reported when it is rendered.
    pub fn parse(text: &Text) -> Self {
        let start = text.locate(0);
        let file = text.file_at(0).cloned().unwrap_or_else(|| start.file.into());
        parser::parse(text.as_str(), file, start.line.unwrap_or(1))
    }

    /// What it needs of plugins, and where it first does.
    pub fn foreign(&self) -> impl Iterator<Item = (&Foreign, Location)> {
        self.foreign.iter().map(|(foreign, line)| (foreign, Location::line(&self.file, *line)))
    }

    /// What it includes, and where.
    pub fn includes(&self) -> impl Iterator<Item = (&str, Location)> {
        self.includes.iter().map(|(name, line)| (name.as_str(), Location::line(&self.file, *line)))
    }
}

/// Something that only a plugin could supply.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Foreign {
    Tag(String),
    Filter(String),
}

impl Foreign {
    pub(super) fn warning(&self) -> Diagnostic {
        const HINT: &str = "plugins are not run: use an include or a hook in its place, or put \
                            `{% raw %}` around text that is not Liquid";
        match self {
            Self::Tag(name) => {
                Diagnostic::warning(format!("the unknown Liquid tag `{name}` is left out"))
                    .hint(HINT)
                    .suggest(name, parser::TAGS.split(' '))
            }
            Self::Filter(name) => {
                Diagnostic::warning(format!("the unknown Liquid filter `{name}` is not applied"))
                    .hint(HINT)
                    .suggest(name, filters::names())
            }
        }
    }
}

/// A stretch of text, an output or a tag with all that it encloses.
pub(super) struct Statement {
    pub line: usize,
    pub kind: Kind,
}

pub(super) enum Kind {
    Text(String),
    Output(Pipeline),
    Assign(String, Pipeline),
    Capture(String, Vec<Statement>),
    /// `if` and `unless`: the first branch whose test holds.
    Choice(Vec<(Test, Vec<Statement>)>),
    /// Every branch that lists the value. One that lists nothing is an `else`.
    Case(Operand, Vec<(Vec<Operand>, Vec<Statement>)>),
    Loop(Box<Loop>),
    Break,
    Continue,
    /// The name of its group, and the values that take turns.
    Cycle(Operand, Vec<Operand>),
    Increment(String),
    Decrement(String),
    Include(Include),
    /// The statements spell a path.
    Link(Vec<Statement>),
    PostUrl(Vec<Statement>),
    Listing(Listing),
    Figure(Box<Figure>),
}

/// `highlight` and `mermaid`.
pub(super) struct Listing {
    pub language: String,
    /// What follows the language after a fence, such as `linenos`.
    pub marks: String,
    pub body: Vec<Statement>,
}

/// The tag of the jekyll-figure plugin. Its caption and its body are Markdown.
#[derive(Default)]
pub(super) struct Figure {
    pub caption: Vec<Statement>,
    pub id: Vec<Statement>,
    pub class: Vec<Statement>,
    pub body: Vec<Statement>,
}

pub(super) enum Test {
    If(Condition),
    Unless(Condition),
    Else,
}

/// `for` and `tablerow`.
pub(super) struct Loop {
    pub variable: String,
    pub items: Operand,
    /// The variable and the items as written, under which `offset: continue` finds its place.
    pub name: String,
    pub offset: Option<Offset>,
    pub limit: Option<Operand>,
    pub reversed: bool,
    /// Whether this is `tablerow`, and its `cols`.
    pub is_table: bool,
    pub columns: Option<Operand>,
    pub body: Vec<Statement>,
    pub otherwise: Vec<Statement>,
}

pub(super) enum Offset {
    By(Operand),
    Continue,
}

pub(super) struct Include {
    /// These spell the name of the file.
    pub name: Vec<Statement>,
    pub relative: bool,
    pub parameters: Vec<(String, Operand)>,
}
