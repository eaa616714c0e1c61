//! The `build` module.
