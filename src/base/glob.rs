//! Matches paths against the patterns that settings and `.gitignore` files use.
//!
//! `*`, `?` and `[a-z]` stop at a slash, and `**` does not. `{a,b}` is either of its parts. A match
//! takes time in proportion to the product of the two lengths, whatever the pattern.

use std::ops::RangeInclusive;

use crate::base::limits;

/// Whether `path` matches `pattern`. For many paths, make a [`Glob`] once.
pub fn matches(pattern: &str, path: &str) -> bool {
    pattern == path || !is_literal(pattern) && Glob::new(pattern).matches(path)
}

/// A site's patterns meet each of its paths, often in a build script, where searching for any of
/// several characters would take ten times as long as this loop.
fn is_literal(pattern: &str) -> bool {
    let mut rest = pattern.as_bytes();
    while let [first, others @ ..] = rest {
        if matches!(first, b'*' | b'?' | b'[' | b'{') {
            return false;
        }
        rest = others;
    }
    true
}

/// A parsed pattern.
#[derive(Clone, Debug)]
pub struct Glob {
    parts: Vec<Part>,
    /// What every match ends with. It rules most paths out at once.
    ending: String,
}

#[derive(Clone, Debug)]
enum Part {
    Char(char),
    /// One character but `/`, which is in the ranges or, if negated, outside them.
    Class {
        ranges: Vec<RangeInclusive<char>>,
        is_negated: bool,
    },
    /// `*`
    Name,
    /// `**`
    Anything,
    /// `**/`
    Folders,
    Either(Vec<Vec<Part>>),
}

impl Glob {
    /// A pattern from a site's settings. Brackets and braces also match themselves, since a file
    /// may be called `[id].md`.
    pub fn new(pattern: &str) -> Self {
        Self::parse(pattern, Syntax::Settings)
    }

    /// A pattern as git reads it: there are no braces, and `\` escapes.
    pub fn of_git(pattern: &str) -> Self {
        Self::parse(pattern, Syntax::Git)
    }

    fn parse(pattern: &str, syntax: Syntax) -> Self {
        let parts = syntax.parts(&pattern.chars().collect::<Vec<_>>(), 0);
        let plain = |part: &Part| if let Part::Char(c) = part { Some(*c) } else { None };
        let reversed: Vec<_> = parts.iter().rev().map_while(plain).collect();
        Self { parts, ending: reversed.iter().rev().collect() }
    }

    pub fn matches(&self, path: &str) -> bool {
        if !path.ends_with(&self.ending) {
            return false;
        }
        let path: Vec<char> = path.chars().collect();
        let mut reached = vec![false; path.len() + 1];
        reached[0] = true;
        advance(&self.parts, &path, &mut reached);
        reached[path.len()]
    }
}

/// Takes `reached` past `parts`. `reached[n]`: the pattern so far matches the first `n` characters.
fn advance(parts: &[Part], path: &[char], reached: &mut [bool]) {
    for part in parts {
        match part {
            Part::Char(wanted) => step(path, reached, |c| c == *wanted),
            Part::Class { ranges, is_negated } => step(path, reached, |c| {
                c != '/' && ranges.iter().any(|range| range.contains(&c)) != *is_negated
            }),
            Part::Name | Part::Anything | Part::Folders => {
                let mut is_open = reached[0];
                for (at, &c) in path.iter().enumerate() {
                    is_open &= c != '/' || !matches!(part, Part::Name);
                    let started_here = reached[at + 1];
                    reached[at + 1] |= is_open && (c == '/' || !matches!(part, Part::Folders));
                    is_open |= started_here;
                }
            }
            Part::Either(choices) => {
                let before = reached.to_vec();
                reached.fill(false);
                for choice in choices {
                    let mut after = before.clone();
                    advance(choice, path, &mut after);
                    reached.iter_mut().zip(after).for_each(|(reached, after)| *reached |= after);
                }
            }
        }
    }
}

fn step(path: &[char], reached: &mut [bool], accepts: impl Fn(char) -> bool) {
    for (at, &c) in path.iter().enumerate().rev() {
        reached[at + 1] = reached[at] && accepts(c);
    }
    reached[0] = false;
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Settings,
    Git,
}

