//! Turns redirects into stub pages that lead straight to their final target.

use foldhash::{HashMap, HashMapExt};
use indexmap::IndexMap;

use super::broken::{ALLOW_HINT, base_hint};
use super::{API_FOLDER, Routes, Target};
use crate::base::diagnostic::{Diagnostic, Location};
use crate::base::limits;
use crate::base::url::{self, Parts, Route};
use crate::project::settings::{ApiLinks, Settings};
use crate::read::{Destination, Origin, Owner, PageId, Paths, Redirect, Sources};

/// Old ids, without the `#`, and where each now leads.
pub type Fragments = Vec<(String, Target)>;

/// The redirects of whole pages that got their path, by that path.
type Claimed<'a> = IndexMap<&'a str, &'a Redirect, foldhash::fast::RandomState>;

/// A page that only leads onward.
#[derive(Clone, Debug)]
pub struct Stub {
    pub route: Route,
    /// Where to go, unless the visitor's fragment is among `fragments`.
    pub target: Target,
    pub fragments: Fragments,
    /// Where the site asks for it.
    pub origin: Location,
}

/// Claims a path for each redirect. Returns the stubs, and the moved fragments of live pages.
pub fn settle(
    settings: &Settings,
    sources: &Sources,
    routes: &mut Routes,
    faults: &mut Vec<Diagnostic>,
) -> (Vec<Stub>, HashMap<PageId, Fragments>) {
    let claimed = claim(sources, &mut routes.paths, faults);
    let mut hops = HashMap::new();
    for (&file, redirect) in &claimed {
        let target = destination(settings, redirect, routes, faults);
        let (route, origin) = (redirect.from.clone(), redirect.origin.clone());
        hops.insert(file, Stub { route, target, fragments: Vec::new(), origin });
    }
    let mut moved = HashMap::<_, Fragments>::new();
    for redirect in &sources.redirects {
        let (Some(fragment), file) = (&redirect.fragment, redirect.from.file.as_str()) else {
            continue;
        };
        let entry = (fragment.clone(), destination(settings, redirect, routes, faults));
        match (hops.get_mut(file), routes.paths.owner(file)) {
            (Some(hop), _) => hop.fragments.push(entry),
            (None, Some(Owner::Page(page))) => moved.entry(page).or_default().push(entry),
            (None, _) => {
                let message =
                    format!("a fragment of `{file}` is redirected, but there is no such page");
                faults.push(fault(redirect, message, "add a redirect for the page as a whole"));
            }
        }
    }

    let shorten = |fragments: &mut Fragments| {
        for (_, target) in fragments {
            *target = follow(target.clone(), &hops, &mut Vec::new()).unwrap_or(target.clone());
        }
    };
    moved.values_mut().for_each(shorten);
    let mut stubs = Vec::with_capacity(claimed.len());
    for (&file, redirect) in &claimed {
        let mut stub = hops[file].clone();
        stub.target = follow(stub.target, &hops, &mut stub.fragments).unwrap_or_else(|| {
            let message = format!("the redirect from `{file}` never reaches a page");
            let hint = "it goes round in a circle: point it at the final address";
            faults.push(fault(redirect, message, hint));
            Target::file("index.html")
        });
        shorten(&mut stub.fragments);
        // A short address such as `/chat` stays in links, so that there is one place to change it.
        if !matches!(stub.target, Target::Elsewhere(_)) && stub.fragments.is_empty() {
            routes.shortcuts.insert(file.into(), stub.target.clone());
        }
        stubs.push(stub);
    }
    (stubs, moved)
}

/// Where the fragment of `link` now leads, if it is among `fragments`.
pub fn moved_to<'a>(fragments: &'a [(String, Target)], link: Parts) -> Option<&'a Target> {
    let id = url::decode(link.fragment?);
    fragments.iter().find(|(old, _)| *old == id).map(|(_, target)| target)
}

/// The last stop within the site on the way that starts at `target`, unless that never ends.
///
/// `hops` has each redirect's first step. The fragments that leave the way at one of the stops are
/// added to `passed`, since a visitor no longer comes by there.
fn follow(
    mut target: Target,
    hops: &HashMap<&str, Stub>,
    passed: &mut Fragments,
) -> Option<Target> {
    for _ in 0..limits::NESTING {
        // A redirect that is not settled yet looks like a file.
        let Target::File { path, suffix } = &target else { return Some(target) };
        let Some(hop) = hops.get(path.as_str()) else { return Some(target) };
        let link = url::split(suffix);
        target = match (moved_to(&hop.fragments, link), &hop.target) {
            (Some(Target::Elsewhere(_)), _) | (None, Target::Elsewhere(_)) => return Some(target),
            (Some(moved), _) => moved.clone(),
            (None, next) => {
                for moved in &hop.fragments {
                    if !passed.iter().any(|(old, _)| *old == moved.0) {
                        passed.push(moved.clone());
                    }
                }
                next.clone().with(link)
            }
        };
    }
    None
}

