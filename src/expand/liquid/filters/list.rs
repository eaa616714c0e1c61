//! Filters that order, group and combine the items of lists.

use std::sync::Arc;

use foldhash::HashSet;
use indexmap::IndexMap;

use super::{Call, Table};
use crate::base::value::{Map, Value};
use crate::expand::liquid::evaluate::Evaluator;
use crate::expand::liquid::expression::Cursor;
use crate::expand::liquid::meter::{self, Work};
use crate::expand::liquid::{Flow, coerce};

pub const FILTERS: Table = &[
    ("size", |call| Ok(coerce::number(&call.evaluator.property(&call.input, "size")?))),
    ("first", |call| call.evaluator.property(&call.input, "first")),
    ("last", |call| call.evaluator.property(&call.input, "last")),
    ("join", |call| call.text_or(0, " ").and_then(|glue| join(call, &glue, &glue))),
    ("array_to_sentence_string", sentence),
    ("slice", slice),
    ("reverse", |call| call.once("reverse", reverse)),
    ("concat", |call| Ok(chain(call.input.items(), call.argument(0).items()))),
    ("push", |call| added(call).map(|item| chain(call.input.items(), &[item]))),
    ("unshift", |call| added(call).map(|item| chain(&[item], call.input.items()))),
    ("pop", |call| Ok(call.input.items()[..remaining(call)].iter().cloned().collect())),
    ("shift", |call| {
        let items = call.input.items();
        Ok(items[items.len() - remaining(call)..].iter().cloned().collect())
    }),
    // Not at random, because two builds must agree.
    ("sample", |call| match call.arguments.first().map_or(1, coerce::amount) {
        1 => call.evaluator.property(&call.input, "first"),
        count => Ok(call.input.items().iter().take(count).cloned().collect()),
    }),
    ("map", |call| call.once("map", map)),
    ("compact", |call| call.once("compact", compact)),
    ("uniq", |call| call.once("uniq", unique)),
    ("sum", sum),
    ("sort", |call| call.once("sort", |call| sort(call, false))),
    ("sort_natural", |call| call.once("sort_natural", |call| sort(call, true))),
    ("group_by", |call| call.once("group_by", group_by)),
    ("group_by_exp", group_by_expression),
];

fn reverse(call: &mut Call) -> Flow<Value> {
    Ok(call.input.items().iter().rev().cloned().collect())
}

fn map(call: &mut Call) -> Flow<Value> {
    let items = flatten(call)?;
    keys(call, &items).map(Value::from_iter)
}

fn chain(first: &[Value], second: &[Value]) -> Value {
    first.iter().chain(second).cloned().collect()
}

fn added(call: &mut Call) -> Flow<Value> {
    Ok(call.evaluator.nest(call.argument(0).clone()))
}

/// How many items `pop` and `shift` leave.
fn remaining(call: &Call) -> usize {
    call.input.items().len().saturating_sub(call.arguments.first().map_or(1, coerce::amount))
}

/// The input's items, with those of the lists among them in their place.
fn flatten(call: &mut Call) -> Flow<Vec<Value>> {
    let mut flat = Vec::new();
    let mut open = vec![call.input.items().iter()];
    while let Some(items) = open.last_mut() {
        call.evaluator.meter.charge(Work::ReadItem, 1)?;
        match items.next() {
            Some(Value::List(inner)) => open.push(inner.iter()),
            Some(item) => flat.push(item.clone()),
            None => _ = open.pop(),
        }
    }
    Ok(flat)
}

/// Each item's property that the first argument names, or the items themselves if it names none.
pub fn keys(call: &mut Call, items: &[Value]) -> Flow<Vec<Value>> {
    call.charge(Work::CopyItem, items.len())?;
    let path = call.text_or(0, "")?;
    let names: Vec<_> = path.split('.').filter(|name| !name.is_empty()).collect();
    let mut follow = |item: &Value| {
        names.iter().try_fold(item.clone(), |owner, name| call.evaluator.property(&owner, name))
    };
    items.iter().map(&mut follow).collect()
}

fn join(call: &mut Call, glue: &str, last_glue: &str) -> Flow<Value> {
    let items = flatten(call)?;
    let mut text = String::new();
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            text.push_str(if index + 1 == items.len() { last_glue } else { glue });
        }
        text.push_str(&call.evaluator.text(item)?);
        meter::check_length(text.len())?;
    }
    Ok(text.into())
}

fn sentence(call: &mut Call) -> Flow<Value> {
    let comma = if call.input.items().len() > 2 { "," } else { "" };
    let last_glue = format!("{comma} {} ", call.text_or(0, "and")?);
    join(call, ", ", &last_glue)
}

fn slice(call: &mut Call) -> Flow<Value> {
    let offset = coerce::integer(call.argument(0));
    let length = call.arguments.get(1).map_or(1, coerce::amount);
    let start = |whole| coerce::position(offset, whole).unwrap_or(whole);
    if let Value::List(items) = &call.input {
        return Ok(items.iter().skip(start(items.len())).take(length).cloned().collect());
    }
    let text = call.text()?;
    Ok(text.chars().skip(start(text.chars().count())).take(length).collect::<String>().into())
}

