//! Filters that cut, join and change text.

use super::{Call, Table};
use crate::base::value::Value;
use crate::expand::liquid::meter::{self, Work};
use crate::expand::liquid::{Flow, coerce};

pub const FILTERS: Table = &[
    ("append", |call| join(call, false)),
    ("prepend", |call| join(call, true)),
    ("default", default),
    ("downcase", |call| call.map(str::to_lowercase)),
    ("upcase", |call| call.map(str::to_uppercase)),
    ("capitalize", |call| call.map(capitalize)),
    ("strip", |call| call.map(|text| text.trim_ascii().into())),
    ("lstrip", |call| call.map(|text| text.trim_ascii_start().into())),
    ("rstrip", |call| call.map(|text| text.trim_ascii_end().into())),
    ("strip_newlines", |call| call.map(|text| text.replace('\n', ""))),
    ("newline_to_br", |call| call.map(|text| text.replace('\n', "<br />\n"))),
    ("normalize_whitespace", |call| call.map(|text| words(text, usize::MAX))),
    ("replace", |call| replace(call, usize::MAX)),
    ("replace_first", |call| replace(call, 1)),
    ("replace_last", replace_last),
    // Without a second argument, these are the same.
    ("remove", |call| replace(call, usize::MAX)),
    ("remove_first", |call| replace(call, 1)),
    ("remove_last", replace_last),
    ("split", split),
    ("truncate", truncate),
    ("truncatewords", truncate_words),
    ("number_of_words", number_of_words),
];

fn join(call: &mut Call, is_swapped: bool) -> Flow<Value> {
    let (input, other) =
        (call.evaluator.text(&call.input)?, call.evaluator.text(call.argument(0))?);
    Ok(if is_swapped { [other, input] } else { [input, other] }.concat().into())
}

fn default(call: &mut Call) -> Flow<Value> {
    let is_missing = match call.input {
        // The second argument is `allow_false`.
        Value::Bool(false) => !coerce::is_truthy(call.argument(1)),
        _ => call.input.is_nil() || coerce::is_empty(&call.input),
    };
    Ok(if is_missing { call.argument(0) } else { &call.input }.clone())
}

/// Text with its first letter in upper case, and the others in lower.
pub fn capitalize(text: &str) -> String {
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    first.to_uppercase() + &rest.to_lowercase()
}

/// The first `count` words, with one space between them.
fn words(text: &str, count: usize) -> String {
    text.split_ascii_whitespace().take(count).collect::<Vec<_>>().join(" ")
}

fn replace(call: &mut Call, most: usize) -> Flow<Value> {
    let (text, old, new) = (call.text()?, call.text_or(0, "")?, call.text_or(1, "")?);
    let count = text.matches(&*old).take(most).count();
    call.charge(Work::CopyItem, count)?;
    meter::check_length(count.saturating_mul(new.len()))?;
    Ok(text.replacen(&*old, &new, count).into())
}

fn replace_last(call: &mut Call) -> Flow<Value> {
    let (text, old, new) = (call.text()?, call.text_or(0, "")?, call.text_or(1, "")?);
    Ok(match text.rsplit_once(&*old) {
        Some((before, after)) => [before, &new, after].concat().into(),
        None => Value::Str(text),
    })
}

/// Splits as Ruby does: a space stands for any white space, and empty pieces at the end are lost.
fn split(call: &mut Call) -> Flow<Value> {
    let (text, separator) = (call.text()?, call.text_or(0, "")?);
    let pieces: &mut dyn Iterator<Item = &str> = match &*separator {
        " " => &mut text.split_ascii_whitespace(),
        "" => &mut text.split("").skip(1),
        separator => &mut text.split(separator),
    };
    let mut items = Vec::new();
    for piece in pieces {
        call.charge(Work::ReadItem, 1)?;
        items.push(Value::from(piece));
    }
    while items.pop_if(|last| coerce::is_empty(last)).is_some() {}
    Ok(Value::List(items.into()))
}

fn truncate(call: &mut Call) -> Flow<Value> {
    let length = call.arguments.first().map_or(50, coerce::amount);
    let (text, ending) = (call.text()?, call.text_or(1, "...")?);
    if text.chars().nth(length).is_none() {
        return Ok(call.input.clone());
    }
    let kept = text.chars().take(length.saturating_sub(ending.chars().count()));
    Ok(kept.chain(ending.chars()).collect::<String>().into())
}

fn truncate_words(call: &mut Call) -> Flow<Value> {
    let count = call.arguments.first().map_or(15, coerce::amount).max(1);
    let (text, ending) = (call.text()?, call.text_or(1, "...")?);
    Ok(match text.split_ascii_whitespace().nth(count) {
        Some(_) => (words(&text, count) + &ending).into(),
        None => call.input.clone(),
    })
}

/// With an argument, each Chinese, Japanese or Korean character counts as a word.
fn number_of_words(call: &mut Call) -> Flow<Value> {
    let by_character = matches!(call.argument(0).as_str(), Some("cjk" | "auto"));
    let is_word = |c| {
        by_character
            && matches!(c, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}')
    };
    let text = call.text()?;
    let others = text.split(is_word).flat_map(str::split_ascii_whitespace).count();
    Ok(coerce::count(text.matches(is_word).count() + others))
}
