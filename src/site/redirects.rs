//! Turns redirects into stub pages that lead straight to their final target.

use foldhash::{HashMap, HashMapExt};
use indexmap::IndexMap;

use super::Target;
use super::routes::{Owner, Routes};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::url::{self, Route};
use crate::project::settings::Settings;
use crate::read::{Destination, PageId, Redirect, Sources};

/// Old ids, without the `#`, and where each now leads.
pub type Fragments = Vec<(String, Target)>;

/// The redirects of whole pages that got their path, by that path.
type Claimed<'a> = IndexMap<&'a str, &'a Redirect, foldhash::fast::RandomState>;

/// A page that only leads onward.
#[derive(Clone, Debug, Hash)]
pub struct Stub {
    pub route: Route,
    /// Where to go, unless the visitor's fragment is among `fragments`.
    pub target: Target,
    pub fragments: Fragments,
}

/// Claims a path for each redirect. Returns the stubs, and the moved fragments of live pages.
pub fn settle(
    settings: &Settings,
    sources: &Sources,
    routes: &mut Routes,
    faults: &mut Vec<Diagnostic>,
) -> (Vec<Stub>, HashMap<PageId, Fragments>) {
    let claimed = claim(sources, routes, faults);
    let mut stubs = IndexMap::<_, _, foldhash::fast::RandomState>::default();
    for (&file, redirect) in &claimed {
        let first = destination(settings, redirect, routes, faults);
        let target = follow(first, settings, &claimed, routes).unwrap_or_else(|| {
            let message = format!("the redirect from `{file}` never reaches a page");
            faults.push(fault(
                redirect,
                message,
                "it goes round in a circle: point it at the final address",
            ));
            Target::file("index.html")
        });
        // A short address such as `/chat` stays in links, so that there is one place to change it.
        if !matches!(target, Target::Elsewhere(_)) {
            routes.settle(file, target.clone());
        }
        stubs.insert(file, Stub { route: redirect.from.clone(), target, fragments: Vec::new() });
    }

    let mut moved = HashMap::<_, Fragments>::new();
    for redirect in &sources.redirects {
        let (Some(fragment), file) = (&redirect.fragment, redirect.from.file.as_str()) else {
            continue;
        };
        let entry = (fragment.clone(), destination(settings, redirect, routes, faults));
        match (stubs.get_mut(file), routes.owner(file)) {
            (Some(stub), _) => stub.fragments.push(entry),
            (None, Some(&Owner::Page(page))) => moved.entry(page).or_default().push(entry),
            (None, _) => {
                let message =
                    format!("a fragment of `{file}` is redirected, but there is no such page");
                faults.push(fault(redirect, message, "add a redirect for the page as a whole"));
            }
        }
    }
    (stubs.into_values().collect(), moved)
}

/// The last stop within the site on the way that starts at `target`, unless that never ends.
fn follow(
    mut target: Target,
    settings: &Settings,
    claimed: &Claimed,
    routes: &Routes,
) -> Option<Target> {
    for _ in 0..limits::NESTING {
        // A redirect that is not settled yet looks like a file.
        let Target::File { path, suffix } = &target else { return Some(target) };
        let Some(onward) = claimed.get(path.as_str()) else { return Some(target) };
        match destination(settings, onward, routes, &mut Vec::new()) {
            Target::Elsewhere(_) => return Some(target),
            next => target = next.with(url::split(suffix)),
        }
    }
    None
}

fn claim<'a>(
    sources: &'a Sources,
    routes: &mut Routes,
    faults: &mut Vec<Diagnostic>,
) -> Claimed<'a> {
    let mut claimed = Claimed::default();
    for redirect in sources.redirects.iter().filter(|redirect| redirect.fragment.is_none()) {
        let file = redirect.from.file.as_str();
        let rival = match routes.claim(file, Owner::Redirect(None), &redirect.origin.file, faults) {
            Ok(()) => {
                claimed.insert(file, redirect);
                continue;
            }
            // The old address already leads where it should.
            Err(Owner::Page(page)) if redirect.to == Destination::Page(page) => continue,
            Err(Owner::Redirect(_))
                if claimed.get(file).is_some_and(|first| first.to == redirect.to) =>
            {
                continue;
            }
            Err(Owner::Page(page)) => format!("the page `{}`", sources.pages[page].path),
            Err(Owner::Asset(_)) => "a static file".into(),
            // Other tools let one of the two win in silence, so sites have these.
            Err(Owner::Redirect(_)) => {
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
    let parts = url::split(written);
    let path = if parts.path.is_empty() {
        url::file_name(&redirect.from.file).into()
    } else {
        url::decode(parts.path)
    };
    let mut readings =
        Routes::readings(&settings.baseurl, &redirect.from.file, &url::composed(&path)).peekable();
    // A path may climb out on purpose, to a neighbour on the same host.
    let stays_inside = readings.peek().is_some();
    if let Some(target) =
        readings.find_map(|path| routes.by_url(&path).or_else(|| routes.by_source(&path)))
    {
        return target.with(parts);
    }
    if stays_inside && !settings.allows_link(written) {
        let message = format!(
            "the redirect from `{}` leads to `{written}`, which does not exist",
            redirect.from.file
        );
        faults.push(
            Diagnostic::warning(message)
                .at(redirect.origin.clone())
                .hint(super::resolve::ALLOW_HINT),
        );
    }
    Target::Elsewhere(written.clone())
}

fn fault(redirect: &Redirect, message: String, hint: &str) -> Diagnostic {
    Diagnostic::error(message).at(redirect.origin.clone()).hint(hint)
}
