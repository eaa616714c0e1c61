//! The languages of build tools, of Windows' shells, of machines and of grammars.

use std::sync::LazyLock;

use crate::document::highlight::Class;
use crate::document::highlight::grammar::Grammar;
use crate::document::highlight::scanner::{Scanner, byte, is_blank, is_hyphenated, is_word, run};

pub static DOCKERFILE: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .keywords(
            "ADD ARG AS CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL MAINTAINER ONBUILD \
             RUN SHELL STOPSIGNAL USER VOLUME WORKDIR",
        )
        .line_comment("#")
        .string("\"")
        .string("'")
        .between("${", "}", Class::Variable)
        .sigil(b'$', Class::Variable)
        .name_marks("-.:/")
        .without_calls()
});

pub static MAKE: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .keywords("define else endef endif export ifdef ifeq ifndef ifneq include override")
        .line_comment("#")
        .string("\"")
        .between("$(", ")", Class::Variable)
        .between("${", "}", Class::Variable)
        .name_marks("-./")
        .without_calls()
        .special(make)
});

/// Reads a target, a variable that is being set, or an automatic variable.
fn make(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    let (length, class) = if let [b'$', b'@' | b'<' | b'^' | b'?' | b'*', ..] = rest {
        (2, Class::Variable)
    } else if matches!(scanner.before(), [] | [.., b'\n']) {
        let end = run(rest, 0, |byte| is_hyphenated(byte) || b"./%".contains(&byte));
        match rest[run(rest, end, is_blank)..] {
            [b'=', ..] | [b':' | b'?' | b'+', b'=', ..] => (end, Class::Variable),
            [b':', ..] => (end, Class::Function),
            _ => return false,
        }
    } else {
        return false;
    };
    scanner.take(length, class);
    length > 0
}

pub static POWERSHELL: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .ignore_case()
        .keywords(
            "begin break catch class continue do else elseif end exit finally for foreach if in \
             param process return switch throw trap try until using while",
        )
        .before_functions("filter function")
        .line_comment("#")
        .block_comment("<#", "#>")
        .between("\"", "\"", Class::String)
        .between("'", "'", Class::String)
        .long_raw_string("@\"", "\"@")
        .long_raw_string("@'", "'@")
        .sigil(b'$', Class::Variable)
        .name_marks("-:")
        .special(powershell)
});

/// Reads a `Verb-Noun` or an `-Option`.
fn powershell(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    let class = match rest {
        [b'A'..=b'Z', ..] if byte(rest, run(rest, 0, is_word)) == b'-' => Class::Function,
        [b'-', b'-' | b'a'..=b'z' | b'A'..=b'Z', ..] => Class::Attribute,
        _ => return false,
    };
    scanner.take(run(rest, 0, is_hyphenated), class);
    true
}

pub static BATCH: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .ignore_case()
        .keywords(
            "call cd defined do echo else endlocal errorlevel exist exit for goto if in not pause \
             popd pushd set setlocal shift start",
        )
        .line_comment("::")
        .between("\"", "\"", Class::String)
        .name_marks("-.:\\")
        .without_calls()
        .special(batch)
});

fn batch(scanner: &mut Scanner) -> bool {
    let rest = scanner.rest();
    match rest {
        [b'R' | b'r', b'E' | b'e', b'M' | b'm', b' ', ..] if scanner.opens_line() => {
            scanner.take(scanner.line().len(), Class::Comment);
        }
        [b'%', ..] => {
            let end = run(rest, run(rest, 1, |byte| b"%~".contains(&byte)), is_word);
            scanner.take(end + usize::from(byte(rest, end) == b'%'), Class::Variable);
        }
        _ => return false,
    }
    true
}

/// What assemblers share, whatever their processor.
pub static ASSEMBLY: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .ignore_case()
        .types("byte dword ptr qword word xmmword ymmword")
        .line_comment(";")
        .line_comment("# ")
        .line_comment("//")
        .block_comment("/*", "*/")
        .string("\"")
        .characters()
        .sigil(b'%', Class::Variable)
        .sigil(b'$', Class::Constant)
        .sigil(b'#', Class::Constant)
        .name_marks(".$@")
        .without_calls()
        .special(instruction)
});

/// Reads the label, the directive or the instruction that opens a line.
fn instruction(scanner: &mut Scanner) -> bool {
    if !scanner.opens_line() && !scanner.before().ends_with(b": ") {
        return false;
    }
    let rest = scanner.rest();
    let end = run(rest, 0, |byte| is_word(byte) || b".$@:".contains(&byte));
    let class = match rest[..end] {
        [.., b':'] => Class::Function,
        [b'.', ..] => Class::Attribute,
        _ => Class::Keyword,
    };
    scanner.take(end, class);
    end > 0
}

pub static LLVM: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .keywords(
            "add align alloca and ashr attributes bitcast br call constant declare define \
             extractvalue fadd fcmp fdiv fmul fsub getelementptr global icmp inbounds insertvalue \
             internal inttoptr invoke landingpad load lshr mul nsw nuw or phi private ptrtoint \
             resume ret sdiv select sext shl srem store sub switch tail to trunc type udiv \
             unnamed_addr unreachable urem xor zext",
        )
        .types("double float half i1 i8 i16 i32 i64 i128 label metadata ptr void")
        .constants("false null poison true undef zeroinitializer")
        .string_prefixes("c")
        .line_comment(";")
        .string("\"")
        .sigil(b'%', Class::Variable)
        .sigil(b'@', Class::Function)
        .sigil(b'!', Class::Attribute)
        .sigil(b'#', Class::Attribute)
        .name_marks(".$")
        .without_calls()
});

pub static EBNF: LazyLock<Grammar> = LazyLock::new(|| {
    Grammar::default()
        .block_comment("(*", "*)")
        .block_comment("/*", "*/")
        .line_comment("//")
        .between("\"", "\"", Class::String)
        .between("'", "'", Class::String)
        .name_marks("-")
        .without_calls()
        .special(rule)
});

/// Reads the name that a rule defines.
fn rule(scanner: &mut Scanner) -> bool {
    if !scanner.opens_line() {
        return false;
    }
    let rest = scanner.rest();
    let end = run(rest, 0, |byte| is_hyphenated(byte) || b"<>".contains(&byte));
    let is_rule = end > 0 && b":=".contains(&byte(rest, run(rest, end, is_blank)));
    if is_rule {
        scanner.take(end, Class::Function);
    }
    is_rule
}
