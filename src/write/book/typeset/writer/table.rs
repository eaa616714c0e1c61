//! Writes tables, with columns as wide as their content needs and the sheet allows.
//!
//! A table whose words are too wide for the line gets smaller type, then a sheet that is turned on
//! its side, and then is split between its columns. Inside another block it cannot turn its sheet.

use super::Writer;
use super::columns::{self, Need, PADDING, SMALL, SMALLEST};
use super::element::alignment;
use super::grid::{self, Cell};
use crate::document::tree::{Element, Node};
use crate::write::book::typeset::script::WIDE_MEASURE;

/// How much more fits in a line of a table than in one of running text.
const DENSITY: f32 = 1.15;

/// A table of no more rows than this is kept on one sheet.
const SHORT: usize = 10;

/// A header of more bytes than this would crowd out the rows, and is not repeated.
const LONGEST_HEADER: usize = 800;

impl Writer<'_> {
    pub(super) fn table(&mut self, table: &Element) {
        let (mut rows, mut strays) = (Vec::new(), Vec::new());
        grid::gather(table, &mut rows, &mut strays);
        let mut cells = grid::place(&rows);
        let count = cells.iter().map(|cell| cell.x + 1).max().unwrap_or(0);
        // A column in which no cell starts is only the end of a span that was meant as "all".
        for cell in &mut cells {
            cell.columns = cell.columns.min(count - cell.x);
        }
        let needs = columns::measure(&cells, count, &self.formulas);

        let room = self.script.room;
        let turns = columns::least(&needs) * SMALL > room * DENSITY && self.is_outermost();
        if turns {
            self.script.begin_landscape();
            self.script.room = WIDE_MEASURE;
        }
        self.mark(table);
        self.above_table(&strays);
        if columns::least(&needs) * SMALLEST > self.script.room * DENSITY {
            self.split_table(&cells, &needs);
        } else {
            self.cells(&cells, &needs);
        }
        if turns {
            self.script.end_landscape();
            self.script.room = room;
        }
    }

    /// The caption, and anything else in a table that is in no cell.
    fn above_table(&mut self, nodes: &[&Node]) {
        for &node in nodes {
            let write = |writer: &mut Self| writer.nodes(std::slice::from_ref(node));
            match node.as_element().map(|element| &*element.tag) {
                Some("caption") => self.lead_in(write),
                _ => write(self),
            }
        }
    }

    /// Writes some of the columns at a time. The first names the rows, so each part has it.
    fn split_table(&mut self, cells: &[Cell], needs: &[Need]) {
        let room = self.script.room * DENSITY / SMALL;
        let first = Some(needs[0]).filter(|need| need.least <= room / 3.0);
        for columns in columns::split(needs, first.map_or(0.0, |need| need.least), room) {
            let repeated = first.filter(|_| columns.start > 0);
            if columns.start > 0 {
                self.script.edge("continued();");
            }
            let part = cells.iter().filter_map(|cell| cell.within(&columns, repeated.is_some()));
            let needs: Vec<_> = repeated.iter().chain(&needs[columns.clone()]).copied().collect();
            self.cells(&part.collect::<Vec<_>>(), &needs);
        }
    }

    fn cells(&mut self, cells: &[Cell], needs: &[Need]) {
        let Some(last) = cells.last() else { return };
        self.script.length += self.script.room * last.y as f32;
        let room = self.script.room;
        let (scale, widths) = columns::share_out(needs, room * DENSITY);
        let share = (widths.iter().sum::<f32>() * scale / (room * DENSITY)).min(1.0);
        let columns: String = widths.iter().map(|width| format!("{width:.2}fr,")).collect();
        // If cells hardly wrap and hold no blocks, the rows say how high the table is.
        let is_short = last.y < SHORT
            && needs.iter().map(|need| need.most).sum::<f32>() <= 2.0 * room
            && cells.iter().all(grid::is_one_line);
        let share = (share * 100.0).ceil();
        self.script.edge(format_args!("data-table(({columns}),{share}%,{scale:.2},{is_short},"));

        let header = grid::header_length(cells);
        if header > 0 {
            let length: usize =
                cells[..header].iter().map(|cell| cell.element.text().len() + 4).sum();
            self.script.code(format_args!("table.header(repeat:{},", length <= LONGEST_HEADER));
        }
        for (index, cell) in cells.iter().enumerate() {
            self.script.room =
                widths[cell.x..][..cell.columns].iter().sum::<f32>() - PADDING + 0.01;
            self.cell(cell, index < header);
            if index + 1 == header {
                self.script.code("),");
            }
        }
        self.script.room = room;
        self.script.edge(");\n");
    }

    fn cell(&mut self, cell: &Cell, is_in_header: bool) {
        let Cell { element, x, y, columns, rows } = *cell;
        let kind = if is_in_header { "header-cell" } else { "table.cell" };
        self.script.code(format_args!("{kind}(x:{x},y:{y},"));
        if columns > 1 || rows > 1 {
            self.script.code(format_args!("colspan:{columns},rowspan:{rows},"));
        }
        if let Some(alignment) = alignment(element) {
            self.script.code(format_args!("align:{alignment},"));
        }
        self.script.edge(if element.tag == "th" { "strong({" } else { "({" });
        self.nested(|writer| writer.content(element));
        self.script.code("})),\n");
    }
}
