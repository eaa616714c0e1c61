//! Decides whether `book.pdf` is kept, typeset or dropped.
//!
//! A PDF stays in the tree only while all that it was made from is unchanged. Any executable of
//! this version can tell that, whether or not it can typeset.

use serde::{Deserialize, Serialize};

use super::Book;
use super::piece::Piece;
use super::sizes::Sizes;
use crate::base::diagnostic::{Diagnostic, Problem, Result};
use crate::base::digest::Digest;
use crate::disk::input::Input;
use crate::disk::output::{Output, Tree};
use crate::document::diagram;
use crate::read::PageId;
use crate::write::web::{Renderer, Theme};

const FILE: &str = "book.pdf";

/// Something that the PDF could not show. It is kept, and repeated for as long as the PDF is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Notice {
    pub page: Option<PageId>,
    pub problem: Problem,
}

impl Book {
    /// Keeps the PDF if it is current, and otherwise makes it if `typeset` is set. Says whether
    /// there is one. `progress` hears how many pieces are done, and how many there are.
    pub fn write_pdf(
        &self,
        typeset: bool,
        renderer: &Renderer,
        input: &Input,
        output: &Output,
        progress: &dyn Fn(usize, usize),
        faults: &mut Vec<Diagnostic>,
    ) -> Result<bool> {
        if !typeset && !output.had(Tree::Book, FILE) {
            return Ok(false);
        }
        let (theme, cache) = (renderer.theme(), &output.cache);
        let sizes = Sizes::of(&self.site, renderer.site_styles(), input, cache);
        let sources = self.digest(theme, input).and(Digest::of(&sizes));
        // A PDF that was made with the `mermaid` feature differs from one without. Either is kept,
        // but only this executable's own kind spares it from typesetting.
        let key = |has_diagrams: bool| Digest::of(&(sources, has_diagrams));
        let keep = |has_diagrams| output.keep(Tree::Book, FILE, key(has_diagrams));
        let own_key = key(diagram::ENABLED);
        // The cache drops what a build does not look up, so this comes before any return.
        let known: Option<Vec<Notice>> = cache.load(own_key);
        if !typeset {
            return Ok(keep(true)? || keep(false)?);
        }
        let notices = match known {
            // Only typesetting shows what a PDF lacks, so one whose notices are lost is made again.
            Some(notices) if keep(diagram::ENABLED)? => notices,
            _ => match self.typeset(theme, &sizes, input, cache, progress) {
                Ok((pdf, notices)) => {
                    output.write_as(Tree::Book, FILE, own_key, &pdf)?;
                    cache.store(own_key, &notices);
                    notices
                }
                Err(fault) => {
                    faults.push(fault);
                    return Ok(keep(true)? || keep(false)?);
                }
            },
        };
        faults.extend(notices.iter().map(|notice| self.locate(notice)));
        Ok(true)
    }

    #[cfg(not(feature = "pdf"))]
    fn typeset(
        &self,
        _: &Theme,
        _: &Sizes,
        _: &Input,
        _: &crate::disk::cache::Cache,
        _: &dyn Fn(usize, usize),
    ) -> Result<(Vec<u8>, Vec<Notice>)> {
        Err(Diagnostic::error("this trifold was built without the `pdf` feature").hint(
            "add `features = [\"pdf\"]` to the dependency, or install it with `--features cli,pdf`",
        ))
    }

    pub(super) fn locate(&self, Notice { page, problem }: &Notice) -> Diagnostic {
        match page {
            Some(page) => problem.at(self.site.parsed[*page].locate(problem.offset)),
            None => Diagnostic::warning(&problem.message).hint(&problem.hint),
        }
    }

    /// Covers all that the PDF is made from, and nothing that depends on the executable.
    fn digest(&self, theme: &Theme, input: &Input) -> Digest {
        let site = &self.site;
        let pages =
            self.pieces.iter().filter_map(Piece::placed).map(|placed| {
                Digest::of(&(site.parsed[placed.page].key, site.links[placed.page].key))
            });
        let routes: Vec<_> = site.pages().iter().map(|page| &page.route).collect();
        let images = self.shown_images().into_iter().map(|asset| {
            (&asset.path, input.bytes(&asset.file).ok().map(|bytes| Digest::of_bytes(&bytes)))
        });
        let settings = &site.settings;
        Digest::of(&(
            (env!("CARGO_PKG_VERSION"), theme.digest(), &self.dialect, &self.commit),
            (&settings.title, &settings.description, &settings.authors, &settings.version),
            (&settings.license, &settings.footer, &self.language.tag, settings.right_to_left),
            (&settings.url, &settings.baseurl, &settings.accent, &settings.callouts),
            (settings.paper, settings.print, &settings.fonts, &self.language.words),
            (&self.pieces, routes, pages.collect::<Vec<_>>(), images.collect::<Vec<_>>()),
        ))
    }
}