fn claim<'a>(sources: &'a Sources, paths: &mut Paths, faults: &mut Vec<Diagnostic>) -> Claimed<'a> {
    let mut claimed = Claimed::default();
    for redirect in sources.redirects.iter().filter(|redirect| redirect.fragment.is_none()) {
        let file = redirect.from.file.as_str();
        let rival = match paths.claim(file, Owner::Redirect, &redirect.origin.file, faults) {
            Ok(()) => {
                claimed.insert(file, redirect);
                continue;
            }
            // The old address already leads where it should.
            Err(Owner::Page(page)) if redirect.to == Destination::Page(page) => continue,
            Err(Owner::Redirect)
                if claimed.get(file).is_some_and(|first| first.to == redirect.to) =>
            {
                continue;
            }
            Err(Owner::Page(page)) => format!("the page `{}`", sources.pages[page].path),
            Err(Owner::Asset) => "a static file".into(),
            // Other tools let one of the two win in silence, so sites have these.
            Err(Owner::Redirect) => {
                let first = match claimed.get(file).map(|first| &first.to) {
                    Some(&Destination::Page(page)) => &sources.pages[page].path,
                    Some(Destination::Url(url)) => url,
                    None => continue,
                };
                let warning = Diagnostic::warning(format!(
                    "this redirect from `{file}` collides with one to `{first}`, which wins"
                ));
                faults.push(warning.at(redirect.origin.clone()).hint("remove one of the two"));
                continue;
            }
        };
        faults.push(fault(
            redirect,
            format!("the redirect from `{file}` collides with {rival}"),
            "remove one of the two",
        ));
    }
    claimed
}

/// Where one redirect leads, which may be to another.
fn destination(
    settings: &Settings,
    redirect: &Redirect,
    routes: &Routes,
    faults: &mut Vec<Diagnostic>,
) -> Target {
    let written = match &redirect.to {
        Destination::Page(page) => return Target::page(*page),
        // Browsers drop these characters, which could uncover a scheme.
        Destination::Url(written) => &written.replace(char::is_control, "").trim().to_owned(),
    };
    if url::is_external(written) {
        // A stub hands its target to a script, which would run `javascript:`.
        if !["http:", "https:", "mailto:", "//"]
            .iter()
            .any(|scheme| written.to_ascii_lowercase().starts_with(scheme))
        {
            faults.push(fault(
                redirect,
                format!("a redirect cannot lead to `{written}`"),
                "use a path or an `https:` URL",
            ));
            return Target::file("index.html");
        }
        return Target::Elsewhere(written.clone());
    }
    let (from, parts) = (&redirect.from.file, url::split(written));
    let path =
        if parts.path.is_empty() { url::file_name(from).into() } else { parts.decoded_path() };
    if let Some(target) = routes.find(Origin::file(from), &path) {
        return target.with(parts);
    }
    // rustdoc has yet to run, so its pages are checked with the rest of the frame.
    let mut in_api = routes.readings(from, &path).filter(|path| path.starts_with(API_FOLDER));
    if let Some(path) = in_api.next().filter(|_| settings.api == ApiLinks::Local) {
        return Target::file(&path).with(parts);
    }
    // A path may climb out on purpose, to a neighbour on the same host.
    let stays_inside = routes.readings(from, &path).next().is_some();
    if stays_inside && !settings.allows_link(written) {
        let message = format!(
            "the redirect from `{}` leads to `{written}`, which does not exist",
            redirect.from.file
        );
        let hint = base_hint(settings, routes, &path);
        let warning = Diagnostic::warning(message).at(redirect.origin.clone());
        faults.push(warning.hint(hint.unwrap_or(ALLOW_HINT.into())));
    }
    Target::Elsewhere(written.clone())
}

fn fault(redirect: &Redirect, message: String, hint: &str) -> Diagnostic {
    Diagnostic::error(message).at(redirect.origin.clone()).hint(hint)
}
