//! Writes the navigation as nested lists: one page's branch of it, or all of it.
//!
//! A branch has a bounded number of rows at each level, so pages do not grow with the site.

use std::fmt::Write;
use std::mem;
use std::ops::Range;
use std::sync::Arc;

use super::ASSETS;
use crate::base::digest::Digest;
use crate::base::{escape, url};
use crate::project::settings::CONTENTS;
use crate::read::{Kind, PageId};
use crate::site::{Linker, Navigation, NodeId, Site, Target};

/// The most rows that a branch shows of one list.
const WINDOW: usize = 30;

/// The visible part of the navigation, prepared for writing many times.
pub struct Sidebar {
    navigation: Arc<Navigation>,
    /// By [`NodeId`].
    rows: Vec<Row>,
    roots: Vec<NodeId>,
    /// The path of the page that lists every row.
    pub contents: String,
    /// HTML for the row that stands for those that are left out.
    more: String,
    /// Covers what [`push_whole`](Self::push_whole) writes.
    pub whole_digest: Digest,
}

#[derive(Default)]
struct Row {
    /// HTML, with the chapter's number.
    label: String,
    target: Option<Target>,
    /// The first row that leads somewhere, among this one and those under it.
    entrance: Option<NodeId>,
    /// The title that it stands under.
    part: Option<NodeId>,
    children: Vec<NodeId>,
    /// Covers the row itself, open or closed.
    digest: Digest,
    /// Covers the branch that leads down to it, without its children.
    trail: Digest,
}

/// Which rows to write.
#[derive(Clone, Copy)]
enum Extent<'a> {
    Whole,
    /// Those around a trail of open nodes from the top.
    Branch {
        trail: &'a [NodeId],
        current: Option<NodeId>,
    },
}

impl Sidebar {
    pub fn new(site: &Site) -> Self {
        let nodes = &site.navigation.nodes;
        let visible = |ids: &[NodeId]| -> Vec<_> {
            ids.iter().copied().filter(|&id| !nodes[id].hidden).collect()
        };
        let mut rows: Vec<Row> = nodes.iter().map(|_| Row::default()).collect();
        // Children come after their parents, so going backwards meets them first.
        for (id, node) in nodes.iter().enumerate().rev() {
            let mut label = String::new();
            if let Some(number) = &node.number {
                _ = write!(label, "<span class=\"tf-number\">{}</span> ", escape::html(number));
            }
            escape::push_html(&mut label, &node.label);
            let target = match &node.kind {
                Kind::Page(page) => Some(Target::page(*page)),
                Kind::Section { page, fragment } => Some(Target::section(*page, fragment)),
                Kind::Link { url, .. } => Some(site.target(url)),
                Kind::Group | Kind::Part | Kind::Separator => None,
            };
            let children = visible(&node.children);
            let below = || children.iter().find_map(|&child| rows[child].entrance);
            let entrance = target.as_ref().map(|_| id).or_else(below);
            let leads_to = target.as_ref().or_else(|| rows[entrance?].target.as_ref());
            let link = leads_to.map(|target| site.routes.digest(target));
            let shape = (mem::discriminant(&node.kind), children.is_empty(), target.is_some());
            let new_tab = matches!(node.kind, Kind::Link { new_tab: true, .. });
            let digest = Digest::of(&(&label, &node.label, link, shape, new_tab));
            rows[id] = Row { label, target, entrance, children, digest, ..Row::default() };
        }
        let mut part = None;
        for &id in &site.navigation.roots {
            match nodes[id].kind {
                Kind::Part if !nodes[id].hidden => part = Some(id),
                Kind::Part | Kind::Separator => part = None,
                _ => rows[id].part = part.filter(|_| !nodes[id].hidden),
            }
        }
        let contents = [if site.has_file(CONTENTS) { ASSETS } else { "" }, CONTENTS].concat();
        let (navigation, roots) = (site.navigation.clone(), visible(&site.navigation.roots));
        let shown = rows.iter().zip(nodes).filter(|(_, node)| !node.hidden);
        let whole_digest =
            shown.map(|(row, _)| row.digest.and(Digest(row.children.len() as u128))).collect();
        let more = escape::html(site.settings.words.get("more"));
        let mut sidebar = Self { navigation, rows, roots, contents, more, whole_digest };
        sidebar.digest_trails();
        sidebar
    }

    /// Covers what [`push_branch`](Self::push_branch) writes for the page at `node`.
    pub fn branch_digest(&self, node: Option<NodeId>) -> Digest {
        match node.map(|node| &self.rows[node]) {
            Some(row) => row.trail.and(self.window_digest(&row.children, None)),
            None => self.window_digest(&self.roots, None),
        }
    }

    /// Covers a node's label and where it leads.
    pub fn row_digest(&self, node: NodeId) -> Digest {
        self.rows[node].digest
    }

