//! Documentation as part of `cargo build`.

mod book;
mod build;
mod cargo;
mod diagnostic;
mod diagram;
mod digest;
mod document;
mod escape;
mod glob;
mod highlight;
mod input;
mod limits;
mod markdown;
mod maths;
mod output;
mod package;
mod progress;
mod project;
mod render;
mod report;
pub mod schedule;
mod search;
mod settings;
mod site;
mod source;
#[cfg(test)]
mod spec;
mod text;
mod url;
mod value;

pub use crate::diagnostic::{Diagnostic, Location, Severity};
pub use crate::output::Tree;
