//! A formula in plain HTML, which Liquid may filter and print into a page.
//!
//! Its text is what Jekyll gives. An attribute holds its TeX again, out of Markdown's reach, so that
//! the page can make it a formula once more.

use crate::base::escape;
use crate::document::tree::{Maths, Node};

const INLINE: &str = "data-tf-tex";
const DISPLAY: &str = "data-tf-display-tex";

pub fn write(maths: &Maths, html: &mut String) {
    let (name, left, right) =
        if maths.display { (DISPLAY, r"\[", r"\]") } else { (INLINE, r"\(", r"\)") };
    let mut tex = String::new();
    for c in escape::html(&maths.tex).chars() {
        match c {
            // The HTML may be printed into Markdown.
            '\n' | '*' | '_' | '`' | '|' => tex.push_str(&format!("&#{};", u32::from(c))),
            _ => tex.push(c),
        }
    }
    html.extend(["<span ", name, "=\"", &tex, "\">", left, &tex, right, "</span>"]);
}

/// Makes `node` a formula again if it was written for one.
pub fn restore(node: &mut Node) {
    let Node::Element(span) = node else { return };
    let Some(tex) = span.attributes.get(INLINE).or(span.attributes.get(DISPLAY)) else { return };
    let display = span.attributes.get(DISPLAY).is_some();
    *node = Node::Maths(Maths { tex: tex.into(), display, offset: span.offset });
}
