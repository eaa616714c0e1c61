//! Runs the tags that print markup of their own: links, listings and figures.

use std::path::Path;
use std::sync::Arc;

use super::Render;
use crate::base::diagnostic::Diagnostic;
use crate::base::escape;
use crate::base::value::Value;
use crate::document::markdown::source;
use crate::expand::liquid::meter::Work;
use crate::expand::liquid::template::{Figure, Listing, Statement};
use crate::expand::liquid::{Flow, Host, Stop};

impl Render<'_> {
    pub(super) fn link(
        &mut self,
        name: &[Statement],
        file: &Arc<Path>,
        find: fn(&dyn Host, &str) -> Result<String, Diagnostic>,
    ) -> Flow<Value> {
        let name = self.capture(name, file)?;
        self.evaluator.meter.charge(Work::ReadByte, name.len())?;
        let url = find(self.evaluator.host, name.trim_ascii()).map_err(Stop::Fault)?;
        // Before Jekyll 4, authors had to write the base path in front of the tag.
        let (_, base) = self.evaluator.host.address();
        let base = if self.output.as_str().ends_with(base) { "" } else { base };
        Ok(format!("{base}{url}").into())
    }

    pub(super) fn listing(&mut self, listing: &Listing, file: &Arc<Path>) -> Flow<Value> {
        let was_in_listing = std::mem::replace(&mut self.is_in_listing, true);
        let code = self.capture(&listing.body, file);
        self.is_in_listing = was_in_listing;
        let code = code?;
        self.evaluator.meter.charge(Work::ReadByte, code.len())?;
        // Blank lines go, with any spaces after the tag, and the first line's indentation stays.
        let blank = &code[..code.len() - code.trim_ascii_start().len()];
        let code = code[blank.rfind('\n').map_or(0, |end| end + 1)..].trim_ascii_end();
        let before = self.output.as_str();
        Ok(match self.prints_markdown() && (before.is_empty() || before.ends_with("\n\n")) {
            true => fence(listing, code).into(),
            false => preformatted(listing, code).into(),
        })
    }

    pub(super) fn figure(&mut self, figure: &Figure, file: &Arc<Path>, line: usize) -> Flow {
        let mut attributes = String::new();
        for (name, value) in [("id", &figure.id), ("class", &figure.class)] {
            let value = self.capture(value, file)?;
            if !value.is_empty() {
                attributes.extend([" ", name, "=\"", &escape::html(&value), "\""]);
            }
        }
        let caption = self.capture(&figure.caption, file)?;
        let before = self.output.as_str();
        if self.prints_markdown() && (before.is_empty() || before.ends_with('\n')) {
            // Left as Markdown, its maths is drawn and its links keep their lines.
            self.print(&format!("<figure{attributes} markdown=\"block\">\n"), file, line, false)?;
            self.statements(&figure.body, file)?;
            let caption = figcaption(" markdown=\"span\"", &caption);
            return self.print(&format!("\n{caption}\n</figure>\n"), file, line, false);
        }
        let body = self.capture(&figure.body, file)?;
        self.evaluator.meter.charge(Work::ReadItem, 128 + body.len() + caption.len())?;
        let host = self.evaluator.host;
        let (body, caption) = (host.markdown(body.trim_ascii()), host.markdown(&caption));
        let caption = figcaption("", &caption.replace("<p>", "").replace("</p>", ""));
        let html = format!("<figure{attributes}>{}{caption}</figure>", body.trim_ascii());
        self.print(&on_one_line(&html), file, line, false)
    }

    /// Whether what is printed now goes straight into a page of Markdown.
    pub(super) fn prints_markdown(&self) -> bool {
        !self.is_capturing && self.evaluator.host.is_markdown()
    }
}

fn figcaption(attributes: &str, caption: &str) -> String {
    match caption.trim_ascii() {
        "" => String::new(),
        caption => format!("<figcaption{attributes}>{caption}</figcaption>"),
    }
}

fn fence(Listing { language, marks, .. }: &Listing, code: &str) -> String {
    source::fenced(format!("{language} {marks}").trim_ascii_end(), code) + "\n"
}

/// Code as HTML, which can stand where a fence cannot: in a cell, an item or a tag.
fn preformatted(Listing { language, marks, .. }: &Listing, code: &str) -> String {
    let mut attributes = format!("class=\"language-{}\"", escape::html(language));
    if !marks.is_empty() {
        attributes.extend([" data-info=\"", &escape::html(marks), "\""]);
    }
    on_one_line(&format!("<pre><code {attributes}>{}\n</code></pre>", escape::html(code)))
}

/// A line break would end the cell or the item that the HTML stands in.
fn on_one_line(html: &str) -> String {
    html.replace('\n', "&#10;")
}
