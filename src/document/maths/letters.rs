//! Turns a symbol in KaTeX's tree into characters, in the font that is in force.

use katex::parser::parse_node::{ParseNode, ParseNodeOp};
use katex::symbols::is_ligature;
use katex::types::Mode;

use super::arrange::{Arranger, Scope};
use super::model::{Family, Part, Role, Style, Typeface};
use super::spacing::Class;
use super::symbols::{self, glyph};

/// Asks for the script alphabet with loops, where a font has two.
const ROUNDHAND: char = '\u{FE01}';

impl Scope<'_> {
    /// The scope inside a command such as `\textbf`.
    pub fn in_text(self, command: Option<&str>) -> Self {
        let Some(command) = command else { return self };
        let mut text = self.text;
        match command {
            r"\textrm" | r"\textnormal" => text.family = Family::Serif,
            r"\textsf" => text.family = Family::Sans,
            r"\texttt" => text.family = Family::Mono,
            r"\textbf" | r"\textmd" => text.is_bold = command == r"\textbf",
            r"\emph" => text.is_italic = !text.is_italic,
            _ => text.is_italic = command == r"\textit",
        }
        Self { font: None, text, ..self }
    }

    pub fn symbol(self, node: &ParseNode) -> Part {
        let name = node.text().unwrap_or_default();
        match node {
            ParseNode::Verb(verbatim) => {
                let text = verbatim.body.replace(' ', if verbatim.star { "␣" } else { "\u{A0}" });
                Part::Text(text, Typeface { family: Family::Mono, ..Typeface::default() })
            }
            ParseNode::Op(ParseNodeOp::Symbol { name, symbol: false, .. }) => {
                self.name(name.trim_start_matches('\\'))
            }
            ParseNode::Op(ParseNodeOp::Symbol { name, .. }) => {
                let role = if name == r"\smallint" { Role::Name } else { Role::LargeOperator };
                Part::Symbol(glyph(name, Mode::Math), role)
            }
            _ if node.mode() == Mode::Text => {
                let face = self.font.and_then(symbols::typeface).unwrap_or(self.text);
                let is_literal = face.family == Family::Mono && is_ligature(name);
                Part::Text(if is_literal { name.into() } else { glyph(name, Mode::Text) }, face)
            }
            ParseNode::Atom(_) => self.sign(glyph(name, Mode::Math), Role::Operator),
            _ => self.letter(glyph(name, Mode::Math), matches!(node, ParseNode::MathOrd(_))),
        }
    }

    fn letter(self, text: String, is_variable: bool) -> Part {
        let Ok(c) = text.parse::<char>() else { return Part::Symbol(text, Role::Name) };
        let is_small_greek = matches!(c, 'α'..='ω' | 'ϑ'..='ϵ');
        let is_italic =
            is_variable && (c.is_ascii_alphabetic() || is_small_greek) || "ıȷ∂".contains(c);
        let role = if c.is_ascii_digit() { Role::Number } else { Role::Name };
        let is_bold_symbol = self.font == Some("boldsymbol");
        // As in TeX, no other font has small Greek letters.
        let face =
            self.font.filter(|_| is_bold_symbol || !is_small_greek).and_then(symbols::typeface);
        let Some(mut face) = face else {
            return Part::Symbol(text, if is_italic { Role::Variable } else { role });
        };
        face.is_italic &= is_italic || !is_bold_symbol;
        let styled = face.letter(c);
        if styled == c {
            return self.sign(text, role);
        }
        let selector =
            (self.font == Some("mathscr") && c.is_ascii_uppercase()).then_some(ROUNDHAND);
        Part::Symbol([styled].into_iter().chain(selector).collect(), role)
    }

    /// A character that the mathematical alphabets lack, so that it can only be made bolder.
    fn sign(self, text: String, role: Role) -> Part {
        let part = Part::Symbol(text, role);
        if self.font == Some("boldsymbol") { Part::Styled(Style::Bold, vec![part]) } else { part }
    }

    fn name(self, name: &str) -> Part {
        let face = Typeface { is_bold: self.font == Some("boldsymbol"), ..Typeface::default() };
        Part::Symbol(name.chars().map(|c| face.letter(c)).collect(), Role::Name)
    }
}

impl Arranger<'_> {
    /// The argument of `\operatorname`, in which a sign is one more letter.
    pub fn operator_name(&mut self, body: &[ParseNode], scope: Scope) -> Vec<Part> {
        let scope = Scope { font: Some("mathrm"), ..scope };
        let mut items = self.items(body, scope);
        for item in &mut items {
            if let [Part::Symbol(sign, role @ Role::Operator)] = &mut item.parts[..] {
                (*sign, *role) = (sign.replace('−', "-").replace('∗', "*"), Role::Name);
                item.class = Class::Ordinary;
            }
        }
        self.joined(items, scope)
    }
}
