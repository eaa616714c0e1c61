//! Finds what each link means, and reports those that mean nothing.
//!
//! Authors link by source path, as GitHub would read it, or by URL, as a browser would. Both are
//! tried, the exact readings before the forgiving ones.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::routes::Routes;
use super::{Fragments, Target};
use crate::base::diagnostic::{Diagnostic, closest};
use crate::base::digest::Digest;
use crate::base::url::{self, Parts};
use crate::disk::input::{Input, real_path};
use crate::document::{Link, Parsed};
use crate::project::settings::Settings;
use crate::read::{Asset, Content, PageId, Sources};

pub const ALLOW_HINT: &str =
    "correct it, or list its prefix in `allow-links` if something else serves it";

/// How many broken links get a suggestion. Each costs a look at every path or id.
const SUGGESTIONS: usize = 200;

const MEDIA: [&str; 11] =
    ["apng", "avif", "gif", "ico", "jpeg", "jpg", "mp4", "png", "svg", "webm", "webp"];

pub struct Resolver<'a> {
    settings: &'a Settings,
    sources: &'a Sources,
    parsed: &'a [Parsed],
    routes: &'a Routes,
    moved: &'a HashMap<PageId, Fragments>,
    input: &'a Input,
    /// Images from outside the content folder, by their path in the trees.
    borrowed: BTreeMap<String, Asset>,
    /// Those of the warnings that are given once.
    hints: HashSet<String>,
    broken: usize,
}

impl<'a> Resolver<'a> {
    pub fn new(
        settings: &'a Settings,
        sources: &'a Sources,
        parsed: &'a [Parsed],
        routes: &'a Routes,
        moved: &'a HashMap<PageId, Fragments>,
        input: &'a Input,
    ) -> Self {
        Self {
            settings,
            sources,
            parsed,
            routes,
            moved,
            input,
            borrowed: BTreeMap::new(),
            hints: HashSet::default(),
            broken: 0,
        }
    }

    /// The targets of a page's links, in order.
    pub fn page(&mut self, page: PageId, faults: &mut Vec<Diagnostic>) -> Vec<Target> {
        let parsed = &self.parsed[page];
        let resolve = |link: &Link| {
            let (target, fault) = self.link(page, link);
            faults.extend(fault.map(|fault| fault.at(parsed.text.locate(link.offset))));
            target
        };
        parsed.document.links.iter().map(resolve).collect()
    }

    pub fn into_borrowed_images(self) -> impl Iterator<Item = Asset> + use<> {
        self.borrowed.into_values()
    }

    fn link(&mut self, page: PageId, link: &Link) -> (Target, Option<Diagnostic>) {
        let written = link.url.as_str();
        let as_written = || Target::Elsewhere(written.into());
        if url::is_external(written) {
            let fault = on_own_disk(written).filter(|_| !self.settings.allows_link(written));
            return (self.own_url(written).unwrap_or_else(as_written), fault);
        }
        let parts = url::split(written);
        let path = url::composed(&url::decode(parts.path)).replace('\\', "/");
        let found = if path.is_empty() {
            Some(Target::page(page))
        } else {
            self.in_site(page, link, &path)
        };
        if let Some(target) = found {
            return self.check_fragment(target.with(parts), written);
        }
        let neighbour = self.neighbour(page, link, &path);
        // Beside the site, as in it, Markdown is published as HTML.
        let outside = || match neighbour.is_some() && url::is_markdown(parts.path) {
            true => Target::Elsewhere(format!("{}.html", url::split_extension(parts.path).0))
                .with(parts),
            false => as_written(),
        };
        if self.settings.allows_link(written) {
            return (outside(), None);
        }
        match (self.in_project(page, link, &path, parts), neighbour) {
            (Some(Ok(target)), _) => (target, None),
            (Some(Err(fault)), _) => (as_written(), Some(fault)),
            (None, Some(folder)) => {
                let hint =
                    format!("if something else serves `../{folder}/`, list that in `allow-links`");
                (outside(), self.first_of_its_kind(written, "it leads out of the site", hint))
            }
            (None, None) if written.contains("{{") => {
                let hint = "a plugin may have filled it in: write the address out".into();
                (as_written(), self.first_of_its_kind(written, "it holds a placeholder", hint))
            }
            (None, None) => (as_written(), Some(self.missing(page, link, &path))),
        }
    }

