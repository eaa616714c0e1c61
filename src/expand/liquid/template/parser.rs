//! Turns tokens into statements. A malformed tag is reported and left out, and the text is kept.

use std::path::Path;
use std::sync::Arc;

use super::arguments::{alternatives, cycle, header};
use super::options::{marks, options, split_outside_braces};
use super::{Figure, Foreign, Include, Kind, Listing, Statement, Template, Test};
use crate::base::diagnostic::{Diagnostic, Location};
use crate::base::limits;
use crate::expand::liquid::expression::{Condition, Cursor, Pipeline};
use crate::expand::liquid::lexer::{Lexer, Token};

/// The tags that exist, for suggestions.
pub const TAGS: &str = "assign break capture case comment continue cycle decrement echo else \
    elsif figure for highlight if include include_cached include_relative increment link liquid \
    mermaid post_url raw tablerow unless when";

/// The tags that enclose others, and are closed by their name after `end`.
const BLOCKS: [&str; 10] = [
    "capture",
    "case",
    "comment",
    "for",
    "highlight",
    "if",
    "mermaid",
    "raw",
    "tablerow",
    "unless",
];

/// A file with more faults than this is not Liquid, and listing them all would help nobody.
const MOST_FAULTS: usize = 50;

pub const RAW_HINT: &str = "if it is meant as text, put `{% raw %}` and `{% endraw %}` around it";

pub fn parse(source: &str, file: Arc<Path>, line: usize) -> Template {
    let template = Template {
        file,
        statements: Vec::new(),
        faults: Vec::new(),
        assigned: Default::default(),
        foreign: Vec::new(),
        includes: Vec::new(),
    };
    let (lexer, closes_figures) = (Lexer::new(source, line), source.contains("endfigure"));
    let mut parser = Parser { lexer, open: Vec::new(), pending: None, closes_figures, template };
    parser.template.statements = parser.statements();
    parser.template
}

#[derive(Clone, Copy)]
pub struct Tag<'a> {
    pub name: &'a str,
    pub markup: &'a str,
    pub line: usize,
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    /// The names of the blocks that are open, from the outside.
    open: Vec<&'a str>,
    /// The tag that ended the last run of statements, until its block takes it.
    pending: Option<Tag<'a>>,
    /// Whether `figure` opens a block. Some plugins have a tag of that name that does not.
    closes_figures: bool,
    template: Template,
}

impl<'a> Parser<'a> {
    /// The statements up to a tag that continues or closes an open block.
    fn statements(&mut self) -> Vec<Statement> {
        let mut statements = Vec::new();
        while self.pending.is_none()
            && let Some((token, line)) = self.lexer.next()
        {
            let kind = match token {
                Token::Text(text) => Some(Kind::Text(text.into())),
                Token::Output(markup) => self.output(markup, line),
                Token::Tag { name, markup } => self.tag(Tag { name, markup, line }),
                Token::Unclosed(opening) => {
                    let closing = if opening == "{{" { "}}" } else { "%}" };
                    let message = format!("this `{opening}` is not closed by `{closing}`");
                    self.report(Diagnostic::error(message).hint(RAW_HINT), line);
                    Some(Kind::Text(opening.into()))
                }
            };
            statements.extend(kind.map(|kind| Statement { line, kind }));
        }
        statements
    }

    fn output(&mut self, markup: &'a str, line: usize) -> Option<Kind> {
        let mut cursor = Some(Cursor::new(markup)).filter(|cursor| !cursor.is_at_end())?;
        let pipeline = self.pipeline(&mut cursor, line);
        // This is usually a sample of another template language. One warning is enough for a file.
        if !cursor.was_clear() && self.template.faults.iter().all(Diagnostic::is_error) {
            let message = "this `{{ }}` is not valid Liquid, so what it holds is not shown";
            self.report(Diagnostic::warning(message).hint(RAW_HINT), line);
        }
        Some(Kind::Output(pipeline))
    }

    fn pipeline(&mut self, cursor: &mut Cursor, line: usize) -> Pipeline {
        let pipeline = cursor.pipeline();
        if cursor.was_clear() {
            for &name in &cursor.unknown_filters {
                self.note(Foreign::Filter(name.into()), line);
            }
        }
        pipeline
    }

    fn tag(&mut self, tag: Tag<'a>) -> Option<Kind> {
        let mut cursor = Cursor::new(tag.markup);
        match tag.name {
            "assign" => match (cursor.name(), cursor.eat("=")) {
                ("", _) | (_, false) => self.malformed(tag, "assign name = value"),
                (name, true) => {
                    self.template.assigned.insert(name.into());
                    Some(Kind::Assign(name.into(), self.pipeline(&mut cursor, tag.line)))
                }
            },
            "echo" => self.output(tag.markup, tag.line),
            "break" => Some(Kind::Break),
            "continue" => Some(Kind::Continue),
            "cycle" => Some(cycle(tag.markup)),
            "increment" => Some(Kind::Increment(cursor.name().into())),
            "decrement" => Some(Kind::Decrement(cursor.name().into())),
            "include" | "include_cached" | "include_relative" => self.include(tag),
            "link" => Some(Kind::Link(self.file_name(tag.markup, tag.line))),
            "post_url" => Some(Kind::PostUrl(self.file_name(tag.markup, tag.line))),
            // Every page gets the tags that `seo` would write.
            "#" | "seo" => None,
            "" => self.malformed(tag, "name arguments"),
            "figure" if self.closes_figures => self.block(tag),
            name if BLOCKS.contains(&name) => self.block(tag),
            _ => {
                self.other(tag);
                None
            }
        }
    }

