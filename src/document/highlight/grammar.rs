//! One lexer for every language that is made of words, numbers, strings and comments.
//!
//! A [`Grammar`] lists those. What no list can say, a language adds as a function that is asked
//! first.

use super::Class;
use super::scanner::{Scanner, byte, is_blank, is_visible, is_word, run};

/// No listed word is longer.
const LONGEST_WORD: usize = 32;

/// What a language is made of.
#[derive(Clone, Default)]
pub struct Grammar {
    words: foldhash::HashMap<&'static [u8], Role>,
    /// The first that fits wins.
    spans: Vec<Span>,
    /// Bytes that give a class to the name that they stand before.
    sigils: Vec<(u8, Class)>,
    /// What may stand in a name after its first letter, besides letters, digits and `_`.
    name_marks: &'static [u8],
    capitals: Capitals,
    ignores_case: bool,
    has_characters: bool,
    /// Whether `name(` is not a call.
    hides_calls: bool,
    special: Option<fn(&mut Scanner) -> bool>,
}

/// What a listed word is.
#[derive(Clone, Copy)]
enum Role {
    Always(Class),
    /// A keyword that gives a class to the next name.
    Introduces(Class),
    /// A keyword before another word, and otherwise a name.
    Modifier,
    /// Part of the string that it touches.
    Prefix,
}

/// What a capital letter says of a name.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Capitals {
    #[default]
    Nothing,
    /// `Name` is a type, and `NAME` a constant.
    Types,
    /// The same, but `Name(` is a function and `.Name` a member.
    TypesAndMethods,
}

/// A string or a comment.
#[derive(Clone, Copy)]
struct Span {
    open: &'static [u8],
    /// Nothing, if only the end of the line closes it.
    close: &'static [u8],
    class: Class,
    escapes: bool,
    spans_lines: bool,
    nests: bool,
}

impl Span {
    fn new(open: &'static str, close: &'static str, class: Class) -> Self {
        let (open, close) = (open.as_bytes(), close.as_bytes());
        Self { open, close, class, escapes: false, spans_lines: !close.is_empty(), nests: false }
    }

    /// The length of the span that `bytes` opens with.
    fn length(&self, bytes: &[u8]) -> usize {
        let (mut at, mut depth) = (self.open.len(), 1);
        let (opener, closer) = (self.open[0], byte(self.close, 0));
        while at < bytes.len() && depth > 0 {
            match bytes[at] {
                b'\n' if !self.spans_lines => break,
                b'\\' if self.escapes => at += 2,
                found if found == closer && bytes[at..].starts_with(self.close) => {
                    at += self.close.len();
                    depth -= 1;
                }
                found if found == opener && self.nests && bytes[at..].starts_with(self.open) => {
                    at += self.open.len();
                    depth += 1;
                }
                _ => at += 1,
            }
        }
        at
    }
}

/// Describing a language. Lists of words are separated by spaces, and a later list wins.
impl Grammar {
    pub fn keywords(self, words: &'static str) -> Self {
        self.list(words, Role::Always(Class::Keyword))
    }

    pub fn types(self, words: &'static str) -> Self {
        self.list(words, Role::Always(Class::Type))
    }

    pub fn constants(self, words: &'static str) -> Self {
        self.list(words, Role::Always(Class::Constant))
    }

    /// Keywords that the name of a function follows.
    pub fn before_functions(self, words: &'static str) -> Self {
        self.list(words, Role::Introduces(Class::Function))
    }

    /// Keywords that the name of a type follows.
    pub fn before_types(self, words: &'static str) -> Self {
        self.list(words, Role::Introduces(Class::Type))
    }

    /// Words that are keywords only before another word.
    pub fn modifiers(self, words: &'static str) -> Self {
        self.list(words, Role::Modifier)
    }

    /// Words that may open a string, such as the `b` of `b"…"`.
    pub fn string_prefixes(self, words: &'static str) -> Self {
        self.list(words, Role::Prefix)
    }

