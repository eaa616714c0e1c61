//! Runs each page's Liquid against the site. A page without any costs nothing.

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::includes::Includes;
use super::item::Item;
use super::variables::{self, Variables};
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::text::Text;
use crate::base::value::Value;
use crate::base::{limits, url};
use crate::disk::input::Input;
use crate::document::markdown::{self, Dialect};
use crate::expand::liquid::{self, Foreign, Host, Template};
use crate::project::settings::Settings;
use crate::read::{Expand, Page, PageId};

/// All that the Liquid of a site shares.
pub struct Expander {
    pub variables: Variables,
    includes: Includes,
    /// The item of each page.
    pages: Vec<usize>,
    dialect: Dialect,
    origin: String,
    base: String,
    /// By item.
    shown: Vec<Shown>,
    first_uses: OnceLock<FirstUses>,
    overruns: AtomicUsize,
}

/// Where a site first uses each thing. All uses of one that is left out make the same warning.
#[derive(Default)]
struct FirstUses {
    foreign: HashMap<Foreign, Location>,
    includes: HashMap<String, Location>,
}

/// The forms in which other pages show an item, each with the faults met in making it.
#[derive(Clone, Default)]
struct Shown {
    source: OnceLock<Value>,
    content: OnceLock<(Value, Vec<Diagnostic>)>,
    excerpt: OnceLock<(Value, Vec<Diagnostic>)>,
    output: OnceLock<(Value, Vec<Diagnostic>)>,
}

impl Expander {
    pub fn new(
        variables: Variables,
        includes: Includes,
        pages: Vec<usize>,
        settings: &Settings,
    ) -> Self {
        Self {
            dialect: variables.config.dialect(),
            origin: settings.url.clone(),
            base: url::encode(&settings.baseurl).into(),
            shown: vec![Shown::default(); variables.items.len()],
            variables,
            includes,
            pages,
            first_uses: OnceLock::new(),
            overruns: AtomicUsize::new(0),
        }
    }

    /// The body of an item, with its Liquid run.
    pub fn body(&self, id: usize, input: &Input, faults: &mut Vec<Diagnostic>) -> Arc<Text> {
        self.context(Some(id), input).body(id, faults)
    }

    /// One of the includes that every page gets. It is run once, so it sees no `page`.
    pub fn shared(&self, name: &str, input: &Input, faults: &mut Vec<Diagnostic>) -> String {
        let found = self.includes.named(name, input).map_err(|fault| faults.push(fault));
        let Ok(Some(template)) = found else { return String::new() };
        liquid::render(&template, &self.context(None, input), faults).as_str().trim().into()
    }

    /// Whether `text` stands in any item or include.
    pub fn mentions(&self, text: &str, input: &Input) -> bool {
        let finder = memchr::memmem::Finder::new(text);
        let holds = |source: &str| finder.find(source.as_bytes()).is_some();
        let mut includes =
            self.includes.files.iter().filter_map(|found| input.text(&found.file).ok());
        self.variables.items.iter().any(|item| holds(item.manuscript.body.as_str()))
            || includes.any(|source| holds(&source))
    }

    /// Parses the whole site, which only one with something to warn of pays for.
    fn first_uses(&self, input: &Input) -> &FirstUses {
        self.first_uses.get_or_init(|| {
            let items = self.variables.items.iter().filter(|item| has_liquid(item));
            let bodies = items.map(|item| Arc::new(Template::parse(&item.manuscript.body)));
            let includes = self.includes.files.iter();
            let includes =
                includes.filter_map(|found| self.includes.named(&found.path, input).ok()?);
            let mut uses = FirstUses::default();
            for template in bodies.chain(includes) {
                for (foreign, place) in template.foreign() {
                    uses.foreign.entry(foreign.clone()).or_insert(place);
                }
                for (name, place) in template.includes() {
                    uses.includes.entry(name.into()).or_insert(place);
                }
            }
            uses
        })
    }

    fn context<'a>(&'a self, item: Option<usize>, input: &'a Input) -> Context<'a> {
        Context { site: self, input, item, is_nested: false, wrapping: None }
    }
}

impl Expand for Expander {
    fn expand(
        &self,
        id: PageId,
        _: &Page,
        input: &Input,
        faults: &mut Vec<Diagnostic>,
    ) -> Arc<Text> {
        self.body(self.pages[id], input, faults)
    }
}

fn has_liquid(item: &Item) -> bool {
    item.front_matter.get("render_with_liquid").as_bool() != Some(false)
        && liquid::is_template(item.manuscript.body.as_str())
}

/// The site, as one item's Liquid sees it.
#[derive(Clone, Copy)]
struct Context<'a> {
    site: &'a Expander,
    input: &'a Input,
    item: Option<usize>,
    /// Whether the item is being shown inside another. It then sees only the source of the rest,
    /// so that no two can wait for each other.
    is_nested: bool,
    /// In a layout: `content` and `layout`.
    wrapping: Option<(&'a Value, &'a Value)>,
}

