//! Reads `redirect_from` and `redirect_to` in a page's front matter.

use super::{Destination, Manuscript, Redirect};
use crate::base::diagnostic::Diagnostic;
use crate::base::url::{self, Route};
use crate::base::value::Value;

/// The URL that a page sends its readers on to, in place of showing anything.
pub fn onward(front_matter: &Value) -> Option<String> {
    urls(front_matter, "redirect_to").next()
}

impl Manuscript {
    /// The redirect that stands in for this page at `route`.
    pub fn redirect(&self, route: Route, to: String) -> Redirect {
        let (to, origin) = (Destination::Url(to), self.locate("redirect_to"));
        Redirect { from: route, fragment: None, to, origin }
    }

    /// A redirect from each of the old addresses that `front_matter` lists.
    pub fn aliases(
        &self,
        front_matter: &Value,
        to: impl Fn() -> Destination,
        faults: &mut Vec<Diagnostic>,
    ) -> Vec<Redirect> {
        let alias = |old: String| {
            let origin = self.locate("redirect_from");
            let from = Route::checked(&url::decode(&old), || origin.clone(), faults)?;
            Some(Redirect { from, fragment: None, to: to(), origin })
        };
        urls(front_matter, "redirect_from").filter_map(alias).collect()
    }
}

fn urls(front_matter: &Value, key: &str) -> impl Iterator<Item = String> {
    front_matter.get(key).texts().into_iter().filter(|url| !url.trim().is_empty())
}
