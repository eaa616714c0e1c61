//! Counts the work of one page, so that no template can run for long or fill the memory.

use super::{Flow, Stop};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::{self, LIQUID_STEPS};

/// A kind of work, and its price. A step costs as much as copying 256 bytes.
#[derive(Clone, Copy)]
pub enum Work {
    CopyByte = 1,
    ReadByte = 16,
    CopyItem = 32,
    ReadItem = 128,
    Step = 256,
}

/// What a page may still do.
pub struct Meter {
    left: usize,
    is_hurried: bool,
}

impl Meter {
    /// The allowance of a page, when `overruns` others have spent theirs.
    ///
    /// After a few of those the build has failed anyway, and the rest get far less. Otherwise one
    /// runaway include would take its full time on every page. Which pages those are depends on
    /// the order of the threads, but a page that gets no error always prints the same.
    pub fn new(overruns: usize) -> Self {
        let is_hurried = overruns >= 2;
        let steps = if is_hurried { LIQUID_STEPS / 1000 } else { LIQUID_STEPS };
        Self { left: steps * Work::Step as usize, is_hurried }
    }

    /// What is left, counted in [`Work::CopyByte`].
    pub fn left(&self) -> usize {
        self.left
    }

    pub fn is_spent(&self) -> bool {
        self.left == 0
    }

    /// Pays for `count` pieces of work.
    pub fn charge(&mut self, work: Work, count: usize) -> Flow {
        self.left = self.left.saturating_sub(count.saturating_mul(work as usize));
        if self.left > 0 {
            return Ok(());
        }
        let message = match self.is_hurried {
            true => "this Liquid is cut short, because other pages took too many steps".into(),
            false => format!("the Liquid of one page takes more than {LIQUID_STEPS} steps"),
        };
        Err(Stop::Limit(Diagnostic::error(message).hint("shorten its loops, or split the page")))
    }
}

/// Refuses text of more bytes than a page may have.
pub fn check_length(bytes: usize) -> Flow {
    if bytes <= limits::TEXT_BYTES {
        return Ok(());
    }
    let message = format!("Liquid makes more than {} MiB of text", limits::TEXT_BYTES >> 20);
    Err(Stop::Limit(Diagnostic::error(message).hint("shorten its loops, or split the page")))
}

/// Refuses to go deeper into blocks or values.
pub fn check_depth(depth: usize) -> Flow {
    if depth <= limits::NESTING {
        return Ok(());
    }
    let message = format!("Liquid blocks or values nest more than {} deep", limits::NESTING);
    Err(Stop::Limit(Diagnostic::error(message).hint("look for something that holds itself")))
}
