//! Reads a fence's info string, and finds the lines that the author hid.

use super::Dialect;
use crate::document::tree::{Code, Element, Maths, Node};

/// A block of code from its info string and its text.
pub fn block(info: &str, mut text: String, offset: usize, dialect: &Dialect) -> Code {
    let mut words = info.split([',', ' ', '\t']).filter(|word| !word.is_empty());
    // Some tools write `{.python}`, `c?line_numbers=true` or `js:title`.
    let written = words.next().unwrap_or_default().trim_matches(['{', '}', '.']);
    let written = written.split(['?', ':', '{']).next().unwrap_or_default();
    let flags: Vec<String> = words.map(String::from).collect();
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }

    let configured = || {
        dialect
            .hidden_line_prefixes
            .iter()
            .find(|(language, _)| language == written)
            .map(|(_, prefix)| &**prefix)
    };
    let prefix = flags.iter().find_map(|flag| flag.strip_prefix("hidelines=")).or_else(configured);
    let hidden = match prefix.filter(|prefix| !prefix.is_empty()) {
        _ if !dialect.hidden_lines => Vec::new(),
        _ if written == "rust" && text.contains('#') => unmark(&mut text, rust_marker),
        Some(prefix) => {
            unmark(&mut text, |line| line.strip_prefix(prefix).map(|rest| (rest, true)))
        }
        None => Vec::new(),
    };
    Code { language: written.to_lowercase(), flags, text, hidden, offset, ..Code::default() }
}

/// The node for a block, which is a formula if it is tagged `math` and the dialect has those.
pub fn node(code: Code, has_maths: bool) -> Node {
    if has_maths && code.language == "math" {
        return Node::Maths(Maths { tex: code.text, display: true, offset: code.offset });
    }
    Node::Code(Box::new(code))
}

/// What is left of a marked line of Rust, and whether it is hidden. `##` only escapes a `#`.
fn rust_marker(line: &str) -> Option<(&str, bool)> {
    match line.strip_prefix('#')? {
        rest if rest.starts_with('#') => Some((rest, false)),
        "\n" => Some(("\n", true)),
        rest => rest.strip_prefix(' ').map(|rest| (rest, true)),
    }
}

/// Removes the markers from `text`, and returns the indices of the lines that they hid.
fn unmark(text: &mut String, marker: impl Fn(&str) -> Option<(&str, bool)>) -> Vec<usize> {
    let (mut unmarked, mut hidden) = (String::with_capacity(text.len()), Vec::new());
    for (index, line) in text.split_inclusive('\n').enumerate() {
        let content = line.trim_start_matches([' ', '\t']);
        let (rest, is_hidden) = marker(content).unwrap_or((content, false));
        unmarked.extend([&line[..line.len() - content.len()], rest]);
        if is_hidden {
            hidden.push(index);
        }
    }
    *text = unmarked;
    hidden
}

/// Turns each `<pre><code class="language-x">` that holds only text into a block like any other.
pub fn adopt_html(parent: &mut Element) {
    for child in &mut parent.children {
        let Node::Element(element) = child else { continue };
        match from_html(element) {
            Some(code) => *child = Node::Code(Box::new(code)),
            None => adopt_html(element),
        }
    }
}

fn from_html(pre: &Element) -> Option<Code> {
    let ("pre", [Node::Element(code)]) = (&*pre.tag, &*pre.children) else { return None };
    let ("code", [Node::Text(text)]) = (&*code.tag, &*code.children) else { return None };
    let language = code.attributes.classes().find_map(|class| class.strip_prefix("language-"))?;
    let text = if text.ends_with('\n') { text.clone() } else { format!("{text}\n") };
    Some(Code {
        language: language.to_lowercase(),
        text,
        attributes: pre.attributes.clone(),
        offset: pre.offset,
        ..Code::default()
    })
}
