//! Runs what stands in a page before it is Markdown: directives and Liquid.

pub mod directives;
pub mod liquid;
