//! The `trifold` binary, run as a user would run it.

#![allow(clippy::disallowed_methods, reason = "tests lay out their own input")]

mod api;
mod build;
mod harness;
mod init;
mod messages;
mod preprocessors;
mod sass;
mod serve;
