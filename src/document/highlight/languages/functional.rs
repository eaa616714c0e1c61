//! Functional languages.

use std::sync::LazyLock;

use crate::document::highlight::Class;
use crate::document::highlight::grammar::{Capitals, Grammar};
use crate::document::highlight::scanner::{Scanner, byte, is_blank, is_hyphenated, is_word, run};

/// Haskell, and the languages that took its syntax.
pub static HASKELL: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .keywords(
            "case class data deriving do else forall foreign if import in infix infixl infixr \
             instance let module newtype of then type where",
        )
        .modifiers("as family hiding interface open qualified record")
        .constants("False True")
        .line_comment("--")
        .nesting_comment("{-", "-}")
        .between("{-#", "#-}", Class::Attribute)
        .string("\"")
        .characters()
        .name_marks("'")
        .capitals(Capitals::Types)
        .without_calls()
        .special(signature)
});

/// Reads the name in `name :: Type`.
fn signature(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    if !byte(rest, 0).is_ascii_lowercase() || !scanner.opens_line() {
        return false;
    }
    let end = run(rest, 0, |byte| byte == b'\'' || is_word(byte));
    let is_signature = byte(rest, run(rest, end, is_blank)) == b':';
    if is_signature {
        scanner.take(end, Class::Function);
    }
    is_signature
}

pub static OCAML: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .keywords(
            "and as assert begin class do done downto else end exception external for fun function \
             functor if in include inherit lazy let match method module mutable new object of open \
             private rec sig struct then to try val virtual when while with",
        )
        .before_types("type")
        .types("array bool bytes char float int list option string unit")
        .constants("false true")
        .nesting_comment("(*", "*)")
        .long_string("\"")
        .characters()
        .sigil(b'\'', Class::Type)
        .name_marks("'")
        .capitals(Capitals::Types)
});

pub static FSHARP: LazyLock<Grammar> = LazyLock::new(|| {
    OCAML
        .clone()
        .keywords(
            "abstract default elif finally inline interface internal member namespace not override \
             public return static use yield",
        )
        .constants("null")
        .line_comment("//")
        .between("[<", ">]", Class::Attribute)
        .capitals(Capitals::TypesAndMethods)
});

/// Common Lisp, Emacs Lisp, Scheme, Racket and Clojure.
pub static LISP: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .constants("false nil true")
        .line_comment(";")
        .nesting_comment("#|", "|#")
        .long_string("\"")
        .sigil(b':', Class::Constant)
        .sigil(b'#', Class::Constant)
        .name_marks("-?!*/<>=+")
        .without_calls()
        .special(head)
});

/// Reads the name that opens a list.
fn head(scanner: &mut Scanner) -> bool {
    const FORMS: &str = "and begin case cond do fn if lambda let let* letrec loop match ns or \
                         progn quote recur require set! setf setq unless when";
    let rest = scanner.rest();
    if !byte(rest, 0).is_ascii_alphabetic() || scanner.before().last() != Some(&b'(') {
        return false;
    }
    let name = &rest[..run(rest, 0, |byte| is_hyphenated(byte) || b"?!*/<>=+.".contains(&byte))];
    let is_form = name.starts_with(b"def") || FORMS.split(' ').any(|form| form.as_bytes() == name);
    scanner.take(name.len(), if is_form { Class::Keyword } else { Class::Function });
    true
}

pub static NIX: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .keywords("assert else if import in inherit let or rec then with")
        .constants("false null true")
        .line_comment("#")
        .block_comment("/*", "*/")
        .long_string("\"")
        .long_raw_string("''", "''")
        .name_marks("-'")
        .special(super::data::assigned)
});
