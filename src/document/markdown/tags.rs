//! What HTML says about each tag.

/// Whether elements with this tag have no content and no end tag.
#[rustfmt::skip]
pub fn is_void(tag: &str) -> bool {
    matches!(tag,
        "area" | "base" | "br" | "col" | "embed" | "hr" | "img" | "input" | "link" | "meta"
        | "param" | "source" | "track" | "wbr")
}

/// Whether elements with this tag stand apart from the text around them.
#[rustfmt::skip]
pub fn is_block(tag: &str) -> bool {
    matches!(tag,
        "address" | "article" | "aside" | "blockquote" | "caption" | "center" | "col" | "colgroup"
        | "dd" | "details" | "dialog" | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure"
        | "footer" | "form" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "header" | "hgroup" | "hr"
        | "legend" | "li" | "main" | "menu" | "nav" | "ol" | "p" | "pre" | "section" | "summary"
        | "table" | "tbody" | "td" | "tfoot" | "th" | "thead" | "tr" | "ul")
}

/// Whether HTML has this tag, or leaves it to pages to define.
#[rustfmt::skip]
pub fn is_known(tag: &str) -> bool {
    is_void(tag) || is_block(tag) || matches!(tag,
        "a" | "abbr" | "acronym" | "audio" | "b" | "bdi" | "bdo" | "big" | "button" | "canvas"
        | "cite" | "code" | "data" | "datalist" | "del" | "dfn" | "em" | "font" | "i" | "iframe"
        | "ins" | "kbd" | "label" | "map" | "mark" | "math" | "meter" | "nobr" | "noscript"
        | "object" | "optgroup" | "option" | "output" | "picture" | "progress" | "q" | "rp" | "rt"
        | "ruby" | "s" | "samp" | "script" | "select" | "slot" | "small" | "span" | "strike"
        | "strong" | "style" | "sub" | "sup" | "svg" | "template" | "textarea" | "time" | "tt"
        | "u" | "var" | "video")
}

/// Whether the content is a program, in which `<` and `&` mean nothing to HTML.
pub fn is_script(tag: &str) -> bool {
    matches!(tag, "script" | "style")
}

/// Whether the content is something other than prose, in which no emoji or formula is looked for.
pub fn is_literal(tag: &str) -> bool {
    is_script(tag) || matches!(tag, "code" | "kbd" | "math" | "pre" | "samp" | "svg" | "textarea")
}

/// Whether a start tag `next` ends the element `open`, whose end tag is optional.
pub fn ends(next: &str, open: &str) -> bool {
    match open {
        "p" => is_block(next),
        "li" | "option" => next == open,
        "dt" | "dd" => matches!(next, "dt" | "dd"),
        "td" | "th" => matches!(next, "td" | "th" | "tr" | "tbody" | "tfoot"),
        "tr" => matches!(next, "tr" | "tbody" | "tfoot"),
        "thead" | "tbody" => matches!(next, "tbody" | "tfoot"),
        _ => false,
    }
}

/// What an HTML element holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holds {
    Html,
    /// Markdown without blocks.
    Spans,
    /// Any Markdown.
    Blocks,
}

/// What an element holds, given its `markdown` attribute and whether Markdown is the default.
#[rustfmt::skip]
pub fn holds(tag: &str, markdown: Option<&str>, by_default: bool) -> Holds {
    let natural = match tag {
        "address" | "article" | "aside" | "blockquote" | "center" | "dd" | "details" | "div"
        | "fieldset" | "figcaption" | "figure" | "footer" | "form" | "header" | "li" | "main"
        | "nav" | "section" | "td" => Holds::Blocks,
        "a" | "b" | "caption" | "dt" | "em" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "i"
        | "label" | "legend" | "p" | "small" | "span" | "strong" | "summary" | "th" => Holds::Spans,
        _ => Holds::Html,
    };
    match markdown {
        Some("block") => Holds::Blocks,
        Some("span") => Holds::Spans,
        Some("1") => natural,
        None if by_default => natural,
        _ => Holds::Html,
    }
}
