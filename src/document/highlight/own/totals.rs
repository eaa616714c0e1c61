//! Adds up the sizes of things that are made of other things, as variables and contexts are.

use std::hash::Hash;

use foldhash::HashMap;

use crate::base::limits;

/// The sizes that have been added up so far.
pub struct Totals<'a, T> {
    /// A thing's own size, and what else it is made of.
    parts: &'a dyn Fn(T) -> (usize, Vec<T>),
    /// `None` also while a thing is being added up, so that a circle ends.
    known: HashMap<T, Option<usize>>,
    depth: usize,
}

impl<'a, T: Copy + Eq + Hash> Totals<'a, T> {
    pub fn new(parts: &'a dyn Fn(T) -> (usize, Vec<T>)) -> Self {
        Self { parts, known: HashMap::default(), depth: 0 }
    }

    /// `None` if the thing is part of itself, nests too deep or is too large.
    pub fn of(&mut self, thing: T) -> Option<usize> {
        if let Some(&total) = self.known.get(&thing) {
            return total;
        }
        if self.depth == limits::NESTING {
            return None;
        }
        self.known.insert(thing, None);
        self.depth += 1;
        let (own, parts) = (self.parts)(thing);
        let total = parts.into_iter().try_fold(own, |sum, part| Some(sum + self.of(part)?));
        let total = total.filter(|&total| total <= limits::GRAMMAR_PART);
        self.depth -= 1;
        self.known.insert(thing, total);
        total
    }
}
