//! Turns scripts, fractions, arrows, accents and enclosures into parts.

use katex::parser::parse_node::{
    ParseNode, ParseNodeEnclose, ParseNodeGenfrac, ParseNodeSupSub, ParseNodeXArrow,
};
use unicode_normalization::UnicodeNormalization;

use super::arrange::{Arranger, Scope, level};
use super::model::{Accent, Effect, Level, Part, Role, Stroke, Style};
use super::spacing::Class;
use super::symbols::{self, ems};

impl Arranger<'_> {
    pub fn scripts(&mut self, scripts: &ParseNodeSupSub, scope: Scope) -> (Class, Part) {
        let is_display = scope.level == Level::Display;
        let are_limits = match scripts.base.as_deref() {
            Some(ParseNode::Op(op)) => op.limits() && (is_display || op.always_handle_sup_sub()),
            Some(ParseNode::OperatorName(op)) => {
                op.always_handle_sup_sub && (is_display || op.limits)
            }
            Some(ParseNode::HorizBrace(brace)) => brace.is_over == scripts.sup.is_some(),
            _ => false,
        };
        let base = self.items(scripts.base.as_deref().map_or(&[], std::slice::from_ref), scope);
        let class = base.last().map(|item| item.class).filter(|class| class.is_atom());
        let base = self.joined(base, scope);
        let small = scope.at(scope.level.of_scripts());
        let [below, above] = [&scripts.sub, &scripts.sup]
            .map(|script| script.as_deref().map(|script| self.one(script, small)));
        (class.unwrap_or(Class::Ordinary), Part::Scripts { base, below, above, are_limits })
    }

    pub fn fraction(&mut self, fraction: &ParseNodeGenfrac, outer: Scope) -> Part {
        let level = fraction.size.map_or(outer.level, level);
        let [mut numerator, denominator] = [&fraction.numer, &fraction.denom]
            .map(|operand| self.one(operand, outer.at(level.of_fractions())));
        if fraction.continued {
            numerator.push(Part::Rule { width: 0.0, height: 0.85, depth: 0.35 });
        }
        let bar =
            if fraction.has_bar_line { fraction.bar_size.as_ref().map(ems) } else { Some(0.0) };
        let mut part = Part::Fraction { numerator, denominator, bar };
        let [open, close] = [&fraction.left_delim, &fraction.right_delim]
            .map(|side| symbols::delimiter(side.as_deref()?));
        if open.or(close).is_some() {
            part = Part::Fenced { open, body: vec![part], close };
        }
        if level == outer.level { part } else { Part::Styled(Style::Level(level), vec![part]) }
    }

    pub fn arrow(&mut self, arrow: &ParseNodeXArrow, scope: Scope) -> Part {
        let sign = symbols::stretchy(&arrow.label).unwrap_or('→');
        let padding = if arrow.label.starts_with(r"\\cd") { 1.6 } else { 0.6 };
        let small = scope.at(scope.level.of_scripts());
        let [above, below] = [&arrow.body, &arrow.below]
            .map(|label| label.as_deref().map(|label| self.one(label, small)));
        Part::Scripts {
            base: vec![Part::Symbol(sign.into(), Role::Arrow)],
            below: below.map(|label| padded(label, padding)),
            above: Some(padded(above.unwrap_or_default(), padding)),
            are_limits: true,
        }
    }

    pub fn accent(
        &mut self,
        command: &str,
        is_above: bool,
        base: &ParseNode,
        scope: Scope,
    ) -> Part {
        let body = self.one(base, scope);
        match (symbols::accent(command, is_above), &body[..]) {
            (
                Some(Accent { combining: Some(mark), is_wide: false, .. }),
                [Part::Text(text, face)],
            ) => {
                let mut text = text.clone();
                let composed = text.pop().map(|last| [last, mark]).unwrap_or([' ', mark]);
                text.extend(composed.into_iter().nfc());
                Part::Text(text, *face)
            }
            (Some(accent), _) => Part::Accented(accent, body),
            // No font has a line segment that stretches.
            (None, _) if is_above => Part::Boxed(Effect::Overline, scope.level, body),
            (None, _) => Part::Boxed(Effect::Underline, scope.level, body),
        }
    }

    pub fn enclosure(&mut self, enclosure: &ParseNodeEnclose, scope: Scope) -> Part {
        let effect = match &*enclosure.label {
            r"\cancel" => Effect::Strike(Stroke::Rising),
            r"\bcancel" => Effect::Strike(Stroke::Falling),
            r"\xcancel" => Effect::Strike(Stroke::Cross),
            r"\sout" => Effect::Strike(Stroke::Horizontal),
            r"\angl" => Effect::Annuity,
            r"\phase" => Effect::Phase,
            _ => match enclosure.background_color.clone() {
                Some(fill) => Effect::Fill(fill, enclosure.border_color.clone()),
                None => Effect::Frame,
            },
        };
        Part::Boxed(effect, scope.level, self.one(&enclosure.body, scope))
    }
}

pub fn padded(parts: Vec<Part>, padding: f32) -> Vec<Part> {
    [vec![Part::Space(padding)], parts, vec![Part::Space(padding)]].concat()
}
