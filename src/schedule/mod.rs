//! Runs a graph of typed tasks on a private pool of threads.
//!
//! A [`Graph`] of closures goes in, and a [`Run`] comes out: each task's result, the notes that
//! the tasks left, and a record of when and where each one ran. Nothing here knows of documents.
//!
//! - A task starts as soon as its inputs exist. A [`Task`] can only name an earlier task, so there
//!   are no cycles, and no thread ever waits for another's result.
//! - A task that returns an error or panics has no result. Its successors are skipped, and every
//!   other task still runs. The process's panic hook is left alone, so it sees a panic first.
//! - Results and notes are the same, and in the same order, on any number of threads.
//!
//! ```
//! use trifold::schedule::{Graph, Note, Pool};
//!
//! #[derive(Debug, PartialEq)]
//! struct Fault(String);
//!
//! impl Note for Fault {
//!     fn is_error(&self) -> bool {
//!         true
//!     }
//!
//!     fn from_panic(task: &str, message: &str) -> Self {
//!         Fault(format!("{task} panicked: {message}"))
//!     }
//! }
//!
//! let mut graph = Graph::<Fault>::new();
//! let words = graph.task("split", (), |_, ()| Ok(vec!["3", "four", "5"]));
//! let numbers = graph.map("parse", words, |words| words.len(), |cx, words, index| {
//!     Ok(words[index].parse().unwrap_or_else(|_| {
//!         cx.notes().push(Fault(format!("`{}` is not a number", words[index])));
//!         0
//!     }))
//! });
//! let sum = graph.task("add", numbers, |_, numbers| Ok(numbers.iter().sum::<u32>()));
//!
//! let run = graph.run(&Pool::new(2)?, &());
//! assert_eq!(run.get(sum).as_deref(), Some(&8));
//! assert_eq!(run.notes, [Fault("`four` is not a number".into())]);
//! # Ok::<(), std::io::Error>(())
//! ```

mod execute;
mod graph;
mod pool;
mod run;
mod task;
#[cfg(test)]
mod tests;

pub use self::graph::Graph;
pub use self::pool::Pool;
pub use self::run::{Observer, Outcome, Record, Run, Span};
pub use self::task::{Context, Inputs, Note, Task};
