//! Bounds how much a page can grow by using its definitions again and again.

use std::cell::Cell;

use crate::base::diagnostic::Problem;
use crate::base::limits;

/// Counts the bytes that have been copied out of a page's definitions.
#[derive(Default)]
pub struct Allowance {
    used: Cell<usize>,
}

impl Allowance {
    /// Whether there is room for a copy of this size. After one refusal there never is.
    pub fn grants(&self, bytes: usize) -> bool {
        self.used.set(self.used.get().saturating_add(bytes));
        self.used.get() <= limits::TEXT_BYTES
    }

    /// The error, if a copy was refused.
    pub fn overrun(&self) -> Option<Problem> {
        (!self.grants(0)).then(|| {
            let message = format!(
                "this page's abbreviations and other definitions expand to more than {} MiB",
                limits::TEXT_BYTES >> 20
            );
            Problem::error(0, message, "shorten them, or split the page")
        })
    }
}
