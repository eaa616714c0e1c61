//! The JSON that a preprocessor reads and prints.
//!
//! mdBook 0.4 calls a book's items `sections`, and 0.5 calls them `items`. Nothing says which a
//! program expects, so it is sent both.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::base::value::Value;

/// What a preprocessor is told about the build.
pub struct Context(Json);

/// One line of the summary.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Item {
    Chapter(Chapter),
    Separator,
    PartTitle(String),
}

/// A chapter with its text. A draft has no path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Chapter {
    pub name: String,
    pub content: String,
    pub number: Option<Vec<u32>>,
    pub sub_items: Vec<Item>,
    pub path: Option<String>,
    /// As `path` was in the summary. A chapter that a preprocessor made may have none.
    pub source_path: Option<String>,
    pub parent_names: Vec<String>,
}

#[derive(Deserialize)]
struct Reply {
    items: Option<Vec<Item>>,
    sections: Option<Vec<Item>>,
}

impl Context {
    /// That of the book in `root` with these settings. It `is_old` if it was made for 0.4.
    pub fn new(root: &Path, config: &Value, is_old: bool) -> Self {
        let mut book = json!({ "authors": [], "language": "en", "src": "src" });
        // 0.5 refuses the keys that it dropped, and 0.4 does without them.
        let kept = config
            .get("book")
            .entries()
            .filter(|(key, _)| !["author", "multilingual"].contains(key));
        kept.for_each(|(key, value)| book[key] = json!(value));
        let tables = config.entries().map(|(key, table)| (key, json!(table)));
        Self(json!({
            "root": root.to_string_lossy(),
            "config": Json::from_iter(tables.chain([("book", book)])),
            "renderer": "html",
            "mdbook_version": if is_old { "0.4.52" } else { "0.5.2" },
        }))
    }
}

impl Item {
    /// Calls `visit` with each chapter among `items` and under them, in reading order.
    pub fn each_chapter(items: &mut [Self], visit: &mut dyn FnMut(&mut Chapter)) {
        for item in items {
            if let Self::Chapter(chapter) = item {
                visit(chapter);
                Self::each_chapter(&mut chapter.sub_items, visit);
            }
        }
    }
}

/// What a preprocessor reads, on one line.
pub fn request(context: &Context, items: &[Item]) -> Vec<u8> {
    let items = serde_json::to_string(items).unwrap_or_default();
    let book = format!(r#"{{"items":{items},"sections":{items},"__non_exhaustive":null}}"#);
    format!("[{},{book}]", context.0).into_bytes()
}

/// The items in what a preprocessor printed. A script hands back both lists, and changes one.
pub fn reply(printed: &[u8], sent: &[Item]) -> Result<Vec<Item>, String> {
    let Reply { items, sections } = serde_json::from_slice(printed).map_err(|error| {
        let start = String::from_utf8_lossy(&printed[..printed.len().min(40)]);
        match start.trim() {
            "" => "there is nothing at all".into(),
            start => format!("{error}, in {start:?}"),
        }
    })?;
    match (items, sections) {
        (Some(items), Some(sections)) if items == sent => Ok(sections),
        (items, sections) => items.or(sections).ok_or("it has no `items` or `sections`".into()),
    }
}
