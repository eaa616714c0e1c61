//! Cells of tables, and the tables that only a lenient dialect sees.
//!
//! Such a table needs no header, its rows may differ in length, and a pipe in a code span does
//! not end a cell.

use std::ops::Range;

use pulldown_cmark::Alignment;

use super::builder::Builder;
use super::scan::unquoted;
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
    /// Where each cell's text is in the block.
    Cells(Vec<Range<usize>>),
    /// `|---|:-:|`, or `|===|` before a footer.
    Rule { columns: Vec<Alignment>, opens_footer: bool },
}

/// Adds a block as a table if it is one, and says whether it was. `masked` is `text` without its
/// islands.
pub fn loose(builder: &mut Builder, text: &str, masked: &str, offset: usize) -> bool {
    let Some(rows) = rows(text, masked) else { return false };
    let first_rule = rows.iter().enumerate().skip(1).find_map(|(index, row)| match row {
        Row::Rule { columns, opens_footer: false } => Some((index, columns.as_slice())),
        _ => None,
    });
    let (header_rows, columns) =
        first_rule.filter(|&(index, _)| index + 1 < rows.len() || index == 1).unwrap_or_default();

    let mut table = Element::new("table", offset);
    builder.adopt_pending(&mut table.attributes);
    builder.stack.open(table);
    let mut group = if header_rows > 0 { "thead" } else { "tbody" };
    for part in rows.split_inclusive(|row| matches!(row, Row::Rule { .. })) {
        if let [Row::Cells(_), ..] = part {
            builder.stack.open(Element::new(group, offset));
            for row in part {
                let Row::Cells(cells) = row else { continue };
                builder.stack.open(Element::new("tr", offset));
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
    true
}

/// The rows of a block, if every line of it is one. A lone line must also start with a pipe.
fn rows(text: &str, block: &str) -> Option<Vec<Row>> {
    let mut rows = Vec::new();
    let mut end = 0;
    for line in block.trim_ascii_end().split('\n') {
        let content = unquoted(line);
        let start = end + line.len() - content.len();
        end += line.len() + 1;
        rows.push(
            rule(&text[start..end - 1])
                .or_else(|| cells(content.trim_end(), start).map(Row::Cells))?,
        );
    }
    let has_cells = rows.iter().any(|row| matches!(row, Row::Cells(_)));
    (has_cells && (rows.len() > 1 || block.starts_with('|'))).then_some(rows)
}

/// Whether a line is a rule between rows.
pub fn is_rule(line: &str) -> bool {
    line.contains(['-', '='])
        && line.contains(['|', '+'])
        && line.bytes().all(|byte| b"|+-=: \t".contains(&byte))
}

fn rule(line: &str) -> Option<Row> {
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
    is_rule(line).then(|| Row::Rule { columns: columns(), opens_footer: line.contains('=') })
}

/// Splits a line that starts at `offset` at its pipes, if it has any.
fn cells(line: &str, offset: usize) -> Option<Vec<Range<usize>>> {
    let pipes = pipes(line);
    pipes.first()?;
    let starts = std::iter::once(0).chain(pipes.iter().map(|pipe| pipe + 1));
    let cells = starts.zip(pipes.iter().copied().chain([line.len()]));
    let trimmed = |(start, end): (usize, usize)| {
        let start = end - line[start..end].trim_ascii_start().len();
        offset + start..offset + start + line[start..end].trim_ascii_end().len()
    };
    Some(cells.filter(|&(start, end)| end > 0 && start < line.len()).map(trimmed).collect())
}

/// The pipes that are not escaped, in code, or in the text of a link.
fn pipes(line: &str) -> Vec<usize> {
    if !line.contains('|') {
        return Vec::new();
    }
    let bytes = line.as_bytes();
    let (mut pipes, mut at) = (Vec::new(), 0);
    // The length of the open run of backticks, and how many pipes came before it and the open `[`.
    let (mut code, mut bracket) = (None, None);
    while at < bytes.len() {
        match bytes[at] {
            b'\\' if code.is_none() || bytes.get(at + 1) == Some(&b'|') => at += 1,
            b'|' => pipes.push(at),
            b'`' => {
                let run = bytes[at..].iter().take_while(|&&byte| byte == b'`').count();
                match code {
                    Some((open, before)) if open == run => {
                        (code, _) = (None, pipes.truncate(before))
                    }
                    Some(_) => {}
                    None => code = Some((run, pipes.len())),
                }
                at += run - 1;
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
    pipes
}
