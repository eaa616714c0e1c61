//! Reads the options of `highlight` and `figure`, which are words and `key="value"` pairs rather
//! than Liquid expressions.

/// One option, without its quotes.
pub struct TagOption<'a> {
    /// Empty for a value that stands alone.
    pub key: &'a str,
    pub value: &'a str,
    pub is_quoted: bool,
}

/// The options in a tag's markup. A key ends in `=` or `:`, and a value may hold `{{ }}`.
pub fn options(mut markup: &str) -> impl Iterator<Item = TagOption<'_>> {
    std::iter::from_fn(move || {
        markup = markup.trim_start_matches(|c: char| c.is_whitespace() || ",|".contains(c));
        let after_name = markup.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let (key, rest) = match after_name.strip_prefix(['=', ':']) {
            _ if markup.is_empty() => return None,
            Some(rest) => (&markup[..markup.len() - after_name.len()], rest.trim_ascii_start()),
            None => ("", markup),
        };
        let quote = rest.chars().next().filter(|c| matches!(c, '"' | '\''));
        let rest = &rest[usize::from(quote.is_some())..];
        let ends = |c: char| quote.map_or(c.is_ascii_whitespace(), |quote| c == quote);
        let (value, rest) = split_outside_braces(rest, ends);
        markup = rest.get(1..).unwrap_or_default();
        Some(TagOption { key, value, is_quoted: quote.is_some() })
    })
}

/// Splits `text` before the first character that `ends` it and is not inside an output.
pub fn split_outside_braces(text: &str, ends: impl Fn(char) -> bool) -> (&str, &str) {
    let mut braces = 0_usize;
    let end = text.find(|c: char| {
        braces = (braces + usize::from(c == '{')).saturating_sub(usize::from(c == '}'));
        braces == 0 && ends(c)
    });
    text.split_at(end.unwrap_or(text.len()))
}

/// The words that ask a fence for what these options of `highlight` ask for.
pub fn marks(markup: &str) -> String {
    let word = |option: TagOption| match (option.key, option.value) {
        ("", "linenos") | ("linenos", _) => Some("linenos".into()),
        ("mark_lines" | "hl_lines", lines) => {
            let lines = lines.replace(|c: char| !c.is_ascii_digit() && c != '-', " ");
            Some(format!("hl_lines=\"{}\"", lines.trim_ascii()))
        }
        _ => None,
    };
    options(markup).filter_map(word).collect::<Vec<String>>().join(" ")
}
