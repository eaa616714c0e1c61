//! Decides where the picture of each `.mmd` file comes from.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::{Asset, Content, Sources};
use crate::base::url;
use crate::document::diagram;

/// Has `x.svg` drawn from each `x.mmd`, in place of any copy that the sources keep of it.
pub fn plan(assets: &mut Vec<Asset>) {
    if !diagram::ENABLED {
        return;
    }
    let drawn: Vec<_> = diagrams(assets)
        .map(|(path, file)| Asset { path, file: file.clone(), content: Content::Diagram })
        .collect();
    let paths: HashSet<_> = drawn.iter().map(|asset| &asset.path).collect();
    assets.retain(|asset| !paths.contains(&asset.path));
    assets.extend(drawn);
}

impl Sources {
    /// The diagram files that have no picture, because this build cannot draw.
    pub fn undrawn_diagrams(&self) -> impl Iterator<Item = &Arc<Path>> {
        let paths: HashSet<_> = self.assets.iter().map(|asset| &asset.path).collect();
        diagrams(&self.assets)
            .filter(move |(picture, _)| !paths.contains(picture))
            .map(|(_, file)| file)
    }
}

/// The path of each diagram's picture, and the diagram's file.
fn diagrams(assets: &[Asset]) -> impl Iterator<Item = (String, &Arc<Path>)> {
    let diagrams = assets.iter().filter(|asset| url::has_extension(&asset.path, &["mmd"]));
    diagrams.map(|asset| (format!("{}.svg", url::split_extension(&asset.path).0), &asset.file))
}
