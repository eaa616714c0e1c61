//! Turns a [`Site`](crate::site::Site) and a [`Theme`] into the files of the two browsable trees.
//!
//! Each file has a key that covers what it shows and no more, so a page is rendered again only when
//! it would come out differently. Its size does not grow with the site's.

mod api;
mod asset;
mod bundle;
mod check;
mod components;
mod crawlers;
mod engine;
mod fields;
mod frame;
mod page_frame;
mod rebase;
mod renderer;
mod sass;
mod seo;
mod sidebar;
mod sitemap;
mod stylesheets;
mod switchers;
mod theme;
mod utility;
mod view;
mod words;

pub use self::api::{api_file, api_items};
pub use self::asset::{asset, asset_bytes};
pub use self::bundle::Bundle;
pub use self::engine::Engine;
pub use self::renderer::Renderer;
#[cfg(feature = "cli")]
pub use self::sass::enable_child;
pub use self::stylesheets::Stylesheet;
pub use self::switchers::{Listed, write_page_list, write_versions};
pub use self::theme::Theme;
use crate::disk::output::Tree;
use crate::project::settings::Settings;
use crate::site::{self, Edition};

/// The folder of the theme's own files in the trees.
const ASSETS: &str = "assets/trifold/";

/// The page that a host shows in place of any that it lacks.
const NOT_FOUND: &str = "404.html";

/// The trees that get the file at `path`, and how each spells the URLs in it.
fn editions(settings: &Settings, path: &str) -> impl Iterator<Item = (Tree, Edition)> + use<> {
    let is_not_found = path == NOT_FOUND || settings.not_found.iter().any(|file| file == path);
    let online = if is_not_found { Edition::Rooted } else { Edition::Online };
    let is_offline = settings.offline && site::is_offline(settings, path);
    [(Tree::Online, online), (Tree::Offline, Edition::Offline)]
        .into_iter()
        .filter(move |&(tree, _)| tree == Tree::Online || is_offline)
}

/// Reads `text` as Sass, CSS and HTML, and panics if the URLs that are found in it overlap.
#[cfg(any(test, fuzzing))]
pub fn exercise(text: &str) {
    _ = sass::meter::instrument("a.scss".as_ref(), text);
    sass::salvage::exercise(text);
    for path in ["a.css", "a.html"] {
        let found = rebase::references(path, text);
        assert!(found.is_sorted_by(|a, b| a.0.end <= b.0.start), "{found:?}");
        assert!(found.iter().all(|(range, _)| text.get(range.clone()).is_some()), "{found:?}");
    }
}