impl Context<'_> {
    fn item(&self, id: usize) -> &Item {
        &self.site.variables.items[id]
    }

    fn body(&self, id: usize, faults: &mut Vec<Diagnostic>) -> Arc<Text> {
        let body = &self.item(id).manuscript.body;
        match has_liquid(self.item(id)) {
            true => Arc::new(liquid::render(&Template::parse(body), self, faults)),
            false => body.clone(),
        }
    }

    /// Another item's `content`, `excerpt` or `output`.
    fn show(&self, id: usize, key: &str, faults: &mut Vec<Diagnostic>) -> Value {
        let shown = &self.site.shown[id];
        if self.is_nested {
            return shown
                .source
                .get_or_init(|| self.item(id).manuscript.body.as_str().into())
                .clone();
        }
        let cell = match key {
            "content" => &shown.content,
            "excerpt" => &shown.excerpt,
            _ => &shown.output,
        };
        let (value, met) = cell.get_or_init(|| {
            let (inner, mut met) = (Self { item: Some(id), is_nested: true, ..*self }, Vec::new());
            let body = inner.body(id, &mut met);
            let text =
                if key == "excerpt" { self.excerpt(id, body.as_str()) } else { body.as_str() };
            let html = if inner.is_markdown() { inner.markdown(text).into() } else { text.into() };
            (if key == "output" { inner.wrap(id, html, &mut met) } else { html }, met)
        });
        faults.extend(met.iter().cloned());
        value.clone()
    }

    fn excerpt<'t>(&self, id: usize, text: &'t str) -> &'t str {
        let places = [&self.item(id).front_matter, &self.site.variables.config.values];
        let separator = places.iter().find_map(|place| place.get("excerpt_separator").as_str());
        text.trim_start().split(separator.unwrap_or("\n\n")).next().unwrap_or_default()
    }

    /// Puts a document's own layouts around it.
    fn wrap(&self, id: usize, mut content: Value, faults: &mut Vec<Diagnostic>) -> Value {
        let mut child = self.item(id).front_matter.clone();
        let mut used = Vec::new();
        while let Some(name) = child.get("layout").to_text()
            && !used.contains(&name)
            && used.len() < limits::INCLUDE_DEPTH
        {
            let found =
                self.site.includes.layout(&name, self.input).map_err(|fault| faults.push(fault));
            let Ok(Some((template, layout))) = found else { break };
            let context = Context { wrapping: Some((&content, &layout)), ..*self };
            content = liquid::render(&template, &context, faults).as_str().into();
            child = layout;
            used.push(name);
        }
        content
    }

    /// The document before or after this one in its collection.
    fn neighbour(&self, id: usize, step: isize) -> Option<Value> {
        let other = id.checked_add_signed(step)?;
        let is_sibling =
            self.site.variables.items.get(other)?.collection? == self.item(id).collection?;
        is_sibling.then(|| self.site.variables.page(other))
    }
}

impl Host for Context<'_> {
    fn variable(&self, name: &str) -> Value {
        let variables = &self.site.variables;
        match (name, self.item, self.wrapping) {
            ("site", ..) => variables.site.clone(),
            ("jekyll", ..) => variables.jekyll.clone(),
            ("page", Some(id), _) => variables.page(id),
            ("content", _, Some((value, _))) | ("layout", _, Some((_, value))) => value.clone(),
            _ => Value::Nil,
        }
    }

    fn property(&self, owner: &Value, key: &str, faults: &mut Vec<Diagnostic>) -> Option<Value> {
        let variables = &self.site.variables;
        let id = || variables.item_of(owner);
        match key {
            _ if variables::is_same(owner, &variables.site) => variables.list(key),
            "content" | "excerpt" | "output" => Some(self.show(id()?, key, faults)),
            "next" => self.neighbour(id()?, 1),
            "previous" => self.neighbour(id()?, -1),
            _ => None,
        }
    }

    fn include(&self, name: &str, relative: bool) -> Result<Option<Arc<Template>>> {
        let includes = &self.site.includes;
        if let Some(id) = self.item.filter(|_| relative) {
            return includes.beside(&self.item(id).manuscript.file, name, self.input);
        }
        includes.named(name, self.input).map_err(|fault| {
            let first = || self.site.first_uses(self.input).includes.get(name);
            match (!fault.is_error()).then(first).flatten() {
                Some(place) => fault.at(place.clone()),
                None => fault,
            }
        })
    }

    fn link(&self, path: &str) -> Result<String> {
        let variables = &self.site.variables;
        let path = url::composed(path.trim_start_matches("./").trim_start_matches('/'));
        variables.link(&path).ok_or_else(|| {
            let message = format!("the `link` tag names `{path}`, which is not part of the site");
            Diagnostic::error(message).hint(match variables.namesake(&path) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "give the file's path from the top of the site, with its extension".into(),
            })
        })
    }

    fn post_url(&self, name: &str) -> Result<String> {
        self.site.variables.post_url(name).ok_or_else(|| {
            Diagnostic::error(format!("there is no post `{name}`"))
                .hint("give the name of a file in `_posts/`, without its extension")
        })
    }

    fn address(&self) -> (&str, &str) {
        (&self.site.origin, &self.site.base)
    }

    fn markdown(&self, text: &str) -> String {
        markdown::to_html(text, &self.site.dialect)
    }

    fn is_markdown(&self) -> bool {
        self.wrapping.is_none()
            && self.item.is_some_and(|id| url::is_markdown(&self.item(id).manuscript.path))
    }

    fn first_use(&self, foreign: &Foreign) -> Option<Location> {
        self.site.first_uses(self.input).foreign.get(foreign).cloned()
    }

    fn overruns(&self) -> &AtomicUsize {
        &self.site.overruns
    }
}
