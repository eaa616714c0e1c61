//! What templates see. The manual's page on theming lists the same fields.
//!
//! A template runs once for each file of each tree, and every value is what it seems. Text is
//! escaped when it is printed; HTML is not. What a field shows must be covered by a key: that of
//! the [`Frame`](super::frame::Frame) for `site`, and that of the page for `page`.

use std::sync::Arc;

use minijinja::value::Kwargs;
use minijinja::{Value, context};

use super::fields::{Table, data, fields};
use super::frame::Frame;
use super::page_frame::PageFrame;
use super::rebase::{self, Snippet};
use super::{seo, switchers, words};
use crate::base::escape;
use crate::base::url::{self, Route};
use crate::document::{Facts, Heading, Hole};
use crate::project::settings::{ColorScheme, Paper, Settings, runs_right_to_left};
use crate::read::{Page, PageId};
use crate::site::{Edition, Linker, NodeId, Site, Stub, Target};

/// One file of one tree.
pub struct View {
    pub site: Arc<Site>,
    pub frame: Arc<Frame>,
    pub edition: Edition,
    pub route: Route,
    /// The head and the foot of the page that it shows, if that has its own.
    pub own: Option<Arc<PageFrame>>,
}

/// What a file shows.
#[derive(Clone, Copy)]
pub enum Subject {
    Page(PageId),
    /// One of the site's stubs, by its position.
    Redirect(usize),
    /// A file that trifold adds. Its template supplies the title and the body.
    Added,
}

impl View {
    /// All that a template can name.
    pub fn context(mut self, subject: Subject) -> Value {
        if let Subject::Page(id) = subject {
            self.own = self.frame.of_pages.get(&self.site, id);
        }
        fields((Arc::new(self), subject), CONTEXT)
    }
}

const CONTEXT: Table<(Arc<View>, Subject)> = &[
    ("page", |(view, subject)| match *subject {
        Subject::Page(id) => fields(PageView { view: view.clone(), id }, PAGE),
        Subject::Redirect(index) => view.redirect(&view.site.routes.stubs[index]),
        Subject::Added => view.added(),
    }),
    ("site", |(view, subject)| {
        let page = if let Subject::Page(id) = *subject { Some(id) } else { None };
        fields(SiteView { view: view.clone(), page }, SITE)
    }),
    ("url", |(view, _)| {
        let view = view.clone();
        Value::from_function(move |path: &str| view.url(&view.site.target(path)))
    }),
    ("say", |(view, _)| {
        let site = view.site.clone();
        Value::from_function(move |key: &str, values: Kwargs| {
            words::say(&site.settings, key, &values)
        })
    }),
    ("data", |(view, _)| data(&view.frame.data)),
];

