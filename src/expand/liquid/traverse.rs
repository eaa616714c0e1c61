//! Prints, lists and compares whole values.
//!
//! A template can make a value that holds one list many times over, so each of these pays for all
//! that it visits, and none goes deeper than the limit.

use std::sync::Arc;

use super::evaluate::Evaluator;
use super::meter::{self, Work};
use super::{Flow, coerce};
use crate::base::escape;
use crate::base::value::Value;

impl Evaluator<'_> {
    /// The items that a loop over `value` sees.
    pub fn list(&mut self, value: &Value) -> Flow<Arc<[Value]>> {
        Ok(match value {
            Value::List(items) => items.clone(),
            Value::Map(map) => {
                self.meter.charge(Work::Step, map.len())?;
                map.iter().map(coerce::pair).collect()
            }
            Value::Str(text) if !text.is_empty() => Arc::new([value.clone()]),
            _ => Arc::new([]),
        })
    }

    /// A value as it is printed.
    pub fn text(&mut self, value: &Value) -> Flow<Arc<str>> {
        if let Value::Str(text) = value {
            return Ok(text.clone());
        }
        let mut text = String::new();
        self.write(&mut text, value, 0)?;
        Ok(text.into())
    }

    /// As [`text`](Self::text), for a caller that goes on to look at every byte.
    pub fn read(&mut self, value: &Value) -> Flow<Arc<str>> {
        let text = self.text(value)?;
        self.meter.charge(Work::ReadByte, text.len()).map(|()| text)
    }

    fn write(&mut self, out: &mut String, value: &Value, depth: usize) -> Flow {
        meter::check_depth(depth)?;
        let start = out.len();
        match value {
            Value::List(items) => {
                self.meter.charge(Work::ReadItem, items.len())?;
                return items.iter().try_for_each(|item| self.write(out, item, depth + 1));
            }
            Value::Map(_) => match self.ask(value, "output") {
                Some(Value::Str(output)) => out.push_str(&output),
                _ => out.push_str(&self.json(value)?),
            },
            scalar => out.extend(scalar.to_text()),
        }
        self.meter.charge(Work::CopyByte, out.len() - start)?;
        meter::check_length(out.len())
    }

    /// A value as JSON that is safe in a script.
    pub fn json(&mut self, value: &Value) -> Flow<String> {
        self.weigh(value, 0)?;
        Ok(escape::script_json(value))
    }

    /// Pays for reading all of a value, which may hold one list many times over.
    fn weigh(&mut self, value: &Value, depth: usize) -> Flow {
        meter::check_depth(depth)?;
        self.meter.charge(Work::Step, 1)?;
        match value {
            Value::Str(text) => self.meter.charge(Work::ReadByte, text.len()),
            Value::List(items) => items.iter().try_for_each(|item| self.weigh(item, depth + 1)),
            _ => value.entries().try_for_each(|(key, item)| {
                self.meter.charge(Work::ReadByte, key.len())?;
                self.weigh(item, depth + 1)
            }),
        }
    }

    /// Whether two values, `depth` levels inside others, are the same.
    pub fn equal(&mut self, left: &Value, right: &Value, depth: usize) -> Flow<bool> {
        meter::check_depth(depth)?;
        self.meter.charge(Work::CopyItem, 1 + left.as_str().map_or(0, str::len) / 32)?;
        let pairs: &mut dyn Iterator<Item = (&Value, &Value)> = match (left, right) {
            (Value::Map(a), Value::Map(b)) if Arc::ptr_eq(a, b) => return Ok(true),
            (Value::Map(a), Value::Map(b)) if a.len() == b.len() => {
                &mut a.iter().map(|(key, item)| (item, right.get(key)))
            }
            (Value::List(a), Value::List(b)) if a.len() == b.len() => &mut a.iter().zip(b.iter()),
            (Value::Map(_) | Value::List(_), _) => return Ok(false),
            (Value::Int(a), Value::Float(b)) | (Value::Float(b), Value::Int(a)) => {
                return Ok(*a as f64 == *b);
            }
            _ => return Ok(left == right),
        };
        for (left, right) in pairs {
            if !self.equal(left, right, depth + 1)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
