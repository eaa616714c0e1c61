//! Turns `SUMMARY.md` into a tree of items.
//!
//! It accepts all that mdBook does, and also a fragment or a URL as a target, and lists in any
//! order.

use std::path::Path;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

use crate::base::diagnostic::{Diagnostic, Location};
use crate::base::text::Text;
use crate::base::{limits, url};

/// One line of the summary.
#[derive(Debug)]
pub struct Item {
    pub label: String,
    pub target: Target,
    /// `1.2.`, for an item in a list.
    pub number: Option<String>,
    pub line: usize,
    pub children: Vec<Item>,
}

/// What an item leads to.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// A file, by its path from `src`.
    Chapter {
        path: String,
        fragment: Option<String>,
    },
    Url(String),
    Draft,
    Part,
    Separator,
}

pub fn parse(text: &str, file: &Path, faults: &mut Vec<Diagnostic>) -> Vec<Item> {
    let lines = Text::new(text.into(), file.into(), 1);
    let mut outline = SummaryParser {
        file,
        faults,
        items: Vec::new(),
        open: Vec::new(),
        chapters: 0,
        label: None,
        has_begun: false,
    };
    for (event, range) in Parser::new(text).into_offset_iter() {
        let line = || lines.locate(range.start).line.unwrap_or(1);
        if event == Event::Start(Tag::Item) && outline.open.len() == limits::NESTING {
            let fault =
                Diagnostic::error(format!("chapters nest more than {} deep", limits::NESTING));
            outline.faults.push(fault.at(Location::line(file, line())).hint("indent them less"));
            break;
        }
        outline.event(event, line);
    }
    while !outline.open.is_empty() {
        outline.close_item();
    }
    outline.items
}

struct SummaryParser<'a> {
    file: &'a Path,
    faults: &'a mut Vec<Diagnostic>,
    items: Vec<Item>,
    /// The list items that are open, each with whether its link has been seen.
    open: Vec<(Item, bool)>,
    /// How many numbered chapters the top level has. Numbers run on across parts.
    chapters: usize,
    /// The text of the link or heading that is being read.
    label: Option<String>,
    /// Whether anything has been read, after which a heading is a part and not the summary's title.
    has_begun: bool,
}

impl SummaryParser<'_> {
    fn event(&mut self, event: Event, line: impl Fn() -> usize) {
        let item = |target| Item {
            label: String::new(),
            target,
            number: None,
            line: line(),
            children: Vec::new(),
        };
        let is_top = self.open.is_empty();
        match event {
            Event::Start(Tag::Item) => {
                let number = match self.open.last() {
                    Some((parent, _)) => format!(
                        "{}{}.",
                        parent.number.as_deref().unwrap_or_default(),
                        parent.children.len() + 1
                    ),
                    None => format!("{}.", self.chapters + 1),
                };
                self.chapters += usize::from(is_top);
                self.open.push((Item { number: Some(number), ..item(Target::Draft) }, false));
            }
            Event::End(TagEnd::Item) => self.close_item(),
            Event::Rule if is_top => self.items.push(item(Target::Separator)),
            Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }) if is_top => {
                self.label = Some(String::new());
                if std::mem::replace(&mut self.has_begun, true) || !self.items.is_empty() {
                    self.items.push(item(Target::Part));
                }
            }
            Event::Start(Tag::Link { dest_url, .. }) if self.label.is_none() => {
                match self.open.last_mut() {
                    Some((_, true)) => {}
                    Some((open, has_link)) => {
                        (open.target, *has_link, self.label) =
                            (target(&dest_url), true, Some(String::new()))
                    }
                    None => {
                        self.label = Some(String::new());
                        self.items.push(item(target(&dest_url)));
                    }
                }
            }
            Event::End(end @ (TagEnd::Link | TagEnd::Heading(HeadingLevel::H1))) => {
                self.close_label(end == TagEnd::Link)
            }
            Event::Text(text) | Event::Code(text) => self.text(&text),
            Event::SoftBreak => self.text(" "),
            _ => {}
        }
    }

    fn text(&mut self, text: &str) {
        match (&mut self.label, self.open.last_mut()) {
            (Some(label), _) | (None, Some((Item { label, .. }, false))) => label.push_str(text),
            _ => {}
        }
    }

    fn close_label(&mut self, is_link: bool) {
        let item = self.open.last_mut().map(|(item, _)| item).or(self.items.last_mut());
        // A link in a heading does not end the heading.
        if is_link && item.as_ref().is_none_or(|item| item.target == Target::Part) {
            return;
        }
        if let (Some(label), Some(item)) = (self.label.take(), item) {
            item.label = label.trim().into();
        }
    }

    fn close_item(&mut self) {
        let Some((item, has_link)) = self.open.pop() else { return };
        if !has_link {
            let fault =
                Diagnostic::error("this item has no link").at(Location::line(self.file, item.line));
            self.faults.push(fault.hint(
                "write `[Title](file.md)`, with `<..>` around a path that has spaces, or \
                 `[Title]()` for a draft",
            ));
        }
        self.open.last_mut().map_or(&mut self.items, |(parent, _)| &mut parent.children).push(item);
    }
}

fn target(written: &str) -> Target {
    if written.is_empty() {
        return Target::Draft;
    }
    if url::is_external(written) {
        return Target::Url(written.into());
    }
    // A `#` may also be part of the file's name, as in `c#.md`.
    let (path, fragment) = match written.rsplit_once('#') {
        Some((path, fragment)) if url::is_markdown(path) => {
            (path, Some(url::decode(fragment).into_owned()))
        }
        _ => (written, None),
    };
    Target::Chapter { path: url::composed(&url::decode(path)).replace('\\', "/"), fragment }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(items: &[Item], depth: usize) -> String {
        let line = |Item { label, target, number, children, .. }: &Item| {
            let target = match target {
                Target::Chapter { path, fragment: None } => path.clone(),
                Target::Chapter { path, fragment: Some(fragment) } => {
                    format!("{path} at {fragment}")
                }
                other => format!("{other:?}"),
            };
            let number = number.as_deref().unwrap_or("-");
            format!(
                "{}{number} {label}: {target}\n{}",
                "  ".repeat(depth),
                outline(children, depth + 1)
            )
        };
        items.iter().map(line).collect()
    }

    #[test]
    fn specification() {
        crate::testing::spec::check(include_str!("../../../tests/spec/summary.txt"), |_, text| {
            let mut faults = Vec::new();
            let items = parse(text, Path::new("SUMMARY.md"), &mut faults);
            outline(&items, 0)
                + &faults.iter().map(|fault| format!("! {}\n", fault.message)).collect::<String>()
        });
    }
}
