//! Lists the files that `include` and `exclude` leave in the site, and finds those that may be
//! pages.

use std::io::Read;

use super::config::Config;
use super::{permalink, unsupported};
use crate::base::diagnostic::Diagnostic;
use crate::base::value::Value;
use crate::base::{glob, url};
use crate::disk::input::{Found, Input, is_hidden};
use crate::read::{Asset, Content, Listing};

const ALWAYS_EXCLUDED: [&str; 7] = [
    "Gemfile",
    "gemfiles",
    "node_modules",
    "vendor/bundle/",
    "vendor/cache/",
    "vendor/gems/",
    "vendor/ruby/",
];

/// These are not opened to look for front matter. A diagram may have some, which is its own.
const OPAQUE: [&str; 15] = [
    "mmd", "png", "jpg", "jpeg", "gif", "webp", "avif", "ico", "pdf", "zip", "mp4", "webm", "woff",
    "woff2", "ttf",
];

pub fn list(
    config: &Config,
    input: &Input,
    excluded: &dyn Fn(&str) -> bool,
    faults: &mut Vec<Diagnostic>,
) -> Listing {
    let filter = Filter::new(config);
    let keep = |path: &str, is_folder| filter.keeps(path, is_folder) && !excluded(path);
    let (files, mut ignored) = input.walk_site(&config.folder, &keep, faults);
    for found in files.iter().filter(|found| filter.names(&found.path)) {
        ignored.remove(&found.file);
    }
    let shows_drafts = config.is_on("unpublished");
    let mut listing = Listing { ignored, shows_drafts, ..Listing::default() };
    let mut replaced = Vec::new();
    for found in files {
        if unsupported::is_theme_asset(&found.path) {
            replaced.push(found);
        } else if url::is_markdown(&found.path) || opens_with_dashes(&found, input) {
            listing.texts.push(found);
        } else {
            listing.assets.extend(permalink::static_file(config, &found.path, &found.file));
        }
    }
    faults.extend(unsupported::theme_assets(&replaced));
    for entry in config.get("bundle_extra").items() {
        match extra(config, entry, input) {
            Ok(asset) => {
                listing.ignored.remove(&asset.file);
                listing.assets.push(asset);
            }
            Err(fault) => faults.push(fault.at(config.locate("bundle_extra"))),
        }
    }
    listing
}

fn opens_with_dashes(found: &Found, input: &Input) -> bool {
    let mut start = Vec::new();
    !url::has_extension(&found.path, &OPAQUE)
        && input.open(&found.file).is_ok_and(|file| file.take(7).read_to_end(&mut start).is_ok())
        && matches!(
            start.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&start),
            [b'-', b'-', b'-', b'\n' | b'\r' | b' ', ..]
        )
}

/// An entry of `bundle_extra`, which publishes a file from anywhere in the project.
fn extra(config: &Config, entry: &Value, input: &Input) -> Result<Asset, Diagnostic> {
    let path = entry.get("dest").as_str().and_then(|dest| url::join("", &dest.replace('\\', "/")));
    let path = path.filter(|path| !url::file_name(path).is_empty());
    let (Some(source), Some(path)) = (entry.get("src").as_str(), path) else {
        return Err(Diagnostic::error("an entry of `bundle_extra` is not understood")
            .hint("give it a `src`, and a `dest` that names a file inside the site"));
    };
    let file = config.folder.join(source);
    input.admit(&file)?;
    Ok(Asset { path, file: file.into(), content: Content::Copy })
}

/// Jekyll's rules for what belongs to a site.
struct Filter<'a> {
    config: &'a Config,
    include: Vec<String>,
    exclude: Vec<String>,
    /// A site that excludes `_*` by name expects no other meaning of an underscore.
    hides_underscores: bool,
}

impl<'a> Filter<'a> {
    fn new(config: &'a Config) -> Self {
        let patterns = |key| {
            let clean = |pattern: &str| {
                url::composed(pattern.trim().trim_start_matches("./").trim_start_matches('/'))
                    .into()
            };
            let mut patterns: Vec<String> =
                config.get(key).texts().iter().map(|text| clean(text)).collect();
            patterns.retain(|pattern| !pattern.is_empty() && pattern != ".");
            patterns
        };
        let (mut include, mut exclude) = (patterns("include"), patterns("exclude"));
        if config.get("include").is_nil() {
            include.push(".htaccess".into());
        }
        let hides_underscores = !exclude.iter().any(|pattern| pattern == "_*");
        exclude.extend(ALWAYS_EXCLUDED.map(String::from));
        exclude.extend(
            patterns("destination").iter().map(|name| format!("{}/", name.trim_end_matches('/'))),
        );
        // In Jekyll a single `*` matches slashes too, and so does `***` in a glob here. `**` would
        // not do: `**/` also matches no folder at all.
        let starred = exclude.iter().filter(|pattern| pattern.contains('*'));
        let widened: Vec<_> =
            starred.map(|pattern| pattern.replace("**", "*").replace('*', "***")).collect();
        exclude.extend(widened);
        Self { config, include, exclude, hides_underscores }
    }

    fn keeps(&self, path: &str, is_folder: bool) -> bool {
        // The walk enters a folder that is left out if a file inside it is included by its path.
        let is_on_the_way = |folder: &str| {
            let is_inside = |rest: &str| rest.len() > 1 && rest.starts_with('/');
            self.include.iter().any(|pattern| pattern.strip_prefix(folder).is_some_and(is_inside))
        };
        let mut folders = path.rmatch_indices('/').map(|(slash, _)| &path[..slash]);
        let is_in_open_folder = folders
            .find(|folder| {
                self.is_named(folder) || is_on_the_way(folder) && !self.admits(folder, true)
            })
            .is_none_or(|folder| self.is_named(folder));
        self.is_named(path)
            || is_folder && is_on_the_way(path)
            || is_in_open_folder && self.admits(path, is_folder)
    }

    /// Whether `include` has the whole of this path.
    fn is_named(&self, path: &str) -> bool {
        self.include.iter().any(|pattern| pattern.trim_end_matches('/') == path)
    }

    /// Whether `include` asks for this very file, and not just for a folder that holds it.
    fn names(&self, path: &str) -> bool {
        self.is_named(path) || self.is_named(url::file_name(path))
    }

    /// Whether this belongs to the site, given that its folder does.
    fn admits(&self, path: &str, is_folder: bool) -> bool {
        let name = url::file_name(path);
        if self.include.iter().any(|pattern| glob::matches(pattern.trim_end_matches('/'), name)) {
            return true;
        }
        let full = if is_folder { &format!("{path}/") } else { path };
        let collections = &self.config.collections;
        let is_collection = || {
            collections.folder.starts_with(full)
                || collections.place(full).is_some_and(|place| place.inner.is_empty())
        };
        let is_special = is_hidden(name)
            || name.starts_with(['#', '~'])
            || self.hides_underscores && name.starts_with('_');
        let is_excluded = |path: &str| {
            let bare = path.trim_end_matches('/');
            self.exclude
                .iter()
                .any(|pattern| path.starts_with(pattern) || glob::matches(pattern, bare))
        };
        let short = collections.place(full).and_then(|_| collections.shorten(full));
        (!is_special || is_folder && is_collection())
            && !is_excluded(full)
            && !short.is_some_and(|short| short.len() < full.len() && is_excluded(short))
    }
}
