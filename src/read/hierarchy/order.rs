//! Puts siblings in the order that `nav_order` and their titles ask for.

use super::Member;

/// What a page is sorted by.
struct Key {
    run: Run,
    /// Also for a number in quotes.
    number: Option<f64>,
    text: String,
    at: usize,
}

/// The parts of a list of siblings, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Run {
    NumericOrder,
    TextOrder,
    NumericTitle,
    TextTitle,
}

/// Sorts positions in `members`. Ties keep the order of `members`.
pub fn sort(siblings: &mut [usize], members: &[Member], case_insensitive: bool) {
    let key = |&at: &usize| {
        let Member { title, front_matter, .. } = members[at];
        let order = front_matter.get("nav_order");
        let (run, text) = match order.to_text() {
            Some(text) if order.as_number().is_some() => (Run::NumericOrder, text),
            Some(text) => (Run::TextOrder, text),
            None if front_matter.get("title").as_number().is_some() => {
                (Run::NumericTitle, title.into())
            }
            None => (Run::TextTitle, title.into()),
        };
        let is_numeric = matches!(run, Run::NumericOrder | Run::NumericTitle) || !case_insensitive;
        let number =
            text.trim().parse().ok().filter(|number: &f64| is_numeric && number.is_finite());
        Key { run, number, text: if case_insensitive { text.to_lowercase() } else { text }, at }
    };
    let mut keys: Vec<_> = siblings.iter().map(key).collect();
    keys.sort_by(|a, b| (a.run, &a.text, a.at).cmp(&(b.run, &b.text, b.at)));

    // Two numbers compare as numbers, but a number and a word as text. That is no total order, so
    // the numbers are sorted again among the places that they have taken.
    let mut numbers: Vec<_> =
        keys.iter().filter_map(|key| Some((key.run, key.number?, key.at))).collect();
    numbers.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
    let mut numbers = numbers.into_iter().map(|(_, _, at)| at);
    for (sibling, key) in siblings.iter_mut().zip(&keys) {
        *sibling = key.number.and_then(|_| numbers.next()).unwrap_or(key.at);
    }
}
