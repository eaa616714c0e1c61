//! Moves a byte offset onto the edge of a character. `str` can do this itself from Rust 1.91 on.

/// The last boundary in `text` at or before `offset`.
pub fn floor(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

/// The first boundary in `text` at or after `offset`, or else its end.
pub fn ceil(text: &str, offset: usize) -> usize {
    (offset..text.len()).find(|&at| text.is_char_boundary(at)).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_move_to_the_nearest_edge() {
        let edges = [0, 1, 2, 4, 9].map(|offset| (floor("a窑", offset), ceil("a窑", offset)));
        assert_eq!(edges, [(0, 0), (1, 1), (1, 4), (4, 4), (4, 4)]);
    }
}
