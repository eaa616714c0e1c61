//! Turns Markdown, with the HTML inside it, into one tree.
//!
//! Text and a [`Dialect`] go in, and an [`Element`] comes out in which every tag is closed and no
//! id is repeated. Nothing here knows of files or of other pages.
//!
//! [`reading`] has pulldown-cmark turn the text into [`tokens`], and finds the dialect's [`spans`]
//! among them. [`elements`] and [`html`] grow the tree from those on a [`stack`], and small passes
//! over the finished tree add footnotes, ids and the like.

mod allowance;
mod amend;
mod attributes;
mod builder;
mod callout;
mod cjk;
mod code;
mod component;
mod dialect;
mod elements;
mod emoji;
mod footnotes;
mod foreign;
mod html;
mod ids;
mod kramdown;
mod layout;
mod lines;
mod plain_maths;
mod reading;
mod reference;
pub mod source;
mod spans;
mod stack;
mod tags;
#[cfg(test)]
mod tests;
mod title;
mod toc;
mod tokens;
mod write;

use std::ops::Range;

use self::builder::Builder;
pub use self::dialect::{
    CalloutDefaults, Delimiters, Dialect, Ids, Katex, KindDefaults, MathsSyntax,
};
pub use self::layout::is_from_layout;
pub use self::reference::Reference;
pub use self::tags::is_block;
pub use self::title::first_heading;
pub use self::toc::is_unlisted;
pub use self::tokens::is_inline;
pub use self::write::WriteHtml;
use super::tree::Element;
use crate::base::diagnostic::Problem;
use crate::base::text::Text;

/// A page's tree, and what was wrong with its text.
pub struct Parse {
    /// Its children are the page. It has no tag of its own.
    pub root: Element,
    pub problems: Vec<Problem>,
    /// The parts of the text that a layout has put around the page's own.
    pub layout: Vec<Range<usize>>,
}

/// Parses a page of Markdown.
pub fn parse(text: &str, dialect: &Dialect) -> Parse {
    let mut builder = Builder::new(dialect);
    if builder.has_room_for(text) {
        builder.markdown(text, 0);
    }
    builder.finish()
}

/// Parses an expanded page. In one of Markdown, the [HTML parts](Text::html_parts) are HTML alone.
///
/// All parts grow one tree, so an element may open before the Markdown and close after it.
pub fn parse_page(text: &Text, is_html: bool, dialect: &Dialect) -> Parse {
    let parse = if is_html { parse_html(text.as_str()) } else { parse_parts(text, dialect) };
    let mut parse = Parse { layout: text.html_parts().into(), ..parse };
    layout::hide_outlines(&mut parse.root, &parse.layout);
    parse
}

fn parse_parts(text: &Text, dialect: &Dialect) -> Parse {
    let mut builder = Builder::new(dialect);
    if builder.has_room_for(text.as_str()) {
        for (range, is_html) in text.parts() {
            builder.markdown_in_html = dialect.markdown_in_html && !is_html;
            let read = if is_html { Builder::html } else { Builder::markdown };
            read(&mut builder, &text.as_str()[range.clone()], range.start);
        }
    }
    builder.finish()
}

/// Parses a page of HTML, in which nothing is Markdown.
pub fn parse_html(text: &str) -> Parse {
    let (maths, html_heading_ids, icons) = (MathsSyntax::None, false, false);
    let dialect = Dialect { maths, html_heading_ids, icons, ..Dialect::default() };
    let mut builder = Builder::new(&dialect);
    if builder.has_room_for(text) {
        builder.html(text, 0);
    }
    builder.finish()
}

/// Markdown as plain HTML, with its links as they were written and its code not highlighted.
pub fn to_html(text: &str, dialect: &Dialect) -> String {
    let mut html = String::new();
    html.nodes(&parse(text, dialect).root.children);
    html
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
