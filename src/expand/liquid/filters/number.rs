//! Filters for arithmetic and dates. Whole numbers stay whole, as in Ruby.

use super::{Call, Table};
use crate::base::diagnostic::Diagnostic;
use crate::base::value::Value;
use crate::expand::liquid::meter::Work;
use crate::expand::liquid::{Flow, Moment, Stop, coerce};

pub const FILTERS: Table = &[
    ("plus", |call| Ok(compute(call, i64::checked_add, |a, b| a + b))),
    ("minus", |call| Ok(compute(call, i64::checked_sub, |a, b| a - b))),
    ("times", |call| Ok(compute(call, i64::checked_mul, |a, b| a * b))),
    ("divided_by", |call| divide(call, quotient, |a, b| a / b)),
    ("modulo", |call| divide(call, remainder, |a, b| a - b * (a / b).floor())),
    ("at_least", |call| Ok(compute(call, |a, b| Some(a.max(b)), f64::max))),
    ("at_most", |call| Ok(compute(call, |a, b| Some(a.min(b)), f64::min))),
    ("abs", |call| Ok(compute(call, |a, _| a.checked_abs(), |a, _| a.abs()))),
    ("ceil", |call| Ok(Value::Int(coerce::float(&call.input).ceil() as i64))),
    ("floor", |call| Ok(Value::Int(coerce::float(&call.input).floor() as i64))),
    ("round", round),
    ("to_integer", |call| match call.input {
        Value::Bool(flag) => Ok(Value::Int(flag.into())),
        _ => Ok(Value::Int(coerce::integer(&call.input))),
    }),
    ("date", |call| {
        let pattern = call.text_or(0, "")?;
        format(call, Moment::parse_in(&call.input, call.evaluator.host.zone()), &pattern)
    }),
    ("date_to_xmlschema", |call| format(call, local(call), "%FT%T%:z")),
    ("date_to_rfc822", |call| format(call, local(call), "%a, %d %b %Y %T %z")),
    ("date_to_string", |call| date_in_words(call, "%b")),
    ("date_to_long_string", |call| date_in_words(call, "%B")),
];

type Whole = fn(i64, i64) -> Option<i64>;
type Fractional = fn(f64, f64) -> f64;

fn compute(call: &Call, whole: Whole, fractional: Fractional) -> Value {
    let (left, right) = (coerce::number(&call.input), coerce::number(call.argument(0)));
    if let (&Value::Int(left), &Value::Int(right)) = (&left, &right)
        && let Some(result) = whole(left, right)
    {
        return Value::Int(result);
    }
    let result = fractional(coerce::float(&left), coerce::float(&right));
    // Liquid computes in decimal, where 0.1 and 0.2 make 0.3.
    Value::Float(format!("{result:.14e}").parse().unwrap_or(result))
}

fn divide(call: &Call, whole: Whole, fractional: Fractional) -> Flow<Value> {
    if coerce::float(call.argument(0)) == 0.0 {
        let hint = "test the divisor first: what is undefined counts as zero";
        return Err(Stop::Fault(Diagnostic::error("division by zero").hint(hint)));
    }
    Ok(compute(call, whole, fractional))
}

/// Rounds down, where Rust rounds towards zero.
fn quotient(a: i64, b: i64) -> Option<i64> {
    Some(a.checked_div(b)? - i64::from(a % b != 0 && (a < 0) != (b < 0)))
}

fn remainder(a: i64, b: i64) -> Option<i64> {
    a.checked_sub(quotient(a, b)?.checked_mul(b)?)
}

fn round(call: &mut Call) -> Flow<Value> {
    let places = coerce::integer(call.argument(0)).clamp(-18, 15) as i32;
    let scale = 10_f64.powi(places);
    let rounded = (coerce::float(&call.input) * scale).round() / scale;
    Ok(match coerce::number(&call.input) {
        whole @ Value::Int(_) if places >= 0 => whole,
        _ if places > 0 => Value::Float(rounded),
        _ => Value::Int(rounded.round() as i64),
    })
}

/// The input in the site's time zone. Jekyll's filters convert to that, and Liquid's `date` does
/// not.
fn local(call: &Call) -> Option<Moment> {
    Moment::parse_local(&call.input, call.evaluator.host.zone())
}

/// What is not a date passes through.
fn format(call: &mut Call, moment: Option<Moment>, pattern: &str) -> Flow<Value> {
    call.charge(Work::Step, 8 + 4 * pattern.len())?;
    let moment = moment.filter(|_| !pattern.is_empty());
    Ok(moment.map_or_else(|| call.input.clone(), |moment| moment.format(pattern).into()))
}

fn date_in_words(call: &mut Call, month: &str) -> Flow<Value> {
    let moment = local(call);
    let suffix = match moment.map(|moment| moment.date().2) {
        Some(1 | 21 | 31) => "st",
        Some(2 | 22) => "nd",
        Some(3 | 23) => "rd",
        _ => "th",
    };
    let pattern = match (call.argument(0).as_str(), call.argument(1).as_str()) {
        (Some("ordinal"), Some("US")) => format!("{month} %-d{suffix}, %Y"),
        (Some("ordinal"), _) => format!("%-d{suffix} {month} %Y"),
        _ => format!("%d {month} %Y"),
    };
    format(call, moment, &pattern)
}
