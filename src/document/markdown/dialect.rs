//! The ways in which one tool's Markdown differs from another's, as data.

use std::ops::RangeInclusive;

use crate::base::words::Words;
use crate::document::ExampleRules;
use crate::document::highlight::Syntaxes;
use crate::document::maths::Definitions;

/// What to recognise beyond CommonMark with tables, footnotes, strikethrough and task lists.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Dialect {
    /// Curly quotes, dashes and ellipses, and in kramdown guillemets.
    pub smart_punctuation: bool,
    /// Every line ending in a paragraph is a line break.
    pub hard_wrap: bool,
    pub definition_lists: bool,
    /// Whether the terms of a definition list get ids, as headings do.
    pub term_ids: bool,
    /// Whether each line above a definition is a term of its own.
    pub term_per_line: bool,
    /// Whether headings that are written in HTML get ids too.
    pub html_heading_ids: bool,
    /// URLs and e-mail addresses are links without any markup.
    pub bare_links: bool,
    /// `:tada:` and GitHub's other names for emoji.
    pub emoji: bool,
    /// Whether the syntax of tools that trifold does not read gets a warning.
    pub warns_of_foreign_syntax: bool,
    /// `> [!NOTE]` and its four siblings.
    pub alerts: bool,
    /// Fences tagged `admonish`, as callouts.
    pub callout_fences: Option<CalloutDefaults>,
    /// Font Awesome's empty `<i>` tags, as drawings.
    pub icons: bool,
    /// `{: .class }` and the rest of that family: `{:toc}`, definitions, `{::comment}` and
    /// abbreviations.
    pub attribute_lists: bool,
    /// `<!-- toc -->` as a table of contents.
    pub toc_comments: bool,
    /// The levels of heading that a table of contents lists.
    pub toc_levels: RangeInclusive<u8>,
    /// kramdown's own rules: tables without a header, spaces in link destinations, loosely indented
    /// lists, Markdown straight after a closing tag, and indented HTML inside HTML.
    pub kramdown: bool,
    /// Whether HTML blocks hold Markdown without having to say `markdown="1"`.
    pub markdown_in_html: bool,
    pub maths: MathsSyntax,
    /// Formulas as the mdbook-katex plugin finds them.
    pub katex: Option<Katex>,
    /// The macros that every formula may use.
    pub macros: Definitions,
    /// Whether `# ` hides a line of Rust.
    pub hidden_lines: bool,
    /// The prefix that hides a line, for other languages.
    pub hidden_line_prefixes: Vec<(String, String)>,
    pub examples: ExampleRules,
    pub syntaxes: Syntaxes,
    /// Whether a reference that has no definition may name an item of an API.
    pub api_links: bool,
    pub ids: Ids,
    /// For the titles of callouts, and other text that the author does not write.
    pub words: Words,
}

/// What an `admonish` fence gets if it does not say.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct CalloutDefaults {
    /// For all kinds. It wins over a kind's own.
    pub title: Option<String>,
    /// For the kinds that do not say.
    pub folds: bool,
    pub id_prefix: Option<String>,
    pub kinds: Vec<KindDefaults>,
}

/// The defaults of one kind of callout.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct KindDefaults {
    /// Its name and its aliases.
    pub names: Vec<String>,
    pub title: Option<String>,
    pub folds: Option<bool>,
}

/// How TeX is marked.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum MathsSyntax {
    None,
    /// `$..$`, `$$..$$` and fences tagged `math`.
    GitHub,
    /// `$$..$$`, within a line or as a block.
    Kramdown,
    /// kramdown's, and what the site's own MathJax or KaTeX finds in a page: `\\(..\\)`,
    /// `\\[..\\]`, bare environments and perhaps `$..$`.
    KramdownAndScript {
        has_single_dollars: bool,
    },
    /// `\\(..\\)`, `\\[..\\]` and `$$..$$`, with Markdown's backslash escapes inside, and bare
    /// environments.
    MathJax,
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
    /// As on GitHub and in Jekyll, headings are not trimmed and keep their combining marks.
    GitHub,
    /// kramdown's without `input: GFM`: only ASCII is kept, from the first letter on.
    Kramdown,
    /// Headings are trimmed and keep only letters and digits.
    MdBook,
    /// mdBook 0.4's, which lower the case of ASCII only.
    OldMdBook,
}

impl Ids {
    pub fn is_mdbook(self) -> bool {
        matches!(self, Self::MdBook | Self::OldMdBook)
    }
}

impl Default for Dialect {
    /// A plain folder's: GitHub's Markdown, with attribute lists and definition lists.
    fn default() -> Self {
        Self {
            smart_punctuation: false,
            hard_wrap: false,
            definition_lists: true,
            term_ids: false,
            term_per_line: true,
            html_heading_ids: true,
            bare_links: true,
            emoji: true,
            warns_of_foreign_syntax: true,
            alerts: true,
            callout_fences: None,
            icons: true,
            attribute_lists: true,
            toc_comments: false,
            toc_levels: 2..=6,
            kramdown: false,
            markdown_in_html: false,
            maths: MathsSyntax::GitHub,
            katex: None,
            macros: Definitions::default(),
            hidden_lines: true,
            hidden_line_prefixes: Vec::new(),
            examples: ExampleRules::default(),
            syntaxes: Syntaxes::default(),
            api_links: false,
            ids: Ids::GitHub,
            words: Words::default(),
        }
    }
}

impl Dialect {
    /// Jekyll's, before a site's settings.
    pub fn kramdown() -> Self {
        Self {
            kramdown: true,
            toc_levels: 1..=6,
            maths: MathsSyntax::Kramdown,
            hidden_lines: false,
            icons: false,
            ..Self::unlike_github()
        }
    }

    /// mdBook 0.5's, before a book's settings.
    pub fn mdbook() -> Self {
        Self {
            term_ids: true,
            term_per_line: false,
            attribute_lists: false,
            toc_levels: 2..=4,
            maths: MathsSyntax::None,
            ids: Ids::MdBook,
            ..Self::unlike_github()
        }
    }

    /// What those two have in common.
    fn unlike_github() -> Self {
        Self {
            smart_punctuation: true,
            html_heading_ids: false,
            bare_links: false,
            emoji: false,
            warns_of_foreign_syntax: false,
            ..Self::default()
        }
    }
}
