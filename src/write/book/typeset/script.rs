//! Writes Typst code in which the author's text is only ever a string literal.
//!
//! The code is a list of expressions that Typst joins. Spaces collapse as they do in HTML, and a
//! word that is wider than its column gets places to break.

use std::fmt::{self, Display, Write};
use std::ops::Range;

use super::widths::{LONG_WORD, MEASURE, char_width, is_after_punctuation, is_break, width};

/// The ems under which a line is not made narrower.
const NARROWEST: f32 = 3.0;

/// The most bytes of code, from a heading on, that move to a turned sheet with a table.
const LONGEST_INTRODUCTION: usize = 1500;

/// The most ems of text that are set on turned sheets for the sake of the wide tables around them.
/// So little would leave most of an upright sheet empty.
pub const LONGEST_INTERVAL: f32 = 1000.0;

/// What ends the content of turned sheets.
const END_OF_LANDSCAPE: &str = "});\n";

/// Text as a Typst string.
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_char('"')?;
        let mut start = 0;
        for (at, found) in self.0.match_indices(|c: char| c.is_control() || c == '"' || c == '\\') {
            f.write_str(&self.0[start..at])?;
            f.write_str(match found {
                "\"" => "\\\"",
                "\\" => "\\\\",
                "\n" => "\\n",
                _ => " ",
            })?;
            start = at + found.len();
        }
        f.write_str(&self.0[start..])?;
        f.write_char('"')
    }
}

/// Text as a Typst string, or `none`.
pub fn optional(text: Option<&str>) -> String {
    text.map_or("none".into(), |text| Quoted(text).to_string())
}

/// The white space since the last thing on the line, which is written only if more follows.
#[derive(Clone, Copy, PartialEq)]
enum Gap {
    /// A block has just begun or ended, so that spaces and line breaks count for nothing.
    Edge,
    /// A space has just been written.
    Spaced,
    Nothing,
    Space,
    /// So many line breaks.
    Lines(usize),
}

/// Code that is being written.
pub struct Script {
    code: String,
    gap: Gap,
    /// The ems written since the line last had a place to break.
    run: f32,
    /// The ems that a line has here.
    pub room: f32,
    /// The bytes of text since the last block began or ended.
    pub paragraph_bytes: usize,
    /// The ems of text so far, which say roughly how much paper it takes.
    pub length: f32,
    outermost: Outermost,
}

/// What may have to move to a turned sheet with the next table. Only blocks that are in no other
/// block can, and each is known by its place in the code.
#[derive(Default)]
struct Outermost {
    /// The last headings in a row.
    headings: Option<Range<usize>>,
    /// The last blocks in a row that stay with what follows them.
    lead_ins: Option<Range<usize>>,
    /// The end of the last content for turned sheets, and the length of the text there.
    landscape: Option<(usize, f32)>,
}

impl Script {
    pub fn new() -> Self {
        let (code, outermost) = (String::new(), Outermost::default());
        Self {
            code,
            gap: Gap::Edge,
            run: 0.0,
            room: MEASURE,
            paragraph_bytes: 0,
            length: 0.0,
            outermost,
        }
    }

    pub fn finish(self) -> String {
        self.code
    }

    /// Appends code as it is.
    pub fn code(&mut self, code: impl Display) {
        _ = write!(self.code, "{code}");
    }

    /// Appends code at which a block begins or ends.
    pub fn edge(&mut self, code: impl Display) {
        self.code(code);
        (self.gap, self.run, self.paragraph_bytes) = (Gap::Edge, 0.0, 0);
    }

    /// Appends code that opens or closes a group of blocks, across which nothing can be moved.
    pub fn edge_of_group(&mut self, code: impl Display) {
        self.edge(code);
        self.outermost = Outermost::default();
    }

    /// Takes `ems` from the line.
    pub fn narrow(&mut self, ems: f32) {
        self.room = (self.room - ems).max(NARROWEST.min(self.room));
    }

    pub fn position(&self) -> usize {
        self.code.len()
    }

    /// Records that the code from `start` on is an outermost heading.
    pub fn note_heading(&mut self, start: usize) {
        extend(&mut self.outermost.headings, start..self.code.len());
    }

    /// Records that the code from `start` on is an outermost block that stays with the next.
    pub fn note_lead_in(&mut self, start: usize) {
        extend(&mut self.outermost.lead_ins, start..self.code.len());
    }

    /// Starts content for sheets that are turned on their side. What introduces it moves there too,
    /// and if that follows turned sheets, it goes on from them.
    pub fn begin_landscape(&mut self) {
        self.paragraph();
        let Outermost { headings, lead_ins, landscape } = std::mem::take(&mut self.outermost);
        let end = self.code.len();
        let is_near = |start: &usize| end - start <= LONGEST_INTRODUCTION;
        if let Some((last, _)) =
            landscape.filter(|(_, length)| self.length - length <= LONGEST_INTERVAL)
        {
            self.code.replace_range(last - END_OF_LANDSCAPE.len()..last, "");
        } else {
            let heading = headings.map(|headings| headings.start).filter(is_near);
            let lead_in = lead_ins.filter(|blocks| blocks.end == end).map(|blocks| blocks.start);
            self.code.insert_str(heading.or(lead_in).unwrap_or(end), "landscape({");
        }
        self.edge("");
    }

    pub fn end_landscape(&mut self) {
        self.edge_of_group(END_OF_LANDSCAPE);
        self.outermost.landscape = Some((self.code.len(), self.length));
    }