fn compact(call: &mut Call) -> Flow<Value> {
    let items = flatten(call)?;
    let keys = keys(call, &items)?;
    Ok(items.into_iter().zip(keys).filter(|(_, key)| !key.is_nil()).map(|pair| pair.0).collect())
}

fn unique(call: &mut Call) -> Flow<Value> {
    let items = flatten(call)?;
    let (mut seen, mut kept) = (HashSet::default(), Vec::new());
    for (key, item) in keys(call, &items)?.iter().zip(items) {
        if seen.insert(call.evaluator.json(key)?) {
            kept.push(item);
        }
    }
    Ok(Value::from_iter(kept))
}

fn sum(call: &mut Call) -> Flow<Value> {
    let items = flatten(call)?;
    let total: f64 = keys(call, &items)?.iter().map(coerce::float).sum();
    Ok(if total.fract() == 0.0 { Value::Int(total as i64) } else { Value::Float(total) })
}

/// Sorts by number if every key is one, and otherwise by text. Equal items keep their order.
fn sort(call: &mut Call, ignores_case: bool) -> Flow<Value> {
    let items = call.evaluator.list(&call.input)?;
    call.charge(Work::CopyItem, items.len() * (items.len().max(1).ilog2() as usize + 1))?;
    let keys = keys(call, &items)?;
    // Jekyll reads a number in quotes as a number, but only in a property.
    let number = |key: &Value| match key {
        Value::Str(text) if !call.arguments.is_empty() => coerce::leading_number(text.trim_ascii())
            .and_then(|(number, rest)| number.as_number().filter(|_| rest.is_empty())),
        _ => key.as_number(),
    };
    let by_number = !ignores_case && keys.iter().all(|key| key.is_nil() || number(key).is_some());
    let nil_is_last = ignores_case || call.argument(1).as_str() == Some("last");
    let mut rows = Vec::with_capacity(items.len());
    for (key, item) in keys.iter().zip(items.iter()) {
        let text = match key {
            // The entries of a map are sorted by their keys.
            Value::List(pair) => call.evaluator.read(pair.first().unwrap_or(key))?,
            // Pages have no order but the one that they come in.
            Value::Map(_) => "".into(),
            _ => call.evaluator.read(key)?,
        };
        let text: Arc<str> = if ignores_case { text.to_lowercase().into() } else { text };
        rows.push((key.is_nil() == nil_is_last, number(key).unwrap_or_default(), text, item));
    }
    rows.sort_by(|a, b| {
        a.0.cmp(&b.0).then_with(|| if by_number { a.1.total_cmp(&b.1) } else { a.2.cmp(&b.2) })
    });
    Ok(rows.into_iter().map(|row| row.3.clone()).collect())
}

/// What `evaluate` gives for each item, with the first argument as the item's name.
pub fn each(
    call: &mut Call,
    items: &[Value],
    evaluate: &dyn Fn(&mut Evaluator) -> Flow<Value>,
) -> Flow<Vec<Value>> {
    let name = call.text_or(0, "")?;
    let evaluator = &mut *call.evaluator;
    meter::check_depth(evaluator.depth)?;
    evaluator.depth += 1;
    let scope = evaluator.bind(&name, Value::Nil);
    let results = items.iter().map(|item| {
        evaluator.rebind(scope, item.clone(), None);
        evaluate(evaluator)
    });
    let results = results.collect();
    evaluator.unbind(scope);
    evaluator.depth -= 1;
    results
}

/// The expression in the second argument, with its parsing paid for.
pub fn expression(call: &mut Call) -> Flow<Arc<str>> {
    let source = call.text_or(1, "")?;
    call.charge(Work::ReadItem, source.len()).map(|()| source)
}

fn group_by(call: &mut Call) -> Flow<Value> {
    let items = call.evaluator.list(&call.input)?;
    let keys = keys(call, &items)?;
    let names = keys.iter().map(|key| call.evaluator.text(key).map(Value::Str));
    let names = names.collect::<Flow<_>>()?;
    group(call, &items, names)
}

fn group_by_expression(call: &mut Call) -> Flow<Value> {
    let items = call.evaluator.list(&call.input)?;
    let pipeline = Cursor::new(&expression(call)?).pipeline();
    let names = each(call, &items, &|evaluator| evaluator.pipeline(&pipeline))?;
    group(call, &items, names)
}

/// A map of `name`, `items` and `size` for each name, in the order in which they first come.
fn group(call: &mut Call, items: &[Value], names: Vec<Value>) -> Flow<Value> {
    let mut groups = IndexMap::<_, _, foldhash::fast::RandomState>::default();
    for (name, item) in names.into_iter().zip(items) {
        let (_, members) = groups.entry(call.evaluator.json(&name)?).or_insert((name, Vec::new()));
        members.push(item.clone());
    }
    call.charge(Work::Step, 8 * groups.len())?;
    let describe = |(name, members): (Value, Vec<Value>)| {
        let size = coerce::count(members.len());
        let members = call.evaluator.nest(Value::from_iter(members));
        let entries = [("name", name), ("items", members), ("size", size)];
        Value::from(Map::from_iter(entries.map(|(key, value)| (key.into(), value))))
    };
    Ok(groups.into_values().map(describe).collect())
}
