//! Notices the outputs that print nothing by mistake: a key in the wrong case, and samples of other
//! template languages, such as `${{ secrets.KEY }}`, which Liquid takes for its own variables.

use std::iter;
use std::path::Path;
use std::sync::Arc;

use super::Render;
use crate::base::diagnostic::{Diagnostic, Location};
use crate::document::markdown::source::code_ranges;
use crate::expand::liquid::Flow;
use crate::expand::liquid::expression::{Key, Operand, Pipeline};
use crate::expand::liquid::template::{RAW_HINT, Template};

/// Jekyll's own variables, each of which is nil in some places.
const BUILT_IN: [&str; 7] =
    ["content", "forloop", "include", "layout", "page", "paginator", "tablerowloop"];

/// One warning is all that a page gets, so a loop need not fill the memory with candidates.
const MOST: usize = 200;

/// An output that printed nothing, because there is no such variable.
pub struct Vanished {
    name: String,
    place: Location,
    /// Where it would stand in the output, unless it is known to be a sample wherever it stands.
    offset: Option<usize>,
}

impl Render<'_> {
    /// Notes an output whose value was nil, if its variable does not exist at all.
    pub(super) fn note_nil(&mut self, pipeline: &Pipeline, file: &Arc<Path>, line: usize) {
        let before = self.output.as_str();
        let is_sample = self.is_in_listing || before.ends_with(['$', '`']);
        if let Some(name) = pipeline.input.variable()
            && (is_sample || self.prints_markdown())
            && self.vanished.len() < MOST
            && !BUILT_IN.contains(&name)
            && !self.evaluator.has_set(name)
            && self.evaluator.host.variable(name).is_nil()
        {
            let (place, offset) = (Location::line(file, line), Some(before.len()));
            let offset = offset.filter(|_| !is_sample);
            self.vanished.push(Vanished { name: name.into(), place, offset });
        }
    }

    /// Warns of an output whose value was nil, if its last key exists in other capitals, as when a
    /// spreadsheet has renamed a column.
    pub(super) fn check_case(
        &mut self,
        pipeline: &Pipeline,
        file: &Arc<Path>,
        line: usize,
    ) -> Flow {
        /// A record has few keys, and a bound keeps a loop over a large table linear.
        const MOST_KEYS: usize = 100;

        let Operand::Path(keys) = &pipeline.input else { return Ok(()) };
        let [above @ .., Key::Name(name)] = &keys[..] else { return Ok(()) };
        let record = self.evaluator.path(above)?;
        let mut known = record.entries().take(MOST_KEYS).map(|(key, _)| key);
        if record.as_map().is_some_and(|map| !map.contains_key(name))
            && let Some(meant) = known.find(|key| key.eq_ignore_ascii_case(name))
        {
            let fault = Diagnostic::warning(format!(
                "this prints nothing: the key is `{meant}`, not `{name}`"
            ));
            let hint = "give both the same capitals";
            self.evaluator.report(fault.at(Location::line(file, line)).hint(hint));
        }
        Ok(())
    }

    /// Warns of the first that vanished from code, once all of `template` has been run.
    pub(super) fn report_vanished(&mut self, template: &Template) {
        let mut code = None;
        let is_lost = |vanished: &&Vanished| {
            let mut templates = iter::once(template).chain(self.reported.iter().map(Arc::as_ref));
            let mut places = self.evaluator.faults.iter().flat_map(|fault| &fault.location);
            // A variable that some branch sets is the author's own.
            !templates.any(|template| template.assigned.contains(&vanished.name))
                && !places.any(|place| **place == vanished.place)
                && vanished.offset.is_none_or(|offset| {
                    // In a template, indentation shows how tags nest.
                    let find = || Vec::from_iter(code_ranges(self.output.as_str(), false));
                    let code = code.get_or_insert_with(find);
                    code.iter().any(|range| range.start < offset && offset < range.end)
                })
        };
        if let Some(Vanished { name, place, .. }) = self.vanished.iter().find(is_lost) {
            let message = format!("this `{{{{ }}}}` is left out: Liquid has no variable `{name}`");
            self.evaluator.report(Diagnostic::warning(message).at(place.clone()).hint(RAW_HINT));
        }
    }
}
