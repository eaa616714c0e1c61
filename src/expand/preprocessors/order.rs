//! Puts a book's preprocessors in the order in which mdBook runs them.

use std::collections::BTreeSet;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::value::Value;

/// Their names, mdBook's own among them. In each round, all that wait for no other go by name.
pub fn of(config: &Value) -> Result<Vec<&str>> {
    let tables = config.get("preprocessor");
    let mut waiting: BTreeSet<_> = tables.entries().map(|(name, _)| name).collect();
    if config.get("build").get("use-default-preprocessors").as_bool() != Some(false) {
        waiting.extend(["index", "links"]);
    }
    let lists = |owner: &str, key, name: &str| {
        tables.get(owner).get(key).items().iter().any(|item| item.as_str() == Some(name))
    };
    let mut order = Vec::new();
    while !waiting.is_empty() {
        let is_free = |name: &&str| {
            !waiting.iter().any(|other| lists(name, "after", other) || lists(other, "before", name))
        };
        let free: Vec<_> = waiting.iter().copied().filter(is_free).collect();
        if free.is_empty() {
            let names = Vec::from_iter(waiting).join("`, `");
            return Err(Diagnostic::error(format!(
                "the preprocessors `{names}` wait for each other"
            ))
            .hint("remove one `before` or `after`"));
        }
        waiting.retain(|name| !free.contains(name));
        order.extend(free);
    }
    Ok(order)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::value::from_toml;

    fn order(tables: &str) -> Result<String> {
        let config = from_toml(&format!("[preprocessor]\n{tables}"), "".as_ref())?;
        of(&config).map(|names| names.join(" "))
    }

    #[test]
    fn names_break_ties_within_a_round() {
        assert_eq!(order("z = {}\na = {}").unwrap(), "a index links z");
        assert_eq!(order("z = {}\na.after = ['links', 'gone']").unwrap(), "index links z a");
        assert_eq!(order("z.before = ['links']").unwrap(), "index z links");
    }

    #[test]
    fn a_cycle_is_an_error() {
        let fault = order("a.after = ['b']\nb.after = ['a']").unwrap_err();
        assert_eq!(fault.message, "the preprocessors `a`, `b` wait for each other");
    }
}
