//! Turns a site into a book: `book.html` on every build, and `book.pdf` when it is asked for.
//!
//! The sidebar, or else a [`Plan`], becomes one list of pieces, and both editions are made from
//! that list. No page is in it twice, and a link to a page in it never leaves the book.

mod alphabet;
mod html;
mod ids;
mod index;
mod language;
mod pdf;
mod piece;
mod plan;
mod sidebar;
mod sizes;
#[cfg(feature = "pdf")]
mod typeset;

use std::sync::Arc;

use foldhash::HashMap;

use self::language::Language;
use self::piece::{Divider, Piece, Placed, Shown};
pub use self::plan::Plan;
use crate::base::diagnostic::Diagnostic;
use crate::base::digest::Digest;
use crate::base::url::{self, Route};
use crate::document;
use crate::document::markdown::Dialect;
use crate::project::Commit;
use crate::read::{Asset, PageId};
use crate::site::{Site, Target};

/// What a page can show on paper.
const IMAGES: [&str; 10] =
    ["apng", "avif", "bmp", "gif", "ico", "jpeg", "jpg", "png", "svg", "webp"];

/// Where links start from in text that belongs to no page.
static ROOT: Route = Route { path: String::new(), file: String::new() };

/// Reads `text` as CSS and as a picture, and panics if either result is wrong.
#[cfg(any(test, fuzzing))]
pub fn exercise(text: &str) {
    sizes::exercise(text);
    #[cfg(feature = "pdf")]
    typeset::exercise(text);
}

/// A site's pages, chosen and put in order.
pub struct Book {
    site: Arc<Site>,
    dialect: Dialect,
    language: Language,
    /// For the title page.
    commit: Option<Commit>,
    settings_key: Digest,
    pieces: Vec<Piece>,
    /// By page: the piece that shows it.
    places: Vec<Option<usize>>,
    /// By path: the positions of the site's assets that are images.
    images: HashMap<String, usize>,
}

/// A place in the book.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Place<'a> {
    piece: usize,
    /// One of the ids of the piece's page, or else its top.
    id: Option<&'a str>,
}

impl Book {
    /// Reports what is wrong with the plan, such as pages that it neither takes nor leaves out.
    pub fn new(
        site: Arc<Site>,
        plan: &Plan,
        dialect: &Dialect,
        commit: Option<Commit>,
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let language = Language::of(&site);
        let mut pieces = plan.pieces(&site, &language.words, faults);
        piece::localise(&mut pieces, &language);
        pieces.extend(index::piece(&site, &pieces, &language));
        ids::settle(&mut pieces, &site);
        let mut places = vec![None; site.pages().len()];
        for (index, piece) in pieces.iter().enumerate() {
            if let Some(placed) = piece.placed() {
                places[placed.page] = Some(index);
            }
        }
        let images = (site.assets().enumerate())
            .filter(|(_, asset)| url::has_extension(&asset.path, &IMAGES))
            .map(|(index, asset)| (asset.path.clone(), index))
            .collect();
        let settings_key = Digest::of(&site.settings);
        Self {
            site,
            dialect: dialect.clone(),
            language,
            commit,
            settings_key,
            pieces,
            places,
            images,
        }
    }

    /// Where a link leads, if that is in the book. An id that the page lacks means its top.
    fn place(&self, target: &Target) -> Option<Place<'_>> {
        let Target::Page { page, fragment, .. } = target else { return None };
        let id = fragment.as_deref().and_then(|id| self.id(*page, id));
        Some(Place { piece: self.places[*page]?, id })
    }

    /// A page's own copy of an id, if it has that id.
    fn id(&self, page: PageId, id: &str) -> Option<&str> {
        let ids = &self.site.facts(page).ids;
        Some(&ids[ids.binary_search_by(|known| known.as_str().cmp(id)).ok()?])
    }

    /// The image that a link leads to, if the site has it.
    fn image(&self, target: &Target) -> Option<&Asset> {
        let Target::File { path, .. } = target else { return None };
        Some(self.site.asset(*self.images.get(path)?))
    }

    /// The images that the book shows, each once.
    fn shown_images(&self) -> Vec<&Asset> {
        let mut images = Vec::new();
        for piece in &self.pieces {
            match &piece.shown {
                Shown::Page(Placed { page, .. }) => {
                    let links = self.site.facts(*page).links.iter().zip(self.site.targets(*page));
                    let shown = links.filter(|(link, _)| link.embedded);
                    images.extend(shown.filter_map(|(_, target)| self.image(target)));
                }
                Shown::Index(_) => {}
                Shown::Divider(Divider { subtitle, intro, .. }) => {
                    let texts = [subtitle, intro].into_iter().filter(|text| !text.is_empty());
                    let links =
                        texts.flat_map(|text| document::from_markdown(text, &self.dialect).0.links);
                    let shown = links.filter(|link| link.embedded);
                    images
                        .extend(shown.filter_map(|link| self.image(&self.site.target(&link.url))));
                }
            }
        }
        images.sort_unstable_by_key(|asset| &asset.path);
        images.dedup_by_key(|asset| &asset.path);
        images
    }
}
