//! Guesses how many ems wide some parts are, before any font is known.
//!
//! The guess is generous, since it decides where a formula may break and how far print shrinks it.

use super::model::{Effect, Family, Part, Role, Style, Table};

/// The size of a script beside that of its base.
const SCRIPT: f32 = 0.8;

pub fn width(parts: &[Part]) -> f32 {
    parts.iter().map(part).sum()
}

fn part(part: &Part) -> f32 {
    let optional = |parts: &Option<Vec<Part>>| parts.as_deref().map_or(0.0, width);
    match part {
        Part::Symbol(_, Role::LargeOperator) => 1.6,
        Part::Text(text, face) if face.family == Family::Mono => {
            text.chars().map(|c| character(c).max(0.62)).sum()
        }
        Part::Symbol(text, _) | Part::Text(text, _) => text.chars().map(character).sum(),
        Part::Space(width) | Part::Rule { width, .. } => *width,
        Part::Delimiter(..) => 0.8,
        Part::Fenced { body, .. } => width(body) + 1.5,
        Part::Scripts { base, below, above, are_limits } => {
            let scripts = SCRIPT * optional(below).max(optional(above));
            if *are_limits { width(base).max(scripts) } else { width(base) + scripts + 0.05 }
        }
        Part::Fraction { numerator, denominator, .. } => {
            width(numerator).max(width(denominator)) + 0.25
        }
        Part::Root { body, index } => width(body) + SCRIPT * optional(index) + 1.0,
        Part::Styled(Style::Scale(scale), body) => scale * width(body),
        Part::Accented(_, body) | Part::Styled(_, body) => width(body),
        Part::Boxed(Effect::Overlap(_), ..) => 0.0,
        Part::Boxed(Effect::Frame | Effect::Fill(..) | Effect::Phase, _, body) => width(body) + 0.8,
        Part::Boxed(_, _, body) => width(body),
        Part::Table(rows) => table(rows),
    }
}

fn table(Table { columns, rows, .. }: &Table) -> f32 {
    let columns = columns.iter().enumerate().map(|(index, column)| {
        let widest = rows.iter().map(|row| width(&row.cells[index])).fold(0.0, f32::max);
        widest + column.padding[0] + column.padding[1] + 0.1
    });
    let numbers = rows.iter().filter_map(|row| Some(width(row.number.as_ref()?) + 1.0));
    columns.sum::<f32>() + numbers.fold(0.0, f32::max)
}

fn character(c: char) -> f32 {
    match c {
        'i' | 'j' | 'l' | ',' | '.' | ':' | ';' | '\u{A0}' | '∣' | '⋅' => 0.36,
        'f' | 'r' | 't' | '(' | ')' | '[' | ']' => 0.48,
        'm' | 'w' | 'M' | 'W' => 1.02,
        'A'..='Z' | '+' | '=' | '<' | '>' => 0.82,
        _ if c.is_ascii() => 0.63,
        _ if c.is_lowercase() => 0.68,
        _ => 1.0,
    }
}
