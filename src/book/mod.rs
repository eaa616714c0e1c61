//! The `book` module.