    /// Appends code that begins a stretch of the line, such as `emph({`.
    pub fn open(&mut self, code: impl Display) {
        match self.gap {
            Gap::Space => self.code.push_str("\" \";"),
            Gap::Lines(count) => self.code.push_str(&"linebreak();".repeat(count)),
            _ => return self.code(code),
        }
        (self.gap, self.run) = (Gap::Spaced, 0.0);
        self.code(code);
    }

    /// Appends an expression that shows something on the line.
    pub fn atom(&mut self, code: impl Display) {
        self.open(code);
        self.gap = Gap::Nothing;
    }

    /// Ends the paragraph, if one has begun.
    pub fn paragraph(&mut self) {
        if self.gap != Gap::Edge {
            self.edge("parbreak();\n");
        }
    }

    pub fn line_break(&mut self) {
        self.gap = match self.gap {
            Gap::Edge => Gap::Edge,
            Gap::Lines(_) => Gap::Lines(2),
            _ => Gap::Lines(1),
        };
    }

    /// Appends text, with one space for each stretch of white space.
    pub fn text(&mut self, text: &str) {
        let is_space = |c: char| c.is_ascii_whitespace();
        if text.starts_with(is_space) && self.gap == Gap::Nothing {
            self.gap = Gap::Space;
        }
        let words: Vec<_> = text.split_ascii_whitespace().collect();
        if !words.is_empty() {
            self.verbatim(&words.join(" "));
            if text.ends_with(is_space) {
                self.gap = Gap::Space;
            }
        }
    }

    /// Whether `text` is one word that Typst might break, although it is short enough to keep.
    pub fn keeps_whole(&self, text: &str) -> bool {
        text.contains(['-', '/', '!', '?', '|'])
            && !text.contains(is_break)
            && self.run + width(text) <= self.room.min(LONG_WORD)
    }

    /// Appends text with its spaces and line endings.
    pub fn verbatim(&mut self, text: &str) {
        self.atom("");
        self.paragraph_bytes += text.len();
        self.length += text.len() as f32 / 2.0;
        let (mut written, mut start) = (0, 0);
        for word in text.split_inclusive(is_break) {
            let letters = word.trim_end_matches(is_break);
            let total = self.run + width(letters);
            if total > self.room.min(LONG_WORD) {
                for point in self.break_points(word, total > self.room) {
                    self.code(format_args!(
                        "{};soft-break;",
                        Quoted(&text[written..start + point])
                    ));
                    written = start + point;
                }
            } else {
                self.run = total;
                // Unicode lets a line break inside `C++`.
                if let Some(at) = letters.find("++") {
                    let point = start + at + 1;
                    self.code(format_args!("{};no-break;", Quoted(&text[written..point])));
                    written = point;
                }
            }
            if word.ends_with(is_break) {
                self.run = 0.0;
            }
            start += word.len();
        }
        self.code(format_args!("{};", Quoted(&text[written..])));
    }

    /// Where a long word may break: after punctuation, and if it `must`, between the words of an
    /// identifier or else wherever the line is full.
    fn break_points(&mut self, word: &str, must: bool) -> Vec<usize> {
        let mut points = Vec::new();
        let mut previous = ' ';
        // The widths are guesses, and a line that is filled with one word has no slack.
        let room = if must { self.room * 0.9 } else { self.room };
        for (at, c) in word.trim_end_matches(is_break).char_indices() {
            let is_after_mark = is_after_punctuation(previous, c);
            let is_in_name =
                previous == '_' && c != '_' || previous.is_lowercase() && c.is_uppercase();
            let is_full = self.run + char_width(c) > room && char_width(c) > 0.0;
            if self.run > 1.0 && (is_after_mark || must && is_in_name) || self.run > 0.0 && is_full
            {
                points.push(at);
                self.run = 0.0;
            }
            self.run += char_width(c);
            previous = c;
        }
        points
    }
}

/// Adds `next` to a stretch of code if it follows directly, and otherwise starts a new stretch.
fn extend(stretch: &mut Option<Range<usize>>, next: Range<usize>) {
    let start =
        stretch.take().filter(|last| last.end == next.start).map_or(next.start, |last| last.start);
    *stretch = Some(start..next.end);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(room: f32, text: &str) -> String {
        let mut script = Script { room, ..Script::new() };
        script.text(text);
        script.finish()
    }

    #[test]
    fn text_cannot_end_its_string() {
        assert_eq!(Quoted("a\"; panic() \\\n\u{7}").to_string(), r#""a\"; panic() \\\n ""#);
    }

    #[test]
    fn words_break_only_as_far_as_they_must() {
        assert_eq!(written(MEASURE, " a \n b::c_d "), r#""a b::c_d";"#);
        let path = "kiln_controller::schedule::set_heat";
        assert_eq!(
            written(MEASURE, path),
            r#""kiln_controller::";soft-break;"schedule::";soft-break;"set_heat";"#
        );
        assert_eq!(written(MEASURE, "in C++, too"), r#""in C+";no-break;"+, too";"#);
        assert_eq!(written(4.0, "feldspar feldspar"), r#""feldspar feldspar";"#);
        assert_eq!(written(3.0, "set_heat"), r#""set_";soft-break;"heat";"#);
        assert_eq!(written(2.3, "......"), r#""....";soft-break;"..";"#);
    }
}
