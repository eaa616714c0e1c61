//! What templates see. The manual's page on theming lists the same fields.
//!
//! Every `Value` that is a URL, a body or a sidebar holds a [mark](super::draft), so a template
//! can print it but cannot look inside it. Text is escaped when it is printed; HTML is not.

use std::sync::Arc;

use minijinja::value::{Enumerator, Object};
use minijinja::{Value, context};

use super::draft::{Hole, Seal};
use super::sidebar::Sidebar;
use super::{ASSETS, Bundle, rebase, utility_css};
use crate::base::digest::Digest;
use crate::base::url::{self, Route};
use crate::base::value;
use crate::document::{self, Heading};
use crate::project::settings::ColorScheme;
use crate::read::PageId;
use crate::site::{Edition, NodeId, Site, Stub, Target};

/// Declares structs that become maps in a template, without a trip through serde.
macro_rules! views {
    ($($(#[$doc:meta])* struct $name:ident { $($(#[$about:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Default)]
        pub struct $name<'a> { $($(#[$about])* $field: $type,)* }

        impl<'a> From<$name<'a>> for Value {
            fn from(view: $name<'a>) -> Self {
                context! { $($field => view.$field),* }
            }
        }
    )*};
}

views! {
    /// `site`, which is the same on every page.
    struct SiteView {
        title: &'a str,
        description: Option<&'a str>,
        authors: Vec<String>,
        version: Option<&'a str>,
        license: Option<&'a str>,
        language: &'a str,
        /// `ltr` or `rtl`.
        direction: &'a str,
        /// `light` or `dark`, unless the site follows the reader's system.
        color_scheme: Option<&'a str>,
        /// `online` or `offline`.
        edition: Value,
        repository: Option<&'a str>,
        logo: Option<Value>,
        /// Whether the title stands beside the logo.
        logo_with_title: bool,
        favicon: Value,
        /// The full URL of the logo, for social cards.
        image: Option<String>,
        stylesheets: Vec<Value>,
        /// The theme's scripts, which run before the page is first shown.
        scripts: Vec<Value>,
        /// The site's own scripts.
        extra_scripts: Vec<Value>,
        /// Links for the header.
        links: Value,
        search: bool,
        /// HTML for the end of `<head>`.
        head: Value,
        /// HTML for the foot of each page.
        footer: Value,
        edit_text: Option<&'a str>,
        back_to_top: Option<&'a str>,
        /// The whole navigation, as nested lists.
        contents: Value,
        /// The URL of the page that shows `contents`.
        contents_url: Value,
    }

    /// `page`. The pages that trifold adds have only some of these.
    struct PageView {
        title: &'a str,
        /// Replaces the whole of `<title>`.
        window_title: Option<&'a str>,
        description: Option<&'a str>,
        /// The path of its source.
        path: Option<&'a str>,
        /// Its full URL, if the settings say where the site is served.
        canonical: Option<String>,
        is_home: bool,
        /// Whether search engines should list it.
        indexed: bool,
        front_matter: Value,
        /// The body.
        content: Value,
        /// Whether the body shows the title, or another in its place.
        has_title: bool,
        /// CSS for the spacing and display classes that it uses.
        styles: Value,
        /// Its branch of the navigation as nested lists, unless it goes without.
        sidebar: Option<Value>,
        /// The entries above it, from the top.
        breadcrumbs: Value,
        /// Its top two levels of headings.
        outline: Value,
        /// The entries under it, unless it opts out of listing them.
        children: Value,
        previous: Option<Value>,
        next: Option<Value>,
        edit_url: Option<String>,
        modified: Option<&'a str>,
        /// Where a redirect leads.
        redirect: Option<Value>,
        /// Links whose titles are fragments that now lead elsewhere.
        moved: Value,
    }

    /// A link. An entry that is only a label has no `url`.
    struct LinkView {
        title: &'a str,
        url: Option<Value>,
        summary: Option<&'a str>,
        new_tab: bool,
    }

    /// A heading in a page's outline.
    struct HeadingView {
        title: &'a str,
        /// `#` and its id.
        url: String,
        /// Whether it is on the outline's second level.
        nested: bool,
    }
}

/// Makes the views for one file, and collects the targets of their links.
pub struct Viewer<'a> {
    pub site: &'a Site,
    pub sidebar: &'a Sidebar,
    pub seal: &'a Seal,
    /// What each [`Hole::Link`] leads to.
    pub targets: Vec<Target>,
}

