//! Turns the HTML in a page into elements of the same tree as its Markdown.

use std::ops::Range;

use html5gum::{DefaultEmitter, Tokenizer};

use super::builder::Builder;
use super::spans::formula;
use super::tags::{self, Holds};
use super::{attributes, foreign, plain_maths, toc};
use crate::base::diagnostic::Problem;
use crate::document::tree::{Attributes, Element, Node};

/// A piece of HTML.
pub enum Piece {
    /// With whether the tag ends in `/>`.
    Start {
        element: Element,
        closed: bool,
    },
    End(String),
    Text(String),
    Comment(String),
}

/// The pieces of `html`, each with its place in it.
pub fn pieces(html: &str) -> impl Iterator<Item = (Piece, Range<usize>)> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Tokenizer::new_with_emitter(html, DefaultEmitter::<usize>::new_with_span())
        .flatten()
        .filter_map(move |token| {
            let (token, span) = match token {
                html5gum::Token::StartTag(tag) => {
                    let mut element = Element::new(text(&tag.name), 0);
                    let pairs = tag
                        .attributes
                        .iter()
                        .take(Attributes::MOST)
                        .map(|(name, value)| (text(name), text(value)));
                    for (name, value) in pairs.filter(|(name, _)| attributes::is_name(name)) {
                        element.attributes.set(name, value);
                    }
                    (Piece::Start { element, closed: tag.self_closing }, tag.span)
                }
                html5gum::Token::EndTag(tag) => (Piece::End(text(&tag.name)), tag.span),
                html5gum::Token::String(string) => (Piece::Text(text(&string)), string.span),
                html5gum::Token::Comment(comment) => (Piece::Comment(text(&comment)), comment.span),
                html5gum::Token::ProcessingInstruction(instruction) => {
                    (Piece::Comment(String::new()), instruction.span)
                }
                _ => return None,
            };
            let end = html.floor_char_boundary(span.end);
            Some((token, html.floor_char_boundary(span.start.min(end))..end))
        })
}

