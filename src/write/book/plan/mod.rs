//! Turns `_book.yml` and a site into the pieces of a book.
//!
//! A mistake in the file is reported with its line, and the rest of the file still counts.

mod arrange;
mod read;
mod select;

use std::path::Path;

use super::piece::{Piece, is_error_page};
use crate::base::diagnostic::{Diagnostic, Location};
use crate::base::words::Words;
use crate::disk::input::Input;
use crate::site::Site;

const FILE: &str = "_book.yml";

/// What the author wants in the book. The default follows the sidebar.
#[derive(Debug, Default)]
pub struct Plan {
    front_matter: Vec<Entry>,
    parts: Vec<Entry>,
    left_out: Vec<Entry>,
}

/// An item of any of the file's lists. Its fields are named after its keys.
#[derive(Debug)]
struct Entry {
    origin: Location,
    selectors: Vec<Selector>,
    no_descent: bool,
    title: Option<String>,
    subtitle: String,
    intro: String,
    chapters: Vec<Entry>,
    foreword_page: Option<Selector>,
    landing_page: Option<Selector>,
    landing_is_target: bool,
    no_outline_entry: bool,
    no_heading_shift: bool,
    outline_closed: bool,
}

/// Text that names one page or several.
#[derive(Debug)]
struct Selector {
    text: String,
    by: By,
    origin: Location,
}

/// What a selector is compared with.
#[derive(Clone, Copy, Debug, PartialEq)]
enum By {
    Permalink,
    /// The titles of a page's grandparent, its parent and itself, joined by `/`.
    NavPath,
}

impl Plan {
    /// Reads the `_book.yml` in a site's source folder, if there is one.
    pub fn load(source_folder: &Path, input: &Input, faults: &mut Vec<Diagnostic>) -> Self {
        let file = source_folder.join(FILE);
        let text = input.optional_text(&file);
        let plan = text.and_then(|text| read::plan(text.unwrap_or_default(), &file, faults));
        plan.unwrap_or_else(|fault| {
            faults.push(fault);
            Self::default()
        })
    }

    /// The book, in order. No page is in it twice.
    pub(super) fn pieces(
        &self,
        site: &Site,
        words: &Words,
        faults: &mut Vec<Diagnostic>,
    ) -> Vec<Piece> {
        if self.front_matter.is_empty() && self.parts.is_empty() {
            let mut left_out: Vec<_> = site.pages().iter().map(is_error_page).collect();
            if !self.left_out.is_empty() {
                let catalogue = select::Catalogue::new(site);
                for page in self.left_out.iter().flat_map(|entry| catalogue.select(entry, faults)) {
                    left_out[page] = true;
                }
            }
            return super::sidebar::pieces(site, left_out, words);
        }
        arrange::pieces(self, site, faults)
    }
}
