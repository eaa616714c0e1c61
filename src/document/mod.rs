//! Turns a page's text into its [`Facts`] and its [`Document`].
//!
//! This is the costly step, where code is highlighted and maths and diagrams are drawn. Its result
//! depends only on the text and the dialect, so it is cached under those.

mod code;
mod component;
mod description;
pub mod diagram;
mod example;
mod formula;
pub mod highlight;
pub mod markdown;
pub mod maths;
mod model;
mod parsed;
pub mod tree;
pub mod urls;
mod write;

pub use self::example::{Example, ExampleRules};
use self::markdown::Dialect;
pub use self::model::{Document, Facts, Heading, Hole, Link};
pub use self::parsed::{Parsed, Parser};
use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::text::Text;
use crate::read::Sources;

/// Parses Markdown that belongs to no page.
pub fn from_markdown(text: &str, dialect: &Dialect) -> (Facts, Document) {
    write::document(markdown::parse(text, dialect), dialect)
}

/// The links of an expanded page.
pub fn links_of_page(text: &Text, is_html: bool, dialect: &Dialect) -> Vec<Link> {
    write::document(markdown::parse_page(text, is_html, dialect), dialect).0.links
}

/// One warning for all the diagrams that this build could only show as text.
pub fn undrawn_diagrams(sources: &Sources, parsed: &[Parsed]) -> Option<Diagnostic> {
    let pages =
        sources.pages.iter().zip(parsed).filter(|(_, parsed)| parsed.facts().has_undrawn_diagram);
    let first = pages.map(|(page, _)| &page.file).chain(sources.undrawn_diagrams()).next()?;
    let warning = Diagnostic::warning(
        "Mermaid diagrams are not drawn, because trifold's `mermaid` feature is off",
    );
    Some(warning.in_file(first).hint(
        "add `features = [\"mermaid\"]` to the dependency, or install with `--features cli,mermaid`",
    ))
}

/// One warning for a problem that pages share, such as having been written for another tool.
pub fn site_wide_problem(parsed: &[Parsed]) -> Option<Diagnostic> {
    let mut pages = parsed.iter().filter_map(|page| {
        Some((page, page.facts().problems.iter().find(|problem| problem.is_site_wide)?))
    });
    let (page, first) = pages.next()?;
    let message = match pages.count() {
        0 => first.message.clone(),
        others => format!("{}; {} pages have such syntax", first.message, others + 1),
    };
    Some(Problem { message, ..first.clone() }.at(page.locate(first.offset)))
}
