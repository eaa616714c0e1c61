//! Lays the `MDBOOK_*` variables over `book.toml`, as a book's CI often does.
//!
//! `MDBOOK_OUTPUT__HTML__SITE_URL` sets `output.html.site-url`. A value is JSON, or else text.

use std::collections::BTreeMap;
use std::env;

use crate::base::limits;
use crate::base::value::Value;

const PREFIX: &str = "MDBOOK_";

/// The variables that builds most often set. Cargo can only watch one that it is told by name.
const COMMON: [&str; 10] = [
    "MDBOOK_BOOK",
    "MDBOOK_BOOK__DESCRIPTION",
    "MDBOOK_BOOK__LANGUAGE",
    "MDBOOK_BOOK__SRC",
    "MDBOOK_BOOK__TITLE",
    "MDBOOK_OUTPUT",
    "MDBOOK_OUTPUT__HTML__CNAME",
    "MDBOOK_OUTPUT__HTML__EDIT_URL_TEMPLATE",
    "MDBOOK_OUTPUT__HTML__GIT_REPOSITORY_URL",
    "MDBOOK_OUTPUT__HTML__SITE_URL",
];

/// The variables whose change should build a book again.
pub fn watched_variables() -> impl Iterator<Item = String> {
    let others = variables().into_keys().filter(|name| !COMMON.contains(&name.as_str()));
    COMMON.map(String::from).into_iter().chain(others)
}

/// `table` with the variables of this process laid over it.
pub fn apply(table: Value) -> Value {
    variables().iter().fold(table, |table, (name, text)| overlay(&table, name, text))
}

/// Sorted, so that a whole table is set before the keys in it.
fn variables() -> BTreeMap<String, String> {
    let all = env::vars_os();
    all.filter_map(|(name, text)| Some((name.into_string().ok()?, text.into_string().ok()?)))
        .filter(|(name, _)| name.starts_with(PREFIX))
        .collect()
}

fn overlay(table: &Value, name: &str, text: &str) -> Value {
    let path = name[PREFIX.len()..].to_lowercase().replace("__", ".").replace('_', "-");
    let keys: Vec<_> = path.split('.').take(limits::NESTING).collect();
    with(table, &keys, serde_json::from_str(text).unwrap_or_else(|_| text.into()))
}

/// `table` with `value` at the end of `keys`, in place of all that was there.
fn with(table: &Value, keys: &[&str], value: Value) -> Value {
    let [key, rest @ ..] = keys else { return value };
    let mut map = table.as_map().cloned().unwrap_or_default();
    map.insert((*key).into(), with(table.get(key), rest, value));
    map.into()
}

/// Takes the first line as the end of a variable's name, and the rest as its value. Panics unless
/// that sets one place in the table, and leaves the other keys alone.
#[cfg(any(test, fuzzing))]
pub fn exercise(text: &str) {
    let (name, value) = text.split_once('\n').unwrap_or((text, ""));
    let table = with(&Value::default(), &["book", "KEPT"], "kept".into());
    let set = |table: &Value| overlay(table, &format!("{PREFIX}BOOK__{name}"), value);
    let changed = set(&table);
    assert_eq!(changed.get("book").get("KEPT").as_str(), Some("kept"));
    assert_eq!([&changed, changed.get("book")].map(|table| table.entries().count()), [1, 2]);
    assert_eq!(set(&changed), changed);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_replaces_one_key_or_one_table() {
        let json = |text| serde_json::from_str::<Value>(text).unwrap();
        let table = json(r#"{"book": {"title": "A", "src": "s"}}"#);
        for (name, text, expected) in [
            ("MDBOOK_BOOK__TITLE", "B c", r#"{"book": {"title": "B c", "src": "s"}}"#),
            ("MDBOOK_BOOK", r#"{"authors": ["D"]}"#, r#"{"book": {"authors": ["D"]}}"#),
            (
                "MDBOOK_BOOK__SRC__A_B",
                "false",
                r#"{"book": {"title": "A", "src": {"a-b": false}}}"#,
            ),
        ] {
            assert_eq!(overlay(&table, name, text), json(expected));
        }
    }
}
