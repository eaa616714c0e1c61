//! Finds the syntax that pulldown-cmark does not know, and hides it.
//!
//! Each such *island* is overwritten with filler of the same length, so that every offset in the
//! masked text is also an offset in the original. An island that is a block becomes `<?%%%?>`,
//! which CommonMark reads as a block of HTML that ends with its line. Wherever an island turns out
//! to be code after all, the reader takes the original text instead.
//!
//! Every search stops at the next opener or remembers that it failed, so scanning is linear.

mod block;
mod span;

use std::borrow::Cow;
use std::ops::Range;

use super::Dialect;
use super::attributes::AttributeList;

/// Punctuation, like the `$` and `{` that it replaces, but without a meaning in Markdown.
const FILLER: u8 = b'%';

/// A stretch of text that pulldown-cmark must not interpret.
#[derive(Debug)]
pub struct Island {
    pub range: Range<usize>,
    pub kind: Kind,
}

/// What an island holds.
#[derive(Debug)]
pub enum Kind {
    /// An attribute list on a line of its own. After a blank line it is for the next block.
    BlockAttributes {
        list: AttributeList,
        after_blank: bool,
    },
    /// An attribute list within a line.
    SpanAttributes(AttributeList),
    /// `{::options ... /}`.
    Options(AttributeList),
    /// Something that has no output: a comment or a definition.
    Nothing,
    /// HTML that is passed on untouched.
    Raw(Range<usize>),
    Maths {
        tex: String,
        display: bool,
    },
    /// Text that stays as it is, such as the destination of a link with spaces in it.
    Literal,
}

/// A text with its islands hidden.
#[derive(Default)]
pub struct Scan<'a> {
    pub masked: Cow<'a, str>,
    /// In order, and never overlapping.
    pub islands: Vec<Island>,
    /// `{:name: ...}`.
    pub definitions: Vec<(String, AttributeList)>,
    /// `*[HTML]: ...`.
    pub abbreviations: Vec<(String, String)>,
}

impl Scan<'_> {
    /// The islands that overlap `range`.
    pub fn within(&self, range: &Range<usize>) -> &[Island] {
        let rest =
            &self.islands[self.islands.partition_point(|island| island.range.end <= range.start)..];
        &rest[..rest.partition_point(|island| island.range.start < range.end)]
    }
}

/// Hides what `dialect` adds to CommonMark.
pub fn scan<'a>(text: &'a str, dialect: &Dialect, markdown_in_html: bool) -> Scan<'a> {
    let has = |needle: &str| text.contains(needle);
    let is_needed = dialect.attribute_lists && (has("{:") || has("{#") || has("*["))
        || (dialect.maths.dollar || dialect.maths.double_dollar) && text.contains('$')
        || dialect.maths.brackets && has("\\\\")
        || dialect.lenient;
    let mut scanner = Scanner { text, dialect, markdown_in_html, ..Scanner::new(dialect) };
    if is_needed {
        scanner.lines();
    }
    // Only ASCII was written, and only over whole characters.
    let masked = scanner.masked.and_then(|bytes| String::from_utf8(bytes).ok());
    Scan { masked: masked.map_or(text.into(), Cow::Owned), ..scanner.found }
}

struct Scanner<'a, 'd> {
    text: &'a str,
    dialect: &'d Dialect,
    markdown_in_html: bool,
    /// A copy of the text, made when the first island is found.
    masked: Option<Vec<u8>>,
    found: Scan<'a>,
    /// The end of the paragraph that was last asked about.
    paragraph_end: usize,
    /// By the length of a run of backticks: the offset before which no such run is closed.
    unclosed_code: [usize; span::LONGEST_CODE_FENCE + 1],
    /// The end of the HTML that has been looked at.
    html_end: usize,
    /// Whether the rest of the text is known to have no `{:/}`.
    unclosed_extension: bool,
}

impl<'d> Scanner<'_, 'd> {
    fn new(dialect: &'d Dialect) -> Self {
        Self {
            text: "",
            dialect,
            markdown_in_html: false,
            masked: None,
            found: Scan::default(),
            paragraph_end: 0,
            unclosed_code: [0; _],
            html_end: 0,
            unclosed_extension: false,
        }
    }

    fn hide_span(&mut self, range: Range<usize>, kind: Kind) {
        self.masked()[range.clone()].fill(FILLER);
        self.found.islands.push(Island { range, kind });
    }

    fn hide_block(&mut self, range: Range<usize>, kind: Kind) {
        self.hide_span(range.clone(), kind);
        self.fence_off(range);
    }

    /// Makes `range`, which has at least four bytes, one block of HTML to CommonMark.
    fn fence_off(&mut self, range: Range<usize>) {
        self.masked()[range.start..][..2].copy_from_slice(b"<?");
        self.masked()[range.end - 2..][..2].copy_from_slice(b"?>");
    }

    fn masked(&mut self) -> &mut [u8] {
        self.masked.get_or_insert_with(|| self.text.into())
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |end| at + end)
    }

    /// Where the blank line or the fence after `at` starts.
    fn paragraph_end(&mut self, at: usize) -> usize {
        if self.paragraph_end <= at {
            self.paragraph_end = self.line_end(at);
            for line in self.text[self.paragraph_end..].split('\n').skip(1) {
                let content = unquoted(line);
                if content.is_empty() || content.starts_with("```") || content.starts_with("~~~") {
                    break;
                }
                self.paragraph_end += line.len() + 1;
            }
        }
        self.paragraph_end
    }
}

/// A line without its indentation and its marks of quotation.
pub fn unquoted(line: &str) -> &str {
    &line[line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'>')).count()..]
}
