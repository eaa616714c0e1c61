//! Says how prominent each page is: how deep it lies in the sidebar, and how many pages link to it.
//!
//! That changes when other pages do, so it is kept apart from the shards.

use super::content::Subject;
use super::groups::Groups;
use super::postings;
use crate::read::PageId;
use crate::site::{Site, Target};

/// Deeper pages count as this deep, and so does anything that the sidebar lacks.
const DEEPEST: usize = 3;

/// One number for each member in turn: its depth, plus 4 for each doubling of its incoming links.
pub fn of(site: &Site, groups: &Groups) -> String {
    let incoming = incoming(site);
    let mut standing = Vec::with_capacity(groups.all().len());
    for member in groups.all() {
        let number = match member.subject {
            Subject::Page(page) => {
                depth(site, page) + 4 * (incoming[page] + 1).ilog2().min(7) as usize
            }
            Subject::Item(_) => DEEPEST,
        };
        postings::push_number(&mut standing, number);
    }
    postings::into_text(standing)
}

/// By page, how many others link to it.
fn incoming(site: &Site) -> Vec<usize> {
    let pages = site.pages().len();
    let (mut counts, mut latest) = (vec![0; pages], vec![usize::MAX; pages]);
    for from in 0..pages {
        for target in site.targets(from) {
            if let Target::Page { page, .. } = *target
                && page != from
                && latest[page] != from
            {
                (counts[page], latest[page]) = (counts[page] + 1, from);
            }
        }
    }
    counts
}

fn depth(site: &Site, page: PageId) -> usize {
    let navigation = &site.navigation;
    let above = |&node: &usize| navigation.nodes[node].parent;
    let trail = std::iter::successors(navigation.node(page), above).take(DEEPEST + 1);
    trail.count().checked_sub(1).unwrap_or(DEEPEST)
}
