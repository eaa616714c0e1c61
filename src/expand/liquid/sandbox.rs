//! Runs Liquid with no site and no disk, for the specification and the fuzzer.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use super::{Foreign, Host, Memo, Template, Zone};
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::text::Text;
use crate::base::value::{Value, Yaml};
use crate::document::markdown::{self, Dialect};

/// What every template here can see.
const VARIABLES: &str = "
page: { title: Kiln, tags: [hot, dry], date: 2031-03-04 15:06:07 +0100, url: /kiln/ }
pots:
  - { name: jug, litres: 2, glaze: ash, uses: [milk, water] }
  - { name: Mug, litres: 0.5, glaze: salt }
  - { name: urn, litres: 10, glaze: ash, sold: true }
";

/// Parses and renders any text. It must return, soon, whatever the text is.
pub fn exercise(source: &str) {
    let (text, _) = run(source);
    text.locate(text.as_str().len() / 2);
}

/// Renders the file `page`, which is `source` up to the first line of the form `== name`. Each
/// such line starts a file that can be included.
pub fn run(source: &str) -> (Text, Vec<Diagnostic>) {
    let parse = |name: &str, text: &str| {
        Arc::new(Template::parse(&Text::new(text.into(), Path::new(name).into(), 1)))
    };
    let mut files = source.split("\n== ");
    let page = parse("page", files.next().unwrap_or_default());
    let includes = files.filter_map(|file| file.split_once('\n'));
    let sandbox = Sandbox {
        variables: Yaml::V1_1.read(VARIABLES, Path::new(""), 1).unwrap_or_default(),
        includes: includes.map(|(name, text)| (name, parse(name, text.trim_end()))).collect(),
        memo: Memo::default(),
        overruns: AtomicUsize::new(0),
    };
    let mut faults = Vec::new();
    (super::render(&page, &sandbox, &mut faults), faults)
}

struct Sandbox<'a> {
    variables: Value,
    includes: foldhash::HashMap<&'a str, Arc<Template>>,
    memo: Memo,
    overruns: AtomicUsize,
}

impl Host for Sandbox<'_> {
    fn variable(&self, name: &str) -> Value {
        self.variables.get(name).clone()
    }

    fn property(&self, _: &Value, _: &str, _: &mut Vec<Diagnostic>) -> Option<Value> {
        None
    }

    fn include(&self, name: &str, _: bool) -> Result<Option<Arc<Template>>> {
        let found = self.includes.get(name).cloned();
        found.map(Some).ok_or_else(|| Diagnostic::error(format!("there is no `{name}`")))
    }

    fn link(&self, path: &str) -> Result<String> {
        Ok(format!("/{}", path.replace(".md", ".html")))
    }

    fn post_url(&self, name: &str) -> Result<String> {
        Ok(format!("/{name}.html"))
    }

    fn address(&self) -> (&str, &str) {
        ("https://example.org", "/base")
    }

    fn zone(&self) -> Option<&Zone> {
        None
    }

    fn memo(&self) -> &Memo {
        &self.memo
    }

    fn markdown(&self, text: &str) -> String {
        markdown::to_html(text, &Dialect::default())
    }

    fn is_markdown(&self) -> bool {
        true
    }

    fn first_use(&self, _: &Foreign) -> Option<Location> {
        None
    }

    fn overruns(&self) -> &AtomicUsize {
        &self.overruns
    }
}