const SITE: Table<SiteView> = &[
    ("title", |view| view.settings().title.as_str().into()),
    ("edition", |view| match view.edition {
        Edition::Offline => "offline".into(),
        Edition::Book => "book".into(),
        Edition::Online | Edition::Rooted | Edition::Absolute => "online".into(),
    }),
    ("description", |view| view.settings().description.as_deref().into()),
    ("authors", |view| view.settings().authors.iter().collect()),
    ("version", |view| view.settings().version.as_deref().into()),
    ("license", |view| view.settings().license.as_deref().into()),
    ("language", |view| view.settings().language.as_str().into()),
    ("direction", |view| direction(view.settings().is_right_to_left())),
    ("languages", |view| switchers::languages(view)),
    ("versions", |view| switchers::versions(view)),
    ("color_scheme", |view| match view.settings().color_scheme {
        ColorScheme::Auto => ().into(),
        ColorScheme::Light => "light".into(),
        ColorScheme::Dark => "dark".into(),
    }),
    ("repository", |view| view.settings().repository.as_deref().into()),
    ("logo", |view| view.frame.logo.as_ref().map(|logo| view.url(logo)).into()),
    ("logo_dark", |view| view.frame.logo_dark.as_ref().map(|logo| view.url(logo)).into()),
    ("logo_with_title", |view| view.settings().logo_with_title.into()),
    ("favicon", |view| view.url(&view.frame.favicon)),
    ("image", |view| view.frame.logo.as_ref().and_then(|logo| view.absolute(logo)).into()),
    ("stylesheets", |view| {
        // The site's own styles come last, and so win.
        let (theme, own) = view.frame.stylesheets.split_at(view.frame.stylesheets.len().min(1));
        view.loaded(theme.iter().chain(view.components(false)).chain(own))
    }),
    ("scripts", |view| view.loaded(view.frame.scripts.iter().chain(view.components(true)))),
    ("extra_scripts", |view| view.frame.extra_scripts.iter().map(|js| view.url(js)).collect()),
    ("links", |view| {
        let links = view.settings().links.iter().zip(&view.frame.links);
        let link = |title, to, new_tab| context! { title, url => view.url(to), new_tab };
        links.map(|(given, target)| link(&given.title, target, given.new_tab)).collect()
    }),
    ("search", |view| view.settings().search.into()),
    ("head", |view| view.snippets(&view.frame.head, |own| &own.head)),
    ("footer", |view| view.snippets(&view.frame.footer, |own| &own.footer)),
    ("edit_text", |view| view.settings().edit_text.as_deref().into()),
    ("back_to_top", |view| match view.settings().back_to_top.as_deref() {
        Some("") => view.settings().words.get("back_to_top").into(),
        given => given.into(),
    }),
    ("contents", |view| html(|out| view.frame.sidebar.push_whole(out, view.linker()))),
    ("contents_url", |view| view.url(&Target::file(&view.frame.sidebar.contents))),
    ("paper", |view| match view.settings().paper {
        Paper::A4 => "a4".into(),
        Paper::Letter => "letter".into(),
    }),
];

const PAGE: Table<PageView> = &[
    ("title", |page| page.view.site.title(page.id).into()),
    ("window_title", |page| page.source().window_title.as_deref().into()),
    ("description", |page| {
        page.source().description.as_deref().or(page.facts().description.as_deref()).into()
    }),
    ("content", |page| html(|out| page.push_content(out))),
    ("sidebar", |page| page.source().has_sidebar.then(|| page.view.branch(Some(page.id))).into()),
    ("outline", |page| outline(&page.facts().headings[usize::from(page.opens_with_title())..])),
    ("breadcrumbs", |page| page.entries(page.view.frame.breadcrumbs(&page.view.site, page.id))),
    ("children", |page| page.entries(page.view.frame.children(&page.view.site, page.id))),
    ("previous", |page| page.neighbour(page.view.site.navigation.previous(page.id))),
    ("next", |page| page.neighbour(page.view.site.navigation.next(page.id))),
    ("canonical", |page| {
        let given = seo::canonical(&page.view.site, page.source());
        let given = given.or_else(|| switchers::original_url(&page.view.site, page.id));
        given.or_else(|| page.view.absolute(&Target::page(page.id))).into()
    }),
    ("alternates", |page| switchers::alternates(&page.view.site, page.id)),
    ("untranslated", |page| switchers::untranslated(&page.view.site, page.id)),
    ("image", |page| seo::image(&page.view.site, page.source()).into()),
    ("language", |page| page.language().into()),
    ("direction", |page| page.language().map(|tag| direction(runs_right_to_left(&tag))).into()),
    ("is_home", |page| (page.source().route.file == "index.html").into()),
    ("indexed", |page| switchers::is_indexed(&page.view.site, page.id).into()),
    ("has_title", |page| (page.opens_with_title() || page.facts().has_h1).into()),
    ("styles", |page| page.view.styles(&page.facts().classes)),
    ("edit_url", |page| {
        let (source, pattern) = (page.source(), page.view.settings().edit_url.as_ref());
        let pattern = pattern.filter(|_| !source.generated);
        let translation = page.view.site.parsed[page.id].expanded.translation.as_ref();
        let path = translation.and_then(|own| own.file.as_ref()).unwrap_or(&source.path);
        pattern.map(|pattern| pattern.replace("{path}", &url::encode(path))).into()
    }),
    ("modified", |page| page.source().modified.as_deref().into()),
    ("moved", |page| page.view.moved(page.view.site.routes.moved(page.id))),
    ("path", |page| page.source().path.as_str().into()),
    ("front_matter", |page| data(&page.source().front_matter)),
];

