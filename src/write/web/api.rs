//! Copies rustdoc's pages, whose links are all relative, into the two trees that a browser reads.

use std::fs;

use super::editions;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::disk::output::Output;
use crate::rustdoc::Item;
use crate::site::{API_FOLDER, Site};
use crate::write::search;

/// Writes one of the API's files, by its position.
pub fn api_file(
    site: &Site,
    index: usize,
    output: &Output,
    faults: &mut Vec<Diagnostic>,
) -> Result<()> {
    let (name, digest) = &site.api.contents.files[index];
    let (file, path) = (site.api.root.join(name), format!("{API_FOLDER}{name}"));
    if site.has_file(&path) {
        let fault = Diagnostic::warning(format!("the site's own `{path}` hides rustdoc's"));
        faults.push(fault.hint("rename it"));
        return Ok(());
    }
    #[allow(clippy::disallowed_methods, reason = "Cargo must not watch what trifold had it write")]
    let read = || {
        fs::read(&file).map_err(|error| {
            Diagnostic::error(format!("cannot read what rustdoc wrote: {error}"))
                .in_file(&file)
                .hint("build again with `--force`")
        })
    };
    editions(&site.settings, &path)
        .try_for_each(|(tree, _)| output.write_keyed(tree, &path, *digest, read))
}

/// What those pages add to the site's search.
pub fn api_items(site: &Site) -> Vec<search::Item> {
    let entry = |Item { name, kind, page, summary }| search::Item {
        name,
        kind,
        summary,
        url: format!("{API_FOLDER}{page}"),
    };
    site.api.contents.items.iter().cloned().map(entry).collect()
}