    pub fn line_comment(self, open: &'static str) -> Self {
        self.span(Span::new(open, "", Class::Comment))
    }

    pub fn block_comment(self, open: &'static str, close: &'static str) -> Self {
        self.span(Span::new(open, close, Class::Comment))
    }

    pub fn nesting_comment(self, open: &'static str, close: &'static str) -> Self {
        self.span(Span { nests: true, ..Span::new(open, close, Class::Comment) })
    }

    /// A string on one line, with backslash escapes.
    pub fn string(self, quote: &'static str) -> Self {
        self.span(Span {
            escapes: true,
            spans_lines: false,
            ..Span::new(quote, quote, Class::String)
        })
    }

    /// A string on any number of lines, with backslash escapes.
    pub fn long_string(self, quote: &'static str) -> Self {
        self.span(Span { escapes: true, ..Span::new(quote, quote, Class::String) })
    }

    /// A string on any number of lines, without escapes.
    pub fn long_raw_string(self, open: &'static str, close: &'static str) -> Self {
        self.span(Span::new(open, close, Class::String))
    }

    /// Anything on one line, without escapes.
    pub fn between(self, open: &'static str, close: &'static str, class: Class) -> Self {
        self.span(Span { spans_lines: false, ..Span::new(open, close, class) })
    }

    /// `'x'` is a character, and any other `'` is not a quote.
    pub fn characters(self) -> Self {
        Self { has_characters: true, ..self }
    }

    /// A byte that gives a class to the name that it stands before.
    pub fn sigil(mut self, sigil: u8, class: Class) -> Self {
        self.sigils.push((sigil, class));
        self
    }

    /// What may stand in a name after its first letter, besides letters, digits and `_`.
    pub fn name_marks(self, marks: &'static str) -> Self {
        Self { name_marks: marks.as_bytes(), ..self }
    }

    pub fn capitals(self, capitals: Capitals) -> Self {
        Self { capitals, ..self }
    }

    /// The words must then be listed in lower case.
    pub fn ignore_case(self) -> Self {
        Self { ignores_case: true, ..self }
    }

    /// A name before `(` is not taken for a function.
    pub fn without_calls(self) -> Self {
        Self { hides_calls: true, ..self }
    }

    /// A function that is asked first about each token, and says whether it read anything.
    pub fn special(self, special: fn(&mut Scanner) -> bool) -> Self {
        Self { special: Some(special), ..self }
    }

    fn list(mut self, words: &'static str, role: Role) -> Self {
        for word in words.split_ascii_whitespace() {
            self.words.insert(word.as_bytes(), role);
        }
        self
    }

    fn span(mut self, span: Span) -> Self {
        // Longer openings come first, so that `"""` is not taken for `"`.
        let at = self.spans.partition_point(|known| known.open.len() > span.open.len());
        self.spans.insert(at, span);
        self
    }
}

/// Reading code.
impl Grammar {
    pub fn lex(&self, scanner: &mut Scanner) {
        // The class that the last keyword gave to the next name.
        let mut expected = None;
        while let rest @ &[first, ..] = scanner.rest() {
            if !is_visible(first) {
                expected = expected.filter(|_| first != b'\n');
                scanner.skip(run(rest, 1, is_blank));
            } else if self.special.is_some_and(|special| special(scanner)) {
                expected = None;
            } else if is_word(first) && !first.is_ascii_digit() {
                expected = self.name(scanner, expected);
            } else {
                expected = None;
                let (length, class) = self.symbol(rest);
                scanner.advance(length, class);
            }
        }
    }

