//! Makes blocks of code, with the lines that the author hid and those that stand out.

use super::Dialect;
use super::component::fence::Fence;
use super::component::words::NOTICES;
use crate::base::words::Words;
use crate::document::tree::{Code, Element, Marks, Maths, Node};

/// A block of code from its info string and its text.
pub fn block(info: &str, mut text: String, offset: usize, dialect: &Dialect) -> Code {
    let fence = Fence::parse(info);
    let language = fence.language.to_lowercase();
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }

    let configured = || {
        let mut prefixes = dialect.hidden_line_prefixes.iter();
        prefixes.find(|(language, _)| *language == fence.language).map(|(_, prefix)| &**prefix)
    };
    let own = fence.flags.iter().find_map(|flag| flag.strip_prefix("hidelines="));
    let unmarked = match own.or_else(configured).filter(|prefix| !prefix.is_empty()) {
        _ if !dialect.hidden_lines => None,
        _ if hides_as_rust(&language) && text.contains('#') => unmark(&text, rust_marker),
        Some(prefix) => unmark(&text, |line| line.strip_prefix(prefix).map(|rest| (rest, true))),
        None => None,
    };
    let (text, source, hidden) = match unmarked {
        Some((unmarked, hidden)) => (unmarked, Some(text), hidden),
        None => (text, None, Vec::new()),
    };
    let marks = marks(&fence, &text, &hidden, &dialect.words);
    let (info, attributes) = (fence.without_marks(info), Default::default());
    let Fence { flags, title, .. } = fence;
    let syntaxes = dialect.syntaxes.clone();
    Code { syntaxes, language, flags, info, text, source, hidden, title, marks, attributes, offset }
}

/// `ignore` is not among these, because authors also put it on scripts, whose comments have `#`.
fn hides_as_rust(language: &str) -> bool {
    matches!(language, "rust" | "rs" | "no_run" | "should_panic" | "compile_fail")
        || language.starts_with("edition20")
}

/// The author counts the lines that a reader sees, from 1.
fn marks(fence: &Fence, text: &str, hidden: &[usize], words: &Words) -> Marks {
    let notice = NOTICES.into_iter().find(|word| fence.flags.iter().any(|flag| flag == word));
    let notice = notice.map(|key| words.get(key).to_owned());
    let mut marks = Marks { first_number: fence.first_number, notice, ..Marks::default() };
    if fence.highlighted.is_empty() {
        return marks;
    }
    let shown = (0..text.lines().count()).filter(|line| hidden.binary_search(line).is_err());
    let shown: Vec<_> = shown.collect();
    let mut ranges = Vec::new();
    for (written, range) in fence.ranges() {
        let range = range.filter(|range| !range.is_empty() && *range.start() > 0);
        if range.as_ref().is_none_or(|range| *range.end() > shown.len()) {
            marks.missing.get_or_insert_with(|| written.into());
        }
        ranges.extend(range.map(|range| (range.start() - 1, shown.len().min(*range.end()))));
    }
    ranges.sort_unstable();
    let mut done = 0;
    for (start, end) in ranges {
        marks.highlighted.extend(shown.get(start.max(done)..end).unwrap_or_default());
        done = done.max(end);
    }
    marks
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

/// The text without its markers and the indices of the lines that they hid, if it has any.
fn unmark(
    text: &str,
    marker: impl Fn(&str) -> Option<(&str, bool)>,
) -> Option<(String, Vec<usize>)> {
    let (mut unmarked, mut hidden) = (String::with_capacity(text.len()), Vec::new());
    for (index, line) in text.split_inclusive('\n').enumerate() {
        let content = line.trim_start_matches([' ', '\t']);
        let (rest, is_hidden) = marker(content).unwrap_or((content, false));
        unmarked.extend([&line[..line.len() - content.len()], rest]);
        if is_hidden {
            hidden.push(index);
        }
    }
    (unmarked.len() < text.len()).then_some((unmarked, hidden))
}

/// Turns each `<pre><code class="language-x">` that holds only text into a block like any other.
/// Its `data-info` has the words that would follow the language after a fence.
pub fn adopt_html(parent: &mut Element, words: &Words) {
    for child in &mut parent.children {
        let Node::Element(element) = child else { continue };
        match from_html(element, words) {
            Some(code) => *child = Node::Code(Box::new(code)),
            None => adopt_html(element, words),
        }
    }
}

fn from_html(pre: &Element, words: &Words) -> Option<Code> {
    let ("pre", [Node::Element(code)]) = (&*pre.tag, &*pre.children) else { return None };
    let ("code", [Node::Text(text)]) = (&*code.tag, &*code.children) else { return None };
    let language = code.attributes.classes().find_map(|class| class.strip_prefix("language-"))?;
    let text = if text.ends_with('\n') { text.clone() } else { format!("{text}\n") };
    let fence =
        Fence::parse(&format!("text {}", code.attributes.get("data-info").unwrap_or_default()));
    Some(Code {
        language: language.to_lowercase(),
        marks: marks(&fence, &text, &[], words),
        flags: fence.flags,
        title: fence.title,
        text,
        attributes: pre.attributes.clone(),
        offset: pre.offset,
        ..Code::default()
    })
}