/// An entry of the navigation, as a link. One that is only a label has no `url`.
const ENTRY: Table<(Arc<View>, NodeId)> = &[
    ("title", |(view, node)| view.site.navigation.nodes[*node].label.as_str().into()),
    ("url", |(view, node)| view.frame.sidebar.target(*node).map(|to| view.url(to)).into()),
    ("summary", |(view, node)| view.frame.summary(&view.site, *node).into()),
    ("new_tab", |_| false.into()),
];

impl View {
    fn settings(&self) -> &Settings {
        &self.site.settings
    }

    fn linker(&self) -> Linker<'_> {
        self.site.linker(self.edition, &self.route)
    }

    pub fn url(&self, target: &Target) -> Value {
        self.linker().url(target).into()
    }

    /// A guess at the site's address would mislead search engines, so there may be no such URL.
    fn absolute(&self, target: &Target) -> Option<String> {
        let is_placed = !self.settings().url.is_empty();
        is_placed.then(|| self.site.linker(Edition::Absolute, &Route::from_file("")).url(target))
    }

    /// The URLs of files that a page loads. Only a host can cache them, so only it gets versions.
    fn loaded<'a>(&self, files: impl Iterator<Item = &'a (Target, String)>) -> Value {
        let url = |(file, version): &(Target, String)| match self.edition {
            Edition::Offline => self.linker().url(file),
            _ => self.linker().url(file) + version,
        };
        files.map(url).collect()
    }

    /// What the settings give, and then what the format adds for the web.
    fn snippets(&self, [given, added]: &[Snippet; 2], own: fn(&PageFrame) -> &Snippet) -> Value {
        let added = Some(self.own.as_deref().map_or(added, own));
        let shown = [Some(given), added.filter(|_| self.edition != Edition::Book)];
        html(|out| out.extend(shown.iter().flatten().map(|snippet| snippet.html(self.linker()))))
    }

    fn styles(&self, classes: &[String]) -> Value {
        let in_footer = self.own.iter().flat_map(|own| &own.classes);
        Value::from_safe_string(self.frame.utility_css(classes.iter().chain(in_footer)))
    }

    fn branch(&self, page: Option<PageId>) -> Value {
        html(|out| self.frame.sidebar.push_branch(out, page, self.linker()))
    }

    /// Links whose titles are fragments that now lead elsewhere.
    fn moved(&self, fragments: &[(String, Target)]) -> Value {
        fragments.iter().map(|(title, to)| context! { title, url => self.url(to) }).collect()
    }

    fn added(&self) -> Value {
        context! { has_title => true, styles => self.styles(&[]), sidebar => self.branch(None) }
    }

    fn redirect(&self, stub: &Stub) -> Value {
        let is_relative = matches!(&stub.target, Target::Elsewhere(url) if !url::is_external(url));
        context! {
            title => super::frame::title_of(&self.site, &stub.target),
            canonical => self.absolute(&stub.target).filter(|_| !is_relative),
            redirect => self.url(&stub.target),
            moved => self.moved(&stub.fragments),
        }
    }
}

/// The site as one file sees it. Only what it loads depends on its page.
struct SiteView {
    view: Arc<View>,
    page: Option<PageId>,
}

impl SiteView {
    /// The scripts, or else the stylesheets, of the page's components.
    fn components(&self, scripts: bool) -> impl Iterator<Item = &(Target, String)> {
        let facts = self.page.map(|id| self.site.facts(id));
        let files = self.frame.components.iter();
        let used = files.filter(move |(file, _)| file.is_script() == scripts && file.serves(facts));
        used.map(|(_, address)| address)
    }
}

