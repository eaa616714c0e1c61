//! Alerts and `admonish` fences, which become the same five kinds of callout.

use pulldown_cmark::BlockQuoteKind;

use super::attributes::AttributeList;
use super::{Ids, ids};
use crate::document::tree::{Callout, CalloutKind, Element, Folding, Node};

/// The attribute that marks an element as a callout until the page is whole. Its first child is
/// the title.
const KIND: &str = "callout kind";

/// The callout for `> [!NOTE]`, holding only its title so far.
pub fn alert(kind: BlockQuoteKind, offset: usize) -> Element {
    let kind = match kind {
        BlockQuoteKind::Note => "note",
        BlockQuoteKind::Tip => "tip",
        BlockQuoteKind::Important => "important",
        BlockQuoteKind::Warning => "warning",
        BlockQuoteKind::Caution => "caution",
    };
    callout(kind, &capitalized(kind), false, offset)
}

/// The callout for a fence such as `admonish tip title="Shortcut"`, if `info` is one.
pub fn fenced(info: &str, offset: usize) -> Option<Element> {
    let rest = info
        .strip_prefix("admonish")
        .filter(|rest| rest.is_empty() || rest.starts_with(' '))?
        .trim_start();
    let (name, rest) = match rest.split_once(' ').unwrap_or((rest, "")) {
        (name, _) if name.is_empty() || name.contains(['=', '"']) => ("note", rest),
        named => named,
    };
    let name = name.split('.').next().unwrap_or(name);
    let kind = match name {
        "tip" | "hint" | "success" | "check" | "done" => "tip",
        "important" | "example" => "important",
        "warning" | "attention" | "question" | "help" | "faq" => "warning",
        "caution" | "danger" | "error" | "failure" | "fail" | "missing" | "bug" => "caution",
        _ => "note",
    };
    // The title may also stand alone in quotes.
    let options =
        if rest.starts_with('"') { format!("title={rest}") } else { rest.replace(" = ", "=") };
    let options = AttributeList::parse(&options).attributes;
    let title = options.get("title").map_or_else(|| capitalized(name), String::from);
    let folds = options.get("collapsible").is_some_and(|value| value.starts_with("true"));
    let callout = callout(kind, &title, folds, offset);
    Some(match options.get("id") {
        Some(id) => callout.with("id", id),
        None => callout
            .with("id", "")
            .with(ids::STEM, format!("admonition-{}", ids::heading_id(&title, Ids::Trimmed))),
    })
}

fn callout(kind: &str, title: &str, folds: bool, offset: usize) -> Element {
    let title = Element::new("p", offset).holding((!title.is_empty()).then(|| title.into()));
    Element::new(if folds { "details" } else { "div" }, offset)
        .with(KIND, kind)
        .holding([title.into()])
}

/// The callout that `element` stands for, if it is one. That leaves `element` empty.
pub fn adopt(element: &mut Element) -> Option<Callout> {
    use CalloutKind::*;
    let name = element.attributes.remove(KIND)?;
    let kind = [Tip, Important, Warning, Caution].into_iter().find(|kind| kind.name() == name);
    let mut body = std::mem::take(element);
    let title = body.children.drain(..body.children.len().min(1)).next();
    let Some(Node::Element(title)) = title else { return None };
    let folding = match (&*body.tag, body.attributes.remove("open")) {
        ("details", Some(_)) => Folding::Open,
        ("details", None) => Folding::Closed,
        _ => Folding::Never,
    };
    body.tag = "div".into();
    Some(Callout { kind: kind.unwrap_or(Note), title, folding, body })
}

fn capitalized(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
