//! Gives everything that is searched an id that outlasts edits, and groups neighbouring ids.
//!
//! An id is a hash of a page's path, or the next free one. So other pages keep theirs when one
//! comes or goes, except for a rare collision, and when the site doubles in size.

use super::content::{Content, Item, Member, Subject};
use crate::base::digest::Digest;
use crate::site::Site;

/// The ids of one group. Most stay free, so that few pages collide.
pub const GROUP_IDS: usize = 128;

/// The most members that groups have on average. Smaller groups repeat more terms, and larger ones
/// take longer to scan again after an edit.
const GROUP_MEMBERS: usize = 48;

/// All that a site's search finds.
pub struct Groups {
    /// In the order of their ids.
    members: Vec<Member>,
    count: usize,
}

impl Groups {
    /// Numbers the pages of `site` and the `items` that are not pages.
    pub fn new(site: &Site, items: Vec<Item>) -> Self {
        if !site.settings.search {
            return Self { members: Vec::new(), count: 0 };
        }
        let pages = (0..site.pages().len()).filter(|&page| site.pages()[page].in_search);
        let items = items.into_iter().map(|item| Subject::Item(Box::new(item)));
        let subjects: Vec<_> = pages.map(Subject::Page).chain(items).collect();

        let count = subjects.len().div_ceil(GROUP_MEMBERS).next_power_of_two();
        let mut slots: Vec<Option<Member>> = Vec::new();
        slots.resize_with(count * GROUP_IDS, || None);
        for subject in subjects {
            let name = match &subject {
                Subject::Page(page) => &site.pages()[*page].path,
                Subject::Item(item) => &item.name,
            };
            let mut id = Digest::of_bytes(name.as_bytes()).0 as usize % slots.len();
            while slots[id].is_some() {
                id = (id + 1) % slots.len();
            }
            slots[id] = Some(Member { id, subject });
        }
        Self { members: slots.into_iter().flatten().collect(), count }
    }

    /// How many groups there are.
    pub fn count(&self) -> usize {
        self.count
    }

    pub(super) fn members(&self, group: usize) -> &[Member] {
        let start = |group| self.members.partition_point(|member| member.id < group * GROUP_IDS);
        &self.members[start(group)..start(group + 1)]
    }

    /// What the index holds of each member of a group. This loads their documents.
    pub(super) fn contents<'a>(&'a self, site: &'a Site, group: usize) -> Vec<Content<'a>> {
        self.members(group).iter().map(|member| member.content(site)).collect()
    }

    pub(super) fn all(&self) -> &[Member] {
        &self.members
    }
}
