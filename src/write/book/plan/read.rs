//! Turns the text of `_book.yml` into a [`Plan`], and checks it against the schema.

use std::path::Path;

use super::{By, Entry, Plan, Selector};
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::text::Text;
use crate::base::value::{Value, Yaml};

/// How many values the file may hold. Each selector is compared with every page.
const VALUES: usize = 20_000;

const LISTS: [&str; 3] = ["front_matter", "parts", "left_out"];

const SELECTING: &[&str] = &["page", "pages", "nav_page", "nav_pages", "no_descent"];
const SHOWING: &[&str] = &["title", "no_outline_entry", "no_heading_shift", "outline_closed"];
const DIVIDING: &[&str] = &["subtitle", "landing_page", "landing_is_target"];

/// A kind of entry: what to call it, and the keys that it takes.
type Schema = (&'static str, &'static [&'static [&'static str]]);

const FRONT_MATTER: Schema = ("an entry of `front_matter`", &[SELECTING, SHOWING]);
const PART: Schema =
    ("a part", &[SELECTING, SHOWING, DIVIDING, &["intro", "chapters", "foreword_page"]]);
const CHAPTER: Schema = ("a chapter", &[SELECTING, SHOWING, DIVIDING]);
const LEFT_OUT: Schema = ("an entry of `left_out`", &[SELECTING, &["reason"]]);

/// Fails only if the text is not a YAML map, or is past the limit.
pub fn plan(text: String, file: &Path, faults: &mut Vec<Diagnostic>) -> Result<Plan> {
    let mut plan = Plan::default();
    if text.is_empty() {
        return Ok(plan);
    }
    let root = Yaml::V1_2.read(&text, file, 1)?;
    if !root.is_nil() && root.as_map().is_none() {
        let hint = "start each list with `front_matter:`, `parts:` or `left_out:`";
        return Err(Diagnostic::error("the book's plan has no keys").in_file(file).hint(hint));
    }
    if count(&root) > VALUES {
        let fault = Diagnostic::error(format!("the book's plan has more than {VALUES} values"));
        return Err(fault.in_file(file).hint("select pages by their folder, and not one by one"));
    }
    let mut plan_file = PlanFile { text: Text::new(text, file.into(), 1), cursor: 0, faults };
    for (key, value) in root.entries() {
        let origin = plan_file.seek(key);
        match key {
            "front_matter" => plan.front_matter = plan_file.entries(value, FRONT_MATTER, &origin),
            "parts" => plan.parts = plan_file.entries(value, PART, &origin),
            "left_out" => plan.left_out = plan_file.entries(value, LEFT_OUT, &origin),
            _ => plan_file.unknown(key, "the book's plan", &LISTS, origin),
        }
    }
    Ok(plan)
}

fn count(value: &Value) -> usize {
    match value {
        Value::List(items) => 1 + items.iter().map(count).sum::<usize>(),
        _ => 1 + value.entries().map(|(_, value)| count(value)).sum::<usize>(),
    }
}

struct PlanFile<'a> {
    text: Text,
    /// The end of the last key that was found in the text.
    cursor: usize,
    faults: &'a mut Vec<Diagnostic>,
}

