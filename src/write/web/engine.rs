//! Runs the theme's templates.

use std::collections::HashSet;
use std::sync::Arc;

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, State, UndefinedBehavior, Value};

use super::Theme;
use super::words::fill_template;
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::words::Words;
use crate::base::{escape, limits, url};

/// The templates, compiled, with the filters that they may use.
pub struct Engine {
    environment: Environment<'static>,
    pub(super) theme: Arc<Theme>,
    /// The variables that the site's own templates name on every page, such as `site.contents`.
    named: HashSet<String>,
}

impl Engine {
    /// Fails if a template has a syntax error.
    pub fn new(theme: Arc<Theme>, words: &Words) -> Result<Self> {
        let mut environment = environment();
        let (files, words) = (theme.clone(), words.clone());
        environment.set_loader(move |path| Ok(source(&files, &words, path)));

        let mut named = HashSet::new();
        for (path, _) in theme.own_texts() {
            match environment.get_template(path) {
                Ok(_) if path == "layouts/contents.html" || path.starts_with("book/") => {}
                Ok(template) => named.extend(template.undeclared_variables(true)),
                Err(error) if path.starts_with("layouts/") || path.starts_with("partials/") => {
                    return Err(diagnose(&theme, path, &error));
                }
                // Stylesheets and scripts need not be templates.
                Err(_) => {}
            }
        }
        Ok(Self { environment, theme, named })
    }

    /// What the template at `path` makes of `view`.
    pub fn render(&self, path: &str, view: Value) -> Result<String> {
        let template = self.environment.get_template(path);
        template
            .and_then(|found| found.render(view))
            .map_err(|error| diagnose(&self.theme, path, &error))
    }

    /// Whether one of the site's own templates may look at `variable`, or at a part of it.
    pub fn may_read(&self, variable: &str) -> bool {
        let holds = |outer: &str, inner: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        self.named.iter().any(|name| holds(name, variable) || holds(variable, name))
    }
}

/// The syntax, the escaping and the limits of all templates.
fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
    environment.set_syntax(syntax.unwrap_or_default());
    environment.set_formatter(print);
    // One footer serves pages with front matter and without.
    environment.set_undefined_behavior(UndefinedBehavior::Chainable);
    environment.set_auto_reload(false);
    // Enough for a dozen nested includes, and safe on a worker's stack without optimisation.
    environment.set_recursion_limit(150);
    environment.set_fuel(Some(limits::TEMPLATE_STEPS));
    environment
        .add_filter("json", |value: Value| Value::from_safe_string(escape::script_json(&value)));
    environment.add_filter("online", |state: &State, text: Value| {
        let edition = state.lookup("site").and_then(|site| site.get_attr("edition").ok());
        if edition == Some("offline".into()) { "".into() } else { text }
    });
    environment
}

fn diagnose(theme: &Theme, layout: &str, error: &Error) -> Diagnostic {
    // The fault is in the innermost of the templates that include each other.
    let causes = std::iter::successors(Some(error), |&outer| {
        std::error::Error::source(outer)?.downcast_ref()
    });
    let error = causes.last().unwrap_or(error);
    let file = theme.file(error.name().unwrap_or(layout));
    let detail = error.detail().map(|detail| format!(": {detail}")).unwrap_or_default();
    let message = match error.kind() {
        ErrorKind::OutOfFuel => {
            format!("a template takes more than {} steps", limits::TEMPLATE_STEPS)
        }
        kind => format!("{kind} in a template{detail}"),
    };
    Diagnostic::error(message)
        .at(Location { line: error.line(), ..Location::file(file) })
        .hint("templates are MiniJinja, and the manual's page on theming lists what they can use")
}

/// A template as it is compiled. The embedded ones lose their indentation, and gain their words.
fn source(theme: &Theme, words: &Words, path: &str) -> Option<String> {
    let text = theme.text(path)?;
    if url::has_extension(path, &["js"]) {
        theme.script(path)
    } else if theme.is_own(path) {
        Some(text.into())
    } else {
        let mut source = String::new();
        push_embedded(&mut source, theme, text);
        Some(fill_template(&source, words) + "\n")
    }
}

/// Appends an embedded template. The embedded partials that it includes are put in its place, which
/// spares every page a dozen calls.
fn push_embedded(out: &mut String, theme: &Theme, text: &str) {
    for line in text.lines().map(str::trim_start) {
        let included = line.strip_circumfix("{% include \"", "\" %}");
        match included.filter(|path| !theme.is_own(path)).and_then(|path| theme.text(path)) {
            Some(partial) => push_embedded(out, theme, partial),
            None => out.extend([line, "\n"]),
        }
    }
}

/// Prints as the rest of trifold does: nothing for `none`, and slashes left as they are.
fn print(out: &mut minijinja::Output, state: &mut State, value: &Value) -> Result<(), Error> {
    match value.as_str() {
        Some(text) if !value.is_safe() && *state.auto_escape() == AutoEscape::Html => {
            Ok(out.write_str(&escape::html(text))?)
        }
        None if value.is_none() => Ok(()),
        _ => minijinja::escape_formatter(out, state, value),
    }
}
