//! Writes the pages, and the files that belong to no page, into both trees.

use std::sync::Arc;

use minijinja::context;

use super::draft::{Hole, Piece, Seal};
use super::engine::Engine;
use super::sidebar::Sidebar;
use super::view::{self, PageView, Viewer};
use super::{ASSETS, Bundle, NOT_FOUND, Theme, check, crawlers, editions, rebase};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::base::escape;
use crate::base::url::{self, Route};
use crate::base::value::Value;
use crate::disk::output::Output;
use crate::document;
use crate::read::PageId;
use crate::site::{Edition, Linker, Site, Target};

/// A site and a theme, ready to write any page on any thread.
pub struct Renderer {
    site: Arc<Site>,
    theme: Arc<Theme>,
    bundle: Arc<Bundle>,
    sidebar: Sidebar,
    seal: Seal,
    engine: Engine,
    /// What the links in the view of the site lead to.
    targets: Vec<Target>,
    /// The site's own HTML around each page, which may use the same classes as a page.
    frame: String,
    /// Covers all that any page can show, apart from its own source.
    digest: Digest,
}

/// One HTML file, before it is drafted.
struct Sheet<'a> {
    route: &'a Route,
    layout: &'static str,
    page: Option<PageId>,
    /// Covers what the file shows that [`Renderer::digest`] does not.
    key: Digest,
}

/// A template's result, and the targets that its holes refer to.
struct Draft {
    text: String,
    targets: Vec<Target>,
}

impl Renderer {
    /// Fails if a template has a syntax error. Templates see `data` under that name.
    pub fn new(
        site: Arc<Site>,
        theme: Arc<Theme>,
        bundle: Arc<Bundle>,
        data: Arc<Value>,
    ) -> Result<Self> {
        let (sidebar, seal) = (Sidebar::new(site.clone()), Seal::new());
        let mut viewer =
            Viewer { site: &site, sidebar: &sidebar, seal: &seal, targets: Vec::new() };
        let globals = [("site", viewer.site(&bundle).into()), ("data", view::data(&data))];
        let targets = viewer.targets;
        let engine = Engine::new(theme.clone(), &seal, globals)?;

        let (settings, sources) = (&site.settings, &site.sources);
        let templates = theme.own_texts().filter(|(path, _)| url::has_extension(path, &["html"]));
        let frame = (templates.map(|(_, text)| text))
            .chain([settings.footer.as_deref().unwrap_or_default(), &sources.footer])
            .collect();
        let pages = site.pages().iter().map(|page| (&page.path, &page.route, &page.summary));
        let digest = Digest::of(&(
            (theme.digest(), &bundle, settings, escape::script_json(&data)),
            (&site.navigation, &sources.head, &sources.footer, &site.stubs),
            pages.collect::<Vec<_>>(),
            site.assets.iter().map(|asset| &asset.path).collect::<Vec<_>>(),
        ));
        Ok(Self { site, theme, bundle, sidebar, seal, engine, targets, frame, digest })
    }

    /// Writes one page, unless the trees hold what it would give.
    pub fn page(&self, id: PageId, output: &Output) -> Result<()> {
        let (site, page) = (&self.site, &self.site.pages()[id]);
        let key = Digest::of(&(
            (id, site.parsed[id].key, site.title(id), site.targets(id), site.moved_fragments(id)),
            (&page.window_title, &page.description, &page.modified),
            (page.generated, page.lists_children, page.has_sidebar),
            escape::script_json(&page.front_matter),
        ));
        let home = (site.stand_in_home == Some(id)).then(|| Route::from_file("index.html"));
        for route in std::iter::once(&page.route).chain(&home) {
            let sheet = Sheet { route, layout: "layouts/page.html", page: Some(id), key };
            self.write(&sheet, output, &|viewer| viewer.page(id, &self.frame))?;
        }
        Ok(())
    }

    /// Writes all that is neither a page nor an asset of the site.
    pub fn extras(&self, output: &Output, faults: &mut Vec<Diagnostic>) -> Result<()> {
        check::frame(&self.site, &self.theme, faults);
        self.write_bundle(output)?;
        self.write_added_pages(output)?;
        for stub in &self.site.stubs {
            let key = Digest::of(&match stub.target {
                Target::Page { page, .. } => self.site.title(page),
                _ => "",
            });
            let sheet =
                Sheet { route: &stub.route, layout: "layouts/redirect.html", page: None, key };
            self.write(&sheet, output, &|viewer| viewer.stub(stub))?;
        }
        crawlers::write(&self.site, output)
    }

    fn write_bundle(&self, output: &Output) -> Result<()> {
        let site = &self.site;
        let scripts = [
            ("site.js", Some(&self.bundle.script)),
            ("search.js", self.bundle.search_script.as_ref()),
        ];
        let scripts = scripts.into_iter().filter_map(|(name, text)| Some((name, text?.as_bytes())));
        for (name, bytes) in self.theme.assets().chain(scripts) {
            let path = [ASSETS, name].concat();
            for (tree, _) in editions(&site.settings, &path) {
                output.write(tree, &path, bytes)?;
            }
        }
        for (name, css) in &self.bundle.stylesheets {
            rebase::write_text(site, &[ASSETS, name].concat(), css, output)?;
        }

        let (path, root) = ([ASSETS, "nav.js"].concat(), Route::from_file(""));
        for (tree, edition) in editions(&site.settings, &path) {
            output.write_keyed(tree, &path, self.digest, || {
                let mut html = String::new();
                self.sidebar.push_whole(&mut html, site.linker(edition, &root));
                Ok(format!("window.trifoldContents = {};\n", serde_json::Value::from(html)))
            })?;
        }
        Ok(())
    }

