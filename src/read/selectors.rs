//! Finds where a site's own styles and scripts ask for the markup of the theme that it had.
//!
//! They are loaded all the same, and find nothing to act on.

use std::path::Path;

use indexmap::IndexSet;

use crate::base::diagnostic::{Diagnostic, Location};
use crate::base::url;

/// The classes and ids of another theme that trifold's has no counterpart for.
pub struct Markup {
    pub theme: &'static str,
    /// One that ends in a hyphen stands for all that start with it.
    pub names: &'static [&'static str],
}

impl Markup {
    /// A note at the first place where `text`, which is in `file`, selects any of it.
    pub fn note(&self, file: &Path, text: &str) -> Option<Diagnostic> {
        const MOST_NAMED: usize = 5;
        let is_stylesheet = url::has_extension(&url::from_disk(file), &["css", "scss", "sass"]);
        let mut found = words(text)
            .filter(|&(at, word)| self.has(word) && selects(&text[..at], is_stylesheet))
            .peekable();
        let &(first, _) = found.peek()?;
        let names: IndexSet<_, foldhash::fast::RandomState> = found.map(|(_, word)| word).collect();
        let names: Vec<_> = names.iter().take(MOST_NAMED).map(|name| format!("`{name}`")).collect();
        let message = format!(
            "this file looks for parts of the {} theme that trifold's lacks, such as {}",
            self.theme,
            names.join(", ")
        );
        let hint = "rewrite that for trifold's markup, or remove it";
        Some(Diagnostic::note(message).at(Location::offset(file, text, first)).hint(hint))
    }

    fn has(&self, word: &str) -> bool {
        self.names.iter().any(|&name| word == name || name.ends_with('-') && word.starts_with(name))
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_')
}

/// Whatever could be a class or an id, with its offset.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|c| !is_in_name(c));
    words.filter_map(|word| Some((text.substr_range(word)?.start, word)))
}

/// Whether the name that follows `before` is used to find an element.
fn selects(before: &str, is_stylesheet: bool) -> bool {
    match before.strip_suffix(['.', '#']) {
        // In a script, `reply.content` is a property.
        Some(before) => is_stylesheet || before.ends_with(['"', '\'', '`']),
        None => before
            .strip_suffix(['"', '\''])
            .is_some_and(|call| call.ends_with("ById(") || call.ends_with("ByClassName(")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_selector_counts() {
        let markup = Markup { theme: "A", names: &["content", "hljs-"] };
        for (file, text, expected) in [
            ("a.css", "div.content, #content .hljs-é {}", Some("`content`, `hljs-é`")),
            ("a.scss", "a { content: ''; } .contents, .main-content, .hljs {}", None),
            ("a.js", "querySelector('.content p')", Some("`content`")),
            ("a.html", "<script>getElementById(\"content\")</script>", Some("`content`")),
            ("a.js", "reply.content = get('content')", None),
            ("a.html", "<div class=\"content\">", None),
        ] {
            let note = markup.note(Path::new(file), text);
            let names = note.as_ref().and_then(|note| note.message.split_once("such as "));
            assert_eq!(names.map(|(_, names)| names), expected, "{text}");
        }
    }
}
