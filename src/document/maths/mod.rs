//! Turns the TeX of a page into formulas, which the site and the PDF then write.
//!
//! ```text
//! TeX ──parse──▶ KaTeX's tree ──arrange──▶ Formula ──▶ MathML, or Typst
//! ```
//!
//! What KaTeX accepts is accepted. A formula that is wrong, too long or too deep gives a message of
//! one line.

mod arrange;
mod array;
mod constructs;
mod definitions;
mod letters;
mod macros;
pub mod mathml;
pub mod model;
mod numbers;
mod parse;
mod script;
mod spacing;
mod symbols;
#[cfg(test)]
mod tests;
mod width;

use foldhash::HashMap;

pub use self::definitions::Definitions;
use self::model::Formula;
use self::numbers::Numbers;
use self::parse::TexParser;
#[cfg(any(test, fuzzing))]
pub use self::script::exercise as exercise_script;
#[cfg(feature = "pdf")]
pub use self::width::width;
use crate::document::tree::{Element, Maths, Node};

/// The formulas of one page. They are read together, since they share macros and numbers.
#[derive(Default)]
pub struct Formulas {
    definitions: Definitions,
    /// By their offset and their TeX.
    arranged: HashMap<(usize, String), Result<Formula, String>>,
}

impl Formulas {
    pub fn new(root: &Element, definitions: &Definitions) -> Self {
        let mut sources = Vec::new();
        collect(root, &mut sources);
        let keys = sources.iter().map(|maths| (maths.offset, maths.tex.clone()));
        let arranged = keys.zip(arrange_all(&sources, definitions)).collect();
        Self { definitions: definitions.clone(), arranged }
    }

    /// The guessed ems of each stretch of a formula that stays on one line.
    #[cfg(feature = "pdf")]
    pub fn widths(&self, maths: &Maths) -> Option<impl Iterator<Item = f32>> {
        let formula = self.arranged.get(&(maths.offset, maths.tex.clone()))?.as_ref().ok()?;
        Some(formula.pieces.iter().map(|piece| width(&piece.parts)))
    }

    /// Hands over a formula, or the reason why there is none.
    pub fn take(&mut self, maths: &Maths) -> Result<Formula, String> {
        let known = self.arranged.remove(&(maths.offset, maths.tex.clone()));
        known.unwrap_or_else(|| arrange_all(&[maths], &self.definitions).remove(0))
    }
}

fn collect<'a>(element: &'a Element, sources: &mut Vec<&'a Maths>) {
    for child in &element.children {
        match child {
            Node::Maths(maths) => sources.push(maths),
            _ => child.parts().for_each(|inner| collect(inner, sources)),
        }
    }
}

fn arrange_all(sources: &[&Maths], definitions: &Definitions) -> Vec<Result<Formula, String>> {
    if sources.is_empty() {
        return Vec::new();
    }
    let pass = |numbers: &mut Numbers| {
        let mut parser = TexParser::new(definitions);
        let formulas = sources.iter().map(|maths| {
            Ok(arrange::formula(&parser.parse(&maths.tex)?, maths.display, definitions, numbers))
        });
        formulas.collect()
    };
    let mut numbers = Numbers::default();
    let formulas = pass(&mut numbers);
    if numbers.restart_if_missed() { pass(&mut numbers) } else { formulas }
}
