//! Turns a site into files: the two browsable trees, their search index, and the book.

pub mod book;
pub mod search;
pub mod web;
