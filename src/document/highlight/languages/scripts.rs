//! Scripting languages.

use std::sync::LazyLock;

use super::{braces, shell};
use crate::document::highlight::Class;
use crate::document::highlight::grammar::{Capitals, Grammar};
use crate::document::highlight::scanner::{Scanner, byte, is_hyphenated, is_word, run};

pub static JAVASCRIPT: LazyLock<Grammar> = LazyLock::new(|| {
    braces::family()
        .keywords(
            "async await catch const debugger delete export extends finally from import in \
             instanceof let new of super this throw try typeof var void with yield",
        )
        .before_functions("function")
        .before_types("class")
        .modifiers("as get set static using")
        .constants("Infinity NaN null undefined")
        .string("'")
        .long_string("`")
        .sigil(b'@', Class::Attribute)
        .name_marks("$")
        .special(javascript)
});

pub static TYPESCRIPT: LazyLock<Grammar> = LazyLock::new(|| {
    JAVASCRIPT
        .clone()
        .before_types("enum interface")
        .modifiers(
            "abstract declare implements infer is keyof module namespace override private \
             protected public readonly satisfies type",
        )
        .types("any bigint boolean never number object string symbol unknown void")
});

fn javascript(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    let name = match rest {
        [b'<', b'/', b'a'..=b'z' | b'A'..=b'Z', ..] => 2,
        // After a name, `<` compares or opens the parameters of a type.
        [b'<', b'a'..=b'z' | b'A'..=b'Z', ..] if expects_value(scanner) => 1,
        [b'/', b'>', ..] => return false,
        _ => return pattern(scanner),
    };
    scanner.skip(name);
    scanner.take(run(scanner.rest(), 0, |byte| byte == b'.' || is_hyphenated(byte)), Class::Tag);
    true
}

/// Whether a value must come next, so that what follows cannot be an operator.
fn expects_value(scanner: &Scanner) -> bool {
    b"\n(,=:[!&|?{;>~".contains(&scanner.previous()) || scanner.before().ends_with(b"return ")
}

/// Reads a regular expression between slashes.
fn pattern(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    if !matches!(rest, [b'/', next, ..] if !b"/* \n".contains(next)) || !expects_value(scanner) {
        return false;
    }
    let (mut at, mut in_set) = (1, false);
    let end = loop {
        match byte(rest, at) {
            b'\n' => break at,
            b'/' if !in_set => break run(rest, at + 1, is_word),
            b'\\' => at += 1,
            bracket @ (b'[' | b']') => in_set = bracket == b'[',
            _ => {}
        }
        at += 1;
    };
    scanner.take(end, Class::String);
    true
}

pub static PYTHON: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .keywords(
            "and as assert async await break continue del elif else except finally for from global \
             if import in is lambda nonlocal not or pass raise return self try while with yield",
        )
        .before_functions("def")
        .before_types("class")
        .modifiers("case match type")
        .types("bool bytearray bytes complex dict float frozenset int list object set str tuple")
        .constants("False None True")
        .string_prefixes("b br f fr r rb rf t u")
        .line_comment("#")
        .string("\"")
        .string("'")
        .long_string("\"\"\"")
        .long_string("'''")
        .between(">>>", " ", Class::Prompt)
        .sigil(b'@', Class::Attribute)
        .capitals(Capitals::TypesAndMethods)
});

pub static RUBY: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .keywords(
            "alias and attr_accessor attr_reader attr_writer begin break case defined? do else \
             elsif end ensure extend for if in include next not or private protected public raise \
             redo require require_relative rescue retry return self super then undef unless until \
             when while yield",
        )
        .before_functions("def")
        .before_types("class module")
        .constants("false nil true")
        .line_comment("#")
        .block_comment("=begin", "=end")
        .long_string("\"")
        .string("'")
        .between("%w[", "]", Class::String)
        .between("%w(", ")", Class::String)
        .sigil(b'@', Class::Variable)
        .sigil(b'$', Class::Variable)
        .sigil(b':', Class::Constant)
        .name_marks("?!")
        .capitals(Capitals::Types)
        .special(ruby)
});

fn ruby(scanner: &mut Scanner) -> bool {
    match scanner.rest() {
        // The second colon does not open a symbol.
        [b':', b':', ..] => scanner.skip(2),
        _ => return here_document(scanner) || pattern(scanner),
    }
    true
}

/// Reads `<<END`, and all up to the line that repeats the word.
fn here_document(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    if !rest.starts_with(b"<<") {
        return false;
    }
    let start = run(rest, 2, |byte| b"~-'\"".contains(&byte));
    let start = if start == 2 && byte(rest, 2) == b'<' { 3 } else { start };
    if !byte(rest, start).is_ascii_uppercase() {
        return false;
    }
    let word = &rest[start..run(rest, start, is_word)];
    scanner.take(shell::here_document_end(rest, word), Class::String);
    true
}

pub static PERL: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .keywords(
            "and cmp die do else elsif eq eval for foreach ge gt if last le local lt my ne next no \
             not or our package print redo require return say unless until use while xor",
        )
        .before_functions("sub")
        .constants("undef")
        .line_comment("#")
        .long_string("\"")
        .string("'")
        .sigil(b'$', Class::Variable)
        .sigil(b'@', Class::Variable)
        .sigil(b'%', Class::Variable)
        .capitals(Capitals::Types)
        .special(|scanner| here_document(scanner) || pattern(scanner))
});

pub static PHP: LazyLock<Grammar> = LazyLock::new(|| {
    braces::family()
        .keywords(
            "abstract and as catch clone const declare echo elseif endfor endforeach endif endwhile \
             extends final finally fn foreach global implements include include_once instanceof \
             match namespace new or parent print private protected public readonly require \
             require_once self static throw try use yield",
        )
        .before_functions("function")
        .before_types("class enum interface trait")
        .types("array bool callable float int iterable mixed never object string void")
        .constants("null")
        .line_comment("#")
        .string("'")
        .between("#[", "]", Class::Attribute)
        .between("<?", "php", Class::Attribute)
        .sigil(b'$', Class::Variable)
        .special(here_document)
});

pub static LUA: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .keywords(
            "and break do else elseif end for function goto if in local not or repeat return self \
             then until while",
        )
        .constants("false nil true")
        .line_comment("--")
        .block_comment("--[[", "]]")
        .string("\"")
        .string("'")
        .long_raw_string("[[", "]]")
        .long_raw_string("[=[", "]=]")
});
