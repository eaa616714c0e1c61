//! Turns a repository's address, however it is spelt, into its web page and links into it.

use super::Settings;
use crate::base::url;

/// What comes between a repository's front page and a branch, on the hosts that are known.
const VIEWS: [&str; 6] = ["/-/tree/", "/-/blob/", "/tree/", "/blob/", "/src/branch/", "/-/"];

/// The address of a web page, for one that was written for git, Cargo or npm.
///
/// A user name, a password and a query are dropped, since each may be a token. Only gitweb's `p`,
/// which names the repository, stays.
pub fn web_page(written: &str) -> String {
    let written = written.trim().split('#').next().unwrap_or_default();
    let (address, query) = written.split_once('?').unwrap_or((written, ""));
    let address = address.trim_prefix("git+");
    let (scheme, rest) = address.split_once("://").unwrap_or(("", address));
    let rest = without_user(rest);
    let (host, path) = match scheme {
        "http" | "https" => rest.split_once('/').unwrap_or((rest, "")),
        "" if !rest.contains([':', '/']) || rest.starts_with(['.', '/']) => return rest.into(),
        "" => match rest.split_once([':', '/']).unwrap_or_default() {
            ("github", path) if rest.contains(':') => ("github.com", path),
            ("gitlab", path) if rest.contains(':') => ("gitlab.com", path),
            (owner, _) if !owner.contains('.') && !rest.contains(':') => ("github.com", rest),
            pair => pair,
        },
        // The port of ssh is not that of the web.
        _ => {
            let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
            (host.split(':').next().unwrap_or(host), path)
        }
    };
    let scheme = if scheme == "http" { scheme } else { "https" };
    let (host, mut path) = (host.to_ascii_lowercase(), path.trim_matches('/'));
    // On other hosts, such as those that run cgit, the page's address needs it.
    if verbs(&host).is_some() {
        path = path.trim_end_matches(".git");
    }
    match query.split(['&', ';']).find(|pair| pair.starts_with("p=")) {
        Some(project) => format!("{scheme}://{host}/{path}?{project}"),
        None => format!("{scheme}://{host}/{path}").trim_end_matches('/').into(),
    }
}

/// What a host puts in a path to edit a file, and to show it.
fn verbs(host: &str) -> Option<(&'static str, &'static str)> {
    match host {
        "github.com" | "www.github.com" => Some(("edit", "blob")),
        "codeberg.org" => Some(("_edit", "src/branch")),
        _ => host.starts_with("gitlab.").then_some(("-/edit", "-/blob")),
    }
}

/// What follows `user:password@` in an address that has lost its scheme.
fn without_user(rest: &str) -> &str {
    let authority = rest.split('/').next().unwrap_or_default();
    // A password may hold a slash that nobody encoded. Only digits follow the colon of a port.
    let is_password = |(_, after): (&str, &str)| !after.bytes().all(|byte| byte.is_ascii_digit());
    let has_slash = !authority.contains('@') && authority.split_once(':').is_some_and(is_password);
    let at = if has_slash { rest.find('@') } else { authority.rfind('@') };
    at.map_or(rest, |at| &rest[at + 1..])
}

/// Makes each address in `settings` fit to be published.
pub fn tidy(settings: &mut Settings) {
    let repository = settings.repository.take().map(|written| web_page(&written));
    settings.repository = repository.filter(|page| !page.is_empty());
    let links = [&mut settings.edit_url, &mut settings.browse_url].into_iter().flatten();
    for address in links.chain([&mut settings.url]) {
        if let Some((scheme, rest)) = address.split_once("://") {
            *address = format!("{scheme}://{}", without_user(rest));
        }
    }
}

