//! Turns a page's text into a [`Document`].

mod model;

use std::sync::Arc;

pub use self::model::{Body, Document, Heading, Hole, Link};
use crate::digest::Digest;
use crate::text::Text;

/// A page's expanded text, and what it parses to.
pub struct Parsed {
    pub text: Arc<Text>,
    pub document: Document,
    /// Changes whenever `document` does.
    pub key: Digest,
}
