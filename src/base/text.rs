//! A page's text, which remembers the file and line that each stretch of it came from.
//!
//! Includes and template tags splice files together. Later stages speak in byte offsets, and this
//! type turns an offset back into a place that the author can open.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::base::diagnostic::Location;
use crate::base::rewrite;

/// Text with its origins.
#[derive(Clone, Debug, Default)]
pub struct Text {
    content: String,
    /// In order of `start`. Each lasts until the next.
    stretches: Vec<Stretch>,
    /// See [`html_parts`](Self::html_parts).
    html: Vec<Range<usize>>,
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
    /// For a translation, the file of the original.
    original: Option<Arc<Path>>,
}

impl Text {
    /// Text that stands in `file` from `line` on.
    pub fn new(content: String, file: Arc<Path>, line: usize) -> Self {
        let stretches = vec![Stretch { start: 0, file, line, verbatim: true, original: None }];
        Self { content, stretches, ..Self::default() }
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

    /// Appends a translation that stands on `line` of `file`. Its links start from `original`.
    pub fn push_translation(
        &mut self,
        text: &str,
        file: &Arc<Path>,
        line: usize,
        original: Option<&Arc<Path>>,
    ) {
        let (start, file, original) = (self.content.len(), file.clone(), original.cloned());
        self.stretches.push(Stretch { start, file, line, verbatim: false, original });
        self.content.push_str(text);
        self.breaks.take();
    }

    /// Appends another text, with its origins and its HTML parts.
    pub fn append(&mut self, other: &Self) {
        let shift = self.content.len();
        let moved = |stretch: &Stretch| Stretch { start: stretch.start + shift, ..stretch.clone() };
        self.stretches.extend(other.stretches.iter().map(moved));
        for part in &other.html {
            self.mark_html(part.start + shift..part.end + shift);
        }
        self.content.push_str(&other.content);
        self.breaks.take();
    }

    /// `new`, with the origins of the lines of this text that it was made from.
    pub fn rewritten(&self, new: &str) -> Self {
        let mut text = Self::default();
        text.push_rewritten(self, 0..self.content.len(), new);
        text
    }

    /// Appends `new`, which was made from a part of `old`.
    pub fn push_rewritten(&mut self, old: &Self, part: Range<usize>, new: &str) {
        let (old_lines, new_lines) = (
            Vec::from_iter(old.content[part.clone()].split('\n')),
            Vec::from_iter(new.split('\n')),
        );
        // A line's margin may come from the page around an include, but its end never does.
        let ends = Vec::from_iter(old_lines.iter().scan(part.start, |start, line| {
            Some(std::mem::replace(start, *start + line.len() + 1) + line.len().saturating_sub(1))
        }));
        let origins = rewrite::origins(&old_lines, &new_lines);
        for (line, index) in new.split_inclusive('\n').zip(origins) {
            let Some(file) = old.file_at(ends[index]) else {
                self.push_computed(line, &Path::new("").into(), 1);
                continue;
            };
            let is_same = line.trim_end_matches('\n') == old_lines[index];
            self.push_stretch(line, file, old.line_at(ends[index]), is_same);
        }
    }

    /// Marks all from `start` on as one of the [HTML parts](Self::html_parts).
    pub fn mark_html_from(&mut self, start: usize) {
        self.mark_html(start..self.content.len());
    }

    fn mark_html(&mut self, part: Range<usize>) {
        match self.html.last_mut() {
            _ if part.is_empty() => {}
            Some(last) if last.end == part.start => last.end = part.end,
            _ => self.html.push(part),
        }
    }

    /// What a layout has put around a page, in order. It is HTML even if the page is Markdown.
    pub fn html_parts(&self) -> &[Range<usize>] {
        &self.html
    }

    /// The whole text in parts, each with whether it is one of the [HTML parts](Self::html_parts).
    pub fn parts(&self) -> impl Iterator<Item = (Range<usize>, bool)> {
        let (end, mut done) = (self.content.len(), 0);
        let html = self.html.iter().cloned().chain(std::iter::once(end..end));
        html.flat_map(move |part| {
            [(std::mem::replace(&mut done, part.end)..part.start, false), (part, true)]
        })
        .filter(|(part, _)| !part.is_empty())
    }

    /// Appends a part of `other`, with its origins.
    pub fn push_part(&mut self, other: &Text, mut part: Range<usize>) {
        let first = other.stretches.partition_point(|stretch| stretch.start <= part.start);
        let mut stretches = other.stretches[first.saturating_sub(1)..].iter().peekable();
        while let Some(stretch) = stretches.next().filter(|_| !part.is_empty()) {
            let end = stretches.peek().map_or(part.end, |next| next.start.min(part.end));
            let line = other.locate(part.start).line.unwrap_or(stretch.line);
            self.push_stretch(
                &other.content[part.start..end],
                &stretch.file,
                line,
                stretch.verbatim,
            );
            part.start = end;
        }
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
                original: None,
            });
        }
        self.content.push_str(text);
        self.breaks.take();
    }

    /// The file that the byte at `offset` came from, or that it was translated from.
    pub fn file_at(&self, offset: usize) -> Option<&Arc<Path>> {
        self.stretch_at(offset).map(|stretch| stretch.original.as_ref().unwrap_or(&stretch.file))
    }

    /// The files that it came from, in order, and each as often as the text returns to it.
    pub fn files(&self) -> impl Iterator<Item = &Arc<Path>> {
        self.stretches.chunk_by(|a, b| Arc::ptr_eq(&a.file, &b.file)).map(|run| &run[0].file)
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
        let line = self.lines_before(offset);
        let line_start = line.checked_sub(1).map_or(0, |previous| self.breaks()[previous] + 1);
        // A line that begins in another stretch has another shape in its file.
        let countable = line_start >= stretch.start && offset - line_start <= LONGEST_LINE;
        Location {
            column: countable.then(|| self.content[line_start..offset].chars().count() + 1),
            ..Location::line(&stretch.file, self.line_at(offset))
        }
    }

    /// The line, in its own file, of the byte at `offset`.
    pub fn line_at(&self, offset: usize) -> usize {
        self.stretch_at(offset).map_or(1, |stretch| match stretch.verbatim {
            true => stretch.line + self.lines_before(offset) - self.lines_before(stretch.start),
            false => stretch.line,
        })
    }

    fn lines_before(&self, offset: usize) -> usize {
        self.breaks().partition_point(|&at| at < offset)
    }

    fn breaks(&self) -> &[usize] {
        self.breaks.get_or_init(|| memchr::memchr_iter(b'\n', self.content.as_bytes()).collect())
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
