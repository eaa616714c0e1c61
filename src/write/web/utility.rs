//! Styles for the spacing and display classes that authors put on content, such as `mt-md-4`.
//!
//! There are a thousand of them, which would outweigh the rest of the theme. So a page carries
//! the rules for just those that it uses.

use std::collections::BTreeSet;
use std::fmt::Write;

/// The optional middle of a name, and the width from which the class then applies.
const WIDTHS: [(&str, &str); 5] = [
    ("xs-", "20rem"),
    ("sm-", "31.25rem"),
    ("md-", "50rem"),
    ("lg-", "66.5rem"),
    ("xl-", "87.5rem"),
];

/// What may follow `m` or `p`, the more particular after the more general.
const SIDES: [(&str, &str); 7] = [
    ("", ""),
    ("x", "-inline"),
    ("y", "-block"),
    ("t", "-top"),
    ("r", "-right"),
    ("b", "-bottom"),
    ("l", "-left"),
];

/// The lengths that the numbers 0 to 10 stand for.
const SPACES: [&str; 11] = [
    "0", ".25rem", ".5rem", ".75rem", "1rem", "1.5rem", "2rem", "2.5rem", "3rem", "3.5rem", "4rem",
];

const DISPLAYS: [&str; 5] = ["block", "flex", "inline", "inline-block", "none"];

/// The rule for one class. Of two that apply, the greater wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rule<'a> {
    /// A position in [`WIDTHS`].
    width: Option<usize>,
    /// A position in [`SIDES`].
    side: usize,
    class: &'a str,
    property: &'static str,
    value: &'a str,
}

impl<'a> Rule<'a> {
    fn of(class: &'a str) -> Option<Self> {
        let property = match class.as_bytes().first()? {
            b'm' => "margin",
            b'p' => "padding",
            b'd' => "display",
            _ => return None,
        };
        let (side, rest) = class[1..].split_once('-')?;
        let side = SIDES.iter().position(|&(letter, _)| letter == side)?;
        let width = WIDTHS.iter().position(|(name, _)| rest.starts_with(name));
        let size = &rest[width.map_or(0, |width| WIDTHS[width].0.len())..];
        let value = match property {
            "display" => (side == 0 && DISPLAYS.contains(&size)).then_some(size)?,
            "margin" if size == "auto" => size,
            _ if size.starts_with('+') => return None,
            _ => SPACES.get(size.parse::<usize>().ok()?)?,
        };
        Some(Self { width, side, class, property, value })
    }
}

/// The classes in a piece of the frame around pages, which is not parsed.
pub fn classes_in(html: &str) -> impl Iterator<Item = &str> {
    let values = html.split("class=\"").skip(1).filter_map(|rest| rest.split('"').next());
    values.flat_map(str::split_ascii_whitespace).filter(|class| Rule::of(class).is_some())
}

/// The rules for those of `classes` that set spacing or display.
pub fn utility_css<'a>(classes: impl Iterator<Item = &'a str>) -> String {
    let rules: BTreeSet<_> = classes.filter_map(Rule::of).collect();
    let mut css = String::new();
    for Rule { width, side, class, property, value } in rules {
        let rule = format!(".{class}{{{property}{}:{value}!important}}", SIDES[side].1);
        _ = match width {
            Some(width) => write!(css, "@media(min-width:{}){{{rule}}}", WIDTHS[width].1),
            None => write!(css, "{rule}"),
        };
    }
    css
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrower_rules_come_later() {
        assert_eq!(
            utility_css(classes_in(r#"<p class="d-md-block mb-0 m-4"><i class="m-4 mx-auto">"#)),
            ".m-4{margin:1rem!important}.mx-auto{margin-inline:auto!important}\
             .mb-0{margin-bottom:0!important}\
             @media(min-width:50rem){.d-md-block{display:block!important}}"
        );
    }

    #[test]
    fn other_classes_get_no_rule() {
        let html = r#"<p class="m-11 m-+1 p-auto dx-none d-grid m- m é-1 main-content">"#;
        assert_eq!(utility_css(classes_in(html)), "");
    }
}
