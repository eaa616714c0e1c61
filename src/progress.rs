//! The `progress` module.
