//! Cuts a page of Markdown into messages, and fits each one's translation to its place.
//!
//! A message is the text of one paragraph, heading, item or cell, or comes from a block of code.
//! They come out in order, and no two overlap.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag};

use super::po::Entry;
use super::wording::{self, Block, LEAD};
use super::{Catalogue, code};
use crate::document::markdown::{self, source};

/// One message of a page.
pub struct Message {
    pub place: Range<usize>,
    /// What to put there, and its line in the catalogue.
    pub translation: Option<(String, usize)>,
}

type Placed<'a> = (Event<'a>, Range<usize>);

pub fn messages(text: &str, catalogue: &Catalogue) -> Vec<Message> {
    let mut cutter = Cutter {
        text,
        catalogue,
        messages: Vec::new(),
        run: Vec::new(),
        room: Room::Lines,
        skips_next: false,
        skips_all: false,
    };
    let mut events = wording::parser(text).into_offset_iter();
    while let Some((event, range)) = events.next() {
        if is_inline(&event) {
            cutter.inline(event, range);
            continue;
        }
        cutter.end_run();
        let mut content = || {
            let inside = events.by_ref().take_while(|(event, _)| !matches!(event, Event::End(_)));
            inside.collect::<Vec<_>>()
        };
        match event {
            Event::Start(Tag::CodeBlock(kind)) => cutter.code(&kind, range, &content()),
            Event::Start(Tag::HtmlBlock) => cutter.html(&content()),
            Event::Start(Tag::TableCell) => cutter.room = Room::Cell,
            Event::Start(Tag::Heading { .. } | Tag::DefinitionListTitle) => {
                cutter.room = Room::Line
            }
            _ => cutter.room = Room::Lines,
        }
    }
    cutter.end_run();
    cutter.messages
}

fn is_inline(event: &Event) -> bool {
    match event {
        Event::Start(tag) => markdown::is_inline(tag.to_end()),
        Event::End(tag) => markdown::is_inline(*tag),
        other => !matches!(other, Event::Html(_) | Event::Rule | Event::TaskListMarker(_)),
    }
}

/// What the place of a message can hold.
#[derive(Clone, Copy, PartialEq)]
enum Room {
    Lines,
    Line,
    /// One line, in which a bar must be escaped.
    Cell,
}

struct Cutter<'a> {
    text: &'a str,
    catalogue: &'a Catalogue,
    messages: Vec<Message>,
    /// The inline events of the message that is being read.
    run: Vec<Placed<'a>>,
    room: Room,
    skips_next: bool,
    skips_all: bool,
}

impl<'a> Cutter<'a> {
    fn inline(&mut self, event: Event<'a>, range: Range<usize>) {
        if let Event::InlineHtml(html) = &event
            && let Some(command) = command(html)
        {
            return self.obey(command);
        }
        self.run.push((event, range));
    }

    fn obey(&mut self, command: Command) {
        self.end_run();
        match command {
            Command::Skip => self.skips_next = true,
            Command::SkipStart => self.skips_all = true,
            Command::SkipEnd => self.skips_all = false,
            Command::Comment => {}
        }
    }

    fn is_skipped(&mut self) -> bool {
        std::mem::take(&mut self.skips_next) || self.skips_all
    }

    fn end_run(&mut self) {
        let run = std::mem::take(&mut self.run);
        if run.is_empty() || self.is_skipped() {
            return;
        }
        let Some(whole) = self.prose(&run) else { return };
        // Before version 0.3.3, each tag of HTML ended a message.
        let is_tag = |(event, _): &Placed| matches!(event, Event::InlineHtml(_));
        let mut found = vec![whole];
        if found[0].1.is_none() && run.iter().any(is_tag) {
            let pieces: Vec<_> = run.split(is_tag).filter_map(|piece| self.prose(piece)).collect();
            let are_apart = pieces.is_sorted_by(|a, b| a.0.end <= b.0.start);
            if !pieces.is_empty() && are_apart && pieces.iter().all(|(_, entry)| entry.is_some()) {
                found = pieces;
            }
        }
        let (start, room) = (found[0].0.start, self.room);
        for (place, entry) in found {
            self.add(place, start, entry, |translation| fitted(translation, room));
        }
    }

    /// Where a run of inline events stands, and its entry. A blank run is no message.
    fn prose(&self, run: &[Placed]) -> Option<(Range<usize>, Option<&'a Entry>)> {
        let key = wording::of_events(run.iter().map(|(event, _)| event.clone()));
        let key = Some(key.trim()).filter(|key| !key.is_empty())?;
        let end_of = |(event, range): &Placed| match event {
            // The parser leaves the `[]` of `[name][]` out of its range.
            Event::Start(
                Tag::Link { link_type: LinkType::Collapsed, .. }
                | Tag::Image { link_type: LinkType::Collapsed, .. },
            ) if self.text[range.end..].starts_with("[]") => range.end + 2,
            _ => range.end,
        };
        let (start, end) = (run.first()?.1.start, run.iter().map(end_of).max()?);
        // It also leaves out the backslash of an escape.
        let start = start - usize::from(self.text[..start].ends_with('\\'));
        let written = &self.text[start..end];
        let start = end - written.trim_ascii_start().len();
        Some((start..start + written.trim_ascii().len(), self.catalogue.find(key)))
    }

