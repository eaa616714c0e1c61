//! The `schedule` module.
