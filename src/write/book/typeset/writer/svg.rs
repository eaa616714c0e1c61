//! Turns the text of an SVG into one that Typst shows as a browser would.

use data_url::DataUrl;

use super::raster::Raster;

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

/// The `<svg>` element that `html` starts with, as a file of its own.
pub fn standing_alone(html: &str) -> Option<String> {
    const NAMESPACES: [(&str, &str); 2] = [
        ("xmlns=", "\"http://www.w3.org/2000/svg\""),
        ("xmlns:xlink=", "\"http://www.w3.org/1999/xlink\""),
    ];

    let rest = html.strip_prefix("<svg")?;
    let mut depth = 1;
    let is_end = |&(at, _): &(usize, &str)| {
        let (before, after) = (&rest[..at], &rest[at + "svg".len()..]);
        if after.starts_with(|c: char| c == '>' || c.is_whitespace()) {
            depth += i32::from(before.ends_with('<')) - i32::from(before.ends_with("</"));
        }
        depth == 0
    };
    let inside = rest[..rest.match_indices("svg").find(is_end)?.0].strip_suffix("</")?;
    let start_tag = inside.split('>').next()?;
    let missing = NAMESPACES.into_iter().filter(|(name, _)| !start_tag.contains(name));
    let missing: String = missing.flat_map(|(name, value)| [" ", name, value]).collect();
    Some(format!("<svg{missing}{inside}</svg>"))
}

/// The bytes that a URL holds, if it is a `data:` URL. One that is damaged holds none.
pub fn data(url: &str) -> Option<Vec<u8>> {
    let decoded = DataUrl::process(url).ok()?.decode_to_vec();
    Some(decoded.map(|(bytes, _)| bytes).unwrap_or_default())
}

/// Refuses an SVG with a damaged or huge image inside, which would stop the whole PDF.
pub fn check_embedded_images(svg: &[u8]) -> Result<(), String> {
    let text = String::from_utf8_lossy(svg);
    for value in text.split(['"', '\'']).filter(|value| value.contains("data:")) {
        // Editors wrap these lines, and write each line ending as an entity.
        let url = value.replace("&#10;", "").replace("&#xA;", "").replace("&#13;", "");
        if let Some(bytes) = data(&url).filter(|bytes| Raster::detect(bytes)) {
            Raster::new(bytes).map_err(|reason| format!("it holds an image, and {reason}"))?;
        }
    }
    Ok(())
}

/// `svg`, with an installed family in place of each name that stands for a kind of font.
///
/// Typst ignores `serif` and `monospace`, and would set all such labels in one font, which is
/// wider or narrower than the boxes were drawn for.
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
            if attributes.starts_with(char::is_whitespace) && !piece.contains("font") {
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

/// Takes `text` as a file and as the content of a drawing. Panics if an SVG that Typst can read
/// becomes one that it cannot, or one of another size.
#[cfg(any(test, fuzzing))]
pub fn exercise(text: &str) {
    let size = |svg: &str| {
        let image =
            typst::visualize::SvgImage::new(typst::foundations::Bytes::from_string(svg.to_owned()));
        image.ok().map(|image| (image.width(), image.height()))
    };
    let drawing = standing_alone(&format!("<svg {text}</svg> <svg></svg>"));
    for svg in drawing.as_deref().into_iter().chain([text]) {
        if check_embedded_images(svg.as_bytes()).is_ok()
            && let Some(before) = size(svg)
        {
            let renamed = with_installed_fonts(svg, &|_| true);
            assert_eq!(size(&renamed), Some(before), "{renamed}");
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_drawing_ends_at_its_own_end_tag_and_declares_its_names() {
        let html = "<svg class='svg'><svg xmlns='a'><svg:g/></svg></svg> and <svg></svg>";
        let drawing = super::standing_alone(html).unwrap();
        assert!(drawing.starts_with("<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink="));
        assert!(drawing.ends_with(" class='svg'><svg xmlns='a'><svg:g/></svg></svg>"), "{drawing}");
    }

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
            ("<svg id='>' font-family='a'/>", "<svg id='>' font-family='a'/>"),
            (
                "<svg id='a'><svg id='b'/></svg>",
                "<svg font-family=\"Liberation Serif\" id='a'><svg id='b'/></svg>",
            ),
        ] {
            assert_eq!(rewritten(svg), expected);
        }
    }
}
