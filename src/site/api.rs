//! Finds the links that lead into an API, and has rustdoc resolve them all at once.
//!
//! The facts of every page go in, and an [`Api`] comes out for the resolver to consult. A site with
//! no such link runs nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::routes::Routes;
use super::{Target, broken::Broken};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::base::{rust_path, url};
use crate::disk::input::Input;
use crate::document::{Link, Parsed};
use crate::project::settings::{ApiLinks, Settings};
use crate::project::{Project, Subject, program};
use crate::read::{Origin, Page, Sources};
use crate::rustdoc::{self, Answer, Contents, Documentation, Miss, Place, Query, Request};

/// Where rustdoc's pages are in a site that publishes them.
pub const FOLDER: &str = "api/";

/// What is known about the API that a site links to.
#[derive(Default)]
pub struct Api {
    /// Empty if the site has no API links, by its settings or for want of a package.
    subjects: Vec<Subject>,
    is_local: bool,
    /// Absent if rustdoc could not be asked.
    answers: Option<BTreeMap<Query, Answer>>,
    /// The folder of rustdoc's pages, and what the site takes from it.
    pub root: PathBuf,
    pub contents: Contents,
    /// Covers what any link leads to.
    pub key: Digest,
}

/// What a build may do to learn about an API.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub project: &'a Project,
    pub input: &'a Input,
    /// The programs that whoever runs the build has allowed.
    pub allowed: &'a [String],
    pub force: bool,
}

impl Api {
    /// Asks rustdoc about every API link. If that cannot be done, a note says why.
    pub fn new(
        access: Access,
        settings: &Settings,
        (sources, routes, parsed): (&Sources, &Routes, &[Parsed]),
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let subjects = &access.project.subjects;
        if settings.api == ApiLinks::Off || subjects.is_empty() {
            return Self::default();
        }
        let is_local = settings.api == ApiLinks::Local;
        let mut api = Self { subjects: subjects.clone(), is_local, ..Self::default() };
        let mut queries = BTreeSet::new();
        for (page, parsed) in sources.pages.iter().zip(parsed) {
            let asked = |link: &Link| {
                let guess =
                    || api.guess(link, page, routes).filter(|_| is_unknown(link, page, routes));
                api.certain(link).or_else(guess)
            };
            let is_exempt =
                |link: &&Link| url::is_external(&link.url) && settings.allows_link(&link.url);
            let links = parsed.facts().links.iter().filter(|link| !is_exempt(link));
            queries.extend(links.filter_map(asked));
        }
        if is_local || !queries.is_empty() {
            match ask(access, &queries, is_local) {
                Ok(Documentation { answers, root, contents }) => {
                    (api.answers, api.root, api.contents) = (Some(answers), root, contents);
                    faults.extend(api.unpublished(&queries));
                }
                Err(cause) => faults.push(unchecked(cause, is_local)),
            }
        }
        api.key = Digest::of(&(&api.subjects, is_local, &api.answers));
        api
    }

    /// Resolves a link that can only be meant for the API, such as `kiln::Kiln`.
    pub(super) fn resolve(&self, link: &Link) -> Option<(Target, Option<Broken>)> {
        let as_written = || Target::Elsewhere(link.url.clone());
        Some(match self.certain(link)? {
            query @ Query::Page(_) => (as_written(), self.target(&query, &link.url).1),
            Query::Item(path) if self.subjects.is_empty() => {
                let hint = "API links need a Cargo package, and `api` must not be `false`";
                (as_written(), Some(broken(&path, "it is a Rust path", Some(hint))))
            }
            ref query @ Query::Item(ref path) => self.target(query, path),
        })
    }

