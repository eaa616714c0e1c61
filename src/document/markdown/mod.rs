//! Turns Markdown, with the HTML inside it, into one tree.
//!
//! Text and a [`Dialect`] go in, and an [`Element`] comes out in which every tag is closed and no
//! id is repeated. Nothing here knows of files or of other pages.
//!
//! [`scan`] hides what pulldown-cmark does not know, [`events`] and [`html`] grow the tree on a
//! [`stack`], and the remaining modules are small passes over the finished tree.

mod allowance;
mod attributes;
mod builder;
mod callout;
mod cjk;
mod code;
mod component;
mod dialect;
mod events;
mod footnotes;
mod html;
mod ids;
mod mixed;
mod reference;
mod scan;
mod stack;
mod table;
mod tags;
#[cfg(test)]
mod tests;
mod toc;
mod typography;
mod write;

use self::builder::Builder;
#[allow(unused_imports)]
pub use self::dialect::{Delimiters, Dialect, Ids, Katex, Maths as MathsDelimiters};
pub use self::mixed::parse_mixed;
pub use self::reference::Reference;
pub use self::tags::is_block;
pub use self::toc::is_unlisted;
pub use self::write::WriteHtml;
use super::tree::Element;
use crate::base::diagnostic::Problem;

/// A page's tree, and what was wrong with its text.
pub struct Parse {
    /// Its children are the page. It has no tag of its own.
    pub root: Element,
    pub problems: Vec<Problem>,
}

/// Parses a page of Markdown.
pub fn parse(text: &str, dialect: &Dialect) -> Parse {
    let mut builder = Builder::new(dialect);
    builder.markdown(text, 0);
    builder.finish()
}

/// Parses a page of HTML, in which nothing is Markdown.
pub fn parse_html(text: &str) -> Parse {
    let dialect = Dialect::default();
    let mut builder = Builder::new(&dialect);
    builder.html(text, 0);
    builder.finish()
}

/// Markdown as plain HTML, with its links as they were written and its code not highlighted.
pub fn to_html(text: &str, dialect: &Dialect) -> String {
    let mut html = String::new();
    html.nodes(&parse(text, dialect).root.children);
    html
}

/// The text of the heading that a page opens with, without parsing the rest of the page.
pub fn first_heading(text: &str, dialect: &Dialect) -> Option<String> {
    let mut rest = text.trim_start();
    while let Some((_, after)) =
        rest.strip_prefix("<!--").and_then(|comment| comment.split_once("-->"))
    {
        rest = after.trim_start();
    }
    // An underlined heading takes two lines.
    let lines = if rest.starts_with('#') { 1 } else { 2 };
    let end = rest.split_inclusive('\n').take(lines).map(str::len).sum();
    let root = parse(&rest[..end], dialect).root;
    let heading =
        root.children.first()?.as_element().filter(|element| element.heading_level().is_some())?;
    Some(heading.label()).filter(|label| !label.is_empty())
}

/// Undoes Markdown's backslash escapes.
fn unescape(text: &str) -> String {
    let mut chars = text.chars().peekable();
    let mut plain = String::new();
    while let Some(c) = chars.next() {
        plain.push(chars.next_if(|next| c == '\\' && next.is_ascii_punctuation()).unwrap_or(c));
    }
    plain
}
