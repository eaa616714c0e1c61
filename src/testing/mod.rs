//! What the tests and the fuzzer share.

pub mod exercise;
#[cfg(test)]
pub mod spec;
