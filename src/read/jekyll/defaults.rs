//! Applies `defaults`, the front matter that `_config.yml` gives to whole folders.

use crate::base::value::{Map, Value};
use crate::base::{glob, url};

/// The sets of defaults, from the least specific to the most.
pub struct Defaults(Vec<Set>);

struct Set {
    /// The start of the paths that it applies to, or a pattern for that.
    path: String,
    /// `pages`, or the name of a collection.
    kind: Option<String>,
    values: Value,
}

impl Defaults {
    pub fn new(setting: &Value) -> Self {
        let read = |set: &Value| {
            let scope = set.get("scope");
            let path = url::composed(scope.get("path").as_str().unwrap_or_default());
            let kind = scope.get("type").as_str().map(|kind| match kind {
                "page" | "post" => format!("{kind}s"),
                _ => kind.into(),
            });
            let path = path.trim_start_matches("./").trim_start_matches('/').into();
            Set { path, kind, values: set.get("values").clone() }
        };
        let mut sets: Vec<_> = setting.items().iter().map(read).collect();
        sets.retain(|set| set.values.as_map().is_some());
        sets.sort_by_key(|set| (set.path.len(), set.kind.is_some()));
        Self(sets)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `own` over the defaults for a file of this `kind` that is known by any of `paths`.
    pub fn under(&self, own: &Value, paths: &[&str], kind: Option<&str>) -> Map {
        let applies = |set: &&Set| {
            let covers = |path: &&str| match set.path.contains('*') {
                true => glob::matches(&format!("{}**", set.path.trim_end_matches('*')), path),
                false => path.starts_with(&set.path),
            };
            (set.kind.is_none() || set.kind.as_deref() == kind) && paths.iter().any(covers)
        };
        let mut merged = Map::default();
        for layer in self.0.iter().filter(applies).map(|set| &set.values).chain([own]) {
            merge(&mut merged, layer);
        }
        merged
    }
}

/// Lays `upper` over `lower`, and likewise the maps inside them.
pub fn merge(lower: &mut Map, upper: &Value) {
    for (key, value) in upper.entries() {
        let value = match (lower.get(key), value) {
            (Some(Value::Map(inner)), Value::Map(_)) => {
                let mut inner = Map::clone(inner);
                merge(&mut inner, value);
                inner.into()
            }
            _ => value.clone(),
        };
        lower.insert(key.into(), value);
    }
}
