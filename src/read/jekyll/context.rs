//! The site as one item's Liquid sees it, and the layouts that go around that item.

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, OnceLock};

use super::expand::Expander;
use super::item::Item;
use super::layouts::End;
use super::variables;
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::text::Text;
use crate::base::url;
use crate::base::value::Value;
use crate::disk::input::Input;
use crate::document::markdown;
use crate::expand::liquid::{self, Foreign, Host, Memo, Template, Zone};

/// The forms in which other pages show an item. Each is made once.
#[derive(Clone, Default)]
pub struct Shown {
    source: OnceLock<Value>,
    content: OnceLock<Form>,
    excerpt: OnceLock<Form>,
    output: OnceLock<Form>,
}

/// One such form, with its faults, which each page that shows it reports.
#[derive(Clone)]
struct Form {
    html: Value,
    faults: Vec<Diagnostic>,
}

/// What Liquid is being run for.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    /// The body of an item.
    Body(usize),
    /// A layout around an item: what is inside it, that as HTML, and the variable `layout`.
    Layout { item: usize, content: &'a Text, html: &'a OnceCell<Value>, variables: &'a Value },
    /// The head or the foot of an item's page.
    Frame(usize),
    /// The head or the foot of no page in particular. The flag is set if it asks for one.
    Site(&'a Cell<bool>),
}

/// One run of Liquid in a site.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    site: &'a Expander,
    input: &'a Input,
    scope: Scope<'a>,
    /// Whether the item is being shown inside another. It then sees only the source of the rest,
    /// so that no two can wait for each other.
    is_nested: bool,
    /// See [`probing`](Self::probing).
    is_probing: bool,
}

impl<'a> Context<'a> {
    pub fn new(site: &'a Expander, input: &'a Input, scope: Scope<'a>) -> Self {
        Self { site, input, scope, is_nested: false, is_probing: false }
    }

    /// Lets a `link` tag name a file that is not part of the site yet.
    pub fn probing(self) -> Self {
        Self { is_probing: true, ..self }
    }

    /// The body of an item, with its Liquid run, for anything but the item's own page.
    pub fn body(&self, id: usize, faults: &mut Vec<Diagnostic>) -> Arc<Text> {
        match self.item(id).manuscript.body.quote(self.input) {
            Ok(source) => self.run(id, source, faults),
            Err(fault) => {
                faults.push(fault);
                Arc::default()
            }
        }
    }

    /// Runs the Liquid in `source`, which is the body of an item.
    pub fn run(&self, id: usize, source: Arc<Text>, faults: &mut Vec<Diagnostic>) -> Arc<Text> {
        let context = Self { scope: Scope::Body(id), ..*self };
        match self.item(id).has_liquid() {
            true => Arc::new(liquid::render(&Template::parse(&source), &context, faults)),
            false => source,
        }
    }

    /// Puts an item's own layouts around its body.
    pub fn wrap(&self, id: usize, mut text: Arc<Text>, faults: &mut Vec<Diagnostic>) -> Arc<Text> {
        let chain = self.site.layouts.chain(self.item(id).layout.as_deref());
        for (layout, variables) in &chain.own {
            let html = OnceCell::new();
            let scope = Scope::Layout { item: id, content: &text, html: &html, variables };
            let context = Context { scope, ..*self };
            text = Arc::new(liquid::render_around(&layout.template, &text, &context, faults));
        }
        if let End::Fault(fault) = chain.end {
            faults.push(fault);
        }
        text
    }

    /// An item's text, with what is Markdown in it converted.
    pub fn html(&self, id: usize, text: &Text) -> String {
        let convert = |(range, is_html): (Range<usize>, bool)| match &text.as_str()[range] {
            part if is_html || !self.is_in_markdown(id) => part.to_owned(),
            part => self.markdown(part),
        };
        text.parts().map(convert).collect()
    }

