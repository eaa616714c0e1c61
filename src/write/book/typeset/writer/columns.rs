//! Measures a table's columns, and shares out a line among them.
//!
//! As in a browser, each column gets its longest word, and the rest goes to those with most text.

use std::ops::Range;

use super::element::is_unseen;
use super::grid::{Cell, column_count};
use crate::document::markdown;
use crate::document::maths::Formulas;
use crate::document::tree::{Element, Maths, Node};
use crate::write::book::typeset::widths::{LONG_WORD, is_after_punctuation, is_break, width};

/// The ems that a cell's padding takes.
pub const PADDING: f32 = 1.0;

/// How much wider bold type is.
const BOLD: f32 = 1.12;

/// Small type that is still easy to read, as a share of a table's usual size.
pub const SMALL: f32 = 0.8;

/// The smallest type.
pub const SMALLEST: f32 = 0.7;

/// No word claims more ems than this. A longer one, such as a hash, breaks.
const LONGEST_WORD: f32 = 24.0;

/// Text is not wrapped into fewer ems than this, however short its words are.
const NARROWEST: f32 = 4.5;

/// The ems that content needs: with every break taken, and with none.
#[derive(Clone, Copy, Default)]
pub struct Need {
    pub least: f32,
    pub most: f32,
}

/// What each column needs, with its padding.
pub fn measure(cells: &[Cell], formulas: &Formulas) -> Vec<Need> {
    let mut needs = vec![Need { least: 1.0 + PADDING, most: 1.0 + PADDING }; column_count(cells)];
    for cell in cells {
        let Need { least, most } = need(cell.element, formulas);
        let least = least.clamp(NARROWEST.min(most), LONGEST_WORD);
        for column in &mut needs[cell.x..][..cell.columns] {
            let share = |ems: f32| ems / cell.columns as f32 + PADDING;
            column.least = column.least.max(share(least));
            column.most = column.most.max(share(most));
        }
    }
    needs
}

/// The ems that columns need if no word is to break.
pub fn least(needs: &[Need]) -> f32 {
    needs.iter().map(|need| need.least).sum()
}

/// Divides columns into as few groups as fit `room`, of about equal width. Each group but the first
/// leaves `repeated` ems free.
pub fn split(needs: &[Need], repeated: f32, room: f32) -> Vec<Range<usize>> {
    let fill = |room: f32| {
        let (mut groups, mut used) = (Vec::<Range<usize>>::new(), 0.0);
        for (index, need) in needs.iter().enumerate() {
            used += need.least;
            match groups.last_mut() {
                Some(group) if used <= room => group.end += 1,
                Some(_) => {
                    groups.push(index..index + 1);
                    used = repeated + need.least;
                }
                None => groups.push(0..1),
            }
        }
        groups
    };
    let fewest = fill(room);
    let mut narrower = (10..20_u8).map(|twentieths| fill(room * f32::from(twentieths) / 20.0));
    narrower.find(|groups| groups.len() == fewest.len()).unwrap_or(fewest)
}

/// The scale of the type, and the width of each column in ems of that type.
pub fn share_out(needs: &[Need], room: f32) -> (f32, Vec<f32>) {
    let least = least(needs);
    let most: f32 = needs.iter().map(|need| need.most).sum();
    if most <= room {
        return (1.0, needs.iter().map(|need| need.most).collect());
    }
    // Columns that are no wider than their words are hard to read, so the type gives way early.
    let wanted = (room / (least * 1.2).min(most)).clamp(SMALL, 1.0);
    let scale = wanted.min(room / least).max(SMALLEST);
    let spare = room / scale - least;
    if spare < -0.01 {
        return (scale, needs.iter().map(|need| need.least * room / scale / least).collect());
    }
    // Spare room goes by the square root of what each column could use, or one column of prose
    // would take it all. What a column does not need passes to those that want more.
    let want = |need: &Need| (need.most - need.least).max(0.0).sqrt();
    let mut order: Vec<_> = (0..needs.len()).collect();
    order.sort_by(|&a, &b| want(&needs[a]).total_cmp(&want(&needs[b])));
    let (mut spare, mut wanted) = (spare.max(0.0), needs.iter().map(want).sum::<f32>());
    let mut widths = vec![0.0; needs.len()];
    for index in order {
        let need = &needs[index];
        let extra = (spare * want(need) / wanted.max(f32::EPSILON)).min(need.most - need.least);
        widths[index] = need.least + extra;
        (spare, wanted) = (spare - extra, wanted - want(need));
    }
    (scale, widths)
}

