//! Sites that were written for Jekyll and just-the-docs.

mod files;
mod layouts;
mod liquid;
mod navigation;
mod settings;
