//! Lists the items on one of rustdoc's pages, for the site's search and for suggestions.

use html5gum::{Token, Tokenizer};
use serde::{Deserialize, Serialize};

use super::pages::between;
use crate::base::url;

/// The word for each kind of item that rustdoc abbreviates in a file's name or in an anchor.
const KINDS: [(&str, &str); 8] = [
    ("associatedconstant", "constant"),
    ("associatedtype", "type"),
    ("attr", "attribute"),
    ("fn", "function"),
    ("method", "method"),
    ("structfield", "field"),
    ("tymethod", "method"),
    ("variant", "variant"),
];

/// The sections that hold what other traits give to a type, and who implements a trait.
const BORROWED: [&str; 6] = [
    "deref-methods",
    "trait-implementations",
    "synthetic-implementations",
    "blanket-implementations",
    "foreign-impls",
    "implementors",
];

/// Something public in a library.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Item {
    /// Its whole path, such as `kiln::Kiln::fire`.
    pub name: String,
    /// Such as `struct` or `method`.
    pub kind: String,
    /// Its page and anchor, such as `kiln/struct.Kiln.html#method.fire`.
    pub page: String,
    /// The first paragraph of its documentation, as plain text.
    pub summary: String,
}

/// The item that a page is about, and then its members.
pub fn on_page(page: &str, html: &str) -> Vec<Item> {
    let module = url::folder(page).trim_end_matches('/').replace('/', "::");
    let (kind, name) = match url::file_name(page).split('.').collect::<Vec<_>>()[..] {
        ["index", "html"] => (if module.contains(':') { "module" } else { "crate" }, module),
        [kind, name, "html"] => (word(kind).unwrap_or(kind), format!("{module}::{name}")),
        _ => return Vec::new(),
    };
    let end = BORROWED.iter().filter_map(|id| html.find(&format!(" id=\"{id}"))).min();
    let mut parts = html[..end.unwrap_or(html.len())].split(" id=\"");
    let top = html.split_once("top-doc").map_or("", |(_, rest)| rest);
    let mut items =
        vec![Item { name, kind: kind.into(), page: page.into(), summary: summary(top) }];
    parts.next();
    for (id, rest) in parts.filter_map(|part| part.split_once('"')) {
        // A second member of one name has a number, and a variant's field has a second dot.
        let member = id.split_once('.').filter(|(_, name)| !name.contains(['-', '.']));
        if let Some((kind, name)) = member.and_then(|(kind, name)| Some((word(kind)?, name))) {
            items.push(Item {
                name: format!("{}::{name}", items[0].name),
                kind: kind.into(),
                page: format!("{page}#{id}"),
                summary: summary(rest),
            });
        }
    }
    items
}

fn word(kind: &str) -> Option<&'static str> {
    KINDS.iter().find(|(short, _)| *short == kind).map(|(_, word)| *word)
}

/// The first paragraph of the first documentation in `html`.
fn summary(html: &str) -> String {
    let block = html.split_once("<div class=\"docblock\">").map_or("", |(_, block)| block);
    let paragraph = between(block.split("</div>").next().unwrap_or(block), "<p>", "</p>");
    let mut text = String::new();
    for token in Tokenizer::new(paragraph.unwrap_or_default()).flatten() {
        if let Token::String(part) = token {
            text += &String::from_utf8_lossy(&part);
        }
    }
    text.replace('\n', " ")
}
