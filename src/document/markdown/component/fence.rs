//! Reads the words after a fence: a language, a title, marks on lines, and flags.

use std::ops::RangeInclusive;

/// What an info string says.
#[derive(Debug, Default, PartialEq)]
pub struct Fence {
    /// As written.
    pub language: String,
    pub title: Option<String>,
    /// Lists of lines to highlight, such as `2,4-6`.
    pub highlighted: Vec<String>,
    pub first_number: Option<usize>,
    /// The words that mean nothing here, such as `no_run`.
    pub flags: Vec<String>,
}

impl Fence {
    pub fn parse(info: &str) -> Self {
        let mut fence = Self::default();
        // Some tools write `{.python}`, `c?line_numbers=true`, `js:a.js` or `rust{2}`.
        if info.trim_start().strip_prefix('{').is_some_and(is_list) {
            return Self { highlighted: vec![info.into()], ..fence };
        }
        let info = info.trim().trim_start_matches(['{', '.', ',', ' ']);
        let end = info.find([',', ' ', '\t', '{', '}', '?', ':', '=']).unwrap_or(info.len());
        let (language, rest) = match info.split_at(end) {
            (name, rest) if name == "linenos" || rest.starts_with('=') => ("", info),
            (name, rest) if rest.starts_with(['?', ':']) => {
                (name, rest.trim_start_matches(|c| !matches!(c, ',' | ' ' | '\t' | '{')))
            }
            parts => parts,
        };
        fence.language = language.trim_end_matches('.').into();
        for word in words(rest) {
            match word.strip_prefix('{').map(|inner| inner.trim_end_matches('}')) {
                Some(list) if is_list(list) => fence.highlighted.push(list.into()),
                Some(inner) => words(inner).for_each(|word| fence.take(word)),
                None => fence.take(word.trim_end_matches('}')),
            }
        }
        fence
    }

    fn take(&mut self, word: &str) {
        let (name, written) = word.split_once('=').unwrap_or((word, ""));
        let unquoted = |quote| written.strip_circumfix(quote, quote);
        let value = unquoted('"').or_else(|| unquoted('\'')).unwrap_or(written);
        match name {
            "" => {}
            "title" => self.title = (!value.trim().is_empty()).then(|| value.trim().into()),
            "hl_lines" => self.highlighted.push(value.into()),
            "linenos" if value == "false" => {}
            "linenos" | "linenums" | "linenostart" | "showLineNumbers" => {
                let first = value.parse::<u32>().ok().map(|first| first as usize);
                self.first_number = first.or(self.first_number).or(Some(1));
            }
            _ => self.flags.push(word.into()),
        }
    }

    /// The `info` that this was read from, without the words that only trifold knows.
    pub fn without_marks(&self, info: &str) -> String {
        if self.title.is_none() && self.highlighted.is_empty() && self.first_number.is_none() {
            return info.into();
        }
        self.flags.iter().fold(self.language.clone(), |words, flag| words + "," + flag)
    }

    /// Each item of the lists of highlighted lines, with the lines that it names if it makes sense.
    pub fn ranges(&self) -> impl Iterator<Item = (&str, Option<RangeInclusive<usize>>)> {
        let is_separator = |c: char| c.is_whitespace() || "{}[],\"'".contains(c);
        let items = self.highlighted.iter().flat_map(move |list| list.split(is_separator));
        items.filter(|item| !item.is_empty()).map(|item| {
            let (first, last) = item.split_once('-').unwrap_or((item, item));
            (item, first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last))
        })
    }
}

fn is_list(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_digit() || "-, }".contains(c))
}

/// Splits at commas and spaces, but not inside quotes or brackets.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let (mut closer, mut previous) = (None, ' ');
    let is_break = move |c: char| {
        let opens_value = std::mem::replace(&mut previous, c) == '=';
        closer = match (closer, c) {
            (Some(closer), _) => Some(closer).filter(|&closer| closer != c),
            (None, '{') => Some('}'),
            (None, '(') => Some(')'),
            (None, '[') if opens_value => Some(']'),
            (None, '"' | '\'') if opens_value => Some(c),
            (None, _) => return matches!(c, ',' | ' ' | '\t'),
        };
        false
    };
    text.split(is_break).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The language, the title, the highlighted lines, the first number and the flags.
    fn read(info: &str) -> String {
        let fence = Fence::parse(info);
        let lines: Vec<_> = fence.ranges().flat_map(|(_, range)| range).flatten().collect();
        let Fence { language, title, first_number, flags, .. } = fence;
        let (title, first) = (title.unwrap_or_default(), first_number.unwrap_or(0));
        format!("{language}|{title}|{lines:?}|{first}|{}", flags.join("+"))
    }

    #[test]
    fn each_spelling_is_read() {
        for (info, expected) in [
            ("rust,ignore, panics", "rust||[]|0|ignore+panics"),
            (r#"rust,no_run title="a, b.rs" linenos"#, "rust|a, b.rs|[]|1|no_run"),
            (r#"py hl_lines="2 4-6" title='x "y"'"#, r#"py|x "y"|[2, 4, 5, 6]|0|"#),
            ("rust {2, 4-5} ignore", "rust||[2, 4, 5]|0|ignore"),
            ("rust{2,4}", "rust||[2, 4]|0|"),
            ("{1,3}", "||[1, 3]|0|"),
            ("6502", "6502||[]|0|"),
            ("title=a.txt", "|a.txt|[]|0|"),
            (r#"go {linenos=table,hl_lines=[1,"3-4"],linenostart=9}"#, "go||[1, 3, 4]|9|"),
            ("{.python}", "python||[]|0|"),
            ("c?line_numbers=true", "c||[]|0|"),
            ("rust,ignore(not, now)", "rust||[]|0|ignore(not, now)"),
            ("python,hidelines='", "python||[]|0|hidelines='"),
        ] {
            assert_eq!(read(info), expected, "{info}");
        }
    }
}
