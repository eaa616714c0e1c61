//! The scanner's walk over lines, and the islands that take whole lines.

use super::{Kind, Scanner, unquoted};
use crate::document::markdown::attributes::AttributeList;
use crate::document::markdown::html::{self, Token};
use crate::document::markdown::table;
use crate::document::markdown::tags::{self, Holds};

/// An open block of fenced code.
struct Fence<'a> {
    marks: &'a str,
    /// The column of the marks.
    indent: usize,
    /// How many quotations it is in.
    quotes: usize,
}

impl<'a> Fence<'a> {
    fn opened_by(line: &'a str) -> Option<Self> {
        let content = without_list_marker(unquoted(line));
        let mark = content.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
        let info = content.trim_start_matches(mark);
        let (marks, indent) = (&content[..content.len() - info.len()], line.len() - content.len());
        let is_fence = marks.len() >= 3 && !(mark == '`' && info.contains('`'));
        is_fence.then(|| Self { marks, indent, quotes: line[..indent].matches('>').count() })
    }

    fn is_ended_by(&self, line: &str) -> bool {
        let content = unquoted(line);
        let prefix = &line[..line.len() - content.len()];
        let quotes = prefix.matches('>').count();
        let is_closer = content.starts_with(self.marks)
            && content.trim_end().bytes().all(|byte| byte == self.marks.as_bytes()[0]);
        quotes < self.quotes
            || is_closer && quotes == self.quotes && prefix.len() <= self.indent + 3
    }
}

fn without_list_marker(content: &str) -> &str {
    let after_number = content.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[char] =
        if after_number.len() < content.len() { &['.', ')'] } else { &['-', '*', '+', ':'] };
    after_number
        .strip_prefix(markers)
        .filter(|rest| rest.starts_with([' ', '\t']))
        .map_or(content, unquoted)
}

/// How far `line` must be indented to underline the list item above it. CommonMark would end the
/// list with a rule.
fn underlined_item(previous: &str, line: &str) -> Option<usize> {
    let is_dashes = line.len() >= 3 && line.bytes().all(|byte| byte == b'-');
    let indent = previous.len() - is_dashes.then(|| without_list_marker(previous))?.len();
    (1..line.len()).contains(&indent).then_some(indent)
}

impl Scanner<'_, '_> {
    pub(super) fn lines(&mut self) {
        let (mut start, mut after_blank, mut fence) = (0, true, None::<Fence>);
        let mut previous = "";
        while start < self.text.len() {
            let mut end = self.line_end(start);
            let line = &self.text[start..end];
            let content = unquoted(line);
            let (at, islands) = (end - content.len(), self.found.islands.len());
            if let Some(open) = &fence {
                fence = (!open.is_ended_by(line)).then_some(fence).flatten();
            } else if let Some(opened) = Fence::opened_by(line) {
                fence = Some(opened);
            } else if let Some(indent) =
                underlined_item(previous, line).filter(|_| self.dialect.lenient)
            {
                self.masked()[start..start + indent].fill(b' ');
            } else if let Some(block_end) = self.block(at, content.trim_end(), after_blank) {
                end = self.line_end(block_end);
            } else if !content.is_empty() {
                end = self.spans(at, end);
            }
            // Lists that stand together after a blank line are all for the next block.
            let is_list = self
                .found
                .islands
                .get(islands)
                .is_some_and(|island| matches!(island.kind, Kind::BlockAttributes { .. }));
            after_blank = content.is_empty() || after_blank && is_list;
            (previous, start) = (line, end + 1);
        }
    }

    /// Hides the block that starts with the line `content`, if it is an island, and returns its
    /// end.
    fn block(&mut self, at: usize, content: &str, after_blank: bool) -> Option<usize> {
        if self.dialect.lenient && at >= self.html_end {
            let item = without_list_marker(content);
            if item.starts_with('<') {
                self.html(at + content.len() - item.len());
            } else if content.starts_with(':') && !content[1..].starts_with([' ', '\t']) {
                // `:--|:--` and `:smile:` open no definition.
                self.hide_span(at..at + 1, Kind::Literal);
                return None;
            }
            if let Some(tag) = self.found.islands.last().filter(|island| island.range.start >= at) {
                return Some(tag.range.end);
            }
        }
        // A link definition has nothing to find, and its URL may hold anything.
        if content.starts_with('[') && !content.starts_with("[^") && is_link_definition(content) {
            return Some(at + content.len());
        }
        if !self.dialect.attribute_lists || content.len() < 4 || at < self.html_end {
            return None;
        }
        let mut end = at + content.len();
        let kind = if let Some((name, title)) =
            content.strip_prefix("*[").and_then(|rest| rest.split_once("]:"))
        {
            self.found.abbreviations.push((name.into(), title.trim().into()));
            Kind::Nothing
        } else if self.dialect.lenient
            && after_blank
            && content.starts_with('|')
            && table::is_rule(content)
        {
            // The top border of a table, which CommonMark would take for a paragraph.
            Kind::Nothing
        } else if content.starts_with("{::") {
            let kind;
            (end, kind) = self
                .extension(at)
                .filter(|&(end, _)| self.text[end..self.line_end(end)].trim().is_empty())?;
            kind
        } else {
            let inner = content
                .strip_prefix("{:")?
                .strip_suffix('}')
                .filter(|inner| !inner.contains("{:"))?;
            match definition(inner) {
                Some((name, list)) => {
                    self.found.definitions.push((name.into(), AttributeList::parse(list)));
                    Kind::Nothing
                }
                None => Kind::BlockAttributes { list: AttributeList::parse(inner), after_blank },
            }
        };
        if let Kind::Options(options) = &kind
            && let Some(value) = options.attributes.get("parse_block_html")
        {
            self.markdown_in_html = value == "true";
        }
        self.hide_block(at..end, kind);
        Some(end)
    }

