//! Writes the parts of a formula as elements of MathML.

use std::fmt::{self, Display, Write};

use crate::base::escape;
use crate::document::maths::model::{
    Accent, Align, Effect, Family, Level, Line, Part, Role, Stretch, Stroke, Style, Table, Typeface,
};
use crate::document::maths::spacing::{MEDIUM, PRIME, THICK, THIN};

/// A length for an attribute.
struct Em(f32);

impl Display for Em {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.0 * 1000.0).round() / 1000.0 {
            0.0 => f.write_str("0"),
            ems => write!(f, "{ems}em"),
        }
    }
}

pub struct Markup<'a>(pub &'a mut String);

impl Markup<'_> {
    pub fn element(&mut self, tag: &str, attributes: impl Display, parts: &[Part]) {
        _ = write!(self.0, "<{tag}{attributes}>");
        self.parts(parts);
        self.0.extend(["</", tag, ">"]);
    }

    fn token(&mut self, tag: &str, attributes: impl Display, text: &str) {
        _ = write!(self.0, "<{tag}{attributes}>");
        escape::push_html(self.0, text);
        self.0.extend(["</", tag, ">"]);
    }

    /// An element that takes a fixed number of children.
    fn construct(&mut self, tag: &str, attributes: impl Display, children: &[&[Part]]) {
        _ = write!(self.0, "<{tag}{attributes}>");
        for &child in children {
            match child {
                [part] => self.part(part),
                _ => self.element("mrow", "", child),
            }
        }
        self.0.extend(["</", tag, ">"]);
    }

    /// Writes a row. The spaces around an operator between two operands become its own.
    fn parts(&mut self, mut parts: &[Part]) {
        let is_operand =
            |part: &Part| !matches!(part, Part::Space(_) | Part::Text(..) | Part::Rule { .. });
        while let [first, rest @ ..] = parts {
            self.part(first);
            parts = rest;
            if let (left, [Part::Symbol(sign, Role::Operator), rest @ ..]) = after_space(rest)
                && let (right, rest @ [next, ..]) = after_space(rest)
                && is_operand(first)
                && is_operand(next)
            {
                self.operator(sign, left, right);
                parts = rest;
            }
        }
    }

    fn part(&mut self, part: &Part) {
        match part {
            Part::Symbol(text, role) => self.symbol(text, *role),
            Part::Text(text, face) => self.text(text, *face),
            Part::Space(width) if *width < 0.0 => {
                self.element("mspace", format_args!(" style=\"margin-left:{}\"", Em(*width)), &[])
            }
            Part::Space(width) => {
                self.element("mspace", format_args!(" width=\"{}\"", Em(*width)), &[])
            }
            Part::Rule { width, height, depth } => self.rule(*width, *height, *depth),
            Part::Delimiter(sign, stretch) => self.delimiter(Some(*sign), *stretch),
            Part::Fenced { open, body, close } => {
                self.0.push_str("<mrow>");
                self.delimiter(*open, Stretch::Middle);
                self.parts(body);
                self.delimiter(*close, Stretch::Middle);
                self.0.push_str("</mrow>");
            }
            // A font's prime is small and high already.
            Part::Scripts { base, below: None, above: Some(above), are_limits: false }
                if is_primed_symbol(base, above) =>
            {
                self.element("mrow", "", &[&base[..], above].concat())
            }
            Part::Scripts { base, below, above, are_limits } => {
                let tags = match (below, above) {
                    (Some(_), Some(_)) => ["msubsup", "munderover"],
                    (Some(_), None) => ["msub", "munder"],
                    (None, _) => ["msup", "mover"],
                };
                let children = [Some(&base[..]), below.as_deref(), above.as_deref()];
                let children: Vec<_> = children.into_iter().flatten().collect();
                self.construct(tags[usize::from(*are_limits)], "", &children);
            }
            Part::Fraction { numerator, denominator, bar } => {
                let bar = bar.map(|bar| format!(" linethickness=\"{}\"", Em(bar)));
                self.construct("mfrac", bar.unwrap_or_default(), &[numerator, denominator]);
            }
            Part::Root { body, index: None } => self.element("msqrt", "", body),
            Part::Root { body, index: Some(index) } => self.construct("mroot", "", &[body, index]),
            Part::Accented(accent, body) => self.accented(*accent, body),
            Part::Styled(style, body) => self.element("mstyle", style_attributes(style), body),
            Part::Boxed(effect, _, body) => self.boxed(effect, body),
            Part::Table(table) => self.table(table),
        }
    }

    fn symbol(&mut self, text: &str, role: Role) {
        let would_slant =
            || text.parse().is_ok_and(|c: char| c.is_alphabetic() && c < 'Ѐ' || "∇∂".contains(c));
        match role {
            Role::Name if would_slant() => self.token("mi", " mathvariant=\"normal\"", text),
            Role::Variable | Role::Name => self.token("mi", "", text),
            Role::Number => self.token("mn", "", text),
            Role::Operator if "()[]{}".contains(text) => {
                self.token("mo", " stretchy=\"false\"", text)
            }
            Role::Operator => self.operator(text, 0.0, 0.0),
            Role::LargeOperator => {
                self.token("mo", " lspace=\"0\" rspace=\"0\" movablelimits=\"false\"", text)
            }
            Role::Arrow => self.token("mo", " lspace=\"0\" rspace=\"0\" stretchy=\"true\"", text),
        }
    }

    fn operator(&mut self, sign: &str, left: f32, right: f32) {
        // The spaces that MathML gives the commonest signs unasked.
        let usual = match sign {
            "=" | "<" | ">" | "≤" | "≥" | "≠" | "∈" => Some([THICK; 2]),
            "+" | "−" => Some([MEDIUM; 2]),
            "," | ";" => Some([0.0, THIN]),
            "(" | ")" | "[" | "]" | "{" | "}" => Some([0.0; 2]),
            _ => None,
        };
        let mut attributes = String::new();
        if usual != Some([left, right]) {
            _ = write!(attributes, " lspace=\"{}\" rspace=\"{}\"", Em(left), Em(right));
        }
        if usual.is_none_or(|spaces| spaces == [0.0; 2]) {
            attributes.push_str(" stretchy=\"false\"");
        }
        self.token("mo", attributes, sign);
    }

    fn text(&mut self, text: &str, face: Typeface) {
        let family = match face.family {
            Family::Serif => None,
            Family::Sans => Some("sans"),
            Family::Mono => Some("mono"),
            _ => {
                return self.token(
                    "mtext",
                    "",
                    &String::from_iter(text.chars().map(|c| face.letter(c))),
                );
            }
        };
        let classes = [family, face.is_bold.then_some("bold"), face.is_italic.then_some("italic")];
        self.token("mtext", class_attribute(classes), text);
    }

    fn rule(&mut self, width: f32, height: f32, depth: f32) {
        if width == 0.0 {
            let size = format_args!(" height=\"{}\" depth=\"{}\"", Em(height), Em(depth));
            return self.element("mspace", size, &[]);
        }
        _ = write!(
            self.0,
            "<mpadded voffset=\"{}\"><mspace class=\"rule\" width=\"{}\" height=\"{}\"></mspace></mpadded>",
            Em(-depth),
            Em(width),
            Em(height + depth)
        );
    }

    fn delimiter(&mut self, sign: Option<char>, stretch: Stretch) {
        let Some(sign) = sign else { return };
        let mut attributes = String::new();
        if !"()[]{}".contains(sign) {
            attributes.push_str(" lspace=\"0\" rspace=\"0\" stretchy=\"true\" symmetric=\"true\"");
        }
        if let Stretch::To(height) = stretch {
            _ = write!(attributes, " minsize=\"{0}\" maxsize=\"{0}\"", Em(height));
        }
        self.token("mo", attributes, sign.encode_utf8(&mut [0; 4]));
    }

    fn accented(&mut self, accent: Accent, body: &[Part]) {
        let (tag, flag) =
            if accent.is_above { ("mover", "accent") } else { ("munder", "accentunder") };
        // Browsers stretch few of these three, and not far, so CSS draws them.
        let (class, mark) = match (accent.is_wide, accent.mark) {
            (true, 'ˆ') => (Some("wide hat"), ""),
            (true, 'ˇ') => (Some("wide check"), ""),
            (true, '˜') => (Some("wide tilde"), ""),
            (true, _) => (None, " stretchy=\"true\""),
            (false, '→') => (None, " stretchy=\"false\" class=\"vector\""),
            (false, _) => (None, " stretchy=\"false\""),
        };
        _ = write!(self.0, "<{tag} {flag}=\"true\"{}>", class_attribute([class]));
        self.element("mrow", "", body);
        self.token("mo", mark, accent.mark.encode_utf8(&mut [0; 4]));
        self.0.extend(["</", tag, ">"]);
    }

    fn boxed(&mut self, effect: &Effect, body: &[Part]) {
        let class = |name: &str| ("mrow", format!(" class=\"{name}\""));
        let (tag, attributes) = match effect {
            Effect::Overline => class("overline"),
            Effect::Underline => class("underline"),
            Effect::Frame => class("frame"),
            Effect::Fill(fill, border) => {
                let border = border.as_ref().map(|colour| format!(";border:1px solid {colour}"));
                let style =
                    escape::html(&format!("background:{fill}{}", border.unwrap_or_default()));
                ("mrow", format!(" class=\"fill\" style=\"{style}\""))
            }
            Effect::Strike(Stroke::Rising) => class("strike rising"),
            Effect::Strike(Stroke::Falling) => class("strike falling"),
            Effect::Strike(Stroke::Cross) => class("strike rising falling"),
            Effect::Strike(Stroke::Horizontal) => class("strike level"),
            Effect::Annuity => class("annuity"),
            Effect::Phase => class("phase"),
            Effect::Reflect => class("reflected"),
            Effect::Phantom => ("mphantom", String::new()),
            Effect::Smash { above, below } => {
                let sides = [above.then_some(" height=\"0\""), below.then_some(" depth=\"0\"")];
                ("mpadded", sides.into_iter().flatten().collect())
            }
            Effect::Raise(by) => {
                let side = if *by > 0.0 { "top" } else { "bottom" };
                (
                    "mpadded",
                    format!(" voffset=\"{}\" style=\"padding-{side}:{}\"", Em(*by), Em(by.abs())),
                )
            }
            Effect::Overlap(side) => {
                self.0.push_str("<mpadded width=\"0\">");
                let name = match side {
                    Align::Left => None,
                    Align::Centre => Some("overlap-centre"),
                    Align::Right => Some("overlap-right"),
                };
                self.element("mrow", class_attribute([name]), body);
                return self.0.push_str("</mpadded>");
            }
        };
        self.element(tag, attributes, body);
    }

    fn table(&mut self, table: &Table) {
        let (last_row, is_numbered) = (table.rows.len().saturating_sub(1), table.is_numbered());
        self.0.push_str("<mtable>");
        for (row_index, row) in table.rows.iter().enumerate() {
            // Padding cannot be negative, so such a gap draws the row below it up, but not across a
            // rule.
            let above = table.rows[..row_index].last().filter(|_| row.rule_above.is_none());
            let rise = above.map_or(0.0, |above| -above.gap);
            self.0.push_str("<mtr>");
            if is_numbered {
                self.margin("left", rise, row.number.as_deref().filter(|_| table.has_numbers_left));
            }
            for (index, (cell, column)) in row.cells.iter().zip(&table.columns).enumerate() {
                let [left, right] = column.padding;
                let mut style = String::new();
                if left != 0.5 || right != 0.5 || row.gap > 0.0 {
                    _ = write!(
                        style,
                        "padding:0 {} {} {};",
                        Em(right),
                        Em(row.gap.max(0.0)),
                        Em(left)
                    );
                }
                let rules = [
                    ("top", row.rule_above),
                    ("left", column.rule_left),
                    ("bottom", table.rule_below.filter(|_| row_index == last_row)),
                    ("right", table.rule_right.filter(|_| index + 1 == table.columns.len())),
                ];
                for (side, line) in rules {
                    style.extend(line.map(|line| format!("border-{side}:{};", border(line))));
                }
                let align = match column.align {
                    Align::Left => " columnalign=\"left\"",
                    Align::Centre => "",
                    Align::Right => " columnalign=\"right\"",
                };
                let style = style.strip_suffix(';').map(|style| format!(" style=\"{style}\""));
                self.cell(format_args!("{align}{}", style.unwrap_or_default()), rise, cell);
            }
            if is_numbered {
                self.margin(
                    "right",
                    rise,
                    row.number.as_deref().filter(|_| !table.has_numbers_left),
                );
            }
            self.0.push_str("</mtr>");
        }
        self.0.push_str("</mtable>");
    }

    /// One of the two cells that centre a numbered row between them.
    fn margin(&mut self, side: &str, rise: f32, number: Option<&[Part]>) {
        let class = if number.is_some() { "margin number" } else { "margin" };
        let attributes = format_args!(" class=\"{class}\" columnalign=\"{side}\"");
        self.cell(attributes, rise, number.unwrap_or_default());
    }

    fn cell(&mut self, attributes: impl Display, rise: f32, parts: &[Part]) {
        if rise <= 0.0 {
            return self.element("mtd", attributes, parts);
        }
        _ = write!(self.0, "<mtd{attributes}>");
        self.element("mrow", format_args!(" style=\"margin-top:{}\"", Em(-rise)), parts);
        self.0.push_str("</mtd>");
    }
}

