//! Languages that spell out their blocks, in any letter case.

use std::sync::LazyLock;

use crate::document::highlight::Class;
use crate::document::highlight::grammar::Grammar;
use crate::document::highlight::scanner::{Scanner, byte, is_word, run};

/// Visual Basic in all its forms: VB6, VBA, VBScript, VB.NET and twinBASIC.
pub static BASIC: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .ignore_case()
        .keywords(
            "addhandler addressof alias and andalso byref byval call case catch const continue \
             declare declarewide dim do each else elseif end endif eqv erase exit explicit finally \
             for friend global gosub goto handles if imp imports in is isnot let lib like loop lset \
             me mod mustinherit mustoverride mybase namespace next not on option optional or \
             orelse overloads overridable overrides paramarray preserve private property protected \
             ptrsafe public raiseevent readonly redim removehandler resume return rset select \
             shadows shared static step stop then throw to try typeof until using wend when while \
             with withevents writeonly xor",
        )
        .before_functions("delegate event function get sub")
        .before_types("as class coclass enum implements inherits interface module new of structure")
        .modifiers("attribute cdecl close default error extends open print set type via")
        .types(
            "any boolean byte char currency date decimal double integer long longlong longptr \
             object sbyte short single string uinteger ulong ushort variant",
        )
        .constants("empty false nothing null true")
        .line_comment("'")
        .block_comment("/*", "*/")
        .between("\"", "\"", Class::String)
        .name_marks("$")
        .special(basic)
});

fn basic(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    let (length, class) = match rest {
        [b'R' | b'r', b'E' | b'e', b'M' | b'm', b' ' | b'\n', ..] => {
            (scanner.line().len(), Class::Comment)
        }
        [b'&', b'H' | b'h' | b'O' | b'o' | b'B' | b'b', digit, ..] if digit.is_ascii_hexdigit() => {
            (run(rest, 1, is_word), Class::Constant)
        }
        [b'v', b'b', b'A'..=b'Z', ..] => (run(rest, 0, is_word), Class::Constant),
        [b'#', b'0'..=b'9', ..] => {
            let end = run(rest, 1, |byte| byte.is_ascii_digit() || b"/-: APM".contains(&byte));
            let is_date = byte(rest, end) == b'#';
            (if is_date { end + 1 } else { run(rest, 1, is_word) }, Class::Constant)
        }
        [b'#', ..] if scanner.opens_line() => (run(rest, 1, is_word), Class::Attribute),
        [b'[' | b'<', ..] if scanner.opens_line() => {
            (run(rest, run(rest, 1, |byte| byte == b' '), is_word), Class::Attribute)
        }
        [b']', ..] if scanner.previous() == b')' || byte(rest, 1) == b'\n' => (1, Class::Attribute),
        _ => return false,
    };
    scanner.take(length, class);
    true
}

pub static ADA: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .ignore_case()
        .keywords(
            "abort abs abstract accept access aliased all and array at begin body case constant \
             declare delay delta digits do else elsif end entry exception exit for generic goto if \
             in interface is limited loop mod new not of or others out overriding package pragma \
             private protected raise range record rem renames requeue return reverse select \
             separate some synchronized tagged task terminate then until use when while with xor",
        )
        .before_functions("function procedure")
        .before_types("subtype type")
        .types("boolean character duration float integer natural positive string")
        .constants("false null true")
        .line_comment("--")
        .between("\"", "\"", Class::String)
        .characters()
        .sigil(b'\'', Class::Attribute)
});
