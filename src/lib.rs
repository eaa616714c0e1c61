//! Documentation as part of `cargo build`.
//!
//! With trifold under `[build-dependencies]`, this is a complete `build.rs`:
//!
//! ```no_run
//! fn main() {
//!     trifold::Build::new().build_script();
//! }
//! ```
//!
//! It turns the Markdown in `docs/` into three trees under `target/site/<package>/`: `_site/` to
//! host, `_site-offline/` to open from disk, and the book in `_site-pdf/`. The folder may be plain
//! Markdown, an mdBook book or a just-the-docs site.
//!
//! With trifold under `[dev-dependencies]`, one test builds the same trees and fails on any broken
//! link:
//!
//! ```no_run
//! #[test]
//! fn docs() {
//!     trifold::Build::new().run().assert_clean();
//! }
//! ```
//!
//! [`Build`] has the settings and the hooks, and [`Report`] has the results.
//!
//! # Phases
//!
//! 1. **Read:** the folder becomes pages, assets, redirects and an outline.
//! 2. **Expand:** includes, Liquid and transforms give each page its text.
//! 3. **Parse:** each text becomes a tree, and that becomes a few facts and a body.
//! 4. **Link:** every link is resolved from those facts, which is also the link check.
//! 5. **Write:** the site, its offline copy, the search index and the book become files.
//! 6. **Commit:** the files that changed move into place, and stale ones go.
//!
//! The phases overlap, as tasks of a [`schedule::Graph`].
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli` | The `trifold` binary, with live preview |
//! | `mermaid` | Diagrams drawn at build time |
//! | `pdf` | The book typeset as a PDF |

#![allow(
    clippy::needless_doctest_main,
    clippy::test_attr_in_doctest,
    reason = "the examples above are whole files"
)]

mod api;
mod base;
mod cargo;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod disk;
mod document;
mod expand;
mod pipeline;
mod project;
mod read;
mod rustdoc;
pub mod schedule;
mod site;
#[cfg(any(test, fuzzing))]
mod testing;
mod variants;
mod write;

pub use crate::api::build::Build;
pub use crate::api::hooks::{Generator, HookResult, Inspector, Transformer};
pub use crate::api::report::Report;
pub use crate::api::view::{Heading, Link, Page};
pub use crate::base::diagnostic::{Diagnostic, Location, Severity};
pub use crate::disk::output::Tree;
#[cfg(fuzzing)]
#[doc(hidden)]
pub use crate::testing::exercise;
pub use crate::variants::Coverage;
