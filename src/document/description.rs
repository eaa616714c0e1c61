//! Finds the sentence that describes a page to search engines.

use crate::document::tree::{Element, Node};

/// Search engines show no more characters than this.
const LONGEST: usize = 240;

/// The first sentence of the first paragraph of prose.
pub fn first_sentence(root: &Element) -> Option<String> {
    let blocks = root.children.iter().filter_map(Node::as_element);
    let is_prose = |block: &&Element| {
        block.tag == "p"
            && block
                .children
                .iter()
                .any(|child| matches!(child, Node::Text(_)) && !child.is_blank())
    };
    let mut text = blocks.filter(is_prose).find(|block| !opens_with_label(block))?.label();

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

/// Whether a paragraph is an aside such as "**Note:** ...".
fn opens_with_label(paragraph: &Element) -> bool {
    paragraph
        .children
        .first()
        .and_then(Node::as_element)
        .is_some_and(|first| first.tag == "strong" && first.text().ends_with(':'))
}
