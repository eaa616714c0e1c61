//! Finds which line of an old text each line of its rewriting came from.
//!
//! A hook or a preprocessor hands back only text, and a fault in that must still name the author's
//! line. The time is linear in the text.

use std::ops::Range;

use foldhash::HashMap;

/// How far ahead a changed line's old form is looked for.
const REACH: usize = 64;

/// Lines that share fewer bytes than this at their ends are not alike.
const ALIKE: usize = 4;

/// For each of the `new` lines, the index of the `old` one that it is, was, or was put in before.
pub fn origins(old: &[&str], new: &[&str]) -> Vec<usize> {
    // A line that the old text has only once is known wherever it has moved to.
    let mut places = HashMap::<&str, Option<usize>>::default();
    for (index, line) in old.iter().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        places.entry(line).and_modify(|place| *place = None).or_insert(Some(index));
    }
    let known = |line: &&str| places.get(line).copied().flatten();

    let mut origins = Vec::with_capacity(new.len());
    while let Some(rest @ [first, ..]) = new.get(origins.len()..) {
        if let Some(index) = known(first) {
            origins.push(index);
            continue;
        }
        let length = rest.iter().position(|line| known(line).is_some()).unwrap_or(rest.len());
        let start = origins.last().map_or(0, |last| last + 1);
        let end = rest.get(length).and_then(known).filter(|&end| end >= start);
        pair(old, start..end.unwrap_or(old.len()), &rest[..length], &mut origins);
    }
    origins
}

/// Gives each of a run of `new` lines one of the old lines in `gap`, in order.
fn pair(old: &[&str], mut gap: Range<usize>, new: &[&str], origins: &mut Vec<usize>) {
    for (done, line) in new.iter().enumerate() {
        let scores = gap.clone().take(REACH).map(|index| (likeness(old[index], line), index));
        let best = scores.filter(|&(score, _)| score >= ALIKE).min_by_key(|&(score, _)| !score);
        let is_replacement =
            new.len() - done <= gap.len() || !gap.is_empty() && old[gap.start] == *line;
        match best.map(|(_, index)| index).or(is_replacement.then_some(gap.start)) {
            Some(index) => {
                origins.push(index);
                gap.start = index + 1;
            }
            // What is left over when the gap is used up grew out of its last line.
            None => origins.push(gap.start.min(gap.end.saturating_sub(1))),
        }
    }
}

/// How many bytes two lines share at their starts and at their ends.
fn likeness(old: &str, new: &str) -> usize {
    let (old, new) = (old.trim().as_bytes(), new.trim().as_bytes());
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
    start + ends.take_while(|(a, b)| a == b).count()
}

#[cfg(test)]
mod tests {
    fn origins(old: &str, new: &str) -> Vec<usize> {
        super::origins(&Vec::from_iter(old.split('|')), &Vec::from_iter(new.split('|')))
    }

    #[test]
    fn lines_are_followed_through_insertions_removals_and_moves() {
        assert_eq!(origins("a||b||c", "new||a||c||b"), [0, 0, 0, 1, 4, 4, 2]);
    }

    #[test]
    fn a_changed_line_is_found_behind_new_ones() {
        let (old, new) = ("# T||See VERSION [x](y)", "# T||A banner.||See 1.2 [x](y)");
        assert_eq!(origins(old, new), [0, 1, 2, 2, 2]);
        assert_eq!(origins("a|MARK|b", "a|1|2|3|b"), [0, 1, 1, 1, 2]);
    }

    #[test]
    fn every_origin_is_a_line_of_the_old_text() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = || {
            Vec::from_iter(
                (0..random.usize(1..8)).map(|_| ["", "a", "b", "long one"][random.usize(..4)]),
            )
        };
        for _ in 0..2000 {
            let (old, new) = (text(), text());
            let origins = super::origins(&old, &new);
            assert!(origins.len() == new.len() && origins.iter().all(|&index| index < old.len()));
        }
    }

    #[test]
    fn repeated_lines_keep_their_order() {
        assert_eq!(origins("[x](y)||[x](y)", "new|[x](y)||[x](y)"), [0, 0, 1, 2]);
    }
}
