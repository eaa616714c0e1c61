//! Adds text to the tree, with the spans and line breaks in it.

use pulldown_cmark::TagEnd;

use super::Elements;
use crate::document::markdown::spans::{Meaning, Span};
use crate::document::markdown::tokens::{Kind, Token};
use crate::document::markdown::{cjk, lines};
use crate::document::tree::{Element, Maths, Node};

impl Elements<'_, '_> {
    /// Adds text as it was typed, but for the spans that start in it.
    pub(super) fn text_with_spans(&mut self, start: usize, end: usize) {
        let mut at = if start < self.replaced { self.replaced } else { start };
        while let [span, rest @ ..] = self.spans
            && span.start < end
        {
            self.spans = rest;
            // One that ends earlier was in something that has been read whole.
            if span.end > start {
                self.prose(at, span.start);
                self.span(span);
                (at, self.replaced) = (span.end, span.end);
            }
        }
        self.prose(at, end);
    }

    fn prose(&mut self, mut start: usize, end: usize) {
        if start >= end {
            return;
        }
        if self.is_in_terms || self.builder.dialect.hard_wrap {
            while let Some(length) = self.text[start..end].find('\n') {
                self.builder.stack.text(&self.text[start..start + length]);
                start += length + 1;
                self.new_line(start);
            }
        }
        self.builder.stack.text(&self.text[start..end]);
    }

    fn span(&mut self, span: &Span) {
        let (builder, offset) = (&mut *self.builder, self.offset + span.start);
        match &span.meaning {
            Meaning::Maths { tex, display } => builder.stack.push(Node::Maths(Maths {
                tex: tex.clone(),
                display: *display,
                offset,
            })),
            Meaning::Link { url, text } => {
                let link = Element::new("a", offset).with("href", url);
                builder.stack.push(link.holding([text.as_str().into()]));
            }
            Meaning::Attributes(list) if builder.span_attributes(list) => {}
            Meaning::Attributes(_) => builder.stack.text(&self.text[span.start..span.end]),
            Meaning::Options(options) => builder.options(&options.attributes),
            Meaning::Comment => self.has_extension = true,
            Meaning::Raw(html) => {
                // HTML with lines of its own stands between paragraphs.
                let is_block = builder.stack.top().tag == "p"
                    && lines::is_first(self.text, span.start)
                    && lines::is_last(self.text, html.start);
                if is_block {
                    builder.stack.close_unless_blank();
                }
                builder.html(&self.text[html.clone()], self.offset + html.start);
                if is_block {
                    builder.stack.open(Element::new("p", self.offset + span.end));
                    self.has_extension = true;
                }
            }
            Meaning::LineBreak => builder.stack.push(Element::new("br", offset)),
            Meaning::Sign(sign) => builder.stack.text(sign),
        }
    }

    /// Adds the end of a line that has no mark of a hard break.
    pub(super) fn new_line(&mut self, start: usize) {
        if self.is_in_terms && self.builder.stack.top().tag == "dt" {
            self.builder.stack.close();
            self.start(TagEnd::DefinitionListTitle, start);
        } else if self.builder.dialect.hard_wrap {
            self.hard_break(self.offset + start);
        } else {
            self.builder.stack.text("\n");
        }
    }

    pub(super) fn hard_break(&mut self, at: usize) {
        self.builder.stack.push(Element::new("br", at));
        self.builder.stack.text("\n");
    }

    /// Whether the line break at `start` is in the middle of Chinese or Japanese.
    pub(super) fn is_within_word(&mut self, start: usize) -> bool {
        let last = self.builder.stack.last_character();
        let Some(last) = last.filter(|c| !c.is_ascii() && !self.builder.dialect.hard_wrap) else {
            return false;
        };
        let mut tokens = self.tokens.as_slice().iter();
        if self.text[..start].ends_with(')')
            && matches!(tokens.as_slice(), [Token { kind: Kind::Start(TagEnd::Link, _), .. }, ..])
        {
            // Two links would look like one.
            return false;
        }
        let next = match tokens.find(|token| !matches!(token.kind, Kind::Start(..))) {
            Some(Token { kind: Kind::Text, start, .. }) => &self.text[*start..],
            Some(Token { kind: Kind::Decoded(text), .. }) => text,
            _ => "",
        };
        // The title of a callout ends with its line.
        let line = lines::unquoted(&self.text[lines::start(self.text, start)..]);
        next.chars().next().is_some_and(|next| cjk::joins(last, next)) && !line.starts_with("[!")
    }
}
