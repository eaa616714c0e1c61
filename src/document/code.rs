//! Writes the three leaves that are drawn rather than copied: code, diagrams and maths.

use super::write::Writer;
use super::{Example, Hole};
use crate::base::diagnostic::Problem;
use crate::base::escape;
use crate::document::diagram;
use crate::document::highlight::{self, Class};
use crate::document::markdown::WriteHtml;
use crate::document::tree::{Attributes, Code, Maths};

/// Stands for a diagram's id while it is drawn, so that each use of the id can be found.
const DIAGRAM_ID: &str = "trifolddiagramid";

impl Writer {
    pub fn code_or_diagram(&mut self, code: &Code) {
        if is_rust(&code.language) {
            let Code { language, flags, text, offset, .. } = code.clone();
            self.facts.examples.push(Example { language, flags, text, offset });
        }
        if code.language != "mermaid" {
            return self.highlighted(code, "code");
        }
        if !diagram::ENABLED {
            self.facts.has_undrawn_diagram = true;
        } else if let Err(fault) =
            diagram::svg(&code.text, DIAGRAM_ID).map(|svg| self.diagram(code, &svg))
        {
            let message = format!("cannot draw this diagram: {}", fault.message);
            let problem = Problem::error(
                code.offset,
                message,
                "check it against Mermaid's syntax; its source is shown instead",
            );
            self.facts.problems.push(Problem { lines_below: fault.line.unwrap_or(0), ..problem });
        } else {
            return;
        }
        self.highlighted(code, "code mermaid-source");
    }

    fn diagram(&mut self, code: &Code, svg: &str) {
        self.diagrams += 1;
        let id = format!("diagram-{}-svg", self.diagrams);
        self.open("figure", "diagram mermaid", code);
        self.out().push('>');
        for (index, part) in svg.split(DIAGRAM_ID).enumerate() {
            if index > 0 {
                self.hole(Hole::Id);
                self.out().push_str(&id);
            }
            self.out().push_str(part);
        }
        self.out().push_str("</figure>\n");
    }

    fn highlighted(&mut self, code: &Code, class: &str) {
        self.open("div", class, code);
        if !code.language.is_empty() {
            self.out().extend([" data-lang=\"", &escape::html(&code.language), "\""]);
        }
        self.out().push_str("><pre tabindex=\"0\">");
        self.code_tag(code);
        let mut lines = Lines { hidden: &code.hidden, line: 0, is_hiding: false };
        highlight::tokens(&code.language, &code.text, &mut |class, text| {
            lines.token(self, class, text)
        });
        self.out().push_str(if lines.is_hiding {
            "</span></code></pre></div>\n"
        } else {
            "</code></pre></div>\n"
        });
    }

    /// A start tag without its `>`, with our class and then the author's attributes.
    fn open(&mut self, tag: &str, class: &str, code: &Code) {
        let mut attributes = Attributes::default();
        attributes.set("class", class);
        attributes.merge(code.attributes.clone());
        self.out().extend(["<", tag]);
        self.attributes(tag, code.offset, &attributes);
    }

    pub fn formula(&mut self, formula: &Maths) {
        match self.formulas.mathml(&formula.tex, formula.display) {
            Ok(mathml) if formula.display => {
                self.out().extend(["<span class=\"maths\" tabindex=\"0\">", &mathml, "</span>"])
            }
            Ok(mathml) => self.out().push_str(&mathml),
            Err(reason) => {
                let hint = "correct the TeX, or write `\\$` for a dollar sign";
                self.facts.problems.push(Problem::warning(
                    formula.offset,
                    format!("cannot typeset this formula: {reason}"),
                    hint,
                ));
                self.out().push_str("<code class=\"maths-source\">");
                self.text(&formula.tex);
                self.out().push_str("</code>");
            }
        }
    }
}

fn is_rust(language: &str) -> bool {
    matches!(language, "rust" | "rs" | "ignore" | "no_run" | "should_panic" | "compile_fail")
        || language.starts_with("edition20")
}

/// Writes tokens, and wraps each run of hidden lines. A token may span several lines.
struct Lines<'a> {
    /// The hidden lines that are still to come.
    hidden: &'a [usize],
    line: usize,
    is_hiding: bool,
}

impl Lines<'_> {
    fn token(&mut self, writer: &mut Writer, class: Option<Class>, text: &str) {
        if self.hidden.is_empty() && !self.is_hiding {
            return self.span(writer, class, text);
        }
        for part in text.split_inclusive('\n') {
            let hides = self.hidden.first() == Some(&self.line);
            if hides != self.is_hiding {
                writer.out().push_str(if hides {
                    "<span class=\"hidden-line\" hidden>"
                } else {
                    "</span>"
                });
                self.is_hiding = hides;
            }
            self.span(writer, class, part);
            if part.ends_with('\n') {
                self.line += 1;
                self.hidden = &self.hidden[usize::from(hides)..];
            }
        }
    }

    fn span(&self, writer: &mut Writer, class: Option<Class>, text: &str) {
        if !self.is_hiding {
            writer.note_text(text);
        }
        let out = writer.out();
        match class {
            Some(class) => {
                out.push_str("<span class=\"");
                out.push_str(class.name());
                out.push_str("\">");
                escape::push_html(out, text);
                out.push_str("</span>");
            }
            None => escape::push_html(out, text),
        }
    }
}
