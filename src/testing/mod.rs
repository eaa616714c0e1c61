//! What the tests and the fuzzer share.

pub mod exercise;
mod properties;
#[cfg(test)]
pub mod spec;
