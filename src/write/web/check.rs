//! Checks what no page's own check covers: the links around every page, and the names of files.

use std::collections::BTreeSet;
use std::path::Path;

use super::frame::Frame;
use super::{ASSETS, Theme};
use crate::base::diagnostic::{Diagnostic, Location};
use crate::base::url;
use crate::disk::input::portable;
use crate::read::Kind;
use crate::site::{API_FOLDER, Site, Target, is_offline};

/// A warning for each that leads to nothing.
pub fn frame(site: &Site, theme: &Theme, faults: &mut Vec<Diagnostic>) {
    let settings = &site.settings;
    let links: Vec<_> = settings.links.iter().map(|link| link.url.clone()).collect();
    let named = [
        ("logo", settings.logo.as_slice()),
        ("logo-dark", settings.logo_dark.as_slice()),
        ("favicon", settings.favicon.as_slice()),
        ("stylesheet", &settings.css),
        ("script", &settings.js),
        ("link", &links),
    ];
    for (role, paths) in named {
        faults.extend(paths.iter().filter_map(|written| missing(site, role, written)));
    }
    for stub in &site.routes.stubs {
        if let Target::File { path, .. } = &stub.target
            && path.starts_with(API_FOLDER)
            && let Some(fault) = missing(site, "redirect's target", &url::encode(path))
        {
            faults.push(fault.at(stub.origin.clone()));
        }
    }
    let mut entries = Vec::from_iter(&site.sources.outline);
    while let Some(entry) = entries.pop() {
        entries.extend(&entry.children);
        if let Kind::Link { url, .. } = &entry.kind
            && missing(site, "link", url).is_some()
        {
            let note =
                Diagnostic::note(format!("the sidebar links to `{url}`, which is not in the site"));
            faults.push(note.hint("if something else serves it, list its prefix in `allow-links`"));
        }
    }
    // The source is read, and not what it renders, because an unchanged page is not rendered.
    for (path, text) in theme.own_texts().filter(|(path, _)| url::has_extension(path, &["html"])) {
        for (line, number) in text.lines().zip(1..) {
            let warnings = literal_urls(line).filter_map(|written| missing(site, "link", written));
            faults.extend(warnings.map(|fault| fault.at(Location::line(theme.file(path), number))));
        }
    }
}

/// A warning for each file of the offline tree that could not be copied to Windows.
pub fn names(site: &Site) -> Vec<Diagnostic> {
    let pages = site.pages().iter().map(|page| (&page.route.file, &*page.file));
    let assets = site.assets().map(|asset| (&asset.path, &*asset.file));
    let stubs = site.sources.redirects.iter().map(|old| (&old.from.file, &*old.origin.file));
    let warning = |(path, file): (&String, &Path)| {
        let message = portable::objection(path).filter(|_| is_offline(&site.settings, path))?;
        let warning = Diagnostic::warning(message).in_file(file);
        Some(warning.hint("rename it, or list it in `offline-exclude`"))
    };
    let files = pages.chain(assets).chain(stubs).take_while(|_| site.settings.offline);
    files.filter_map(warning).collect()
}

/// A warning for each path that leads to nothing from a head or a footer, however many have it.
pub fn snippets(site: &Site, frame: &Frame) -> Vec<Diagnostic> {
    let own: Vec<_> =
        (0..site.pages().len()).filter_map(|id| frame.of_pages.get(site, id)).collect();
    // What the format makes for no page in particular may lack parts of its paths.
    let shared = if own.is_empty() { 2 } else { 1 };
    let shared = frame.head[..shared].iter().chain(&frame.footer[..shared]);
    let snippets = shared.chain(own.iter().flat_map(|own| [&own.head, &own.footer]));
    let paths: BTreeSet<_> = snippets.flat_map(|snippet| &snippet.unresolved).collect();
    paths.into_iter().filter_map(|path| missing(site, "head's or footer's link", path)).collect()
}

fn missing(site: &Site, role: &str, written: &str) -> Option<Diagnostic> {
    let Target::File { path, .. } = site.target(written) else { return None };
    let is_served = site.routes.serves(&path) || site.api.serves(&path) || path.starts_with(ASSETS);
    (!is_served && !site.settings.allows_link(written)).then(|| {
        Diagnostic::warning(format!("the {role} `{written}` is not in the site"))
            .hint("give its path from the folder that holds the pages")
            .suggest(written, site.assets().map(|file| &*file.path))
    })
}

/// The path in each `{{ url('path') }}`.
pub fn literal_urls(line: &str) -> impl Iterator<Item = &str> {
    line.split("{{").skip(1).filter_map(|expression| {
        let (argument, _) = expression.trim_start().strip_prefix("url(")?.split_once(')')?;
        let path = argument.trim().strip_circumfix(['"', '\''], ['"', '\''])?;
        (!path.contains(['"', '\''])).then_some(path)
    })
}
