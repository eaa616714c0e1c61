//! The languages that have lexers of ours, and the names that authors give them.

mod basic;
mod braces;
mod css;
mod data;
mod diff;
mod functional;
mod html;
mod markdown;
mod rust;
mod scripts;
mod shell;
mod tools;
mod yaml;

use std::sync::LazyLock;

use super::scanner::Lexer;

/// Each lexer, after its names in lower case.
pub const ALL: &[(&str, Lexer)] = &[
    ("ada", |code| basic::ADA.lex(code)),
    ("asm assembly gas nasm s x86 x86asm armasm riscv", |code| tools::ASSEMBLY.lex(code)),
    ("bash sh shell zsh ksh shellscript shell-script", shell::script),
    ("bat batch cmd dos", |code| tools::BATCH.lex(code)),
    ("c h", |code| braces::C.lex(code)),
    ("console shell-session shellsession sh-session terminal", shell::session),
    ("cpp c++ cc cxx hpp cuda arduino", |code| braces::CPP.lex(code)),
    ("csharp c# cs", |code| braces::CSHARP.lex(code)),
    ("css scss less postcss", css::sheet),
    ("d dlang", |code| braces::D.lex(code)),
    ("dart", |code| braces::DART.lex(code)),
    ("diff patch udiff", diff::patch),
    ("dockerfile docker containerfile", |code| tools::DOCKERFILE.lex(code)),
    ("ebnf bnf abnf", |code| tools::EBNF.lex(code)),
    ("fsharp f# fs", |code| functional::FSHARP.lex(code)),
    ("go golang", |code| braces::GO.lex(code)),
    ("haskell hs agda elm idris purescript", |code| functional::HASKELL.lex(code)),
    ("html htm xhtml vue svelte", html::page),
    ("ini cfg dosini editorconfig gitconfig properties env dotenv systemd", data::ini),
    ("java", |code| braces::JAVA.lex(code)),
    ("javascript js cjs mjs jsx node", |code| scripts::JAVASCRIPT.lex(code)),
    ("json json5 jsonc jsonl ndjson geojson", |code| data::JSON.lex(code)),
    ("kotlin kt kts", |code| braces::KOTLIN.lex(code)),
    ("liquid django handlebars hbs j2 jinja jinja2 mustache njk nunjucks tera twig", html::page),
    ("lisp cl clj clojure el elisp emacs-lisp racket scheme scm", |code| {
        functional::LISP.lex(code)
    }),
    ("llvm llvm-ir ll", |code| tools::LLVM.lex(code)),
    ("lua luau", |code| scripts::LUA.lex(code)),
    ("make makefile mk", |code| tools::MAKE.lex(code)),
    ("markdown md mdx", markdown::page),
    ("nix", |code| functional::NIX.lex(code)),
    ("ocaml ml", |code| functional::OCAML.lex(code)),
    ("perl pl", |code| scripts::PERL.lex(code)),
    ("php", |code| scripts::PHP.lex(code)),
    ("powershell posh ps ps1 pwsh", |code| tools::POWERSHELL.lex(code)),
    ("python py py3 python3 pycon bazel starlark", |code| scripts::PYTHON.lex(code)),
    ("ruby rb gemfile", |code| scripts::RUBY.lex(code)),
    ("rust rs mir ron", |code| rust::RUST.lex(code)),
    ("scala sbt", |code| braces::SCALA.lex(code)),
    ("sql mysql plsql postgres postgresql psql sqlite tsql", |code| data::SQL.lex(code)),
    ("swift", |code| braces::SWIFT.lex(code)),
    ("toml cargo", |code| data::TOML.lex(code)),
    ("typescript ts tsx", |code| scripts::TYPESCRIPT.lex(code)),
    ("vb vb.net vb6 vba vbnet vbs vbscript basic tb twinbasic", |code| basic::BASIC.lex(code)),
    ("xml plist rss svg xaml xsd xsl xslt", html::xml),
    ("yaml yml", yaml::stream),
];

/// The lexer for a name in lower case.
pub fn find(name: &str) -> Option<Lexer> {
    static BY_NAME: LazyLock<foldhash::HashMap<&str, Lexer>> = LazyLock::new(|| {
        ALL.iter().flat_map(|&(names, lex)| names.split(' ').map(move |name| (name, lex))).collect()
    });
    BY_NAME.get(name).copied()
}
