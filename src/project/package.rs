//! Facts about the Cargo package that a site documents.

use std::path::PathBuf;

use serde::Serialize;

use crate::base::value::Value;

/// What `Cargo.toml` says, with workspace inheritance applied.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Package {
    pub name: String,
    pub version: Option<String>,
    pub description: Option<String>,
    pub authors: Vec<String>,
    pub license: Option<String>,
    pub repository: Option<String>,
    pub rust_version: Option<String>,
    /// Sorted by name, without `default`.
    pub features: Vec<Feature>,
    /// The manifest that `settings` stand in.
    #[serde(skip)]
    pub manifest: PathBuf,
    /// The `metadata.trifold` table.
    #[serde(skip)]
    pub settings: Value,
}

/// One of a package's features.
#[derive(Clone, Debug, Serialize)]
pub struct Feature {
    pub name: String,
    /// Whether it is on unless switched off.
    pub default: bool,
    /// The comment above it in the manifest, which is Markdown.
    pub description: String,
    /// The features and dependencies that it turns on.
    pub enables: Vec<String>,
}