fn is_primed_symbol(base: &[Part], script: &[Part]) -> bool {
    matches!(base, [Part::Symbol(..) | Part::Text(..)])
        && matches!(script, [Part::Symbol(primes, _)] if primes.starts_with(PRIME))
}

/// The width of the space that `parts` start with, and what follows it.
fn after_space(parts: &[Part]) -> (f32, &[Part]) {
    match parts {
        [Part::Space(width), rest @ ..] if *width >= 0.0 => (*width, rest),
        _ => (0.0, parts),
    }
}

fn style_attributes(style: &Style) -> String {
    match style {
        Style::Colour(colour) => {
            format!(" mathcolor=\"{0}\" style=\"--ink:{0}\"", escape::html(colour))
        }
        Style::Level(level) => {
            let depth = (*level as u8).saturating_sub(1);
            format!(" displaystyle=\"{}\" scriptlevel=\"{depth}\"", *level == Level::Display)
        }
        Style::Scale(scale) => format!(" mathsize=\"{:.0}%\"", scale * 100.0),
        Style::Bold => " class=\"bold\"".into(),
    }
}

fn class_attribute<const N: usize>(classes: [Option<&str>; N]) -> String {
    let classes: Vec<_> = classes.into_iter().flatten().collect();
    if classes.is_empty() { String::new() } else { format!(" class=\"{}\"", classes.join(" ")) }
}

fn border(line: Line) -> &'static str {
    match line {
        Line::Solid => "1px solid",
        Line::Dashed => "1px dashed",
        Line::Double => "4px double",
    }
}
