//! A page's text, which remembers the file and line that each stretch of it came from.
//!
//! Includes and template tags splice files together. Later stages speak in byte offsets, and this
//! type turns an offset back into a place that the author can open.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::base::diagnostic::Location;

/// Text with its origins.
#[derive(Clone, Debug, Default)]
pub struct Text {
    content: String,
    /// In order of `start`. Each lasts until the next.
    stretches: Vec<Stretch>,
    /// The offset of each line break, found when the first place is asked for.
    breaks: OnceLock<Vec<usize>>,
}

#[derive(Clone, Debug)]
struct Stretch {
    start: usize,
    file: Arc<Path>,
    line: usize,
    /// Whether the text stands like this in the file, so that its lines can be counted.
    verbatim: bool,
}

impl Text {
    /// Text that stands in `file` from `line` on.
    pub fn new(content: String, file: Arc<Path>, line: usize) -> Self {
        let stretches = vec![Stretch { start: 0, file, line, verbatim: true }];
        Self { content, stretches, breaks: OnceLock::new() }
    }

    pub fn as_str(&self) -> &str {
        &self.content
    }

    /// Appends text that stands in `file` from `line` on.
    pub fn push(&mut self, text: &str, file: &Arc<Path>, line: usize) {
        self.push_stretch(text, file, line, true);
    }

    /// Appends text that was computed by something on `line` of `file`.
    pub fn push_computed(&mut self, text: &str, file: &Arc<Path>, line: usize) {
        self.push_stretch(text, file, line, false);
    }

    fn push_stretch(&mut self, text: &str, file: &Arc<Path>, line: usize, verbatim: bool) {
        if text.is_empty() {
            return;
        }
        let continues = |last: &Stretch| {
            !verbatim && !last.verbatim && last.line == line && Arc::ptr_eq(&last.file, file)
        };
        if !self.stretches.last().is_some_and(continues) {
            self.stretches.push(Stretch {
                start: self.content.len(),
                file: file.clone(),
                line,
                verbatim,
            });
        }
        self.content.push_str(text);
        self.breaks.take();
    }

    /// The file that the byte at `offset` came from.
    pub fn file_at(&self, offset: usize) -> Option<&Arc<Path>> {
        self.stretch_at(offset).map(|stretch| &stretch.file)
    }

    /// Where the byte at `offset` came from.
    pub fn locate(&self, offset: usize) -> Location {
        /// Counting characters in a longer line, once per fault in it, would be quadratic.
        const LONGEST_LINE: usize = 1000;

        let offset = self.content.floor_char_boundary(offset);
        let Some(stretch) = self.stretch_at(offset) else { return Location::file("") };
        if !stretch.verbatim {
            return Location::line(&stretch.file, stretch.line);
        }
        let breaks = self
            .breaks
            .get_or_init(|| memchr::memchr_iter(b'\n', self.content.as_bytes()).collect());
        let lines_before = |offset| breaks.partition_point(|&at| at < offset);
        let line = lines_before(offset);
        let line_start = line.checked_sub(1).map_or(0, |previous| breaks[previous] + 1);
        // A line that begins in another stretch has another shape in its file.
        let countable = line_start >= stretch.start && offset - line_start <= LONGEST_LINE;
        Location {
            column: countable.then(|| self.content[line_start..offset].chars().count() + 1),
            ..Location::line(&stretch.file, stretch.line + line - lines_before(stretch.start))
        }
    }

    fn stretch_at(&self, offset: usize) -> Option<&Stretch> {
        self.stretches[..self.stretches.partition_point(|stretch| stretch.start <= offset)].last()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_lead_back_to_each_file() {
        let (page, part): (Arc<Path>, Arc<Path>) =
            (Path::new("page").into(), Path::new("part").into());
        let mut text = Text::new("one\ntwö x\n".into(), page.clone(), 4);
        text.push("a\nb\n", &part, 1);
        text.push_computed("c\nd\n", &page, 6);
        let place = |needle: &str| {
            let found = text.locate(text.as_str().find(needle).unwrap());
            (found.file.display().to_string(), found.line, found.column)
        };
        assert_eq!(place("x"), ("page".into(), Some(5), Some(5)));
        assert_eq!(place("b"), ("part".into(), Some(2), Some(1)));
        assert_eq!(place("d"), ("page".into(), Some(6), None));
    }
}
