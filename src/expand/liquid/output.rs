//! Collects what a template prints, with the place that each piece came from.

use std::path::Path;
use std::sync::Arc;

use crate::base::escape;
use crate::base::text::Text;

/// Text that can still be taken back, which `capture` needs and [`Text`] does not allow.
#[derive(Default)]
pub struct Output {
    text: String,
    pieces: Vec<Piece>,
}

struct Piece {
    start: usize,
    file: Arc<Path>,
    line: usize,
    /// Whether it stands like this in its file.
    verbatim: bool,
}

impl Output {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn push(&mut self, text: &str, file: &Arc<Path>, line: usize, verbatim: bool) {
        if !text.is_empty() {
            self.pieces.push(Piece { start: self.text.len(), file: file.clone(), line, verbatim });
            self.text.push_str(text);
        }
    }

    /// Takes back all that was pushed since the text was `start` bytes long.
    pub fn split_off(&mut self, start: usize) -> String {
        self.pieces.truncate(self.pieces.partition_point(|piece| piece.start < start));
        self.text.split_off(start)
    }

    pub fn into_text(self) -> Text {
        let mut text = Text::default();
        let ends = self.pieces.iter().skip(1).map(|piece| piece.start).chain([self.text.len()]);
        for (piece, end) in self.pieces.iter().zip(ends) {
            let push = if piece.verbatim { Text::push } else { Text::push_computed };
            push(&mut text, &self.text[piece.start..end], &piece.file, piece.line);
        }
        text
    }
}

/// Code as a fenced block that nothing in it can close.
pub fn fence(language: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}\n")
}

/// Code as one line of HTML, which can stand where a fence cannot: in a cell, an item or a tag.
pub fn preformatted(language: &str, code: &str) -> String {
    let (language, code) = (escape::html(language), escape::html(code).replace('\n', "&#10;"));
    format!("<pre><code class=\"language-{language}\">{code}&#10;</code></pre>")
}
