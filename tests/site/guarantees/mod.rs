//! The promises on the manual's page of guarantees, a module for each.

mod files;
mod leaks;
mod limits;
mod output;
mod ownership;
mod text;
