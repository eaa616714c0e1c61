//! Finds what each link of a page means.
//!
//! [`Routes`] knows the site's own paths. A page's link may also be written from an included
//! file, lead to another file of the project, or name an id that has to be there.

use std::path::Path;
use std::sync::Arc;

use super::broken::{self, Broken};
use super::{Api, Routes, Target, translated};
use crate::base::diagnostic::Diagnostic;
use crate::base::digest::Digest;
use crate::base::url::{self, Parts};
use crate::disk::cache::Cache;
use crate::disk::input::{Input, real_path};
use crate::document::{Link, Parsed};
use crate::project::settings::Settings;
use crate::read::{Asset, Content, Origin, PageId, Sources};

const MEDIA: [&str; 11] =
    ["apng", "avif", "gif", "ico", "jpeg", "jpg", "mp4", "png", "svg", "webm", "webp"];

/// All that a link can depend on.
pub struct Resolver {
    pub settings: Arc<Settings>,
    pub sources: Arc<Sources>,
    pub routes: Arc<Routes>,
    pub parsed: Arc<Vec<Parsed>>,
    pub api: Arc<Api>,
    pub input: Arc<Input>,
}

/// The links of one page.
#[derive(Default)]
pub struct Links {
    /// In the order of [`Facts::links`](crate::document::Facts::links).
    pub targets: Vec<Target>,
    /// Covers the URL of each target, in any tree.
    pub key: Digest,
    /// With the position of each among `targets`.
    pub(super) broken: Vec<(usize, Broken)>,
    /// Images from outside the content folder.
    pub(super) borrowed: Vec<Asset>,
    /// The other pages whose ids were looked at, and the key that each had.
    consulted: Vec<(PageId, Digest)>,
}

impl Resolver {
    /// The links of a page. Those of an earlier build serve until a page that they lead into
    /// changes.
    pub fn page(&self, page: PageId, cache: &Cache) -> Arc<Links> {
        let parsed = &self.parsed[page];
        // The same text means other links if it came from other files.
        let text = parsed.key.and(parsed.expanded.body.digest);
        let key = self.sources.key.and(self.api.key).and(Digest(page as u128)).and(text);
        let recall = |key| cache.recall(key, &mut Vec::new(), |_| self.resolve_all(page));
        let links = recall(key);
        let now = links.consulted.iter().map(|&(other, _)| self.parsed[other].key);
        match links.consulted.iter().map(|&(_, then)| then).eq(now.clone()) {
            true => links,
            false => recall(key.and(now.collect())),
        }
    }

    /// What one link of a page leads to.
    #[cfg(feature = "pdf")]
    pub fn target(&self, page: PageId, link: &Link) -> Target {
        Lookup { site: self, page, links: Links::default() }.link(link).0
    }

    fn resolve_all(&self, page: PageId) -> Links {
        let mut lookup = Lookup { site: self, page, links: Links::default() };
        for (index, link) in self.parsed[page].facts().links.iter().enumerate() {
            let (target, broken) = lookup.link(link);
            let links = &mut lookup.links;
            links.key = links.key.and(self.routes.digest(&target));
            links.targets.push(target);
            links.broken.extend(broken.map(|broken| (index, broken)));
        }
        lookup.links
    }
}

/// The resolving of one page's links.
struct Lookup<'a> {
    site: &'a Resolver,
    page: PageId,
    links: Links,
}