    /// Reads a name. Returns the class that it gives to the next one.
    fn name(&self, scanner: &mut Scanner, expected: Option<Class>) -> Option<Class> {
        let rest = scanner.rest();
        let (name, after) = rest.split_at(self.name_end(rest, 0));
        // `.type` is a member, but `..true` is not.
        let is_member = matches!(scanner.before(), [.., before, b'.'] if *before != b'.');
        let role = if is_member { None } else { self.role(name) };
        let class = match (role, after) {
            (Some(Role::Always(Class::Keyword) | Role::Introduces(_)), _)
            | (Some(Role::Modifier), [b' ', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..]) => {
                Some(Class::Keyword)
            }
            (Some(Role::Prefix), [b'"' | b'\'', ..]) => Some(Class::String),
            _ if expected.is_some() => expected,
            (Some(Role::Always(class)), _) => Some(class),
            _ => self.guess(name, after, is_member),
        };
        scanner.advance(name.len(), class);
        if let Some(Role::Introduces(class)) = role { Some(class) } else { None }
    }

    fn name_end(&self, bytes: &[u8], from: usize) -> usize {
        run(bytes, from, |byte| is_word(byte) || self.name_marks.contains(&byte))
    }

    fn role(&self, name: &[u8]) -> Option<Role> {
        if !self.ignores_case {
            return self.words.get(name).copied();
        }
        let mut buffer = [0; LONGEST_WORD];
        let lower = buffer.get_mut(..name.len())?;
        lower.copy_from_slice(name);
        lower.make_ascii_lowercase();
        self.words.get(&*lower).copied()
    }

    /// The class of a name that is not listed, by its spelling and what follows it.
    fn guess(&self, name: &[u8], after: &[u8], is_member: bool) -> Option<Class> {
        let is_call = !self.hides_calls && matches!(after, [b'(', ..] | [b':', b':', b'<', ..]);
        let capital_counts = match self.capitals {
            Capitals::Nothing => false,
            Capitals::Types => true,
            Capitals::TypesAndMethods => !is_call && !is_member,
        };
        if capital_counts && name[0].is_ascii_uppercase() {
            // `T` and `T1` are parameters of types.
            let shouts = name.len() > 2 && !name.iter().any(u8::is_ascii_lowercase);
            Some(if shouts { Class::Constant } else { Class::Type })
        } else {
            is_call.then_some(Class::Function)
        }
    }

    /// The length and the class of a token that is not a name.
    fn symbol(&self, rest: &[u8]) -> (usize, Option<Class>) {
        let first = rest[0];
        if first.is_ascii_digit() {
            return (number(rest), Some(Class::Constant));
        }
        for span in &self.spans {
            if span.open[0] == first && rest.starts_with(span.open) {
                return (span.length(rest), Some(span.class));
            }
        }
        if self.has_characters
            && let Some(length) = character(rest)
        {
            return (length, Some(Class::String));
        }
        match self.sigils.iter().find(|&&(sigil, _)| sigil == first) {
            Some(&(_, class)) if is_word(byte(rest, 1)) => (self.name_end(rest, 1), Some(class)),
            _ => (1, None),
        }
    }
}

/// The length of the number that `bytes` opens with, its suffix included.
fn number(bytes: &[u8]) -> usize {
    let mut at = run(bytes, 0, is_word);
    while byte(bytes, at + 1).is_ascii_digit() {
        let is_exponent = matches!(bytes[at - 1..], [b'e' | b'E', b'+' | b'-', ..]);
        if bytes[at] != b'.' && (!is_exponent || bytes.starts_with(b"0x")) {
            break;
        }
        at = run(bytes, at + 1, is_word);
    }
    at
}

/// The length of the character literal that `bytes` opens with, if it does.
pub fn character(bytes: &[u8]) -> Option<usize> {
    let end = match bytes {
        [b'\'', b'\\', ..] => run(bytes, 3, |byte| is_word(byte) || b"{}".contains(&byte)),
        [b'\'', first, ..] if !b"'\n".contains(first) => run(bytes, 2, |byte| byte & 0xC0 == 0x80),
        _ => return None,
    };
    (byte(bytes, end) == b'\'').then_some(end + 1)
}
