//! Writes a [`Formula`] as MathML Core, which is the part of MathML that every browser has.
//!
//! The result is well-formed, and the formula's text stays text in it. What Core lacks, such as
//! rules and boxes, is a class that `_maths.scss` draws.

mod markup;

use std::fmt::Write;

use self::markup::Markup;
use super::model::{Formula, Part, Piece};
use super::width::width;

/// A formula no wider than this many ems fits in a list on a phone, and is left whole.
const NARROW: f32 = 15.0;

/// Writes a formula that stands in a line of text.
///
/// Browsers break no line inside `<math>`, so a long formula is several of them.
pub fn inline(formula: &Formula, out: &mut String) {
    for (index, (parts, ends_line)) in stretches(&formula.pieces).iter().enumerate() {
        let scrolls = width(parts) > NARROW;
        out.push_str(if index > 0 { "<wbr>" } else { "" });
        if scrolls {
            _ = write!(
                out,
                "<span class=\"maths-long\" style=\"--width:{:.0}\">",
                width(parts).ceil()
            );
        }
        Markup(out).element("math", "", parts);
        out.push_str(if scrolls { "</span>" } else { "" });
        out.push_str(if *ends_line { "<br>" } else { "" });
    }
}

/// Writes a formula on lines of its own. A wide one wraps if it can, and scrolls if it must.
pub fn display(formula: &Formula, out: &mut String) {
    let stretches = stretches(&formula.pieces);
    let widest = stretches.iter().map(|(parts, _)| width(parts)).fold(1.0, f32::max).ceil();
    out.push_str(if formula.is_flush_left {
        "<span class=\"maths maths-left\""
    } else {
        "<span class=\"maths\""
    });
    if widest > NARROW {
        // The keyboard can scroll only what it can reach.
        _ = write!(out, " tabindex=\"0\" style=\"--width:{widest}\"");
    }
    out.push('>');
    let mut markup = Markup(out);
    match &stretches[..] {
        _ if formula.numbered_table().is_some() => {
            markup.element("math", " display=\"block\" class=\"numbered\"", &stretches[0].0)
        }
        [(parts, _)] => markup.element("math", " display=\"block\"", parts),
        _ => {
            markup.0.push_str("<math display=\"block\" class=\"wraps\">");
            stretches.iter().for_each(|(parts, _)| markup.element("mrow", "", parts));
            markup.0.push_str("</math>");
        }
    }
    out.push_str("</span>");
}

/// The pieces, joined for as long as they stay narrow. Each says whether it ends its line.
fn stretches(pieces: &[Piece]) -> Vec<(Vec<Part>, bool)> {
    let (mut stretches, mut room) = (Vec::<(Vec<Part>, bool)>::new(), 0.0);
    for piece in pieces {
        let needed = width(&piece.parts);
        match stretches.last_mut() {
            Some((parts, ends_line @ false)) if needed <= room => {
                parts.extend_from_slice(&piece.parts);
                (*ends_line, room) = (piece.ends_line, room - needed);
            }
            _ => {
                stretches.push((piece.parts.clone(), piece.ends_line));
                room = NARROW - needed;
            }
        }
    }
    stretches
}
