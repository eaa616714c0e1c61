//! Turns a folder in any of the formats into pages, assets, redirects and an outline.

mod format;
mod jekyll;
mod liquid;
mod manuscript;
mod model;
mod name;

pub use self::format::{Format, Listing, Material};
pub use self::manuscript::Manuscript;
pub use self::model::{
    Asset, Content, Destination, Entry, Expand, Kind, Page, PageId, Redirect, Sources,
};
pub use self::name::label;
