//! Turns the text of a grammar into syntect's definition of it.
//!
//! syntect trusts its input: it panics on some values, and has no limit on aliases or variables. So
//! the YAML is read and checked here, and handed over in a spelling that cannot be misread.

use std::fmt::Write;
use std::path::Path;

use syntect::parsing::syntax_definition::Pattern;
use syntect::parsing::{Regex, SyntaxDefinition};

use super::totals::Totals;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::value::{Value, Yaml};

/// The grammar in `file`, which also answers to `name`.
pub fn read(name: &str, text: &str, file: &Path) -> Result<SyntaxDefinition> {
    let grammar = Yaml::V1_2.read(text, file, 1)?;
    let mut definition = load(name, &grammar).map_err(|reason| {
        let hint =
            "check it against Sublime Text's syntax format; `extends` and `branch` are not read";
        Diagnostic::error(format!("cannot read this grammar: {reason}")).in_file(file).hint(hint)
    })?;
    definition.file_extensions.push(name.into());
    Ok(definition)
}

fn load(name: &str, grammar: &Value) -> Result<SyntaxDefinition, String> {
    check_variables(grammar.get("variables"))?;
    let mut yaml = String::new();
    spell(&mut yaml, "", grammar)?;
    let definition = SyntaxDefinition::load_from_str(&yaml, true, Some(name));
    let definition = definition.map_err(|error| error.to_string())?;
    // syntect has let `\1` pass in any pattern, although it fills it in only in one that pops.
    let patterns = definition.contexts.values().flat_map(|context| &context.patterns);
    let regexes = patterns.filter_map(|pattern| match pattern {
        Pattern::Match(rule) if !rule.has_captures => Some(rule.regex.regex_str()),
        _ => None,
    });
    let has_group =
        |regex: &&str| regex.split('\\').skip(1).any(|rest| rest.starts_with(char::is_numeric));
    let refusal = |regex| Some(format!("{} in `{regex}`", Regex::try_compile(regex)?));
    match regexes.filter(has_group).filter_map(refusal).min() {
        Some(reason) => Err(reason),
        None => Ok(definition),
    }
}

/// Refuses a variable that is part of itself, or that those in it make huge.
fn check_variables(variables: &Value) -> Result<(), String> {
    let parts = |name| {
        let text = variables.get(name).as_str().unwrap_or_default();
        let inner = text.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0));
        (text.len(), inner.map(|name| name.trim_start_matches('{')).collect())
    };
    let mut lengths = Totals::new(&parts);
    match variables.entries().find(|(name, _)| lengths.of(name).is_none()) {
        Some((name, _)) => Err(format!("the variable `{name}` is part of itself, or is too long")),
        None => Ok(()),
    }
}

/// Writes the `value` of `key` as JSON, but with the numbers of groups bare.
fn spell(out: &mut String, key: &str, value: &Value) -> Result<(), String> {
    match value {
        Value::Map(map) => {
            out.push('{');
            for (inner, value) in map.iter() {
                match inner.parse::<u32>() {
                    Ok(group) if key.ends_with("captures") => _ = write!(out, "{group}"),
                    _ => spell(out, "", &inner.as_str().into())?,
                }
                out.push_str(": ");
                if map.contains_key("match") {
                    check_action(inner, value)?;
                }
                spell(out, inner, value)?;
                out.push(',');
            }
            out.push('}');
        }
        Value::List(items) => {
            out.push('[');
            for item in items.iter() {
                spell(out, "", item)?;
                out.push(',');
            }
            out.push(']');
        }
        scalar => out.push_str(&serde_json::to_string(scalar).unwrap_or_default()),
    }
    Ok(())
}

/// Refuses what syntect would panic on, among the keys that say what follows a match.
fn check_action(key: &str, value: &Value) -> Result<(), String> {
    let is_empty_list = |value: &Value| matches!(value, Value::List(items) if items.is_empty());
    match key {
        "escape" if value.as_str().is_none() => Err("`escape` needs a pattern in quotes".into()),
        "push" | "set" if value.items().first().is_some_and(is_empty_list) => {
            Err(format!("`{key}` is given no context"))
        }
        _ => Ok(()),
    }
}
