//! Finds the messages in a block of code: its comments and its strings.
//!
//! Those that only spaces part, and line comments that follow one another, are one message.

use std::ops::Range;

use crate::document::highlight::{self, Class};

/// The languages in which mdbook-xgettext finds comments and strings. It takes a block in any
/// other as one message.
const LEXED: &str = "applescript asp bash bat c c# c++ cc clj clojure cmd cpp cs css cxx d diff dot \
    erl erlang fish go gradle groovy h haskell hpp hs htm html java javascript js json latex lisp \
    lua make makefile markdown matlab md ml objective-c ocaml pascal patch perl php pl properties \
    py python r rb rs rst ruby rust scala sh sql svg tcl tex txt xml yaml yml zsh";

/// The language of a block, if its comments and strings are messages.
pub fn lexed_language(info: &str) -> Option<&str> {
    let language = info.split(',').next()?;
    LEXED.split(' ').any(|known| known.eq_ignore_ascii_case(language)).then_some(language)
}

/// Whether a block in another language is a message.
pub fn is_message(info: &str, code: &str) -> bool {
    info.starts_with("admonish ")
        || [info, code].iter().any(|text| text.contains('"') || text.contains("//"))
}

/// Where the messages are in `code`. None includes its last line break. With `by_line`, as in a list
/// or a quotation, each is on one line.
pub fn messages(language: &str, code: &str, by_line: bool) -> Vec<Range<usize>> {
    let (mut found, mut offset) = (Vec::<Range<usize>>::new(), 0);
    let mut after_line_comment = false;
    highlight::tokens(language, code, &mut |class, piece| {
        let mut start = offset;
        offset += piece.len();
        if !matches!(class, Some(Class::String | Class::Comment)) {
            return;
        }
        for line in piece.split_inclusive(|c| by_line && c == '\n') {
            let end = start + line.trim_end_matches('\n').len();
            let joins = |last: &&mut Range<usize>| {
                let gap = &code[last.end..start];
                let gap = gap
                    .strip_prefix('\n')
                    .filter(|_| after_line_comment && !by_line)
                    .unwrap_or(gap);
                gap.bytes().all(|byte| matches!(byte, b' ' | b'\t'))
            };
            match found.last_mut().filter(joins) {
                Some(last) => last.end = end,
                None => found.push(start..end),
            }
            start += line.len();
        }
        after_line_comment =
            class == Some(Class::Comment) && !piece.ends_with("*/") && !piece.ends_with("-->");
    });
    found.retain(|place| !code[place.clone()].trim().is_empty());
    found
}
