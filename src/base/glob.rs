//! Matches paths against the patterns that settings use.

/// Whether `path` matches `pattern`, in which `*` and `?` stop at a slash and `**` does not.
///
/// Takes time in proportion to the product of the two lengths, whatever the pattern.
pub fn matches(pattern: &str, path: &str) -> bool {
    if !pattern.contains(['*', '?']) {
        return pattern == path;
    }
    let path: Vec<char> = path.chars().collect();
    // `reached[n]`: the pattern so far matches the first `n` characters.
    let mut reached = vec![false; path.len() + 1];
    reached[0] = true;
    let mut symbols = pattern.chars().peekable();
    while let Some(symbol) = symbols.next() {
        if symbol == '*' {
            let deep = symbols.next_if_eq(&'*').is_some();
            let whole_folders = deep && symbols.next_if_eq(&'/').is_some();
            let mut open = reached[0];
            for (at, &c) in path.iter().enumerate() {
                open &= deep || c != '/';
                let started_here = reached[at + 1];
                reached[at + 1] |= open && (!whole_folders || c == '/');
                open |= started_here;
            }
        } else {
            for (at, &c) in path.iter().enumerate().rev() {
                reached[at + 1] = reached[at] && (c == symbol || symbol == '?' && c != '/');
            }
            reached[0] = false;
        }
    }
    reached[path.len()]
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn stars_know_about_folders() {
        assert!(matches("*.log", "a.log") && !matches("*.log", "d/a.log"));
        assert!(matches("**/*.log", "a.log") && matches("**/*.log", "d/e/a.log"));
        assert!(matches("d/**", "d/e/a") && !matches("d/**", "e/d/a"));
        assert!(matches("a?c", "aéc") && !matches("a?c", "a/c"));
        assert!(!matches("**/b", "ab"));
    }
}
