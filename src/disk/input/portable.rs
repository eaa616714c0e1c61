//! What Windows makes of names and paths. A site is checked against it on every platform, because
//! the offline tree is copied from one machine to another.

/// A message that says why Windows cannot hold a file at `path`, which is separated by `/`.
pub fn objection(path: &str) -> Option<String> {
    reason(path).map(|reason| format!("Windows cannot hold `{path}`: {reason}"))
}

fn reason(path: &str) -> Option<String> {
    if let Some(byte) = path
        .bytes()
        .find(|byte| matches!(byte, 0..32 | b'<' | b'>' | b':' | b'"' | b'|' | b'?' | b'*'))
    {
        return Some(format!("a name cannot have {:?}", char::from(byte)));
    }
    path.split('/').find_map(|name| match name.as_bytes().last() {
        Some(b'.' | b' ') => Some("a name cannot end in a dot or a space".into()),
        _ => device(name).map(|device| format!("`{device}` is the name of a device")),
    })
}

/// The device that `name` stands for, whatever its extension.
fn device(name: &str) -> Option<&str> {
    let stem = name.split('.').next()?.trim_end_matches(' ');
    let (word, number) = stem.split_at_checked(3)?;
    let words: &[&str] = match number.as_bytes() {
        [] => &["aux", "con", "nul", "prn"],
        [b'1'..=b'9'] => &["com", "lpt"],
        _ => &[],
    };
    words.iter().any(|known| known.eq_ignore_ascii_case(word)).then_some(stem)
}

/// The usual spelling of a real path, if Windows gave it as `\\?\C:\…`.
///
/// Cargo and git mishandle that form. Rust's library goes back to it by itself for a long path.
pub fn without_verbatim_prefix(real: &str) -> Option<String> {
    let rest = real.strip_prefix(r"\\?\")?;
    match rest.strip_prefix(r"UNC\") {
        Some(share) => Some(format!(r"\\{share}")),
        None => (rest.as_bytes().get(1) == Some(&b':')).then(|| rest.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_objects_to_devices_and_some_characters() {
        for path in ["aux.html", "a/COM1/b.png", "Nul.tar.gz", "a:b.html", "a./b", "a /b", "why?"] {
            assert!(objection(path).is_some(), "{path}");
        }
        for path in ["auxiliary.html", "com10.html", "a.con", ".well-known/a b#.txt", "窑.html"] {
            assert_eq!(objection(path), None);
        }
    }

    #[test]
    fn drives_and_shares_lose_the_verbatim_prefix() {
        assert_eq!(without_verbatim_prefix(r"\\?\C:\a").unwrap(), r"C:\a");
        assert_eq!(without_verbatim_prefix(r"\\?\UNC\host\a").unwrap(), r"\\host\a");
        assert_eq!([r"\\?\Volume{1}\a", "/a"].map(without_verbatim_prefix), [None, None]);
    }
}
