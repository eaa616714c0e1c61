//! Turns the four directives of tabs into the HTML that the parser makes tabs of.
//!
//! Unlike the others, these stay as they are inside code, where HTML would mean nothing. So they
//! are replaced last, when the whole page is known.

use std::ops::Range;

use crate::base::diagnostic::Diagnostic;
use crate::base::escape;
use crate::base::text::Text;
use crate::document::markdown::source::{self, code_ranges};

/// Where a group or a tab starts or ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Edge {
    Tabs,
    /// With its label, if it has one.
    Tab(Option<String>),
    EndTab,
    EndTabs,
}

impl Edge {
    pub fn parse(name: &str, argument: &str) -> Option<Self> {
        Some(match name {
            "tabs" => Self::Tabs,
            "tab" => Self::Tab(label(argument)),
            "endtab" => Self::EndTab,
            "endtabs" => Self::EndTabs,
            _ => return None,
        })
    }
}

/// The value in `name="Linux"`.
fn label(argument: &str) -> Option<String> {
    let value = argument.strip_prefix("name")?.trim_start().strip_prefix('=')?.trim_start();
    let label = match value.chars().next()? {
        quote @ ('"' | '\'') => value[1..].rsplit_once(quote)?.0,
        _ => value,
    };
    Some(label.trim().to_owned()).filter(|label| !label.is_empty())
}

/// The directives of a text, with their places in it.
pub type Edges = Vec<(Edge, Range<usize>)>;

/// Replaces the `edges` that stand outside code. `None` if there are none, or if one is out of
/// place, which is reported.
pub fn replace(text: &Text, edges: Edges, faults: &mut Vec<Diagnostic>) -> Option<Text> {
    edges.first()?;
    replaced(text, edges).map_err(|fault| faults.push(fault)).ok()
}

fn replaced(text: &Text, mut edges: Edges) -> Result<Text, Diagnostic> {
    let source = text.as_str();
    let mut code = code_ranges(source, true).peekable();
    edges.retain(|(_, place)| {
        while code.next_if(|range| range.end <= place.start).is_some() {}
        code.peek().is_none_or(|range| range.start > place.start)
    });

    let fault = |offset, message: &str| {
        Diagnostic::warning(message).at(text.locate(offset)).hint(
            "put each tab between `{{#tab name=\"…\"}}` and `{{#endtab}}`, \
             and them all between `{{#tabs}}` and `{{#endtabs}}`",
        )
    };
    // The start and the margin of each open group and tab, which alternate.
    let mut open: Vec<(usize, String)> = Vec::new();
    let (mut result, mut done) = (Text::default(), 0);
    for (edge, place) in edges {
        let is_in_group = open.len() % 2 == 1;
        let outer = open.last().map(|(_, margin)| margin.clone()).unwrap_or_default();
        let (tag, margin, starts_line) = match &edge {
            Edge::Tabs if !is_in_group => {
                let own = margin(&source[..place.start]);
                let starts_line = own.is_some();
                ("<div data-tf-tabs>".into(), own.unwrap_or(outer), starts_line)
            }
            Edge::Tab(Some(label)) if is_in_group => {
                (format!("<div data-tf-tab=\"{}\">", escape::html(label)), outer, false)
            }
            Edge::EndTab if !is_in_group && !open.is_empty() => ("</div>".into(), outer, false),
            Edge::EndTabs if is_in_group => ("</div>".into(), outer, false),
            Edge::Tab(None) => return Err(fault(place.start, "this tab has no name")),
            _ => {
                let message = format!("`{}` is out of place", &source[place.clone()]);
                return Err(fault(place.start, &message));
            }
        };
        // A blank line after each tag lets Markdown go on.
        let before = if starts_line { String::new() } else { format!("\n{margin}") };
        let html = format!("{before}{tag}\n{margin}\n{margin}");
        result.push_part(text, done..place.start);
        if let Some(file) = text.file_at(place.start) {
            result.push_computed(&html, file, text.line_at(place.start));
        }
        done = place.end;
        match edge {
            Edge::Tabs | Edge::Tab(_) => open.push((place.start, margin)),
            Edge::EndTab | Edge::EndTabs => _ = open.pop(),
        }
    }
    if let Some(&(start, _)) = open.last() {
        return Err(fault(start, "this is never ended"));
    }
    result.push_part(text, done..source.len());
    Ok(result)
}

/// What keeps further lines in the list item or quotation that `before` ends in, if its last line
/// has only their markers.
fn margin(before: &str) -> Option<String> {
    /// Lists nest no deeper than this many columns, and a margin is repeated for each directive.
    const WIDEST: usize = 80;

    let is_marker = |byte: &u8| byte.is_ascii_digit() || b" \t>-+*.)".contains(byte);
    let width = before.bytes().rev().take(WIDEST).take_while(is_marker).count();
    let (rest, markers) = before.split_at(before.len() - width);
    (rest.is_empty() || rest.ends_with('\n')).then(|| source::margin(markers))
}
