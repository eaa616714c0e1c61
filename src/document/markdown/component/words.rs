//! Chooses the words that trifold itself puts into the body of a page.

use crate::base::words::Words;

/// The words after a fence that warn the reader of its code. Each is the key of what it says.
pub const NOTICES: [&str; 3] = ["does_not_compile", "not_desired_behavior", "panics"];

/// The title of a callout that has none of its own: the name that the author gave its kind, or in
/// another language the word that is closest to that.
pub fn callout_title(name: &str, words: &Words) -> String {
    let key = match name {
        "note" | "tip" | "important" | "warning" | "caution" | "info" | "summary" | "example"
        | "question" | "quote" | "success" | "danger" | "error" => name,
        _ if words.is_english() => "",
        "abstract" | "tldr" => "summary",
        "todo" => "to_do",
        "cite" => "quote",
        "hint" => "tip",
        "check" | "done" => "done",
        "attention" => "warning",
        "help" | "faq" => "question",
        "failure" | "fail" | "missing" | "bug" => "error",
        _ => "",
    };
    words.find(key).map_or_else(|| capitalised(name), String::from)
}

pub fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
