//! Writes the navigation as nested lists: one page's branch of it, or all of it.
//!
//! A branch has a bounded number of rows at each level, so pages do not grow with the site.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use super::{ASSETS, rebase};
use crate::base::{escape, url};
use crate::read::{Kind, PageId};
use crate::site::{CONTENTS, Linker, NodeId, Site, Target};

/// The most rows that a branch shows of one list.
const WINDOW: usize = 30;

/// The visible part of the navigation, prepared for writing many times.
pub struct Sidebar {
    site: Arc<Site>,
    /// By [`NodeId`].
    rows: Vec<Row>,
    roots: Vec<NodeId>,
    /// The path of the page that lists every row.
    pub contents: String,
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
    pub fn new(site: Arc<Site>) -> Self {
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
                Kind::Link { url, .. } => Some(rebase::setting(&site, url)),
                Kind::Group | Kind::Part | Kind::Separator => None,
            };
            let children = visible(&node.children);
            let below = || children.iter().find_map(|&child| rows[child].entrance);
            let entrance = target.as_ref().map(|_| id).or_else(below);
            rows[id] = Row { label, target, entrance, part: None, children };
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
        Self { roots: visible(&site.navigation.roots), site, rows, contents }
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
        let navigation = &self.site.navigation;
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
            Extent::Branch { trail, .. } => {
                // Ids ascend along a list.
                let middle = trail.first().map_or(0, |open| list.partition_point(|id| id < open));
                window(list.len(), middle)
            }
        };
        out.push_str("<ul>");
        self.push_rest(out, shown.start, linker);
        for &id in &list[shown.clone()] {
            self.push_row(out, id, extent, linker);
        }
        self.push_rest(out, list.len() - shown.end, linker);
        out.push_str("</ul>");
    }

    /// Appends a row that stands for `count` others.
    fn push_rest(&self, out: &mut String, count: usize, linker: Linker) {
        if count > 0 {
            out.push_str("<li class=\"tf-more\"><a href=\"");
            linker.push_html(out, &Target::file(&self.contents));
            _ = write!(out, "\">{count} more…</a></li>");
        }
    }

    fn push_row(&self, out: &mut String, id: NodeId, extent: Extent, linker: Linker) {
        let (row, kind) = (&self.rows[id], &self.site.navigation.nodes[id].kind);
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

/// The positions to show of a list, around `middle`.
fn window(length: usize, middle: usize) -> Range<usize> {
    let start = middle.saturating_sub(WINDOW / 2).min(length.saturating_sub(WINDOW));
    start..length.min(start + WINDOW)
}
