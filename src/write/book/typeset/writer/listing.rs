//! Writes blocks of code, highlighted and without their hidden lines.
//!
//! Short lines share a paragraph, so that no sheet ends or starts with just one. A line that may
//! have to wrap gets its own, which the style indents. Typst takes quadratic time over a paragraph,
//! so none is long.

use super::Writer;
use crate::document::highlight::Class;
use crate::document::tree::{Code, Element};
use crate::write::book::typeset::script::{Quoted, optional};
use crate::write::book::typeset::tags::Role;
use crate::write::book::typeset::widths::{MEASURE, is_wide};

/// The ems of running text that one column of code takes.
const COLUMN: f32 = 0.5;

const TAB: usize = 4;

/// A listing of no more lines than this moves to the next sheet as a whole.
const SHORT: usize = 8;

/// How many lines at each end of a longer listing stay together.
const KEPT_LINES: usize = 3;

/// The most lines in a paragraph.
const PARAGRAPH_LINES: usize = 60;

/// About how many bytes of one line a paragraph takes.
const PARAGRAPH_BYTES: usize = 2000;

/// A piece of a line, and its class.
type Token = (Option<Class>, String);

/// One line of a listing.
#[derive(Default)]
struct Line {
    tokens: Vec<Token>,
    columns: usize,
    /// The columns before its first word.
    indent: usize,
    /// Its number with the spaces around it, which count among its columns, or nothing.
    number: String,
    is_highlighted: bool,
}

impl Writer<'_> {
    pub(super) fn listing(&mut self, code: &Code, has_caption: bool) {
        self.script.length += MEASURE * code.text.lines().count() as f32;
        let (title, notice) = (code.title.as_deref(), code.marks.notice.as_deref());
        if title.or(notice).is_some() {
            self.script.edge(format_args!(
                "listing-title({},{});",
                optional(title),
                optional(notice)
            ));
        }
        if code.language == "mermaid" && self.diagram(code) {
            return;
        }
        let lines = lines(code);
        let fitting = self.fitting_columns();
        let call = self.listing_call(&code.language, lines.iter().map(|line| line.columns));
        self.tagged_block(Role::Listing, |writer| {
            writer.block(call, 1.0, |writer| {
                if !is_long(code) || lines.len() < 2 * KEPT_LINES {
                    return writer.marked_lines(&lines, fitting);
                }
                let (head, rest) = lines.split_at(KEPT_LINES);
                let (middle, tail) = rest.split_at(rest.len() - KEPT_LINES);
                writer.kept_lines(head, fitting);
                writer.marked_lines(middle, fitting);
                if has_caption {
                    writer.block("over-caption(", 0.0, |writer| writer.kept_lines(tail, fitting));
                } else {
                    writer.kept_lines(tail, fitting);
                }
            });
        });
    }

    /// Writes lines that stay on one sheet, unless they wrap into many.
    fn kept_lines(&mut self, lines: &[Line], fitting: usize) {
        if lines.iter().all(|line| line.columns <= KEPT_LINES * fitting) {
            self.block("together(", 0.0, |writer| writer.marked_lines(lines, fitting));
        } else {
            self.marked_lines(lines, fitting);
        }
    }

    fn marked_lines(&mut self, lines: &[Line], fitting: usize) {
        for lines in lines.chunk_by(|a, b| a.is_highlighted == b.is_highlighted) {
            if lines[0].is_highlighted {
                self.block("highlighted-lines(", 0.0, |writer| writer.lines(lines, fitting));
            } else {
                self.lines(lines, fitting);
            }
        }
    }

    fn lines(&mut self, lines: &[Line], fitting: usize) {
        let is_short = |line: &Line| line.columns + 4 <= fitting;
        for group in lines.chunk_by(|a, b| is_short(a) && is_short(b)) {
            match group {
                [line] if !is_short(line) => self.long_line(line, line.indent.min(fitting / 3)),
                // Equal shares leave no paragraph with a single line.
                _ => {
                    let paragraphs = group.len().div_ceil(PARAGRAPH_LINES);
                    for lines in group.chunks(group.len().div_ceil(paragraphs)) {
                        self.short_lines(lines);
                    }
                }
            }
        }
    }

    fn short_lines(&mut self, lines: &[Line]) {
        // Plain text is gathered, because each expression costs more than its length.
        let mut plain = String::new();
        for (index, line) in lines.iter().enumerate() {
            plain.push_str(if index > 0 { "\n" } else { "" });
            if !line.number.is_empty() {
                self.script.code(format_args!("{};", Quoted(&std::mem::take(&mut plain))));
                self.line_number(line);
            }
            plain.push_str(if line.columns == 0 { " " } else { "" });
            for (class, text) in &line.tokens {
                let Some(class) = class else {
                    plain.push_str(text);
                    continue;
                };
                let (before, name) = (Quoted(&plain), Quoted(class.name()));
                self.script.code(format_args!("{before};token({name},{});", Quoted(text)));
                plain.clear();
            }
        }
        self.script.edge(format_args!("{};parbreak();", Quoted(&plain)));
    }

    fn long_line(&mut self, line: &Line, indent: usize) {
        let (mut rest, mut is_first) = (&line.tokens[..], true);
        while is_first || !rest.is_empty() {
            let mut bytes = 0;
            let is_past_end = |(_, text): &Token| {
                bytes += text.len();
                bytes > PARAGRAPH_BYTES
            };
            let tokens;
            (tokens, rest) = rest
                .split_at(rest.iter().position(is_past_end).map_or(rest.len(), |last| last + 1));
            self.block(format_args!("long-line({indent},"), 0.0, |writer| {
                writer.script.room -= indent as f32 * COLUMN + 1.0;
                if is_first {
                    writer.line_number(line);
                } else {
                    writer.script.code(format_args!("{};", Quoted(&" ".repeat(indent + 2))));
                }
                tokens.iter().for_each(|token| writer.token(token));
            });
            is_first = false;
        }
    }

    fn token(&mut self, (class, text): &Token) {
        match class {
            Some(class) => self.inline(format_args!("token({},", Quoted(class.name())), |writer| {
                writer.script.verbatim(text);
            }),
            None => self.script.verbatim(text),
        }
    }

    fn line_number(&mut self, line: &Line) {
        if !line.number.is_empty() {
            self.script.code(format_args!("line-number({});", Quoted(&line.number)));
        }
    }

    /// A `<pre>` that the author wrote, which may hold links and emphasis.
    pub(super) fn preformatted(&mut self, pre: &Element) {
        let text = pre.text();
        let call = self.listing_call("", text.lines().map(|line| line.chars().count()));
        let was_verbatim = std::mem::replace(&mut self.is_verbatim, true);
        self.tagged_block(Role::Listing, |writer| {
            writer.block(call, 1.0, |writer| writer.content(pre))
        });
        self.is_verbatim = was_verbatim;
    }

    fn fitting_columns(&self) -> usize {
        ((self.script.room / COLUMN) as usize).max(1)
    }

    /// Tells the style the longest of `widths`, and about how many lines they take once wrapped.
    fn listing_call(&self, language: &str, widths: impl Iterator<Item = usize> + Clone) -> String {
        let lines: usize = widths.clone().map(|width| 1 + width / self.fitting_columns()).sum();
        format!("listing({},{},{lines},", Quoted(language), widths.max().unwrap_or(0))
    }
}

