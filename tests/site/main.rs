//! Builds small sites through the public interface, and checks what arrives on disk.

#![allow(clippy::disallowed_methods, reason = "tests set up and inspect real files")]

mod book;
mod components;
mod crawler;
mod crawlers;
mod guarantees;
mod harness;
mod incremental;
mod jekyll;
mod links;
mod maths;
mod mdbook;
mod own_syntax;
mod plain;
mod search;
mod settings;
mod templates;
mod theme;
mod translations;
mod versions;
mod words;
