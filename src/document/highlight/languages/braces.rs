//! C, and the compiled languages that look like it.

use std::sync::LazyLock;

use crate::document::highlight::Class;
use crate::document::highlight::grammar::{Capitals, Grammar};
use crate::document::highlight::scanner::{
    Scanner, byte, is_blank, is_visible, is_word, past, run,
};

/// What the whole family shares.
pub fn family() -> Grammar {
    Grammar::default()
        .keywords("break case continue default do else for if return switch while")
        .constants("false true")
        .line_comment("//")
        .block_comment("/*", "*/")
        .string("\"")
        .characters()
        .capitals(Capitals::Types)
}

/// What those with classes, exceptions and annotations share.
fn with_classes() -> Grammar {
    family()
        .keywords("catch finally import super this throw try")
        .before_types("class enum")
        .constants("null")
        .long_string("\"\"\"")
        .sigil(b'@', Class::Attribute)
}

pub static C: LazyLock<Grammar> = LazyLock::new(|| {
    family()
        .keywords(
            "_Alignas _Alignof _Atomic _Generic _Noreturn _Static_assert _Thread_local alignas \
             alignof asm auto const constexpr extern goto inline register restrict sizeof static \
             static_assert thread_local typedef typeof volatile",
        )
        .before_types("enum struct union")
        .types("_Bool _Complex bool char double float int long short signed unsigned void")
        .constants("nullptr")
        .string_prefixes("L U u u8")
        .capitals(Capitals::TypesAndMethods)
        .special(c)
});

pub static CPP: LazyLock<Grammar> = LazyLock::new(|| {
    C.clone()
        .keywords(
            "catch co_await co_return co_yield const_cast consteval constinit decltype delete \
             dynamic_cast explicit export final friend mutable namespace new noexcept operator \
             override private protected public reinterpret_cast requires static_cast template \
             this throw try typeid typename using virtual",
        )
        .before_types("class concept")
        .modifiers("import module")
});

fn c(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    match rest {
        [b'#', ..] => return directive(scanner),
        [b'R', b'"', ..] => {
            let open = run(rest, 2, is_word);
            scanner.take(past(rest, open, &[b")", &rest[2..open], b"\""].concat()), Class::String);
        }
        // By convention, `size_t` and its like are types.
        [b'a'..=b'z', ..] => match &rest[..run(rest, 0, is_word)] {
            name @ [.., b'_', b't'] => scanner.take(name.len(), Class::Type),
            _ => return false,
        },
        _ => return false,
    }
    true
}

/// Reads the word that opens a line for the preprocessor, and any `<file>` after it.
fn directive(scanner: &mut Scanner) -> bool {
    if byte(scanner.rest(), 0) != b'#' || !scanner.opens_line() {
        return false;
    }
    let rest = scanner.rest();
    scanner.take(run(rest, run(rest, 1, is_blank), is_word), Class::Attribute);
    scanner.skip(run(scanner.rest(), 0, is_blank));
    if let rest @ [b'<', ..] = scanner.rest() {
        scanner.take(run(rest, 0, is_visible), Class::String);
    }
    true
}

pub static CSHARP: LazyLock<Grammar> = LazyLock::new(|| {
    with_classes()
        .keywords(
            "abstract as async await base checked const delegate event explicit extern fixed \
             foreach get goto implicit in init internal is lock nameof namespace operator out \
             override params private protected public readonly ref sealed set sizeof stackalloc \
             static typeof unchecked unsafe using var virtual volatile when where yield",
        )
        .before_types("interface new struct")
        .modifiers("from global partial record required select")
        .types(
            "bool byte char decimal double dynamic float int long nint nuint object sbyte short \
             string uint ulong ushort void",
        )
        .long_raw_string("@\"", "\"")
        .capitals(Capitals::TypesAndMethods)
        .special(directive)
});

pub static D: LazyLock<Grammar> = LazyLock::new(|| {
    with_classes()
        .keywords(
            "abstract alias align asm assert auto cast const debug delegate export extern final \
             foreach function goto immutable in inout is lazy mixin module new nothrow out override \
             package pragma private protected public pure ref scope shared static synchronized \
             template typeof unittest version with",
        )
        .before_types("interface struct union")
        .types("bool byte char double float int long real short string ubyte uint ulong ushort void")
        .nesting_comment("/+", "+/")
        .long_raw_string("`", "`")
});

pub static DART: LazyLock<Grammar> = LazyLock::new(|| {
    with_classes()
        .keywords(
            "abstract as assert async await const covariant export extends external factory final \
             implements in is late new operator required rethrow static typedef var with yield",
        )
        .modifiers("base extension get hide interface library mixin on part sealed set show")
        .types("bool double dynamic int num void")
        .string_prefixes("r")
        .string("'")
        .long_string("'''")
});

pub static GO: LazyLock<Grammar> = LazyLock::new(|| {
    family()
        .keywords(
            "chan const defer fallthrough go goto import interface map package range select struct \
             var",
        )
        .before_functions("func")
        .before_types("type")
        .types(
            "any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 \
             int32 int64 rune string uint uint8 uint16 uint32 uint64 uintptr",
        )
        .constants("iota nil")
        .long_raw_string("`", "`")
        .capitals(Capitals::Nothing)
});

pub static JAVA: LazyLock<Grammar> = LazyLock::new(|| {
    with_classes()
        .keywords(
            "abstract assert extends final implements instanceof native new package private \
             protected public static strictfp synchronized throws transient volatile",
        )
        .before_types("interface")
        .modifiers("exports module permits record requires sealed var yield")
        .types("boolean byte char double float int long short void")
});

pub static KOTLIN: LazyLock<Grammar> = LazyLock::new(|| {
    with_classes()
        .keywords("as constructor fun in init is package typealias val var when")
        .before_types("interface object")
        .modifiers(
            "abstract actual annotation by companion const data expect external final infix inline \
             inner internal lateinit open operator out override private protected public reified \
             sealed suspend tailrec value vararg where",
        )
});

pub static SCALA: LazyLock<Grammar> = LazyLock::new(|| {
    with_classes()
        .keywords(
            "abstract export extends final given implicit lazy match new override package private \
             protected sealed then val var with yield",
        )
        .before_functions("def")
        .before_types("object trait type")
        .modifiers("derives extension inline opaque using")
        .string_prefixes("f raw s")
});

pub static SWIFT: LazyLock<Grammar> = LazyLock::new(|| {
    with_classes()
        .keywords(
            "Self as async await defer deinit fallthrough fileprivate guard in init inout internal \
             is let operator private public repeat rethrows self static subscript throws var where",
        )
        .before_functions("func")
        .before_types("associatedtype extension protocol struct typealias")
        .modifiers(
            "actor any convenience final indirect lazy mutating open override required some \
             unowned weak",
        )
        .constants("nil")
        .nesting_comment("/*", "*/")
        .sigil(b'#', Class::Attribute)
        .sigil(b'$', Class::Variable)
});
