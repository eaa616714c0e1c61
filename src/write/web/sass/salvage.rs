//! Compiles what it can of a stylesheet in which the compiler rejects some rules.
//!
//! Each rejected rule is blanked in a copy of its file, with its lines unmoved, and the compiler
//! runs again.

use std::iter;
use std::ops::Range;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::meter::token_length;
use crate::base::diagnostic::{Diagnostic, Result};

/// Each try is a whole compilation, and more faults than this have one cause.
const MOST_TRIES: usize = 20;

/// The texts that stand in for files, by the files' paths.
pub type Mended = HashMap<PathBuf, String>;

/// The CSS without the rejected rules, which go to `faults`. `read` gives a file's own text.
///
/// Fails with the first fault if leaving rules out does not help.
pub fn salvage(
    compile: impl Fn(&Mended) -> Result<String>,
    read: impl Fn(&Path) -> Option<String>,
    faults: &mut Vec<Diagnostic>,
) -> Result<String> {
    let (mut mended, mut rejected) = (Mended::default(), Vec::new());
    let mut tries = 0;
    loop {
        let fault = match compile(&mended) {
            Ok(css) => {
                faults.append(&mut rejected);
                return Ok(css);
            }
            Err(fault) => fault,
        };
        tries += 1;
        match (tries < MOST_TRIES).then(|| mend(&fault, &mut mended, &read)).flatten() {
            Some(Remedy::Repaired) => {}
            Some(Remedy::LeftOut) => rejected.push(Diagnostic {
                hint: Some("this rule is left out until it is corrected".into()),
                ..fault
            }),
            None => return Err(rejected.into_iter().next().unwrap_or(fault)),
        }
    }
}

/// Rejects each `!` in `text` in turn, and panics if leaving a rule out moves a line.
#[cfg(any(test, fuzzing))]
pub fn exercise(text: &str) {
    let file = Path::new("a.scss");
    let compile = |mended: &Mended| {
        let left = mended.get(file).map_or(text, String::as_str);
        assert_eq!(left.matches('\n').count(), text.matches('\n').count());
        let place = |at| crate::Location::offset(file, left, at);
        left.find('!')
            .map_or(Ok(left.into()), |at| Err(Diagnostic::error("selector").at(place(at))))
    };
    _ = salvage(compile, |_| Some(text.into()), &mut Vec::new());
}

enum Remedy {
    Repaired,
    LeftOut,
}

/// Takes the cause of `fault` out of its file. Only the compiler's own faults have a column.
fn mend(
    fault: &Diagnostic,
    mended: &mut Mended,
    read: impl Fn(&Path) -> Option<String>,
) -> Option<Remedy> {
    let place = fault.location.as_ref()?;
    let (line, column) = (place.line?, place.column?);
    // The indented syntax has no braces to tell where a rule ends.
    if place.file.extension().is_some_and(|ending| ending == "sass") {
        return None;
    }
    let mut text = mended.remove(&place.file).or_else(|| read(&place.file))?;
    let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let (offset, _) = text[start..].char_indices().nth(column - 1)?;
    let statement = statement_at(&text, start + offset)?;
    // Browsers and Jekyll's compiler allow a comma at the end of `:is()` and `:where()`.
    let comma = fault.message.contains("selector").then(|| final_comma(&text, &statement));
    let (range, remedy) = match comma.flatten() {
        Some(comma) => (comma, Remedy::Repaired),
        None => (statement, Remedy::LeftOut),
    };
    let blank = text[range.clone()].replace(|c| c != '\n', " ");
    text.replace_range(range, &blank);
    mended.insert(place.file.clone(), text);
    Some(remedy)
}

/// The tokens from `start` on with their places, without white space and comments.
fn tokens(text: &str, mut start: usize) -> impl Iterator<Item = (&str, Range<usize>)> {
    let all = iter::from_fn(move || {
        let rest = Some(&text[start..]).filter(|rest| !rest.is_empty())?;
        let range = start..start + token_length(rest);
        start = range.end;
        Some((&text[range.clone()], range))
    });
    all.filter(|(token, _)| {
        !token.trim().is_empty() && !token.starts_with("/*") && !token.starts_with("//")
    })
}

/// The innermost declaration, or rule with its block, that `offset` is in.
fn statement_at(text: &str, offset: usize) -> Option<Range<usize>> {
    let (mut start, mut interpolations, mut blocks) = (None, 0_usize, 0_usize);
    for (token, range) in tokens(text, 0) {
        let first = *start.get_or_insert(range.start);
        match token {
            "#{" => interpolations += 1,
            "}" if interpolations > 0 => interpolations -= 1,
            ";" | "{" | "}" if range.end <= offset => start = None,
            "{" => blocks += 1,
            "}" if blocks > 1 => blocks -= 1,
            // The last declaration of a block needs no semicolon.
            "}" if blocks == 0 && first < range.start => return Some(first..range.start),
            "}" => return Some(first..range.end),
            ";" if blocks == 0 => return Some(first..range.end),
            _ => {}
        }
    }
    None
}

/// The first comma in a rule's selector that only a closing bracket follows.
fn final_comma(text: &str, rule: &Range<usize>) -> Option<Range<usize>> {
    let selector = || tokens(&text[..rule.end], rule.start).take_while(|(token, _)| *token != "{");
    let mut pairs = selector().zip(selector().skip(1));
    pairs.find_map(|((token, range), (next, _))| (token == "," && next == ")").then_some(range))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_innermost_statement() {
        let text = "@use 'a;'; /* { */ b#{$c} { d: e; f { g: h } i: url(j;) } k { l: m; }";
        for (inside, statement) in [
            ("'a", "@use 'a;';"),
            ("$c", "b#{$c} { d: e; f { g: h } i: url(j;) }"),
            ("e;", "d: e;"),
            ("f {", "f { g: h }"),
            ("h }", "g: h "),
            ("j;", "i: url(j;) "),
            ("k {", "k { l: m; }"),
        ] {
            let range = statement_at(text, text.find(inside).unwrap()).unwrap();
            assert_eq!(&text[range], statement);
        }
    }
}
