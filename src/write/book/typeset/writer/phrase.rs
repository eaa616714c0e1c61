//! Writes the elements that stay on the line: emphasis, code, ruby, changes of direction.

use super::Writer;
use super::element::{address, direction, only_child};
use crate::base::url;
use crate::document::tree::{Element, Node};
use crate::write::book::typeset::tags::Role;

/// Unicode's marks around text whose direction neither follows nor affects that of its line.
const LEFT_TO_RIGHT: char = '\u{2066}';
const RIGHT_TO_LEFT: char = '\u{2067}';
const BY_FIRST_LETTER: char = '\u{2068}';
const END_OF_ISOLATE: char = '\u{2069}';

impl Writer<'_> {
    pub(super) fn phrase(&mut self, element: &Element) {
        let content = |writer: &mut Self| writer.directed(element);
        match &*element.tag {
            "a" => match element.attributes.get("href") {
                Some(href) => self.link(href, element.offset, &element.text(), content),
                None => content(self),
            },
            "em" | "i" | "cite" | "dfn" | "var" => self.inline("emph(", content),
            "strong" | "b" => self.inline("strong(", content),
            "code" | "tt" | "samp" if !self.is_verbatim => self.code(element),
            "kbd" => self.inline("key(", content),
            "del" | "s" | "strike" => self.inline("strike(", content),
            "ins" | "u" => self.inline("underline(", content),
            "mark" => self.inline("highlight(", content),
            "small" => self.inline("small(", content),
            "sub" => self.inline("sub(", content),
            "sup" if only_child(element).is_some_and(|link| self.note(link)) => {}
            "sup" => self.inline("super(", content),
            "q" => self.inline("quote(", content),
            "ruby" => self.ruby(element),
            _ if element.attributes.has_class("label") => self.inline("badge(", content),
            _ => content(self),
        }
    }

    /// An element's content, in a direction of its own if it has one.
    fn directed(&mut self, element: &Element) {
        let is_code = matches!(&*element.tag, "code" | "tt" | "samp" | "kbd");
        let start = match direction(element) {
            Some("rtl") => RIGHT_TO_LEFT,
            Some(_) => LEFT_TO_RIGHT,
            None if is_code && self.page.has_right_to_left && !self.is_verbatim => LEFT_TO_RIGHT,
            None if element.tag == "bdi" => BY_FIRST_LETTER,
            None => return self.content(element),
        };
        self.script.open(format_args!("\"{start}\";"));
        self.content(element);
        self.script.code(format_args!("\"{END_OF_ISOLATE}\";"));
    }

    /// A short word of code stays whole: `--help` must not break after its dashes.
    fn code(&mut self, code: &Element) {
        let is_whole =
            matches!(&code.children[..], [Node::Text(word)] if self.script.keeps_whole(word));
        let call = if is_whole { "code-word(" } else { "code(" };
        self.tagged_inline(Role::Code, |writer| {
            writer.inline(call, |writer| writer.directed(code))
        });
    }

    /// Puts each `<rt>` over what stands before it.
    fn ruby(&mut self, ruby: &Element) {
        let is_reading = |node: &Node| node.as_element().is_some_and(|child| child.tag == "rt");
        self.mark(ruby);
        for pair in ruby.children.split_inclusive(is_reading) {
            match pair.split_last() {
                Some((last @ Node::Element(reading), base)) if is_reading(last) => {
                    self.script.open("ruby({");
                    self.nested(|writer| writer.nodes(base));
                    self.script.edge("},{");
                    self.nested(|writer| writer.content(reading));
                    self.script.edge("");
                    self.script.atom("});");
                }
                _ => self.nodes(pair),
            }
        }
    }

    pub(super) fn input(&mut self, input: &Element) {
        match input.attributes.get("type") {
            Some("checkbox" | "radio") => {
                let is_ticked = input.attributes.get("checked").is_some();
                self.script.atom(format_args!("checkbox({is_ticked});"));
            }
            Some("hidden") => {}
            _ => self.script.text(input.attributes.get("value").unwrap_or_default()),
        }
    }

    /// What plays on a screen is a link on paper, unless it is only an image.
    pub(super) fn player(&mut self, player: &Element) {
        let Element { tag, attributes, children, offset } = player;
        let sources =
            children.iter().filter_map(Node::as_element).filter(|child| child.tag == "source");
        let address = [player].into_iter().chain(sources).find_map(address);
        let target = address.map(|address| self.target(address, true, *offset));
        if target.is_some_and(|target| self.typesetter.book.image(&target).is_some()) {
            return self.image(player);
        }
        self.mark(player);
        if let Some(address) = address.filter(|address| !address.starts_with("data:")) {
            let name = if url::is_external(address) { address } else { url::file_name(address) };
            let label = attributes.get("title").or(attributes.get("aria-label")).unwrap_or(name);
            self.stand_in(label, address, *offset);
        }
        // The others hold an apology for old browsers, but this often holds a picture.
        if tag == "object" {
            self.nodes(children);
        }
    }

    /// Writes a label in the place of something that the PDF cannot hold.
    pub(super) fn stand_in(&mut self, label: &str, address: &str, offset: usize) {
        self.link(address, offset, label, |writer| {
            writer.inline("stand-in(", |writer| writer.script.text(label));
        });
    }
}

/// Whether `c` is a letter of a script that is written from right to left.
pub fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
}
