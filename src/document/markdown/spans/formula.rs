//! Where a formula begins and ends, by the rules of the tool that its page was written for.

use std::ops::Range;

use super::{Finder, Meaning, Overlap};
use crate::document::markdown::{Dialect, MathsSyntax, lines, unescape};
use crate::document::tree::Maths;

/// A pair of delimiters.
pub struct Marks<'d> {
    pub left: &'d str,
    right: &'d str,
    display: bool,
    rule: Rule,
}

/// Whose rules hold for a pair of delimiters.
#[derive(Clone, Copy, PartialEq)]
enum Rule {
    /// One dollar opens a formula only if it does not look like a price or a shell variable.
    GitHub,
    /// A formula is displayed if it has its lines to itself.
    Kramdown,
    /// The script sees what Markdown has left, so backslashes are doubled.
    MathJax,
    /// As for [`MathJax`](Self::MathJax), but authors double only some backslashes, or none.
    Script,
    /// As for [`Script`](Self::Script), and the delimiters are part of the formula.
    Environment,
    /// What the script sees in HTML, where Markdown takes no backslash away.
    Html,
    /// Any text between the delimiters is a formula.
    Katex,
}

/// What a script in the browser typesets without any delimiter around it.
const ENVIRONMENTS: [(&str, &str); 12] = [
    (r"\begin{align}", r"\end{align}"),
    (r"\begin{align*}", r"\end{align*}"),
    (r"\begin{alignat}", r"\end{alignat}"),
    (r"\begin{alignat*}", r"\end{alignat*}"),
    (r"\begin{eqnarray}", r"\end{eqnarray}"),
    (r"\begin{eqnarray*}", r"\end{eqnarray*}"),
    (r"\begin{equation}", r"\end{equation}"),
    (r"\begin{equation*}", r"\end{equation*}"),
    (r"\begin{gather}", r"\end{gather}"),
    (r"\begin{gather*}", r"\end{gather*}"),
    (r"\begin{multline}", r"\end{multline}"),
    (r"\begin{multline*}", r"\end{multline*}"),
];

/// A dialect's delimiters, in the order in which they are tried.
pub fn marks(dialect: &Dialect) -> Vec<Marks<'_>> {
    let mut marks = Vec::new();
    if let Some(katex) = &dialect.katex {
        for (pair, display) in [(&katex.block, true), (&katex.inline, false)] {
            if !pair.left.is_empty() && !pair.right.is_empty() {
                let (left, right) = (&*pair.left, &*pair.right);
                marks.push(Marks { left, right, display, rule: Rule::Katex });
            }
        }
    }
    let mut add = |rule, display, pairs: &[(&'static str, &'static str)]| {
        marks.extend(pairs.iter().map(|&(left, right)| Marks { left, right, display, rule }));
    };
    let (of_double_dollars, has_single_dollars, of_brackets) = match dialect.maths {
        MathsSyntax::None => return marks,
        MathsSyntax::GitHub => (Rule::GitHub, true, None),
        MathsSyntax::Kramdown => (Rule::Kramdown, false, None),
        MathsSyntax::KramdownAndScript { has_single_dollars } => {
            (Rule::Kramdown, has_single_dollars, Some(Rule::Script))
        }
        MathsSyntax::MathJax => (Rule::MathJax, false, Some(Rule::MathJax)),
    };
    add(of_double_dollars, true, &[("$$", "$$")]);
    if has_single_dollars {
        add(of_brackets.unwrap_or(Rule::GitHub), false, &[("$", "$")]);
    }
    if let Some(rule) = of_brackets {
        add(rule, true, &[(r"\\[", r"\\]")]);
        add(rule, false, &[(r"\\(", r"\\)")]);
        add(Rule::Html, true, &[(r"\[", r"\]")]);
        add(Rule::Html, false, &[(r"\(", r"\)")]);
        add(Rule::Environment, true, &ENVIRONMENTS);
    }
    marks
}

