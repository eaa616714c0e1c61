//! Writes blocks of code, highlighted and without their hidden lines.
//!
//! Short lines share a paragraph, so that no sheet ends or starts with just one. A line that may
//! have to wrap gets its own, which the style indents.

use super::copy::Writer;
use super::script::{Quoted, is_wide};
use crate::document::highlight::{self, Class};
use crate::document::tree::{Code, Element};

/// The ems of running text that one column of code takes.
const COLUMN: f32 = 0.5;

const TAB: usize = 4;

/// One line, in pieces of one class each.
#[derive(Default)]
struct Line {
    tokens: Vec<(Option<Class>, String)>,
    columns: usize,
    /// The columns before its first word.
    indent: usize,
}

impl Writer<'_> {
    pub(super) fn listing(&mut self, code: &Code) {
        if code.language == "mermaid" && self.diagram(code) {
            return;
        }
        let lines = lines(code);
        let fitting = self.fitting_columns();
        let is_short = |line: &Line| line.columns + 4 <= fitting;
        let call = self.listing_call(&code.language, lines.iter().map(|line| line.columns));
        self.block(call, 1.0, |writer| {
            for group in lines.chunk_by(|a, b| is_short(a) && is_short(b)) {
                match group {
                    [line] if !is_short(line) => {
                        let indent = line.indent.min(fitting / 3);
                        writer.block(format_args!("long-line({indent},"), 0.0, |writer| {
                            writer.script.room -= indent as f32 * COLUMN + 1.0;
                            writer.long_line(line);
                        });
                    }
                    _ => writer.short_lines(group),
                }
            }
        });
    }

    fn short_lines(&mut self, lines: &[Line]) {
        // Plain text is gathered, because each expression costs more than its length.
        let mut plain = String::new();
        for (index, line) in lines.iter().enumerate() {
            plain.push_str(if index > 0 { "\n" } else { "" });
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

    fn long_line(&mut self, line: &Line) {
        for (class, text) in &line.tokens {
            match class {
                Some(class) => {
                    self.inline(format_args!("token({},", Quoted(class.name())), |writer| {
                        writer.script.verbatim(text);
                    })
                }
                None => self.script.verbatim(text),
            }
        }
    }

    /// A `<pre>` that the author wrote, which may hold links and emphasis.
    pub(super) fn preformatted(&mut self, pre: &Element) {
        let text = pre.text();
        let call = self.listing_call("", text.lines().map(|line| line.chars().count()));
        let was_verbatim = std::mem::replace(&mut self.is_verbatim, true);
        self.block(call, 1.0, |writer| writer.content(pre));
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

fn lines(code: &Code) -> Vec<Line> {
    let (mut lines, mut line, mut number) = (Vec::new(), Line::default(), 0);
    highlight::tokens(&code.language, &code.text, &mut |class, token| {
        for part in token.split_inclusive('\n') {
            line.push(class, part.trim_end_matches('\n'));
            if part.ends_with('\n') {
                let line = std::mem::take(&mut line);
                lines.extend(code.hidden.binary_search(&number).is_err().then_some(line));
                number += 1;
            }
        }
    });
    lines.push(line);
    while lines.pop_if(|line| line.columns == line.indent).is_some() {}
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
        }
        if !expanded.is_empty() {
            self.tokens.push((class, expanded));
        }
    }
}
