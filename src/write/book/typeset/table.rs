//! Writes tables, with columns as wide as their content needs and the page allows.
//!
//! Widths are shared out as a browser does it: each column gets its longest word, and the rest
//! goes to those with most text. If the words alone are too wide, the type shrinks and then they
//! break.

use super::copy::Writer;
use super::prose::{alignment, is_unseen};
use super::script::{is_break, width};
use crate::document::markdown::{self};
use crate::document::tree::{Element, Node};

/// The ems that a cell's padding takes.
const PADDING: f32 = 1.0;

/// How much more fits in a line of a table than in one of running text.
const DENSITY: f32 = 1.15;

/// How much wider bold type is.
const BOLD: f32 = 1.12;

/// The smallest type, as a share of a table's usual size.
const SMALLEST: f32 = 0.7;

/// No word claims more ems than this. A longer one breaks.
const LONGEST_WORD: f32 = 16.0;

/// A table of no more rows than this is kept on one sheet.
const SHORT: usize = 10;

/// A header of more bytes than this would crowd out the rows, and is not repeated.
const LONGEST_HEADER: usize = 800;

/// A row with more columns than this goes on in a row of its own.
const MOST_COLUMNS: usize = 40;

/// A cell at its place in the grid.
struct Cell<'e> {
    element: &'e Element,
    x: usize,
    y: usize,
    columns: usize,
    rows: usize,
}

/// The ems that content needs: with every break taken, and with none.
#[derive(Clone, Copy, Default)]
struct Need {
    least: f32,
    most: f32,
}

impl Writer<'_> {
    pub(super) fn table(&mut self, table: &Element) {
        let (mut rows, mut strays) = (Vec::new(), Vec::new());
        gather(table, &mut rows, &mut strays);
        self.mark(table);
        for node in strays {
            self.nodes(std::slice::from_ref(node));
        }
        let mut cells = place(&rows);
        let Some(count) = cells.iter().map(|cell| cell.x + 1).max() else { return };
        // A column in which no cell starts is only the end of a span that was meant as "all".
        for cell in &mut cells {
            cell.columns = cell.columns.min(count - cell.x);
        }

        let mut needs = vec![Need { least: 1.0 + PADDING, most: 1.0 + PADDING }; count];
        for cell in &cells {
            let Need { least, most } = need(cell.element);
            for column in &mut needs[cell.x..][..cell.columns] {
                let share = |ems: f32| ems / cell.columns as f32 + PADDING;
                column.least = column.least.max(share(least.min(LONGEST_WORD)));
                column.most = column.most.max(share(most));
            }
        }
        let room = self.script.room;
        let (scale, widths) = share_out(&needs, room * DENSITY);
        let share = (widths.iter().sum::<f32>() * scale / (room * DENSITY)).min(1.0);
        let columns: String = widths.iter().map(|width| format!("{width:.2}fr,")).collect();
        // If cells hardly wrap and hold no blocks, the rows say how high the table is.
        let is_short = rows.len() <= SHORT
            && needs.iter().map(|need| need.most).sum::<f32>() <= 2.0 * room
            && cells.iter().all(is_one_line);
        let share = (share * 100.0).ceil();
        self.script.edge(format_args!("data-table(({columns}),{share}%,{scale:.2},{is_short},"));

        let header = header_length(&cells);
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

/// Finds the cells of each row, and whatever else is in a table. A browser shows that above it.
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

/// Gives each cell a place where it overlaps no other. A header that says nothing is left out.
fn place<'e>(rows: &[Vec<&'e Element>]) -> Vec<Cell<'e>> {
    let is_mute = |cell: &&Element| cell.tag == "th" && cell.children.iter().all(Node::is_blank);
    let rows: Vec<_> = rows.iter().filter(|row| !row.iter().all(is_mute)).collect();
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