impl Marks<'_> {
    /// The TeX that the left delimiter at `at` opens, and where the right one ends, if there is one
    /// and the pair is plausible.
    fn tex(&self, text: &str, at: usize) -> Option<(Range<usize>, usize)> {
        let start = at + self.left.len();
        let mut rest = &text[start..];
        if self.left != self.right {
            rest = &rest[..find_unescaped(rest, self.left).unwrap_or(rest.len())];
        }
        let end = start + find_unescaped(rest, self.right)?;
        let (before, tex, after) =
            (&text[..at], &text[start..end], &text[end + self.right.len()..]);
        let is_plausible = match self.rule {
            _ if !self.is_doubtful() => true,
            Rule::Script => is_not_two_prices(tex, after),
            _ => is_not_money(before, tex, after),
        };
        let outer = at..end + self.right.len();
        let inner = if self.rule == Rule::Environment { outer.clone() } else { start..end };
        (is_plausible && !tex.trim().is_empty()).then_some((inner, outer.end))
    }

    /// Whether these delimiters often stand for themselves.
    fn is_doubtful(&self) -> bool {
        self.left == "$" && self.rule != Rule::Katex
    }
}

/// A price or a shell variable has a space inside one of its dollars, or a word outside.
fn is_not_money(before: &str, tex: &str, after: &str) -> bool {
    !tex.starts_with(char::is_whitespace)
        && !tex.ends_with(|c: char| c.is_whitespace() || matches!(c, '/' | ':' | '(' | '-'))
        && !before.ends_with(|c: char| c.is_ascii_alphanumeric())
        && !after.starts_with(|c: char| c.is_ascii_alphanumeric() || "{(_$".contains(c))
}

/// A script pairs any two dollars, so its authors also write `$ x $` and `$n$th`.
fn is_not_two_prices(tex: &str, after: &str) -> bool {
    tex.starts_with(char::is_whitespace) == tex.ends_with(char::is_whitespace)
        && !after.starts_with(|c: char| c.is_ascii_digit())
}

/// The first `mark` that no backslash escapes.
fn find_unescaped(text: &str, mark: &str) -> Option<usize> {
    let is_escaped = |at: usize| (at - text[..at].trim_end_matches('\\').len()) % 2 == 1;
    let mut places = text.match_indices(mark.chars().next()?).map(|(at, _)| at);
    places.find(|&at| text[at..].starts_with(mark) && !is_escaped(at))
}

impl Finder<'_> {
    pub(super) fn formula(&mut self, at: usize) -> Option<usize> {
        let (text, marks) = (self.text, self.marks);
        let rest = text.get(at..)?;
        let marks =
            marks.iter().find(|marks| rest.starts_with(marks.left) && marks.rule != Rule::Html)?;
        let unmatched = Some(at + marks.left.len());
        // To kramdown this is an empty formula, so its second half opens none.
        if marks.rule == Rule::Kramdown && rest.starts_with("$$$$") {
            return Some(at + "$$$$".len());
        }
        let Some((inner, end)) = marks.tex(text, at) else { return unmatched };
        let (range, typed) = (at..end, &text[inner]);
        let overlap = self.overlap(range.end);

        // GitHub's other spelling: $`x`$.
        let quoted = typed.strip_circumfix('`', '`');
        let quoted = quoted.filter(|tex| marks.is_doubtful() && !tex.contains('`'));
        let is_whole = match marks.rule {
            _ if marks.is_doubtful() => {
                overlap.ends_in_text && !overlap.cuts_link && overlap.has_code == quoted.is_some()
            }
            Rule::Katex | Rule::Kramdown => !overlap.ends_in_code,
            _ => !overlap.has_code,
        };
        if !is_whole || overlap.crosses_blocks && !self.may_cross(marks, &range, typed, &overlap) {
            return unmatched;
        }
        // A pipe in a formula keeps a header from matching the rule below it.
        if typed.contains('|') && self.is_above_table_rule(range.end) {
            self.amendments.escape(text, range.clone(), self.place.quotes);
        }

        let tex = joined(quoted.unwrap_or(typed), self.place.quotes);
        let tex = match marks.rule {
            Rule::MathJax => unescape(&tex),
            Rule::Script | Rule::Environment => without_escapes_for_markdown(tex),
            Rule::GitHub if self.place.is_in_cell => tex.replace(r"\|", "|"),
            _ => tex,
        };
        let is_alone =
            || !self.is_inline && lines::is_first(text, at) && lines::is_last(text, range.end);
        let display = marks.display && (marks.rule != Rule::Kramdown || is_alone());
        Some(self.take(range, Meaning::Maths { tex, display }, &overlap))
    }

    /// Whether the blocks that pulldown-cmark found inside `range` are really parts of a formula.
    fn may_cross(&self, marks: &Marks, range: &Range<usize>, tex: &str, overlap: &Overlap) -> bool {
        let text = self.text;
        if self.place.is_in_cell {
            // Pipes are the formula's own only if the row has too many cells otherwise.
            let row = self.overfull_rows.partition_point(|row| row.end <= range.start);
            let row = self.overfull_rows.get(row);
            return row.is_some_and(|row| row.start <= range.start && range.end <= row.end);
        }
        let is_one_line = self.place.heading.is_some_and(|start| text[start..].starts_with('#'));
        if marks.is_doubtful() || is_one_line || overlap.has_fence {
            return false;
        }
        let (is_first, ends_line) = (lines::is_first(text, range.start), lines::is_last(tex, 0));
        let opens_block = match marks.rule {
            Rule::Katex => marks.display || ends_line,
            _ => {
                is_first
                    && (ends_line || tex.trim_start().starts_with(r"\begin"))
                    && lines::is_last(text, range.end)
            }
        };
        let has_blank_line =
            || tex.match_indices('\n').any(|(at, _)| at > 0 && lines::is_first(tex, at));
        opens_block || (is_first || !overlap.leaves_container) && !has_blank_line()
    }

    /// Whether the line around `at` is in a paragraph, and the next one is like `|---|---|`.
    fn is_above_table_rule(&self, at: usize) -> bool {
        /// A header is short, and a bound keeps a long line of formulas linear.
        const REACH: usize = 1000;

        let rest = &self.text.as_bytes()[at..];
        let mut lines = rest[..rest.len().min(REACH)].split(|&byte| byte == b'\n');
        let is_rule = |line: &[u8]| {
            line.contains(&b'|')
                && line.contains(&b'-')
                && line.iter().all(|c| b"|-:> \t".contains(c))
        };
        !self.place.is_in_cell && lines.nth(1).is_some_and(is_rule)
    }
}