fn need(cell: &Element, formulas: &Formulas) -> Need {
    let mut measurer = Measurer { formulas, need: Need::default(), word: 0.0, line: 0.0 };
    measurer.element(cell);
    let Need { least, most } = measurer.need;
    let weight = if cell.tag == "th" { BOLD } else { 1.0 };
    Need { least: least * weight, most: most * weight }
}

/// Measures content as it goes by.
struct Measurer<'a> {
    formulas: &'a Formulas,
    need: Need,
    word: f32,
    line: f32,
}

impl Measurer<'_> {
    fn element(&mut self, element: &Element) {
        /// What an image is taken to need. It shrinks to fit.
        const IMAGE: Need = Need { least: 3.0, most: 12.0 };

        let breaks = markdown::is_block(&element.tag) || element.tag == "br";
        if breaks {
            self.end_line();
        }
        if element.tag == "img" {
            self.add(IMAGE.least);
            self.line += IMAGE.most - IMAGE.least;
            self.need.most = self.need.most.max(self.line);
        }
        for child in &element.children {
            match child {
                Node::Text(text) => self.text(text, if element.tag == "code" { 0.5 } else { 0.25 }),
                Node::Maths(maths) => self.formula(maths),
                Node::Element(child) if is_unseen(child) => {}
                Node::Element(child) => self.element(child),
                Node::Callout(_) | Node::Tabs(_) => {
                    child.parts().for_each(|part| self.element(part))
                }
                Node::Code(code) => {
                    for line in code.text.lines() {
                        self.end_line();
                        self.add((width(line) + PADDING).min(LONG_WORD));
                        self.need.most = self.need.most.max(width(line) + PADDING);
                    }
                }
            }
        }
        if breaks {
            self.end_line();
        }
    }

    /// Measures text in which a space takes `space` ems.
    fn text(&mut self, text: &str, space: f32) {
        for word in text.split_inclusive(is_break) {
            self.word(word.trim_end());
            if word.ends_with(is_break) {
                self.word = 0.0;
                self.line += space;
            }
        }
    }

    fn formula(&mut self, maths: &Maths) {
        /// The guess at a formula's width is generous, and one that is too wide shrinks.
        const SHARE: f32 = 0.85;

        let Some(widths) = self.formulas.widths(maths) else { return self.text(&maths.tex, 0.5) };
        for (index, ems) in widths.enumerate() {
            self.word = if index == 0 { self.word } else { 0.0 };
            self.add(ems * SHARE);
        }
    }

    /// A path or an address can break at its punctuation, as it does in running text.
    fn word(&mut self, word: &str) {
        let mut start = 0;
        if width(word) > LONG_WORD {
            for (previous, (at, c)) in word.chars().zip(word.char_indices().skip(1)) {
                if is_after_punctuation(previous, c) && self.word + width(&word[start..at]) > 1.0 {
                    self.add(width(&word[start..at]));
                    (start, self.word) = (at, 0.0);
                }
            }
        }
        self.add(width(&word[start..]));
    }

    fn add(&mut self, ems: f32) {
        self.word += ems;
        self.line += ems;
        self.need =
            Need { least: self.need.least.max(self.word), most: self.need.most.max(self.line) };
    }

    fn end_line(&mut self) {
        (self.word, self.line) = (0.0, 0.0);
    }
}