    /// Resolves a link such as `Kiln`, which could have meant a page, once the site has none.
    pub(super) fn last_resort(
        &self,
        link: &Link,
        page: &Page,
        routes: &Routes,
    ) -> Option<(Target, Option<Broken>)> {
        let query = self.guess(link, page, routes)?;
        let is_found = matches!(self.answer(&query), Some(Ok(_)));
        match &query {
            Query::Item(label) if !is_found && link.url.starts_with('[') => {
                let message = format!("the link reference `{label}` has no definition");
                let hint =
                    format!("add `[{label}]: URL`; for an API link, put the name in backticks");
                let fault = Broken::Other(Diagnostic::warning(message).hint(hint));
                Some((self.target(&query, label).0, Some(fault)))
            }
            Query::Item(_) if !is_found => None,
            _ => Some(self.target(&query, &link.url)),
        }
    }

    /// Whether rustdoc's pages give the site something at `path`.
    pub fn serves(&self, path: &str) -> bool {
        let has = |file: &str| {
            self.contents.files.binary_search_by(|(known, _)| (**known).cmp(file)).is_ok()
        };
        path.strip_prefix(FOLDER).is_some_and(|path| {
            has(path) || has(&format!("{}/index.html", path.trim_end_matches('/')))
        })
    }

    /// The place in the site of one of rustdoc's pages, such as `kiln/fn.fire.html#errors`.
    pub fn local(page: &str) -> Target {
        let parts = url::split(page);
        Target::file(&format!("{FOLDER}{}", parts.path)).with(parts)
    }

    /// The query for a link that can only be meant for the API.
    fn certain(&self, link: &Link) -> Option<Query> {
        if link.embedded {
            return None;
        }
        Query::of_url(&link.url, &self.subjects).or_else(|| {
            let typed = typed(link)?;
            rust_path::is_certain(&typed).then(|| Query::Item(typed.replace('`', "")))
        })
    }

    /// The query for a link that may be meant for the API, if the site has nothing by that name.
    fn guess(&self, link: &Link, page: &Page, routes: &Routes) -> Option<Query> {
        if self.subjects.is_empty() || link.embedded || url::is_external(&link.url) {
            return None;
        }
        let item = typed(link).filter(|typed| rust_path::is_like_type(typed)).map(Query::Item);
        item.or_else(|| {
            let parts = url::split(&link.url);
            let from = [&page.route.file, &page.path].into_iter().filter(|_| self.is_local);
            let mut paths = from.flat_map(|from| routes.readings(from, parts.path));
            let path = paths.find_map(|path| path.strip_prefix(FOLDER).map(String::from))?;
            // The site may have pages of its own in that folder.
            let root = path.split('/').next();
            let is_ours =
                root == Some("src") || self.subjects.iter().any(|s| s.library.as_deref() == root);
            let fragment = parts.fragment.map(|id| format!("#{id}")).unwrap_or_default();
            is_ours.then(|| Query::Page(path + &fragment))
        })
    }

    fn answer(&self, query: &Query) -> Option<&Answer> {
        self.answers.as_ref()?.get(query)
    }

    /// Where a query leads, and its fault if rustdoc found nothing. `written` is for the message.
    fn target(&self, query: &Query, written: &str) -> (Target, Option<Broken>) {
        let unchecked = || {
            Target::Elsewhere(match query {
                Query::Item(path) => rustdoc::search_url(path, &self.subjects),
                Query::Page(page) => self.on_docs_rs(page),
            })
        };
        match self.answer(query) {
            Some(Ok(Place::Own(page))) if self.is_local => (Self::local(page), None),
            Some(Ok(Place::Own(page))) => (Target::Elsewhere(self.on_docs_rs(page)), None),
            Some(Ok(Place::Web(url))) => (Target::Elsewhere(url.clone()), None),
            Some(Err(Miss { reason, hint })) => {
                (unchecked(), Some(broken(written, reason, hint.as_deref())))
            }
            None => (unchecked(), None),
        }
    }

    /// The package that one of rustdoc's pages belongs to.
    fn owner(&self, page: &str) -> Option<&Subject> {
        let library = page.trim_start_matches("src/").split('/').next();
        self.subjects.iter().find(|s| s.library.as_deref() == library).or(self.subjects.first())
    }

