//! The small types that every stage speaks in. Nothing here knows of any stage.

pub mod diagnostic;
pub mod digest;
pub mod escape;
pub mod glob;
pub mod language;
pub mod limits;
mod rewrite;
pub mod rust_path;
pub mod sync;
pub mod text;
pub mod url;
pub mod value;
pub mod words;
