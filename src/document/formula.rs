//! Writes a formula into a page, with its anchors, its link and its warnings.

use super::write::Writer;
use crate::base::diagnostic::Problem;
use crate::document::markdown::{MathsSyntax, WriteHtml};
use crate::document::maths::mathml;
use crate::document::tree::Maths;

impl Writer {
    pub fn formula(&mut self, maths: &Maths) {
        self.note_class("maths");
        let formula = match self.formulas.take(maths) {
            Ok(formula) => formula,
            Err(reason) => return self.formula_source(maths, &reason),
        };
        for message in &formula.warnings {
            let hint = "change the formula, which is shown without this";
            self.facts.problems.push(Problem::warning(maths.offset, message.clone(), hint));
        }
        for anchor in formula.anchors(maths.offset) {
            self.element(&anchor);
        }
        if maths.display {
            return mathml::display(&formula, self.out());
        }
        let Some(id) = &formula.target else { return mathml::inline(&formula, self.out()) };
        // MathML Core has no links, so the whole formula is one.
        self.out().push_str("<a href=\"");
        self.value("a", maths.offset, "href", &format!("#{id}"));
        self.out().push_str("\">");
        mathml::inline(&formula, self.out());
        self.out().push_str("</a>");
    }

    fn formula_source(&mut self, maths: &Maths, reason: &str) {
        let message = format!("cannot typeset this formula: {reason}");
        let hint = "correct the TeX, or write `\\$` for a dollar sign";
        self.facts.problems.push(Problem::warning(maths.offset, message, hint));
        // A site's own script may know the command, and looks only outside code.
        let (tag, left, right) = match self.maths_syntax {
            MathsSyntax::KramdownAndScript { .. } if maths.display => ("span", "$$", "$$"),
            MathsSyntax::KramdownAndScript { has_single_dollars: true } => ("span", "$", "$"),
            MathsSyntax::KramdownAndScript { .. } => ("span", r"\(", r"\)"),
            _ => ("code", "", ""),
        };
        self.out().extend(["<", tag, " class=\"maths-source\">", left]);
        self.text(&maths.tex);
        self.out().extend([right, "</", tag, ">"]);
    }
}
