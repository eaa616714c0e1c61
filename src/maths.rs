//! The `maths` module.
