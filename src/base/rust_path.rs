//! Reads the paths by which a doc comment links to items, such as `fn@kiln::fire` or `Vec<T>`.

/// What may stand before an `@` to say which kind of item a path means.
#[rustfmt::skip]
const DISAMBIGUATORS: [&str; 22] = [
    "const", "constant", "derive", "enum", "field", "fn", "function", "macro", "method", "mod",
    "module", "prim", "primitive", "static", "struct", "trait", "tyalias", "type", "typealias",
    "union", "value", "variant",
];

/// What may follow a path to say the same.
const SUFFIXES: [&str; 5] = ["!()", "![]", "!{}", "()", "!"];

/// Whether a link's target or label is a path, and is marked in a way that no file's name is.
pub fn is_certain(typed: &str) -> bool {
    let path = without_fragment(typed);
    let is_marked = path.contains(['`', '@', '<', '!', '(']) || path.contains("::");
    is_marked && is_path(typed.trim_matches('`'))
}

/// Whether it is one name that is spelt as types are. It could still be that of a page.
pub fn is_like_type(typed: &str) -> bool {
    let name = without_fragment(typed);
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) && is_name(name)
}

/// A path without the `struct@` or such that it starts with.
pub fn without_disambiguator(path: &str) -> &str {
    path.split_once('@').filter(|(kind, _)| DISAMBIGUATORS.contains(kind)).map_or(path, |(_, p)| p)
}

/// The names in a path, without its disambiguator, generics and fragment.
pub fn segments(path: &str) -> Vec<String> {
    let plain = plain(path).unwrap_or_default();
    let names = plain.split("::").filter(|name| !name.is_empty());
    names.map(String::from).collect()
}

fn is_path(typed: &str) -> bool {
    let are_names = |plain: String| plain.trim_start_matches("::").split("::").all(is_name);
    !typed.contains(char::is_control) && plain(typed).is_some_and(are_names)
}

/// Only the names and their separators, if the angle brackets pair up.
fn plain(path: &str) -> Option<String> {
    let path = without_disambiguator(without_fragment(path));
    let path = SUFFIXES.iter().find_map(|suffix| path.strip_suffix(suffix)).unwrap_or(path);
    let (mut plain, mut depth) = (String::new(), 0_usize);
    for c in path.replace("::<", "<").chars() {
        match c {
            '<' => depth += 1,
            '>' => depth = depth.checked_sub(1)?,
            _ if depth == 0 => plain.push(c),
            _ => {}
        }
    }
    (depth == 0).then_some(plain)
}

fn without_fragment(path: &str) -> &str {
    path.split_once('#').map_or(path, |(path, _)| path)
}

fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_told_from_other_code_and_from_files() {
        let paths =
            "`Vec` a::b() fn@a m! m![] m!() Map<K,Vec<V>>::new Vec::<T>::new ::std::vec a::b#c";
        paths.split(' ').for_each(|path| assert!(is_certain(path), "{path}"));
        for other in "|Vec|`--force`|`a + b`|`a.rs`|me@a|a:b|Vec<|f(x)|`#[a]`|`1`|a#b::c".split('|')
        {
            assert!(!is_certain(other), "{other}");
        }
        assert_eq!(
            ["Kiln", "LICENSE", "kiln", "A.md"].map(is_like_type),
            [true, false, false, false]
        );
    }

    #[test]
    fn generics_may_hold_paths_of_their_own() {
        assert_eq!(segments("fn@a::B<c::D>::e()#f"), ["a", "B", "e"]);
    }
}
