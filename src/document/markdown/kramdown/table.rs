//! Cells of tables, and the tables that only kramdown sees.
//!
//! Such a table needs no header, its rows may differ in length, and a pipe in a code span does
//! not end a cell.

use std::ops::Range;

use pulldown_cmark::Alignment;

use crate::document::markdown::builder::Builder;
use crate::document::markdown::lines;
use crate::document::markdown::spans::Span;
use crate::document::tree::Element;

/// An empty cell.
pub fn cell(is_header: bool, alignment: Option<&Alignment>, offset: usize) -> Element {
    let cell = if is_header {
        Element::new("th", offset).with("scope", "col")
    } else {
        Element::new("td", offset)
    };
    match alignment {
        Some(Alignment::Left) => cell.with("style", "text-align:left"),
        Some(Alignment::Center) => cell.with("style", "text-align:center"),
        Some(Alignment::Right) => cell.with("style", "text-align:right"),
        Some(Alignment::None) | None => cell,
    }
}

enum Row {
    /// Where each cell's text is.
    Cells(Vec<Range<usize>>),
    /// `|---|:-:|`, or `|===|` before a footer.
    Rule { columns: Vec<Alignment>, opens_footer: bool },
}

/// What pulldown-cmark has found to be a paragraph or a table.
pub struct Block<'a> {
    /// The whole text that it is in.
    pub text: &'a str,
    pub range: Range<usize>,
    /// Those from the block on. Their pipes end no cell.
    pub spans: &'a [Span],
    pub is_table: bool,
}

impl Block<'_> {
    /// Adds the block as a table, unless it is none or pulldown-cmark has read it rightly. Says
    /// whether it did. The text starts at `offset` in the page.
    pub fn add(&self, builder: &mut Builder, offset: usize) -> bool {
        let Some((rows, has_inner_pipes)) = self.rows() else { return false };
        let is_rule = |row: &Row| matches!(row, Row::Rule { .. });
        let (block, after) = (&self.text[self.range.clone()], &self.text[self.range.end..]);
        if rows.iter().all(is_rule) {
            // The top border of a table that pulldown-cmark starts on the next line.
            return block.starts_with('|') && lines::unquoted(after).starts_with('|');
        }
        if self.is_table && !has_inner_pipes && is_regular(&rows) {
            return false;
        }
        // A lone line must also start with a pipe.
        let is_table = rows.len() > 1 || block.starts_with('|');
        if is_table {
            add_rows(builder, &rows, self.text, offset, offset + self.range.start);
        }
        is_table
    }

    /// The rows, if every line is one, and whether a cell has a pipe in code or in a link.
    fn rows(&self) -> Option<(Vec<Row>, bool)> {
        let (mut rows, mut has_inner_pipes) = (Vec::new(), false);
        let mut start = self.range.start;
        for line in self.text[self.range.clone()].trim_ascii_end().split('\n') {
            let content = lines::unquoted(line);
            let at = start + line.len() - content.len();
            start += line.len() + 1;
            if let Some(rule) = rule(content) {
                rows.push(rule);
                continue;
            }
            let (mut pipes, inner) = pipes(content);
            if !self.spans.is_empty() {
                pipes.retain(|pipe| !self.is_in_span(at + pipe));
            }
            pipes.first()?;
            has_inner_pipes |= inner > 0;
            rows.push(Row::Cells(cells(content.trim_ascii_end(), &pipes, at)));
        }
        Some((rows, has_inner_pipes))
    }

    fn is_in_span(&self, at: usize) -> bool {
        let next = self.spans.partition_point(|span| span.end <= at);
        self.spans.get(next).is_some_and(|span| span.start <= at)
    }
}

/// Whether the rows are a header, a rule, and a body that has no more cells than the header.
fn is_regular(rows: &[Row]) -> bool {
    let [Row::Cells(header), Row::Rule { .. }, body @ ..] = rows else { return false };
    body.iter().all(|row| matches!(row, Row::Cells(cells) if cells.len() <= header.len()))
}

