//! The threads that a graph runs on.

use std::io;
use std::num::NonZero;
use std::thread::available_parallelism;

/// Threads that belong to nothing else, and that can run one graph after another.
#[derive(Debug)]
pub struct Pool(pub(super) rayon::ThreadPool);

impl Pool {
    /// Starts that many threads, or one for each core if `threads` is 0.
    pub fn new(threads: usize) -> io::Result<Self> {
        /// Unoptimised recursion needs it, and a stack costs memory only where it is touched.
        const STACK_BYTES: usize = 32 << 20;

        let threads = NonZero::new(threads).or_else(|| available_parallelism().ok());
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads.map_or(1, NonZero::get))
            .stack_size(STACK_BYTES)
            .thread_name(|index| format!("trifold-{index}"))
            .build()
            .map(Self)
            .map_err(io::Error::other)
    }

    /// How many threads it has.
    pub fn threads(&self) -> usize {
        self.0.current_num_threads()
    }
}
