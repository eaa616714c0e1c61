//! Turns arrays, alignments and formulas of several lines into a [`Table`].

use katex::parser::parse_node::{
    AlignSpec, ColSeparationType, ParseNode, ParseNodeArray, ParseNodeArrayTag, ParseNodeTag,
};

use super::arrange::{Arranger, Scope};
use super::model::{Align, Column, Level, Line, Part, Row, Style, Table};
use super::spacing::{self, Item};
use super::symbols::ems;

/// The distance between the baselines of plain rows.
const LEADING: f32 = 1.2;

/// What is added between lines of equations.
const JOT: f32 = 0.3;

/// The most cells that an array may have once its short rows are filled.
const CELLS: usize = 32_000;

impl Arranger<'_> {
    pub fn array(&mut self, array: &ParseNodeArray, scope: Scope) -> Part {
        let scope = scope.at(scope.level.max(Level::Text));
        let count = array.body.iter().map(Vec::len).max().unwrap_or(0).max(1);
        if count * array.body.len() > CELLS {
            self.warn(format!("an array of more than {CELLS} cells is left out"));
            return Part::Space(0.0);
        }
        let rule = |index: usize| line(array.h_lines_before_row.get(index)?.iter().copied());
        let mut rows = Vec::new();
        for (index, nodes) in array.body.iter().enumerate() {
            let mut cells: Vec<_> = nodes.iter().map(|cell| self.one(cell, scope)).collect();
            cells.resize(count, Vec::new());
            let extra = array.row_gaps.get(index).and_then(Option::as_ref).map_or(0.0, ems);
            cells[0].insert(0, strut(array.arraystretch.min(20.0) as f32, extra.max(0.0)));
            let number = match array.tags.as_ref().and_then(|tags| tags.get(index)) {
                Some(ParseNodeArrayTag::Bool(true)) => Some(self.next_number()),
                Some(ParseNodeArrayTag::Nodes(tag)) => Some(self.own_number(tag, scope)),
                _ => None,
            };
            if array.tags.is_some() && number.is_none() && array.body.len() > 1 {
                self.labels.clear();
            }
            let has_jot = array.add_jot == Some(true) && index + 1 < array.body.len();
            let gap = extra.min(0.0) + if has_jot { JOT } else { 0.0 };
            rows.push(Row { cells, rule_above: rule(index), gap, number });
        }
        let (columns, rule_right) = columns(array, count);
        let rule_below = rule(rows.len());
        Part::Table(Box::new(Table { columns, rule_right, rule_below, ..self.table(rows, scope) }))
    }

    /// A formula with `\tag`.
    pub fn tagged(&mut self, tagged: &ParseNodeTag, scope: Scope) -> Part {
        let body = self.row(&tagged.body, scope);
        let number = Some(self.own_number(&tagged.tag, scope));
        let row = Row { cells: vec![at_level(body, scope)], number, ..Row::default() };
        Part::Table(Box::new(self.table(vec![row], scope)))
    }

    /// `\vcenter`.
    pub fn centred(&mut self, body: &ParseNode, scope: Scope) -> Part {
        let row = Row { cells: vec![at_level(self.one(body, scope), scope)], ..Row::default() };
        Part::Table(Box::new(self.table(vec![row], scope)))
    }

    /// The parts of a list, which is a table of one column if it holds `\\`.
    pub fn joined(&mut self, items: Vec<Item>, scope: Scope) -> Vec<Part> {
        let lines = match <[_; 1]>::try_from(spacing::lines(items)) {
            Ok([line]) => return line,
            Err(lines) => lines,
        };
        let rows = lines.into_iter().map(|mut line| {
            line.push(strut(1.0, 0.0));
            Row { cells: vec![at_level(line, scope)], ..Row::default() }
        });
        vec![Part::Table(Box::new(self.table(rows.collect(), scope)))]
    }

    /// A table of one column.
    fn table(&self, rows: Vec<Row>, scope: Scope) -> Table {
        let align = if self.definitions.is_flush_left { Align::Left } else { Align::Centre };
        Table {
            columns: vec![Column { align, padding: [0.0; 2], rule_left: None }],
            rows,
            rule_right: None,
            rule_below: None,
            level: scope.level.max(Level::Text),
            has_numbers_left: self.definitions.has_numbers_left,
        }
    }
}

/// Parts for a cell, which would else leave the style of a display.
fn at_level(parts: Vec<Part>, scope: Scope) -> Vec<Part> {
    match scope.level {
        Level::Display => vec![Part::Styled(Style::Level(Level::Display), parts)],
        _ => parts,
    }
}

/// What gives a row its least height and depth.
fn strut(stretch: f32, extra: f32) -> Part {
    let leading = stretch * LEADING;
    Part::Rule { width: 0.0, height: 0.7 * leading, depth: 0.3 * leading + extra }
}

/// The first `count` columns, and the rule after the last.
fn columns(array: &ParseNodeArray, count: usize) -> (Vec<Column>, Option<Line>) {
    let is_small = matches!(array.col_separation_type, Some(ColSeparationType::Small));
    let usual = if is_small { 0.2 } else { 0.5 };
    let mut specs = array.cols.iter().flatten().peekable();
    let mut columns = Vec::with_capacity(count);
    loop {
        let mut dashes = Vec::new();
        while let Some(AlignSpec::Separator { separator }) = specs.peek() {
            dashes.push(separator == ":");
            specs.next();
        }
        let rule_left = line(dashes.into_iter());
        // A column that no row reaches still has its rules.
        if columns.len() == count {
            let later = specs.filter(|spec| matches!(spec, AlignSpec::Separator { .. }));
            return (columns, rule_left.or(line(later.take(1).map(|_| false))));
        }
        let (align, gaps) = match specs.next() {
            Some(AlignSpec::Align { align, pregap, postgap }) => (&**align, [*pregap, *postgap]),
            _ => ("c", [None; 2]),
        };
        let mut padding = gaps.map(|gap| gap.map_or(usual, |gap| gap as f32));
        if array.hskip_before_and_after != Some(true) {
            padding[0] *= f32::from(!columns.is_empty());
            padding[1] *= f32::from(columns.len() + 1 < count);
        }
        let align = match align {
            "l" => Align::Left,
            "r" => Align::Right,
            _ => Align::Centre,
        };
        columns.push(Column { align, padding, rule_left });
    }
}

/// The line for the rules at one edge, each given as whether it is dashed.
fn line(mut rules: impl Iterator<Item = bool>) -> Option<Line> {
    Some(match (rules.next()?, rules.next()) {
        (_, Some(_)) => Line::Double,
        (true, None) => Line::Dashed,
        (false, None) => Line::Solid,
    })
}