impl<'a> Viewer<'a> {
    /// The view of the site. Every later viewer must start with the targets that this one has.
    pub fn site(&mut self, bundle: &Bundle) -> SiteView<'a> {
        let (site, seal) = (self.site, self.seal);
        let (settings, sources) = (&site.settings, &site.sources);
        let html = |own: &Option<String>, added: &str| {
            let html = [own.as_deref().unwrap_or_default(), added].concat();
            Value::from_safe_string(rebase::snippet(site, &html, &|path| {
                seal.mark(Hole::Url(path))
            }))
        };
        let mut stylesheets: Vec<_> =
            bundle.stylesheets.iter().map(|(name, css)| self.versioned(name, css)).collect();
        stylesheets.extend(settings.css.iter().map(|path| self.path(path)));
        let links = settings.links.iter().map(|link| LinkView {
            title: &link.title,
            url: Some(self.path(&link.url)),
            summary: None,
            new_tab: link.new_tab,
        });
        let links = links.collect();
        let (logo, icon) = (settings.logo.as_ref(), [ASSETS, "icon.svg"].concat());
        SiteView {
            title: &settings.title,
            description: settings.description.as_deref(),
            authors: settings.authors.clone(),
            version: settings.version.as_deref(),
            license: settings.license.as_deref(),
            language: &settings.language,
            direction: if settings.is_right_to_left() { "rtl" } else { "ltr" },
            color_scheme: match settings.color_scheme {
                ColorScheme::Auto => None,
                ColorScheme::Light => Some("light"),
                ColorScheme::Dark => Some("dark"),
            },
            edition: self.hole(Hole::Edition),
            repository: settings.repository.as_deref(),
            logo: logo.map(|logo| self.path(logo)),
            logo_with_title: settings.logo_with_title,
            favicon: self.path(settings.favicon.as_ref().or(logo).unwrap_or(&icon)),
            image: logo.and_then(|logo| self.absolute(&rebase::setting(site, logo))),
            stylesheets,
            scripts: vec![
                self.path(&[ASSETS, "nav.js"].concat()),
                self.versioned("site.js", &bundle.script),
            ],
            extra_scripts: settings.js.iter().map(|path| self.path(path)).collect(),
            links,
            search: settings.search,
            head: html(&settings.head, &sources.head),
            footer: html(&settings.footer, &sources.footer),
            edit_text: settings.edit_text.as_deref(),
            back_to_top: settings.back_to_top.as_deref(),
            contents: self.hole(Hole::Contents),
            contents_url: self.link(Target::file(&self.sidebar.contents)),
        }
    }

    /// The view of one of the site's pages. `frame` is the HTML that the site adds around it.
    pub fn page(&mut self, id: PageId, frame: &str) -> PageView<'a> {
        let site = self.site;
        let (page, document, navigation) = (&site.pages()[id], site.document(id), &site.navigation);
        let mut html = String::with_capacity(document.body.len() + frame.len());
        document.body.fill(0..document.body.len(), &mut html, |hole, out| {
            if hole == document::Hole::Level(1) {
                out.push('1');
            }
        });
        let opening = document.title().filter(|first| {
            first.level == 1 || first.text.to_lowercase() == site.title(id).to_lowercase()
        });
        let has_title = opening.is_some() || html.contains("<h1");
        html.push_str(frame);

        let node = navigation.node(id);
        let mut trail = node.map(|node| navigation.ancestors(node)).unwrap_or_default();
        let part = trail.first().copied().or(node).and_then(|top| self.sidebar.part(top));
        trail.splice(..0, part);
        let listed = node.filter(|_| page.lists_children);
        let children = listed.map_or(&[][..], |node| &navigation.nodes[node].children);
        let sidebar = self.sidebar;
        let children = children.iter().filter(|&&child| sidebar.target(child).is_some());
        let mut neighbour = |page: Option<PageId>| Some(self.entry(navigation.node(page?)?).into());
        let (previous, next) = (neighbour(navigation.previous(id)), neighbour(navigation.next(id)));
        let edit_url = site.settings.edit_url.as_ref().filter(|_| !page.generated);
        PageView {
            title: site.title(id),
            window_title: page.window_title.as_deref(),
            description: page.description.as_deref().or(document.description.as_deref()),
            path: Some(&page.path),
            canonical: self.absolute(&Target::page(id)),
            is_home: page.route.file == "index.html",
            indexed: page.route.file != super::NOT_FOUND,
            front_matter: data(&page.front_matter),
            content: self.hole(Hole::Content),
            has_title,
            styles: Value::from_safe_string(utility_css(&html)),
            sidebar: page.has_sidebar.then(|| self.hole(Hole::Sidebar)),
            breadcrumbs: trail.into_iter().map(|node| self.entry(node)).collect(),
            outline: outline(&document.headings[usize::from(opening.is_some())..]),
            children: children.map(|&id| self.entry(id)).collect(),
            previous,
            next,
            edit_url: edit_url.map(|pattern| pattern.replace("{path}", &url::encode(&page.path))),
            modified: page.modified.as_deref(),
            redirect: None,
            moved: self.moved(site.moved_fragments(id)),
        }
    }

    /// The view of a page that trifold adds. Its layout supplies the title and the body.
    pub fn added(&self, frame: &str) -> PageView<'a> {
        PageView {
            has_title: true,
            styles: Value::from_safe_string(utility_css(frame)),
            sidebar: Some(self.hole(Hole::Sidebar)),
            ..PageView::default()
        }
    }

    /// The view of a redirect.
    pub fn stub(&mut self, stub: &'a Stub) -> PageView<'a> {
        let is_relative = matches!(&stub.target, Target::Elsewhere(url) if !url::is_external(url));
        PageView {
            title: match stub.target {
                Target::Page { page, .. } => self.site.title(page),
                _ => "",
            },
            canonical: self.absolute(&stub.target).filter(|_| !is_relative),
            redirect: Some(self.link(stub.target.clone())),
            moved: self.moved(&stub.fragments),
            ..PageView::default()
        }
    }

    fn entry(&mut self, node: NodeId) -> LinkView<'a> {
        let target = self.sidebar.target(node);
        LinkView {
            title: &self.site.navigation.nodes[node].label,
            url: target.map(|target| self.link(target.clone())),
            summary: match target {
                Some(&Target::Page { page, .. }) => self.site.pages()[page].summary.as_deref(),
                _ => None,
            },
            new_tab: false,
        }
    }

    fn moved(&mut self, fragments: &'a [(String, Target)]) -> Value {
        let link = |(old, target): &'a (String, Target)| LinkView {
            title: old,
            url: Some(self.link(target.clone())),
            ..LinkView::default()
        };
        fragments.iter().map(link).collect()
    }

    /// The URL of one of the bundle's files. A browser must not pair an older one with this page.
    fn versioned(&mut self, name: &str, content: &str) -> Value {
        let url = self.path(&[ASSETS, name].concat());
        let version = self.seal.online(&format!("?v={}", Digest::of(content).short()));
        Value::from_safe_string(format!("{url}{version}"))
    }

    fn path(&mut self, written: &str) -> Value {
        self.link(rebase::setting(self.site, written))
    }

    fn link(&mut self, target: Target) -> Value {
        self.targets.push(target);
        self.hole(Hole::Link(self.targets.len() - 1))
    }

    fn hole(&self, hole: Hole) -> Value {
        Value::from_safe_string(self.seal.mark(hole))
    }

    /// A guess at the site's address would mislead search engines, so there may be no such URL.
    fn absolute(&self, target: &Target) -> Option<String> {
        let is_placed = !self.site.settings.url.is_empty();
        is_placed.then(|| self.site.linker(Edition::Absolute, &Route::from_file("")).url(target))
    }
}

