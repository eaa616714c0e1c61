//! Reads a site's `_layouts`, and follows each page's chain of them out to the theme's frame.
//!
//! trifold's own frame takes the place of just-the-docs' layouts, and of any layout that is a whole
//! HTML document. The layouts inside that make the page's body.

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::config::Config;
use super::defaults;
use super::includes::Includes;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::value::{Map, Value, Yaml};
use crate::base::{limits, url};
use crate::disk::input::{Found, Input};
use crate::expand::liquid::Template;
use crate::read::Manuscript;

/// just-the-docs puts these around its frame, so a site's copy of one is not part of a body.
const AROUND_THE_FRAME: [&str; 3] = ["table_wrappers", "vendor/compress", "compress"];

/// The layouts of just-the-docs that draw its frame.
const FRAMES: [&str; 2] = ["default", "minimal"];

/// The layouts of just-the-docs that do nothing but ask for `default`, which a site may replace.
const PASSING_ON: [&str; 4] = ["about", "home", "page", "post"];

/// A site's own layouts by name, each parsed once.
pub struct Layouts(HashMap<String, Result<Layout>>);

/// One file in `_layouts`.
pub struct Layout {
    pub file: Arc<Path>,
    pub template: Template,
    pub source: Arc<str>,
    front_matter: Value,
    /// Whether it has its own `<html>` or `<body>`, directly or through an include.
    is_document: bool,
}

/// The layouts that go around one page.
pub struct Chain<'a> {
    /// From the inside, each with what it sees as `layout`.
    pub own: Vec<(&'a Layout, Value)>,
    pub end: End<'a>,
}

/// What the outermost of a page's own layouts asks for in turn.
pub enum End<'a> {
    Nothing,
    /// A layout that the site does not have, and so one of its theme's.
    Theme(String),
    Document(&'a Layout),
    Fault(Diagnostic),
}

impl Layouts {
    pub fn read(config: &Config, includes: &Includes, input: &Input) -> Self {
        let is_wanted = |path: &str, _| !url::file_name(path).starts_with('.');
        let mut layouts = HashMap::default();
        // A file that cannot be read is reported by the pages that use it.
        for found in input.walk(&config.layouts_folder(), &is_wanted, &mut Vec::new()) {
            let name = url::split_extension(&found.path).0;
            if !AROUND_THE_FRAME.contains(&name) && !found.path.ends_with('~') {
                layouts.insert(name.into(), Layout::read(&found, includes, input));
            }
        }
        Self(layouts)
    }

    pub fn all(&self) -> impl Iterator<Item = &Layout> {
        self.0.values().flatten()
    }

    /// A warning if `name`, which no layout has, looks like a slip for one of the site's own.
    ///
    /// Any other name may be that of a theme's layout, and the page loses nothing by it.
    pub fn misspelt(&self, name: &str) -> Option<Diagnostic> {
        let mut names: Vec<_> = self.0.keys().map(String::as_str).collect();
        names.sort_unstable();
        let fault =
            Diagnostic::warning(format!("there is no layout `{name}`")).suggest(name, names);
        (fault.hint.is_some() && !FRAMES.contains(&name)).then_some(fault)
    }

    /// The layout called `name` and those that it asks for. As in Jekyll, none is used twice.
    pub fn chain(&self, name: Option<&str>) -> Chain<'_> {
        let mut own: Vec<(&Layout, Value)> = Vec::new();
        let mut next = name.map(String::from);
        let end = loop {
            let Some(name) = next else { break End::Nothing };
            let layout = match self.0.get(&name) {
                None if PASSING_ON.contains(&&*name) => {
                    next = Some("default".into());
                    continue;
                }
                None => break End::Theme(name),
                Some(Err(fault)) => break End::Fault(fault.clone()),
                Some(Ok(layout)) if layout.is_document => break End::Document(layout),
                Some(Ok(layout)) => layout,
            };
            if own.iter().any(|(used, _)| used.file == layout.file) {
                break End::Nothing;
            }
            if own.len() == limits::INCLUDE_DEPTH {
                let message = format!("layouts nest more than {} deep", limits::INCLUDE_DEPTH);
                let fault = Diagnostic::error(message).in_file(&layout.file);
                break End::Fault(fault.hint("merge some of them"));
            }
            let mut variables: Map = layout.front_matter.as_map().cloned().unwrap_or_default();
            if let Some((_, inner)) = own.last() {
                defaults::merge(&mut variables, inner);
            }
            own.push((layout, variables.into()));
            next = named_in(&layout.front_matter);
        };
        Chain { own, end }
    }
}

impl Chain<'_> {
    /// The front matter of its layouts, in which the innermost wins.
    pub fn variables(&self) -> Value {
        self.own.last().map(|(_, variables)| variables.clone()).unwrap_or_default()
    }
}

/// The layout that some front matter asks for, if any.
pub fn named_in(front_matter: &Value) -> Option<String> {
    front_matter.get("layout").to_text().filter(|name| !["", "none", "nil"].contains(&&**name))
}

impl Layout {
    fn read(found: &Found, includes: &Includes, input: &Input) -> Result<Self> {
        let Manuscript { front_matter, body, .. } =
            Manuscript::split(&found.path, &found.file, input.text(&found.file)?, Yaml::V1_1)?;
        let body = body.text(input)?;
        let template = Template::parse(body);
        let is_document =
            opens_document(body.as_str()) || includes_document(&template, includes, input);
        let (file, source) = (found.file.clone(), body.as_str().into());
        Ok(Self { file, template, source, front_matter, is_document })
    }
}

/// Whether a line starts a document, perhaps after a Liquid tag. A script may hold the same words.
fn opens_document(source: &str) -> bool {
    source.lines().flat_map(|line| line.split("%}")).any(|text| {
        let start = text.trim_ascii_start().as_bytes();
        ["<!doctype html", "<html", "<body"].iter().any(|tag| {
            start.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag.as_bytes()))
        })
    })
}

/// Whether a layout leaves its `<html>` to an include, as `header.html` often has it.
fn includes_document(template: &Template, includes: &Includes, input: &Input) -> bool {
    let names =
        |template: &Template| Vec::from_iter(template.includes().map(|(name, _)| name.into()));
    let (mut open, mut seen): (Vec<String>, _) = (names(template), HashSet::default());
    while let Some(name) = open.pop() {
        if seen.insert(name.clone())
            && let Ok(Some(included)) = includes.named(&name, input)
        {
            if includes.source(&name, input).is_some_and(|source| opens_document(&source)) {
                return true;
            }
            open.extend(names(&included));
        }
    }
    false
}
