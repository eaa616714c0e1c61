//! Turns the files in `_data` into one map, nested as their folders are.

use std::path::Path;

use indexmap::IndexMap;

use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::value::{self, Map, Value, Yaml};
use crate::base::{limits, url};
use crate::disk::input::{Found, Input};

/// A file that cannot be read is reported and left out.
pub fn load(source: &Path, yaml: Yaml, input: &Input, faults: &mut Vec<Diagnostic>) -> Value {
    let is_data = |path: &str, is_folder| {
        !url::file_name(path).starts_with('.')
            && (is_folder
                || url::has_extension(path, &["yml", "yaml", "json", "toml", "csv", "tsv"]))
    };
    let files = input.walk(&source.join("_data"), &is_data, faults);
    let files: Vec<_> =
        files.iter().map(|found| (url::split_extension(&found.path).0, found)).collect();
    folder(&files, yaml, input, faults)
}

/// The map of one folder. Each file comes with the rest of its path, less the extension.
fn folder(
    files: &[(&str, &Found)],
    yaml: Yaml,
    input: &Input,
    faults: &mut Vec<Diagnostic>,
) -> Value {
    let mut entries = IndexMap::<_, Vec<_>, foldhash::fast::RandomState>::default();
    for &(path, found) in files {
        let (name, rest) = path.split_once('/').unwrap_or((path, ""));
        entries.entry(name).or_default().push((rest, found));
    }
    let mut map = Map::default();
    for (&name, files) in &entries {
        let (own, inner): (Vec<_>, Vec<_>) = files.iter().partition(|(rest, _)| rest.is_empty());
        let used = own.last().map(|&(_, found)| found);
        let value = match used {
            Some(found) => {
                read(found, yaml, input, faults).map_err(|fault| faults.push(fault)).ok()
            }
            None => Some(folder(&inner, yaml, input, faults)),
        };
        if let Some(used) = used.filter(|_| files.len() > 1) {
            let message = format!("other data is also called `{name}`, and only this file is used");
            faults
                .push(Diagnostic::warning(message).in_file(&used.file).hint("rename one of them"));
        }
        // Templates reach these with a dot, so a name loses what could not stand there. If that
        // makes it another's, it stays as it is, for `data["v1.0"]` to find.
        let key = name
            .replace(|c: char| !c.is_alphanumeric() && !"_- ".contains(c), "")
            .replace(' ', "_");
        let is_taken = entries.contains_key(&*key) || map.contains_key(&key);
        map.extend(value.map(|value| (if is_taken { name.into() } else { key }, value)));
    }
    map.into()
}

fn read(
    Found { path, file }: &Found,
    yaml: Yaml,
    input: &Input,
    faults: &mut Vec<Diagnostic>,
) -> Result<Value> {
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
        "csv" => table(&text, ',', file, faults),
        "tsv" => table(&text, '\t', file, faults),
        _ => yaml.read(&text, file, 1),
    }
}

/// Reads any text as a table.
#[cfg(any(test, fuzzing))]
pub fn records(text: &str, separator: char, file: &Path) -> Result<Value> {
    table(text, separator, file, &mut Vec::new())
}

/// A map for each row, with the keys of the first.
fn table(text: &str, usual: char, file: &Path, faults: &mut Vec<Diagnostic>) -> Result<Value> {
    let (separator, body) = separator(text, usual);
    if body.matches([separator, '\n']).count() > limits::CELLS {
        let message = format!("this table has more than {} cells", limits::CELLS);
        return Err(Diagnostic::error(message).in_file(file).hint("split it into several files"));
    }
    let rows = rows(body, separator).map_err(|quote| {
        Diagnostic::error("this quote is never closed")
            .at(Location::offset(file, text, text.len() - body.len() + quote))
            .hint("close it, and write `\"\"` for a quote inside quotes")
    })?;
    let mut rows = rows.into_iter().filter(|row| row.iter().any(|cell| is_filled(cell)));
    let keys: Vec<String> = rows.next().iter().flatten().map(|key| key.trim().into()).collect();
    let rows: Vec<_> = rows.collect();
    let repeated =
        rows.iter().flat_map(|row| keys.iter().take(row.len())).map(|key| key.len() as u64);
    if repeated.sum::<u64>() > limits::COLUMN_NAME_BYTES {
        let most = limits::COLUMN_NAME_BYTES >> 20;
        let message = format!("the columns' names, once for each row, are more than {most} MiB");
        return Err(Diagnostic::error(message)
            .at(Location::line(file, 1))
            .hint("the first row should hold short names"));
    }
    faults.extend(misfit(&keys, &rows, separator).map(|fault| fault.in_file(file)));
    let value = |cell: String| if cell.is_empty() { Value::Nil } else { cell.into() };
    let record = |row: Vec<_>| {
        Map::from_iter(row.into_iter().zip(&keys).map(|(cell, key)| (key.clone(), value(cell))))
    };
    Ok(rows.into_iter().map(|row| record(row).into()).collect())
}

