//! Says what each piece of a block of code is: a keyword, a string, a comment.
//!
//! A language's name and some code go in. Pieces come out in order, and together they are the
//! code. Common languages have lexers here, which take linear time. The rest borrow syntect's
//! grammars, which are loaded only if a site needs one.

mod borrowed;
mod grammar;
mod languages;
mod own;
mod scanner;

pub use self::own::Syntaxes;
#[cfg(any(test, fuzzing))]
pub use self::own::exercise as exercise_grammar;
use self::scanner::Scanner;

/// What a piece of code is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Keyword,
    Type,
    Function,
    String,
    /// A number, or a named constant.
    Constant,
    Comment,
    /// An attribute, an annotation, an option or a line for a preprocessor.
    Attribute,
    /// A variable, a property or a key.
    Variable,
    Tag,
    Macro,
    /// What a shell prints before a command.
    Prompt,
    Inserted,
    Deleted,
    /// A heading, or the line that opens a hunk.
    Heading,
}

impl Class {
    /// Its name in HTML and in the book's style.
    pub fn name(self) -> &'static str {
        match self {
            Self::Keyword => "kw",
            Self::Type => "ty",
            Self::Function => "fn",
            Self::String => "st",
            Self::Constant => "nu",
            Self::Comment => "co",
            Self::Attribute => "at",
            Self::Variable => "va",
            Self::Tag => "tg",
            Self::Macro => "ma",
            Self::Prompt => "pr",
            Self::Inserted => "in",
            Self::Deleted => "de",
            Self::Heading => "hd",
        }
    }
}

/// Calls `emit` with each piece of `code`. Code in an unknown language is one plain piece.
///
/// No piece is empty, neighbours differ in class, and a piece may span lines.
pub fn tokens(language: &str, code: &str, emit: &mut dyn FnMut(Option<Class>, &str)) {
    let language = language.trim_start_matches('.').to_ascii_lowercase();
    let mut scanner = Scanner::new(code, emit);
    match languages::find(&language) {
        Some(lexer) => lexer(&mut scanner),
        None => borrowed::lex(&language, &mut scanner),
    }
    scanner.finish();
}

/// Runs every lexer of ours on `source`, and panics if one breaks the promises of [`tokens`].
#[cfg(any(test, fuzzing))]
pub(crate) fn exercise(source: &str) {
    for (names, _) in languages::ALL {
        let language = names.split(' ').next().unwrap_or_default();
        let (mut joined, mut last) = (String::new(), None);
        tokens(language, source, &mut |class, piece| {
            assert!(!piece.is_empty() && last.replace(class) != Some(class), "{language}");
            joined.push_str(piece);
        });
        assert_eq!(joined, source, "{language}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_examples_hold() {
        crate::testing::spec::check(
            include_str!("../../../tests/spec/highlight.txt"),
            |language, code| {
                let mut marked = String::new();
                tokens(language, code, &mut |class, piece| match class {
                    Some(class) => marked.extend(["‹", class.name(), " ", piece, "›"]),
                    None => marked.push_str(piece),
                });
                marked
            },
        );
    }

    #[test]
    fn languages_nest_only_so_deep() {
        for opening in ["```md\n", "\"$(", "<a b=\"{{", "a{"] {
            exercise(&opening.repeat(2000));
        }
    }
}