    /// Reads `{::name}...{:/}` or `{::name ... /}`, and returns its end.
    pub(super) fn extension(&mut self, at: usize) -> Option<(usize, Kind)> {
        let rest = &self.text[at + "{::".len()..];
        let (opener, _) = rest.split_at_checked(
            rest.find(['{', '}', '\n']).filter(|&end| rest[end..].starts_with('}'))?,
        )?;
        let inside = at + "{::}".len() + opener.len();
        let name = opener
            .split([' ', '/'])
            .next()
            .filter(|name| matches!(*name, "comment" | "nomarkdown" | "options"))?;
        if name == "options" {
            return Some((
                inside,
                Kind::Options(AttributeList::parse(opener.trim_end_matches('/'))),
            ));
        }
        if opener.ends_with('/') {
            return Some((inside, Kind::Nothing));
        }
        let closer = (!self.unclosed_extension).then(|| {
            let start = inside + self.text[inside..].find("{:/")?;
            Some(start..start + self.text[start..].find('}')? + 1)
        });
        self.unclosed_extension = !matches!(closer, Some(Some(_)));
        let closer = closer.flatten()?;
        Some((
            closer.end,
            if name == "comment" { Kind::Nothing } else { Kind::Raw(inside..closer.start) },
        ))
    }

    /// Lets a tag such as `<span>` open a paragraph of Markdown, although it has a line to itself.
    fn lone_span_tag(&mut self, at: usize, name: &str, text: &str) {
        let Some((line, rest)) = text.split_once('\n') else { return };
        let tag = line.trim_end();
        let is_lone = tag.find('>') == Some(tag.len() - 1) && !rest.trim_start().starts_with('<');
        if is_lone && tags::holds(name, None, true) == Holds::Spans {
            self.hide_span(at..at + tag.len(), Kind::Raw(at..at + tag.len()));
        }
    }

    /// Ends the HTML at `at` with the line after which Markdown resumes. CommonMark would read on
    /// to the next blank line.
    fn html(&mut self, at: usize) {
        let text = &self.text[at..self.paragraph_end(at)];
        let name =
            text.trim_start_matches(['<', '/']).split(|c: char| !c.is_ascii_alphanumeric()).next();
        let name = name.unwrap_or_default().to_ascii_lowercase();
        if !(tags::is_block(&name) && name != "pre" || name == "iframe") {
            return self.lone_span_tag(at, &name, text);
        }
        self.html_end = at + text.len();
        let mut open: Vec<(String, Holds)> = Vec::new();
        for (token, span) in html::tokens(text) {
            match token {
                Token::Start { element, closed: false }
                    if !tags::is_void(&element.tag)
                        && open.len() < crate::base::limits::NESTING =>
                {
                    let holds = tags::holds(
                        &element.tag,
                        element.attributes.get("markdown"),
                        self.markdown_in_html,
                    );
                    open.push((element.tag.into_owned(), holds));
                }
                Token::End(tag) => {
                    open.truncate(open.iter().rposition(|(name, _)| *name == tag).unwrap_or(0))
                }
                Token::Start { .. } => {}
                Token::Text(_) | Token::Comment(_) => continue,
            }
            let ends_line = text[span.end..]
                .trim_start_matches([' ', '\t'])
                .chars()
                .next()
                .is_none_or(|c| c == '\n');
            let resumes = open.last().is_none_or(|&(_, holds)| holds == Holds::Blocks);
            let is_ascii = || text.is_char_boundary(span.end - 2) && text.is_char_boundary(2);
            if ends_line && resumes && span.end >= 4 && is_ascii() {
                self.html_end = at + span.end;
                return self.fence_off(at..at + span.end);
            }
        }
    }
}

fn is_link_definition(content: &str) -> bool {
    content
        .split_once("]:")
        .is_some_and(|(label, rest)| !label.contains(']') && rest.split_whitespace().count() == 1)
}

/// Splits `name: .class`.
fn definition(inner: &str) -> Option<(&str, &str)> {
    let (name, list) = inner.split_once(':')?;
    (!name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_')))
        .then_some((name, list))
}