fn is_filled(cell: &str) -> bool {
    !cell.trim().is_empty()
}

/// The warning, if `rows` have values that no template could find under `keys`.
fn misfit(keys: &[String], rows: &[Vec<String>], separator: char) -> Option<Diagnostic> {
    const TITLE: &str = "the first row must name the columns, so remove any title above it";

    // A title has no separator to go by, so each row below it may have become one cell.
    let is_unsplit = |other: &char| {
        *other != separator
            && rows.len() > 1
            && rows.iter().all(|row| row.first().is_some_and(|cell| cell.contains(*other)))
            && (keys.len() == 1 || rows[0].len() == 1)
    };
    if let Some(other) = [';', '\t'].into_iter().find(is_unsplit) {
        let message = format!("every record has {other:?}, but the first row does not");
        return Some(Diagnostic::warning(message).hint(TITLE));
    }
    // Programs leave the name of a first column empty if it only numbers the rows.
    let mut seen = foldhash::HashSet::default();
    let is_own = |(column, key)| seen.insert(key) && (column == 0 || is_filled(key));
    let is_named = Vec::from_iter(keys.iter().map(String::as_str).enumerate().map(is_own));
    let (record, column) = rows.iter().zip(1..).find_map(|(row, record)| {
        let is_lost =
            |&column: &usize| is_filled(&row[column]) && is_named.get(column) != Some(&true);
        Some((record, (0..row.len()).find(is_lost)?))
    })?;
    let hint = match keys.get(column) {
        Some(_) if keys.iter().filter(|key| is_filled(key)).count() == 1 => TITLE.into(),
        Some(_) => "give each column a different name in the first row".into(),
        None => format!("put quotes around a value that holds {separator:?}, or remove any title"),
    };
    let message = format!(
        "record {record} has a value in column {}, which has no name of its own",
        column + 1
    );
    Some(Diagnostic::warning(message).hint(hint))
}

/// What separates the cells, and the text of the table. A spreadsheet saves a CSV with semicolons
/// wherever the comma is the decimal mark, and may say so in a line of its own.
fn separator(text: &str, usual: char) -> (char, &str) {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let declared =
        first.trim_matches('"').split_once('=').filter(|(key, _)| key.eq_ignore_ascii_case("sep"));
    if let Some(separator) = declared.and_then(|(_, value)| value.chars().next()) {
        return (separator, rest);
    }
    let header = text.lines().find(|line| !line.is_empty()).unwrap_or_default();
    let count =
        |c: char| header.split('"').step_by(2).map(|bare| bare.matches(c).count()).sum::<usize>();
    // Of several that are as common, the last is taken.
    ([',', '\t', ';', usual].into_iter().max_by_key(|&c| count(c)).unwrap_or(usual), text)
}

/// The cells of each row, or else the offset of a quote that stays open.
fn rows(text: &str, separator: char) -> Result<Vec<Vec<String>>, usize> {
    let (mut rows, mut row, mut cell, mut quote) = (Vec::new(), Vec::new(), String::new(), None);
    let mut chars = text.char_indices().chain([(text.len(), '\n')]).peekable();
    while let Some((at, c)) = chars.next() {
        match c {
            '"' if quote.is_some() && chars.next_if(|next| next.1 == '"').is_some() => cell.push(c),
            '"' if quote.is_some() => quote = None,
            // People type a space after the separator.
            '"' if matches!(&*cell, "" | " ") => (cell, quote) = (String::new(), Some(at)),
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
    fn values_that_no_name_leads_to_are_reported() {
        let hint = |text| {
            let mut faults = Vec::new();
            table(text, ',', Path::new("a.csv"), &mut faults).unwrap();
            faults.pop().and_then(|fault| fault.hint).unwrap_or_default()
        };
        for titled in [
            "Cones,,\n,,\ncone,heat,hours\n6,1222,9",
            "Cones\ncone,heat\n6,1222",
            "Cones;\ncone;heat\n6;1222",
            "Cones\n\ncone;heat\n6;1,5",
            "Cones, by heat\ncone\theat\n6\t1222",
        ] {
            assert!(hint(titled).contains("remove any title"), "{titled}");
        }
        for ambiguous in ["cone,heat,heat\n6,1222,1240", "cone,,heat\n6,slow,1222"] {
            assert!(hint(ambiguous).contains("a different name"), "{ambiguous}");
        }
        for sound in [",heat\n0,1222", "cone,heat,,\n6,1222,,", "remark\nslow; hot\nquick"] {
            assert_eq!(hint(sound), "", "{sound}");
        }
    }

    #[test]
    fn quotes_hold_separators_and_must_be_closed() {
        assert_eq!(rows("a,\"b,\n\"\"c\"\nd", ',').unwrap(), [vec!["a", "b,\n\"c"], vec!["d"]]);
        assert_eq!(rows("a,b\nc,\"d\ne,f", ','), Err(6));
    }
}
