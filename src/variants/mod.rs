//! Builds every version and language of a site into one set of trees.
//!
//! The pipeline runs once for each, in turn and on the one pool, so memory does not grow with their
//! number. The working tree's original comes first, and says which others there are. One commit
//! ends the build, so a failure leaves them all as they were.

mod translations;
mod versions;

use std::time::Instant;

pub use self::translations::Coverage;
use crate::base::diagnostic::Diagnostic;
use crate::pipeline::{self, Job, Outcome, Staged};
use crate::schedule::{self, Observer, Pool, Record, Span};

/// Builds a site with all its variants.
pub fn run(job: &Job, pool: &Pool, observer: &dyn Observer) -> (Outcome, Vec<Coverage>) {
    let began = Instant::now();
    let mut outcome = pipeline::run(job, pool, observer);
    let Some(staged) = outcome.staged.take() else { return (outcome, Vec::new()) };
    let mut runner = Runner { pool, observer, began, records: &mut outcome.records };
    let faults = &mut outcome.diagnostics;
    let coverage = translations::build(job, &staged, &mut runner, faults);
    if coverage.is_some() {
        let committed = versions::build(job, &staged, &mut runner, faults)
            .and_then(|()| staged.output.commit(faults));
        outcome.changes = committed.map_err(|fault| faults.push(fault)).ok();
    }
    job.cache.flush(outcome.changes.is_some());
    (outcome, coverage.unwrap_or_default())
}

/// Runs the pipeline for one variant after another.
struct Runner<'a> {
    pool: &'a Pool,
    observer: &'a dyn Observer,
    began: Instant,
    /// Each variant is timed as one task.
    records: &'a mut Vec<Record>,
}

impl Runner<'_> {
    /// Stages the files of one variant. There are none if a fault was fatal.
    fn stage(&mut self, job: &Job) -> (Option<Staged>, Vec<Diagnostic>) {
        let since = self.began.elapsed();
        let Outcome { staged, diagnostics, records, .. } =
            pipeline::run(job, self.pool, self.observer);
        let shifted =
            |span: Span| Span { start: span.start + since, end: span.end + since, ..span };
        self.records.push(Record {
            name: job.overrides.variant.folder(),
            outcome: staged.as_ref().map_or(schedule::Outcome::Failed, |_| schedule::Outcome::Done),
            items: staged.as_ref().map(|staged| staged.site.pages().len()),
            spans: records.into_iter().flat_map(|record| record.spans).map(shifted).collect(),
        });
        (staged, diagnostics)
    }
}
