//! Turns a folder in any of the formats into pages, assets, redirects and an outline.
//!
//! A [`Setup`] chooses the format and settles the settings. It then lists the files, reads each
//! into a [`Manuscript`], and arranges those into [`Sources`]. This is the last module that knows
//! which tool a site was written for.

mod body;
mod data;
mod diagrams;
mod format;
mod hierarchy;
mod jekyll;
mod manuscript;
mod mdbook;
mod model;
mod name;
mod paths;
mod plain;
mod redirects;
mod selectors;
mod setup;

#[cfg(any(test, fuzzing))]
pub(crate) use self::{
    data::records as exercise_records, mdbook::environment::exercise as exercise_variable,
    mdbook::summary::parse as exercise_summary,
};

pub use self::body::{Body, Gist};
pub use self::format::{Format, Listing, Material};
pub use self::manuscript::Manuscript;
pub use self::mdbook::{CONFIG_FILE as BOOK_FILE, watched_variables as book_variables};
pub use self::model::{
    Asset, Content, Destination, Entry, Expand, Frame, Kind, Page, PageId, Redirect, Sources,
};
pub use self::name::label;
pub use self::paths::{Origin, Owner, Paths, Place};
pub use self::setup::{Original, OriginalPage, Setup};