    fn digest_trails(&mut self) {
        // Parents come before their children.
        for (id, node) in self.navigation.nodes.iter().enumerate() {
            let (above, list) = match node.parent.map(|parent| &self.rows[parent]) {
                Some(parent) => (parent.trail, &parent.children),
                None => (Digest(self.contents.len() as u128), &self.roots),
            };
            let around = self.window_digest(list, Some(id));
            self.rows[id].trail = above.and(around).and(self.rows[id].digest);
        }
    }

    fn window_digest(&self, list: &[NodeId], open: Option<NodeId>) -> Digest {
        let shown = window(list, open);
        let cuts = u128::from(shown.start > 0) + 2 * u128::from(shown.end < list.len());
        let place = list[shown.clone()].iter().position(|&id| Some(id) == open);
        let shape = Digest(cuts + 4 * place.map_or(0, |place| place as u128 + 1));
        list[shown].iter().fold(shape, |digest, &id| digest.and(self.rows[id].digest))
    }

    /// Where a node leads, if anywhere.
    pub fn target(&self, node: NodeId) -> Option<&Target> {
        self.rows[node].target.as_ref()
    }

    /// The title that a node of the top level stands under.
    pub fn part(&self, node: NodeId) -> Option<NodeId> {
        self.rows[node].part
    }

    /// Appends the top level, and the lists that lead down to `page` and to its children.
    pub fn push_branch(&self, out: &mut String, page: Option<PageId>, linker: Linker) {
        let navigation = &self.navigation;
        let current = page.and_then(|page| navigation.node(page));
        let mut trail = current.map(|node| navigation.ancestors(node)).unwrap_or_default();
        trail.extend(current);
        self.push_list(out, &self.roots, Extent::Branch { trail: &trail, current }, linker);
    }

    /// Appends every row.
    pub fn push_whole(&self, out: &mut String, linker: Linker) {
        self.push_list(out, &self.roots, Extent::Whole, linker);
    }

    fn push_list(&self, out: &mut String, list: &[NodeId], extent: Extent, linker: Linker) {
        let shown = match extent {
            Extent::Whole => 0..list.len(),
            Extent::Branch { trail, .. } => window(list, trail.first().copied()),
        };
        out.push_str("<ul>");
        if shown.start > 0 {
            self.push_rest(out, linker);
        }
        for &id in &list[shown.clone()] {
            self.push_row(out, id, extent, linker);
        }
        if shown.end < list.len() {
            self.push_rest(out, linker);
        }
        out.push_str("</ul>");
    }

    /// Appends a row that stands for those that are left out. A count of them would change every
    /// page of a long list when one is added.
    fn push_rest(&self, out: &mut String, linker: Linker) {
        out.push_str("<li class=\"tf-more\"><a href=\"");
        linker.push_html(out, &Target::file(&self.contents));
        out.extend(["\">", &self.more, "</a></li>"]);
    }

    fn push_row(&self, out: &mut String, id: NodeId, extent: Extent, linker: Linker) {
        let (row, kind) = (&self.rows[id], &self.navigation.nodes[id].kind);
        let (inner, is_current) = match extent {
            Extent::Whole => (Some(extent), false),
            Extent::Branch { trail: [open, trail @ ..], current } if *open == id => {
                (Some(Extent::Branch { trail, current }), current == Some(id))
            }
            Extent::Branch { .. } => (None, false),
        };
        out.push_str(match kind {
            Kind::Separator => {
                return out.push_str("<li class=\"tf-rule\" aria-hidden=\"true\"></li>");
            }
            Kind::Part => "<li class=\"tf-part\">",
            Kind::Link { url, .. } if url::is_external(url) && row.children.is_empty() => {
                "<li class=\"tf-away\">"
            }
            _ if row.children.is_empty() => "<li>",
            _ if inner.is_some() && matches!(extent, Extent::Branch { .. }) => {
                "<li class=\"tf-branch tf-open\">"
            }
            _ => "<li class=\"tf-branch\">",
        });
        // Without scripts, the only way into a closed group is through one of its pages.
        let link = if inner.is_some() { Some(id) } else { row.entrance };
        if let Some(target) = link.and_then(|node| self.target(node)) {
            out.push_str("<a href=\"");
            linker.push_html(out, target);
            out.push_str(match kind {
                _ if is_current => "\" aria-current=\"page\">",
                Kind::Link { new_tab: true, .. } => "\" target=\"_blank\" rel=\"noopener\">",
                _ => "\">",
            });
            out.extend([&row.label, "</a>"]);
        } else {
            out.extend(["<span>", &row.label, "</span>"]);
        }
        if let Some(inner) = inner.filter(|_| !row.children.is_empty()) {
            self.push_list(out, &row.children, inner, linker);
        }
        out.push_str("</li>");
    }
}

/// The positions to show of a list: those around its `open` node, or else the first.
fn window(list: &[NodeId], open: Option<NodeId>) -> Range<usize> {
    // Ids ascend along a list.
    let middle = open.map_or(0, |open| list.partition_point(|&id| id < open));
    let start = middle.saturating_sub(WINDOW / 2).min(list.len().saturating_sub(WINDOW));
    start..list.len().min(start + WINDOW)
}
