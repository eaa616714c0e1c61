//! Turns the files in `_data` into one map, nested as their folders are.

use std::path::Path;

use crate::diagnostic::{Diagnostic, Location, Result};
use crate::input::{Found, Input};
use crate::url;
use crate::value::{self, Map, Value};

/// A file that cannot be read is reported and left out.
pub fn load(source: &Path, input: &Input, faults: &mut Vec<Diagnostic>) -> Value {
    let is_data = |path: &str, is_folder| {
        !url::file_name(path).starts_with('.')
            && (is_folder
                || url::has_extension(path, &["yml", "yaml", "json", "toml", "csv", "tsv"]))
    };
    let mut data = Map::default();
    for found in input.walk(&source.join("_data"), &is_data, faults) {
        match read(&found, input) {
            Ok(value) => insert(&mut data, url::split_extension(&found.path).0, value),
            Err(fault) => faults.push(fault),
        }
    }
    data.into()
}

fn read(Found { path, file }: &Found, input: &Input) -> Result<Value> {
    let text = input.text(file)?;
    match &*url::split_extension(path).1.to_ascii_lowercase() {
        "json" => serde_json::from_str(&text).or_else(|error| {
            // YAML is a superset, and forgives the trailing commas that people leave in.
            value::from_yaml(&text, file, 1).map_err(|_| {
                let place = Location::line(file, error.line());
                Diagnostic::error(format!("invalid JSON: {error}"))
                    .at(place)
                    .hint("check the quotes, commas and brackets")
            })
        }),
        "toml" => value::from_toml(&text, file),
        "csv" => Ok(records(&text, ',')),
        "tsv" => Ok(records(&text, '\t')),
        _ => value::from_yaml(&text, file, 1),
    }
}

fn insert(map: &mut Map, path: &str, value: Value) {
    let (name, rest) = path.split_once('/').map_or((path, None), |(name, rest)| (name, Some(rest)));
    // Templates reach these with a dot, so a name loses what could not stand there.
    let key =
        name.replace(|c: char| !c.is_alphanumeric() && !"_- ".contains(c), "").replace(' ', "_");
    match (rest, map.entry(key).or_insert_with(|| Map::default().into())) {
        (Some(rest), Value::Map(folder)) => insert(std::sync::Arc::make_mut(folder), rest, value),
        (Some(_), _) => {}
        (None, slot) => *slot = value,
    }
}

/// A map for each row, with the keys of the first.
fn records(text: &str, separator: char) -> Value {
    let mut rows =
        rows(text, separator).into_iter().filter(|row| row.iter().any(|cell| !cell.is_empty()));
    let keys = rows.next().unwrap_or_default();
    let value = |cell: String| if cell.is_empty() { Value::Nil } else { cell.into() };
    rows.map(|row| keys.iter().cloned().zip(row.into_iter().map(value)).collect::<Map>().into())
        .collect()
}

fn rows(text: &str, separator: char) -> Vec<Vec<String>> {
    let (mut rows, mut row, mut cell, mut is_quoted) =
        (Vec::new(), Vec::new(), String::new(), false);
    let mut chars = text.chars().chain(['\n']).peekable();
    while let Some(c) = chars.next() {
        match c {
            '"' if is_quoted && chars.next_if_eq(&'"').is_some() => cell.push('"'),
            '"' if is_quoted || cell.is_empty() => is_quoted = !is_quoted,
            _ if is_quoted || c != separator && c != '\n' => cell.push(c),
            _ => {
                row.push(std::mem::take(&mut cell));
                if c == '\n' {
                    rows.push(std::mem::take(&mut row));
                }
            }
        }
    }
    rows
}
