//! Turns Markdown, with the HTML inside it, into one tree.

mod dialect;
mod tree;

pub use self::dialect::{Dialect, Ids, Maths as MathsDelimiters};
pub use self::tree::{Attributes, Code, Element, Maths, Node, is_block, is_void};
