//! Builds the manual, and tests its examples against the real crate.

#[cfg(doctest)]
include!(env!("TRIFOLD_EXAMPLES"));
