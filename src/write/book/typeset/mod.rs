//! Turns a book into a PDF with Typst.
//!
//! ```text
//! pieces ──write──▶ scripts ──lay out──▶ sheets ──assemble──▶ one document ──export──▶ PDF
//! ```
//!
//! Each *run* of pieces, which is a chapter or a share of a long one, is a Typst document of its
//! own. So chapters are laid out side by side, time and memory grow only with the number of
//! sheets, and a page that fails takes no other with it.
//! The style, in the theme's `book/*.typ`, decides how everything looks.

mod assemble;
mod facts;
mod fit;
mod fonts;
mod numbers;
mod script;
mod sheets;
mod tags;
#[cfg(test)]
mod tests;
mod widths;
mod world;
mod writer;

use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};

use rayon::{ThreadPool, ThreadPoolBuilder};
use typst::comemo;
use typst::foundations::Smart;
use typst_layout::PagedDocument;
use typst_pdf::PdfOptions;

use self::numbers::PageNumbers;
use self::sheets::Sheets;
use self::world::{Failure, Resources};
#[cfg(any(test, fuzzing))]
pub use self::writer::exercise;
use super::Book;
use super::pdf::Notice;
use super::piece::Rank;
use super::sizes::Sizes;
use crate::base::diagnostic::{Diagnostic, Problem, Result};
use crate::disk::cache::Cache;
use crate::disk::input::Input;
use crate::write::web::Theme;

/// Typst recurses deeply, and far more so when it is not optimised.
const STACK_BYTES: usize = 64 << 20;

/// Once a chapter has this much text, its next page starts a new sheet and a new document.
const RUN_BYTES: usize = 150_000;

/// Typst forgets a cached result once this many documents have not used it.
const CACHE_AGE: usize = 4;

/// After so many passes to correct page numbers, all numbers are made equally wide.
const FREE_PASSES: usize = 3;

/// After so many, a page number that is still wrong is reported.
const MOST_PASSES: usize = 12;

/// All that typesetting reads.
struct Typesetter<'a> {
    book: &'a Book,
    resources: Resources<'a>,
    sizes: &'a Sizes,
    input: &'a Input,
    cache: &'a Cache,
}

impl Book {
    /// The PDF, and what it lacks. Fails only if the style does.
    pub(super) fn typeset(
        &self,
        theme: &Theme,
        sizes: &Sizes,
        input: &Input,
        cache: &Cache,
        progress: &dyn Fn(usize, usize),
    ) -> Result<(Vec<u8>, Vec<Notice>)> {
        let pool = pool()?;
        let typesetter =
            Typesetter { book: self, resources: Resources::new(self, theme), sizes, input, cache };
        let (document, mut notices) = typesetter.lay_out(&pool, progress)?;
        // Memory peaks while the PDF is written, which needs nothing that the layout has cached.
        comemo::evict(0);
        let pdf = pool.install(|| export(&document, &mut notices));
        comemo::evict(0);
        Ok((pdf?, notices))
    }
}

impl<'a> Typesetter<'a> {
    fn lay_out(
        &'a self,
        pool: &ThreadPool,
        progress: &dyn Fn(usize, usize),
    ) -> Result<(PagedDocument, Vec<Notice>), Failure> {
        // This goes first, so that a broken style fails once and at once.
        let cover = pool.install(|| Sheets::of_code(self, "cover()", Vec::new()))?;
        let mut notices: Vec<_> =
            self.resources.problems.iter().cloned().map(Notice::of_book).collect();
        let body = self.body(pool, progress, &mut notices)?;
        let (document, mut more) = pool.install(|| assemble::assemble(self, cover, body))?;
        notices.append(&mut more);
        Ok((document, notices))
    }

    /// Lays out each run, and again for as long as it prints a page number that has changed.
    fn body(
        &'a self,
        pool: &ThreadPool,
        progress: &dyn Fn(usize, usize),
        notices: &mut Vec<Notice>,
    ) -> Result<Vec<Sheets<'a>>, Failure> {
        let runs = self.runs();
        let mut body = self.lay_out_runs(pool, &runs, Arc::default(), progress)?;
        for pass in 1.. {
            let mut numbers = PageNumbers::of(body.iter().flatten());
            numbers.is_padded = pass > FREE_PASSES;
            let is_stale =
                |&index: &usize| !body[index].iter().all(|done| done.agrees_with(&numbers));
            let stale: Vec<_> = (0..runs.len()).filter(is_stale).collect();
            if stale.is_empty() {
                break;
            }
            if pass > MOST_PASSES {
                let message =
                    "some page numbers in the PDF are wrong, as correcting them moves text";
                let hint = "give the digits of `page-reference` one width in `_theme/book/`";
                notices.push(Notice::of_book(Problem::warning(0, message, hint)));
                break;
            }
            let again: Vec<_> = stale.iter().map(|&index| runs[index].clone()).collect();
            let redone = self.lay_out_runs(pool, &again, numbers.into(), &|_, _| ())?;
            stale.into_iter().zip(redone).for_each(|(index, sheets)| body[index] = sheets);
        }
        Ok(body.into_iter().flatten().collect())
    }

    /// Lays out runs on all of the pool's threads, while this one reports their progress.
    fn lay_out_runs(
        &'a self,
        pool: &ThreadPool,
        runs: &[Range<usize>],
        numbers: Arc<PageNumbers<'a>>,
        progress: &dyn Fn(usize, usize),
    ) -> Result<Vec<Vec<Sheets<'a>>>, Failure> {
        let next = AtomicUsize::new(0);
        let mut results = Vec::with_capacity(runs.len());
        pool.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for sender in std::iter::repeat_n(sender, pool.current_num_threads()) {
                let (next, numbers) = (&next, &numbers);
                scope.spawn(move |_| {
                    while let Some(run) = runs.get(next.fetch_add(1, Ordering::Relaxed)) {
                        _ = sender.send((run, Sheets::of_run(self, run.clone(), numbers)));
                        comemo::evict(CACHE_AGE);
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
        results.into_iter().map(|(_, result)| result).collect()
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

/// Writes the PDF. If Typst refuses its tags, it has none, and a notice says so.
fn export(document: &PagedDocument, notices: &mut Vec<Notice>) -> Result<Vec<u8>> {
    let write = |tagged| {
        let creator = Smart::Custom(Some(concat!("trifold ", env!("CARGO_PKG_VERSION")).into()));
        let options = PdfOptions { tagged, creator, ..PdfOptions::default() };
        match panic::catch_unwind(AssertUnwindSafe(|| typst_pdf::pdf(document, &options))) {
            Ok(result) => result
                .map_err(|errors| errors.iter().take(1).map(|error| &*error.message).collect()),
            Err(_) => Err(String::from("Typst stopped without a reason")),
        }
    };
    let reason = match write(true) {
        Ok(pdf) => return Ok(pdf),
        Err(reason) => reason,
    };
    let pdf = write(false).map_err(|reason| {
        Diagnostic::error(format!("cannot write the PDF: {reason}"))
            .hint("replace the font or the image that this names")
    })?;
    let message = format!("the PDF has no tags for screen readers: {reason}");
    let hint =
        "look for HTML that puts a block inside a line, or correct the style in `_theme/book/`";
    notices.push(Notice::of_book(Problem::warning(0, message, hint)));
    Ok(pdf)
}

impl Notice {
    /// One that is about no page.
    fn of_book(problem: Problem) -> Self {
        Self { page: None, problem }
    }
}
