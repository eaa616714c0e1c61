//! The one reader and the one writer of the disk, and the cache.

pub mod cache;
pub mod export;
pub mod input;
pub mod output;
