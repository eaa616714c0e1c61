//! What a task is named by, what it receives and what it can report.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

/// Something that a task has to say. The same type serves as a task's error.
pub trait Note: Send {
    /// Whether it makes the task that left it [degraded](super::Outcome::Degraded).
    fn is_error(&self) -> bool;

    /// The error that stands for a panic in `task`.
    fn from_panic(task: &str, message: &str) -> Self;
}

/// Names a task of one graph, whose result is a `T`.
pub struct Task<T> {
    pub(super) id: Id,
    result: PhantomData<fn() -> T>,
}

impl<T> Task<T> {
    pub(super) fn new(id: Id) -> Self {
        Self { id, result: PhantomData }
    }
}

impl<T> Clone for Task<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Task<T> {}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Task").field(&self.id.index).finish()
    }
}

/// A task's graph, and its place in it.
#[derive(Clone, Copy, Debug)]
pub struct Id {
    pub graph: usize,
    pub index: usize,
}

/// A task's result, without its type.
pub(super) type Shared = Arc<dyn Any + Send + Sync>;

/// The result of each task of one graph, once it has one.
#[derive(Debug)]
pub struct Results {
    pub(super) graph: usize,
    pub(super) slots: Vec<OnceLock<Shared>>,
}

impl Results {
    pub(super) fn get<T: Send + Sync + 'static>(&self, task: Task<T>) -> Option<Arc<T>> {
        let slot = self.slots.get(task.id.index).filter(|_| task.id.graph == self.graph)?;
        slot.get()?.clone().downcast().ok()
    }
}

/// What a task waits for: `()`, one [`Task`], or a tuple of up to eight inputs.
pub trait Inputs: Copy + Send + Sync + 'static {
    /// What the task receives: the same shape, with an `Arc<T>` for each `Task<T>`.
    type Values;

    #[doc(hidden)]
    fn list(self, ids: &mut Vec<Id>);

    #[doc(hidden)]
    fn values(self, results: &Results) -> Self::Values;
}

impl Inputs for () {
    type Values = ();

    fn list(self, _: &mut Vec<Id>) {}

    fn values(self, _: &Results) {}
}

impl<T: Send + Sync + 'static> Inputs for Task<T> {
    type Values = Arc<T>;

    fn list(self, ids: &mut Vec<Id>) {
        ids.push(self.id);
    }

    fn values(self, results: &Results) -> Arc<T> {
        results.get(self).expect("a task starts only after its inputs have results")
    }
}

macro_rules! tuple_inputs {
    ($($Input:ident $field:tt)+) => {
        impl<$($Input: Inputs),+> Inputs for ($($Input,)+) {
            type Values = ($($Input::Values,)+);

            fn list(self, ids: &mut Vec<Id>) {
                $(self.$field.list(ids);)+
            }

            fn values(self, results: &Results) -> Self::Values {
                ($(self.$field.values(results),)+)
            }
        }
    };
}

tuple_inputs!(A 0 B 1);
tuple_inputs!(A 0 B 1 C 2);
tuple_inputs!(A 0 B 1 C 2 D 3);
tuple_inputs!(A 0 B 1 C 2 D 3 E 4);
tuple_inputs!(A 0 B 1 C 2 D 3 E 4 F 5);
tuple_inputs!(A 0 B 1 C 2 D 3 E 4 F 5 G 6);
tuple_inputs!(A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7);

/// A running task's way of reporting.
pub struct Context<'run, N> {
    pub(super) notes: Vec<N>,
    pub(super) progress: &'run (dyn Fn(usize, usize) + Sync),
}

impl<'run, N> Context<'run, N> {
    /// Where to leave what does not stop the task.
    pub fn notes(&mut self) -> &mut Vec<N> {
        &mut self.notes
    }

    /// Tells the observer how far a long task has come. Chunked tasks are counted without this.
    pub fn progress(&self, done: usize, total: usize) {
        (self.progress)(done, total);
    }

    /// [`progress`](Self::progress) as a function that can be used beside [`notes`](Self::notes).
    pub fn reporter(&self) -> &'run (dyn Fn(usize, usize) + Sync) {
        self.progress
    }
}
