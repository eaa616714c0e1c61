//! Looks things up in the pages that rustdoc wrote.

#![allow(clippy::disallowed_methods, reason = "these are no sources of the site")]

use std::cell::OnceCell;
use std::{fs, slice};

use super::compile::{Compiled, Library};
use super::query::below_root;
use super::{Answer, Item, Miss, Place, items, web_url};
use crate::base::diagnostic::closest;
use crate::base::digest::Digest;
use crate::base::rust_path::segments;
use crate::base::url;

/// The pages of all the subjects. Paths start from the folder that holds them.
pub struct Pages<'a> {
    pub compiled: &'a Compiled,
    items: OnceCell<Vec<Item>>,
}

impl<'a> Pages<'a> {
    pub fn new(compiled: &'a Compiled) -> Self {
        Self { compiled, items: OnceCell::new() }
    }

    /// The page that a URL from the root leads to, if that and its anchor exist.
    pub fn find(&self, written: &str) -> Answer {
        let parts = url::split(written);
        let path = url::decode(parts.path);
        let index = format!("{}/index.html", path.trim_end_matches('/'));
        let Some((page, html)) = self.open(&path).or_else(|| self.open(&index)) else {
            let moved =
                self.items().iter().find(|item| url::own_name(&item.page) == url::own_name(&path));
            let hint = moved.map(|item| format!("did you mean `{}`?", item.page));
            let mut libraries = self.compiled.libraries.iter();
            let library = libraries.find(|library| path.split('/').next() == Some(&library.name));
            let hint = hint.or_else(|| library?.feature_hint.clone());
            return Err(Miss { reason: format!("the API has no page `{path}`"), hint });
        };
        let Some(fragment) = parts.fragment.filter(|fragment| !fragment.is_empty()) else {
            return Ok(Place::Own(page));
        };
        let id = url::decode(fragment);
        // In a source listing, a range of lines such as `#3-7` works without an id.
        if page.starts_with("src/") || ids(&html).any(|known| url::decode(known) == id) {
            return Ok(Place::Own(format!("{page}#{fragment}")));
        }
        // Compare names without their kinds: `tymethod.a` becomes `method.a` when it gains a body.
        let meant = closest(member_name(&id), ids(&html).map(member_name))
            .and_then(|name| ids(&html).find(|known| member_name(known) == name));
        let hint = meant.map(|meant| format!("did you mean `#{meant}`?"));
        Err(Miss { reason: format!("`{page}` has no anchor `{id}`"), hint })
    }

    /// Where `href` leads, which is the link that rustdoc made of `path` in the probe of `library`.
    pub fn place(&self, href: &str, path: &str, library: &Library) -> Answer {
        let target = match href.strip_prefix("../") {
            Some(target) => target.to_owned(),
            None if url::is_external(href) => href.into(),
            // The path started with `crate`, which the author meant for the library.
            None => format!("{}/{href}", library.name),
        };
        let target = self.under_public_name(&target, path, library).unwrap_or(target);
        let owner = target.split('/').next().unwrap_or_default();
        if self.compiled.libraries.iter().any(|library| library.name == owner) {
            return self.find(&target);
        }
        Ok(Place::Web(match library.packages.get(owner) {
            Some((name, version)) => web_url(name, Some(version), &target),
            None => target,
        }))
    }

    /// The one item that rustdoc shows at `path` although the compiler does not know it, as is so
    /// under `#[cfg(doc)]`.
    pub fn only_documented(&self, path: &str, library: &Library) -> Option<Place> {
        let names = segments(path);
        let name = [slice::from_ref(&library.name), below_root(&names, &library.name)].concat();
        let name = name.join("::");
        let mut items = self.items().iter().filter(|item| item.name == name);
        let item =
            items.next().filter(|_| items.next().is_none() && !path.contains(['@', '#', '!']))?;
        Some(Place::Own(item.page.clone()))
    }

