//! What a site says about all of its formulas.

use std::collections::BTreeMap;
use std::sync::Arc;

/// A site's macros, and how it sets its displays. It is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Definitions {
    /// Bodies by their names, each with its backslash.
    pub(super) macros: Arc<BTreeMap<String, Arc<str>>>,
    pub has_numbers_left: bool,
    pub is_flush_left: bool,
}

impl Definitions {
    /// Adds a macro that takes as many arguments as its body refers to.
    pub fn define(&mut self, name: &str, body: &str) {
        Arc::make_mut(&mut self.macros).insert(name.into(), body.into());
    }

    /// How many arguments a macro's body refers to.
    pub(super) fn parameters(body: &str) -> usize {
        let body = body.replace("##", "");
        (1..=9).take_while(|number| body.contains(&format!("#{number}"))).count()
    }
}