    /// A tag that opens nothing: part of an open block, a stray, or a plugin's.
    fn other(&mut self, tag: Tag<'a>) {
        let closed = tag.name.strip_prefix("end");
        let belongs = match (tag.name, self.open.last().copied()) {
            ("else", Some("if" | "unless" | "case" | "for"))
            | ("elsif", Some("if" | "unless"))
            | ("when", Some("case")) => true,
            _ => closed.is_some_and(|block| self.open.contains(&block)),
        };
        if belongs {
            self.pending = Some(tag);
        } else if matches!(tag.name, "else" | "elsif" | "when")
            || closed.is_some_and(|block| BLOCKS.contains(&block))
        {
            let message = format!("this `{}` belongs to no open block", tag.name);
            let hint = "remove it, or add the tag that opens its block";
            self.report(Diagnostic::error(message).hint(hint), tag.line);
        } else {
            let opener = closed.map(|name| Foreign::Tag(name.into()));
            if !self.template.foreign.iter().any(|(known, _)| Some(known) == opener.as_ref()) {
                self.note(Foreign::Tag(tag.name.into()), tag.line);
            }
        }
    }

    fn block(&mut self, tag: Tag<'a>) -> Option<Kind> {
        if let "raw" | "comment" = tag.name {
            let nested = (tag.name == "comment").then_some("comment");
            let (text, is_closed) = self.lexer.verbatim(&format!("end{}", tag.name), nested);
            if !is_closed {
                self.unclosed(tag);
            }
            return (tag.name == "raw").then(|| Kind::Text(text.into()));
        }
        if self.open.len() >= limits::NESTING {
            let message = format!("Liquid blocks nest more than {} deep", limits::NESTING);
            self.report(Diagnostic::error(message).hint("close some of them"), tag.line);
            return None;
        }
        self.open.push(tag.name);
        let mut sections = vec![(tag, self.statements())];
        while let Some(divider) = self.pending.take_if(|next| !next.name.starts_with("end")) {
            sections.push((divider, self.statements()));
        }
        self.open.pop();
        if self.pending.take_if(|end| end.name.strip_prefix("end") == Some(tag.name)).is_none() {
            self.unclosed(tag);
        }
        self.assemble(tag, sections)
    }

    /// Makes one statement of a block. Each section is a tag and the statements that follow it.
    fn assemble(&mut self, tag: Tag, mut sections: Vec<(Tag, Vec<Statement>)>) -> Option<Kind> {
        // Liquid drops the white space of a block that holds only logic.
        if matches!(tag.name, "if" | "unless" | "case" | "for")
            && sections.iter().flat_map(|(_, statements)| statements).all(is_blank)
        {
            for (_, statements) in &mut sections {
                statements.retain(|statement| !matches!(statement.kind, Kind::Text(_)));
            }
        }
        let mut sections = sections.into_iter();
        let mut cursor = Cursor::new(tag.markup);
        match tag.name {
            "if" | "unless" => Some(Kind::Choice(
                sections.map(|(tag, statements)| (self.test(tag), statements)).collect(),
            )),
            "case" if cursor.is_at_end() => self.malformed(tag, "case value"),
            "case" => {
                let branches =
                    sections.skip(1).map(|(tag, statements)| (alternatives(tag), statements));
                Some(Kind::Case(cursor.operand(), branches.collect()))
            }
            "capture" => match tag.markup.trim_ascii().trim_matches(['"', '\'']) {
                "" => self.malformed(tag, "capture name"),
                name => {
                    let name = Cursor::new(name).name();
                    self.template.assigned.insert(name.into());
                    Some(Kind::Capture(name.into(), sections.next()?.1))
                }
            },
            "for" | "tablerow" => {
                let (body, otherwise) = (sections.next()?.1, sections.next().map(|next| next.1));
                match header(tag, body, otherwise.unwrap_or_default()) {
                    Some(repeated) => Some(Kind::Loop(Box::new(repeated))),
                    None => self.malformed(tag, &format!("{} item in list", tag.name)),
                }
            }
            "figure" => Some(Kind::Figure(Box::new(self.figure(tag, sections.next()?.1)))),
            name => {
                let markup = if name == "mermaid" { name } else { tag.markup };
                let language = markup.split_ascii_whitespace().next().unwrap_or_default();
                let (language, marks) = (language.replace('`', ""), marks(markup));
                Some(Kind::Listing(Listing { language, marks, body: sections.next()?.1 }))
            }
        }
    }