impl Lookup<'_> {
    fn link(&mut self, link: &Link) -> (Target, Option<Broken>) {
        let (written, Resolver { settings, routes, .. }) = (link.url.as_str(), self.site);
        let as_written = || Target::Elsewhere(written.into());
        if let Some(found) = self.site.api.resolve(link) {
            return found;
        }
        if url::is_external(written) {
            let fault = broken::on_own_disk(written).filter(|_| !settings.allows_link(written));
            return (routes.by_full_url(written).unwrap_or_else(as_written), fault);
        }
        let parts = url::split(written);
        let path = parts.decoded_path().replace('\\', "/");
        if let Some(target) = self.in_site(link, &path) {
            return self.check_fragment(target.with(parts), parts);
        }
        if let Some(found) =
            self.site.api.last_resort(link, &self.site.sources.pages[self.page], routes)
        {
            return found;
        }
        let (pages, page) = (&self.site.sources.pages, &self.site.sources.pages[self.page]);
        if let Some(target) = translated::in_language((settings, routes, pages), page, &path) {
            return (target.with(parts), None);
        }
        let neighbour = self.neighbour(link, &path);
        // Beside the site, as in it, Markdown is published as HTML.
        let outside = || {
            let url = match neighbour.is_some() && url::is_markdown(parts.path) {
                true => format!("{}.html", url::split_extension(parts.path).0),
                false => written.into(),
            };
            translated::from_top(settings, page, url).with(parts)
        };
        if settings.allows_link(written) {
            return (outside(), None);
        }
        match (self.in_project(link, &path), neighbour) {
            (Some(Ok(target)), _) => (target.with(parts), None),
            (Some(Err(broken)), _) => (as_written(), Some(broken)),
            (None, Some(folder)) if !self.climbs_too_far(&path) => {
                let hint =
                    format!("if something else serves `../{folder}/`, list that in `allow-links`");
                (outside(), Some(Broken::Common { reason: "it leads out of the site", hint }))
            }
            (None, _) if written.contains("{{") => {
                let hint = "a plugin may have filled it in: write the address out".into();
                (as_written(), Some(Broken::Common { reason: "it holds a placeholder", hint }))
            }
            (None, _) => (as_written(), Some(Broken::Missing(path))),
        }
    }

    fn in_site(&self, link: &Link, path: &str) -> Option<Target> {
        if path.is_empty() {
            return Some(Target::page(self.page));
        }
        let (page, routes) = (&self.site.sources.pages[self.page], &self.site.routes);
        let written_in = self.written_in(link);
        let included = (*written_in != *page.file).then(|| self.source_path(written_in)).flatten();
        let from = Origin { included: included.as_deref(), ..Origin::page(page) };
        routes.find(from, path).or_else(|| {
            // A path may leave the content folder and come back, as in an included README.
            // A translation may also have been written for the folder that it is really in.
            [written_in, self.site.input.actual(written_in)].into_iter().find_map(|file| {
                routes.find(Origin::ROOT, &self.source_path(&file.parent()?.join(path))?)
            })
        })
    }

    /// The page's own file, or the included one that a link stands in.
    fn written_in(&self, link: &Link) -> &Path {
        let file = self.site.parsed[self.page].file_at(link.offset);
        // A translated message is written for the page, not for the folder of its catalogue.
        if file.extension() == Some("po".as_ref()) {
            &self.site.sources.pages[self.page].file
        } else {
            file
        }
    }

    /// The path of a file from the content folder, if it is in there.
    fn source_path(&self, file: &Path) -> Option<String> {
        Some(url::from_disk(real_path(file).strip_prefix(&self.site.sources.folder).ok()?))
    }

    /// A file of the project that is not part of the site: an image is copied in, and anything
    /// else is shown in the repository.
    fn in_project(&mut self, link: &Link, path: &str) -> Option<Result<Target, Broken>> {
        let Resolver { settings, sources, input, .. } = self.site;
        let file = self.written_in(link).parent().filter(|_| !path.starts_with('/'))?.join(path);
        if !input.is_file(&file) && !input.is_folder(&file) {
            return None;
        }
        let from_sources = url::between(&sources.folder, &real_path(&file));
        if link.embedded {
            // What the site leaves out of its own folder stays out.
            let is_outside = from_sources.starts_with("../") || input.is_only_mirrored(&file);
            if !is_outside || !url::has_extension(path, &MEDIA) {
                return None;
            }
            let folder = Digest::of(&from_sources).short();
            let path = format!("assets/trifold/media/{folder}/{}", url::file_name(path));
            return Some(input.stamp(&file).map_err(Broken::Other).map(|_| {
                let target = Target::file(&path);
                self.links.borrowed.push(Asset { path, file: file.into(), content: Content::Copy });
                target
            }));
        }
        let Some(browse_url) = &settings.browse_url else {
            let reason = "that file is not part of the site";
            if settings.repository.is_none() && from_sources.starts_with("../") {
                let hint = "set `repository` in `trifold.toml`, and such links lead there".into();
                return Some(Err(Broken::Common { reason, hint }));
            }
            let fault = Diagnostic::warning(format!("broken link `{}`: {reason}", link.url));
            let hint = "add the file to the site, or link to it with a full URL";
            return Some(Err(Broken::Other(fault.hint(hint))));
        };
        let (scheme, folder) = browse_url.split_once("://")?;
        let joined = url::join(folder, &url::encode(&from_sources))?;
        Some(Ok(Target::Elsewhere(format!("{scheme}://{joined}"))))
    }

    /// The folder beside the site that a link to a web page climbs into, such as `std`.
    fn neighbour<'p>(&self, link: &Link, path: &'p str) -> Option<&'p str> {
        let from = url::folder(&self.site.sources.pages[self.page].route.file);
        let is_web_page = path.ends_with('/') || url::has_extension(path, &["html", "md"]);
        let climbs_out = is_web_page && !link.embedded && url::join(from, path).is_none();
        let (folder, _) =
            path.trim_start_matches("./").trim_start_matches("../").split_once('/')?;
        climbs_out.then_some(folder)
    }

    /// Whether a path that leaves the site names one of its sources, but for a `../` too many.
    fn climbs_too_far(&self, path: &str) -> bool {
        url::is_markdown(path)
            && self.site.routes.find(Origin::ROOT, path.trim_start_matches("../")).is_some()
    }

    fn check_fragment(&mut self, target: Target, parts: Parts) -> (Target, Option<Broken>) {
        let target = self.site.routes.through_stub(target, parts);
        let Target::Page { page, query, fragment: Some(id) } = &target else {
            return (target, None);
        };
        let parsed = &self.site.parsed[*page];
        if *page != self.page {
            self.links.consulted.push((*page, parsed.key));
        }
        // Browsers give these a meaning of their own.
        let is_special = id.is_empty() || id.eq_ignore_ascii_case("top") || id.starts_with(":~:");
        if is_special || parsed.facts().has_id(id) {
            return (target, None);
        }
        if let Some((_, moved)) = self.site.routes.moved(*page).iter().find(|(old, _)| old == id) {
            return (moved.clone(), None);
        }
        if let Some(fragment) = translated::heading(parsed, id) {
            return (Target::Page { page: *page, query: query.clone(), fragment }, None);
        }
        let lower = id.to_lowercase();
        if parsed.facts().has_id(&lower) {
            return (
                Target::Page { page: *page, query: query.clone(), fragment: Some(lower) },
                None,
            );
        }
        let broken = Broken::Anchor(*page, id.clone());
        (target, Some(broken))
    }
}
