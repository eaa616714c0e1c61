//! Holds a page's variables, and works out the values of its expressions.

use foldhash::{HashMap, HashSet};

use super::expression::{Comparison, Condition, Key, Operand, Operator, Pipeline};
use super::memo::Question;
use super::meter::{Meter, Work};
use super::{Flow, Host, coerce, filters};
use crate::base::diagnostic::Diagnostic;
use crate::base::value::Value;

/// The state of one page's Liquid.
pub struct Evaluator<'a> {
    pub host: &'a dyn Host,
    pub meter: Meter,
    pub faults: Vec<Diagnostic>,
    /// How many blocks, includes and filters' own expressions are open.
    pub depth: usize,
    /// How many properties the host has supplied. Those may differ from page to page.
    pub supplied: usize,
    /// The shared results that this page has paid for.
    pub paid: HashSet<Question>,
    assigned: HashMap<String, Value>,
    counters: HashMap<String, i64>,
    /// The variables of the open loops and includes, from the outside.
    bindings: Vec<Binding>,
    /// See [`nest`](Self::nest).
    nested: Vec<Value>,
}

struct Binding {
    name: String,
    value: Value,
    turn: Option<Turn>,
}

/// How far a loop has come.
#[derive(Clone, Copy)]
pub struct Turn {
    pub index: usize,
    pub length: usize,
    /// How many cells make a row of `tablerow`. Never zero.
    pub columns: usize,
}

