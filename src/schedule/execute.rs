//! Hands the chunks of ready tasks to threads, and joins what they return.
//!
//! Rayon gets one anonymous job for each chunk. Which chunk a job takes is decided here when it
//! begins, so that a task which became ready late can still go first. No task's code and no
//! observer is called under the lock.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, Once, OnceLock, PoisonError};
use std::time::Instant;

use rayon::Scope;

use super::graph::{Node, Part};
use super::task::Results;
use super::{Context, Note, Observer, Outcome, Pool, Record, Run, Span};

pub fn execute<N: Note>(
    graph: usize,
    nodes: &[Node<N>],
    pool: &Pool,
    observer: &dyn Observer,
) -> Run<N> {
    let mut tasks: Vec<_> = nodes.iter().map(Progress::new).collect();
    for (task, node) in nodes.iter().enumerate() {
        node.inputs.iter().for_each(|&input| tasks[input].successors.push(task));
    }
    let execution = Execution {
        nodes,
        observer,
        threads: pool.threads(),
        epoch: Instant::now(),
        announced: nodes.iter().map(|_| Once::new()).collect(),
        results: Results { graph, slots: nodes.iter().map(|_| OnceLock::new()).collect() },
        state: Mutex::new(State { ready: BinaryHeap::new(), tasks }),
    };
    pool.0.scope(|scope| {
        let roots = (0..nodes.len()).filter(|&task| nodes[task].inputs.is_empty());
        roots.for_each(|task| execution.release(scope, task));
    });

    let state = execution.state.into_inner().unwrap_or_else(PoisonError::into_inner);
    let (records, notes): (_, Vec<_>) =
        state.tasks.into_iter().map(|task| (task.record, task.notes)).unzip();
    Run { notes: notes.into_iter().flatten().collect(), records, results: execution.results }
}

struct Execution<'a, 'env, N> {
    nodes: &'a [Node<'env, N>],
    observer: &'a dyn Observer,
    threads: usize,
    epoch: Instant,
    /// For each task, whether the observer has heard of its start.
    announced: Vec<Once>,
    results: Results,
    state: Mutex<State<N>>,
}

struct State<N> {
    ready: BinaryHeap<Reverse<Chunk>>,
    tasks: Vec<Progress<N>>,
}

/// Items of one task. The order of the fields is the order in which chunks are taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Chunk {
    shared: bool,
    task: usize,
    start: usize,
    end: usize,
}

/// How far one task has come.
struct Progress<N> {
    record: Record,
    notes: Vec<N>,
    successors: Vec<usize>,
    missing_inputs: usize,
    items_done: usize,
    doomed: bool,
    finished: Vec<Finished<N>>,
}

impl<N> Progress<N> {
    fn new(node: &Node<N>) -> Self {
        let name = node.name.clone();
        Self {
            record: Record { name, outcome: Outcome::Skipped, items: None, spans: Vec::new() },
            notes: Vec::new(),
            successors: Vec::new(),
            missing_inputs: node.inputs.len(),
            items_done: 0,
            doomed: false,
            finished: Vec::new(),
        }
    }
}

/// A chunk that has run.
struct Finished<N> {
    first_item: usize,
    span: Span,
    notes: Vec<N>,
    part: Result<Part, Outcome>,
}

