//! Stops the usual endless loop or recursion early, and finds its line.
//!
//! This is not what bounds Sass: it knows only SCSS, and not all of that. But a deadline can name no
//! line, and in a library it can neither stop the compiler nor prevent a stack overflow.
//!
//! The compiler has one way to call back while it runs: `@debug`. So each loop, mixin and function
//! gets such a rule at its start, and the [`Meter`] that hears them unwinds the compiler's thread.

use std::cell::Cell;
use std::path::Path;
use std::{panic, ptr};

use grass_compiler::Logger;
use grass_compiler::codemap::SpanLoc;

use super::compiler::Failure;
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::limits::{self, SASS_STEPS};

/// The compiler's stack. Calls may fill half, which leaves room for the nesting inside the last.
pub(super) const STACK_BYTES: usize = 64 << 20;

/// The rules whose bodies can run more than once.
const REPEATING: [&str; 5] = ["@each", "@for", "@function", "@mixin", "@while"];

/// The rule that [`instrument`] adds.
pub const STEP: &str = "@debug 0;";

/// Counts the compiler's steps, and watches its stack.
#[derive(Debug)]
pub struct Meter {
    steps: Cell<usize>,
    /// An address near the start of the stack.
    base: usize,
}

impl Meter {
    /// Call this on the compiler's thread, near the start of its stack.
    pub fn start() -> Self {
        let marker = 0_u8;
        Self { steps: Cell::new(0), base: ptr::from_ref(&marker).addr() }
    }
}

impl Logger for Meter {
    fn debug(&self, place: SpanLoc, _: &str) {
        self.steps.set(self.steps.get() + 1);
        let message = if self.steps.get() > SASS_STEPS {
            format!("this Sass takes more than {SASS_STEPS} steps")
        } else if self.base.abs_diff(ptr::from_ref(&place).addr()) > STACK_BYTES / 2 {
            "this Sass calls itself without end".into()
        } else {
            return;
        };
        let (file, line) = (place.file.name().into(), place.begin.line + 1);
        // Unlike `panic!`, this prints nothing.
        panic::resume_unwind(Box::new(Failure::Endless { message, file, line }));
    }

    fn warn(&self, _: SpanLoc, _: &str) {}
}

/// `source` with a `@debug` rule at the start of each repeating body, and its lines unmoved.
///
/// Fails if its brackets nest deep enough to overflow the parser.
pub fn instrument(file: &Path, source: &str) -> Result<String> {
    let mut metered = String::with_capacity(source.len());
    let (mut rest, mut depth, mut opens_body) = (source, 0_usize, false);
    while !rest.is_empty() {
        let (token, after) = rest.split_at(token_length(rest));
        metered.push_str(token);
        match token {
            "{" | "#{" | "(" | "[" => depth += 1,
            "}" | ")" | "]" => depth = depth.saturating_sub(1),
            _ => opens_body |= REPEATING.contains(&token),
        }
        if token == "{" && std::mem::take(&mut opens_body) {
            metered.push_str(STEP);
        }
        if depth > limits::NESTING {
            let message = format!("this Sass nests more than {} deep", limits::NESTING);
            return Err(Diagnostic::error(message)
                .at(Location::offset(file, source, source.len() - rest.len()))
                .hint("look for a bracket that is never closed"));
        }
        rest = after;
    }
    Ok(metered)
}

/// The length of the comment, string, plain URL, at-keyword or character that `text` starts with.
pub fn token_length(text: &str) -> usize {
    let through = |end: &str| text[2..].find(end).map_or(text.len(), |at| 2 + at + end.len());
    let length = match text.as_bytes() {
        [b'/', b'*', ..] => through("*/"),
        [b'/', b'/', ..] => through("\n"),
        [b'#', b'{', ..] | [b'\\', ..] => 2,
        [b'u', b'r', b'l', b'(', next, ..] if !b"\"'$#".contains(next) => through(")"),
        [b'@', name @ ..] => 1 + name.iter().take_while(|c| c.is_ascii_alphabetic()).count(),
        [quote @ (b'"' | b'\''), inside @ ..] => {
            let mut escaped = false;
            let is_inside = |&byte: &&u8| {
                let ends = !escaped && (byte == quote || *byte == b'\n');
                escaped = !escaped && *byte == b'\\';
                !ends
            };
            2 + inside.iter().take_while(is_inside).count()
        }
        _ => 1,
    };
    text.ceil_char_boundary(length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_bodies_are_metered() {
        let source = "// @for {\na { b: \"@each {\" url(//c/@while{) }\n@mixin m($a: #{é}) {}";
        let metered = instrument(Path::new("a.scss"), source).unwrap();
        assert_eq!(metered, source.replace(") {}", ") {@debug 0;}"));
    }
}
