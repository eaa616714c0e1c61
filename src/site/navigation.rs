//! Turns the outline into a tree that can be walked up, down and along.

use std::sync::Arc;

use super::Resolver;
use crate::base::digest::Digest;
use crate::disk::cache::Cache;
use crate::document::Parsed;
use crate::read::{self, Entry, Kind, Page, PageId};

/// A node's position in [`Navigation::nodes`].
pub type NodeId = usize;

/// The sidebar, the breadcrumbs and the reading order.
#[derive(Debug, Default)]
pub struct Navigation {
    /// Changes whenever this does, or the sources are arranged anew.
    pub key: Digest,
    /// From top to bottom, as a fully open sidebar would show them.
    pub nodes: Vec<Node>,
    /// The top level, hidden nodes included.
    pub roots: Vec<NodeId>,
    /// The pages that the sidebar shows, each once.
    pub order: Vec<PageId>,
    /// By page: its first node, and its position in `order`.
    places: Vec<(Option<NodeId>, Option<usize>)>,
    /// By page.
    titles: Vec<String>,
}

/// One line of the sidebar.
#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    /// Plain text.
    pub label: String,
    pub number: Option<String>,
    /// Whether it, or a node above it, is kept out of the sidebar.
    pub hidden: bool,
    pub parent: Option<NodeId>,
    /// Hidden ones included.
    pub children: Vec<NodeId>,
}

impl Navigation {
    /// The navigation of a site. That of an earlier build serves until a title changes.
    pub fn of(resolver: &Resolver, cache: &Cache) -> Arc<Self> {
        let Resolver { sources, parsed, .. } = resolver;
        let pages = || sources.pages.iter().zip(parsed.iter());
        let untitled = pages().filter(|(page, _)| page.title.is_none());
        let headings: Vec<_> = untitled.map(|(_, parsed)| opening_heading(parsed)).collect();
        let key = sources.key.and(Digest::of(&headings));
        cache.recall(key, &mut Vec::new(), |_| {
            let titles: Vec<_> = pages().map(|(page, parsed)| title(page, parsed)).collect();
            let mut tree =
                Self { key, places: vec![(None, None); titles.len()], ..Self::default() };
            tree.roots = tree.add(&sources.outline, None, &titles);
            Self { titles, ..tree }
        })
    }

    /// A page's title as plain text.
    pub fn title(&self, page: PageId) -> &str {
        &self.titles[page]
    }

    fn add(&mut self, entries: &[Entry], parent: Option<NodeId>, titles: &[String]) -> Vec<NodeId> {
        let mut added = Vec::with_capacity(entries.len());
        for entry in entries {
            let id = self.nodes.len();
            let hidden = entry.hidden || parent.is_some_and(|parent| self.nodes[parent].hidden);
            let mut label = entry.label.as_ref();
            if let Kind::Page(page) = entry.kind {
                label = label.or(Some(&titles[page]));
                let (node, position) = &mut self.places[page];
                node.get_or_insert(id);
                if !hidden && position.is_none() {
                    (*node, *position) = (Some(id), Some(self.order.len()));
                    self.order.push(page);
                }
            }
            let (kind, label, number) =
                (entry.kind.clone(), label.cloned().unwrap_or_default(), entry.number.clone());
            self.nodes.push(Node { kind, label, number, hidden, parent, children: Vec::new() });
            self.nodes[id].children = self.add(&entry.children, Some(id), titles);
            added.push(id);
        }
        added
    }

    /// The node of a page, if the outline has it.
    pub fn node(&self, page: PageId) -> Option<NodeId> {
        self.places[page].0
    }

    /// The nodes above `node`, from the top.
    pub fn ancestors(&self, node: NodeId) -> Vec<NodeId> {
        let mut trail: Vec<_> =
            std::iter::successors(self.nodes[node].parent, |&id| self.nodes[id].parent).collect();
        trail.reverse();
        trail
    }

    /// Whether a page has a turn in the reading order.
    pub fn is_listed(&self, page: PageId) -> bool {
        self.places[page].1.is_some()
    }

    pub fn previous(&self, page: PageId) -> Option<PageId> {
        Some(self.order[self.places[page].1?.checked_sub(1)?])
    }

    pub fn next(&self, page: PageId) -> Option<PageId> {
        self.order.get(self.places[page].1? + 1).copied()
    }
}

/// The page that the reading order starts with.
pub fn first_page(outline: &[Entry]) -> Option<PageId> {
    outline.iter().filter(|entry| !entry.hidden).find_map(|entry| match entry.kind {
        Kind::Page(page) => Some(page),
        _ => first_page(&entry.children),
    })
}

/// The title that a page was given, or else its opening heading, or else the name of its file.
fn title(page: &Page, parsed: &Parsed) -> String {
    let given = page.title.as_deref().or_else(|| opening_heading(parsed));
    given.map_or_else(|| read::label(&page.path), String::from)
}

fn opening_heading(parsed: &Parsed) -> Option<&str> {
    parsed.facts().title().map(|heading| &*heading.text).filter(|text| !text.is_empty())
}