/// Whether a sheet may end within a listing.
pub fn is_long(code: &Code) -> bool {
    code.language != "mermaid" && code.text.lines().count() > SHORT + code.hidden.len()
}

fn lines(code: &Code) -> Vec<Line> {
    let (mut lines, mut line, mut number) = (Vec::new(), Line::default(), 0);
    code.syntaxes.tokens(&code.language, &code.text, &mut |class, token| {
        for part in token.split_inclusive('\n') {
            line.push(class, part.trim_end_matches('\n'));
            if part.ends_with('\n') {
                let is_highlighted = code.marks.highlighted.binary_search(&number).is_ok();
                let line = Line { is_highlighted, ..std::mem::take(&mut line) };
                lines.extend(code.hidden.binary_search(&number).is_err().then_some(line));
                number += 1;
            }
        }
    });
    lines.push(line);
    while lines.pop_if(|line| line.columns == line.indent).is_some() {}
    if let Some(first) = code.marks.first_number {
        let digits = first.saturating_add(lines.len().saturating_sub(1)).to_string().len();
        for (index, line) in lines.iter_mut().enumerate() {
            line.number = format!("{:digits$}  ", first.saturating_add(index));
            line.columns += line.number.len();
            line.indent += line.number.len();
        }
    }
    lines
}

impl Line {
    fn push(&mut self, class: Option<Class>, text: &str) {
        let mut expanded = String::with_capacity(text.len());
        for c in text.chars() {
            let is_indent = self.indent == self.columns && matches!(c, ' ' | '\t');
            let (shown, count) = if c == '\t' { (' ', TAB - self.columns % TAB) } else { (c, 1) };
            expanded.extend(std::iter::repeat_n(shown, count));
            self.columns += count + usize::from(is_wide(c));
            self.indent += if is_indent { count } else { 0 };
            if expanded.len() >= PARAGRAPH_BYTES {
                self.tokens.push((class, std::mem::take(&mut expanded)));
            }
        }
        if !expanded.is_empty() {
            self.tokens.push((class, expanded));
        }
    }
}
