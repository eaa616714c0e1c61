//! Finds the contexts of a grammar that syntect would never get out of.

use syntect::parsing::syntax_definition::{
    Context, ContextReference, MatchOperation, MatchPattern, Pattern,
};
use syntect::parsing::{Region, SyntaxDefinition};

use super::totals::Totals;
use crate::base::limits;

/// Lines of code on whose first character each context is tried. No test could cover all code, but
/// a rule that matches without reading is nearly always a fallback, which one of these sets off.
const PROBES: [&str; 4] = ["\n", " \n", "a\n", "§\n"];

/// A grammar's position among all, and the name of one of its contexts.
type Place<'g> = (usize, &'g str);

/// The position of the first grammar that has such a context, and what is wrong with it.
pub fn find(all: &[SyntaxDefinition]) -> Option<(usize, String)> {
    let grammars = Grammars(all);
    let mut places: Vec<Place> = Vec::new();
    for (index, grammar) in all.iter().enumerate() {
        places.extend(grammar.contexts.keys().map(|name| (index, name.as_str())));
    }
    // The names that syntect makes up would mean nothing to the author.
    places.sort_unstable_by_key(|&(index, name)| (name.starts_with(['#', '_']), index, name));

    let parts = |place| (1, grammars.included(place).collect());
    let mut includes = Totals::new(&parts);
    if let Some(&(index, name)) = places.iter().find(|&&place| includes.of(place).is_none()) {
        return Some((index, format!("the context `{name}` includes itself, or too many others")));
    }
    let spins = |place| PROBES.iter().any(|line| grammars.spins(place, line));
    let (index, name) = places.into_iter().find(|&place| spins(place))?;
    Some((index, format!("from the context `{name}`, `set` goes round without reading any code")))
}

struct Grammars<'g>(&'g [SyntaxDefinition]);

impl<'g> Grammars<'g> {
    fn context(&self, (index, name): Place) -> Option<&'g Context> {
        self.0[index].contexts.get(name)
    }

    fn patterns(&self, place: Place) -> &'g [Pattern] {
        self.context(place).map_or(&[], |context| &context.patterns)
    }

    /// Where a reference in the grammar at `index` leads.
    fn follow(&self, index: usize, reference: &'g ContextReference) -> Option<Place<'g>> {
        let (index, name) = match reference {
            // Other crates can match these two only in this form.
            ContextReference::Named { 0: name, .. } | ContextReference::Inline { 0: name, .. } => {
                (index, Some(name).filter(|name| *name != "$top_level_main"))
            }
            ContextReference::ByScope { scope, sub_context, .. } => {
                (self.0.iter().rposition(|other| other.scope == *scope)?, sub_context.as_ref())
            }
            ContextReference::File { name, sub_context, .. } => {
                (self.0.iter().rposition(|other| other.name == *name)?, sub_context.as_ref())
            }
            _ => return None,
        };
        Some((index, name.map_or("main", String::as_str)))
    }

    fn included(&self, place: Place<'g>) -> impl Iterator<Item = Place<'g>> {
        self.patterns(place).iter().filter_map(move |pattern| match pattern {
            Pattern::Include(reference) => self.follow(place.0, reference),
            Pattern::Match(_) => None,
        })
    }

    /// The first rule of a context that matches at the start of `line`, the position of its
    /// grammar, and the length of its match.
    fn first_match(
        &self,
        place: Place<'g>,
        line: &str,
    ) -> Option<(&'g MatchPattern, usize, usize)> {
        self.patterns(place).iter().find_map(|pattern| match pattern {
            Pattern::Include(reference) => self.first_match(self.follow(place.0, reference)?, line),
            Pattern::Match(rule) => {
                let mut region = Region::new();
                let is_found =
                    !rule.has_captures && rule.regex.search(line, 0, line.len(), Some(&mut region));
                let (start, end) = is_found.then(|| region.pos(0))??;
                (start == 0).then_some((rule, place.0, end))
            }
        })
    }

    /// Whether `start` keeps handing `line` on unread. syntect itself ends a circle of `push`.
    fn spins(&self, start: Place<'g>, line: &str) -> bool {
        let mut stack = vec![start];
        (0..limits::NESTING).all(|_| {
            let Some(place) = stack.pop() else { return false };
            let has_prototype = self.context(place).is_some_and(|own| own.meta_include_prototype);
            let first = has_prototype.then(|| self.first_match((place.0, "prototype"), line));
            let Some((rule, index, 0)) = first.flatten().or_else(|| self.first_match(place, line))
            else {
                return false;
            };
            if let MatchOperation::Set(next) = &rule.operation {
                stack.extend(next.iter().filter_map(|reference| self.follow(index, reference)));
            }
            matches!(rule.operation, MatchOperation::Set(_) | MatchOperation::Pop)
        })
    }
}