fn is_one_line(cell: &Cell) -> bool {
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
fn header_length(cells: &[Cell]) -> usize {
    let Some(first_data) = cells.iter().find(|cell| cell.element.tag != "th") else { return 0 };
    let header = &cells[..cells.partition_point(|cell| cell.y < first_data.y)];
    if header.iter().all(|cell| cell.y + cell.rows <= first_data.y) { header.len() } else { 0 }
}

/// The scale of the type, and the width of each column in ems of that type.
fn share_out(needs: &[Need], room: f32) -> (f32, Vec<f32>) {
    let least: f32 = needs.iter().map(|need| need.least).sum();
    let most: f32 = needs.iter().map(|need| need.most).sum();
    if most <= room {
        return (1.0, needs.iter().map(|need| need.most).collect());
    }
    // Columns that are no wider than their words are hard to read, so the type gives way early.
    let scale = (room / (least * 1.2).min(most)).clamp(SMALLEST, 1.0);
    let spare = room / scale - least;
    if spare <= 0.0 {
        return (scale, needs.iter().map(|need| need.least * room / scale / least).collect());
    }
    // The root keeps one column of prose from starving the rest.
    let want = |need: &Need| (need.most - need.least).max(0.0).sqrt();
    let mut order: Vec<_> = (0..needs.len()).collect();
    order.sort_by(|&a, &b| want(&needs[a]).total_cmp(&want(&needs[b])));
    let (mut spare, mut wanted) = (spare, needs.iter().map(want).sum::<f32>());
    let mut widths = vec![0.0; needs.len()];
    for index in order {
        let need = &needs[index];
        let extra = (spare * want(need) / wanted.max(f32::EPSILON)).min(need.most - need.least);
        widths[index] = need.least + extra;
        (spare, wanted) = (spare - extra, wanted - want(need));
    }
    (scale, widths)
}

fn need(cell: &Element) -> Need {
    let mut gauge = Gauge::default();
    gauge.element(cell);
    let Need { least, most } = gauge.need;
    let weight = if cell.tag == "th" { BOLD } else { 1.0 };
    Need { least: least * weight, most: most * weight }
}

/// Measures content as it goes by.
#[derive(Default)]
struct Gauge {
    need: Need,
    word: f32,
    line: f32,
}

impl Gauge {
    fn element(&mut self, element: &Element) {
        /// What an image is taken to need. It shrinks to fit.
        const IMAGE: Need = Need { least: 3.0, most: 12.0 };

        let breaks = markdown::is_block(&element.tag) || element.tag == "br";
        self.end_line(breaks);
        if element.tag == "img" {
            self.add(IMAGE.least);
            self.line += IMAGE.most - IMAGE.least;
            self.need.most = self.need.most.max(self.line);
        }
        for child in &element.children {
            match child {
                Node::Text(text) => self.text(text, if element.tag == "code" { 0.5 } else { 0.25 }),
                Node::Maths(maths) => self.add(width(&maths.tex).min(LONGEST_WORD)),
                Node::Element(child) if is_unseen(child) => {}
                Node::Element(child) => self.element(child),
                Node::Callout(_) | Node::Tabs(_) => {
                    child.parts().for_each(|part| self.element(part))
                }
                Node::Code(code) => {
                    for line in code.text.lines() {
                        self.end_line(true);
                        self.add(width(line) + PADDING);
                    }
                }
            }
        }
        self.end_line(breaks);
    }

    /// Measures text in which a space takes `space` ems.
    fn text(&mut self, text: &str, space: f32) {
        for word in text.split_inclusive(is_break) {
            self.add(width(word.trim_end()));
            if word.ends_with(is_break) {
                self.word = 0.0;
                self.line += space;
            }
        }
    }

    fn add(&mut self, ems: f32) {
        self.word += ems;
        self.line += ems;
        self.need =
            Need { least: self.need.least.max(self.word), most: self.need.most.max(self.line) };
    }

    fn end_line(&mut self, does: bool) {
        if does {
            (self.word, self.line) = (0.0, 0.0);
        }
    }
}
