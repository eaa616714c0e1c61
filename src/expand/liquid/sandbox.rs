//! Runs Liquid with no site and no disk, for the specification and the fuzzer.

use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, LazyLock};

use super::{Foreign, Host, Memo, Moment, Template, Zone};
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

static VALUES: LazyLock<Value> =
    LazyLock::new(|| Yaml::V1_1.read(VARIABLES, Path::new(""), 1).unwrap_or_default());

/// Runs any text as a template, as a layout and as a date, and panics if a promise is broken.
pub fn exercise(source: &str) {
    let (text, faults) = run(source);
    let lines = 1..=source.split('\n').count();
    let places = faults.iter().map(|fault| *fault.location.clone().expect("a place"));
    let mut places = places.chain([text.locate(text.as_str().len() / 2)]);
    assert!(places.all(|place| place.line.is_none_or(|line| lines.contains(&line))));
    if !source.contains("\n== ") && !source.contains("endraw") {
        assert_eq!(run(&format!("{{% raw %}}{source}{{% endraw %}}")).0.as_str(), source);
        assert!(super::is_template(source) || text.as_str() == source);
    }

    // Only the content of a layout is Markdown.
    let (layout, sandbox) = files(source);
    let content = Text::new("content".into(), Path::new("content").into(), 1);
    let page = super::render_around(&layout, &content, &sandbox, &mut Vec::new());
    for (part, is_html) in page.parts() {
        assert!(is_html || page.as_str()[part].replace("content", "").is_empty());
    }

    // A date is the same instant in any zone, and is read as it is printed.
    let zone = Zone::named("Australia/Lord_Howe");
    if let Some(moment) = Moment::parse_in(&source.into(), zone.as_ref()) {
        let local = Moment::parse_local(&source.into(), zone.as_ref()).expect("the same date");
        assert_eq!(local.timestamp(), moment.timestamp());
        // A Unix time can lie in any year, but a written date has no negative one.
        if moment.date().0 >= 0 {
            let again = Moment::parse(&moment.format("%F %T").into()).expect("a printed date");
            assert_eq!(again.format("%c"), moment.format("%c"));
        }
    }
}

/// Renders the file `page`, which is `source` up to the first line of the form `== name`. Each
/// such line starts a file that can be included.
pub fn run(source: &str) -> (Text, Vec<Diagnostic>) {
    let ((page, sandbox), mut faults) = (files(source), Vec::new());
    (super::render(&page, &sandbox, &mut faults), faults)
}

fn files(source: &str) -> (Arc<Template>, Sandbox<'_>) {
    let parse = |name: &str, text: &str| {
        Arc::new(Template::parse(&Text::new(text.into(), Path::new(name).into(), 1)))
    };
    let mut files = source.split("\n== ");
    let page = parse("page", files.next().unwrap_or_default());
    let includes = files.filter_map(|file| file.split_once('\n'));
    let sandbox = Sandbox {
        includes: includes.map(|(name, text)| (name, parse(name, text.trim_end()))).collect(),
        memo: Memo::default(),
        overruns: AtomicUsize::new(0),
    };
    (page, sandbox)
}

struct Sandbox<'a> {
    includes: foldhash::HashMap<&'a str, Arc<Template>>,
    memo: Memo,
    overruns: AtomicUsize,
}

impl Host for Sandbox<'_> {
    fn variable(&self, name: &str) -> Value {
        VALUES.get(name).clone()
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
