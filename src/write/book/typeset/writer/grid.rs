//! Turns a table's elements into cells with places in a grid, as a browser does.

use std::ops::Range;

use super::element::is_unseen;
use crate::document::markdown;
use crate::document::tree::{Element, Node};

/// A row with more columns than this goes on in a row of its own.
const MOST_COLUMNS: usize = 128;

/// What a table holds.
pub struct Grid<'e> {
    /// Row by row.
    pub cells: Vec<Cell<'e>>,
    /// Whatever is in no cell, such as the caption. A browser shows that above the table.
    pub strays: Vec<&'e Node>,
}

impl<'e> Grid<'e> {
    pub fn of(table: &'e Element) -> Self {
        let (mut rows, mut strays) = (Vec::new(), Vec::new());
        gather(table, &mut rows, &mut strays);
        let mut cells = place(&rows);
        // A span that was meant as "all" must not add columns in which no cell starts.
        let count = column_count(&cells);
        for cell in &mut cells {
            cell.columns = cell.columns.min(count - cell.x);
        }
        Self { cells, strays }
    }
}

pub fn column_count(cells: &[Cell]) -> usize {
    cells.iter().map(|cell| cell.x + 1).max().unwrap_or(0)
}

/// A cell at its place in the grid.
#[derive(Clone, Copy)]
pub struct Cell<'e> {
    pub element: &'e Element,
    pub x: usize,
    pub y: usize,
    pub columns: usize,
    pub rows: usize,
}

impl Cell<'_> {
    /// Its place in the part of a split table that has `columns`. If the first column `is_repeated`,
    /// it comes before them.
    pub fn within(self, columns: &Range<usize>, is_repeated: bool) -> Option<Self> {
        let (start, end) = (self.x.max(columns.start), (self.x + self.columns).min(columns.end));
        if start < end {
            let x = start - columns.start + usize::from(is_repeated);
            return Some(Self { x, columns: end - start, ..self });
        }
        (is_repeated && self.x == 0).then_some(Self { columns: 1, ..self })
    }
}

/// Finds the cells of each row, and whatever else is in a table.
fn gather<'e>(parent: &'e Element, rows: &mut Vec<Vec<&'e Element>>, strays: &mut Vec<&'e Node>) {
    for node in &parent.children {
        match node.as_element().map(|element| (element, &*element.tag)) {
            Some((element, _)) if is_unseen(element) => {}
            Some((group, "thead" | "tbody" | "tfoot")) => gather(group, rows, strays),
            Some((row, "tr")) => {
                rows.push(Vec::new());
                gather(row, rows, strays);
            }
            Some((cell, "td" | "th")) => match rows.last_mut() {
                Some(row) if row.len() < MOST_COLUMNS => row.push(cell),
                _ => rows.push(vec![cell]),
            },
            _ => strays.extend((!node.is_blank()).then_some(node)),
        }
    }
}

/// Gives each cell a place where it overlaps no other. A blank header is left out.
fn place<'e>(rows: &[Vec<&'e Element>]) -> Vec<Cell<'e>> {
    let is_blank_header =
        |cell: &&Element| cell.tag == "th" && cell.children.iter().all(Node::is_blank);
    let rows: Vec<_> = rows.iter().filter(|row| !row.iter().all(is_blank_header)).collect();
    // By column: the first row in which it is free.
    let mut free: Vec<usize> = Vec::new();
    let mut cells = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        let mut x = 0;
        for &element in *row {
            let span = |name| element.attributes.get(name)?.trim().parse::<usize>().ok();
            let is_free = |x: &usize| free.get(*x).is_none_or(|&from| from <= y);
            while !is_free(&x) {
                x += 1;
            }
            // Past the limit nothing spans, so that the grid stays in proportion to the source.
            let reach = MOST_COLUMNS.saturating_sub(x);
            let wanted = span("colspan").unwrap_or(1).min(reach).max(1);
            let columns = (x..x + wanted).take_while(is_free).count();
            let below = if reach == 0 { 1 } else { rows.len() - y };
            let rows = span("rowspan").unwrap_or(1).clamp(1, below);
            free.resize(free.len().max(x + columns), 0);
            free[x..x + columns].fill(y + rows);
            cells.push(Cell { element, x, y, columns, rows });
            x += columns;
        }
    }
    cells
}

/// Whether a cell holds only text, with no block or break in it.
pub fn is_one_line(cell: &Cell) -> bool {
    fn is_inline(element: &Element) -> bool {
        element.children.iter().all(|child| match child {
            Node::Text(_) => true,
            Node::Element(child) => {
                !markdown::is_block(&child.tag)
                    && !matches!(&*child.tag, "br" | "img" | "svg")
                    && is_inline(child)
            }
            Node::Code(_) | Node::Maths(_) | Node::Callout(_) | Node::Tabs(_) => false,
        })
    }
    is_inline(cell.element)
}

/// How many cells are in the rows of headings at the top, which repeat on each sheet.
pub fn header_length(cells: &[Cell]) -> usize {
    let Some(first_data) = cells.iter().find(|cell| cell.element.tag != "th") else { return 0 };
    let header = &cells[..cells.partition_point(|cell| cell.y < first_data.y)];
    if header.iter().all(|cell| cell.y + cell.rows <= first_data.y) { header.len() } else { 0 }
}