    fn item(&self, id: usize) -> &'a Item {
        &self.site.variables.items[id]
    }

    fn is_in_markdown(&self, id: usize) -> bool {
        url::is_markdown(&self.item(id).manuscript.path)
    }

    /// The item that is `page`.
    fn subject(&self) -> Option<usize> {
        match self.scope {
            Scope::Body(item) | Scope::Layout { item, .. } | Scope::Frame(item) => Some(item),
            Scope::Site(wants_page) => {
                wants_page.set(true);
                None
            }
        }
    }

    /// Another item's `content`, `excerpt` or `output`.
    fn show(&self, id: usize, key: &str, faults: &mut Vec<Diagnostic>) -> Value {
        let shown = &self.site.shown[id];
        let cell = match key {
            _ if self.is_nested => {
                let source = || {
                    let text = self.item(id).manuscript.body.quote(self.input);
                    text.unwrap_or_default().as_str().into()
                };
                return shown.source.get_or_init(source).clone();
            }
            "content" => &shown.content,
            "excerpt" => &shown.excerpt,
            _ => &shown.output,
        };
        let form = cell.get_or_init(|| {
            let mut faults = Vec::new();
            // The form outlasts a probe, so it must have its faults.
            let inner = Context { is_nested: true, is_probing: false, ..*self };
            let body = inner.body(id, &mut faults);
            let text = match key {
                "content" => body,
                "excerpt" => self.excerpt(id, body.as_str()).into(),
                _ => inner.wrap(id, body, &mut faults),
            };
            Form { html: self.html(id, &text).into(), faults }
        });
        faults.extend(form.faults.iter().cloned());
        form.html.clone()
    }

    fn excerpt(&self, id: usize, text: &str) -> Text {
        let places = [&self.item(id).front_matter, &self.site.variables.config.values];
        let separator = places.iter().find_map(|place| place.get("excerpt_separator").as_str());
        let start = text.trim_start().split(separator.unwrap_or("\n\n")).next();
        Text::new(start.unwrap_or_default().into(), self.item(id).manuscript.file.clone(), 1)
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
        let site = self.site;
        let of_page = |value: &dyn Fn(usize) -> Value| self.subject().map_or(Value::Nil, value);
        match (name, self.scope) {
            ("site", _) => site.variables.site.clone(),
            ("jekyll", _) => site.variables.jekyll.clone(),
            ("page", _) => of_page(&|id| site.variables.page(id)),
            (_, Scope::Body(_)) => Value::Nil,
            ("layout", Scope::Layout { variables, .. }) => variables.clone(),
            ("content", Scope::Layout { item, content, html, .. }) => {
                html.get_or_init(|| self.html(item, content).into()).clone()
            }
            ("layout", _) => {
                of_page(&|id| site.layouts.chain(self.item(id).layout.as_deref()).variables())
            }
            // The page reports the faults of its own body.
            ("content", _) => of_page(&|id| self.show(id, "output", &mut Vec::new())),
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
        if relative && let Some(id) = self.subject() {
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
        let as_written = || self.is_probing.then(|| format!("/{}", url::encode(&path)));
        variables.link(&path).or_else(as_written).ok_or_else(|| {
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

    fn zone(&self) -> Option<&Zone> {
        self.site.variables.zone.as_ref()
    }

    fn memo(&self) -> &Memo {
        &self.site.variables.memo
    }

    fn markdown(&self, text: &str) -> String {
        markdown::to_html(text, &self.site.dialect)
    }

    fn converted_content(&self) -> Option<&str> {
        let Scope::Layout { html, .. } = self.scope else { return None };
        html.get()?.as_str().map(str::trim_ascii)
    }

    fn is_markdown(&self) -> bool {
        matches!(self.scope, Scope::Body(id) if self.is_in_markdown(id))
    }

    fn first_use(&self, foreign: &Foreign) -> Option<Location> {
        self.site.first_uses(self.input).foreign.get(foreign).cloned()
    }

    fn overruns(&self) -> &AtomicUsize {
        &self.site.overruns
    }
}
