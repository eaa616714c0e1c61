//! What kramdown has and CommonMark lacks.
//!
//! Attribute lists and abbreviations serve plain folders too. The rest is for Jekyll sites.

pub mod abbreviations;
pub mod blocks;
mod directive;
pub mod lists;
pub mod table;

pub use self::directive::Directive;
