//! The properties of Markdown and of formulas.

use crate::base::limits;
use crate::document::markdown::{self, Dialect, Katex, MathsSyntax, Reference, source};
use crate::document::maths::{Definitions, Formulas, mathml};
use crate::document::tree::{Element, Maths, Node};
use crate::document::{self, Document, Facts};

/// In every dialect, the tree is sound and its facts agree with its document.
pub fn markdown(text: &str) {
    let is_even = text.len().is_multiple_of(2);
    let plain = Dialect { api_links: is_even, ..Dialect::default() };
    let script = MathsSyntax::KramdownAndScript { has_single_dollars: true };
    let maths = if text.len().is_multiple_of(3) { script } else { MathsSyntax::Kramdown };
    let kramdown = Dialect { markdown_in_html: is_even, maths, ..Dialect::kramdown() };
    let (maths, katex) = (MathsSyntax::MathJax, is_even.then(Katex::default));
    let book =
        Dialect { callout_fences: Some(Default::default()), maths, katex, ..Dialect::mdbook() };
    for dialect in [plain, kramdown, book] {
        check_tree(&markdown::parse(text, &dialect).root, 0);
        let (facts, document) = document::from_markdown(text, &dialect);
        check_facts(&facts, &document);
        // These are what is inserted to steer pulldown-cmark. Only an entity could also give them.
        for mark in ['%', '?', '\\'].into_iter().filter(|&mark| !text.contains([mark, '&'])) {
            assert!(!document.text.contains(mark), "{:?}", document.text);
        }
        let heading = markdown::first_heading(text, &dialect);
        assert!(heading.is_none_or(|heading| !heading.is_empty() && !heading.contains('\n')));
    }
    check_tree(&markdown::parse_html(text).root, 0);
}

/// Code in a fence comes out as it went in, whatever stands after the fence on its first line.
pub fn fence(text: &str) {
    let (info, code) = super::two(text);
    // Each of these has a meaning of its own at the start of a fence, or is no character of a page.
    if info.starts_with(['`', '~']) || text.contains(['\r', '\0']) {
        return;
    }
    let page = markdown::parse(&source::fenced(info, code), &Dialect::mdbook());
    let [Node::Code(block)] = &page.root.children[..] else { panic!("{:?}", page.root) };
    assert_eq!(*block.source.as_ref().unwrap_or(&block.text), format!("{code}\n"));
}

fn check_tree(element: &Element, depth: usize) {
    assert!(depth <= 2 * limits::NESTING);
    // The parser's own tags are those that have a space.
    assert!(!element.tag.contains(' ') || Reference::of(element).is_some(), "{}", element.tag);
    for child in &element.children {
        if let Node::Code(code) = child {
            for lines in [&code.hidden, &code.marks.highlighted] {
                assert!(lines.is_sorted_by(|a, b| a < b));
                assert!(lines.last().is_none_or(|&last| last < code.text.lines().count()));
            }
        }
        child.parts().for_each(|inner| check_tree(inner, depth + 1));
    }
}

fn check_facts(facts: &Facts, document: &Document) {
    let (mut html, mut links) = (String::new(), Vec::new());
    document.body.fill(0..document.body.len(), &mut html, |hole, _| {
        if let document::Hole::Link(index) = hole {
            links.push(index);
        }
    });
    assert_eq!(html.len(), document.body.len());
    assert!(links.into_iter().eq(0..facts.links.len()));
    assert!(facts.headings.is_sorted_by(|a, b| a.range.end <= b.range.start));
    for heading in &facts.headings {
        assert!(document.text.get(heading.range.clone()).is_some() && facts.has_id(&heading.id));
        assert!(html[heading.element.clone()].starts_with("<h"));
    }
}

/// Each paragraph is a formula of one page. It gives sound MathML, or a message of one line.
pub fn formulas(text: &str) {
    let formula =
        |(tex, offset): (&str, usize)| Maths { tex: tex.into(), display: offset % 2 == 0, offset };
    let sources: Vec<_> = text.split("\n\n").zip(0..).map(formula).collect();
    let root = Element::new("p", 0).holding(sources.iter().cloned().map(Node::Maths));
    let mut definitions = Definitions::default();
    definitions.define(r"\first", &sources[0].tex);
    let mut formulas = Formulas::new(&root, &definitions);
    for maths in &sources {
        match formulas.take(maths) {
            Ok(formula) => {
                let mut html = String::new();
                (if maths.display { mathml::display } else { mathml::inline })(&formula, &mut html);
                check_mathml(&html);
            }
            Err(message) => assert!(!message.is_empty() && !message.contains('\n'), "{message:?}"),
        }
    }
}

/// Its tags pair up, its lengths are numbers, and each element has as many children as it takes.
fn check_mathml(html: &str) {
    let mut open = vec![("", 0)];
    for piece in html.split('<').skip(1) {
        let (tag, _) = piece.split_once('>').expect("a whole tag");
        // A colour may have any name.
        let has_colour = tag.contains("mathcolor") || tag.contains("background");
        assert!(has_colour || !tag.contains("NaN") && !tag.contains("inf"), "{tag}");
        let Some(ended) = tag.strip_prefix('/') else {
            open.last_mut().expect("a parent").1 += 1;
            let name = tag.split(' ').next().filter(|name| !matches!(*name, "br" | "wbr"));
            open.extend(name.map(|name| (name, 0)));
            continue;
        };
        let (name, children) = open.pop().expect("a start tag");
        let expected = match name {
            "mi" | "mn" | "mo" | "mspace" | "mtext" => 0,
            "mfrac" | "mover" | "mroot" | "msub" | "msup" | "munder" => 2,
            "msubsup" | "munderover" => 3,
            _ => children,
        };
        assert_eq!((name, children), (ended, expected), "{html}");
    }
    assert_eq!(open.len(), 1, "{html}");
}
