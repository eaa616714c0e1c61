//! Runs each page's Liquid against the site, and puts the site's own layouts around it.
//!
//! A page with neither costs nothing.

use std::cell::Cell;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::context::{Context, Scope, Shown};
use super::includes::{FOOTER, HEAD, Includes, NAV_FOOTER};
use super::layouts::{End, Layouts};
use super::variables::Variables;
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::text::Text;
use crate::base::url;
use crate::base::value::Value;
use crate::disk::input::Input;
use crate::document::markdown::Dialect;
use crate::expand::liquid::{self, Foreign, Template};
use crate::project::settings::Settings;
use crate::read::{Body, Expand, Frame, Page, PageId};

/// All that the Liquid of a site shares.
pub struct Expander {
    pub variables: Variables,
    pub includes: Includes,
    pub layouts: Layouts,
    pub dialect: Dialect,
    pub origin: String,
    pub base: String,
    /// By item.
    pub shown: Vec<Shown>,
    /// How many runs have exceeded a limit.
    pub overruns: AtomicUsize,
    /// The item of each page.
    pages: Vec<usize>,
    first_uses: OnceLock<FirstUses>,
    /// Whether a page or a template calls just-the-docs' script.
    calls_theme_script: bool,
    /// Whether the head or a footer looks at `page`, so that each page needs its own.
    has_page_frames: bool,
}

/// Where a site first uses each plugin's tag or filter, and each include. The warning that one is
/// left out always points there, so that it is printed once.
#[derive(Default)]
pub struct FirstUses {
    pub foreign: HashMap<Foreign, Location>,
    pub includes: HashMap<String, Location>,
}

impl Expander {
    pub fn new(
        variables: Variables,
        includes: Includes,
        layouts: Layouts,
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
            layouts,
            pages,
            first_uses: OnceLock::new(),
            overruns: AtomicUsize::new(0),
            calls_theme_script: false,
            has_page_frames: false,
        }
    }

    /// The head and the foot for no page in particular. Learns whether pages need their own.
    pub fn site_frame(&mut self, input: &Input, faults: &mut Vec<Diagnostic>) -> Frame {
        self.calls_theme_script = self.any_template(&calls_theme_script, input)
            || self.variables.items.iter().any(|item| item.manuscript.gist.calls_theme_script);
        let (wants_page, mut met) = (Cell::new(false), Vec::new());
        let frame = self.run_frame(Scope::Site(&wants_page), input, &mut met);
        self.has_page_frames = wants_page.get();
        // Without a page, these faults may be false. Each page then runs its own frame and reports.
        if !self.has_page_frames {
            faults.append(&mut met);
        }
        frame
    }

    /// The text of an item that is written without the theme.
    pub fn file(&self, id: usize, input: &Input, faults: &mut Vec<Diagnostic>) -> String {
        let context = Context::new(self, input, Scope::Body(id));
        let mut text = context.body(id, faults);
        // `defaults` may give a feed or a script a layout that only makes sense in the frame.
        let layout = self.variables.items[id].layout.as_deref();
        if matches!(self.layouts.chain(layout).end, End::Nothing | End::Fault(_)) {
            text = context.wrap(id, text, faults);
        }
        context.html(id, &text)
    }

    /// This parses every page and include, so it is called only when there is something to warn of.
    pub fn first_uses(&self, input: &Input) -> &FirstUses {
        self.first_uses.get_or_init(|| {
            let mut uses = FirstUses::default();
            let mut note = |template: &Template| {
                for (foreign, place) in template.foreign() {
                    uses.foreign.entry(foreign.clone()).or_insert(place);
                }
                for (name, place) in template.includes() {
                    uses.includes.entry(name.into()).or_insert(place);
                }
            };
            for item in self.variables.items.iter().filter(|item| item.has_liquid()) {
                let body = item.manuscript.body.quote(input).unwrap_or_default();
                note(&Template::parse(&body));
            }
            for found in &self.includes.files {
                if let Ok(Some(template)) = self.includes.named(&found.path, input) {
                    note(&template);
                }
            }
            uses
        })
    }

    fn run_frame(&self, scope: Scope, input: &Input, faults: &mut Vec<Diagnostic>) -> Frame {
        let context = Context::new(self, input, scope);
        let mut run = |name: &str| {
            let found = self.includes.named(name, input).map_err(|fault| faults.push(fault));
            let Ok(Some(template)) = found else { return String::new() };
            liquid::render(&template, &context, faults).as_str().trim().into()
        };
        let mut head = run(HEAD);
        if self.calls_theme_script || head.contains("<script") {
            head.insert_str(0, &format!("<script>{}</script>", include_str!("interface.js")));
        }
        Frame { head, footer: [FOOTER, NAV_FOOTER].map(run).join("\n").trim().into() }
    }

    /// Whether the source of any layout or include is `wanted`.
    fn any_template(&self, wanted: &dyn Fn(&str) -> bool, input: &Input) -> bool {
        let mut includes =
            self.includes.files.iter().filter_map(|found| input.text(&found.file).ok());
        self.layouts.all().any(|layout| wanted(&layout.source))
            || includes.any(|source| wanted(&source))
    }
}

/// Whether `text` calls just-the-docs' script.
pub fn calls_theme_script(text: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), b"jtd.").is_some()
}

/// Whether any text in `value` is `wanted`.
fn holds(value: &Value, wanted: &dyn Fn(&str) -> bool) -> bool {
    match value {
        Value::Str(text) => wanted(text),
        Value::List(items) => items.iter().any(|item| holds(item, wanted)),
        Value::Map(map) => map.values().any(|item| holds(item, wanted)),
        _ => false,
    }
}

impl Expand for Expander {
    fn expand(
        &self,
        id: PageId,
        _: &Page,
        body: &Body,
        input: &Input,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Option<Arc<Text>>> {
        let id = self.pages[id];
        let item = &self.variables.items[id];
        let chain = self.layouts.chain(item.layout.as_deref());
        if !item.has_liquid() && chain.own.is_empty() && !matches!(chain.end, End::Fault(_)) {
            return Ok(None);
        }
        let context = Context::new(self, input, Scope::Body(id));
        let text = context.run(id, body.text(input)?.clone(), faults);
        Ok(Some(context.wrap(id, text, faults)))
    }

    fn probe(&self, id: PageId, page: &Page, input: &Input) -> Option<Arc<Text>> {
        let (id, faults) = (self.pages[id], &mut Vec::new());
        let context = Context::new(self, input, Scope::Body(id)).probing();
        let text = context.run(id, page.body.text(input).ok()?.clone(), faults);
        Some(context.wrap(id, text, faults))
    }

    fn pages_given(&self, wanted: &dyn Fn(&str) -> bool, input: &Input) -> Vec<PageId> {
        let is_shared = holds(&self.variables.site, wanted) || self.any_template(wanted, input);
        let is_given = |id: &PageId| {
            is_shared || holds(&self.variables.items[self.pages[*id]].front_matter, wanted)
        };
        (0..self.pages.len()).filter(is_given).collect()
    }

    fn frame(&self, id: PageId, input: &Input, faults: &mut Vec<Diagnostic>) -> Option<Frame> {
        self.has_page_frames.then(|| self.run_frame(Scope::Frame(self.pages[id]), input, faults))
    }
}