    /// A full URL of this very site, which should work offline too.
    fn own_url(&self, written: &str) -> Option<Target> {
        let Settings { url: origin, baseurl, .. } = self.settings;
        let rest =
            written.strip_prefix(origin).filter(|_| !origin.is_empty())?.strip_prefix(baseurl)?;
        let parts = url::split(rest);
        let path =
            url::decode(if parts.path.is_empty() { "" } else { parts.path.strip_prefix('/')? });
        Some(self.routes.by_url(&path)?.with(parts))
    }

    fn in_site(&self, page: PageId, link: &Link, path: &str) -> Option<Target> {
        let readings = |from: &str| Routes::readings(&self.settings.baseurl, from, path);
        let (source, route) =
            (&self.sources.pages[page].path, &self.sources.pages[page].route.file);
        let included =
            || self.included_from(page, link).into_iter().flat_map(|file| readings(&file));
        readings(source)
            .find_map(|path| self.routes.by_source(&path))
            .or_else(|| readings(route).find_map(|path| self.routes.by_url(&path)))
            .or_else(|| included().find_map(|path| self.routes.by_source(&path)))
            .or_else(|| {
                readings(source)
                    .chain(readings(route))
                    .chain(included())
                    .find_map(|path| self.routes.by_intent(&path))
            })
            .or_else(|| self.through_project(page, link, path))
    }

    /// The source path of the included file that a link stands in, if it is in the content folder.
    fn included_from(&self, page: PageId, link: &Link) -> Option<String> {
        let file = self.parsed[page].text.file_at(link.offset)?;
        (*file != self.sources.pages[page].file).then(|| self.source_path(file))?
    }

    /// A path that leaves the content folder and comes back, as one in an included README does.
    fn through_project(&self, page: PageId, link: &Link, path: &str) -> Option<Target> {
        let file = self.parsed[page].text.file_at(link.offset)?.parent()?.join(path);
        let path = self.source_path(&file)?;
        self.routes.by_source(&path).or_else(|| self.routes.by_intent(&path))
    }

    fn source_path(&self, file: &std::path::Path) -> Option<String> {
        Some(url::from_disk(real_path(file).strip_prefix(&self.sources.folder).ok()?))
    }

    /// A file of the project that is not part of the site: an image is copied in, and anything
    /// else is shown in the repository.
    fn in_project(
        &mut self,
        page: PageId,
        link: &Link,
        path: &str,
        parts: Parts,
    ) -> Option<Result<Target, Diagnostic>> {
        let written_in = self.parsed[page].text.file_at(link.offset)?;
        let file = written_in.parent().filter(|_| !path.starts_with('/'))?.join(path);
        if !self.input.is_file(&file) && !self.input.is_folder(&file) {
            return None;
        }
        let from_sources = url::between(&self.sources.folder, &real_path(&file));
        if link.embedded {
            // What the site leaves out of its own folder stays out.
            if !from_sources.starts_with("../") || !url::has_extension(path, &MEDIA) {
                return None;
            }
            let name = format!(
                "assets/trifold/media/{}/{}",
                Digest::of(&from_sources).short(),
                url::file_name(path)
            );
            let asset = Asset { path: name.clone(), file: file.into(), content: Content::Copy };
            return Some(self.input.stamp(&asset.file).map(|_| {
                self.borrowed.insert(name.clone(), asset);
                Target::file(&name).with(parts)
            }));
        }
        let Some(browse_url) = &self.settings.browse_url else {
            let fault = Diagnostic::warning(format!(
                "broken link `{}`: that file is not part of the site",
                link.url
            ));
            return Some(
                Err(fault.hint("add the file to the site, or link to it with a full URL")),
            );
        };
        let (scheme, folder) = browse_url.split_once("://")?;
        let joined = url::join(folder, &url::encode(&from_sources))?;
        Some(Ok(Target::Elsewhere(format!("{scheme}://{joined}")).with(parts)))
    }

