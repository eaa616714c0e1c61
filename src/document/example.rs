//! Decides which blocks of code are examples that rustdoc can test, and with which flags.

use serde::{Deserialize, Serialize};

use super::tree::Code;

/// The words after a fence that tell rustdoc how to test it, and so mark it as Rust.
const MODES: [&str; 6] =
    ["ignore", "no_run", "should_panic", "compile_fail", "test_harness", "standalone_crate"];

/// A block of Rust.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    /// The words after its fence that mean something to rustdoc.
    pub flags: Vec<String>,
    /// Every line as it was typed, with the marks of hidden lines.
    pub text: String,
    /// Where it starts in the page's text.
    pub offset: usize,
}

/// Which blocks are examples.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct ExampleRules {
    /// Exactly those that rustdoc would test, blocks with no language among them. Otherwise they
    /// are those that are marked as Rust in any way.
    pub as_rustdoc: bool,
    /// The edition of the examples that name none, if it is not the package's.
    pub edition: Option<String>,
}

impl Example {
    /// The example that a block is, if it is one.
    pub fn of(code: &Code, rules: &ExampleRules) -> Option<Self> {
        let Code { info, language, .. } = code;
        let words = words(info);
        // Rustdoc would take `{.python}` for Rust, and never sees a block that is written as HTML.
        let is_unlabelled = language.is_empty() || info.contains("rust");
        let is_rust = match rules.as_rustdoc {
            true if words.is_empty() => is_unlabelled,
            true => is_rust_to_rustdoc(&words),
            false => {
                matches!(&**language, "rust" | "rs") || words.first().is_some_and(|w| is_flag(w))
            }
        };
        if !is_rust || words.contains(&"custom") {
            return None;
        }
        let words =
            if info.is_empty() { code.flags.iter().map(String::as_str).collect() } else { words };
        let flags = words.into_iter().filter(|word| is_flag(word) || is_numbered(word, "E"));
        let mut flags: Vec<_> = flags.map(String::from).collect();
        if !flags.iter().any(|flag| is_numbered(flag, "edition")) {
            flags.extend(rules.edition.iter().map(|edition| format!("edition{edition}")));
        }
        let text = code.source.as_ref().unwrap_or(&code.text).clone();
        Some(Self { flags, text, offset: code.offset })
    }
}

/// The words of an info string, without `(comments)` and `{attributes}`.
fn words(info: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), info);
    while !rest.is_empty() {
        let (plain, enclosed) = rest.split_at(rest.find(['(', '{']).unwrap_or(rest.len()));
        words.extend(plain.split([',', ' ', '\t']));
        let closer = if enclosed.starts_with('(') { ')' } else { '}' };
        rest = enclosed.get(1..).and_then(|inner| inner.split_once(closer)).map_or("", |(_, r)| r);
    }
    words.retain(|word| !word.is_empty());
    words
}

/// To rustdoc a word that it does not know names another language, unless the order of the words
/// says otherwise: it tests `no_run,editable`, and skips `rust,editable,no_run`.
fn is_rust_to_rustdoc(words: &[&str]) -> bool {
    let (mut is_rust, mut has_other) = (false, false);
    for &word in words {
        match word {
            "rust" => is_rust = true,
            "compile_fail" | "test_harness" | "standalone_crate" => is_rust |= !has_other,
            _ if is_numbered(word, "edition") => {}
            _ if is_flag(word) => is_rust = !has_other,
            _ if word.contains('=') => return false,
            _ => has_other = true,
        }
    }
    is_rust || !has_other
}

fn is_flag(word: &str) -> bool {
    MODES.contains(&word) || word.starts_with("ignore-") || is_numbered(word, "edition")
}

/// Whether a word is `prefix` and four digits, as editions and the codes of errors are.
fn is_numbered(word: &str, prefix: &str) -> bool {
    word.strip_prefix(prefix).is_some_and(|n| n.len() == 4 && n.parse::<u16>().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::markdown::{self, Dialect};
    use crate::document::tree::Node;

    fn flags(info: &str, rules: &ExampleRules) -> Option<String> {
        let page = markdown::parse(&format!("```{info}\n```"), &Dialect::default());
        let [Node::Code(code)] = &page.root.children[..] else { panic!("{info}") };
        Example::of(code, rules).map(|example| example.flags.join(" "))
    }

    #[test]
    fn a_book_has_the_examples_that_rustdoc_finds() {
        let rules = ExampleRules { as_rustdoc: true, edition: None };
        for (info, expected) in [
            ("", Some("")),
            ("{.rust}", Some("")),
            ("test_harness", Some("test_harness")),
            ("rust,ignore(needs a kiln, or no_run)", Some("ignore")),
            ("no_run,editable", Some("no_run")),
            ("rust,editable,compile_fail,E0308", Some("compile_fail E0308")),
            ("rust title=\"a custom b\" {2,4-6} linenos no_run", Some("no_run")),
            ("rust,editable,no_run", None),
            ("rust,custom", None),
            ("rust,hidelines=!", None),
            ("edition2021,other", None),
            ("text,ignore", None),
            ("{.python}", None),
            ("rs", None),
        ] {
            assert_eq!(flags(info, &rules).as_deref(), expected, "{info}");
        }
    }

    #[test]
    fn elsewhere_a_block_must_be_marked_as_rust() {
        let found = ["", "rust,custom", "rs", "test_harness", "rust,editable,no_run"]
            .map(|info| flags(info, &ExampleRules::default()).is_some());
        assert_eq!(found, [false, false, true, true, true]);
    }

    #[test]
    fn a_block_s_own_edition_wins() {
        let rules = ExampleRules { as_rustdoc: true, edition: Some("2018".into()) };
        assert_eq!(flags("rust", &rules).unwrap(), "edition2018");
        assert_eq!(flags("rust,edition2024", &rules).unwrap(), "edition2024");
    }
}
