//! Finds the sentence that describes a page to search engines.

use std::ops::Range;

use crate::document::markdown::{Parse, is_from_layout};
use crate::document::tree::{Element, Node};

/// Search engines show no more characters than this.
const LONGEST: usize = 240;

/// The first sentence of the first paragraph of prose. The page's own come before its layout's,
/// which other pages share.
pub fn first_sentence(Parse { root, layout, .. }: &Parse) -> Option<String> {
    let own = first_prose(root, layout, &|block| !is_from_layout(block, layout));
    let mut text = own.or_else(|| first_prose(root, layout, &|_| true))?.label();

    let ends_sentence = |&(at, _): &(usize, &str)| {
        text[at + 1..].strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_uppercase))
    };
    if let Some((end, _)) = text.match_indices(['.', '!', '?']).find(ends_sentence) {
        text.truncate(end + 1);
    }
    if let Some((limit, _)) = text.char_indices().nth(LONGEST) {
        text.truncate(text[..limit].rfind(' ').unwrap_or(limit));
        text.push('…');
    }
    Some(text)
}

/// The first such paragraph that `counts`, and that only the layout's elements stand around.
fn first_prose<'e>(
    parent: &'e Element,
    layout: &[Range<usize>],
    counts: &dyn Fn(&Element) -> bool,
) -> Option<&'e Element> {
    let is_words = |child: &Node| matches!(child, Node::Text(_)) && !child.is_blank();
    parent.children.iter().filter_map(Node::as_element).find_map(|block| match &*block.tag {
        "p" => {
            let is_prose = block.children.iter().any(is_words) && !opens_with_label(block);
            (is_prose && counts(block)).then_some(block)
        }
        _ if is_from_layout(block, layout) => first_prose(block, layout, counts),
        _ => None,
    })
}

/// Whether a paragraph is an aside such as "**Note:** ...".
fn opens_with_label(paragraph: &Element) -> bool {
    paragraph
        .children
        .first()
        .and_then(Node::as_element)
        .is_some_and(|first| first.tag == "strong" && first.text().ends_with(':'))
}