impl Syntax {
    fn parts(self, mut rest: &[char], depth: usize) -> Vec<Part> {
        /// A longer class or list is taken as plain text, which keeps the search for its end short.
        const LONGEST: usize = 1000;

        let mut parts = Vec::new();
        while let [first, ..] = rest {
            let near = &rest[..rest.len().min(LONGEST)];
            let special = match rest {
                ['*', '*', '/', ..] => Some((Part::Folders, 3)),
                ['*', '*', ..] => Some((Part::Anything, 2)),
                ['*', ..] => Some((Part::Name, 1)),
                ['?', ..] => Some((Part::Class { ranges: Vec::new(), is_negated: true }, 1)),
                ['\\', escaped, ..] if self == Self::Git => Some((Part::Char(*escaped), 2)),
                ['[', ..] => class(near),
                ['{', ..] if self == Self::Settings && depth < limits::NESTING => {
                    self.braces(near, depth)
                }
                _ => None,
            };
            let (mut part, length) = special.unwrap_or((Part::Char(*first), 1));
            if self == Self::Settings && matches!(first, '[' | '{') && length > 1 {
                let itself = rest[..length].iter().copied().map(Part::Char).collect();
                part = Part::Either(vec![vec![part], itself]);
            }
            parts.push(part);
            rest = &rest[length..];
        }
        parts
    }

    /// The list that `text` opens with, and its length.
    fn braces(self, text: &[char], depth: usize) -> Option<(Part, usize)> {
        let (mut choices, mut start, mut open) = (Vec::new(), 1, 0);
        for (at, c) in text.iter().enumerate() {
            if open == 1 && matches!(c, ',' | '}') {
                choices.push(&text[start..at]);
                start = at + 1;
            }
            open += i32::from(*c == '{') - i32::from(*c == '}');
            if open == 0 {
                let parse = |choice: &[char]| {
                    let spaces = choice.iter().take_while(|&&c| c == ' ').count();
                    self.parts(&choice[spaces..], depth + 1)
                };
                return Some((Part::Either(choices.into_iter().map(parse).collect()), at + 1));
            }
        }
        None
    }
}

/// The class that `text` opens with, and its length.
fn class(text: &[char]) -> Option<(Part, usize)> {
    let is_negated = matches!(text.get(1), Some('!' | '^'));
    let (mut rest, mut ranges) = (&text[1 + usize::from(is_negated)..], Vec::new());
    loop {
        let (range, after) = match rest {
            [']', after @ ..] if !ranges.is_empty() => {
                return Some((Part::Class { ranges, is_negated }, text.len() - after.len()));
            }
            [from, '-', to, after @ ..] if *to != ']' => (*from..=*to, after),
            [one, after @ ..] => (*one..=*one, after),
            [] => return None,
        };
        ranges.push(range);
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use super::{Glob, matches};

    #[test]
    fn stars_know_about_folders() {
        assert!(matches("*.log", "a.log") && !matches("*.log", "d/a.log"));
        assert!(matches("**/*.log", "a.log") && matches("**/*.log", "d/e/a.log"));
        assert!(matches("d/**", "d/e/a") && !matches("d/**", "e/d/a"));
        assert!(matches("a?c", "aéc") && !matches("a?c", "a/c"));
        assert!(!matches("**/b", "ab"));
    }

    #[test]
    fn braces_and_classes_offer_a_choice() {
        assert!(matches("*.{key,pem}", "a.pem") && !matches("*.{key,pem}", "a.png"));
        assert!(matches("{a, b{c,d*}}/e", "bdx/e") && matches("a{,.md}", "a"));
        assert!(matches("v[0-9][!a]", "v1b") && !matches("v[0-9][!a]", "v1a"));
        assert!(matches("[]-]", "-") && !matches("a[!b]c", "a/c"));
    }

    #[test]
    fn only_in_settings_do_brackets_match_themselves() {
        assert!(matches("[id]/*.md", "[id]/a.md") && matches("*{a", "b{a"));
        assert!(!Glob::of_git("[id]").matches("[id]") && !Glob::of_git("{a,b}").matches("a"));
        assert!(Glob::of_git(r"\[id\]").matches("[id]"));
    }
}
