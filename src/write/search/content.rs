//! Turns a page or an API item into the passages that a search finds.

use crate::base::digest::Digest;
use crate::base::url;
use crate::document::Facts;
use crate::read::PageId;
use crate::site::{Site, Target};

/// A section with more bytes than this is cut, so that no result needs a large file.
const PASSAGE_BYTES: usize = 4 << 10;

/// Something that search finds although it is no page of the site, such as a function of an API.
#[derive(Clone, Debug, Hash)]
pub struct Item {
    /// In full: `kiln::Kiln::fire`.
    pub name: String,
    /// Shown beside the name: `method`.
    pub kind: String,
    /// Plain text.
    pub summary: String,
    /// A full URL, or a path from the site's root.
    pub url: String,
}

/// What a result leads to.
pub enum Subject {
    Page(PageId),
    Item(Box<Item>),
}

/// A subject, and its id in the index.
pub struct Member {
    pub id: usize,
    pub subject: Subject,
}

/// All that the index holds of one member.
pub struct Content<'a> {
    pub id: usize,
    /// Shown beside each passage's heading.
    pub caption: &'a str,
    /// What it is called, besides the heading of its first passage.
    pub titles: Vec<&'a str>,
    /// Its folders and its file, without the extension.
    pub path: &'a str,
    /// There is at least one. The first also stands for the whole.
    pub passages: Vec<Passage<'a>>,
}

/// A section, or a part of a long one.
#[derive(Clone, Copy, Default)]
pub struct Passage<'a> {
    pub heading: &'a str,
    /// The id that leads to it. The top of a page needs none.
    pub fragment: &'a str,
    pub keywords: &'a [String],
    /// Whether it goes on from the passage before, under the same heading.
    pub continues: bool,
    /// Without the heading.
    pub text: &'a str,
}

impl Member {
    /// Changes whenever the member's content or its address does. It loads no document.
    pub fn key(&self, site: &Site) -> Digest {
        match &self.subject {
            Subject::Page(id) => {
                let page = &site.pages()[*id];
                let names = (site.title(*id), &page.keywords, &page.path, &page.route);
                Digest::of(&(self.id, site.parsed[*id].key, names))
            }
            Subject::Item(item) => Digest::of(&(self.id, item)),
        }
    }

    pub fn target(&self, site: &Site) -> Target {
        match &self.subject {
            Subject::Page(page) => Target::page(*page),
            Subject::Item(item) => site.target(&item.url),
        }
    }

    pub fn content<'a>(&'a self, site: &'a Site) -> Content<'a> {
        match &self.subject {
            Subject::Page(id) => {
                let (page, title) = (&site.pages()[*id], site.title(*id));
                let keywords = page.keywords.iter().map(String::as_str);
                Content {
                    id: self.id,
                    caption: title,
                    titles: [title].into_iter().chain(keywords).collect(),
                    path: url::split_extension(&page.path).0,
                    passages: passages(site.facts(*id), &site.document(*id).text),
                }
            }
            Subject::Item(item) => {
                let text = &item.summary[..first_passage(&item.summary)];
                let passages = vec![Passage { heading: &item.name, text, ..Passage::default() }];
                Content { id: self.id, caption: &item.kind, titles: Vec::new(), path: "", passages }
            }
        }
    }
}

fn passages<'a>(facts: &'a Facts, text: &'a str) -> Vec<Passage<'a>> {
    let headings = &facts.headings;
    let preamble = facts.title().is_none().then_some(None);
    let mut passages = Vec::new();
    for index in preamble.into_iter().chain((0..headings.len()).map(Some)) {
        let next = headings.get(index.map_or(0, |index| index + 1));
        let end = next.map_or(text.len(), |next| next.range.start);
        let heading = index.map(|index| &headings[index]);
        // Raw HTML can put one heading inside another.
        let mut rest = &text[heading.map_or(0, |heading| heading.range.end).min(end)..end];
        let mut passage = heading.map_or(Passage::default(), |heading| Passage {
            heading: &heading.text,
            fragment: if passages.is_empty() { "" } else { &heading.id },
            keywords: &heading.keywords,
            ..Passage::default()
        });
        loop {
            (passage.text, rest) = rest.split_at(first_passage(rest));
            passages.push(passage);
            passage.continues = true;
            if rest.is_empty() {
                break;
            }
        }
    }
    passages
}

/// The length of the first passage of a section. It ends with a block if it can, or with a word.
fn first_passage(section: &str) -> usize {
    if section.len() <= PASSAGE_BYTES {
        return section.len();
    }
    let most = &section[..section.floor_char_boundary(PASSAGE_BYTES)];
    let last = |end| most.rfind(end).filter(|&at| at > PASSAGE_BYTES / 2);
    last('\n').or_else(|| last(' ')).unwrap_or(most.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_section_is_cut_between_words_or_else_characters() {
        for text in ["clay ".repeat(3000), "窑".repeat(5000)] {
            let facts = Facts::default();
            let bodies: Vec<_> = passages(&facts, &text).into_iter().map(|cut| cut.text).collect();
            assert_eq!(bodies.concat(), text);
            assert!(bodies.iter().all(|body| body.len() <= PASSAGE_BYTES));
            assert!(bodies.iter().all(|body| body.trim_end().ends_with(['y', '窑'])));
        }
    }
}
