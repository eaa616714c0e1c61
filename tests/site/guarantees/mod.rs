//! The promises on the manual's page of guarantees, a module for each.

mod data;
mod drafts;
mod files;
mod ignored;
mod leaks;
mod limits;
mod output;
mod ownership;
mod text;
mod windows;
