//! Writes code and diagrams, which are drawn rather than copied.

use super::write::Writer;
use super::{Example, Hole};
use crate::base::diagnostic::Problem;
use crate::document::diagram;
use crate::document::markdown::WriteHtml;
use crate::document::tree::{Attributes, Code};

/// Stands for a diagram's id while it is drawn, so that each use of the id can be found.
const DIAGRAM_ID: &str = "trifolddiagramid";

impl Writer {
    pub fn code_or_diagram(&mut self, code: &Code) {
        self.facts.examples.extend(Example::of(code, &self.examples));
        if code.language != "mermaid" {
            return self.listing(code, "code");
        }
        match diagram::svg(&code.text, DIAGRAM_ID) {
            Ok(svg) => return self.diagram(code, &svg),
            Err(_) if !diagram::ENABLED => self.facts.has_undrawn_diagram = true,
            Err(fault) => {
                let message = format!("cannot draw this diagram: {}", fault.message);
                let hint = "check it against Mermaid's syntax; its source is shown instead";
                let lines_below = fault.line.unwrap_or(0);
                let problem = Problem { lines_below, ..Problem::error(code.offset, message, hint) };
                self.facts.problems.push(problem);
            }
        }
        self.listing(code, "code mermaid-source");
    }

    fn diagram(&mut self, code: &Code, svg: &str) {
        self.diagrams += 1;
        let id = format!("diagram-{}-svg", self.diagrams);
        self.open("figure", "diagram mermaid", code);
        // It shrinks only so far, and then scrolls, which the keyboard must be able to do.
        if let Some(width) = natural_width(svg).filter(|_| code.attributes.get("style").is_none()) {
            self.out().push_str(&format!(" style=\"--natural-width:{width:.0}px\""));
        }
        self.out().push_str(" tabindex=\"0\">");
        for (index, part) in svg.split(DIAGRAM_ID).enumerate() {
            if index > 0 {
                self.hole(Hole::Id);
                self.out().push_str(&id);
            }
            self.out().push_str(part);
        }
        self.out().push_str("</figure>\n");
    }

    /// A start tag without its `>`, with our class and then the author's attributes.
    pub fn open(&mut self, tag: &str, class: &str, code: &Code) {
        let mut attributes = Attributes::default();
        attributes.set("class", class);
        attributes.merge(code.attributes.clone());
        self.out().extend(["<", tag]);
        self.attributes(tag, code.offset, &attributes);
    }
}

/// The `width` of a drawing's root.
fn natural_width(svg: &str) -> Option<f32> {
    svg.split_once('>')?.0.split_once(" width=\"")?.1.split('"').next()?.parse().ok()
}