impl Builder<'_> {
    /// Adds HTML that starts at `offset` in the page.
    pub fn html(&mut self, html: &str, offset: usize) {
        let mut done = 0;
        while let Some(more) = self.html_until_other(&html[done..], offset + done) {
            done += more;
        }
    }

    /// Reads until it has passed something that is not HTML, such as a script or a formula, and
    /// says how far that was. The tokeniser has to start afresh from there.
    fn html_until_other(&mut self, html: &str, offset: usize) -> Option<usize> {
        let mut read = 0;
        for (piece, span) in pieces(html) {
            read = span.end;
            match piece {
                Piece::Start { element, .. } if is_frame(&element.tag) => {}
                Piece::Start { mut element, closed } => {
                    let tag = element.tag.clone();
                    let markdown = element.attributes.remove("markdown");
                    element.offset = offset + span.start;
                    self.passes.html_code |= tag == "pre";
                    if self.dialect.html_heading_ids
                        && element.heading_level().is_some()
                        && element.attributes.get("id").is_none()
                    {
                        element.attributes.set("id", "");
                    }
                    if tags::is_block(&tag) {
                        self.adopt_pending(&mut element.attributes);
                    }
                    if self.dialect.kramdown {
                        *self.unended.entry(tag.clone()).or_default() += 1;
                    }
                    self.stack.open_html(element, &html[span.clone()]);
                    if tags::is_void(&tag) {
                        continue;
                    }
                    if closed {
                        self.stack.close_html(&tag);
                    } else if let Some(length) = self.content(
                        &tag,
                        markdown.as_deref(),
                        &html[span.end..],
                        offset + span.end,
                    ) {
                        return Some(span.end + length);
                    }
                }
                Piece::End(tag) if tag == "br" => {
                    self.stack.push(Element::new("br", offset + span.start))
                }
                Piece::End(tag) if is_frame(&tag) => {}
                Piece::End(tag) if self.is_shown_end(&tag) => self.stack.text(&html[span]),
                Piece::End(tag) => {
                    self.stack.end_html(&tag, &html[span]);
                    if tag == "span"
                        && let Some(closed) = self.stack.top().children.last_mut()
                    {
                        plain_maths::restore(closed);
                    }
                }
                Piece::Text(text) if self.marks.is_empty() || text.trim_ascii().is_empty() => {
                    self.stack.text(&text)
                }
                Piece::Text(text) => match self.text_with_formulas(html, span.clone(), offset) {
                    None => self.stack.text(&text),
                    Some(end) if end > span.end => return Some(end),
                    Some(_) => {}
                },
                Piece::Comment(comment) => {
                    // kramdown shows this, and so does a browser inside SVG.
                    if let Some(rest) = html[span.start..].strip_prefix("<![CDATA[")
                        && (self.dialect.kramdown || self.stack.is_in_literal())
                    {
                        let (text, after) = rest.split_once("]]>").unwrap_or((rest, ""));
                        self.stack.text(text);
                        return Some(html.len() - after.len());
                    }
                    self.comment(&comment, &html[span.clone()], offset + span.start);
                }
            }
        }
        // A tag that never ends would take the text after it along.
        if matches!(html.as_bytes()[read..], [b'<', letter, ..] if letter.is_ascii_alphabetic()) {
            self.stack.text(&html[read..]);
        }
        None
    }

    /// Counts an end tag, and says whether kramdown shows it as text because nothing started it.
    ///
    /// The stack cannot tell, since it has often closed an element before the author does. A
    /// layout's HTML never goes through kramdown.
    fn is_shown_end(&mut self, tag: &str) -> bool {
        let started = self.unended.get_mut(tag).filter(|count| **count > 0);
        started.map(|count| *count -= 1).is_none() && self.dialect.kramdown && self.depth > 0
    }

    /// Acts on what a browser takes for a comment, which was `written` so.
    fn comment(&mut self, comment: &str, written: &str, offset: usize) {
        if self.dialect.toc_comments && comment.trim() == "toc" {
            self.passes.contents = true;
            self.stack.push(Element::new("ul", offset).with(toc::MARKER, toc::BELOW));
        } else if comment.trim_start().starts_with("cmdrun ") {
            self.problems.push(foreign::unrun_command(offset));
        } else if self.dialect.kramdown && written.starts_with("<?") {
            self.stack.text(written);
        } else if written.starts_with("<!--")
            && !written.ends_with("->")
            && !written.ends_with("!>")
        {
            self.problems.push(Problem::warning(
                offset,
                "this comment is not closed in its block, so the wrong text may be hidden or shown",
                "end it with `-->`, and put a blank line above it if it has blank lines of its own",
            ));
        }
    }

    /// Adds the text at `run` of `html` if it has formulas, and returns where it or they end.
    fn text_with_formulas(
        &mut self,
        html: &str,
        run: Range<usize>,
        offset: usize,
    ) -> Option<usize> {
        let mut next = formula::in_html(html, run.clone(), &self.marks);
        if next.is_none() || self.stack.is_in_literal() {
            return None;
        }
        let mut done = run.start;
        while let Some((range, mut maths)) = next {
            self.decoded_text(&html[done..range.start]);
            maths.offset += offset;
            self.stack.push(Node::Maths(maths));
            done = range.end;
            next = formula::in_html(html, done..run.end, &self.marks);
        }
        self.decoded_text(html.get(done..run.end).unwrap_or_default());
        Some(done.max(run.end))
    }

    fn decoded_text(&mut self, html: &str) {
        for (piece, _) in pieces(html) {
            if let Piece::Text(text) = piece {
                self.stack.text(&text);
            }
        }
    }

    /// Adds the start of `rest` to the element just opened, if that holds a script or Markdown.
    /// Says how much it took.
    fn content(
        &mut self,
        tag: &str,
        markdown: Option<&str>,
        rest: &str,
        offset: usize,
    ) -> Option<usize> {
        let holds = tags::holds(tag, markdown, self.markdown_in_html);
        if !tags::is_script(tag) && (holds == Holds::Html || !self.dialect.kramdown) {
            return None;
        }
        let content = &rest[..content_length(tag, rest)];
        match holds {
            _ if tags::is_script(tag) => self.stack.text(content),
            Holds::Blocks if content.trim().contains('\n') || content.starts_with('\n') => {
                self.markdown(content, offset)
            }
            _ => self.inline(content, offset),
        }
        Some(content.len())
    }
}

/// The page already has these around it.
fn is_frame(tag: &str) -> bool {
    matches!(tag, "html" | "head" | "body")
}

/// How much of `rest` comes before the end tag of the open element `tag`.
fn content_length(tag: &str, rest: &str) -> usize {
    let is_tag = |text: &str| {
        text.get(..tag.len()).is_some_and(|name| name.eq_ignore_ascii_case(tag))
            && !text[tag.len()..].starts_with(|c: char| c.is_ascii_alphanumeric() || c == '-')
    };
    let mut depth = 0;
    for (at, _) in rest.match_indices('<') {
        let after = &rest[at + 1..];
        let (is_start, is_end) =
            (is_tag(after) && !tags::is_script(tag), after.strip_prefix('/').is_some_and(is_tag));
        if depth == 0 && (is_end || is_start && tags::ends(tag, tag) && tag != "li") {
            return at;
        }
        depth = depth + usize::from(is_start) - usize::from(is_end);
    }
    rest.len()
}
