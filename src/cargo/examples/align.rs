//! Moves an example that is mostly an included file onto that file's lines.
//!
//! With a build script, Cargo runs the doctests, and trifold cannot correct the places in their
//! errors. Rustdoc numbers an example's lines from its fence, so the fence is put in the copy of
//! the included file, just above the first line that was taken from it.

use std::collections::BTreeMap;

use super::{Examples, Line, Place, Test};

impl Examples {
    /// Makes errors in included code name that file. `library` is the crate under test.
    pub fn aligned_with_includes(mut self, library: &str) -> Self {
        self.0.iter_mut().for_each(|test| test.align(library));
        self
    }
}

impl Test {
    fn align(&mut self, library: &str) {
        let Some(file) = self.main_file().filter(|file| *file != self.fence.file) else { return };
        // Rustdoc does not count blank lines at the start.
        let lines = self.lines.drain(..).skip_while(|line| line.text.trim().is_empty());
        self.lines = with_gaps(lines, &file);
        let Some(first) = self.lines.iter().position(|line| line.origin.file == file) else {
            return;
        };
        // It adds `extern crate` to an example that mentions the crate, which moves it down a line.
        let mentions = self.lines.iter().any(|line| line.text.contains(library));
        let above = first + 1 + usize::from(mentions);
        let line = self.lines[first].origin.line;
        // The fence cannot stand above line 1.
        self.shorten((above + 1).saturating_sub(line));
        self.fence = Place { file, line: line.saturating_sub(above).max(1) };
    }

    /// The file that gives the most lines.
    fn main_file(&self) -> Option<String> {
        let mut counts = BTreeMap::<&str, usize>::new();
        self.lines.iter().for_each(|line| *counts.entry(&line.origin.file).or_default() += 1);
        let (file, _) = counts.into_iter().max_by_key(|&(file, n)| (n, file != self.fence.file))?;
        Some(file.into())
    }

    /// Makes the example up to `count` lines shorter, by dropping its first line or joining that to
    /// the second. It stops at a line that may end within a string or a comment.
    fn shorten(&mut self, count: usize) {
        for _ in 0..count {
            let [first, second, ..] = &mut self.lines[..] else { return };
            let code = first.code();
            let is_comment = code.starts_with("//") && !code.starts_with("///");
            if !is_comment && !code.is_empty() {
                if code.contains(['"', '/']) {
                    return;
                }
                second.text = format!("{code} {}", second.code());
            }
            self.lines.remove(0);
        }
    }
}

/// Puts a blank line wherever an include left out a line of `file`, such as an anchor.
fn with_gaps(lines: impl Iterator<Item = Line>, file: &str) -> Vec<Line> {
    let mut filled = Vec::<Line>::new();
    for line in lines {
        if let Some(Line { origin: last, .. }) = filled.last()
            && last.file == file
            && line.origin.file == file
        {
            let blank =
                |line| Line { text: String::new(), origin: Place { file: file.into(), line } };
            filled.extend((last.line + 1..line.origin.line).map(blank));
        }
        filled.push(line);
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::super::tests::test;

    fn aligned(lines: &[(&str, usize, &str)]) -> (String, usize, Vec<String>) {
        let mut test = test(lines);
        test.align("kiln");
        (test.fence.file, test.fence.line, test.lines.into_iter().map(|line| line.text).collect())
    }

    #[test]
    fn a_region_keeps_its_lines_across_anchors() {
        let (file, fence, lines) =
            aligned(&[("page.md", 11, "# a();"), ("a.rs", 7, "b();"), ("a.rs", 9, "c();")]);
        assert_eq!((&*file, fence), ("a.rs", 5));
        assert_eq!(lines, ["# a();", "b();", "", "c();"]);
    }

    #[test]
    fn a_whole_file_makes_room_for_the_fence_where_that_is_safe() {
        let second = |first| aligned(&[("a.rs", 1, first), ("a.rs", 2, "# b();")]).2;
        assert_eq!(second("a();"), ["a(); b();"]);
        assert_eq!(second("// A."), ["# b();"]);
        assert_eq!(second("a(); // A."), ["a(); // A.", "# b();"]);
    }
}
