//! What can be learnt of a run, while it lasts and afterwards.

use std::sync::Arc;
use std::time::Duration;

use super::Task;
use super::task::Results;

/// Hears of a run's progress, on the pool's threads. A `task` is an index into [`Run::records`].
pub trait Observer: Sync {
    /// A thread has begun the task's first chunk. A task that is skipped never starts.
    fn started(&self, _task: usize, _name: &str) {}

    /// Some of a started task's items are done. Reports from two threads may cross.
    fn advanced(&self, _task: usize, _done: usize, _total: usize) {}

    /// A started task has ended, well or badly.
    fn finished(&self, _task: usize) {}
}

impl Observer for () {}

/// A graph that has run.
#[derive(Debug)]
pub struct Run<N> {
    /// Every note and error, in the order of the tasks and then of their items.
    pub notes: Vec<N>,
    /// One for each task, in the order in which they were added.
    pub records: Vec<Record>,
    pub(super) results: Results,
}

impl<N> Run<N> {
    /// The task's result, unless it failed or was skipped.
    pub fn get<T: Send + Sync + 'static>(&self, task: Task<T>) -> Option<Arc<T>> {
        self.results.get(task)
    }
}

/// What became of one task.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The name that it was added under.
    pub name: String,
    /// How it ended.
    pub outcome: Outcome,
    /// How many items it had, if it was chunked.
    pub items: Option<usize>,
    /// One for each chunk that ran, in the order of the items.
    pub spans: Vec<Span>,
}

impl Record {
    /// When its first chunk began, counted from the start of the run.
    pub fn start(&self) -> Option<Duration> {
        self.spans.iter().map(|span| span.start).min()
    }

    /// When its last chunk ended.
    pub fn end(&self) -> Option<Duration> {
        self.spans.iter().map(|span| span.end).max()
    }

    /// The time that threads spent on it, added up.
    pub fn busy(&self) -> Duration {
        self.spans.iter().map(|span| span.end.saturating_sub(span.start)).sum()
    }
}

/// How a task ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It has a result.
    Done,
    /// It has a result, and left a note that is an error.
    Degraded,
    /// It returned an error.
    Failed,
    /// It panicked, with this message.
    Panicked(String),
    /// One of its inputs has no result.
    Skipped,
}

/// One thread's work on one chunk. Times count from the start of the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// When it began.
    pub start: Duration,
    /// When it ended.
    pub end: Duration,
    /// Which of the pool's threads did it, counted from 0.
    pub thread: usize,
}