fn outline(headings: &[Heading]) -> Value {
    let listed = || headings.iter().filter(|heading| !heading.unlisted && !heading.text.is_empty());
    let top = listed().map(|heading| heading.level).min().unwrap_or_default();
    // Authors skip levels, so the second is whichever comes next.
    let second = listed().map(|heading| heading.level).filter(|&level| level > top).min();
    let mut has_parent = false;
    let view = |heading: &Heading| {
        has_parent |= heading.level == top;
        Value::from(HeadingView {
            title: &heading.text,
            url: ["#", &url::encode_fragment(&heading.id)].concat(),
            nested: has_parent && heading.level > top,
        })
    };
    listed().filter(|heading| heading.level <= second.unwrap_or(top)).map(view).collect()
}

/// Front matter or a data file. A map is converted only as far as a template looks into it.
pub fn data(value: &value::Value) -> Value {
    match value {
        value::Value::Nil => ().into(),
        value::Value::Bool(flag) => (*flag).into(),
        value::Value::Int(number) => (*number).into(),
        value::Value::Float(number) => (*number).into(),
        value::Value::Str(text) => text.into(),
        value::Value::List(items) => items.iter().map(data).collect(),
        value::Value::Map(map) => Value::from_object(DataMap(map.clone())),
    }
}

#[derive(Debug)]
struct DataMap(Arc<value::Map>);

impl Object for DataMap {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.0.get(key.as_str()?).map(data)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.0.keys().map(Value::from).collect())
    }
}
