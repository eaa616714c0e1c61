//! Gives each heading an id, and makes sure that no id is repeated.

use foldhash::HashMap;
use unicode_normalization::char::is_combining_mark;

use super::Ids;
use crate::base::diagnostic::Problem;
use crate::base::url;
use crate::document::tree::{Element, Node};

/// The attribute that holds what to make an element's id from, if not its text.
pub const STEM: &str = "id stem";

/// The attribute that lists, one to a line, the tags that a heading shows as text. Other tools
/// drop the `<T>` of `Vec<T>`, so links to the heading do not have it.
pub const SHOWN_TAGS: &str = "shown tags";

/// The id for a heading with this text, if no other has it yet.
pub fn heading_id(text: &str, ids: Ids) -> String {
    let text = url::composed(text);
    let id: String = match ids {
        Ids::GitHub => text.to_lowercase().chars().filter_map(kept_by_github).collect(),
        Ids::Kramdown => {
            let text = text.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
            let ascii = text.chars().filter(|&c| c.is_ascii() && c != '_');
            ascii.map(|c| c.to_ascii_lowercase()).filter_map(kept_by_github).collect()
        }
        Ids::MdBook => text.trim().to_lowercase().chars().filter_map(kept_by_mdbook).collect(),
        Ids::OldMdBook => {
            let text = text.replace(['<', '>', '&'], "").to_ascii_lowercase();
            text.trim().trim_start_matches('#').trim().chars().filter_map(kept_by_mdbook).collect()
        }
    };
    if id.is_empty() { "section".into() } else { id }
}

fn kept_by_github(c: char) -> Option<char> {
    match c {
        'a'..='z' | '0'..='9' | '-' | '_' => Some(c),
        ' ' | '\t' => Some('-'),
        // Fractions, and raised, lowered and circled numbers, are not digits.
        '²' | '³' | '¹' | '¼'..='¾' | '⁰' | '⁴'..='₉' | '⅐'..='⅟' | '①'..='⒛' => {
            None
        }
        _ => (c.is_alphanumeric() || is_combining_mark(c)).then_some(c),
    }
}

fn kept_by_mdbook(c: char) -> Option<char> {
    match c {
        'a'..='z' | '0'..='9' | '-' | '_' => Some(c),
        _ if c.is_whitespace() => Some('-'),
        _ => c.is_alphanumeric().then_some(c),
    }
}

/// Fills in every empty id. Those that the author wrote are served first.
pub fn assign(root: &mut Element, ids: Ids, problems: &mut Vec<Problem>) {
    let mut assigner = Assigner { ids, taken: HashMap::default() };
    let mut unfinished = Vec::new();
    for block in &mut root.children {
        if let Node::Element(block) = block
            && assigner.reserve(block, problems)
        {
            unfinished.push(block);
        }
    }
    for block in unfinished {
        block.visit_mut(&mut |element| assigner.fill(element));
    }
}

struct Assigner {
    ids: Ids,
    /// Each id in use, with the last number that has been put after it.
    taken: HashMap<String, usize>,
}

impl Assigner {
    /// Notes the ids that the author wrote in `element`. Says whether it has any more to fill in.
    fn reserve(&mut self, element: &mut Element, problems: &mut Vec<Problem>) -> bool {
        let is_heading = element.heading_level().is_some();
        let id = element.attributes.get("id");
        let mut is_unfinished = is_heading || id.is_some();
        if let Some(id) = id
            && !id.is_empty()
            && self.taken.insert(id.into(), 0).is_some()
        {
            let hint = "links lead to the first; give this one another id";
            problems.push(Problem::warning(element.offset, format!("duplicate id `{id}`"), hint));
            let id = element.attributes.remove("id");
            if is_heading {
                element.attributes.set("id", "");
                element.attributes.set(STEM, id.unwrap_or_default());
            }
        }
        for child in &mut element.children {
            if let Node::Element(child) = child {
                is_unfinished |= self.reserve(child, problems);
            }
        }
        is_unfinished
    }

    fn fill(&mut self, element: &mut Element) {
        if element.attributes.get("id").is_none() && element.heading_level().is_none() {
            return;
        }
        let stem = element.attributes.remove(STEM);
        let tags = element.attributes.remove(SHOWN_TAGS).unwrap_or_default();
        if element.attributes.get("id") != Some("") {
            return;
        }
        let stem = stem.unwrap_or_else(|| {
            let text = if self.ids.is_mdbook() { text_with_marks(element) } else { element.text() };
            heading_id(&tags.lines().fold(text, |text, tag| text.replacen(tag, "", 1)), self.ids)
        });
        let mut id = stem.clone();
        while self.taken.contains_key(&id) {
            let number = self.taken.entry(stem.clone()).or_default();
            *number += 1;
            id = format!("{stem}-{number}");
        }
        self.taken.insert(id.clone(), 0);
        element.attributes.set("id", id);
    }
}

/// A heading's text with the numbers of its footnotes, which mdBook's ids keep.
fn text_with_marks(element: &Element) -> String {
    let mut text = String::new();
    for child in &element.children {
        match child {
            Node::Text(part) => text.push_str(part),
            Node::Element(child) => text.push_str(&text_with_marks(child)),
            Node::Maths(maths) => text.push_str(&maths.tex),
            _ => {}
        }
    }
    text
}
