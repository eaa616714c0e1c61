//! Shows a value to templates as a map, whose entries are computed when they are first read.

use std::fmt;
use std::sync::{Arc, OnceLock};

use minijinja::Value;
use minijinja::value::{Enumerator, Object};

use crate::base::value;

/// The name of each entry, and how to compute it.
pub type Table<T> = &'static [(&'static str, fn(&T) -> Value)];

/// The map that `table` makes of `subject`.
pub fn fields<T: Send + Sync + 'static>(subject: T, table: Table<T>) -> Value {
    let known = table.iter().map(|_| OnceLock::new()).collect();
    Value::from_object(Fields { subject, table, known })
}

struct Fields<T: 'static> {
    subject: T,
    table: Table<T>,
    known: Box<[OnceLock<Value>]>,
}

impl<T: Send + Sync> Object for Fields<T> {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        let index = self.table.iter().position(|&(name, _)| name == key)?;
        Some(self.known[index].get_or_init(|| self.table[index].1(&self.subject)).clone())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.table.iter().map(|&(name, _)| name.into()).collect())
    }

    fn is_true(self: &Arc<Self>) -> bool {
        true
    }
}

impl<T> fmt::Debug for Fields<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.table.iter().map(|(name, _)| name)).finish()
    }
}

/// Front matter or a data file. A map is converted only as far as a template looks into it.
pub fn data(value: &value::Value) -> Value {
    match value {
        value::Value::Nil => ().into(),
        value::Value::Bool(flag) => (*flag).into(),
        value::Value::Int(number) => (*number).into(),
        value::Value::Float(number) => (*number).into(),
        value::Value::Str(text) => text.into(),
        value::Value::List(items) => items.iter().map(data).collect(),
        value::Value::Map(map) => Value::from_object(DataMap(map.clone())),
    }
}

#[derive(Debug)]
struct DataMap(Arc<value::Map>);

impl Object for DataMap {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.0.get(key.as_str()?).map(data)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.0.keys().map(Value::from).collect())
    }
}
