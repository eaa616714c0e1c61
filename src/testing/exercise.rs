//! Runs each parser on arbitrary text, and asserts what must hold whatever the text is.
//!
//! The seeded tests below and the fuzzer in `.ci/fuzz/` both go through here.

use std::path::Path;

use crate::base::glob;
use crate::base::url::{self, Route};
use crate::document::highlight;
use crate::document::markdown::{Dialect, Katex, MathsSyntax};
use crate::write::{search, web};
use crate::{document, read};

/// A parser, and the pieces of syntax that random input for it is made of.
pub struct Parser {
    /// What to call it when fuzzing.
    pub name: &'static str,
    /// Panics if the parser does, or if its result is wrong.
    pub run: fn(&str),
    /// Separated by `·`.
    pub pieces: &'static str,
}

/// Every parser that is trifold's own.
pub const PARSERS: [Parser; 9] = [
    Parser {
        name: "markdown",
        run: markdown,
        pieces: "{:·{: .a #b c=\"d\"}·}·{:toc}·{::comment}·{:/}·{::nomarkdown}·{:a: .b}·{#é}·*[a]: b·\n·\n\n· ·    ·\t·> ·- ·1. ·: ·# ·==·\
                 `·```·```admonish·$·$$·\\\\(·\\\\)·\\·|·|-|·*·[·]·](·)·![·[^a]·[^a]: ·<·>·<div·</div>·<p>·<a id=b>· markdown=1>·<script>·<h1>·&amp;·a·é·\
                 [!tip]-·```a {1-2} linenos title=\"·**·~·窑·：·^·---·http://a.b·www.·a@b.c·:a:·<<·<![CDATA[·<code>·[`a`]",
    },
    Parser {
        name: "directives",
        run: crate::expand::directives::exercise,
        pieces: "{{·}}·{{#include a·{{#rustdoc_include a·{{#playground a·{{#title ·{{#tabs}}·{{#tab name=a}}·{{#endtab}}·{{#endtabs}}·{{#package features}}·\\·:·:1·:b·\"·ANCHOR: b·ANCHOR_END: b·\n· ·> ·é",
    },
    Parser {
        name: "gettext",
        run: crate::expand::gettext::exercise,
        pieces: "msgid \"·msgstr \"·\"·\\·#, fuzzy·\n·\n\n· ·\t·    ·> ·- ·# ·: ·|·|-|·*·`·```·```rust\n·//·/*·[·]·[]·](·)·[a]: b·[^a]·<b>·<div>·<!-- i18n:skip -->·&amp;·a·é",
    },
    Parser {
        name: "summary",
        run: summary,
        pieces: "\n·\n\n·- ·  ·1. ·# ·---·[a]·[·](·(a.md)·()·#·%20·%·../·<·>·`·!·é",
    },
    Parser {
        name: "liquid",
        run: crate::expand::liquid::exercise,
        pieces: "{{·}}·{%·%}·-· ·if·else·endif·for a in ·endfor·(1..3)·assign a = ·capture a·endcapture·raw·include a·a·.·[·]·|·:·,·'·==·slice·split·1·é",
    },
    Parser {
        name: "urls",
        run: urls,
        pieces: "/·/·..·.·a·b.html·index.html·%·%2F·%C3·#·?·:·\\· ·\n·*·**·é·e\u{301}",
    },
    Parser {
        name: "highlight",
        run: highlight::exercise,
        pieces: "\"·'·r#\"·/*·*/·//·#·\\·$·{·}·<·>·:·\n· ·fn·a·0x·é",
    },
    Parser {
        name: "maths",
        run: formulas,
        pieces: "\\def·\\newcommand·\\a·#1·[1]·{·}·^·_·\\frac·\\left(·\\right)·\\begin{matrix}·\\end{matrix}·&·\\\\·\\text·\\char·\\begin{alignat}{1}·\\end{alignat}·\\begin{array}{c|}·\\end{array}·\\·%·\n· ·x·é",
    },
    Parser {
        name: "files",
        run: files,
        pieces: "\"·'·,·\n·url(·)·@import ·/*·*/·//·\\·{·}·#{·@for·<a href=·<img srcset=·<style>·>·/a·aB·_·::·+·é·窑",
    },
];

/// In every dialect, a body can be filled, and its links and headings lie within their texts.
fn markdown(text: &str) {
    let is_even = text.len().is_multiple_of(2);
    let kramdown = Dialect { markdown_in_html: is_even, ..Dialect::kramdown() };
    let (maths, katex) = (MathsSyntax::MathJax, is_even.then(Katex::default));
    let book = Dialect { callout_fences: true, maths, katex, ..Dialect::mdbook() };
    for dialect in [Dialect::default(), kramdown, book] {
        let (facts, document) = document::from_markdown(text, &dialect);
        let mut html = String::new();
        document.body.fill(0..document.body.len(), &mut html, |_, _| {});
        assert_eq!(html.len(), document.body.len());
        assert!(facts.headings.is_sorted_by(|a, b| a.range.end <= b.range.start));
        assert!(
            facts.headings.iter().all(|heading| document.text.get(heading.range.clone()).is_some()
                && facts.has_id(&heading.id))
        );
    }
}

/// The small readers: of CSV, of Sass, of the URLs in CSS and HTML, and of words for search.
fn files(text: &str) {
    _ = read::exercise_records(text, ',', Path::new("a.csv"));
    web::exercise(text);
    search::split_words(text, |word, _| assert!(!word.is_empty() && str::from_utf8(word).is_ok()));
}

/// Each paragraph is a formula of one page.
fn formulas(text: &str) {
    let page: String = text.split("\n\n").map(|tex| format!("```math\n{tex}\n```\n")).collect();
    crate::document::from_markdown(&page, &Dialect::default());
}

fn summary(text: &str) {
    read::exercise_summary(text, Path::new("SUMMARY.md"), &mut Vec::new());
}

/// Two lines are two permalinks. Neither leaves the site, and a link from one leads to the other.
fn urls(text: &str) {
    let (first, second) = text.split_once('\n').unwrap_or((text, ""));
    glob::matches(first, second);
    let (Some(from), Some(to)) = (Route::from_permalink(first), Route::from_permalink(second))
    else {
        return;
    };
    assert!(to.file.split('/').all(|name| !matches!(name, "" | "." | "..")), "{to:?}");
    for path in [&to.path, &to.file] {
        let mut link = String::new();
        url::push_relative(&mut link, &from.file, path);
        assert!(!url::is_external(&link) && url::split(&link).path == link, "{link}");
        assert_eq!(
            url::join(url::folder(&from.file), &url::decode(&link)).as_ref(),
            Some(path),
            "{link}"
        );
    }
}

#[test]
fn random_input_breaks_no_parser() {
    for Parser { name, run, pieces } in PARSERS {
        let pieces: Vec<_> = pieces.split('·').collect();
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let text: String =
                (0..rng.usize(..24)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            assert!(std::panic::catch_unwind(|| run(&text)).is_ok(), "{name} fails on {text:?}");
        }
    }
}
