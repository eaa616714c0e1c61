//! Collects what a template prints, with the place that each piece came from.

use std::path::Path;
use std::sync::Arc;

use crate::base::text::Text;

/// Text that can still be taken back, which `capture` needs and [`Text`] does not allow.
#[derive(Default)]
pub struct Output {
    text: String,
    pieces: Vec<Piece>,
    /// For each place where a layout's content goes, how many pieces come before it.
    slots: Vec<usize>,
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
        self.slots.truncate(self.slots.partition_point(|&slot| slot <= self.pieces.len()));
        self.text.split_off(start)
    }

    /// Keeps a place for a layout's content.
    pub fn push_slot(&mut self) {
        self.slots.push(self.pieces.len());
    }

    pub fn slots(&self) -> usize {
        self.slots.len()
    }

    /// Whether what is pushed next would be text of the page, rather than part of a tag, a script
    /// or a comment.
    pub fn is_between_tags(&self) -> bool {
        const UNPARSED: [(&str, &str); 4] = [
            ("<!--", "-->"),
            ("<script", "</script"),
            ("<style", "</style"),
            ("<textarea", "</textarea"),
        ];
        let last = |needle: &str| memchr::memmem::rfind(self.text.as_bytes(), needle.as_bytes());
        let mut unclosed = self.text[last(">").unwrap_or(0)..].split('<').skip(1);
        !unclosed.any(|tag| tag.starts_with(|c: char| c.is_ascii_alphabetic()))
            && UNPARSED.iter().all(|(start, end)| last(start) <= last(end))
    }

    /// With `content`, this is a layout: all that it printed is HTML, and its slots are filled.
    pub fn into_text(self, content: Option<&Text>) -> Text {
        let mut text = Text::default();
        let mut done = 0;
        for (slot, until) in self.slots.iter().chain([&self.pieces.len()]).enumerate() {
            let start = text.as_str().len();
            for (index, piece) in self.pieces.iter().enumerate().take(*until).skip(done) {
                let end = self.pieces.get(index + 1).map_or(self.text.len(), |next| next.start);
                let push = if piece.verbatim { Text::push } else { Text::push_computed };
                push(&mut text, &self.text[piece.start..end], &piece.file, piece.line);
            }
            done = *until;
            if let Some(content) = content {
                text.mark_html_from(start);
                if slot < self.slots.len() {
                    text.append(content);
                }
            }
        }
        text
    }
}
