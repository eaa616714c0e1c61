//! Finds the directives in a line.

use std::ops::Range;

use super::tabs::Edge;
use crate::base::diagnostic::closest;

/// A part of a line.
#[derive(Debug, PartialEq)]
pub enum Piece<'a> {
    Text(&'a str),
    /// With its place in the line.
    Directive(Directive<'a>, Range<usize>),
}

/// What stands between `{{#` and `}}`.
#[derive(Debug, PartialEq)]
pub enum Directive<'a> {
    /// `include FILE:SELECTOR`, or `rustdoc_include`, which keeps the other lines hidden.
    Include {
        target: &'a str,
        hides_rest: bool,
    },
    /// `playground FILE FLAGS`.
    Playground {
        target: &'a str,
        flags: &'a str,
    },
    Title(&'a str),
    /// `package FACT`.
    Package(&'a str),
    /// `tabs`, `tab name="A"`, `endtab` or `endtabs`.
    Tabs(Edge),
    /// A name that is nearly one of these. Any other may be some other tool's.
    Misspelt {
        name: &'a str,
        meant: &'static str,
    },
}

/// Splits a line. What only looks like a directive is text.
pub fn pieces(line: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    let last_closer = line.rfind("}}").unwrap_or(0);
    for (start, _) in line[..last_closer].match_indices('{') {
        let Some(rest) = line[start..].strip_prefix("{{").filter(|_| start >= done) else {
            continue;
        };
        if line[..start].ends_with('\\') && rest.starts_with('#') {
            // The escape covers the line up to its last `}}`.
            pieces.push(Piece::Text(&line[done..start - 1]));
            done = start;
            break;
        }
        let inner = &rest[..rest.find(['{', '}']).unwrap_or(rest.len())];
        if let Some(directive) = directive(inner).filter(|_| rest[inner.len()..].starts_with("}}"))
        {
            let end = start + inner.len() + "{{}}".len();
            pieces
                .extend([Piece::Text(&line[done..start]), Piece::Directive(directive, start..end)]);
            done = end;
        }
    }
    pieces.push(Piece::Text(&line[done..]));
    pieces
}

fn directive(inner: &str) -> Option<Directive<'_>> {
    let inner = inner.trim().strip_prefix('#')?;
    let (name, argument) = inner.split_once(char::is_whitespace).unwrap_or((inner, ""));
    let argument = argument.trim();
    if let Some(edge) = Edge::parse(name, argument) {
        return Some(Directive::Tabs(edge));
    }
    // A path with spaces needs quotes. Without them, whatever follows the path is not part of it.
    let quoted = argument.strip_prefix('"').and_then(|rest| {
        // A choice of lines may follow the closing quote, which then stays in the target.
        match rest.split_once('"')? {
            (_, after) if after.starts_with(':') => Some((rest, "")),
            parts => Some(parts),
        }
    });
    let (target, flags) =
        quoted.or_else(|| argument.split_once(char::is_whitespace)).unwrap_or((argument, ""));
    Some(match name {
        _ if argument.is_empty() => return None,
        "include" => Directive::Include { target, hides_rest: false },
        "rustdoc_include" => Directive::Include { target, hides_rest: true },
        "playground" | "playpen" => Directive::Playground { target, flags },
        "title" => Directive::Title(argument),
        "package" => Directive::Package(argument),
        _ => {
            let known = ["include", "rustdoc_include", "playground", "package"].into_iter();
            let alike = known.filter(|known| known.len().abs_diff(name.len()) <= 1);
            Directive::Misspelt { name, meant: closest(name, alike)? }
        }
    })
}
