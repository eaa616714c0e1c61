//! The one reader and the one writer of the disk.

pub mod input;
pub mod output;
