//! Writes a block of code as HTML, with its title, its marks and its hidden lines.
//!
//! Numbers and notices are attributes that styles draw, so no way of copying takes them along.

use std::fmt::Write;

use super::session;
use crate::base::diagnostic::Problem;
use crate::base::escape;
use crate::document::highlight::Class;
use crate::document::markdown::WriteHtml;
use crate::document::tree::Code;
use crate::document::write::Writer;

impl Writer {
    /// Writes `code` in a `<div>` of `class`.
    pub fn listing(&mut self, code: &Code, class: &str) {
        if let Some(lines) = &code.marks.missing {
            let message = format!("cannot highlight `{lines}`: the block has no such lines");
            let hint = "count the lines that are shown, from 1, as in `hl_lines=\"2 4-6\"`";
            self.facts.problems.push(Problem::warning(code.offset, message, hint));
        }
        self.open("div", &classes(class, code), code);
        if !code.language.is_empty() {
            self.out().extend([" data-lang=\"", &escape::html(&code.language), "\""]);
        }
        let div_end = self.out().len();
        self.out().push('>');
        self.listing_title(code);
        self.out().push_str("<pre tabindex=\"0\"");
        if let Some(first) = code.marks.first_number {
            let last = first + (code.text.lines().count() - code.hidden.len()).saturating_sub(1);
            _ = write!(self.out(), " style=\"--gutter:{}ch\"", last.to_string().len() + 2);
        }
        self.out().push('>');
        self.listing_code_tag(code);

        let (mut lines, mut has_prompt) = (Lines::new(code), false);
        code.syntaxes.tokens(&code.language, &code.text, &mut |class, text| {
            has_prompt |= class == Some(Class::Prompt);
            lines.token(self, class, text)
        });
        self.out().push_str(if lines.is_hiding { "</span>" } else { "" });
        self.out().push_str("</code></pre></div>\n");
        if let Some(commands) = has_prompt.then(|| session::commands(code)).flatten() {
            // Nothing after the start tag has a hole, which this would move.
            self.out().insert_str(div_end, &format!(" data-copy=\"{}\"", escape::html(&commands)));
        }
    }

    fn listing_title(&mut self, code: &Code) {
        if code.title.is_none() && code.marks.notice.is_none() {
            return;
        }
        self.out().push_str("<div class=\"code-title\" dir=\"auto\"");
        if let Some(notice) = &code.marks.notice {
            self.out().extend([" data-notice=\"", &escape::html(notice), "\""]);
        }
        self.out().push('>');
        if let Some(title) = &code.title {
            self.text(title);
            self.note_text("\n");
        }
        self.out().push_str("</div>");
    }

    /// As in mdBook, the flags are classes, which a book's own styles and scripts look for.
    fn listing_code_tag(&mut self, code: &Code) {
        if code.flags.is_empty() {
            return self.code_tag(code);
        }
        let classes = format!("language-{} {}", code.language, code.flags.join(" "));
        self.out().extend(["<code class=\"", &escape::html(&classes), "\">"]);
    }
}

/// `base`, and a class for each thing about the block that the theme has more styles or scripts for.
fn classes(base: &str, code: &Code) -> String {
    let has = |words: &[&str]| code.flags.iter().any(|flag| words.contains(&&**flag));
    let is_rust = matches!(&*code.language, "rust" | "rs");
    let can_run = is_rust && !has(&["no_run"]);
    let further = [
        (" tf-marks", code.title.is_some() || code.marks.notice.is_some() || has_line_marks(code)),
        (" tf-runs", can_run && !has(&["ignore", "noplayground", "noplaypen"])),
        (" tf-always-runs", can_run && has(&["mdbook-runnable"])),
        (" tf-edits", is_rust && has(&["editable"])),
    ];
    let further = further.into_iter().filter_map(|(class, applies)| applies.then_some(class));
    [base].into_iter().chain(further).collect()
}

fn has_line_marks(code: &Code) -> bool {
    code.marks.first_number.is_some() || !code.marks.highlighted.is_empty()
}

/// Writes tokens, which may span several lines, inside the elements that those lines need.
struct Lines<'a> {
    code: &'a Code,
    /// Whether each line has an element of its own.
    are_marked: bool,
    /// The index of the current line.
    index: usize,
    /// What the next line that is shown is numbered.
    number: Option<usize>,
    is_started: bool,
    is_hiding: bool,
}

impl<'a> Lines<'a> {
    fn new(code: &'a Code) -> Self {
        let (are_marked, number) = (has_line_marks(code), code.marks.first_number);
        Self { code, are_marked, index: 0, number, is_started: false, is_hiding: false }
    }

    fn token(&mut self, writer: &mut Writer, class: Option<Class>, text: &str) {
        if self.code.hidden.is_empty() && !self.are_marked {
            return self.span(writer, class, text);
        }
        for part in text.split_inclusive('\n') {
            if !self.is_started {
                self.start(writer.out());
            }
            self.span(writer, class, part);
            self.is_started = !part.ends_with('\n');
            if !self.is_started {
                writer.out().push_str(if self.are_marked { "</span>" } else { "" });
                self.index += 1;
            }
        }
    }

    fn start(&mut self, out: &mut String) {
        let is_in = |lines: &[usize]| lines.binary_search(&self.index).is_ok();
        let (hides, stands_out) = (is_in(&self.code.hidden), is_in(&self.code.marks.highlighted));
        if hides != self.is_hiding {
            out.push_str(if hides { "<span class=\"hidden-line\" hidden>" } else { "</span>" });
            self.is_hiding = hides;
        }
        if !self.are_marked {
            return;
        }
        out.extend(["<span class=\"line", if stands_out { " highlighted\"" } else { "\"" }]);
        if let Some(number) = self.number.as_mut().filter(|_| !hides) {
            _ = write!(out, " data-line=\"{number}\"");
            *number += 1;
        }
        out.push('>');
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
