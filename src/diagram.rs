//! The `diagram` module.
