//! Turns the files in `_data` into one map, nested as their folders are.

use std::path::Path;

use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::url;
use crate::base::value::{self, Map, Value, Yaml};
use crate::disk::input::{Found, Input};

/// A file that cannot be read is reported and left out.
pub fn load(source: &Path, yaml: Yaml, input: &Input, faults: &mut Vec<Diagnostic>) -> Value {
    let is_data = |path: &str, is_folder| {
        !url::file_name(path).starts_with('.')
            && (is_folder
                || url::has_extension(path, &["yml", "yaml", "json", "toml", "csv", "tsv"]))
    };
    let mut data = Map::default();
    for found in input.walk(&source.join("_data"), &is_data, faults) {
        match read(&found, yaml, input) {
            Ok(value) => insert(&mut data, url::split_extension(&found.path).0, value),
            Err(fault) => faults.push(fault),
        }
    }
    data.into()
}

fn read(Found { path, file }: &Found, yaml: Yaml, input: &Input) -> Result<Value> {
    let text = input.text(file)?;
    match &*url::split_extension(path).1.to_ascii_lowercase() {
        "json" => serde_json::from_str(&text).or_else(|error| {
            // YAML is a superset, and forgives the trailing commas that people leave in.
            yaml.read(&text, file, 1).map_err(|_| {
                let place = Location::line(file, error.line());
                Diagnostic::error(format!("invalid JSON: {error}"))
                    .at(place)
                    .hint("check the quotes, commas and brackets")
            })
        }),
        "toml" => value::from_toml(&text, file),
        "csv" => records(&text, ',', file),
        "tsv" => records(&text, '\t', file),
        _ => yaml.read(&text, file, 1),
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
pub fn records(text: &str, separator: char, file: &Path) -> Result<Value> {
    let rows = rows(text, separator).map_err(|quote| {
        Diagnostic::error("this quote is never closed")
            .at(Location::offset(file, text, quote))
            .hint("close it, and write `\"\"` for a quote inside quotes")
    })?;
    let mut rows = rows.into_iter().filter(|row| row.iter().any(|cell| !cell.is_empty()));
    let keys = rows.next().unwrap_or_default();
    let value = |cell: String| if cell.is_empty() { Value::Nil } else { cell.into() };
    let record = |row: Vec<_>| Map::from_iter(keys.iter().cloned().zip(row.into_iter().map(value)));
    Ok(rows.map(|row| record(row).into()).collect())
}

/// The cells of each row, or else the offset of a quote that stays open.
fn rows(text: &str, separator: char) -> Result<Vec<Vec<String>>, usize> {
    let (mut rows, mut row, mut cell, mut quote) = (Vec::new(), Vec::new(), String::new(), None);
    let mut chars = text.char_indices().chain([(text.len(), '\n')]).peekable();
    while let Some((at, c)) = chars.next() {
        match c {
            '"' if quote.is_some() && chars.next_if(|next| next.1 == '"').is_some() => cell.push(c),
            '"' if quote.is_some() || cell.is_empty() => quote = quote.xor(Some(at)),
            _ if quote.is_some() || c != separator && c != '\n' => cell.push(c),
            _ => {
                row.push(std::mem::take(&mut cell));
                if c == '\n' {
                    rows.push(std::mem::take(&mut row));
                }
            }
        }
    }
    quote.map_or(Ok(rows), Err)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_hold_separators_and_must_be_closed() {
        assert_eq!(rows("a,\"b,\n\"\"c\"\nd", ',').unwrap(), [vec!["a", "b,\n\"c"], vec!["d"]]);
        assert_eq!(rows("a,b\nc,\"d\ne,f", ','), Err(6));
    }
}
