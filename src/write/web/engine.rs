//! Runs the theme's templates.

use std::sync::Arc;

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, State, UndefinedBehavior, Value};

use super::Theme;
use super::draft::{Hole, Seal};
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::{escape, limits, url};

/// The templates, compiled, with the functions and filters that they may use.
pub struct Engine {
    environment: Environment<'static>,
    theme: Arc<Theme>,
}

impl Engine {
    /// Every template sees the entries of `globals`. Fails if one has a syntax error.
    pub fn new(
        theme: Arc<Theme>,
        seal: &Seal,
        globals: impl IntoIterator<Item = (&'static str, Value)>,
    ) -> Result<Self> {
        let mut environment = environment();
        let files = theme.clone();
        environment.set_loader(move |path| Ok(source(&files, path)));
        for (name, value) in globals {
            environment.add_global(name, value);
        }

        let (for_url, for_online) = (seal.clone(), seal.clone());
        environment.add_function("url", move |path: &str| {
            Value::from_safe_string(for_url.mark(Hole::Url(path)))
        });
        environment.add_filter("online", move |text: Value| {
            let marked = for_online.online(text.as_str().unwrap_or_default());
            if text.is_safe() { Value::from_safe_string(marked) } else { marked.into() }
        });

        for path in theme.paths("layouts/").chain(theme.paths("partials/")) {
            environment.get_template(path).map_err(|error| diagnose(&theme, path, &error))?;
        }
        Ok(Self { environment, theme })
    }

    /// The draft that the template at `layout` makes of `view`.
    pub fn draft(&self, layout: &str, view: Value) -> Result<String> {
        let template = self.environment.get_template(layout);
        template
            .and_then(|found| found.render(view))
            .map_err(|error| diagnose(&self.theme, layout, &error))
    }
}

/// What one of the theme's templates makes of `view`. It stands alone, with no `url` and no
/// `include`.
pub fn template(theme: &Theme, path: &str, view: Value) -> Result<String> {
    let source = theme.text(path).unwrap_or_default();
    environment()
        .render_named_str(path, source, view)
        .map_err(|error| diagnose(theme, path, &error))
}

/// The syntax and the escaping that all templates share.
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

/// A template as it is compiled. The embedded ones lose their indentation.
fn source(theme: &Theme, path: &str) -> Option<String> {
    let text = theme.text(path)?;
    if url::has_extension(path, &["js"]) {
        theme.script(path)
    } else if theme.is_own(path) {
        Some(text.into())
    } else {
        Some(text.lines().flat_map(|line| [line.trim_start(), "\n"]).chain(["\n"]).collect())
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