    fn on_docs_rs(&self, page: &str) -> String {
        let url = |owner: &Subject| rustdoc::web_url(&owner.name, owner.version.as_deref(), page);
        self.owner(page).map(url).unwrap_or_default()
    }

    /// A note if links lead to docs.rs for a package that will never be there.
    fn unpublished(&self, queries: &BTreeSet<Query>) -> Option<Diagnostic> {
        let owner = |query| match self.answer(query) {
            Some(Ok(Place::Own(page))) if !self.is_local => self.owner(page),
            _ => None,
        };
        let Subject { name, .. } =
            queries.iter().filter_map(owner).find(|owner| !owner.is_public)?;
        let note = Diagnostic::note(format!(
            "API links lead to docs.rs, but `{name}` is not for crates.io"
        ));
        Some(note.hint("set `api = \"local\"` to publish its API with the site"))
    }
}

/// What the author typed, unless it cannot be a Rust path. An undefined reference has its
/// `[label]` for a URL.
fn typed(link: &Link) -> Option<String> {
    let label = link.url.strip_circumfix('[', ']');
    let typed = label.unwrap_or(&link.url);
    let path = typed.split_once('#').map_or(typed, |(path, _)| path);
    (!path.is_empty() && !path.contains(['/', '.'])).then(|| url::decode(typed).into())
}

/// Whether neither the site nor the project has a file for a link.
fn is_unknown(link: &Link, page: &Page, routes: &Routes) -> bool {
    let path = url::decode(url::split(&link.url).path);
    routes.find(Origin::page(page), &path).is_none() && !page.file.with_file_name(&*path).exists()
}

fn ask(access: Access, queries: &BTreeSet<Query>, wants_contents: bool) -> Result<Documentation> {
    let Access { project, input, force, .. } = access;
    let (Some(package), Some(target)) = (&project.package, &project.target) else {
        return Err(Diagnostic::note("these pages are in no Cargo package")
            .hint("build them from a test of a package that depends on the one they document"));
    };
    // If trifold started this Cargo, it holds the folder's lock, and asking again would deadlock.
    if !(access.allowed.iter().any(|name| name == "cargo") || project.is_under_cargo)
        || program::is_nested()
    {
        return Err(Diagnostic::note("compiling the package runs its code, which is not allowed")
            .hint("allow it with `--allow-run cargo`, or with `Build::allow_run(\"cargo\")`"));
    }
    let subjects = &project.subjects;
    let names: Vec<_> = subjects.iter().map(|subject| &subject.name).collect();
    let name = format!("api-{}", Digest::of(&(&project.workspace, names)).short());
    let folder = target.join("trifold").join(name);
    let request = Request { subjects, manifest: &package.manifest, folder, wants_contents, force };
    rustdoc::ask(&request, queries).inspect_err(|_| {
        // Record the code as read, so that Cargo and the preview build again when it is mended.
        for manifest in subjects.iter().filter_map(|subject| subject.manifest.as_ref()) {
            input.walk(&manifest.with_file_name("src"), &|_, _| true, &mut Vec::new());
        }
    })
}

/// The note for a build that could not ask rustdoc.
fn unchecked(cause: Diagnostic, is_local: bool) -> Diagnostic {
    let effect = match is_local {
        true => "the API's pages are left out, and links to them lead to docs.rs",
        false => "API links are not checked, and those by path lead to a search of docs.rs",
    };
    let hint = cause.hint.unwrap_or_else(|| "they are checked once `cargo doc` works".into());
    Diagnostic::note(format!("{effect}: {}", cause.message)).hint(hint)
}

fn broken(written: &str, reason: &str, hint: Option<&str>) -> Broken {
    let fault = Diagnostic::warning(format!("broken API link `{written}`: {reason}"));
    Broken::Other(fault.hint(
        hint.unwrap_or("correct it, or link to the item by its URL and list that in `allow-links`"),
    ))
}