    /// Only the newest versions take a block of HTML for a message, so the catalogue decides.
    fn html(&mut self, lines: &[Placed]) {
        let html: String = lines.iter().map(|(_, range)| &self.text[range.clone()]).collect();
        let commands: Vec<_> = html.lines().filter_map(command).collect();
        if !commands.is_empty() {
            return commands.into_iter().for_each(|command| self.obey(command));
        }
        let entry = self.catalogue.exact(&html).or_else(|| self.catalogue.exact(html.trim_end()));
        if let (Some(_), Some((_, first)), Some((_, last))) = (entry, lines.first(), lines.last())
            && !self.is_skipped()
        {
            let place = self.without_last_break(first.start..last.end);
            self.add(place, first.start, entry, |translation| translation.trim_end().into());
        }
    }

    fn code(&mut self, kind: &CodeBlockKind, range: Range<usize>, parts: &[Placed]) {
        if self.is_skipped() {
            return;
        }
        // Where each part starts in the code, and where it stands in the page.
        let (mut block, mut starts) = (Block::new(kind), Vec::new());
        for (event, range) in parts {
            if let Event::Text(text) = event {
                starts.push((block.code.len(), range.clone()));
                block.code.push_str(text);
            }
        }
        let whole = self.catalogue.find(&block.key());
        // Before version 0.3, a block in any language was one message.
        match code::lexed_language(&block.info).filter(|_| whole.is_none()) {
            Some(language) => {
                let in_page = |offset| {
                    let (start, part) =
                        &starts[starts.partition_point(|part| part.0 <= offset) - 1];
                    part.end.min(part.start + offset - start)
                };
                for place in code::messages(language, &block.code, starts.len() > 1) {
                    let message = &block.code[place.clone()];
                    let entry = self.catalogue.exact(&format!("{message}\n"));
                    let entry = entry.or_else(|| self.catalogue.exact(message));
                    self.add(
                        in_page(place.start)..in_page(place.end),
                        in_page(0),
                        entry,
                        |translation| translation.trim_suffix('\n').into(),
                    );
                }
            }
            None if whole.is_some() || code::is_message(&block.info, &block.code) => {
                self.add(
                    self.without_last_break(range.clone()),
                    range.start,
                    whole,
                    |translation| match Block::parse(translation) {
                        Some(block) if kind.is_fenced() => block.fenced(),
                        Some(block) => block.code.trim_end().into(),
                        None => translation.trim_end().into(),
                    },
                );
            }
            None => {}
        }
    }

    fn without_last_break(&self, range: Range<usize>) -> Range<usize> {
        range.start..range.start + self.text[range].trim_end_matches('\n').len()
    }

    /// Adds a message. Its block's content starts at `margin_end`, on the same line or an earlier one.
    fn add(
        &mut self,
        place: Range<usize>,
        margin_end: usize,
        entry: Option<&Entry>,
        fit: impl Fn(&str) -> String,
    ) {
        if self.messages.last().is_some_and(|last| last.place.end > place.start) {
            return;
        }
        let translation = entry.and_then(|entry| {
            let mut text = fit(entry.translation.as_ref()?);
            if text.contains('\n') {
                text = text.replace('\n', &format!("\n{}", margin(&self.text[..margin_end])));
            }
            Some((text, entry.line))
        });
        self.messages.push(Message { place, translation });
    }
}

/// What a further line must start with, to stay in the lists and quotations that `before` ends in.
fn margin(before: &str) -> String {
    let line = before.rsplit('\n').next().unwrap_or_default();
    // A task's box, a footnote's name or a tag may follow the marks of the containers.
    source::margin(line.split(['[', '<']).next().unwrap_or_default())
}

/// What a comment such as `<!-- i18n:skip -->` asks for.
enum Command {
    Skip,
    SkipStart,
    SkipEnd,
    /// A remark for translators.
    Comment,
}

fn command(html: &str) -> Option<Command> {
    let comment = html.split_once("<!--")?.1.trim_start_matches('-').rsplit_once("-->")?.0;
    let (tool, command) = comment.split_once(':')?;
    let mut words = command.split([' ', '\t', ':', '-']).filter(|word| !word.is_empty());
    match (tool.trim(), words.next()?, words.next()) {
        (tool, ..) if !matches!(tool, "i18n" | "mdbook-xgettext") => None,
        (_, "skip", None) => Some(Command::Skip),
        (_, "skip", Some("start")) => Some(Command::SkipStart),
        (_, "skip", Some("end")) => Some(Command::SkipEnd),
        (_, "comment", _) => Some(Command::Comment),
        _ => None,
    }
}

/// A translation of prose, with its soft breaks as spaces, in a form that its place can hold.
fn fitted(translation: &str, room: Room) -> String {
    let mut text = translation.trim_ascii().to_owned();
    if text.contains('\n') {
        let lead = if room == Room::Lines { "" } else { LEAD };
        let source = format!("{lead}{text}");
        let (mut joined, mut done) = (String::new(), lead.len());
        for (event, range) in wording::parser(&source).into_offset_iter() {
            let between = match event {
                Event::SoftBreak => " ",
                Event::HardBreak if room != Room::Lines => "<br>",
                // A line in a quotation starts with a mark that is not part of the text.
                Event::Start(Tag::BlockQuote(_)) => break,
                _ => continue,
            };
            joined.extend([&source[done.min(range.start)..range.start], between]);
            done = source.len() - source[range.end..].trim_start_matches([' ', '\t']).len();
        }
        text = joined + &source[done..];
    }
    match room {
        Room::Lines => text,
        Room::Line => text.replace('\n', " "),
        Room::Cell => text.replace('\n', " ").replace("\\|", "|").replace('|', "\\|"),
    }
}
