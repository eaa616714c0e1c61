//! Builds the sidebar from front matter: `parent`, `grand_parent`, `ancestor` and `nav_order`.
//!
//! Pages name their parents by title. Each page gets exactly one entry, even if its parent is
//! missing, ambiguous or its own descendant, and the time taken is linear in the number of pages.

mod faults;
mod order;

use foldhash::{HashMap, HashSet};

use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::value::Value;
use crate::read::{Entry, Kind, Manuscript, PageId};

/// A page that has a title, and so a place in the hierarchy.
pub struct Member<'a> {
    pub id: PageId,
    pub title: &'a str,
    /// With any defaults applied.
    pub front_matter: &'a Value,
    pub manuscript: &'a Manuscript,
}

/// The entries of `members`, whose order settles ties, and apart from them those without a place.
pub fn outline(
    members: &[Member],
    case_insensitive: bool,
    faults: &mut Vec<Diagnostic>,
) -> (Vec<Entry>, Vec<Entry>) {
    let claims: Vec<_> = members.iter().map(Claim::new).collect();
    let mut forest = Forest::new(members, &claims, case_insensitive, faults);
    let mut roots: Vec<_> = (0..members.len()).filter(|&at| claims[at].parent.is_none()).collect();
    order::sort(&mut roots, members, case_insensitive);
    forest.grow(&roots);
    let strays = forest.rescue();
    (forest.entries(&roots), forest.entries(&strays))
}

/// Whether a page asks to be left out of the sidebar.
pub fn is_excluded(front_matter: &Value) -> bool {
    front_matter.get("nav_exclude").as_bool() == Some(true)
}

/// Whether a page asks for its children in the opposite order.
pub fn reverses_children(front_matter: &Value) -> bool {
    matches!(front_matter.get("child_nav_order").as_str(), Some("desc" | "reversed"))
}

/// What a page says of its place.
struct Claim {
    parent: Option<String>,
    grand_parent: Option<String>,
    ancestor: Option<String>,
    is_excluded: bool,
}

impl Claim {
    fn new(member: &Member) -> Self {
        let title = |key| {
            let value = member.front_matter.get(key);
            let named = value.items().first().filter(|value| **value != Value::Bool(false));
            member.manuscript.spell(key, named?)
        };
        Self {
            parent: title("parent"),
            grand_parent: title("grand_parent"),
            ancestor: title("ancestor"),
            is_excluded: is_excluded(member.front_matter),
        }
    }

    fn wish(&self) -> Option<Wish<'_>> {
        Some((self.parent.as_deref()?, self.grand_parent.as_deref(), self.ancestor.as_deref()))
    }
}

/// The titles that a page gives for its parent, its grandparent and an ancestor.
type Wish<'a> = (&'a str, Option<&'a str>, Option<&'a str>);

/// The pages that make the same wish, and the parent that was found for them all.
#[derive(Default)]
struct Siblings {
    members: Vec<usize>,
    parent: Option<usize>,
}

/// Members are known here by their position.
struct Forest<'a> {
    members: &'a [Member<'a>],
    claims: &'a [Claim],
    case_insensitive: bool,
    faults: &'a mut Vec<Diagnostic>,
    groups: HashMap<Wish<'a>, Siblings>,
    by_title: HashMap<&'a str, Vec<usize>>,
    /// The titles of the pages at the top level.
    top_titles: HashSet<&'a str>,
    placements: Vec<Placement>,
}

#[derive(Clone, Default)]
struct Placement {
    is_placed: bool,
    /// Whether it is kept out of the sidebar, by itself or by a page above it.
    is_hidden: bool,
    parent: Option<usize>,
    children: Vec<usize>,
}