impl PlanFile<'_> {
    fn entries(&mut self, list: &Value, schema: Schema, origin: &Location) -> Vec<Entry> {
        let read = |item: &Value| {
            if item.as_map().is_none() {
                let fault = Diagnostic::error(format!("{} must have keys", schema.0));
                self.faults.push(fault.at(origin.clone()).hint("write `- page: /path/`"));
            }
            self.entry(item, schema)
        };
        list.items().iter().filter_map(read).collect()
    }

    fn entry(&mut self, map: &Value, (kind, keys): Schema) -> Option<Entry> {
        let (first, _) = map.entries().next()?;
        let start = self.cursor;
        let mut entry = Entry::new(self.seek(first));
        self.cursor = start;
        let keys = keys.concat();
        for (key, value) in map.entries() {
            let origin = self.seek(key);
            match key {
                _ if !keys.contains(&key) => self.unknown(key, kind, &keys, origin),
                "page" | "pages" | "nav_page" | "nav_pages" => {
                    let by = if key.starts_with("nav_") { By::NavPath } else { By::Permalink };
                    let selectors = value.items().iter();
                    entry
                        .selectors
                        .extend(selectors.filter_map(|item| self.selector(key, item, by, &origin)));
                }
                "landing_page" => {
                    entry.landing_page = self.selector(key, value, By::Permalink, &origin);
                }
                "foreword_page" => {
                    entry.foreword_page = self.selector(key, value, By::Permalink, &origin);
                }
                "title" => entry.title = self.text(key, value, &origin),
                "subtitle" => entry.subtitle = self.text(key, value, &origin).unwrap_or_default(),
                "intro" => entry.intro = self.text(key, value, &origin).unwrap_or_default(),
                "chapters" => entry.chapters = self.entries(value, CHAPTER, &origin),
                "no_descent" => entry.no_descent = self.flag(key, value, origin),
                "landing_is_target" => entry.landing_is_target = self.flag(key, value, origin),
                "no_outline_entry" => entry.no_outline_entry = self.flag(key, value, origin),
                "no_heading_shift" => entry.no_heading_shift = self.flag(key, value, origin),
                "outline_closed" => entry.outline_closed = self.flag(key, value, origin),
                // `reason` is for whoever reads the file.
                _ => {}
            }
        }
        Some(entry)
    }

    fn selector(
        &mut self,
        key: &str,
        value: &Value,
        by: By,
        origin: &Location,
    ) -> Option<Selector> {
        Some(Selector { text: self.text(key, value, origin)?, by, origin: origin.clone() })
    }

    fn text(&mut self, key: &str, value: &Value, origin: &Location) -> Option<String> {
        let text = value.to_text();
        if text.is_none() && !value.is_nil() {
            let fault = Diagnostic::error(format!("`{key}` must be text")).at(origin.clone());
            self.faults.push(fault.hint("put quotes around it"));
        }
        text
    }

    fn flag(&mut self, key: &str, value: &Value, origin: Location) -> bool {
        value.as_bool().unwrap_or_else(|| {
            let fault = Diagnostic::error(format!("`{key}` must be `true` or `false`")).at(origin);
            self.faults.push(fault.hint(format!("write `{key}: true`, or remove the line")));
            false
        })
    }

    fn unknown(&mut self, key: &str, kind: &str, known: &[&str], origin: Location) {
        let fault = Diagnostic::error(format!("unknown key `{key}` in {kind}")).at(origin);
        let fault = fault.hint(format!("the keys here are `{}`", known.join("`, `")));
        self.faults.push(fault.suggest(key, known.iter().copied()));
    }

    /// Where `key` is next written. Values carry no places, but they come in the file's order.
    fn seek(&mut self, key: &str) -> Location {
        /// A key that came from an alias is not ahead, and must not cost a look at all that is.
        const REACH: usize = 4096;

        let text = self.text.as_str();
        let ahead = &text[self.cursor..text.floor_char_boundary(self.cursor + REACH)];
        let is_key = |&(at, _): &(usize, &str)| {
            let before = ahead[..at].trim_end_matches([' ', '"', '\'']);
            ahead[at + key.len()..].trim_start_matches([' ', '"', '\'']).starts_with(':')
                && (before.is_empty() || before.ends_with(['\n', '-', '{', ',']))
        };
        let Some((at, _)) = ahead.match_indices(key).find(is_key) else {
            return Location::file(self.text.locate(self.cursor).file);
        };
        let start = self.cursor + at;
        self.cursor = start + key.len();
        self.text.locate(start)
    }
}

impl Entry {
    fn new(origin: Location) -> Self {
        Self {
            origin,
            selectors: Vec::new(),
            no_descent: false,
            title: None,
            subtitle: String::new(),
            intro: String::new(),
            chapters: Vec::new(),
            foreword_page: None,
            landing_page: None,
            landing_is_target: false,
            no_outline_entry: false,
            no_heading_shift: false,
            outline_closed: false,
        }
    }
}