    fn figure(&mut self, tag: Tag, body: Vec<Statement>) -> Figure {
        let mut figure = Figure { body, ..Figure::default() };
        // Sites' own versions of the plugin take the caption alone, with quotes or without.
        if !tag.markup.contains(['"', ':', '=']) {
            return Figure { caption: self.file_name(tag.markup, tag.line), ..figure };
        }
        for option in options(tag.markup) {
            let value = self.interpolated(option.value, tag.line);
            match (option.key, option.is_quoted) {
                ("caption", _) | ("", true) => figure.caption = value,
                ("class", _) | ("", false) => figure.class = value,
                ("label" | "id", _) => figure.id = value,
                _ => self.note(Foreign::Tag("figure".into()), tag.line),
            }
        }
        figure
    }

    fn test(&mut self, tag: Tag) -> Test {
        match tag.name {
            "else" => Test::Else,
            "unless" => Test::Unless(self.condition(tag)),
            _ => Test::If(self.condition(tag)),
        }
    }

    fn condition(&mut self, tag: Tag) -> Condition {
        let mut cursor = Cursor::new(tag.markup);
        let is_missing = cursor.is_at_end();
        let condition = cursor.condition();
        // Liquid passes over most that follows a test, but not a missing or mistaken operator.
        let lacks_operator = condition.0.last().is_some_and(|last| last.right.is_none());
        if is_missing || lacks_operator && (cursor.eat("=") || !cursor.name().is_empty()) {
            self.malformed(tag, &format!("{} a == b", tag.name));
        }
        condition
    }

    fn include(&mut self, tag: Tag) -> Option<Kind> {
        let (name, rest) =
            split_outside_braces(tag.markup.trim_ascii(), |c| c.is_ascii_whitespace());
        let mut cursor = Cursor::new(rest);
        let mut parameters = Vec::new();
        while !cursor.is_at_end() || name.is_empty() {
            let key = cursor.name();
            if key.is_empty() || !cursor.eat("=") {
                return self.malformed(tag, &format!("{} file.html name=\"value\"", tag.name));
            }
            parameters.push((key.into(), cursor.parameter()));
            cursor.eat(",");
        }
        self.template.includes.push((name.into(), tag.line));
        let (name, relative) = (self.file_name(name, tag.line), tag.name == "include_relative");
        Some(Kind::Include(Include { name, relative, parameters }))
    }

    /// A path that may have outputs in it.
    fn file_name(&mut self, markup: &str, line: usize) -> Vec<Statement> {
        self.interpolated(markup.trim_ascii().trim_matches(['"', '\'']), line)
    }

    /// Text that may have outputs in it, but no tags.
    fn interpolated(&mut self, text: &str, line: usize) -> Vec<Statement> {
        let statement = |(token, _)| match token {
            Token::Text(text) | Token::Unclosed(text) => Some(Kind::Text(text.into())),
            Token::Output(markup) => {
                Some(Kind::Output(self.pipeline(&mut Cursor::new(markup), line)))
            }
            Token::Tag { .. } => None,
        };
        Lexer::new(text, line).filter_map(statement).map(|kind| Statement { line, kind }).collect()
    }

    fn unclosed(&mut self, tag: Tag) {
        let fault = Diagnostic::error(format!("this `{}` is never closed", tag.name));
        self.report(fault.hint(format!("end it with `{{% end{} %}}`", tag.name)), tag.line);
    }

    fn malformed(&mut self, tag: Tag, shape: &str) -> Option<Kind> {
        let message = match tag.name {
            "" => "this Liquid tag has no name".into(),
            name => format!("this `{name}` tag is malformed"),
        };
        let hint = match tag.markup.contains('\u{A0}') {
            true => "it has a no-break space (U+00A0): type a plain one".into(),
            false => format!("write `{{% {shape} %}}`; {RAW_HINT}"),
        };
        self.report(Diagnostic::error(message).hint(hint), tag.line);
        None
    }

    fn report(&mut self, fault: Diagnostic, line: usize) {
        if self.template.faults.len() < MOST_FAULTS {
            self.template.faults.push(fault.at(Location::line(&self.template.file, line)));
        }
    }

    fn note(&mut self, foreign: Foreign, line: usize) {
        let noted = &mut self.template.foreign;
        if noted.len() < MOST_FAULTS && noted.iter().all(|(known, _)| *known != foreign) {
            noted.push((foreign, line));
        }
    }
}

/// Whether a statement can print nothing but white space.
fn is_blank(statement: &Statement) -> bool {
    match &statement.kind {
        Kind::Text(text) => text.trim_ascii().is_empty(),
        Kind::Assign(..) | Kind::Capture(..) => true,
        Kind::Choice(branches) => {
            branches.iter().flat_map(|(_, statements)| statements).all(is_blank)
        }
        Kind::Case(_, branches) => {
            branches.iter().flat_map(|(_, statements)| statements).all(is_blank)
        }
        Kind::Loop(repeated) => {
            !repeated.is_table && repeated.body.iter().chain(&repeated.otherwise).all(is_blank)
        }
        _ => false,
    }
}