impl std::ops::Deref for SiteView {
    type Target = View;

    fn deref(&self) -> &View {
        &self.view
    }
}

/// One of the site's own pages.
struct PageView {
    view: Arc<View>,
    id: PageId,
}

impl PageView {
    fn source(&self) -> &Page {
        &self.view.site.pages()[self.id]
    }

    fn facts(&self) -> &Facts {
        self.view.site.facts(self.id)
    }

    /// The language that it gives itself. A translation may have copied that of its original.
    fn language(&self) -> Option<String> {
        let Settings { variant, original_language, .. } = self.view.settings();
        let is_copied = |tag: &String| variant.translation.is_some() && tag == original_language;
        seo::language(self.source()).filter(|tag| !is_copied(tag))
    }

    fn opens_with_title(&self) -> bool {
        let title = self.view.site.title(self.id);
        let is_title = |first: &Heading| first.text.to_lowercase() == title.to_lowercase();
        self.facts().title().is_some_and(|first| first.level == 1 || is_title(first))
    }

    fn entries(&self, nodes: impl Iterator<Item = NodeId>) -> Value {
        nodes.map(|node| fields((self.view.clone(), node), ENTRY)).collect()
    }

    fn neighbour(&self, page: Option<PageId>) -> Value {
        let node = page.and_then(|page| self.view.site.navigation.node(page));
        node.map(|node| fields((self.view.clone(), node), ENTRY)).into()
    }

    fn push_content(&self, out: &mut String) {
        let (View { site, route, .. }, linker) = (&*self.view, self.view.linker());
        let (body, targets) = (&site.document(self.id).body, site.targets(self.id));
        let permalink = escape::html(site.settings.words.get("permalink"));
        let own_route = &self.source().route;
        let original_ids = site.original_ids(self.id);
        out.reserve(body.len() + body.len() / 4);
        body.fill(0..body.len(), out, |hole, out| match hole {
            Hole::Link(index) => match &targets[index] {
                // A page that stands in for the home page wrote this from its own folder.
                Target::Elsewhere(written)
                    if route != own_route && rebase::is_relative(written) =>
                {
                    let folder = url::encode(url::folder(&own_route.file));
                    linker.push_html(out, &Target::Elsewhere([&folder, &**written].concat()));
                }
                target => linker.push_html(out, target),
            },
            Hole::Level(level) => out.push(char::from(b'0' + level)),
            Hole::Permalink(index) => {
                if let Some(Some(id)) = original_ids.get(index) {
                    out.extend([
                        "<span class=\"tf-original-id\" id=\"",
                        &escape::html(id),
                        "\"></span>",
                    ]);
                }
                out.extend([
                    "<a class=\"anchor\" href=\"#",
                    &url::encode_fragment(&self.facts().headings[index].id),
                    "\" aria-label=\"",
                    &permalink,
                    "\"></a>",
                ]);
            }
            Hole::Id | Hole::Details | Hole::Accordion => {}
        });
    }
}

pub fn direction(is_right_to_left: bool) -> Value {
    if is_right_to_left { "rtl" } else { "ltr" }.into()
}

fn html(write: impl FnOnce(&mut String)) -> Value {
    let mut html = String::new();
    write(&mut html);
    Value::from_safe_string(html)
}

/// The top two levels of `headings`.
fn outline(headings: &[Heading]) -> Value {
    let listed = || headings.iter().filter(|heading| !heading.unlisted && !heading.text.is_empty());
    let top = listed().map(|heading| heading.level).min().unwrap_or_default();
    // Authors skip levels, so the second is whichever comes next.
    let second = listed().map(|heading| heading.level).filter(|&level| level > top).min();
    let mut has_parent = false;
    let view = |heading: &Heading| {
        has_parent |= heading.level == top;
        context! {
            title => &heading.text,
            url => ["#", &url::encode_fragment(&heading.id)].concat(),
            nested => has_parent && heading.level > top,
        }
    };
    listed().filter(|heading| heading.level <= second.unwrap_or(top)).map(view).collect()
}