impl<N: Note> Execution<'_, '_, N> {
    /// Queues the chunks of a task whose inputs all exist.
    fn release<'s>(&'s self, scope: &Scope<'s>, task: usize) {
        let node = &self.nodes[task];
        let counted = caught(|| node.count.as_ref().map(|count| count(&self.results)));
        let items = match counted {
            Ok(items) => items,
            Err(message) => {
                let note = N::from_panic(&node.name, &message);
                let progress = &mut self.lock().tasks[task];
                progress.notes.push(note);
                progress.record.outcome = Outcome::Panicked(message);
                return;
            }
        };
        let bounds = chunk_bounds(items.unwrap_or(1), self.threads);
        let mut state = self.lock();
        state.tasks[task].record.items = items;
        for &[start, end] in bounds.array_windows() {
            let chunk = Chunk { shared: items.is_some(), task, start, end };
            state.ready.push(Reverse(chunk));
        }
        drop(state);
        match bounds.len() - 1 {
            0 => scope.spawn(move |scope| self.join(scope, task, Vec::new())),
            chunks => (0..chunks).for_each(|_| scope.spawn(|scope| self.work(scope))),
        }
    }

    /// Runs the most urgent chunk, and ends its task if it was the last.
    fn work<'s>(&'s self, scope: &Scope<'s>) {
        let mut state = self.lock();
        let Some(Reverse(chunk)) = state.ready.pop() else { return };
        // Chunks are taken in order, so all that come before a failure have been taken already.
        let is_wanted = !state.tasks[chunk.task].doomed;
        drop(state);

        let finished = is_wanted.then(|| self.run(chunk));

        let mut state = self.lock();
        let progress = &mut state.tasks[chunk.task];
        progress.doomed |= finished.as_ref().is_some_and(|finished| finished.part.is_err());
        progress.finished.extend(finished);
        progress.items_done += chunk.end - chunk.start;
        let (done, total) = (progress.items_done, progress.record.items.unwrap_or(1));
        let all = (done == total).then(|| mem::take(&mut progress.finished));
        drop(state);

        if chunk.shared {
            self.observer.advanced(chunk.task, done, total);
        }
        if let Some(all) = all {
            self.observer.finished(chunk.task);
            self.join(scope, chunk.task, all);
        }
    }

    fn run(&self, chunk: Chunk) -> Finished<N> {
        let (node, observer) = (&self.nodes[chunk.task], self.observer);
        self.announced[chunk.task].call_once(|| observer.started(chunk.task, &node.name));
        let progress = |done, total| observer.advanced(chunk.task, done, total);
        let mut cx = Context { notes: Vec::new(), progress: &progress };
        let start = self.epoch.elapsed();
        let part = match caught(|| (node.chunk)(&mut cx, &self.results, chunk.start..chunk.end)) {
            Ok(Ok(part)) => Ok(part),
            Ok(Err(error)) => {
                cx.notes.push(error);
                Err(Outcome::Failed)
            }
            Err(message) => {
                cx.notes.push(N::from_panic(&node.name, &message));
                Err(Outcome::Panicked(message))
            }
        };
        let thread = rayon::current_thread_index().unwrap_or_default();
        let span = Span { start, end: self.epoch.elapsed(), thread };
        Finished { first_item: chunk.start, span, notes: cx.notes, part }
    }

    /// Makes a task's result from its chunks, and releases the tasks that lacked only that.
    fn join<'s>(&'s self, scope: &Scope<'s>, task: usize, mut chunks: Vec<Finished<N>>) {
        chunks.sort_unstable_by_key(|chunk| chunk.first_item);
        let spans = chunks.iter().map(|chunk| chunk.span).collect();
        let mut notes = Vec::new();
        let parts = chunks.into_iter().map(|chunk| {
            notes.extend(chunk.notes);
            chunk.part
        });
        let outcome = match parts.collect() {
            Ok(parts) => {
                _ = self.results.slots[task].set((self.nodes[task].join)(parts));
                if notes.iter().any(N::is_error) { Outcome::Degraded } else { Outcome::Done }
            }
            Err(outcome) => outcome,
        };

        let mut state = self.lock();
        let progress = &mut state.tasks[task];
        (progress.record.outcome, progress.record.spans, progress.notes) = (outcome, spans, notes);
        if progress.doomed {
            return;
        }
        let mut released = mem::take(&mut progress.successors);
        released.retain(|&successor| {
            state.tasks[successor].missing_inputs -= 1;
            state.tasks[successor].missing_inputs == 0
        });
        drop(state);
        released.into_iter().for_each(|successor| self.release(scope, successor));
    }

    fn lock(&self) -> MutexGuard<'_, State<N>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Where each chunk begins, and where the last one ends.
///
/// No chunk is so large that an urgent task waits long for a thread, and they shrink to single
/// items at the end, so that the threads finish together however uneven the items are.
fn chunk_bounds(items: usize, threads: usize) -> Vec<usize> {
    let largest = items.div_ceil(16 * threads);
    let next = |&start: &usize| {
        (start < items).then(|| start + (items - start).div_ceil(4 * threads).min(largest))
    };
    std::iter::successors(Some(0), next).collect()
}

/// The result of `work`, or the message that it panicked with.
fn caught<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload: Box<dyn Any + Send>| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        text.or_else(|| payload.downcast_ref().copied()).unwrap_or("no message").into()
    })
}
