//! Writes tables, with columns as wide as their content needs and the sheet allows.
//!
//! A table whose words are too wide for the line gets smaller type, then a sheet that is turned on
//! its side, and then is split between its columns. A sheet cannot turn within a block, so a list
//! or a callout that holds little else turns with its table.

use super::Writer;
use super::columns::{self, Need, PADDING, SMALL, SMALLEST};
use super::element::{alignment, is_unseen};
use super::grid::{self, Cell, Grid};
use super::prose::INDENT;
use crate::document::tree::{Element, Node};
use crate::write::book::typeset::script::LONGEST_INTERVAL;
use crate::write::book::typeset::widths::{MEASURE, WIDE_MEASURE, width};

/// How much more fits in a line of a table than in one of running text.
const DENSITY: f32 = 1.15;

/// A table of no more rows than this is kept on one sheet.
const SHORT: usize = 10;

/// A header of more bytes than this would crowd out the rows, and is not repeated.
const LONGEST_HEADER: usize = 800;

impl Writer<'_> {
    /// Whether a node is a table that is too wide for an upright sheet, or is mostly such tables.
    pub(super) fn needs_turned_sheet(&self, node: &Node) -> bool {
        if !self.is_outermost() || self.is_turned {
            return false;
        }
        let mut tables = Vec::new();
        let is_too_wide = |&(table, room): &(&Element, f32)| {
            let needs = columns::measure(&Grid::of(table).cells, &self.formulas);
            columns::least(&needs) * SMALL > room * DENSITY
        };
        find_tables(node, self.script.room, &mut tables) <= LONGEST_INTERVAL
            && tables.iter().any(is_too_wide)
    }

    pub(super) fn on_turned_sheet(&mut self, body: impl FnOnce(&mut Self)) {
        self.script.begin_landscape();
        let room = std::mem::replace(&mut self.script.room, WIDE_MEASURE);
        self.is_turned = true;
        body(self);
        self.is_turned = false;
        self.script.room = room;
        self.script.end_landscape();
    }

    pub(super) fn table(&mut self, table: &Element) {
        let Grid { cells, strays } = Grid::of(table);
        let needs = columns::measure(&cells, &self.formulas);
        self.mark(table);
        self.above_table(&strays);
        if columns::least(&needs) * SMALLEST > self.script.room * DENSITY {
            self.split_table(&cells, &needs);
        } else {
            self.cells(&cells, &needs);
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

/// Gathers the tables in a node that has `room`, each with the room that is left for it. Gives
/// about how many ems of text the node has outside them.
fn find_tables<'e>(node: &'e Node, room: f32, tables: &mut Vec<(&'e Element, f32)>) -> f32 {
    let indent = match node {
        Node::Text(text) => return width(text),
        Node::Maths(maths) => return width(&maths.tex),
        Node::Code(code) => return MEASURE * code.text.lines().count() as f32,
        Node::Element(element) if is_unseen(element) => return 0.0,
        Node::Element(element) => match &*element.tag {
            "table" => {
                tables.push((element, room));
                return 0.0;
            }
            "ul" | "ol" | "blockquote" | "details" | "dd" => INDENT,
            _ => 0.0,
        },
        Node::Callout(_) | Node::Tabs(_) => INDENT,
    };
    let children = node.parts().flat_map(|part| &part.children);
    children.map(|child| find_tables(child, room - indent, tables)).sum()
}