impl Turn {
    fn get(self, key: &str) -> Value {
        let Self { index, length, columns } = self;
        let number = match key {
            "first" => return Value::Bool(index == 0),
            "last" => return Value::Bool(index + 1 == length),
            "col_first" => return Value::Bool(index % columns == 0),
            "col_last" => return Value::Bool((index + 1) % columns == 0),
            "index" => index + 1,
            "index0" => index,
            "rindex" => length - index,
            "rindex0" => length - index - 1,
            "length" => length,
            "col" => index % columns + 1,
            "col0" => index % columns,
            "row" => index / columns + 1,
            _ => return Value::Nil,
        };
        coerce::count(number)
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(host: &'a dyn Host, meter: Meter) -> Self {
        Self {
            host,
            meter,
            faults: Vec::new(),
            depth: 0,
            supplied: 0,
            paid: HashSet::default(),
            assigned: HashMap::default(),
            counters: HashMap::default(),
            bindings: Vec::new(),
            nested: Vec::new(),
        }
    }

    /// Records a fault, once.
    pub fn report(&mut self, fault: Diagnostic) {
        const MOST: usize = 200;
        if self.faults.len() < MOST && !self.faults.contains(&fault) {
            self.faults.push(fault);
        }
    }

    /// Sets a variable for the rest of the page.
    pub fn assign(&mut self, name: &str, value: Value) -> Flow {
        self.assigned.insert(name.into(), value);
        self.meter.charge(Work::ReadByte, name.len())
    }

    /// Whether the template itself has given this variable a value, if only nil.
    pub fn has_set(&self, name: &str) -> bool {
        self.assigned.contains_key(name)
            || self.counters.contains_key(name)
            || self.bindings.iter().any(|binding| binding.name == name)
    }

    /// Moves a counter, and returns where it then stands.
    pub fn count(&mut self, name: &str, step: i64) -> Flow<i64> {
        self.meter.charge(Work::ReadByte, name.len())?;
        let counter = self.counters.entry(name.into()).or_default();
        *counter += step;
        Ok(*counter)
    }

    /// Opens a scope in which `name` hides any other variable of that name.
    pub fn bind(&mut self, name: &str, value: Value) -> usize {
        self.bindings.push(Binding { name: name.into(), value, turn: None });
        self.bindings.len() - 1
    }

    pub fn rebind(&mut self, scope: usize, value: Value, turn: Option<Turn>) {
        let binding = &mut self.bindings[scope];
        (binding.value, binding.turn) = (value, turn);
    }

    pub fn unbind(&mut self, scope: usize) {
        self.bindings.truncate(scope);
    }

    /// Prepares a value to be put inside another.
    ///
    /// A loop can nest values a million deep, and dropping the outermost would then overflow the
    /// stack. So each is also held here, and they are let go one at a time, from the outside.
    pub fn nest(&mut self, value: Value) -> Value {
        if matches!(value, Value::List(_) | Value::Map(_)) {
            self.nested.push(value.clone());
        }
        value
    }

    pub fn pipeline(&mut self, pipeline: &Pipeline) -> Flow<Value> {
        let mut value = self.operand(&pipeline.input)?;
        for stage in &pipeline.stages {
            let arguments = stage.arguments.iter().map(|argument| self.operand(argument));
            let arguments = arguments.collect::<Flow<Vec<_>>>()?;
            value = filters::apply(stage.filter, self, value, &arguments)?;
        }
        Ok(value)
    }

    pub fn condition(&mut self, condition: &Condition) -> Flow<bool> {
        let mut holds = false;
        for comparison in &condition.0 {
            holds = self.comparison(comparison)?;
            if holds == comparison.decisive {
                break;
            }
        }
        Ok(holds)
    }

    fn comparison(&mut self, Comparison { left, right, .. }: &Comparison) -> Flow<bool> {
        let Some((operator, right)) = right else {
            return Ok(coerce::is_truthy(&self.operand(left)?));
        };
        if let Operator::Equal | Operator::NotEqual = operator {
            return Ok(self.are_equal(left, right)? == (*operator == Operator::Equal));
        }
        let (left, right) = (self.operand(left)?, self.operand(right)?);
        if *operator == Operator::Contains {
            return self.contains(&left, &right);
        }
        self.meter.charge(Work::CopyByte, left.as_str().map_or(0, str::len))?;
        Ok(coerce::compare(&left, &right).is_some_and(|order| match operator {
            Operator::Less => order.is_lt(),
            Operator::LessOrEqual => order.is_le(),
            Operator::Greater => order.is_gt(),
            _ => order.is_ge(),
        }))
    }

    pub fn are_equal(&mut self, left: &Operand, right: &Operand) -> Flow<bool> {
        match (left, right) {
            (Operand::Empty, other) | (other, Operand::Empty) => {
                Ok(coerce::is_empty(&self.operand(other)?))
            }
            (Operand::Blank, other) | (other, Operand::Blank) => {
                let value = self.operand(other)?;
                Ok(match value {
                    Value::Str(_) => self.read(&value)?.trim_ascii().is_empty(),
                    _ => coerce::is_empty(&value) || !coerce::is_truthy(&value),
                })
            }
            _ => {
                let (left, right) = (self.operand(left)?, self.operand(right)?);
                self.equal(&left, &right, 0)
            }
        }
    }

    fn contains(&mut self, whole: &Value, part: &Value) -> Flow<bool> {
        match whole {
            _ if !coerce::is_truthy(part) => Ok(false),
            Value::Str(text) => {
                self.meter.charge(Work::CopyByte, 4 * text.len())?;
                Ok(text.contains(&*self.read(part)?))
            }
            Value::Map(map) => Ok(map.contains_key(&*self.read(part)?)),
            Value::List(items) => {
                for item in items.iter() {
                    if self.equal(item, part, 0)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            _ => Ok(false),
        }
    }

    pub fn operand(&mut self, operand: &Operand) -> Flow<Value> {
        self.meter.charge(Work::CopyItem, 1)?;
        match operand {
            Operand::Literal(value) => Ok(value.clone()),
            Operand::Empty | Operand::Blank => Ok("".into()),
            Operand::Range(ends) => {
                let first = coerce::integer(&self.operand(&ends[0])?);
                let last = coerce::integer(&self.operand(&ends[1])?);
                let length = coerce::amount(&Value::Int(last.saturating_sub(first)));
                self.meter.charge(Work::ReadItem, length)?;
                Ok((first..=last).map(Value::Int).collect())
            }
            Operand::Path(keys) => self.path(keys),
        }
    }

    pub fn path(&mut self, keys: &[Key]) -> Flow<Value> {
        let (mut value, keys) = match keys {
            [Key::Name(name), keys @ ..] if name == "forloop" || name == "tablerowloop" => {
                self.meter.charge(Work::ReadItem, keys.len())?;
                return Ok(self.turn(keys));
            }
            [Key::Name(name), keys @ ..] => (self.variable(name)?, keys),
            [Key::Computed(name), keys @ ..] => {
                let name = self.operand(name)?;
                let name = self.read(&name)?;
                (self.variable(&name)?, keys)
            }
            [] => return Ok(Value::Nil),
        };
        for key in keys {
            value = match key {
                Key::Name(name) => self.property(&value, name)?,
                Key::Computed(key) => match (&value, self.operand(key)?) {
                    (Value::List(items), Value::Int(index)) => coerce::position(index, items.len())
                        .and_then(|index| items.get(index).cloned())
                        .unwrap_or_default(),
                    (Value::Map(_), key @ (Value::Str(_) | Value::Int(_) | Value::Float(_))) => {
                        let key = self.text(&key)?;
                        self.property(&value, &key)?
                    }
                    _ => Value::Nil,
                },
            };
        }
        Ok(value)
    }

    fn variable(&mut self, name: &str) -> Flow<Value> {
        self.meter.charge(Work::CopyByte, name.len() * (1 + self.bindings.len()))?;
        let bound = self.bindings.iter().rev().find(|binding| binding.name == name);
        let own = bound.map(|binding| &binding.value).or_else(|| self.assigned.get(name)).cloned();
        let counted = || self.counters.get(name).copied().map(Value::Int);
        Ok(own.or_else(counted).unwrap_or_else(|| self.host.variable(name)))
    }

    /// What the keys after `forloop` lead to.
    fn turn(&self, mut keys: &[Key]) -> Value {
        for turn in self.bindings.iter().rev().filter_map(|binding| binding.turn) {
            match keys {
                [Key::Name(key), rest @ ..] if key == "parentloop" => keys = rest,
                [Key::Name(key)] => return turn.get(key),
                _ => return Value::Bool(true),
            }
        }
        Value::Nil
    }

    /// What `owner.key` is.
    pub fn property(&mut self, owner: &Value, key: &str) -> Flow<Value> {
        self.meter.charge(Work::CopyByte, Work::ReadItem as usize + key.len())?;
        if let Value::Map(map) = owner
            && let Some(value) = map.get(key).cloned().or_else(|| self.ask(owner, key))
        {
            return Ok(value);
        }
        Ok(match (key, owner) {
            ("size", Value::Str(text)) => {
                self.meter.charge(Work::CopyByte, text.len())?;
                coerce::count(text.chars().count())
            }
            ("size", Value::List(items)) => coerce::count(items.len()),
            ("size", Value::Map(map)) => coerce::count(map.len()),
            ("first", Value::List(items)) => items.first().cloned().unwrap_or_default(),
            ("last", Value::List(items)) => items.last().cloned().unwrap_or_default(),
            ("first", Value::Map(map)) => map.first().map(coerce::pair).unwrap_or_default(),
            _ => Value::Nil,
        })
    }

    /// What the host has to add to a map.
    pub fn ask(&mut self, owner: &Value, key: &str) -> Option<Value> {
        let mut faults = Vec::new();
        let value = self.host.property(owner, key, &mut faults);
        self.supplied += usize::from(value.is_some());
        faults.into_iter().for_each(|fault| self.report(fault));
        value
    }
}

impl Drop for Evaluator<'_> {
    fn drop(&mut self) {
        self.assigned.clear();
        while self.nested.pop().is_some() {}
    }
}