fn add_rows(builder: &mut Builder, rows: &[Row], text: &str, offset: usize, start: usize) {
    let first_rule = rows.iter().enumerate().skip(1).find_map(|(index, row)| match row {
        Row::Rule { columns, opens_footer: false } => Some((index, columns.as_slice())),
        _ => None,
    });
    let (header_rows, columns) =
        first_rule.filter(|&(index, _)| index + 1 < rows.len() || index == 1).unwrap_or_default();

    builder.open_block(Element::new("table", start));
    let mut group = if header_rows > 0 { "thead" } else { "tbody" };
    for part in rows.split_inclusive(|row| matches!(row, Row::Rule { .. })) {
        if let [Row::Cells(_), ..] = part {
            builder.stack.open(Element::new(group, start));
            for row in part {
                let Row::Cells(cells) = row else { continue };
                builder.stack.open(Element::new("tr", start));
                for (index, range) in cells.iter().enumerate() {
                    builder.stack.open(cell(
                        group == "thead",
                        columns.get(index),
                        offset + range.start,
                    ));
                    builder.inline(&text[range.clone()].replace("\\|", "|"), offset + range.start);
                    builder.stack.close();
                }
                builder.stack.close();
            }
            builder.stack.close();
            group = "tbody";
        }
        if let [.., Row::Rule { opens_footer: true, .. }] = part {
            group = "tfoot";
        }
    }
    builder.stack.close();
}

/// The rule between rows that `line` is, if it is one.
fn rule(line: &str) -> Option<Row> {
    let is_rule =
        line.bytes().all(|byte| matches!(byte, b'|' | b'+' | b'-' | b'=' | b':' | b' ' | b'\t'))
            && line.contains(['-', '='])
            && line.contains(['|', '+']);
    let alignment = |column: &str| match (column.starts_with(':'), column.ends_with(':')) {
        (true, true) => Alignment::Center,
        (true, false) => Alignment::Left,
        (false, true) => Alignment::Right,
        (false, false) => Alignment::None,
    };
    let columns = || {
        line.split(['|', '+'])
            .map(str::trim)
            .filter(|column| !column.is_empty())
            .map(alignment)
            .collect()
    };
    is_rule.then(|| Row::Rule { columns: columns(), opens_footer: line.contains('=') })
}

/// Splits a line that starts at `offset` at its `pipes`.
fn cells(line: &str, pipes: &[usize], offset: usize) -> Vec<Range<usize>> {
    let starts = std::iter::once(0).chain(pipes.iter().map(|pipe| pipe + 1));
    let cells = starts.zip(pipes.iter().copied().chain([line.len()]));
    let trimmed = |(start, end): (usize, usize)| {
        let start = end - line[start..end].trim_ascii_start().len();
        offset + start..offset + start + line[start..end].trim_ascii_end().len()
    };
    cells.filter(|&(start, end)| end > 0 && start < line.len()).map(trimmed).collect()
}

/// The pipes that are not escaped, in code, or in the text of a link, and how many those two have.
fn pipes(line: &str) -> (Vec<usize>, usize) {
    if !line.contains('|') {
        return (Vec::new(), 0);
    }
    let bytes = line.as_bytes();
    let (mut pipes, mut unescaped, mut at) = (Vec::new(), 0, 0);
    // The length of the open run of backticks, and how many pipes came before it, the open `[`
    // and the open `<code>`.
    let (mut code, mut bracket, mut tag) = (None, None, None);
    while at < bytes.len() {
        match bytes[at] {
            b'\\' if code.is_none() || bytes.get(at + 1) == Some(&b'|') => at += 1,
            b'|' => {
                pipes.push(at);
                unescaped += 1;
            }
            b'`' => {
                let run = bytes[at..].iter().take_while(|&&byte| byte == b'`').count();
                match code {
                    Some((open, before)) if open == run => {
                        code = None;
                        pipes.truncate(before);
                    }
                    Some(_) => {}
                    None => code = Some((run, pipes.len())),
                }
                at += run - 1;
            }
            b'<' if code.is_none() && line[at..].starts_with("<code") => tag = Some(pipes.len()),
            b'<' if code.is_none() && line[at..].starts_with("</code>") => {
                pipes.truncate(tag.take().unwrap_or(pipes.len()))
            }
            b'[' => bracket = Some(pipes.len()),
            b']' => match bracket.take() {
                Some(before) if bytes.get(at + 1) == Some(&b'(') => pipes.truncate(before),
                _ => {}
            },
            _ => {}
        }
        at += 1;
    }
    let inner = unescaped - pipes.len();
    (pipes, inner)
}
