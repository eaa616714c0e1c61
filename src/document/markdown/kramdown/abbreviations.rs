//! Explains abbreviations wherever the prose of a finished tree has them.

use foldhash::HashMap;

use crate::document::markdown::allowance::Allowance;
use crate::document::markdown::{reference, tags};
use crate::document::tree::{Element, Node};

/// Wraps each defined abbreviation in `<abbr>`, where it stands as whole words.
pub fn abbreviate(root: &mut Element, definitions: &[(String, String)], allowance: &Allowance) {
    /// More abbreviations than this that begin with one word would make each word costly.
    const MOST_PER_WORD: usize = 32;

    let mut by_first_word = HashMap::<_, Vec<_>>::default();
    for definition in definitions.iter().filter(|(name, _)| !name.is_empty()) {
        let alike = by_first_word.entry(first_word(&definition.0)).or_default();
        alike.push(definition);
        alike.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        alike.truncate(MOST_PER_WORD);
    }
    if by_first_word.is_empty() {
        return;
    }
    visit_prose(root, &mut |parent| {
        for child in std::mem::take(&mut parent.children) {
            let Node::Text(text) = child else {
                parent.children.push(child);
                continue;
            };
            let (mut start, mut at) = (0, 0);
            while at < text.len() {
                let word = first_word(&text[at..]);
                let stands_here = |name: &str| {
                    text[at..]
                        .strip_prefix(name)
                        .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
                };
                match by_first_word
                    .get(word)
                    .and_then(|alike| alike.iter().find(|(name, _)| stands_here(name)))
                    .filter(|(_, title)| allowance.grants(size_of::<Element>() + title.len()))
                {
                    Some((name, title)) => {
                        let abbreviation = Element::new("abbr", parent.offset)
                            .with("title", title)
                            .holding([name.as_str().into()]);
                        parent.children.extend([text[start..at].into(), abbreviation.into()]);
                        at += name.len();
                        start = at;
                    }
                    None => at += word.len(),
                }
            }
            parent.children.push(text[start..].into());
        }
    });
}

/// The letters and digits that `text` starts with, or else its first character.
fn first_word(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len());
    &text[..text.ceil_char_boundary(end.max(1))]
}

/// Calls `visit` on each element whose text is prose, the innermost first.
fn visit_prose(element: &mut Element, visit: &mut impl FnMut(&mut Element)) {
    if tags::is_literal(&element.tag) || matches!(&*element.tag, "abbr" | reference::TAG) {
        return;
    }
    for child in element.children.iter_mut().filter_map(Node::as_element_mut) {
        visit_prose(child, visit);
    }
    visit(element);
}
