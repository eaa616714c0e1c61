//! The head and the foot of a page that has its own, in place of those that the format gives all.

use std::sync::Arc;

use super::rebase::Snippet;
use super::utility;
use crate::base::digest::Digest;
use crate::base::sync::Mutex;
use crate::read::{self, PageId};
use crate::site::Site;

/// One page's, with their links found.
pub struct PageFrame {
    pub head: Snippet,
    pub footer: Snippet,
    /// The spacing and display classes in the footer.
    pub classes: Vec<String>,
    /// Covers what they are in any tree.
    pub key: Digest,
    source: read::Frame,
}

/// Those of a site's pages. Each is kept for as long as its HTML stays the same.
pub struct PageFrames(Vec<Mutex<Option<Arc<PageFrame>>>>);

impl PageFrames {
    pub fn new(site: &Site) -> Self {
        Self(site.pages().iter().map(|_| Mutex::default()).collect())
    }

    /// `None` for a page that shares the site's.
    pub fn get(&self, site: &Site, page: PageId) -> Option<Arc<PageFrame>> {
        let source = site.parsed[page].expanded.frame.as_ref()?;
        let mut kept = self.0[page].lock();
        kept.take_if(|kept| kept.source != *source);
        Some(kept.get_or_insert_with(|| PageFrame::new(source, site).into()).clone())
    }
}

impl PageFrame {
    fn new(source: &read::Frame, site: &Site) -> Self {
        let [head, footer] =
            [&source.head, &source.footer].map(|html| Snippet::new(html.clone(), &site.routes));
        let key = head.digest(&site.routes).and(footer.digest(&site.routes));
        let classes = utility::classes_in(&source.footer).map(String::from).collect();
        Self { head, footer, classes, key, source: source.clone() }
    }
}
