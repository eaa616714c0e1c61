//! Collects typed closures into untyped nodes, which is all that execution sees.

use std::any::Any;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::task::{Id, Results, Shared};
use super::{Context, Inputs, Note, Observer, Pool, Run, Task, execute};

/// Tasks that have yet to run. They may borrow for `'env`, and their notes and errors are `N`s.
pub struct Graph<'env, N> {
    id: usize,
    nodes: Vec<Node<'env, N>>,
}

/// A task, as a number of chunks and a way to join their parts. A single task has one chunk.
pub(super) struct Node<'env, N> {
    pub name: String,
    pub inputs: Vec<usize>,
    /// `None` for a single task.
    pub count: Option<Box<Count<'env>>>,
    pub chunk: Box<Chunk<'env, N>>,
    pub join: fn(Vec<Part>) -> Shared,
}

pub(super) type Part = Box<dyn Any + Send>;
type Count<'env> = dyn Fn(&Results) -> usize + Send + Sync + 'env;
type Chunk<'env, N> =
    dyn Fn(&mut Context<N>, &Results, Range<usize>) -> Result<Part, N> + Send + Sync + 'env;

impl<'env, N: Note> Graph<'env, N> {
    /// A graph with no tasks.
    pub fn new() -> Self {
        static GRAPHS: AtomicUsize = AtomicUsize::new(0);
        Self { id: GRAPHS.fetch_add(1, Ordering::Relaxed), nodes: Vec::new() }
    }

    /// Adds a task that runs once.
    ///
    /// Such a task cannot be shared between threads, so it goes ahead of any waiting chunks.
    ///
    /// # Panics
    ///
    /// If an input belongs to another graph. So does [`map`](Self::map).
    pub fn task<I: Inputs, T: Send + Sync + 'static>(
        &mut self,
        name: impl Into<String>,
        inputs: I,
        work: impl FnOnce(&mut Context<N>, I::Values) -> Result<T, N> + Send + 'env,
    ) -> Task<T> {
        self.shared_task(name, inputs, |cx, values| work(cx, values).map(Arc::new))
    }

    /// As [`task`](Self::task), for a result that something else holds too.
    pub(crate) fn shared_task<I: Inputs, T: Send + Sync + 'static>(
        &mut self,
        name: impl Into<String>,
        inputs: I,
        work: impl FnOnce(&mut Context<N>, I::Values) -> Result<Arc<T>, N> + Send + 'env,
    ) -> Task<T> {
        let work = Mutex::new(Some(work));
        self.add(Node {
            name: name.into(),
            inputs: self.indices(inputs),
            count: None,
            chunk: Box::new(move |cx, results, _| {
                let work = work.lock().ok().and_then(|mut work| work.take());
                let work = work.expect("a single task has one chunk");
                Ok(Box::new(work(cx, inputs.values(results))?))
            }),
            join: |parts| typed::<Arc<T>>(parts).next().expect("a single task has one part"),
        })
    }

    /// Adds a task that runs `work` for each index below `count`, and lists the results in order.
    ///
    /// The first item to fail, counted in that order, ends the task. Notes on later items are
    /// dropped.
    pub fn map<I: Inputs, T: Send + Sync + 'static>(
        &mut self,
        name: impl Into<String>,
        inputs: I,
        count: impl Fn(&I::Values) -> usize + Send + Sync + 'env,
        work: impl Fn(&mut Context<N>, &I::Values, usize) -> Result<T, N> + Send + Sync + 'env,
    ) -> Task<Vec<T>> {
        self.add(Node {
            name: name.into(),
            inputs: self.indices(inputs),
            count: Some(Box::new(move |results| count(&inputs.values(results)))),
            chunk: Box::new(move |cx, results, items| {
                let values = inputs.values(results);
                let part: Result<Vec<T>, N> = items.map(|item| work(cx, &values, item)).collect();
                Ok(Box::new(part?))
            }),
            join: |parts| Arc::new(typed::<Vec<T>>(parts).flatten().collect::<Vec<T>>()),
        })
    }

    /// Runs every task that can run, and returns when the last has ended. `&()` observes nothing.
    pub fn run(self, pool: &Pool, observer: &dyn Observer) -> Run<N> {
        execute::execute(self.id, &self.nodes, pool, observer)
    }

    fn add<T>(&mut self, node: Node<'env, N>) -> Task<T> {
        self.nodes.push(node);
        Task::new(Id { graph: self.id, index: self.nodes.len() - 1 })
    }

    fn indices(&self, inputs: impl Inputs) -> Vec<usize> {
        let mut ids = Vec::new();
        inputs.list(&mut ids);
        assert!(ids.iter().all(|id| id.graph == self.id), "an input belongs to another graph");
        ids.iter().map(|id| id.index).collect()
    }
}

impl<N: Note> Default for Graph<'_, N> {
    fn default() -> Self {
        Self::new()
    }
}

fn typed<T: 'static>(parts: Vec<Part>) -> impl Iterator<Item = T> {
    parts.into_iter().map(|part| *part.downcast().expect("a node joins only its own parts"))
}