/// A formula without the marks that its later lines have for being inside so many `quotes`.
fn joined(tex: &str, quotes: usize) -> String {
    let Some((first, rest)) = tex.split_once('\n') else { return tex.trim().into() };
    let rest = rest.split('\n').flat_map(|line| ["\n", lines::within(line, quotes)]);
    std::iter::once(first).chain(rest).collect::<String>().trim().into()
}

/// Undoes only the escapes that an author would not write for TeX itself.
fn without_escapes_for_markdown(tex: String) -> String {
    const MEANINGS: [(&str, &str); 7] = [
        (r"\\\\", r"\\"),
        (concat!(r"\\\", "\n"), concat!(r"\\", "\n")),
        (r"\\\ ", r"\\ "),
        (r"\\{", r"\{"),
        (r"\\}", r"\}"),
        (r"\_", "_"),
        (r"\*", "*"),
    ];
    MEANINGS.iter().fold(tex, |tex, (typed, meant)| tex.replace(typed, meant))
}

/// The first formula that opens inside `run`, which is text between the tags of `html`.
pub fn in_html(html: &str, run: Range<usize>, marks: &[Marks]) -> Option<(Range<usize>, Maths)> {
    let (mut at, bytes) = (run.start, html.as_bytes().get(run.clone())?);
    marks.iter().find(|marks| bytes.contains(&marks.left.as_bytes()[0]))?;
    while at < run.end {
        let rest = &html.as_bytes()[at..];
        let Some(marks) = marks.iter().find(|marks| rest.starts_with(marks.left.as_bytes())) else {
            at += 1 + usize::from(rest.starts_with(br"\$"));
            continue;
        };
        // The `<` of an inequality looks like a tag, but never like an end tag.
        let is_inside = |(inner, _): &(Range<usize>, usize)| {
            inner.end <= run.end || !marks.is_doubtful() && !html[inner.clone()].contains("</")
        };
        if let Some((inner, end)) = marks.tex(html, at).filter(is_inside) {
            let tex = html[inner].trim();
            let tex = tex.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
            let maths = Maths { tex, display: marks.display, offset: at };
            return Some((at..end, maths));
        }
        at += marks.left.len();
    }
    None
}
