//! Sites that were written for Jekyll and just-the-docs.

mod files;
mod liquid;
mod navigation;
mod settings;
