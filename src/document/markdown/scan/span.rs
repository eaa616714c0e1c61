//! The islands within a line: attribute lists, maths and link destinations with spaces.

use super::{Kind, Scanner, unquoted};
use crate::document::markdown::attributes::AttributeList;

/// The longest run of backticks that is matched with another.
pub const LONGEST_CODE_FENCE: usize = 16;

impl Scanner<'_, '_> {
    /// Scans from `start` to the line's `end`, and returns the end of the last line that it
    /// entered.
    pub(super) fn spans(&mut self, start: usize, mut end: usize) -> usize {
        let bytes = self.text.as_bytes();
        let mut at = start;
        while at < end {
            let next = match bytes[at] {
                b'\\' => self.bracketed_maths(at).or(Some((at + 2).min(end))),
                b'`' => Some(self.code(at)),
                b'<' => self.tag(at, end),
                b']' => self.destination(at, end),
                b'$' => self.dollar_maths(start, at),
                b'{' if self.dialect.attribute_lists => self.braces(start, at, end),
                _ => None,
            };
            at = next.unwrap_or(at + 1);
            if at > end {
                end = self.line_end(at);
            }
        }
        end
    }

    /// Skips a code span, or else the backticks that failed to open one.
    fn code(&mut self, at: usize) -> usize {
        let run = |text: &str| text.bytes().take_while(|&byte| byte == b'`').count();
        let length = run(&self.text[at..]);
        if self.unclosed_code.get(length).is_some_and(|&until| until <= at) {
            let (mut from, end) = (at + length, self.paragraph_end(at));
            while let Some(found) = self.text[from..end].find('`') {
                let closer = run(&self.text[from + found..]);
                from += found + closer;
                if closer == length {
                    return from;
                }
            }
            self.unclosed_code[length] = end;
        }
        at + length
    }

    /// Skips a tag or an autolink.
    fn tag(&self, at: usize, end: usize) -> Option<usize> {
        let rest = &self.text[at + 1..end];
        let stop = rest
            .starts_with(|c: char| c.is_ascii_alphabetic())
            .then(|| rest.find(['<', '>']))??;
        rest[stop..].starts_with('>').then_some(at + stop + 2)
    }

    /// Skips `](...)`, and hides it if it has spaces that CommonMark would refuse.
    fn destination(&mut self, at: usize, end: usize) -> Option<usize> {
        let rest = self.text[at..end].strip_prefix("](")?;
        let inner = &rest[..rest.find(['(', ')']).filter(|&stop| rest[stop..].starts_with(')'))?];
        let title = inner.find(" \"").or_else(|| inner.find(" '")).unwrap_or(inner.len());
        let url = inner[..title].trim();
        if self.dialect.lenient && url.contains(' ') && !url.starts_with('<') && !url.contains('`')
        {
            let start = at + "](".len() + inner.len() - inner.trim_start().len();
            self.hide_span(start..start + url.len(), Kind::Literal);
        }
        Some(at + "]()".len() + inner.len())
    }

    fn braces(&mut self, line: usize, at: usize, end: usize) -> Option<usize> {
        let rest = &self.text[at + 1..end];
        if rest.starts_with("::") {
            let (end, kind) = self.extension(at)?;
            self.hide_span(at..end, kind);
            return Some(end);
        }
        let inner = &rest[..rest.find(['{', '}']).filter(|&stop| rest[stop..].starts_with('}'))?];
        let after = at + "{}".len() + inner.len();
        let ends_heading = || {
            let is_underlined =
                || self.text[end..].starts_with("\n==") || self.text[end..].starts_with("\n--");
            self.text[after..end].trim_start().is_empty()
                && (self.text[line..].starts_with('#') || is_underlined())
        };
        let list = inner
            .strip_prefix(':')
            .or_else(|| (inner.starts_with('#') && ends_heading()).then_some(inner))?;
        self.hide_span(at..after, Kind::SpanAttributes(AttributeList::parse(list)));
        Some(after)
    }

    fn dollar_maths(&mut self, line: usize, at: usize) -> Option<usize> {
        let rest = &self.text[at + 1..self.paragraph_end(at)];
        let before = &self.text[line..at];
        if let Some(rest) = rest.strip_prefix('$') {
            let tex = rest
                .split_once("$$")
                .filter(|(tex, _)| !tex.trim().is_empty() && !tex.contains('`'));
            let Some((tex, after)) = tex.filter(|_| self.dialect.maths.double_dollar) else {
                return Some(at + 2);
            };
            // Where one dollar means nothing, two serve for both kinds of formula.
            let is_alone = before.is_empty()
                && after.trim_start_matches([' ', '\t']).chars().next().is_none_or(|c| c == '\n');
            let display = is_alone || !self.dialect.lenient;
            return Some(self.hide_maths(at, tex.len() + 4, joined(tex), display));
        }
        // A price or a shell variable has a space inside one of the dollars, or a word outside.
        let (tex, after) = rest.split_once('$').filter(|_| self.dialect.maths.dollar)?;
        let is_maths = !tex.starts_with(|c: char| c.is_whitespace())
            && !tex.ends_with(|c: char| {
                c.is_whitespace() || matches!(c, '\\' | '/' | ':' | '(' | '-')
            })
            && !tex.contains('`')
            && !before.ends_with(|c: char| c.is_ascii_alphanumeric())
            && !after.starts_with(|c: char| {
                c.is_ascii_alphanumeric() || matches!(c, '{' | '(' | '_' | '$')
            });
        is_maths.then(|| self.hide_maths(at, tex.len() + 2, joined(tex), false))
    }

    fn bracketed_maths(&mut self, at: usize) -> Option<usize> {
        let opener = self.text[at..].get(..3).filter(|_| self.dialect.maths.brackets)?;
        let (closer, display) = match opener {
            r"\\(" => (r"\\)", false),
            r"\\[" => (r"\\]", true),
            _ => return None,
        };
        let rest = &self.text[at + opener.len()..self.paragraph_end(at)];
        let rest = rest.split(opener).next()?;
        let (tex, _) = rest.split_once(closer)?;
        Some(self.hide_maths(
            at,
            tex.len() + 6,
            crate::document::markdown::unescape(&joined(tex)),
            display,
        ))
    }

    fn hide_maths(&mut self, at: usize, length: usize, tex: String, display: bool) -> usize {
        self.hide_span(at..at + length, Kind::Maths { tex, display });
        at + length
    }
}

/// A formula without the marks that its later lines have for being in a quotation.
fn joined(tex: &str) -> String {
    let mut lines = tex.split('\n');
    lines.next().into_iter().chain(lines.map(unquoted)).collect::<Vec<_>>().join("\n").trim().into()
}
