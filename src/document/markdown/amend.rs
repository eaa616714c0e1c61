//! Insertions that make pulldown-cmark read a text as its dialect means it.
//!
//! A text and a set of insertions go in. The amended text comes out, with the way back from each
//! of its offsets. Content is always taken from the original, so no insertion reaches a page.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use super::lines;

/// What can be inserted. Those at one offset come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Insert {
    BlockEnd,
    Indent(usize),
    /// Opens a block of HTML that interrupts a paragraph and ends with the line of its `BlockEnd`.
    BlockStart,
    /// Punctuation without a meaning, which keeps a line from being blank or opening a block.
    Filler,
    Space,
    DestinationStart,
    DestinationEnd,
    Backslash,
}

/// The insertions for one text, by offset.
#[derive(Default)]
pub struct Amendments {
    inserts: BTreeSet<(usize, Insert)>,
    is_changed: bool,
}

impl Amendments {
    pub fn insert(&mut self, at: usize, insert: Insert) {
        self.is_changed |= self.inserts.insert((at, insert));
    }

    /// Makes `range` a block of its own, unless pulldown-cmark finds it to be inside code.
    pub fn set_apart(&mut self, range: Range<usize>) {
        self.insert(range.start, Insert::BlockStart);
        self.insert(range.end, Insert::BlockEnd);
    }

    /// Makes `range` of `text`, which starts inside so many `quotes`, plain words of one paragraph.
    pub fn escape(&mut self, text: &str, range: Range<usize>, quotes: usize) {
        let inside = (range.start + 1, Insert::BlockEnd)..=(range.end, Insert::BlockEnd);
        let is_markup = |insert| !matches!(insert, Insert::Filler | Insert::Backslash);
        let stale = self.inserts.range(inside).filter(|(_, insert)| is_markup(*insert));
        for entry in stale.copied().collect::<Vec<_>>() {
            self.inserts.remove(&entry);
        }

        let mut start = range.start;
        for line in text[range.clone()].split('\n') {
            let content = if start == range.start { line } else { lines::within(line, quotes) };
            let at = start + line.len() - content.len();
            if start > range.start {
                self.insert(at, Insert::Filler);
            }
            let mut rest = content.as_bytes();
            while let [byte, after @ ..] = rest {
                let is_markup = match byte {
                    b'*' | b'_' | b'~' | b'[' | b']' | b'<' | b'`' | b'|' => true,
                    b'\\' => !after.first().is_some_and(u8::is_ascii_alphabetic),
                    _ => false,
                };
                if is_markup {
                    self.insert(at + content.len() - rest.len(), Insert::Backslash);
                }
                rest = after;
            }
            start += line.len() + 1;
        }
    }

    /// Whether anything has been inserted since the last [`apply`](Self::apply).
    pub fn is_changed(&self) -> bool {
        self.is_changed
    }

    pub fn apply<'t>(&mut self, text: &'t str) -> (Cow<'t, str>, Offsets) {
        self.is_changed = false;
        if self.inserts.is_empty() {
            return (text.into(), Offsets::default());
        }
        let mut amended = String::with_capacity(text.len() + 2 * self.inserts.len());
        let (mut offsets, mut copied) = (Offsets::default(), 0);
        for &(at, insert) in &self.inserts {
            amended.push_str(&text[copied..at]);
            let start = amended.len();
            match insert {
                Insert::BlockEnd => amended.push_str("?>"),
                Insert::Indent(width) => amended.extend(std::iter::repeat_n(' ', width)),
                Insert::BlockStart => amended.push_str("<?"),
                Insert::Filler => amended.push('%'),
                Insert::Space => amended.push(' '),
                Insert::DestinationStart => amended.push('<'),
                Insert::DestinationEnd => amended.push('>'),
                Insert::Backslash => amended.push('\\'),
            }
            offsets.inserted.push((start..amended.len(), at));
            copied = at;
        }
        amended.push_str(&text[copied..]);
        (amended.into(), offsets)
    }
}

/// Leads from offsets in an amended text to those in the original.
#[derive(Clone, Default)]
pub struct Offsets {
    /// Where each insertion is in the amended text, and in the original.
    inserted: Vec<(Range<usize>, usize)>,
    /// The stretch without insertions that was last asked about, and how far it has moved. Most
    /// questions are about the same one.
    stretch: Range<usize>,
    shift: usize,
}

impl Offsets {
    /// Whether something was inserted within `range` of the amended text.
    pub fn has_insertion(&self, range: Range<usize>) -> bool {
        let next = self.inserted.partition_point(|(inserted, _)| inserted.end <= range.start);
        self.inserted.get(next).is_some_and(|(inserted, _)| inserted.start < range.end)
    }

    pub fn original(&mut self, at: usize) -> usize {
        if self.stretch.start <= at && at < self.stretch.end {
            return at - self.shift;
        }
        let next = self.inserted.partition_point(|(range, _)| range.start < at);
        let (start, original) = match next.checked_sub(1).map(|index| &self.inserted[index]) {
            Some((range, original)) if at < range.end => return *original,
            Some((range, original)) => (range.end, *original),
            None => (0, 0),
        };
        let end = self.inserted.get(next).map_or(usize::MAX, |(range, _)| range.start + 1);
        (self.stretch, self.shift) = (start..end, start - original);
        at - self.shift
    }
}
