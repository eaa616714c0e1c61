//! Gives each heading an id, and makes sure that no id is repeated.

use foldhash::HashMap;
use unicode_normalization::char::is_combining_mark;

use super::Ids;
use crate::base::diagnostic::Problem;
use crate::base::url;
use crate::document::tree::Element;

/// The attribute that holds what to make an element's id from, if not its text.
pub const STEM: &str = "id stem";

/// The attribute that lists, one to a line, the tags that a heading shows as text. Other tools
/// drop the `<T>` of `Vec<T>`, so links to the heading do not have it.
pub const SHOWN_TAGS: &str = "shown tags";

/// The id for a heading with this text, if no other has it yet.
pub fn heading_id(text: &str, ids: Ids) -> String {
    let text = url::composed(if ids == Ids::Trimmed { text.trim() } else { text }).to_lowercase();
    let kept = |c: char| match c {
        '-' | '_' => Some(c),
        ' ' | '\t' => Some('-'),
        _ if c.is_alphanumeric() => Some(c),
        _ if ids == Ids::Trimmed => c.is_whitespace().then_some('-'),
        _ => is_combining_mark(c).then_some(c),
    };
    let id: String = text.chars().filter_map(kept).collect();
    if id.is_empty() { "section".into() } else { id }
}

/// Fills in every empty id. Those that the author wrote are served first.
pub fn assign(root: &mut Element, ids: Ids, problems: &mut Vec<Problem>) {
    // Each id in use, with the last number that has been put after it.
    let mut taken = HashMap::<String, usize>::default();
    root.visit_mut(&mut |element| {
        let Some(id) = element.attributes.get("id").filter(|id| !id.is_empty()) else { return };
        if taken.insert(id.into(), 0).is_some() {
            let message = format!("duplicate id `{id}`");
            problems.push(Problem::warning(
                element.offset,
                message,
                "links lead to the first; give this one another id",
            ));
            let id = element.attributes.remove("id");
            if element.heading_level().is_some() {
                element.attributes.set("id", "");
                element.attributes.set(STEM, id.unwrap_or_default());
            }
        }
    });
    root.visit_mut(&mut |element| {
        let stem = element.attributes.remove(STEM);
        let tags = element.attributes.remove(SHOWN_TAGS).unwrap_or_default();
        if element.attributes.get("id") != Some("") {
            return;
        }
        let words = || tags.lines().fold(element.text(), |text, tag| text.replacen(tag, "", 1));
        let stem = stem.unwrap_or_else(|| heading_id(&words(), ids));
        let mut id = stem.clone();
        while taken.contains_key(&id) {
            let number = taken.entry(stem.clone()).or_default();
            *number += 1;
            id = format!("{stem}-{number}");
        }
        taken.insert(id.clone(), 0);
        element.attributes.set("id", id);
    });
}
