//! What a user of the crate holds: a build with its hooks, and the report of it.

pub mod build;
pub mod github;
pub mod history;
pub mod hooks;
pub mod progress;
pub mod report;
pub mod view;
