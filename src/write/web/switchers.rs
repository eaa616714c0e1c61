//! What leads a reader, or a search engine, to a page in another language or version.
//!
//! Every language of a version has the same pages, so each page links to its own. Versions come and
//! go, so no page names another: a script reads their list, and the list of each one's pages.

use minijinja::{Value, context};
use serde::Serialize;

use super::view::{View, direction};
use super::{ASSETS, NOT_FOUND, editions};
use crate::base::diagnostic::Result;
use crate::base::{escape, language};
use crate::disk::output::Output;
use crate::project::settings::{Settings, language_tag, runs_right_to_left};
use crate::read::{Page, PageId};
use crate::site::{Site, Target};

/// One line of the list of versions.
#[derive(Serialize)]
pub struct Listed {
    /// Absent for the working tree.
    pub name: Option<String>,
    pub translations: Vec<String>,
}

/// Writes the list that the pages of every version share.
pub fn write_versions(settings: &Settings, versions: &[Listed], output: &Output) -> Result<()> {
    write_script(settings, "versions.js", "trifoldVersions", &versions, output)
}

/// Writes the list of a version's pages. It leaves out those that nothing else gives away.
pub fn write_page_list(site: &Site, output: &Output) -> Result<()> {
    let is_known = |&(id, page): &(PageId, &Page)| {
        site.navigation.is_listed(id) || page.in_search || page.in_sitemap
    };
    let pages = site.pages().iter().enumerate().filter(is_known).map(|(_, page)| &page.route.file);
    let files: Vec<_> =
        pages.chain(site.routes.stubs.iter().map(|stub| &stub.route.file)).collect();
    write_script(&site.settings, "pages.js", "trifoldPages", &files, output)
}

fn write_script(
    settings: &Settings,
    name: &str,
    variable: &str,
    value: &impl Serialize,
    output: &Output,
) -> Result<()> {
    let path = [ASSETS, name].concat();
    let script = format!("window.{variable} = {};\n", escape::script_json(value));
    editions(settings, &path).try_for_each(|(tree, _)| output.write(tree, &path, &script))
}

/// The folder and the tag of each language, the original's first. Without translations, none.
fn all_languages(settings: &Settings) -> impl Iterator<Item = (Option<&str>, String)> {
    let original =
        settings.translations.first().map(|_| (None, settings.original_language.clone()));
    let translations = settings.translations.iter();
    original.into_iter().chain(translations.map(|name| (Some(&**name), language_tag(name))))
}

/// `site.languages`: a link to this file in each.
pub fn languages(view: &View) -> Value {
    let (settings, file) = (&view.site.settings, &view.route.file);
    let link = |(folder, tag): (Option<&str>, String)| {
        context! {
            name => language::native_name(&tag).unwrap_or(&tag),
            tag => &tag,
            url => view.url(&Target::file(&settings.variant.way_to(folder, file))),
            is_current => folder == settings.variant.translation.as_deref(),
        }
    };
    all_languages(settings).map(link).collect()
}

/// `site.versions`: where this file stands among them.
pub fn versions(view: &View) -> Value {
    let Settings { has_versions, variant, .. } = &*view.site.settings;
    let place = || {
        context! {
            name => variant.version.as_deref(),
            translation => variant.translation.as_deref(),
            file => &view.route.file,
            top => variant.way_out(),
            latest_url => view.url(&Target::file(&format!("{}index.html", variant.way_out()))),
        }
    };
    has_versions.then(place).into()
}

/// `page.alternates`, for `hreflang`. Search engines take only full URLs.
pub fn alternates(site: &Site, page: PageId) -> Value {
    let settings = &site.settings;
    let is_wanted = !settings.url.is_empty() && !site.parsed[page].expanded.is_untranslated();
    let default = all_languages(settings).take(1).map(|(folder, _)| (folder, "x-default".into()));
    let link = |(folder, tag): (_, String)| {
        context! { tag, url => settings.absolute_url_in(folder, &site.pages()[page].route.path) }
    };
    all_languages(settings).chain(default).filter(|_| is_wanted).map(link).collect()
}

/// `page.untranslated`: the language that a page's text is in, if that is not the site's.
pub fn untranslated(site: &Site, page: PageId) -> Value {
    let language = &site.settings.original_language;
    let original = || context! { language, direction => direction(runs_right_to_left(language)) };
    site.parsed[page].expanded.is_untranslated().then(original).into()
}

/// The full URL of the page that an untranslated one repeats.
pub fn original_url(site: &Site, page: PageId) -> Option<String> {
    let is_wanted = site.parsed[page].expanded.is_untranslated() && !site.settings.url.is_empty();
    is_wanted.then(|| site.settings.absolute_url_in(None, &site.pages()[page].route.path))
}

/// Whether search engines should list a page.
pub fn is_indexed(site: &Site, page: PageId) -> bool {
    site.settings.variant.version.is_none() && site.pages()[page].route.file != NOT_FOUND
}
