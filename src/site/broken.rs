//! Turns the links that lead nowhere into warnings, each with the likeliest repair.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Links, Resolver, Routes};
use crate::base::diagnostic::{Diagnostic, closest};
use crate::base::url;
use crate::document::Link;
use crate::project::settings::Settings;
use crate::read::PageId;

pub const ALLOW_HINT: &str =
    "correct it, or list its prefix in `allow-links` if something else serves it";

/// How many broken links get a suggestion. Each costs a look at every path or id.
const SUGGESTIONS: usize = 200;

/// Why a link is broken.
#[derive(Debug)]
pub enum Broken {
    /// Nothing is at this path, which is decoded but otherwise as written.
    Missing(String),
    /// The page is there, and has no such id.
    Anchor(PageId, String),
    /// The cause may break thousands of links, so only the first with this hint is reported.
    Common {
        reason: &'static str,
        hint: String,
    },
    Other(Diagnostic),
}

/// The warnings of all pages, in their order.
pub fn report(resolver: &Resolver, pages: &[Arc<Links>]) -> Vec<Diagnostic> {
    let (mut faults, mut hints) = (Vec::new(), HashSet::default());
    for (page, links) in pages.iter().enumerate() {
        for (index, broken) in &links.broken {
            let parsed = &resolver.parsed[page];
            let link = &parsed.facts().links[*index];
            let may_suggest = faults.len() < SUGGESTIONS;
            let fault = match broken {
                Broken::Missing(path) => missing(resolver, page, link, path, may_suggest),
                Broken::Anchor(target, id) => anchor(resolver, *target, link, id, may_suggest),
                Broken::Common { reason, hint } if hints.insert(hint) => {
                    Diagnostic::warning(format!("broken link `{}`: {reason}", link.url))
                        .hint(format!("{hint}; only the first such link is reported"))
                }
                Broken::Common { .. } => continue,
                Broken::Other(fault) => fault.clone(),
            };
            faults.push(fault.at(parsed.locate(link.offset)));
        }
    }
    faults
}

fn missing(
    resolver: &Resolver,
    page: PageId,
    link: &Link,
    path: &str,
    may_suggest: bool,
) -> Diagnostic {
    let (source, routes) = (&resolver.sources.pages[page].path, &resolver.routes);
    let meant = may_suggest.then(|| {
        let wanted = url::join(url::folder(source), path)
            .unwrap_or_else(|| path.trim_start_matches("../").into());
        let name = url::own_name(&wanted);
        let namesakes = routes.paths.all().filter(|known| url::own_name(known) == name);
        closest(&wanted, routes.paths.all()).or_else(|| namesakes.min())
    });
    let (message, hint) = match link.embedded {
        true => (format!("missing file `{}`", link.url), "add the file, or correct the path"),
        false => (format!("broken link `{}`", link.url), ALLOW_HINT),
    };
    let suggestion = meant.flatten().map(|meant| {
        let mut url = String::new();
        url::push_relative(&mut url, source, meant);
        format!("did you mean `{url}`?")
    });
    let base = base_hint(&resolver.settings, routes, path);
    Diagnostic::warning(message).hint(base.or(suggestion).unwrap_or(hint.into()))
}

/// A hint for a path from the root that would be found if its first folder were the base path.
pub fn base_hint(settings: &Settings, routes: &Routes, path: &str) -> Option<String> {
    let (base, rest) = path.strip_prefix('/')?.split_once('/')?;
    (settings.baseurl.is_empty() && !rest.is_empty() && routes.serves(rest))
        .then(|| format!("if the site is served under `/{base}`, set `baseurl` to that"))
}

fn anchor(
    resolver: &Resolver,
    target: PageId,
    link: &Link,
    id: &str,
    may_suggest: bool,
) -> Diagnostic {
    let (path, ids) = (&resolver.sources.pages[target].path, &resolver.parsed[target].facts().ids);
    let meant = may_suggest.then(|| closest(id, ids.iter().map(String::as_str))).flatten();
    Diagnostic::warning(format!("broken link `{}`: `{path}` has no anchor `{id}`", link.url)).hint(
        meant.map_or("link to one of that page's headings".into(), |meant| {
            format!("did you mean `#{meant}`?")
        }),
    )
}

/// A warning for a path such as `C:\a.png`, which editors paste and which works only for its
/// author.
pub fn on_own_disk(written: &str) -> Option<Broken> {
    let (scheme, _) = written.split_once(':')?;
    (scheme.len() == 1 || scheme.eq_ignore_ascii_case("file")).then(|| {
        let fault =
            Diagnostic::warning(format!("broken link `{written}`: it leads to your own disk"));
        Broken::Other(fault.hint("put the file among the pages, and give its path from this one"))
    })
}