impl<'a> Forest<'a> {
    fn new(
        members: &'a [Member<'a>],
        claims: &'a [Claim],
        case_insensitive: bool,
        faults: &'a mut Vec<Diagnostic>,
    ) -> Self {
        let mut forest = Self {
            members,
            claims,
            case_insensitive,
            faults,
            groups: HashMap::default(),
            by_title: HashMap::default(),
            top_titles: HashSet::default(),
            placements: vec![Placement::default(); members.len()],
        };
        for (at, (member, claim)) in members.iter().zip(claims).enumerate() {
            forest.by_title.entry(member.title).or_default().push(at);
            match claim.wish() {
                Some(wish) => forest.groups.entry(wish).or_default().members.push(at),
                None => _ = forest.top_titles.insert(member.title),
            }
        }
        forest
    }

    /// Places `roots` and all that descends from them, in the order of the sidebar.
    fn grow(&mut self, roots: &[usize]) {
        let (mut visible, mut hidden) = (Vec::new(), Vec::new());
        let mut newcomers = roots.to_vec();
        loop {
            for &at in newcomers.iter().rev() {
                let parent = self.placements[at].parent;
                let is_hidden = self.claims[at].is_excluded
                    || parent.is_some_and(|parent| {
                        self.placements[parent].is_hidden || self.hides_children(parent)
                    });
                (self.placements[at].is_placed, self.placements[at].is_hidden) = (true, is_hidden);
                if is_hidden { &mut hidden } else { &mut visible }.push(at);
            }
            // Of two pages that a child could mean, it means the one that readers see.
            let Some(at) = visible.pop().or_else(|| hidden.pop()) else { return };
            newcomers = self.adopt(at);
            self.placements[at].children.clone_from(&newcomers);
        }
    }

    fn hides_children(&self, at: usize) -> bool {
        self.members[at].front_matter.get("has_children").as_bool() == Some(false)
    }

    /// The titles of a page and of those above it, from the bottom.
    fn trail(&self, at: usize) -> Vec<&'a str> {
        let line = std::iter::successors(Some(at), |&at| self.placements[at].parent);
        line.map(|at| self.members[at].title).collect()
    }

    /// Gives a page the children that ask for it and have no parent yet, and returns them in order.
    fn adopt(&mut self, at: usize) -> Vec<usize> {
        let trail = self.trail(at);
        if trail.len() >= limits::NESTING {
            return Vec::new();
        }
        let (title, own_parent) = (trail[0], self.claims[at].parent.as_deref());
        let mut wishes = Vec::new();
        for ancestor in trail.iter().copied().map(Some).chain([None]) {
            wishes.extend(own_parent.map(|parent| (title, Some(parent), ancestor)));
            // A bare `parent` that names a page at the top means that page.
            if ancestor.is_some() || own_parent.is_none() || !self.top_titles.contains(title) {
                wishes.push((title, None, ancestor));
            }
        }
        // A hidden page, or one below another of its title, makes no wish ambiguous.
        let is_candidate = !self.placements[at].is_hidden && !trail[1..].contains(&title);
        let mut children = Vec::new();
        for wish in wishes {
            let Some(group) = self.groups.get_mut(&wish) else { continue };
            match group.parent {
                None => {
                    group.parent = Some(at);
                    children
                        .extend(group.members.iter().filter(|&&at| !self.placements[at].is_placed));
                }
                Some(first) if first != at && is_candidate && !self.placements[first].is_hidden => {
                    for child in std::mem::take(&mut group.members) {
                        self.report_ambiguous(child, [first, at]);
                    }
                }
                Some(_) => {}
            }
        }
        order::sort(&mut children, self.members, self.case_insensitive);
        if reverses_children(self.members[at].front_matter) {
            children.reverse();
        }
        children.iter().for_each(|&child| self.placements[child].parent = Some(at));
        children
    }

    fn entries(&self, siblings: &[usize]) -> Vec<Entry> {
        let entry = |&at: &usize| Entry {
            hidden: self.claims[at].is_excluded
                || self.placements[at].parent.is_some_and(|parent| self.hides_children(parent)),
            children: self.entries(&self.placements[at].children),
            ..Entry::new(Kind::Page(self.members[at].id))
        };
        siblings.iter().map(entry).collect()
    }
}
