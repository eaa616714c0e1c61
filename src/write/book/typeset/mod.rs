//! Turns a book into a PDF with Typst.
//!
//! ```text
//! pieces ──copy──▶ scripts ──lay out──▶ signatures ──bind──▶ one document ──export──▶ PDF
//! ```
//!
//! Each chapter is a Typst document of its own. So chapters are laid out side by side, time and
//! memory grow only with the number of sheets, and a page that fails takes no other with it.
//! The style, in the theme's `book/*.typ`, decides how everything looks.

mod binding;
mod copy;
mod formula;
mod listing;
mod notes;
mod picture;
mod prose;
mod raster;
mod script;
mod signature;
mod table;
#[cfg(test)]
mod tests;
mod world;

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use rayon::{ThreadPool, ThreadPoolBuilder};
use typst::comemo;
use typst::foundations::Smart;
use typst_layout::PagedDocument;
use typst_pdf::PdfOptions;

use self::signature::Signature;
use self::world::{Failure, Press};
use super::Book;
use super::pdf::Notice;
use super::piece::Rank;
use crate::base::diagnostic::{Diagnostic, Problem, Result};
use crate::disk::cache::Cache;
use crate::disk::input::Input;
use crate::write::web::Theme;

/// Typst recurses deeply, and far more so when it is not optimised.
const STACK_BYTES: usize = 64 << 20;

/// Once a chapter has this much text, its next page starts a new sheet and a new signature.
const RUN_BYTES: usize = 150_000;

/// For how many signatures Typst remembers a result that none of them uses.
const MEMORY: usize = 4;

/// All that typesetting reads.
struct Workshop<'a> {
    book: &'a Book,
    press: Press<'a>,
    input: &'a Input,
    cache: &'a Cache,
}

impl Book {
    /// The PDF, and what it lacks. Fails only if the style does.
    pub(super) fn typeset(
        &self,
        theme: &Theme,
        input: &Input,
        cache: &Cache,
        progress: &dyn Fn(usize, usize),
    ) -> Result<(Vec<u8>, Vec<Notice>)> {
        let pool = pool()?;
        let shop = Workshop { book: self, press: Press::new(self, theme), input, cache };
        let (document, notices) = shop.lay_out(&pool, progress)?;
        let pdf = pool.install(|| export(&document));
        comemo::evict(0);
        Ok((pdf?, notices))
    }
}

impl<'a> Workshop<'a> {
    fn lay_out(
        &'a self,
        pool: &ThreadPool,
        progress: &dyn Fn(usize, usize),
    ) -> Result<(PagedDocument, Vec<Notice>), Failure> {
        // This goes first, so that a broken style fails once and at once.
        let cover = pool.install(|| Signature::of_code(self, "cover()", Vec::new()))?;
        let body = self.signatures(pool, progress)?;
        let (document, mut notices) = pool.install(|| binding::bind(self, cover, body))?;
        for family in
            self.book.site.settings.fonts.iter().filter(|&name| !self.press.has_font(name))
        {
            let message = format!("the font `{family}` is not installed");
            let problem = Problem::warning(0, message, "install it, or take it out of `fonts`");
            notices.push(Notice { page: None, problem });
        }
        Ok((document, notices))
    }

    /// Lays out the body on all of the pool's threads, while this one reports their progress.
    fn signatures(
        &'a self,
        pool: &ThreadPool,
        progress: &dyn Fn(usize, usize),
    ) -> Result<Vec<Signature<'a>>, Failure> {
        let (runs, next) = (self.runs(), AtomicUsize::new(0));
        let mut results = Vec::with_capacity(runs.len());
        pool.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for sender in std::iter::repeat_n(sender, pool.current_num_threads()) {
                let (runs, next) = (&runs, &next);
                scope.spawn(move |_| {
                    while let Some(run) = runs.get(next.fetch_add(1, Ordering::Relaxed)) {
                        _ = sender.send((run, Signature::of_run(self, run.clone())));
                        comemo::evict(MEMORY);
                    }
                });
            }
            let mut done = 0;
            for (run, result) in receiver {
                done += run.len();
                progress(done, self.book.pieces.len());
                results.push((run.start, result));
            }
        });
        results.sort_by_key(|&(start, _)| start);
        let results = results.into_iter().map(|(_, result)| result);
        Ok(results.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    /// Splits the pieces wherever a new sheet starts.
    fn runs(&self) -> Vec<Range<usize>> {
        let Book { pieces, site, .. } = self.book;
        let mut runs: Vec<Range<usize>> = Vec::new();
        let mut bytes = 0;
        for (index, piece) in pieces.iter().enumerate() {
            match runs.last_mut() {
                Some(run) if piece.rank > Rank::Chapter && bytes < RUN_BYTES => run.end += 1,
                _ => {
                    runs.push(index..index + 1);
                    bytes = 0;
                }
            }
            bytes += piece.placed().map_or(0, |placed| site.document(placed.page).text.len());
        }
        runs
    }
}

/// Typst spreads its own work over whichever pool it is in, and must not stall the build's.
fn pool() -> Result<ThreadPool> {
    let builder = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    let pool = builder.stack_size(STACK_BYTES).build();
    pool.map_err(|error| Diagnostic::error(format!("cannot start typesetting: {error}")))
}

fn export(document: &PagedDocument) -> Result<Vec<u8>> {
    // Signatures shed their tags, which would keep all of their content in memory.
    let options = PdfOptions {
        tagged: false,
        creator: Smart::Custom(Some(concat!("trifold ", env!("CARGO_PKG_VERSION")).into())),
        ..PdfOptions::default()
    };
    typst_pdf::pdf(document, &options).map_err(|errors| {
        let reason = errors.first().map(|error| error.message.as_str()).unwrap_or_default();
        Diagnostic::error(format!("cannot write the PDF: {reason}"))
            .hint("replace the font or the image that this names")
    })
}
