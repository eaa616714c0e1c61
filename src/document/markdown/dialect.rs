//! The ways in which one tool's Markdown differs from another's, as data.

use std::ops::RangeInclusive;

use crate::document::maths::Definitions;

/// What to recognise beyond CommonMark with tables, footnotes, strikethrough and task lists.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Dialect {
    /// Curly quotes, dashes and ellipses.
    pub smart_punctuation: bool,
    /// `<<` and `>>` as guillemets.
    pub guillemets: bool,
    /// Every line ending in a paragraph is a line break.
    pub hard_wrap: bool,
    pub definition_lists: bool,
    /// Whether the terms of a definition list get ids, as headings do.
    pub term_ids: bool,
    /// `> [!NOTE]` and its four siblings.
    pub alerts: bool,
    /// Fences tagged `admonish`, as callouts.
    pub callout_fences: bool,
    /// Font Awesome's empty `<i>` tags, as drawings.
    pub icons: bool,
    /// `{: .class }` and the rest of that family: `{:toc}`, definitions, `{::comment}` and
    /// abbreviations.
    pub attribute_lists: bool,
    /// `<!-- toc -->` as a table of contents.
    pub toc_comments: bool,
    /// The levels of heading that a table of contents lists.
    pub toc_levels: RangeInclusive<u8>,
    /// Accepts what CommonMark does not: tables without a header, spaces in link destinations,
    /// Markdown straight after a closing tag, and indented HTML inside HTML.
    pub lenient: bool,
    /// Whether HTML blocks hold Markdown without having to say `markdown="1"`.
    pub markdown_in_html: bool,
    pub maths: Maths,
    /// Formulas as the mdbook-katex plugin finds them.
    pub katex: Option<Katex>,
    /// The macros that every formula may use.
    pub macros: Definitions,
    /// Whether `# ` hides a line of Rust.
    pub hidden_lines: bool,
    /// The prefix that hides a line, for other languages.
    pub hidden_line_prefixes: Vec<(String, String)>,
    pub ids: Ids,
}

/// The delimiters of TeX.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub struct Maths {
    /// `$$..$$`.
    pub double_dollar: bool,
    /// `$..$`.
    pub dollar: bool,
    /// `\\(..\\)` and `\\[..\\]`, with Markdown's backslash escapes inside.
    pub brackets: bool,
}

/// The delimiters of mdbook-katex. Whatever stands between a pair is a formula.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Katex {
    pub block: Delimiters,
    pub inline: Delimiters,
}

/// What opens a formula and what closes it.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Delimiters {
    pub left: String,
    pub right: String,
}

impl Default for Katex {
    fn default() -> Self {
        let both = |mark: &str| Delimiters { left: mark.into(), right: mark.into() };
        Self { block: both("$$"), inline: both("$") }
    }
}

/// How ids are made up. Links from other sites depend on this, so each tool's way is kept.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Ids {
    /// Headings are not trimmed and keep their combining marks. Footnotes are `fn:name`.
    Untrimmed,
    /// Headings are trimmed and keep only letters and digits. Footnotes are `footnote-name`.
    Trimmed,
}

impl Default for Dialect {
    /// trifold's own Markdown.
    fn default() -> Self {
        Self {
            smart_punctuation: true,
            guillemets: false,
            hard_wrap: false,
            definition_lists: true,
            term_ids: false,
            alerts: true,
            callout_fences: false,
            icons: true,
            attribute_lists: true,
            toc_comments: false,
            toc_levels: 2..=6,
            lenient: false,
            markdown_in_html: false,
            maths: Maths { double_dollar: true, dollar: true, brackets: false },
            katex: None,
            macros: Definitions::default(),
            hidden_lines: true,
            hidden_line_prefixes: Vec::new(),
            ids: Ids::Untrimmed,
        }
    }
}
