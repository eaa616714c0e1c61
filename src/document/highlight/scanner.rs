//! A cursor over code, which joins what lexers say of it into pieces.
//!
//! Lexers see bytes and speak in lengths. Any length is safe: the cursor stops at the end of the
//! code, and never inside a character.

use super::Class;

/// Reads all that is left in a scanner.
pub type Lexer = fn(&mut Scanner);

/// How many languages may stand inside one another. Anything deeper is plain.
const DEPTH: usize = 6;

/// A position in a block of code.
pub struct Scanner<'a> {
    code: &'a str,
    /// The bounds of the part that the current lexer reads.
    start: usize,
    end: usize,
    at: usize,
    depth: usize,
    /// Where the piece that has not been emitted yet starts, and its class.
    piece: usize,
    class: Option<Class>,
    emit: &'a mut dyn FnMut(Option<Class>, &str),
}

impl<'a> Scanner<'a> {
    pub fn new(code: &'a str, emit: &'a mut dyn FnMut(Option<Class>, &str)) -> Self {
        Self { code, start: 0, end: code.len(), at: 0, depth: 0, piece: 0, class: None, emit }
    }

    /// What is still to be read.
    pub fn text(&self) -> &'a str {
        &self.code[self.at..self.end]
    }

    /// The bytes that are still to be read.
    pub fn rest(&self) -> &'a [u8] {
        &self.code.as_bytes()[self.at..self.end]
    }

    /// The bytes that have been read.
    pub fn before(&self) -> &'a [u8] {
        &self.code.as_bytes()[self.start..self.at]
    }

    /// The rest of the line, without its end.
    pub fn line(&self) -> &'a [u8] {
        let rest = self.rest();
        &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())]
    }

    /// The last byte on this line that is not a space, or `\n` if there is none.
    pub fn previous(&self) -> u8 {
        self.before().iter().rfind(|&&byte| !is_blank(byte)).copied().unwrap_or(b'\n')
    }

    /// Whether only spaces come before the cursor on its line.
    pub fn opens_line(&self) -> bool {
        self.previous() == b'\n'
    }

    /// Gives the next `length` bytes a class.
    pub fn take(&mut self, length: usize, class: Class) {
        self.advance(length, Some(class));
    }

    /// Leaves the next `length` bytes plain.
    pub fn skip(&mut self, length: usize) {
        self.advance(length, None);
    }

    /// Gives the next `length` bytes a class, or none.
    pub fn advance(&mut self, length: usize, class: Option<Class>) {
        let end = self.boundary(length);
        if end > self.at && class != self.class {
            self.flush();
            self.class = class;
        }
        self.at = end;
    }

    /// Hands the next `length` bytes to another lexer, which sees nothing else.
    pub fn embed(&mut self, length: usize, lexer: Lexer) {
        let outer = (self.start, self.end);
        (self.start, self.end) = (self.at, self.boundary(length));
        if self.depth < DEPTH {
            self.depth += 1;
            lexer(self);
            self.depth -= 1;
        }
        self.skip(self.end - self.at);
        (self.start, self.end) = outer;
    }

    /// Emits the last piece, and whatever was not read as plain.
    pub fn finish(mut self) {
        self.skip(self.end - self.at);
        self.flush();
    }

    fn boundary(&self, length: usize) -> usize {
        if length < self.end - self.at {
            self.code.ceil_char_boundary(self.at + length)
        } else {
            self.end
        }
    }

    fn flush(&mut self) {
        if self.piece < self.at {
            (self.emit)(self.class, &self.code[self.piece..self.at]);
        }
        self.piece = self.at;
    }
}

/// Where the run of `wanted` bytes that starts at `from` ends.
pub fn run(bytes: &[u8], from: usize, wanted: impl Fn(u8) -> bool) -> usize {
    let mut at = from;
    while at < bytes.len() && wanted(bytes[at]) {
        at += 1;
    }
    at
}

/// The byte at `at`, or `\n` past the end.
pub fn byte(bytes: &[u8], at: usize) -> u8 {
    if at < bytes.len() { bytes[at] } else { b'\n' }
}

/// Where `needle` first stands, at `from` or later.
pub fn find(bytes: &[u8], from: usize, needle: &[u8]) -> Option<usize> {
    Some(from + memchr::memmem::find(bytes.get(from..)?, needle)?)
}

/// Where the first `close` at `from` or later ends, or else the end.
pub fn past(bytes: &[u8], from: usize, close: &[u8]) -> usize {
    find(bytes, from, close).map_or(bytes.len(), |at| at + close.len())
}

/// The length of the quoted text that `bytes` opens with, in which a backslash escapes. It ends
/// with its line at the latest.
pub fn quoted(bytes: &[u8]) -> usize {
    let mut at = 1;
    loop {
        match byte(bytes, at) {
            b'\n' => return at.min(bytes.len()),
            b'\\' => at += 2,
            found if found == bytes[0] => return at + 1,
            _ => at += 1,
        }
    }
}

/// Whether a byte can be part of a name in nearly any language.
pub fn is_word(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 0x80..)
}

/// As [`is_word`], with hyphens.
pub fn is_hyphenated(byte: u8) -> bool {
    byte == b'-' || is_word(byte)
}

/// Whether a byte is a space within a line.
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// Whether a byte is anything but white space.
pub fn is_visible(byte: u8) -> bool {
    byte > b' '
}
