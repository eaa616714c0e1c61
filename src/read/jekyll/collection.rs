//! Knows which folders hold collections. Posts are one too, which every site has.

use crate::base::url;
use crate::base::value::Value;

/// A site's collections, with the posts first.
pub struct Collections {
    pub all: Vec<Collection>,
    /// `collections_dir` with a final slash, or nothing.
    pub folder: String,
}

/// Documents that are kept apart from the pages, in a folder called `_name`.
pub struct Collection {
    pub name: String,
    /// Its entry under `collections`.
    pub options: Value,
}

/// Where a file stands in a collection.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// A position in [`Collections::all`].
    pub collection: usize,
    /// The folders above a `_posts` folder, which are its posts' categories.
    pub above: &'a str,
    /// The path from the collection's folder.
    pub inner: &'a str,
}

impl Collections {
    /// The position of the posts.
    pub const POSTS: usize = 0;

    pub fn new(config: &Value) -> Self {
        let setting = config.get("collections");
        let declared = setting.entries().map(|(name, _)| name.to_owned()).chain(setting.texts());
        let names = ["posts".into()].into_iter().chain(declared.filter(|name| name != "posts"));
        let all = names.map(|name| Collection { options: setting.get(&name).clone(), name });
        let folder = config.get("collections_dir").as_str().map(|name| format!("{name}/"));
        let folder = folder.and_then(|folder| url::join("", &folder)).unwrap_or_default();
        Self { all: all.collect(), folder }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.all.iter().position(|collection| collection.name == name)
    }

    /// The place of the file, or of the folder with a final slash, at `path`.
    pub fn place<'a>(&self, path: &'a str) -> Option<Place<'a>> {
        let path = self.shorten(path)?;
        let named = path.strip_prefix('_').and_then(|path| path.split_once('/'));
        if let Some((name, inner)) = named
            && let Some(collection) = self.position(name)
        {
            return Some(Place { collection, above: "", inner });
        }
        let (above, inner) = path.split_once("/_posts/")?;
        Some(Place { collection: Self::POSTS, above, inner })
    }

    /// A path from `collections_dir`, which is how Jekyll names a document.
    pub fn shorten<'a>(&self, path: &'a str) -> Option<&'a str> {
        path.strip_prefix(&self.folder)
    }
}

impl Collection {
    /// Whether its documents are pages, and not only data for other pages.
    pub fn is_written(&self) -> bool {
        self.options.get("output").as_bool().unwrap_or(self.name == "posts")
    }
}
