//! Builds small sites through the public interface, and checks what arrives on disk.

#![allow(clippy::disallowed_methods, reason = "tests set up and inspect real files")]

mod book;
mod jekyll;
mod search;
mod theme;
