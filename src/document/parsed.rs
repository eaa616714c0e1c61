//! Parses each page at most once, and loads no more of an unchanged one than is asked for.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::markdown::{self, Dialect, Parse};
use super::{Document, Facts, write};
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::digest::Digest;
use crate::disk::cache::Cache;
use crate::expand::Expanded;

/// What all the pages of a site are parsed with.
pub struct Parser {
    dialect: Dialect,
    dialect_key: Digest,
    cache: Arc<Cache>,
}

/// A page's expanded text, and what it parses to.
pub struct Parsed {
    pub expanded: Arc<Expanded>,
    /// Changes whenever its facts or its document do.
    pub key: Digest,
    /// Covers the few facts that are gathered from every page, which most edits leave alone.
    pub summary_key: Digest,
    results: Arc<Results>,
    parser: Arc<Parser>,
}

struct Results {
    facts: Facts,
    summary_key: Digest,
    document: OnceLock<Document>,
}

impl Results {
    fn new(facts: Facts, document: OnceLock<Document>) -> Self {
        let summary_key = Digest::of(&(&facts.description, &facts.classes, facts.has_image));
        Self { facts, summary_key, document }
    }
}

impl Parser {
    pub fn new(dialect: &Dialect, cache: Arc<Cache>) -> Self {
        Self { dialect: dialect.clone(), dialect_key: Digest::of(dialect), cache }
    }

    /// Parses a page, unless the cache has its facts.
    pub fn page(
        self: &Arc<Self>,
        expanded: Arc<Expanded>,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Parsed> {
        let key = expanded.key.and(self.dialect_key);
        let results = self.cache.try_recall(key, faults, |_| match self.cache.load(key) {
            Some(facts) => {
                self.cache.keep::<Document>(key);
                Ok(Results::new(facts, OnceLock::new()))
            }
            None => {
                let (facts, document) = self.results(&expanded, key)?;
                self.cache.store(key, &facts);
                Ok::<_, Diagnostic>(Results::new(facts, document.into()))
            }
        })?;
        let parsed = Parsed {
            expanded,
            key,
            summary_key: results.summary_key,
            results,
            parser: self.clone(),
        };
        let problems = parsed.facts().problems.iter().filter(|problem| !problem.is_site_wide);
        faults.extend(problems.map(|problem| problem.at(parsed.locate(problem.offset))));
        Ok(parsed)
    }

    fn results(&self, expanded: &Expanded, key: Digest) -> Result<(Facts, Document)> {
        let (facts, document) = write::document(self.parse(expanded)?, &self.dialect);
        self.cache.store(key, &document);
        Ok((facts, document))
    }

    fn parse(&self, expanded: &Expanded) -> Result<Parse> {
        Ok(markdown::parse_page(expanded.text()?, expanded.is_html, &self.dialect))
    }
}

// If a page's file changes during a build, its text can no longer be read. `document`, `tree` and
// `text` are then empty, until the next build reads the file again.
impl Parsed {
    pub fn facts(&self) -> &Facts {
        &self.results.facts
    }

    pub fn document(&self) -> &Document {
        self.results.document.get_or_init(|| {
            let stored = self.parser.cache.load(self.key);
            let parse = || Some(self.parser.results(&self.expanded, self.key).ok()?.1);
            stored.or_else(parse).unwrap_or_default()
        })
    }

    /// The tree that the facts and the document were made from. A tree is many times the size of
    /// its text, and is made faster than it could be loaded, so none is kept.
    #[cfg(feature = "pdf")]
    pub fn tree(&self) -> super::tree::Element {
        self.parser.parse(&self.expanded).map(|parse| parse.root).unwrap_or_default()
    }

    pub fn text(&self) -> &str {
        self.expanded.text().map_or("", |text| text.as_str())
    }

    /// Where the author wrote what is at `offset` in the text.
    pub fn locate(&self, offset: usize) -> Location {
        let whole_file = |_| Location::file(self.file_at(offset));
        self.expanded.text().map_or_else(whole_file, |text| text.locate(offset))
    }

    /// The included file that the byte at `offset` came from, or else the page's own.
    pub fn file_at(&self, offset: usize) -> &Path {
        self.expanded.file_at(offset)
    }
}