/// Fills in the edit link and the browsing URL, for pages in `folder` of the repository.
///
/// The branch is the one that was `asked` for, or else the one in the address, or else the
/// `default`. Hosts differ in their paths, so an unknown one gets neither link.
pub fn link(settings: &mut Settings, asked: Option<&str>, default: Option<&str>, folder: &str) {
    let Some(repository) = &settings.repository else { return };
    let (home, inner) = split(repository);
    let Some((edit, view)) = home.split('/').nth(2).and_then(verbs) else { return };
    let inner = url::decode(inner);
    let branch = asked.or(branch_in(&inner, folder)).or(default).unwrap_or("main");
    let folder = url::encode(&format!("{branch}/{folder}")).trim_end_matches('/').to_owned();
    settings.browse_url.get_or_insert(format!("{home}/{view}/{folder}/"));
    settings.edit_url.get_or_insert(format!("{home}/{edit}/{folder}/{{path}}"));
}

/// The repository's own page, for the address of any of its pages.
pub fn front_page(page: &str) -> &str {
    split(page).0
}

/// The front page, and the branch and folder that a member of a workspace often puts after it.
fn split(page: &str) -> (&str, &str) {
    // The owner or the repository may itself be called `tree`.
    let start = page.match_indices('/').nth(4).map_or(page.len(), |(slash, _)| slash);
    let views = VIEWS.iter().filter_map(|&view| Some((start + page[start..].find(view)?, view)));
    match views.min_by_key(|&(at, _)| at) {
        Some((at, "/-/")) => (&page[..at], ""),
        Some((at, view)) => (&page[..at], &page[at + view.len()..]),
        None => (page, ""),
    }
}

/// The branch that `inner` opens with. Its name may hold slashes, so `folder` shows where it ends.
fn branch_in<'a>(inner: &'a str, folder: &str) -> Option<&'a str> {
    let mut splits = inner.match_indices('/').map(|(slash, _)| inner.split_at(slash));
    let above = splits.find(|(_, rest)| format!("/{folder}/").starts_with(&format!("{rest}/")));
    let branch = above.map(|(branch, _)| branch).or(inner.split('/').next())?;
    // Nothing can be edited at these.
    let is_commit = branch.len() == 40 && branch.bytes().all(|byte| byte.is_ascii_hexdigit());
    (!branch.is_empty() && branch != "HEAD" && !is_commit).then_some(branch)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_leads_to_the_web_page() {
        for written in [
            "https://bob:TOKEN@github.com/o/r.git",
            "https://bob:TO/KEN@GitHub.com/o/r/",
            "https://TOKEN@github.com/o/r?token=TOKEN",
            "git@github.com:o/r.git",
            "git+https://github.com/o/r.git",
            "git+ssh://git@github.com:22/o/r.git",
            "git://github.com/o/r",
            " https://github.com/o/r#readme",
            "github.com/o/r",
            "github:o/r",
            "o/r",
        ] {
            assert_eq!(web_page(written), "https://github.com/o/r", "{written}");
        }
        for page in [
            "http://example.org:3000/@o/r",
            "https://example.org/cgit/r.git",
            "https://example.org/gitweb?p=r.git",
        ] {
            assert_eq!(web_page(page), page);
        }
    }

    #[test]
    fn an_address_may_name_the_branch() {
        for (page, edit) in [
            ("github.com/o/r/tree/master/kiln", "github.com/o/r/edit/master"),
            ("github.com/o/r/tree/release/1/kiln", "github.com/o/r/edit/release/1"),
            ("github.com/o/r/blob/dev/README.md", "github.com/o/r/edit/dev"),
            ("github.com/o/r/tree/HEAD/kiln", "github.com/o/r/edit/trunk"),
            ("github.com/tree/tree", "github.com/tree/tree/edit/trunk"),
            ("gitlab.com/g/o/r/-/tree/dev", "gitlab.com/g/o/r/-/edit/dev"),
            ("codeberg.org/o/r/src/branch/dev/kiln", "codeberg.org/o/r/_edit/dev"),
        ] {
            let mut settings = Settings { repository: Some(web_page(page)), ..Settings::default() };
            link(&mut settings, None, Some("trunk"), "kiln/docs");
            assert_eq!(settings.edit_url.unwrap(), format!("https://{edit}/kiln/docs/{{path}}"));
        }
    }
}
