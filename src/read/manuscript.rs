//! Turns a file that may be a page into its front matter and its body.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Body, Gist, Page};
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::url::{self, Route};
use crate::base::value::{self, Value, Yaml};
use crate::document::markdown::{self, Dialect};

/// A file that has been read but has no place in the site yet.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub struct Manuscript {
    /// Its path from the content folder.
    pub path: String,
    pub file: Arc<Path>,
    /// Whether a hook made it.
    pub generated: bool,
    /// A map if the file has front matter, even an empty one, and otherwise `Nil`.
    pub front_matter: Value,
    /// The front matter as written.
    pub(super) header: String,
    pub body: Body,
    pub gist: Gist,
}

impl Manuscript {
    /// Takes all of `text` as the body.
    pub fn whole(path: &str, file: &Arc<Path>, text: String) -> Self {
        let body = Body::new(text, file, 0, 1);
        Self {
            path: path.into(),
            file: file.clone(),
            generated: false,
            front_matter: Value::Nil,
            header: String::new(),
            body,
            gist: Gist::default(),
        }
    }

    /// Splits `text` at the end of its front matter, if it has any.
    ///
    /// A file whose front matter cannot be read is an error as a whole: what could not be read
    /// may be `published: false`.
    pub fn split(path: &str, file: &Arc<Path>, mut text: String, yaml: Yaml) -> Result<Self> {
        let mut lines = text.split_inclusive('\n');
        let Some(opening) = lines.next().filter(|line| matches!(line.trim_end(), "---" | "+++"))
        else {
            return Ok(Self::whole(path, file, text));
        };
        if url::is_markdown(path) && opens_with_rule(&text) {
            return Ok(Self::whole(path, file, text));
        }
        let is_toml = opening.starts_with('+');
        let closings: &[_] = if is_toml { &["+++"] } else { &["---", "..."] };
        let fault =
            |message, hint| Diagnostic::error(message).at(Location::line(file, 1)).hint(hint);
        let (mut end, mut line_number) = (opening.len(), 2);
        let closing = loop {
            match lines.next() {
                Some(line) if closings.contains(&line.trim_end()) => break line,
                Some(line) => (end, line_number) = (end + line.len(), line_number + 1),
                None => {
                    return Err(fault(
                        "the front matter is never closed",
                        "end it with a line like its first, or write `***` for a rule",
                    ));
                }
            }
        };
        let front_matter = match is_toml {
            // The opening's line break keeps the numbers of the lines true.
            true => value::from_toml(&text[opening.len() - 1..end], file).map(with_plain_dates)?,
            false => yaml.read(&text[opening.len()..end], file, 2)?,
        };
        let front_matter = match front_matter {
            Value::Nil => value::Map::default().into(),
            map @ Value::Map(_) => map,
            _ => {
                return Err(fault(
                    "the front matter has no keys",
                    "write `key: value` with a space after the colon, or `***` for a rule",
                ));
            }
        };
        let header = text.drain(..end + closing.len()).as_str().to_owned();
        let body = Body::new(text, file, header.len(), line_number + 1);
        Ok(Self {
            path: path.into(),
            file: file.clone(),
            generated: false,
            front_matter,
            header,
            body,
            gist: Gist::default(),
        })
    }

    /// Marks it as made by a hook.
    pub fn generated(self) -> Self {
        Self { generated: true, ..self }
    }

    /// The heading that `text`, its body, opens with, unless the front matter has a title.
    pub fn heading_for_title(&self, text: &str, dialect: &Dialect) -> Option<String> {
        let is_untitled = self.spell("title", self.front_matter.get("title")).is_none();
        let is_wanted = is_untitled && url::is_markdown(&self.path);
        is_wanted.then(|| markdown::first_heading(text, dialect)).flatten()
    }

    /// Where `key` stands in the front matter, or else the whole file.
    pub fn locate(&self, key: &str) -> Location {
        Location { line: self.entry(key).map(|(index, _)| index + 1), ..Location::file(&self.file) }
    }

    /// The text of `value`, which `key` has, as it was typed: `1.10` is not `1.1`, nor `No`
    /// `false`.
    pub fn spell(&self, key: &str, value: &Value) -> Option<String> {
        let is_respelt = matches!(value, Value::Bool(_) | Value::Int(_) | Value::Float(_));
        let own = (is_respelt && self.front_matter.get(key) == value).then(|| self.entry(key));
        let word = own.flatten().and_then(|(_, rest)| rest.split_whitespace().next());
        // Anything else is an anchor, an alias or a tag.
        let written = word.filter(|word| word.starts_with(char::is_alphanumeric)).map(String::from);
        let text = written.or_else(|| value.to_text()).filter(|text| !text.trim().is_empty())?;
        // A `parent` must match a title that was typed on another system.
        Some(url::composed(&text).into())
    }

    /// The index of the line that sets `key`, and what follows the colon there.
    fn entry(&self, key: &str) -> Option<(usize, &str)> {
        self.header.lines().enumerate().find_map(|(index, line)| {
            Some((index, line.strip_prefix(key)?.trim_start().strip_prefix([':', '='])?))
        })
    }

    /// The page that this is at `route`, with what `front_matter` says in the keys that all
    /// formats share.
    pub fn page(&self, route: Route, front_matter: Value) -> Page {
        let text = |key| self.spell(key, front_matter.get(key));
        let flag = |key| front_matter.get(key).as_bool();
        Page {
            path: self.path.clone(),
            file: self.file.clone(),
            generated: self.generated,
            body: self.body.clone(),
            is_html: !url::is_markdown(&self.path),
            title: text("title"),
            window_title: self.gist.window_title.clone(),
            description: text("description"),
            summary: text("summary"),
            modified: text("last_modified_date"),
            keywords: ["keywords", "index", "index_also"]
                .iter()
                .flat_map(|key| front_matter.get(key).texts())
                .collect(),
            in_search: flag("search_exclude") != Some(true) && route.file != "404.html",
            in_sitemap: flag("sitemap") != Some(false) && route.file != "404.html",
            lists_children: flag("has_toc") != Some(false),
            has_sidebar: flag("nav_enabled") != Some(false),
            route,
            front_matter,
        }
    }
}

/// `table`, with its TOML dates as text. Their parser hands each over as a table of one key.
fn with_plain_dates(table: Value) -> Value {
    let plain = |(key, value): (&str, &Value)| {
        let date = Some(value.get("$__toml_private_datetime")).filter(|date| !date.is_nil());
        (key.to_owned(), date.unwrap_or(value).clone())
    };
    value::Map::from_iter(table.entries().map(plain)).into()
}

/// Whether the `---` that a page opens with is a rule: it and the next one stand apart from what is
/// between them, and that has no line like `title: Firing`.
fn opens_with_rule(text: &str) -> bool {
    let is_key = |line: &str| {
        let is_in_key = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
        line.split_once(':').is_some_and(|(key, value)| {
            let is_sentence = value.trim_end().ends_with('.') && key != "description";
            key.chars().all(is_in_key) && !value.starts_with("//") && !is_sentence
        })
    };
    let Some(rest) = text.strip_prefix("---") else { return false };
    let between: Vec<_> =
        rest.lines().skip(1).take_while(|line| line.trim_end() != "---").collect();
    let is_blank = |line: &&str| line.trim().is_empty();
    let is_closed = between.len() + 1 < rest.lines().take(between.len() + 2).count();
    between.first().is_some_and(is_blank)
        && (!is_closed || between.last().is_some_and(is_blank))
        && !between.iter().all(is_blank)
        && !between.iter().any(|line| is_key(line))
}
