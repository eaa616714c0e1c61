//! How Liquid takes a value of one kind for another.

use std::cmp::Ordering;

use crate::base::value::Value;

/// Only nil and `false` are false.
pub fn is_truthy(value: &Value) -> bool {
    !matches!(value, Value::Nil | Value::Bool(false))
}

/// Whether this is text, a list or a map with nothing in it.
pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Str(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Map(map) => map.is_empty(),
        _ => false,
    }
}

/// The order of two numbers or two texts. Other values have none.
pub fn compare(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Str(left), Value::Str(right)) => Some(left.cmp(right)),
        (Value::Int(left), Value::Int(right)) => Some(left.cmp(right)),
        _ => left.as_number()?.partial_cmp(&right.as_number()?),
    }
}

/// The number that `text` starts with, and what follows it.
pub fn leading_number(text: &str) -> Option<(Value, &str)> {
    let digits = |from: usize| from + text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits(usize::from(text.starts_with('-')));
    let end = if text[whole..].starts_with('.') { digits(whole + 1) } else { whole };
    match text[..whole].parse() {
        Ok(number) if end <= whole + 1 => Some((Value::Int(number), &text[whole..])),
        _ => Some((Value::Float(text[..end].parse().ok()?), &text[end..])),
    }
}

/// Any value as an `Int` or a `Float`. What is no number is zero.
pub fn number(value: &Value) -> Value {
    /// No number needs more, and the rest of a long text should not be read for nothing.
    const LONGEST: usize = 400;
    match value {
        Value::Int(_) | Value::Float(_) => value.clone(),
        Value::Str(text) => leading_number(text[..text.floor_char_boundary(LONGEST)].trim_ascii())
            .map_or(Value::Int(0), |(number, _)| number),
        _ => Value::Int(0),
    }
}

pub fn float(value: &Value) -> f64 {
    number(value).as_number().unwrap_or_default()
}

pub fn integer(value: &Value) -> i64 {
    if let Value::Int(number) = number(value) { number } else { float(value) as i64 }
}

/// A number of things, which is never less than none.
pub fn amount(value: &Value) -> usize {
    usize::try_from(integer(value).max(0)).unwrap_or(usize::MAX)
}

/// A number of things, as a value.
pub fn count(number: usize) -> Value {
    Value::Int(i64::try_from(number).unwrap_or(i64::MAX))
}

/// The place that `index` names among `length` things. A negative one counts from the end.
pub fn position(index: i64, length: usize) -> Option<usize> {
    let distance = usize::try_from(index.unsigned_abs()).ok()?;
    if index < 0 { length.checked_sub(distance) } else { Some(distance) }
}

/// An entry of a map, as a loop sees it.
pub fn pair((key, value): (&String, &Value)) -> Value {
    [key.as_str().into(), value.clone()].into_iter().collect()
}
