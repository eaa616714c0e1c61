//! The `liquid` module.
