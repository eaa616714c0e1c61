//! Parses a page of Markdown that has a layout of HTML around it.

use super::builder::Builder;
use super::{Dialect, Parse};
use crate::base::text::Text;

/// Parses Markdown, of which the [HTML parts](Text::html_parts) are HTML alone.
///
/// All parts grow one tree, so an element may open before the Markdown and close after it.
pub fn parse_mixed(text: &Text, dialect: &Dialect) -> Parse {
    let mut builder = Builder::new(dialect);
    if !builder.has_room_for(text.as_str()) {
        return builder.finish();
    }
    for (range, is_html) in text.parts() {
        builder.markdown_in_html = dialect.markdown_in_html && !is_html;
        let read = if is_html { Builder::html } else { Builder::markdown };
        read(&mut builder, &text.as_str()[range.clone()], range.start);
    }
    builder.finish()
}
