//! The `cargo` module.
