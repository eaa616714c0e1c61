//! Runs Liquid, the template language of Jekyll's pages.
//!
//! A [`Template`] and a [`Host`] go in, and text that remembers its origins comes out. What is
//! undefined is nil, a fault costs only its own tag, and the work of one page is bounded.
//! `tests/spec/liquid*.txt` specify the language.

mod coerce;
mod date;
mod evaluate;
mod expression;
mod filters;
mod lexer;
mod memo;
mod meter;
mod output;
mod render;
#[cfg(any(test, fuzzing))]
mod sandbox;
mod template;
#[cfg(test)]
mod tests;
mod traverse;
mod zone;

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

pub use self::date::Moment;
pub use self::filters::{Slug, capitalize, slugify};
pub use self::memo::Memo;
pub use self::render::{render, render_around};
#[cfg(any(test, fuzzing))]
pub(crate) use self::sandbox::exercise;
pub use self::template::{Foreign, Template};
pub use self::zone::Zone;
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::value::Value;

/// What a template knows of the site and the page around it.
pub trait Host {
    /// A variable that the template did not set, such as `site` or `page`.
    fn variable(&self, name: &str) -> Value;

    /// A key that the map `owner` lacks because it is costly, such as `site.pages`.
    ///
    /// A map that has an `output` is printed as that.
    fn property(&self, owner: &Value, key: &str, faults: &mut Vec<Diagnostic>) -> Option<Value>;

    /// The template that an include names, or `None` if it stands for nothing.
    fn include(&self, name: &str, relative: bool) -> Result<Option<Arc<Template>>>;

    /// The URL, without the base path, of the file at `path`.
    fn link(&self, path: &str) -> Result<String>;

    /// The URL, without the base path, of the post whose file is called `name`.
    fn post_url(&self, name: &str) -> Result<String>;

    /// The site's origin and its base path, neither with a final slash.
    fn address(&self) -> (&str, &str);

    /// The site's time zone. Without one, each time stays in the zone that it was written in.
    fn zone(&self) -> Option<&Zone>;

    /// What filters have made of the site's lists so far.
    fn memo(&self) -> &Memo;

    /// Markdown as HTML.
    fn markdown(&self, text: &str) -> String;

    /// A layout's `content` as HTML, without the space around it, once that has been asked for.
    fn converted_content(&self) -> Option<&str> {
        None
    }

    /// Whether what the template yields will be read as Markdown.
    fn is_markdown(&self) -> bool;

    /// Where the site first uses something of a plugin's, so that all uses make one warning.
    fn first_use(&self, foreign: &Foreign) -> Option<Location>;

    /// How many of the site's pages have passed a limit so far.
    fn overruns(&self) -> &AtomicUsize;
}

/// Whether there is anything in `text` to run.
pub fn is_template(text: &str) -> bool {
    lexer::next_opening(text).is_some()
}

/// Why rendering leaves a tag early.
enum Stop {
    Break,
    Continue,
    /// The tag yields nothing, and the next one runs.
    Fault(Diagnostic),
    /// Every open block and include is abandoned.
    Limit(Diagnostic),
}

type Flow<T = ()> = Result<T, Stop>;
