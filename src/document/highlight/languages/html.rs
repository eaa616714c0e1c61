//! HTML and XML, and the tags of template languages such as Liquid and Jinja.

use std::sync::LazyLock;

use super::{css, scripts};
use crate::document::highlight::Class;
use crate::document::highlight::grammar::Grammar;
use crate::document::highlight::scanner::{
    Lexer, Scanner, byte, find, is_hyphenated, is_visible, is_word, past, run,
};

/// What stands between a template's braces.
static EXPRESSION: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .keywords("and as contains else if in is not or with")
        .constants("blank empty false nil none null true")
        .between("\"", "\"", Class::String)
        .between("'", "'", Class::String)
        .sigil(b'#', Class::Keyword)
        .name_marks("-/")
        .special(filter)
});

/// HTML, which may be a template.
pub fn page(scanner: &mut Scanner) {
    while !scanner.rest().is_empty() {
        if !template_tag(scanner) && !markup(scanner) {
            scanner.skip(run(scanner.rest(), 1, |byte| !b"<&{".contains(&byte)));
        }
    }
}

pub fn xml(scanner: &mut Scanner) {
    while !scanner.rest().is_empty() {
        if !markup(scanner) {
            scanner.skip(run(scanner.rest(), 1, |byte| !b"<&".contains(&byte)));
        }
    }
}

/// Reads a tag, a comment or an entity.
pub fn markup(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    match rest {
        [b'<', b'!', b'-', b'-', ..] => scanner.take(past(rest, 4, b"-->"), Class::Comment),
        [b'<', b'!', b'[', ..] => scanner.take(past(rest, 3, b"]]>"), Class::String),
        [b'<', b'!' | b'?', ..] => scanner.take(past(rest, 2, b">"), Class::Attribute),
        [b'<', b'/' | b'a'..=b'z' | b'A'..=b'Z', ..] => tag(scanner),
        [b'&', ..] => match run(rest, 2, is_word) {
            end if byte(rest, end) == b';' => scanner.take(end + 1, Class::Constant),
            _ => return false,
        },
        _ => return false,
    }
    true
}

/// Reads a tag, and the script or the style that it opens.
fn tag(scanner: &mut Scanner) {
    let rest = scanner.rest();
    let opening = &rest[..run(rest, 2, is_name)];
    scanner.take(opening.len(), Class::Tag);
    loop {
        match scanner.rest() {
            [] | [b'<', ..] => return,
            [b'/', b'>', ..] => return scanner.take(2, Class::Tag),
            [b'>', ..] => break scanner.take(1, Class::Tag),
            _ if template_tag(scanner) => {}
            [quote @ (b'"' | b'\''), ..] => attribute_value(scanner, *quote),
            rest @ [first, ..] if is_name(*first) && scanner.before().ends_with(b"=") => {
                let end = run(rest, 0, |byte| is_visible(byte) && byte != b'>');
                scanner.take(end, Class::String);
            }
            rest @ [first, ..] if is_name(*first) => {
                scanner.take(run(rest, 0, is_name), Class::Attribute);
            }
            _ => scanner.skip(1),
        }
    }
    let (close, lexer): (&[u8], Lexer) = match opening {
        b"<script" => (b"</script", |script| scripts::JAVASCRIPT.lex(script)),
        b"<style" => (b"</style", css::sheet),
        _ => return,
    };
    let rest = scanner.rest();
    scanner.embed(find(rest, 0, close).unwrap_or(rest.len()), lexer);
}

fn is_name(byte: u8) -> bool {
    is_hyphenated(byte) || b":.@".contains(&byte)
}

fn attribute_value(scanner: &mut Scanner, quote: u8) {
    scanner.take(1, Class::String);
    while scanner.rest().first().is_some_and(|&first| first != quote) {
        if !template_tag(scanner) {
            let end = run(scanner.rest(), 1, |byte| byte != quote && byte != b'{');
            scanner.take(end, Class::String);
        }
    }
    scanner.take(1, Class::String);
}

/// Reads `{{ … }}`, `{% … %}` or a template's comment.
pub fn template_tag(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    let (close, is_comment) = match rest {
        [b'{', b'{', b'!', ..] => (b"}}", true),
        [b'{', b'#', b' ' | b'-', ..] => (b"#}", true),
        [b'{', b'{', ..] => (b"}}", false),
        [b'{', b'%', ..] => (b"%}", false),
        _ => return false,
    };
    if is_comment {
        scanner.take(past(rest, 2, close), Class::Comment);
        return true;
    }
    scanner.take(2 + usize::from(byte(rest, 2) == b'-'), Class::Macro);
    let inner = scanner.rest();
    let inner = &inner[..find(inner, 0, close).unwrap_or(inner.len())];
    let trims = usize::from(inner.ends_with(b"-"));
    let lexer: Lexer = if close == b"%}" { statement } else { |code| EXPRESSION.lex(code) };
    scanner.embed(inner.len() - trims, lexer);
    scanner.take(trims + 2, Class::Macro);
    true
}

fn statement(scanner: &mut Scanner) {
    scanner.skip(run(scanner.rest(), 0, |byte| !is_visible(byte)));
    scanner.take(run(scanner.rest(), 0, is_word), Class::Keyword);
    EXPRESSION.lex(scanner);
}

/// Reads the name after a `|`.
fn filter(scanner: &mut Scanner) -> bool {
    let end = if scanner.previous() == b'|' { run(scanner.rest(), 0, is_word) } else { 0 };
    scanner.take(end, Class::Function);
    end > 0
}
