use super::*;
use crate::document::tree::{Attributes, Code, Maths};

/// Options choose the dialect: a plain folder's by default, `kramdown` or `book`, and then single
/// switches.
fn dialect(options: &str) -> Dialect {
    let pair = |left: &str, right: &str| Delimiters { left: left.into(), right: right.into() };
    let mut dialect = Dialect::default();
    for option in options.split_whitespace() {
        match option {
            "kramdown" => dialect = Dialect::kramdown(),
            "book" => dialect = Dialect::mdbook(),
            "old-ids" => dialect.ids = Ids::OldMdBook,
            "ascii-ids" => dialect.ids = Ids::Kramdown,
            "smart" => dialect.smart_punctuation = true,
            "katex" => dialect.katex = Some(Katex::default()),
            "katex-brackets" => {
                dialect.katex =
                    Some(Katex { block: pair(r"\[", r"\]"), inline: pair(r"\(", r"\)") })
            }
            "markdown-in-html" => dialect.markdown_in_html = true,
            "hard-wrap" => dialect.hard_wrap = true,
            "mathjax" => dialect.maths = MathsSyntax::MathJax,
            "script" => dialect.maths = MathsSyntax::KramdownAndScript { has_single_dollars: true },
            "plugins" => {
                (dialect.callout_fences, dialect.toc_comments) = (Some(Default::default()), true)
            }
            other => panic!("unknown option {other}"),
        }
    }
    dialect
}

/// Shows what plain HTML leaves out: formulas as `⟦..⟧`, and hidden lines behind a `~`.
struct Shown(String);

impl WriteHtml for Shown {
    fn out(&mut self) -> &mut String {
        &mut self.0
    }

    fn maths(&mut self, maths: &Maths) {
        self.text(&if maths.display {
            format!("⟦⟦{}⟧⟧", maths.tex)
        } else {
            format!("⟦{}⟧", maths.tex)
        });
    }

    fn reference(&mut self, Reference { label, opener, text, closer, .. }: Reference) {
        self.text(&format!("⟨{label}: {opener}"));
        self.nodes(text);
        self.text(&format!("{closer}⟩"));
    }

    fn code(&mut self, code: &Code) {
        let mark = |(index, line)| {
            format!("{}{line}\n", if code.hidden.contains(&index) { "~" } else { "" })
        };
        self.0.code(&Code {
            text: code.text.lines().enumerate().map(mark).collect(),
            ..code.clone()
        });
    }
}

fn check(spec: &str) {
    crate::testing::spec::check(spec, |options, text| {
        let Parse { root, problems, .. } = parse(text, &dialect(options));
        let mut shown = Shown(String::new());
        shown.nodes(&root.children);
        let lines = shown.0.lines().filter(|line| !line.trim().is_empty()).map(String::from);
        lines
            .chain(problems.iter().map(|problem| format!("! {}", problem.message)))
            .collect::<Vec<_>>()
            .join("\n")
    });
}

#[test]
fn markdown_specification() {
    check(include_str!("../../../tests/spec/markdown.txt"));
}

#[test]
fn kramdown_specification() {
    check(include_str!("../../../tests/spec/kramdown.txt"));
}

#[test]
fn the_first_heading_is_found_without_the_rest() {
    let heading = |text| first_heading(text, &Dialect::default());
    assert_eq!(heading("\n<!-- a\nb -->\n# The `kiln` {#k}\ntext").as_deref(), Some("The kiln"));
    assert_eq!(heading("Glaze\n=====\ntext").as_deref(), Some("Glaze"));
    assert_eq!(heading("text\n\n# Late"), None);
    let banner = "<p><img src=a.png></p>\n<h1 align=\"center\">\n  Cones\n</h1>\n\ntext";
    assert_eq!(heading(banner).as_deref(), Some("Cones"));
    assert_eq!(heading("<div>\n\n![](a.png)\n\n# Cones\n\n</div>").as_deref(), Some("Cones"));
    assert_eq!(heading("<p>text</p>\n<h1>Late</h1>"), None);
}

#[test]
fn endless_attribute_lists_stop_adding_to_their_block() {
    let lists: String = (0..1000).map(|n| format!("{{: a{n}=1}}\n")).collect();
    let page = parse(&format!("text\n{lists}"), &Dialect::default());
    let paragraph = page.root.children[0].as_element().unwrap();
    assert_eq!(paragraph.attributes.iter().count(), Attributes::MOST);
}

#[test]
fn no_insertion_shows_in_the_label_of_an_undefined_reference() {
    let text = "- <div\n[ab][ markdown=\"block\">\n]";
    for markdown_in_html in [false, true] {
        let dialect = Dialect { markdown_in_html, ..Dialect::kramdown() };
        let shown = crate::document::from_markdown(text, &dialect).1.text;
        assert!(shown.contains("[ab][") && !shown.contains('?'), "{shown}");
    }
}
