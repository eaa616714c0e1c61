//! The `jekyll` module.
