//! Makes an SVG ask for installed fonts of the kinds that a browser would give it.
//!
//! Typst ignores `serif` and `monospace`, and would set all such labels in one font, which is
//! wider or narrower than the boxes were drawn for.

/// For each kind of font: the names that ask for it, and then the families that can serve. Those
/// with the same widths as a browser's come first, and the last is built in.
const KINDS: [(&[&str], &[&str]); 2] = [
    (
        &["serif", "ui-serif", "Times", "Times-Roman", "Times New Roman"],
        &["Times New Roman", "Liberation Serif", "Tinos", "Libertinus Serif"],
    ),
    (
        &["monospace", "ui-monospace", "Courier", "Courier New"],
        &["Liberation Mono", "Cousine", "DejaVu Sans Mono"],
    ),
];

/// `svg`, with an installed family in place of each name that stands for a kind of font.
pub fn with_installed_fonts(svg: &str, is_installed: &dyn Fn(&str) -> bool) -> String {
    let families = KINDS.map(|(_, families)| {
        families.iter().copied().find(|family| is_installed(family)).unwrap_or_default()
    });
    let (mut out, mut has_root) = (String::with_capacity(svg.len() + 64), false);
    for piece in svg.split_inclusive('<') {
        let is_style = piece.starts_with("style") || piece.starts_with("![CDATA[");
        let end = piece.find('>').filter(|_| !is_style).unwrap_or(piece.len());
        let (mut markup, text) = piece.split_at(end);
        // Text that names no font is in a browser's default one.
        if !has_root && let Some(attributes) = markup.strip_prefix("svg") {
            has_root = true;
            if attributes.starts_with(char::is_whitespace) && !attributes.contains("font") {
                out.extend(["svg font-family=\"", families[0], "\""]);
                markup = attributes;
            }
        }
        let mut is_font = false;
        for part in markup.split_inclusive(['=', '{']) {
            if is_font || part.contains("font") {
                push_renamed(&mut out, part, families);
            } else {
                out.push_str(part);
            }
            is_font = part.trim_end_matches(['=', ' ']).ends_with("font-family");
        }
        out.push_str(text);
    }
    out
}

/// Appends declarations or an attribute's value, in which a list of families may stand.
fn push_renamed(out: &mut String, values: &str, families: [&str; 2]) {
    const SEPARATORS: [char; 8] = [',', ':', ';', '"', '\'', '}', '&', '!'];
    for item in values.split_inclusive(SEPARATORS) {
        let name = item.trim_end_matches(SEPARATORS).trim_end();
        // In the `font` shorthand, a size comes before the first family.
        let is_size = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
        let size = name.split_inclusive(' ').rfind(is_size);
        let start = size.and_then(|size| Some(name.rfind(size)? + size.len())).unwrap_or(0);
        let asks = |names: &[&str]| {
            names.iter().any(|known| known.eq_ignore_ascii_case(name[start..].trim()))
        };
        match KINDS.iter().position(|(names, _)| asks(names)) {
            Some(kind) => out.extend([&name[..start], families[kind], &item[name.len()..]]),
            None => out.push_str(item),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_names_of_fonts_change() {
        let rewritten = |svg| super::with_installed_fonts(svg, &|name| name.starts_with("Lib"));
        for (svg, expected) in [
            (
                r#"<text font-family="Times,serif" class="serif">font: serif;</text>"#,
                r#"<text font-family="Liberation Serif,Liberation Serif" class="serif">font: serif;</text>"#,
            ),
            (
                "<style>.a{font:bold 12px/1.2 monospace}.b>c{font-family:'Noto Serif',sans-serif}</style>",
                "<style>.a{font:bold 12px/1.2 Liberation Mono}.b>c{font-family:'Noto Serif',sans-serif}</style>",
            ),
            (
                r#"<g style="fill:red;font-family:&quot;Courier New&quot;"/>"#,
                r#"<g style="fill:red;font-family:&quot;Liberation Mono&quot;"/>"#,
            ),
            (
                "<svg id='a'><svg id='b'/></svg>",
                "<svg font-family=\"Liberation Serif\" id='a'><svg id='b'/></svg>",
            ),
        ] {
            assert_eq!(rewritten(svg), expected);
        }
    }
}
