//! Alerts and `admonish` fences, which become the same five kinds of callout.

use pulldown_cmark::BlockQuoteKind;

use super::attributes::AttributeList;
use super::component::words::{callout_title, capitalised};
use super::{CalloutDefaults, Ids, ids};
use crate::base::words::Words;
use crate::document::tree::CalloutKind::{self, Caution, Important, Note, Tip, Warning};
use crate::document::tree::{Callout, Element, Folding, Node};

/// The attribute that marks an element as a callout until the page is whole. Its first child is
/// the title.
const KIND: &str = "callout kind";

/// The callout for `> [!NOTE]`, holding only its title so far.
pub fn alert(kind: BlockQuoteKind, offset: usize, words: &Words) -> Element {
    let kind = match kind {
        BlockQuoteKind::Note => Note,
        BlockQuoteKind::Tip => Tip,
        BlockQuoteKind::Important => Important,
        BlockQuoteKind::Warning => Warning,
        BlockQuoteKind::Caution => Caution,
    };
    let title = Element::new("p", offset).holding([Node::Text(callout_title(kind.name(), words))]);
    Element::new("div", offset).with(KIND, kind.name()).holding([title.into()])
}

/// The empty callout for a fence such as `admonish tip title="Shortcut"`, if `info` is one, and its
/// title in Markdown.
pub fn fenced(
    info: &str,
    offset: usize,
    defaults: &CalloutDefaults,
    words: &Words,
) -> Option<(Element, String)> {
    let rest = info
        .strip_prefix("admonish")
        .filter(|rest| rest.is_empty() || rest.starts_with(' '))?
        .trim_start();
    let (name, rest) = match rest.split_once(' ').unwrap_or((rest, "")) {
        (name, _) if name.is_empty() || name.contains(['=', '"']) => ("note", rest),
        named => named,
    };
    let (name, dotted) = name.split_once('.').unwrap_or((name, ""));
    let kind = kind_of(name).unwrap_or(Note).name();
    // The title may also stand alone in quotes.
    let options =
        if rest.starts_with('"') { format!("title={rest}") } else { rest.replace(" = ", "=") };
    let options = AttributeList::parse(&options).attributes;
    let own = defaults.kinds.iter().find(|kind| kind.names.iter().any(|known| known == name));
    let given = options.get("title").or(defaults.title.as_deref());
    let given = given.or_else(|| own?.title.as_deref());
    let title = given.map_or_else(|| callout_title(name, words), String::from);
    // The id is made from the English title, so that links to it work in every language.
    let stem = given.map_or_else(|| capitalised(name), String::from);
    let prefix = defaults.id_prefix.as_deref().unwrap_or("admonition-");
    let folds = options.get("collapsible").map(|value| value.starts_with("true"));
    let folds = folds.or_else(|| own?.folds).unwrap_or(defaults.folds);
    let mut callout = Element::new(if folds { "details" } else { "div" }, offset).with(KIND, kind);
    // A book's own styles and scripts find their callouts by these.
    let own_kind = kind_of(name).is_none().then(|| format!("admonish-{name}"));
    let classes = dotted.split('.').chain(own_kind.as_deref()).chain(options.get("class"));
    for class in classes.filter(|class| !class.is_empty()) {
        callout.attributes.set("class", class);
    }
    let callout = match options.get("id") {
        Some(id) => callout.with("id", id),
        None => callout
            .with("id", "")
            .with(ids::STEM, format!("{prefix}{}", ids::heading_id(&stem, Ids::MdBook))),
    };
    Some((callout, title))
}

/// The callout that `element` stands for, if it is one. That leaves `element` empty.
pub fn adopt(element: &mut Element) -> Option<Callout> {
    let kind = kind_of(&element.attributes.remove(KIND)?)?;
    let mut body = std::mem::take(element);
    let title = body.children.drain(..body.children.len().min(1)).next();
    let Some(Node::Element(title)) = title else { return None };
    let folding = match (&*body.tag, body.attributes.remove("open")) {
        ("details", Some(_)) => Folding::Open,
        ("details", None) => Folding::Closed,
        _ => Folding::Never,
    };
    body.tag = "div".into();
    Some(Callout { kind, title, folding, body })
}

/// Makes a callout of a quotation that opens with `[!TIP] Its title`. A `-` after the bracket folds
/// it, and a `+` lets the reader do so.
pub fn mark_titled_alert(quote: &mut Element, words: &Words) {
    let Some(start) = quote.children.iter().position(|child| !child.is_blank()) else { return };
    let Node::Element(paragraph) = &mut quote.children[start] else { return };
    let ("p", Some(Node::Text(text))) = (&*paragraph.tag, paragraph.children.first_mut()) else {
        return;
    };
    let Some((name, rest)) = text.strip_prefix("[!").and_then(|rest| rest.split_once(']')) else {
        return;
    };
    let name = name.to_lowercase();
    let Some(kind) = kind_of(&name) else { return };
    let (folds, is_open) = (rest.starts_with(['-', '+']), rest.starts_with('+'));
    *text = rest[usize::from(folds)..].trim_start_matches([' ', '\t']).to_owned();

    let mut title = Element::new("p", paragraph.offset).holding(take_line(&mut paragraph.children));
    if title.children.iter().all(Node::is_blank) {
        title.children = vec![Node::Text(callout_title(&name, words))];
    }
    if paragraph.children.iter().all(Node::is_blank) {
        // An attribute list under a lone title is meant for the callout.
        let attributes = std::mem::take(&mut paragraph.attributes);
        quote.attributes.merge(attributes);
        quote.children.remove(start);
    }
    quote.children.insert(0, title.into());
    quote.tag = if folds { "details" } else { "div" }.into();
    quote.attributes.set(KIND, kind.name());
    if is_open {
        quote.attributes.set("open", "");
    }
}

/// Removes the first line of a paragraph, and returns it without its ending.
fn take_line(nodes: &mut Vec<Node>) -> Vec<Node> {
    let is_break = |node: &Node| matches!(node, Node::Element(element) if element.tag == "br");
    let ends =
        |node: &Node| is_break(node) || matches!(node, Node::Text(text) if text.contains('\n'));
    let end = nodes.iter().position(ends).unwrap_or(nodes.len());
    let mut line: Vec<_> = nodes.drain(..end).collect();
    match nodes.first_mut() {
        Some(Node::Text(text)) => {
            let (last, rest) = text.split_once('\n').unwrap_or_default();
            line.push(last.into());
            *text = rest.to_owned();
        }
        Some(_) => _ = nodes.remove(0),
        None => {}
    }
    line
}

/// Which of the five kinds stands for a name that some tool gives to a callout.
fn kind_of(name: &str) -> Option<CalloutKind> {
    Some(match name {
        "note" | "info" | "abstract" | "summary" | "tldr" | "todo" | "quote" | "cite" => Note,
        "tip" | "hint" | "success" | "check" | "done" => Tip,
        "important" | "example" => Important,
        "warning" | "attention" | "question" | "help" | "faq" => Warning,
        "caution" | "danger" | "error" | "failure" | "fail" | "missing" | "bug" => Caution,
        _ => return None,
    })
}
