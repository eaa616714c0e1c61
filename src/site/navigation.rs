//! Turns the outline into a tree that can be walked up, down and along.

use crate::read::{Entry, Kind, PageId};

/// A node's position in [`Navigation::nodes`].
pub type NodeId = usize;

/// The sidebar, the breadcrumbs and the reading order.
#[derive(Debug, Default, Hash)]
pub struct Navigation {
    /// From top to bottom, as a fully open sidebar would show them.
    pub nodes: Vec<Node>,
    /// The top level, hidden nodes included.
    pub roots: Vec<NodeId>,
    /// The pages that the sidebar shows, each once.
    pub order: Vec<PageId>,
    /// By page: its first node, and its position in `order`.
    places: Vec<(Option<NodeId>, Option<usize>)>,
}

/// One line of the sidebar.
#[derive(Debug, Hash)]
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
    pub(super) fn new(outline: &[Entry], titles: &[String]) -> Self {
        let mut navigation = Self { places: vec![(None, None); titles.len()], ..Self::default() };
        navigation.roots = navigation.add(outline, None, titles);
        navigation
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
