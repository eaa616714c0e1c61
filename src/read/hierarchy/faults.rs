//! Finds a place for the pages whose parents give them none, and says what is wrong with each.

use super::Forest;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;

/// How many unknown parents get a suggestion. Each costs a look at every title.
const SUGGESTIONS: usize = 200;

impl Forest<'_> {
    /// Makes roots of the pages that found no parent, and returns them.
    pub(super) fn rescue(&mut self) -> Vec<usize> {
        let mut waiting = self.by_title.clone();
        let mut is_seen = vec![false; self.members.len()];
        let mut strays = Vec::new();
        for start in 0..self.members.len() {
            // Only the top of a detached branch is at fault, so climb as far as it goes.
            let mut line = Vec::new();
            let mut next = Some(start).filter(|&at| !self.placements[at].is_placed);
            while let Some(at) = next.filter(|&at| !is_seen[at]) {
                is_seen[at] = true;
                line.push(at);
                next = waiting.get_mut(self.parent_title(at)).and_then(|holders| {
                    while holders.pop_if(|holder| self.placements[*holder].is_placed).is_some() {}
                    holders.last().copied()
                });
            }
            let mut is_cycle = next.is_some();
            for &at in line.iter().rev() {
                if !self.placements[at].is_placed {
                    let may_suggest = strays.len() < SUGGESTIONS;
                    self.report(
                        at,
                        self.why_unplaced(at, std::mem::take(&mut is_cycle), may_suggest),
                    );
                    self.grow(&[at]);
                    strays.push(at);
                }
            }
        }
        strays
    }

    pub(super) fn report_ambiguous(&mut self, child: usize, parents: [usize; 2]) {
        let title = self.parent_title(child);
        let [first, second] = parents.map(|at| &self.members[at].manuscript.path);
        let message =
            format!("the parent `{title}` is ambiguous: it could be `{first}` or `{second}`");
        let hint = "add `grand_parent` or `ancestor`, or change one of the two titles";
        self.report(child, Diagnostic::error(message).hint(hint));
    }

    fn report(&mut self, at: usize, fault: Diagnostic) {
        if !self.claims[at].is_excluded {
            self.faults.push(fault.at(self.members[at].manuscript.locate("parent")));
        }
    }

    fn parent_title(&self, at: usize) -> &str {
        self.claims[at].parent.as_deref().unwrap_or_default()
    }

    fn why_unplaced(&self, at: usize, is_cycle: bool, may_suggest: bool) -> Diagnostic {
        let title = self.parent_title(at);
        let Some(holders) = self.by_title.get(title).filter(|holders| **holders != [at]) else {
            let known = if may_suggest { self.members } else { &[] };
            let others = known.iter().map(|member| member.title).filter(|other| *other != title);
            let message = format!("unknown parent: no other page is titled `{title}`");
            let hint = "`parent` must repeat another page's `title` exactly";
            return Diagnostic::error(message).hint(hint).suggest(title, others);
        };
        if is_cycle {
            Diagnostic::error(format!("the parent `{title}` is part of a cycle of parents"))
                .hint("remove `parent` from the page that should be at the top")
        } else if self.trail(holders[0]).len() >= limits::NESTING {
            Diagnostic::error(format!("pages nest more than {} deep", limits::NESTING))
                .hint("give this page a parent nearer to the top")
        } else {
            self.misplaced_parent(at, holders)
        }
    }

    /// The pages in `holders` have the parent's title, but none stands where the child says.
    fn misplaced_parent(&self, at: usize, holders: &[usize]) -> Diagnostic {
        let claim = &self.claims[at];
        let above: Vec<_> = claim.grand_parent.iter().chain(&claim.ancestor).cloned().collect();
        let (title, above) = (self.parent_title(at), above.join("` and `"));
        let message = format!("no page titled `{title}` stands under `{above}`");
        let hint = match self.parent_title(holders[0]) {
            "" => "there is one at the top level: remove `grand_parent` or `ancestor`".into(),
            actual => {
                format!("there is one under `{actual}`: correct `grand_parent` or `ancestor`")
            }
        };
        // With only one page of that title, the parent is neither unknown nor ambiguous.
        let fault = if holders.len() == 1 { Diagnostic::warning } else { Diagnostic::error };
        fault(message).hint(hint)
    }
}
