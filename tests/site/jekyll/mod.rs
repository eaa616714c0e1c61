//! Sites that were written for Jekyll and just-the-docs.

mod customs;
mod files;
mod layouts;
mod liquid;
mod navigation;
mod settings;
