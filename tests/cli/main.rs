//! The `trifold` binary, run as a user would run it.

#![allow(clippy::disallowed_methods, reason = "tests lay out their own input")]

mod build;
mod harness;
mod init;
mod messages;
mod sass;
mod serve;
