//! Emphasis and line breaks in Chinese, Japanese and Korean.
//!
//! CommonMark's rules for both count on spaces between words.

use pulldown_cmark::TagEnd;

use super::Dialect;
use super::amend::{Amendments, Insert};
use super::tokens::{Kind, Token};

/// Whether `c` is of Chinese or Japanese, which put no spaces between words.
#[rustfmt::skip]
pub fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{2E80}'..='\u{312F}' | '\u{3190}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}'
        | '\u{FE30}'..='\u{FE4F}' | '\u{FF01}'..='\u{FF9F}' | '\u{20000}'..='\u{3FFFF}')
}

fn is_cjk(c: char) -> bool {
    is_unspaced(c) || matches!(c, '\u{1100}'..='\u{11FF}' | '\u{AC00}'..='\u{D7AF}')
}

/// Whether a line break between these two stands for nothing, rather than for a space.
pub fn joins(before: char, after: char) -> bool {
    let is_shared = |c| matches!(c, '“' | '”' | '‘' | '’' | '…' | '—' | '·');
    match (is_unspaced(before), is_unspaced(after)) {
        (true, true) => true,
        (true, false) => is_shared(after),
        (false, true) => is_shared(before),
        (false, false) => false,
    }
}

/// Lets marks between punctuation and a letter, as in `**注意：**窑`, open or close emphasis.
///
/// CommonMark asks for a space or punctuation on the letter's side, so that side gets a filler.
/// kramdown asks for neither, in any script.
pub fn amend_emphasis(
    text: &str,
    tokens: &[Token],
    dialect: &Dialect,
    amendments: &mut Amendments,
) {
    if !dialect.kramdown && text.is_ascii() {
        return;
    }
    let mut done = 0;
    let mut amend = |at: usize| {
        let mark = char::from(text.as_bytes()[at]);
        if at < done || !matches!(mark, '*' | '~') {
            return;
        }
        let (before, after) =
            (text[..at].trim_end_matches(mark), text[at..].trim_start_matches(mark));
        let (start, end) = (before.len(), text.len() - after.len());
        done = end;
        let (letter, sign, side) = match (before.chars().next_back(), after.chars().next()) {
            (Some('\\'), _) => return,
            (Some(left), Some(right)) if left.is_alphanumeric() => (left, right, start),
            (Some(left), Some(right)) if right.is_alphanumeric() => (right, left, end),
            _ => return,
        };
        let is_meant = match end - start {
            // One star before a bracket is more often a product, and one tilde a range.
            1 => mark == '*' && is_cjk(sign) && !matches!(sign, '（' | '）'),
            _ => is_cjk(sign) || is_cjk(letter) || dialect.kramdown,
        };
        if is_meant && !sign.is_alphanumeric() && !sign.is_whitespace() {
            amendments.insert(side, Insert::Filler);
        }
    };
    for token in tokens {
        match token.kind {
            Kind::Text => {
                let part = &text[token.start..token.end];
                if part.contains('*') || part.contains('~') {
                    part.match_indices(['*', '~']).for_each(|(at, _)| amend(token.start + at));
                }
            }
            Kind::Start(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough, _)
            | Kind::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough) => {
                amend(token.start)
            }
            _ => {}
        }
    }
}
