//! Reads the languages that have no lexer of ours, with syntect and the grammars of two-face.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxReference, SyntaxSet};

use super::Class;
use super::scanner::Scanner;

/// A grammar's time can grow faster than a line's length, so a longer line is left plain.
const LINE_BYTES: usize = 400;

/// Grammars are slow, so the rest of a longer block is left plain.
const BLOCK_BYTES: usize = 64 << 10;

/// One line for each grammar: its name, a colon, and the languages that it reads.
///
/// Loading the grammars to ask them would cost more than highlighting a whole site.
const GRAMMARS: &str = include_str!("borrowed.txt");

/// What scopes mean. The first that fits wins.
const SCOPES: [(&str, Option<Class>); 28] = [
    ("comment", Some(Class::Comment)),
    ("constant.character", Some(Class::String)),
    ("constant", Some(Class::Constant)),
    ("entity.name.function", Some(Class::Function)),
    ("entity.name.section", Some(Class::Heading)),
    ("entity.name.tag", Some(Class::Tag)),
    ("entity.name", Some(Class::Type)),
    ("entity.other.attribute-name", Some(Class::Attribute)),
    ("entity.other.inherited-class", Some(Class::Type)),
    ("keyword.operator.word", Some(Class::Keyword)),
    ("keyword.operator", None),
    ("keyword", Some(Class::Keyword)),
    ("markup.deleted", Some(Class::Deleted)),
    ("markup.heading", Some(Class::Heading)),
    ("markup.inserted", Some(Class::Inserted)),
    ("markup.raw", Some(Class::String)),
    ("meta.annotation", Some(Class::Attribute)),
    ("meta.interpolation", None),
    ("storage", Some(Class::Keyword)),
    ("string", Some(Class::String)),
    ("support.constant", Some(Class::Constant)),
    ("support.function", Some(Class::Function)),
    ("support.macro", Some(Class::Macro)),
    ("support", Some(Class::Type)),
    ("variable.function", Some(Class::Function)),
    ("variable.language", Some(Class::Keyword)),
    ("variable.other.member", None),
    ("variable", Some(Class::Variable)),
];

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

static CLASSES: LazyLock<Vec<(Scope, Option<Class>)>> = LazyLock::new(|| {
    SCOPES.iter().filter_map(|&(name, class)| Some((Scope::new(name).ok()?, class))).collect()
});

/// The names of grammars, by language.
static NAMES: LazyLock<foldhash::HashMap<&str, &str>> = LazyLock::new(|| {
    let lines = GRAMMARS.lines().filter_map(|line| line.split_once(": "));
    lines.flat_map(|(name, languages)| languages.split(' ').map(move |word| (word, name))).collect()
});

/// Reads as much as a grammar for `language` can. That may be nothing.
pub fn lex(language: &str, scanner: &mut Scanner) {
    if let Some(syntax) = NAMES.get(language).and_then(|name| SYNTAXES.find_syntax_by_name(name)) {
        lex_with(syntax, &SYNTAXES, scanner);
    }
}

/// Reads as much as `syntax`, which is one of `set`, can.
pub fn lex_with(syntax: &SyntaxReference, set: &SyntaxSet, scanner: &mut Scanner) {
    let (mut state, mut stack) = (ParseState::new(syntax), ScopeStack::new());
    for line in scanner.text().split_inclusive('\n') {
        if scanner.before().len() > BLOCK_BYTES {
            return;
        }
        let mut read = 0;
        if line.len() <= LINE_BYTES {
            // syntect compiles each pattern on first use, and panics if it cannot.
            let parse = AssertUnwindSafe(|| state.parse_line(line, set));
            let Ok(Ok(changes)) = catch_unwind(parse) else { return };
            for (at, change) in changes {
                let at = at.min(line.trim_end_matches('\n').len());
                scanner.advance(at.saturating_sub(read), class(&stack));
                read = read.max(at);
                if stack.apply(&change).is_err() {
                    return;
                }
            }
        }
        let rest = line.get(read..).unwrap_or_default();
        let visible = rest.trim_end_matches('\n').len();
        scanner.advance(visible, class(&stack).filter(|_| line.len() <= LINE_BYTES));
        scanner.skip(rest.len() - visible);
    }
}

/// The class of the innermost scope that has one.
fn class(stack: &ScopeStack) -> Option<Class> {
    // Code can open scopes without end, and only the last few say what a piece is.
    let mut innermost = stack.as_slice().iter().rev().take(8);
    innermost.find_map(|&scope| CLASSES.iter().find(|(known, _)| known.is_prefix_of(scope)))?.1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::highlight::{languages, tokens};

    #[test]
    fn each_listed_grammar_exists_and_is_needed() {
        for (language, name) in NAMES.iter() {
            assert!(SYNTAXES.find_syntax_by_name(name).is_some(), "{name}");
            assert!(languages::find(language).is_none(), "{language}");
        }
    }

    #[test]
    fn a_huge_line_is_plain_and_the_next_is_not() {
        let huge = "1 + ".repeat(LINE_BYTES);
        let mut pieces = Vec::new();
        tokens("erlang", &format!("{huge}\n% note"), &mut |class, piece| {
            pieces.push((class, piece.to_owned()));
        });
        assert_eq!(pieces, [(None, huge + "\n"), (Some(Class::Comment), "% note".into())]);
    }
}