    /// What to do about a path that names nothing in `library`.
    pub fn advice(&self, path: &str, library: &Library) -> Option<String> {
        let names = segments(path);
        let wanted = names.join("::");
        let wanted = wanted.trim_start_matches("crate::");
        let root = format!("{}::", library.name);
        let spelt = |item: &'_ Item| match wanted.starts_with(&root) {
            true => item.name.clone(),
            false => item.name.trim_prefix(&root).to_owned(),
        };
        let known: Vec<_> = self.items().iter().map(spelt).collect();
        let deeper = known.iter().find(|name| name.ends_with(&format!("::{wanted}")));
        let meant = deeper
            .map(String::as_str)
            .or_else(|| closest(wanted, known.iter().map(String::as_str)));
        let meant =
            meant.filter(|meant| *meant != wanted).map(|meant| format!("did you mean `{meant}`?"));
        meant.or_else(|| library.feature_hint.clone())
    }

    /// Every item that has a page or a place in one.
    pub fn items(&self) -> &[Item] {
        self.items.get_or_init(|| {
            let files =
                self.compiled.libraries.iter().flat_map(|library| self.files(&library.name));
            let pages = files.filter_map(|page| Some((self.read(&page)?, page)));
            let pages = pages.filter(|(html, _)| redirect(html).is_none());
            pages.flat_map(|(html, page)| items::on_page(&page, &html)).collect()
        })
    }

    /// Every file, with the digest of its bytes.
    pub fn digests(&self) -> Vec<(String, Digest)> {
        let digest = |path: String| {
            let bytes = fs::read(self.compiled.pages.join(&path)).ok()?;
            Some((path, Digest::of_bytes(&bytes)))
        };
        self.files("").into_iter().filter_map(digest).collect()
    }

    /// The page that `library` has for a re-exported item, under the path that the author wrote.
    /// From another crate, rustdoc links to where the item is defined.
    fn under_public_name(&self, target: &str, path: &str, library: &Library) -> Option<String> {
        let parts = url::split(target);
        let (kind, _) = url::file_name(parts.path).split_once('.')?;
        let names = segments(path);
        let names = below_root(&names, &library.name);
        // The last name may be that of a member, which has an anchor in its parent's page.
        let lengths = [Some(names.len()), parts.fragment.and(names.len().checked_sub(1))];
        lengths.into_iter().flatten().find_map(|length| {
            let (name, modules) = names[..length].split_last()?;
            let file = if kind == "index" {
                format!("{name}/index.html")
            } else {
                format!("{kind}.{name}.html")
            };
            let page = [slice::from_ref(&library.name), modules, &[file]].concat().join("/");
            let exists = self.compiled.pages.join(&page).is_file();
            exists.then(|| format!("{page}{}", &target[parts.path.len()..]))
        })
    }

    /// A page's path and HTML, after any redirect.
    fn open(&self, path: &str) -> Option<(String, String)> {
        let path = url::join("", path)?;
        let html = self.read(&path)?;
        let Some(onward) = redirect(&html) else { return Some((path, html)) };
        let path = url::join(url::folder(&path), onward)?;
        self.read(&path).map(|html| (path, html))
    }

    fn read(&self, path: &str) -> Option<String> {
        fs::read_to_string(self.compiled.pages.join(path)).ok()
    }

    /// The files under a folder, sorted.
    fn files(&self, folder: &str) -> Vec<String> {
        let (mut files, mut open) = (Vec::new(), vec![self.compiled.pages.join(folder)]);
        while let Some(folder) = open.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    open.push(entry.path());
                } else if entry.file_name() != ".lock" {
                    files.push(url::between(&self.compiled.pages, &entry.path()));
                }
            }
        }
        files.sort();
        files
    }
}

/// The text after the first `opener`, up to the next `closer`.
pub fn between<'t>(text: &'t str, opener: &str, closer: &str) -> Option<&'t str> {
    Some(text.split_once(opener)?.1.split_once(closer)?.0)
}

/// Where a page leads, if it is the redirect that rustdoc leaves at an item's private path.
fn redirect(html: &str) -> Option<&str> {
    between(html.split_once("</head>")?.0, "http-equiv=\"refresh\" content=\"0;URL=", "\"")
}

/// What follows the kind in an id such as `method.fire`.
fn member_name(id: &str) -> &str {
    id.split_once('.').map_or(id, |(_, name)| name)
}

fn ids(html: &str) -> impl Iterator<Item = &str> {
    html.split(" id=\"").skip(1).filter_map(|rest| Some(rest.split_once('"')?.0))
}
