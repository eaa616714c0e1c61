//! `where` and its kin. On a list that all pages share they use an index, so that a look-up costs
//! only what it finds.

use std::sync::Arc;

use indexmap::IndexMap;

use super::list::{each, expression, keys};
use super::{Call, Table};
use crate::base::value::{Map, Value};
use crate::expand::liquid::expression::{Comparison, Condition, Cursor, Key, Operand, Operator};
use crate::expand::liquid::meter::Work;
use crate::expand::liquid::{Flow, coerce};

pub const FILTERS: Table = &[
    ("where", matching),
    ("find", |call| matching(call).map(first)),
    ("where_exp", satisfying),
    ("find_exp", |call| satisfying(call).map(first)),
];

fn first(list: Value) -> Value {
    list.items().first().cloned().unwrap_or_default()
}

/// What there is to choose from: the items of a list, or the values of a map.
fn candidates(call: &mut Call) -> Flow<Arc<[Value]>> {
    let Value::Map(map) = &call.input else { return call.evaluator.list(&call.input) };
    call.evaluator.meter.charge(Work::CopyItem, map.len())?;
    Ok(map.values().cloned().collect())
}

/// The items whose property is the second argument or lists it. Without one, it must be true.
fn matching(call: &mut Call) -> Flow<Value> {
    let wanted = call.text_or(1, "")?;
    if !wanted.is_empty() && call.is_shared() {
        return look_up(call, call.argument(0), &wanted);
    }
    let items = candidates(call)?;
    let mut kept = Vec::new();
    for (key, item) in keys(call, &items)?.iter().zip(items.iter()) {
        let mut matches = match call.arguments.get(1) {
            None => coerce::is_truthy(key),
            Some(Value::Nil) => key.is_nil(),
            Some(_) => wanted.is_empty() && key.items().is_empty(),
        };
        for value in key.items().iter().filter(|_| call.arguments.len() > 1) {
            call.evaluator.meter.charge(Work::CopyItem, 1 + wanted.len() / 32)?;
            matches |= !call.arguments[1].is_nil() && call.evaluator.text(value)? == wanted;
        }
        kept.extend(matches.then(|| item.clone()));
    }
    Ok(Value::from_iter(kept))
}

/// The items for which the condition in the second argument holds.
fn satisfying(call: &mut Call) -> Flow<Value> {
    let condition = Cursor::new(&expression(call)?).condition();
    let name = call.text_or(0, "")?;
    if let Some((property, operand)) = equality(&condition, &name).filter(|_| call.is_shared())
        && let Value::Str(wanted) = call.evaluator.operand(operand)?
    {
        call.input = look_up(call, &property.into(), &wanted)?;
    }
    let items = candidates(call)?;
    let results =
        each(call, &items, &|evaluator| evaluator.condition(&condition).map(Value::Bool))?;
    let kept = items.iter().zip(&results).filter(|(_, holds)| coerce::is_truthy(holds));
    Ok(kept.map(|(item, _)| item.clone()).collect())
}

/// A property of `item` and what it must equal, if the condition cannot hold otherwise.
fn equality<'c>(condition: &'c Condition, item: &str) -> Option<(String, &'c Operand)> {
    let [Comparison { left, right: Some((Operator::Equal, right)), decisive }, rest @ ..] =
        condition.0.as_slice()
    else {
        return None;
    };
    let is_required = rest.is_empty() || !decisive;
    [(left, right), (right, left)].into_iter().find_map(|(property, wanted)| {
        let path = names(property)?;
        let is_fixed = matches!(wanted, Operand::Literal(_)) || *names(wanted)?.first()? != item;
        (is_required && is_fixed && path.len() > 1 && path[0] == item)
            .then(|| (path[1..].join("."), wanted))
    })
}

/// The steps of a path, if none of them is computed.
fn names(operand: &Operand) -> Option<Vec<&str>> {
    let Operand::Path(keys) = operand else { return None };
    keys.iter().map(|key| if let Key::Name(name) = key { Some(&**name) } else { None }).collect()
}

/// The items whose `property` is `wanted` or lists it.
fn look_up(call: &mut Call, property: &Value, wanted: &str) -> Flow<Value> {
    let (input, arguments) = (call.input.clone(), std::slice::from_ref(property));
    let index = Call { evaluator: call.evaluator, input, arguments }.once("index", index)?;
    Ok(Some(index.get(wanted)).filter(|found| !found.is_nil()).cloned().unwrap_or_else(no_items))
}

fn no_items() -> Value {
    Value::from_iter([])
}

/// The items under the text of each value that their property has.
fn index(call: &mut Call) -> Flow<Value> {
    let items = candidates(call)?;
    let mut places = IndexMap::<_, Vec<usize>, foldhash::fast::RandomState>::default();
    for (place, key) in keys(call, &items)?.iter().enumerate() {
        for value in key.items() {
            call.charge(Work::CopyItem, 1)?;
            let found = places.entry(call.evaluator.read(value)?).or_default();
            if found.last() != Some(&place) {
                found.push(place);
            }
        }
    }
    let entry = |(text, places): (Arc<str>, Vec<usize>)| {
        (text.to_string(), places.into_iter().map(|place| items[place].clone()).collect())
    };
    Ok(places.into_iter().map(entry).collect::<Map>().into())
}
