//! Makes the ids of pieces plain and unique.
//!
//! Each id in a page becomes `<id of its piece>-<id>`. So a piece's id must differ from those of
//! the other pieces, and from all that their pages' ids become.

use foldhash::{HashMap, HashMapExt};

use super::piece::Piece;
use crate::site::Site;

/// The ids of the book's own sections.
const RESERVED: [&str; 2] = ["title-page", "contents"];

/// What a divider's id is followed by on its heading.
const HEADING: &str = "title";

/// Rewrites each piece's id, changing as little as it can.
pub fn settle(pieces: &mut [Piece], site: &Site) {
    // An id can only run into a shorter one, so those go first.
    let mut order: Vec<_> = pieces.iter_mut().map(|piece| (plain(&piece.id), piece)).collect();
    order.sort_by_key(|(id, _)| id.len());

    let divider = [HEADING.to_owned()];
    let mut taken: HashMap<String, &[String]> = HashMap::with_capacity(order.len());
    taken.extend(RESERVED.map(|id| (id.to_owned(), &[][..])));
    let mut repeats: HashMap<String, usize> = HashMap::new();
    for (wanted, piece) in order {
        piece.id.clone_from(&wanted);
        while clashes(&piece.id, &taken) {
            let count = repeats.entry(wanted.clone()).or_insert(1);
            *count += 1;
            piece.id = format!("{wanted}_{count}");
        }
        let inside = piece.placed().map_or(&divider[..], |placed| &site.facts(placed.page).ids);
        taken.insert(piece.id.clone(), inside);
    }
}

/// The id of a divider's heading.
pub fn heading(piece: &Piece) -> String {
    format!("{}-{HEADING}", piece.id)
}

/// Keeps letters, digits and `_`, with a dash for each stretch of anything else. Diagrams put
/// ids into CSS selectors unescaped.
fn plain(id: &str) -> String {
    let words = id.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// Whether `id`, or one that starts with it, may be in the book already. `taken` has the sorted
/// ids inside each piece.
fn clashes(id: &str, taken: &HashMap<String, &[String]>) -> bool {
    let clashes_inside = |(dash, _)| {
        let rest = &id[dash + 1..];
        let Some(inside) = taken.get(&id[..dash]) else { return false };
        inside[inside.partition_point(|other| other.as_str() < rest)..]
            .iter()
            .map_while(|other| other.strip_prefix(rest))
            .any(|tail| tail.is_empty() || tail.starts_with('-'))
    };
    taken.contains_key(id) || id.match_indices('-').any(clashes_inside)
}
