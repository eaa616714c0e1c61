//! What the name and the collection of a document say about it: its date, title and position.

use foldhash::HashSet;

use super::collection::{Collection, Place};
use crate::base::url;
use crate::base::value::{Map, Value};
use crate::expand::liquid::{self, Moment, Zone};

/// The name of a file, without its folder and its extension.
pub fn stem(path: &str) -> &str {
    url::split_extension(url::file_name(path)).0
}

/// Adds what the name of a document says about it.
pub fn describe(map: &mut Map, place: Place, zone: Option<&Zone>) {
    let (date, slug) = split_date(stem(place.inner)).unzip();
    let slug = slug.unwrap_or(stem(place.inner));
    let local = |written: &Value| Moment::parse_local(written, zone);
    if let Some(date) = map.get("date").and_then(local).or_else(|| local(&date?.into())) {
        map.insert("date".into(), date.format(Moment::PLAIN).into());
    }
    let title = slug.split('-').map(liquid::capitalize).collect::<Vec<_>>().join(" ");
    for (key, text) in [("title", title.as_str()), ("slug", slug)] {
        if map.get(key).is_none_or(Value::is_nil) {
            map.insert(key.into(), text.into());
        }
    }
    for (singular, plural, folders) in
        [("category", "categories", place.above), ("tag", "tags", "")]
    {
        let mut names: Vec<String> = folders.split_terminator('/').map(String::from).collect();
        match map.get(plural) {
            Some(Value::Str(words)) => names.extend(words.split_whitespace().map(String::from)),
            list => names.extend(list.into_iter().flat_map(Value::texts)),
        }
        names.extend(map.get(singular).into_iter().flat_map(Value::texts));
        let mut seen = HashSet::default();
        let names = names.iter().filter(|name| seen.insert(*name));
        map.insert(plural.into(), names.map(|name| name.as_str().into()).collect());
    }
}

/// Splits `2031-03-04-first-firing` into its date and its slug.
pub fn split_date(stem: &str) -> Option<(&str, &str)> {
    let (hyphen, _) = stem.match_indices('-').nth(2)?;
    let date =
        Some(&stem[..hyphen]).filter(|date| date.starts_with(|c: char| c.is_ascii_digit()))?;
    Moment::parse(&date.into()).map(|_| (date, &stem[hyphen + 1..]))
}

/// Where a document stands in its collection. The fields count in this order.
#[derive(PartialEq, PartialOrd)]
pub struct Rank {
    /// Its position under `order`.
    listed: usize,
    /// The value that `sort_by` names, as a number or as text. Those without one come last.
    lacks_key: bool,
    number: f64,
    text: String,
    date: i64,
}

impl Rank {
    pub fn new(collection: &Collection, place: Place, front_matter: &Value) -> Self {
        let order = collection.options.get("order").items();
        let key = front_matter.get(collection.options.get("sort_by").as_str().unwrap_or_default());
        Self {
            listed: order
                .iter()
                .position(|name| name.as_str() == Some(place.inner))
                .unwrap_or(order.len()),
            lacks_key: key.is_nil(),
            number: key.as_number().filter(|number| !number.is_nan()).unwrap_or(f64::MAX),
            text: key.as_str().unwrap_or_default().into(),
            date: Moment::parse(front_matter.get("date")).map_or(i64::MAX, Moment::timestamp),
        }
    }
}
