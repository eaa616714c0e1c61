//! Cuts a template into text, `{{ outputs }}` and `{% tags %}`, and applies whitespace control.

/// One piece of a template.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Text(&'a str),
    /// What stands between `{{` and `}}`.
    Output(&'a str),
    Tag {
        name: &'a str,
        markup: &'a str,
    },
    /// A `{{` or `{%` without its end.
    Unclosed(&'a str),
}

/// Yields each token with its line. Takes linear time, whatever is left open.
pub struct Lexer<'a> {
    rest: &'a str,
    line: usize,
    /// The lines of a `{% liquid %}` tag that are still to come, and the number of the first.
    script: (&'a str, usize),
    /// How much of the template follows the `}` and the `%}` that were found last.
    after_brace: usize,
    after_tag_end: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str, line: usize) -> Self {
        let unknown = usize::MAX;
        Self { rest: source, line, script: ("", 0), after_brace: unknown, after_tag_end: unknown }
    }

    /// The text up to the tag `end`, with nothing in it taken for Liquid.
    ///
    /// Each tag `nested` on the way needs an `end` of its own. Without one, the flag is false and
    /// the text is all that is left.
    pub fn verbatim(&mut self, end: &str, nested: Option<&str>) -> (&'a str, bool) {
        let mut depth = 0_usize;
        for (start, _) in self.rest.match_indices("{%") {
            let inside = self.rest[start + 2..].trim_start_matches('-').trim_ascii_start();
            let (name, after) = split_name(inside);
            let after = after.trim_ascii_start();
            if !after.starts_with("%}") && !after.starts_with("-%}") {
                continue;
            }
            if name == end && depth == 0 {
                let text = self.take(start);
                self.markup();
                return (text, true);
            }
            depth = depth + usize::from(Some(name) == nested) - usize::from(name == end);
        }
        (self.take(self.rest.len()), false)
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += memchr::memchr_iter(b'\n', taken.as_bytes()).count();
        self.rest = rest;
        taken
    }

    /// The output or tag that the rest starts with.
    fn markup(&mut self) -> Token<'a> {
        let is_tag = self.rest.starts_with("{%");
        let body = &self.rest[2..];
        // As in Ruby, an output ends at its first brace.
        let (closer, after) =
            if is_tag { ("%}", &mut self.after_tag_end) } else { ("}", &mut self.after_brace) };
        if *after > body.len() {
            *after = body.find(closer).map_or(0, |at| body.len() - at);
        }
        let (inside, end) = body.split_at(body.len() - *after);
        if !end.starts_with(if is_tag { "%}" } else { "}}" }) {
            return Token::Unclosed(self.take(2));
        }
        self.take(inside.len() + 4);
        if inside.ends_with('-') {
            self.take(self.rest.len() - self.rest.trim_ascii_start().len());
        }
        let inside = inside.trim_prefix('-').trim_suffix('-');
        if is_tag { tag(inside) } else { Token::Output(inside) }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = (Token<'a>, usize);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let (script @ [_, ..], line) = (self.script.0.as_bytes(), self.script.1) {
                let end = memchr::memchr(b'\n', script).map_or(script.len(), |at| at + 1);
                let (statement, rest) = self.script.0.split_at(end);
                self.script = (rest, line + 1);
                if statement.trim_ascii().is_empty() {
                    continue;
                }
                return Some((tag(statement), line));
            }
            if self.rest.is_empty() {
                return None;
            }
            let line = self.line;
            let token = match next_opening(self.rest).unwrap_or(self.rest.len()) {
                0 => self.markup(),
                length => {
                    let text = self.take(length);
                    let is_trimmed = self.rest.as_bytes().get(2) == Some(&b'-');
                    Token::Text(if is_trimmed { text.trim_ascii_end() } else { text })
                }
            };
            match token {
                Token::Tag { name: "liquid", markup } => self.script = (markup, line),
                Token::Text("") => {}
                _ => return Some((token, line)),
            }
        }
    }
}

/// The offset of the first `{{` or `{%`.
pub fn next_opening(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'{', bytes).find(|at| matches!(bytes.get(at + 1), Some(b'{' | b'%')))
}

fn tag(inside: &str) -> Token<'_> {
    let (name, markup) = split_name(inside.trim_ascii_start());
    Token::Tag { name, markup }
}

fn split_name(text: &str) -> (&str, &str) {
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.split_at(if text.starts_with('#') { 1 } else { text.bytes().take_while(is_name).count() })
}
