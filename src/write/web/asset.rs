//! Publishes a file that is not a page: as it is, or compiled, drawn or rebased.

use std::sync::Arc;

use super::{editions, rebase, sass};
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::digest::Digest;
use crate::base::limits;
use crate::disk::cache::Cache;
use crate::disk::input::Input;
use crate::disk::output::Output;
use crate::document::diagram;
use crate::read::{Asset, Content};
use crate::site::Site;

/// Writes one asset into both trees. One that cannot be read or converted is reported and left out.
pub fn asset(
    site: &Site,
    asset: &Asset,
    input: &Input,
    output: &Output,
    cache: &Cache,
    faults: &mut Vec<Diagnostic>,
) -> Result<()> {
    let written = convert(site, asset, input, cache, faults).and_then(|text| match text {
        Some(text) => Ok(rebase::write_text(site, &asset.path, &text, output)),
        None => Ok(copy(site, asset, &scan(asset, input, cache)?, input, output)),
    });
    // The outer error is the source's fault, and the inner one the output's.
    written.unwrap_or_else(|fault| {
        faults.push(fault);
        Ok(())
    })
}

/// What an asset is published as, before any URL in it is rebased.
pub fn asset_bytes(site: &Site, asset: &Asset, input: &Input, cache: &Cache) -> Result<Vec<u8>> {
    // Publishing the asset reports what is left out of it.
    match convert(site, asset, input, cache, &mut Vec::new())? {
        Some(text) => Ok(text.into()),
        None => input.bytes(&asset.file),
    }
}

/// The text that an asset becomes, unless it is published as it is.
fn convert(
    site: &Site,
    asset: &Asset,
    input: &Input,
    cache: &Cache,
    faults: &mut Vec<Diagnostic>,
) -> Result<Option<String>> {
    Ok(Some(match &asset.content {
        Content::Copy => return Ok(None),
        Content::Text(text) => text.clone(),
        Content::Sass(source) => {
            let folders = &site.settings.sass_folders;
            sass::compile_leniently(&asset.file, source, folders, None, input, faults)?
        }
        Content::Diagram => draw(asset, input, cache)?,
    }))
}

/// The URLs to rebase in a static file. An unchanged file is not read again.
fn scan(asset: &Asset, input: &Input, cache: &Cache) -> Result<Arc<Vec<rebase::Reference>>> {
    let stamp = input.stamp(&asset.file)?;
    if !rebase::applies_to(&asset.path) || stamp.bytes > limits::TEXT_BYTES as u64 {
        return Ok(Arc::default());
    }
    Ok(cache.get_or_insert(Digest::of(&(&asset.path, &asset.file, stamp)), || {
        // A file in another encoding is published as it is, and copying reports an unreadable one.
        let bytes = input.bytes(&asset.file).unwrap_or_default();
        rebase::references(&asset.path, str::from_utf8(&bytes).unwrap_or_default())
    }))
}

fn copy(
    site: &Site,
    asset: &Asset,
    references: &[rebase::Reference],
    input: &Input,
    output: &Output,
) -> Result<()> {
    let Asset { path, file, .. } = asset;
    editions(&site.settings, path).try_for_each(|(tree, edition)| {
        let changes = rebase::changes(site, path, references, edition);
        if changes.is_empty() {
            return output.copy(tree, path, file, input);
        }
        let key = Digest::of(&(file, input.stamp(file)?, &changes));
        output.write_keyed(tree, path, key, || Ok(rebase::apply(&input.bytes(file)?, &changes)))
    })
}

fn draw(asset: &Asset, input: &Input, cache: &Cache) -> Result<String> {
    let source = input.text(&asset.file)?;
    let drawn = cache.get_or_insert(Digest::of(&source), || {
        diagram::svg(&source, "diagram")
            .map(with_dark_form)
            .map_err(|fault| (fault.line, fault.message))
    });
    Arc::unwrap_or_clone(drawn).map_err(|(line, message)| {
        Diagnostic::error(format!("cannot draw this diagram: {message}"))
            .at(Location { line, ..Location::file(&asset.file) })
            .hint("check it against Mermaid's syntax")
    })
}

/// A page's styles cannot reach into an image, but the image can see the page's colour scheme.
fn with_dark_form(mut svg: String) -> String {
    const STYLE: &str = "<style>@media screen and (prefers-color-scheme:dark){\
        :root{background:#15171c!important}:root>*{filter:invert(.88) hue-rotate(180deg)}}</style>";
    svg.insert_str(svg.rfind("</svg>").unwrap_or(svg.len()), STYLE);
    svg
}
