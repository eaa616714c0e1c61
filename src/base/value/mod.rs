//! Data of no fixed shape: front matter, `_data` files and other tools' settings.
//!
//! YAML, TOML and JSON all become one [`Value`], which is cheap to clone.

mod read;

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::{fmt, mem};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub use self::read::{Yaml, from_toml, locate_toml_key};

/// Keys and values, in the order in which they were written.
pub type Map = indexmap::IndexMap<String, Value, foldhash::fast::RandomState>;

/// Any piece of data.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(Arc<str>),
    List(Arc<[Value]>),
    Map(Arc<Map>),
}

impl Value {
    /// The value under `key`. Anything absent is `Nil`, so look-ups can be chained.
    pub fn get(&self, key: &str) -> &Value {
        static NIL: Value = Value::Nil;
        self.as_map().and_then(|map| map.get(key)).unwrap_or(&NIL)
    }

    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Nil)
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Str(text) = self { Some(text) } else { None }
    }

    /// A truth value, also when it was written in quotes or as `yes`, `no`, `on` or `off`.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            Self::Str(text) => truth(text.trim()),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// Any scalar as text, since `title: 1984` is a title too.
    pub fn to_text(&self) -> Option<String> {
        match self {
            Self::Bool(flag) => Some(flag.to_string()),
            Self::Int(number) => Some(number.to_string()),
            Self::Float(number) => Some(format!("{number:?}")),
            Self::Str(text) => Some(text.to_string()),
            Self::Nil | Self::List(_) | Self::Map(_) => None,
        }
    }

    /// The items of a list. A lone value counts as a list of one, and `Nil` as none.
    pub fn items(&self) -> &[Value] {
        match self {
            Self::Nil => &[],
            Self::List(items) => items,
            single => std::slice::from_ref(single),
        }
    }

    /// The scalars among [`items`](Self::items), as text.
    pub fn texts(&self) -> Vec<String> {
        self.items().iter().filter_map(Self::to_text).collect()
    }

    /// The pairs of a map, or none.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.as_map().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
    }
}

/// What a word says, in any of the ways in which some version of YAML spells true and false.
fn truth(word: &str) -> Option<bool> {
    let is_among = |words: [&str; 3]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    let is_true = is_among(["true", "yes", "on"]);
    (is_true || is_among(["false", "no", "off"])).then_some(is_true)
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Str(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Str(text.into())
    }
}

impl From<Map> for Value {
    fn from(map: Map) -> Self {
        Self::Map(Arc::new(map))
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self::List(items.into_iter().collect())
    }
}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        mem::discriminant(self).hash(state);
        match self {
            Self::Nil => {}
            Self::Bool(flag) => flag.hash(state),
            Self::Int(number) => number.hash(state),
            Self::Float(number) => number.to_bits().hash(state),
            Self::Str(text) => text.hash(state),
            Self::List(items) => items.hash(state),
            Self::Map(map) => map.as_slice().hash(state),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return Tagged::serialize(self, serializer);
        }
        match self {
            Self::Nil => serializer.serialize_none(),
            Self::Bool(flag) => serializer.serialize_bool(*flag),
            Self::Int(number) => serializer.serialize_i64(*number),
            Self::Float(number) => serializer.serialize_f64(*number),
            Self::Str(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items.iter()),
            Self::Map(map) => serializer.collect_map(map.iter()),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => deserializer.deserialize_any(Visitor),
            false => Tagged::deserialize(deserializer),
        }
    }
}

/// A value in the cache, whose format does not say what type comes next.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Value")]
enum Tagged {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(Arc<str>),
    List(Arc<[Value]>),
    Map(#[serde(serialize_with = "to_pairs", deserialize_with = "from_pairs")] Arc<Map>),
}

fn to_pairs<S: Serializer>(map: &Map, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(map)
}

fn from_pairs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Map>, D::Error> {
    Vec::<(String, Value)>::deserialize(deserializer).map(|pairs| Arc::new(Map::from_iter(pairs)))
}

struct Visitor;

impl<'de> de::Visitor<'de> for Visitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Nil)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Nil)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Int(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(i64::try_from(number).map_or(Value::Float(number as f64), Value::Int))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Float(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element::<Value>().transpose()).collect()
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut map = Map::default();
        while let Some((key, value)) = entries.next_entry::<Value, Value>()? {
            map.insert(key.to_text().unwrap_or_default(), value);
        }
        Ok(map.into())
    }
}