    fn write_added_pages(&self, output: &Output) -> Result<()> {
        let contents = (self.sidebar.contents.as_str(), "layouts/contents.html");
        let added = [contents, (NOT_FOUND, "layouts/404.html")];
        for (path, layout) in added.into_iter().filter(|(path, _)| !self.site.has_file(path)) {
            let route = Route::from_file(path);
            let sheet = Sheet { route: &route, layout, page: None, key: Digest::default() };
            self.write(&sheet, output, &|viewer| viewer.added(&self.frame))?;
        }
        Ok(())
    }

    /// Drafts a file at most once, and fills the draft for each tree that lacks the result.
    fn write<'a>(
        &'a self,
        sheet: &Sheet,
        output: &Output,
        view: &dyn Fn(&mut Viewer<'a>) -> PageView<'a>,
    ) -> Result<()> {
        let (path, key) = (&sheet.route.file, Digest::of(&(self.digest, sheet.layout, sheet.key)));
        let mut drafted = None;
        for (tree, edition) in editions(&self.site.settings, path) {
            output.write_keyed(tree, path, key, || {
                let draft = match drafted.take() {
                    Some(draft) => draft,
                    None => self.draft(sheet.layout, view)?,
                };
                self.fill(drafted.insert(draft), sheet, edition).ok_or_else(|| {
                    Diagnostic::error("a template cuts or rewrites a URL, a body or a sidebar")
                        .in_file(self.theme.file(sheet.layout))
                        .hint("print it whole: each tree fills it in its own way")
                })
            })?;
        }
        Ok(())
    }

    fn draft<'a>(
        &'a self,
        layout: &str,
        view: &dyn Fn(&mut Viewer<'a>) -> PageView<'a>,
    ) -> Result<Draft> {
        let Self { site, sidebar, seal, .. } = self;
        let mut viewer = Viewer { site, sidebar, seal, targets: self.targets.clone() };
        let text = self.engine.draft(layout, context! { page => view(&mut viewer) })?;
        Ok(Draft { text, targets: viewer.targets })
    }

    /// The finished HTML. It is `None` if the draft holds a damaged mark.
    fn fill(&self, draft: &Draft, sheet: &Sheet, edition: Edition) -> Option<String> {
        let linker = self.site.linker(edition, sheet.route);
        let is_offline = edition == Edition::Offline;
        let body_length = sheet.page.map_or(0, |page| self.site.document(page).body.len());
        let mut out = String::with_capacity(2 * draft.text.len() + 2 * body_length);
        let mut left_out = 0_usize;
        for piece in self.seal.open(&draft.text)? {
            match piece {
                Piece::Hole(Hole::BeginOnline) => left_out += usize::from(is_offline),
                Piece::Hole(Hole::EndOnline) => left_out = left_out.saturating_sub(1),
                _ if left_out > 0 => {}
                Piece::Text(text) => out.push_str(text),
                Piece::Hole(Hole::Url(path)) => {
                    linker.push_html(&mut out, &rebase::setting(&self.site, path));
                }
                Piece::Hole(Hole::Link(index)) => {
                    linker.push_html(&mut out, draft.targets.get(index)?);
                }
                Piece::Hole(Hole::Content) => {
                    self.push_body(&mut out, sheet.page?, sheet.route, linker)
                }
                Piece::Hole(Hole::Sidebar) => {
                    self.sidebar.push_branch(&mut out, sheet.page, linker)
                }
                Piece::Hole(Hole::Contents) => self.sidebar.push_whole(&mut out, linker),
                Piece::Hole(Hole::Edition) => {
                    out.push_str(if is_offline { "offline" } else { "online" });
                }
            }
        }
        Some(out)
    }

    /// Appends the body of `page`, for the file at `route`.
    fn push_body(&self, out: &mut String, page: PageId, route: &Route, linker: Linker) {
        let (document, targets) = (self.site.document(page), self.site.targets(page));
        let own_route = &self.site.pages()[page].route;
        document.body.fill(0..document.body.len(), out, |hole, out| match hole {
            document::Hole::Link(index) => match &targets[index] {
                // A page that stands in for the home page wrote this from its own folder.
                Target::Elsewhere(written)
                    if route != own_route && rebase::is_relative(written) =>
                {
                    let folder = url::encode(url::folder(&own_route.file));
                    linker.push_html(out, &Target::Elsewhere([&folder, &**written].concat()));
                }
                target => linker.push_html(out, target),
            },
            document::Hole::Level(level) => out.push(char::from(b'0' + level)),
            document::Hole::Permalink(index) => out.extend([
                "<a class=\"anchor\" href=\"#",
                &url::encode_fragment(&document.headings[index].id),
                "\" aria-label=\"Permalink\"></a>",
            ]),
            document::Hole::Id | document::Hole::Details => {}
        });
    }
}
