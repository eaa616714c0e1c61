//! Runs each parser on arbitrary text, and asserts what must hold whatever the text is.
//!
//! The seeded tests below and the fuzzer in `.ci/fuzz/` both go through here.

use super::properties::{addresses, files, pages, records, settings};
use crate::document::highlight;
use crate::expand::{directives, gettext, liquid};
use crate::rustdoc;
use crate::write::book;

/// A parser, and the pieces of syntax that random input for it is made of.
pub struct Parser {
    /// What to call it when fuzzing.
    pub name: &'static str,
    /// Panics if the parser does, or if its result is wrong.
    pub run: fn(&str),
    /// Separated by `·`.
    pub pieces: &'static str,
}

/// Every parser that is trifold's own. Small ones share an entry, which is fuzzed as one.
pub const PARSERS: [Parser; 13] = [
    Parser {
        name: "markdown",
        run: pages::markdown,
        pieces: "{:·{: .a #b c=\"d\"}·}·{:toc}·{:footnotes}·{::comment}·{:/}·{::nomarkdown}·{:a: .b}·{#é}·*[a]: b·\n·\n\n· ·    ·\t·> ·- ·1. ·: ·# ·==·\
                 `·```·```admonish·$·$$·\\\\(·\\\\)·\\·|·|-|·*·[·]·](·)·![·[^a]·[^a]: ·<·>·<div·</div>·<p>·<a id=b>· markdown=1>·<script>·<h1>·&amp;·a·é·\
                 [!tip]-·```a {1-2} linenos title=\"·**·~·窑·：·^·---·http://a.b·www.·a@b.c·:a:·<<·<![CDATA[·<code>·[`a`]·\
                 <Listing caption=\"·<div data-tf-tabs>·<div data-tf-tab=a>·<i class=fa-eye>·```console\n$ ·1) ·\\begin{align}·\\end{align}",
    },
    Parser {
        name: "code",
        run: |text| {
            pages::fence(text);
            highlight::exercise(text);
        },
        pieces: "\n·\t·\r· · · ·é·窑·\"·'·r#\"·`·```·\\·/·*·/*·*/·//·#·# ·$·@·<·>·<<·(·)·[·]·{·}·{{·{%·%}·-·--·:·;·=·!·&·|·.·,·%·\
                 r·b·x·A·1·0x·fn·md·<a·<script>·</·<!--·---·EOF·rust·title=·hl_lines=·linenos·hidelines=·1-2",
    },
    Parser {
        name: "maths",
        run: pages::formulas,
        pieces: "\\def·\\newcommand·\\a·\\first·#1·[1]·{·}·^·_·'·\\frac·\\sqrt·\\left(·\\right)·\\begin{matrix}·\\end{matrix}·&·\\\\·[-1em]·\\text·\\char·\
                 \\begin{alignat}{1}·\\end{alignat}·\\begin{array}{c|}·\\end{array}·\\tag·\\label·\\eqref·\\not·\\hat·\\color{red}·\\arraystretch·\\·%·\n· ·x·+·é",
    },
    Parser {
        name: "directives",
        run: directives::exercise,
        pieces: "{{·}}·{{#include a·{{#rustdoc_include a·{{#playground a·{{#title ·{{#tabs}}·{{#tab name=a}}·{{#endtab}}·{{#endtabs}}·{{#package features}}·\\·:·:1·:b·\"·`·ANCHOR: b·ANCHOR_END: b·\n· ·> ·é",
    },
    Parser {
        name: "gettext",
        run: gettext::exercise,
        pieces: "msgid \"·msgstr \"·\"·\\·#, fuzzy·#: SUMMARY.md·\n·\n\n· ·\t·    ·> ·- ·# ·: ·|·|-|·*·`·```·```rust\n·//·/*·[·]·[]·](·)·[a]: b·[^a]·<b>·<div>·<!-- i18n:skip -->·&amp;·a·é",
    },
    Parser {
        name: "liquid",
        run: liquid::exercise,
        pieces: "{{ · }}·{% · %}·{%- · -%}·{{-·}·if ·unless ·elsif ·else·endif·for a in ·endfor·tablerow a in ·endtablerow·case ·when ·endcase·\
                 assign a = ·capture a·endcapture·raw·endraw·comment·endcomment·cycle ·break·continue·include a· b=·link ·highlight ·endhighlight·\
                 figure ·endfigure·liquid\n·pots·page·content·a·.·..·[·]·(·)·|·:·,·'·\"·\\·-·0·3·-1·1.5·9223372036854775807·é·\n·== · and · contains ·\
                 \x20limit:· offset:· cols:·forloop·empty·blank·slice·split·\n== a\n·2031-03-04· 15:06· pm· +0100·March ",
    },
    Parser {
        name: "addresses",
        run: addresses::all,
        pieces: "/·/·..·.·a·b.html·index.html·%·%2F·%C3·#·?·:·\\· ·\n·\n·*·**·[·]·!·{·,·}·-·é·e\u{301}·@·git@·https://·github.com·/a/b/tree/·.git·\
                 ::·<·>·()·fn@·`·kiln/latest/kiln/·aux·zh_TW·bytes=·0·1·18446744073709551615",
    },
    Parser {
        name: "files",
        run: files::all,
        pieces: "\"·'·,·;·\t·sep=·\n·\n· ·url(·)·@import ·/*·*/·//·\\·{·}·#{·!·@for·<a href=·<img srcset=·<style>·>·/a·aB·_·::·+·é·窑·\
                 ---\n·+++\n·a: ·a = 1·&a ·*a·- ·  ·1. ·# ·[a]·[·](·(a.md)·()·#·%20·../·`·de\n·listing\n·results_few\n·{count}·{number}·[build-dependencies]·__·1e999·null·macros: {",
    },
    Parser {
        name: "records",
        run: records::all,
        pieces: "\n·\n·\n\n· ·\0·\u{1}·/·..·%2F·%·a·é·\"·0 0 0 0 ·ff·_site/·commit ·refs/tags/a·grafted·[features]\n·# ·a = []·\
                 \n---- guide_examples::in_a_md_line_1 ·a.md:·3:1·--> ·3 |·panicked at ·\
                 {\"items\":[·{\"sections\":[·{\"Chapter\":{·\"sub_items\":[·\"Separator\"·]}·}}·,",
    },
    Parser {
        name: "rustdoc",
        run: rustdoc::exercise,
        pieces: " id=\"method.·top-doc·<div class=\"docblock\"><p>·</p>·&amp;·<li><a ·href=\"· title=\"·\"·>link ·7·</a>·\n· ·\\·:·#·a·é",
    },
    Parser {
        name: "grammars",
        run: highlight::exercise_grammar,
        pieces: "contexts:\n  main:\n·contexts:\n  main:\n    - match: a\n·  b:\n·  prototype:\n·variables:\n·  v: ·{{v}}·    - match: '·'\n·''\n·    - include: ·\
                 \x20     push: ·      set: ·      embed: ·      escape: ·      pop: true\n·      scope: string\n·      captures: {1: comment}\n·\
                 main\n·b\n·scope:source.own\n·(·)·(?=·*·\\1·$·a·é",
    },
    Parser {
        name: "pictures",
        run: book::exercise,
        pieces: "<svg xmlns='http://www.w3.org/2000/svg'·>·>·/>·<svg·</svg>·<g·</g>·<style>·</style>·<!--·-->·<![CDATA[·]]>· id='·'· font-family='serif'·\
                 \x20style='·font:·12px ·Times·,·;·&quot;·=·<image href='data:image/png;base64,·iVBORw0KGgo·.a·img·{·}·width:·/*·*/·@media ·é",
    },
    Parser {
        name: "settings",
        run: settings::site,
        pieces: "== trifold.toml\n·== book.toml\n[book]\nsrc = '.'\n·== SUMMARY.md\n·== _config.yml\n·== _book.yml\n·== .gitignore\n·== a.md\n·\
                 == _posts/2031-03-04-a.md\n---\n·== _layouts/default.html\n·\n·---\n·- [A](a.md)\n·- [B](b.md)\n·title = 'é'\n·exclude = ['*']\n·\
                 [output.html]\n·[preprocessor.a]\n·permalink: /:year/:title·timezone: Asia/Tokyo\n·parent: Kiln\n·draft: true\n·parts:\n·  - ·*.md·!·{{ content }}",
    },
];

#[test]
fn random_input_breaks_no_parser() {
    for Parser { name, run, pieces } in PARSERS {
        let pieces: Vec<_> = pieces.split('·').collect();
        let mut rng = fastrand::Rng::with_seed(1);
        // Each round of these two goes to the disk.
        let rounds = if matches!(name, "records" | "settings") { 300 } else { 3000 };
        for _ in 0..rounds {
            let text: String =
                (0..rng.usize(..32)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            assert!(std::panic::catch_unwind(|| run(&text)).is_ok(), "{name} fails on {text:?}");
        }
    }
}