    /// The folder beside the site that a link to a web page climbs into, such as `std`.
    fn neighbour<'p>(&self, page: PageId, link: &Link, path: &'p str) -> Option<&'p str> {
        let from = url::folder(&self.sources.pages[page].route.file);
        let is_web_page = path.ends_with('/') || url::has_extension(path, &["html", "md"]);
        let climbs_out = is_web_page && !link.embedded && url::join(from, path).is_none();
        let (folder, _) =
            path.trim_start_matches("./").trim_start_matches("../").split_once('/')?;
        climbs_out.then_some(folder)
    }

    /// A warning, unless there has been one with this hint. One cause can break thousands of links.
    fn first_of_its_kind(
        &mut self,
        written: &str,
        reason: &str,
        hint: String,
    ) -> Option<Diagnostic> {
        self.hints.insert(hint.clone()).then(|| {
            Diagnostic::warning(format!("broken link `{written}`: {reason}"))
                .hint(hint + "; only the first such link is reported")
        })
    }

    fn missing(&mut self, page: PageId, link: &Link, path: &str) -> Diagnostic {
        let message = match link.embedded {
            true => format!("missing file `{}`", link.url),
            false => format!("broken link `{}`", link.url),
        };
        let source = &self.sources.pages[page].path;
        let meant = url::join(url::folder(source), path).filter(|_| self.may_suggest()).and_then(
            |wanted| {
                let name = url::file_name(&wanted);
                let namesakes = self.routes.paths().filter(|known| url::file_name(known) == name);
                closest(&wanted, self.routes.paths()).or_else(|| namesakes.min())
            },
        );
        let hint = meant.map_or(
            if link.embedded { "add the file, or correct the path" } else { ALLOW_HINT }.into(),
            |meant| {
                let mut url = String::new();
                url::push_relative(&mut url, source, meant);
                format!("did you mean `{url}`?")
            },
        );
        Diagnostic::warning(message).hint(hint)
    }

    fn check_fragment(&mut self, target: Target, written: &str) -> (Target, Option<Diagnostic>) {
        let Target::Page { page, query, fragment: Some(id) } = &target else {
            return (target, None);
        };
        let document = &self.parsed[*page].document;
        // Browsers give these a meaning of their own.
        if id.is_empty()
            || id.eq_ignore_ascii_case("top")
            || id.starts_with(":~:")
            || document.has_id(id)
        {
            return (target, None);
        }
        if let Some((_, moved)) =
            self.moved.get(page).and_then(|moved| moved.iter().find(|(old, _)| old == id))
        {
            return (moved.clone(), None);
        }
        let lower = id.to_lowercase();
        if document.has_id(&lower) {
            return (
                Target::Page { page: *page, query: query.clone(), fragment: Some(lower) },
                None,
            );
        }
        let message = format!(
            "broken link `{written}`: `{}` has no anchor `{id}`",
            self.sources.pages[*page].path
        );
        let meant = self
            .may_suggest()
            .then(|| closest(id, document.ids.iter().map(String::as_str)))
            .flatten();
        let hint = meant.map_or("link to one of that page's headings".into(), |meant| {
            format!("did you mean `#{meant}`?")
        });
        (target, Some(Diagnostic::warning(message).hint(hint)))
    }

    fn may_suggest(&mut self) -> bool {
        self.broken += 1;
        self.broken <= SUGGESTIONS
    }
}

/// A warning for a path such as `C:\a.png`, which editors paste and which works only for its
/// author.
fn on_own_disk(written: &str) -> Option<Diagnostic> {
    let (scheme, _) = written.split_once(':')?;
    (scheme.len() == 1 || scheme.eq_ignore_ascii_case("file")).then(|| {
        Diagnostic::warning(format!("broken link `{written}`: it leads to your own disk"))
            .hint("put the file among the pages, and give its path from this one")
    })
}
