//! Holds back the files that git ignores, until something that is published names them.
//!
//! Generated pages and plots are ignored, and so are secrets and private notes. What tells them
//! apart is that the site links to the first kind. A mention in prose or code is no link.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use foldhash::HashSet;
use memchr::memmem;

use super::draft::Marker;
use crate::base::diagnostic::{Diagnostic, some_of};
use crate::base::digest::Digest;
use crate::base::url;
use crate::disk::input::{Found, Input, real_path};
use crate::document::{self, markdown::Dialect, urls};
use crate::project::settings::Settings;
use crate::read::{Asset, Body, Content, Listing, Manuscript, PageId, Sources};

/// The ignored files of a site, as they go from held back to named.
pub struct Held<'a> {
    /// By path in lower case. Every extension of Markdown is `.md` here.
    waiting: BTreeMap<String, Vec<File<'a>>>,
    /// Those whose own links have yet to be followed.
    named: Vec<File<'a>>,
    settings: &'a Settings,
    dialect: &'a Dialect,
    input: &'a Input,
}

#[derive(Clone, Copy)]
enum File<'a> {
    Text(&'a Found),
    Asset(&'a Asset),
}

impl<'a> File<'a> {
    fn path(self) -> &'a str {
        match self {
            Self::Text(found) => &found.path,
            Self::Asset(asset) => &asset.path,
        }
    }
}

impl<'a> Held<'a> {
    pub fn new(
        listing: &'a Listing,
        settings: &'a Settings,
        dialect: &'a Dialect,
        input: &'a Input,
    ) -> Self {
        let texts = listing.held_texts.iter().map(File::Text);
        let mut waiting = BTreeMap::<_, Vec<_>>::new();
        for file in texts.chain(listing.held_assets.iter().map(File::Asset)) {
            let path = file.path().to_lowercase();
            let key = if url::is_markdown(&path) { as_markdown(&path) } else { path };
            waiting.entry(key).or_default().push(file);
        }
        Self { waiting, named: Vec::new(), settings, dialect, input }
    }

    /// What `sources` link to, what that links to, and so on.
    pub fn release(
        &mut self,
        sources: &Sources,
        arranged: &[&Manuscript],
        mut read: impl FnMut(&Found) -> Option<Manuscript>,
    ) -> (Vec<Manuscript>, Vec<Asset>) {
        let (mut manuscripts, mut assets) = (Vec::new(), Vec::new());
        if !self.waiting.is_empty() {
            self.follow_sources(sources, arranged);
        }
        while let Some(file) = self.named.pop() {
            match file {
                File::Text(found) => {
                    let Some(manuscript) = read(found) else { continue };
                    if Marker::of(&manuscript).is_none() {
                        self.follow_page(&manuscript.body, &[&manuscript.path]);
                    }
                    manuscripts.push(manuscript);
                }
                File::Asset(asset) => {
                    self.follow_asset(asset);
                    assets.push(asset.clone());
                }
            }
        }
        manuscripts.sort_by(|a, b| a.path.cmp(&b.path));
        assets.sort_by(|a, b| a.path.cmp(&b.path));
        (manuscripts, assets)
    }

    /// One note for all the Markdown that stays out.
    pub fn note(&self, folder: &Path) -> Option<Diagnostic> {
        let texts = self.waiting.values().flatten().filter(|file| matches!(file, File::Text(_)));
        let paths = texts.map(|file| file.path()).filter(|path| url::is_markdown(path));
        let mut paths = paths.peekable();
        paths.peek()?;
        let message = format!("left out what git ignores and no page links to: {}", some_of(paths));
        let hint = "to publish such a page, list it in `include`; to silence this, in `exclude`";
        Some(Diagnostic::note(message).in_file(folder).hint(hint))
    }

    fn follow_sources(&mut self, sources: &Sources, manuscripts: &[&Manuscript]) {
        let suspects = manuscripts.iter().filter(|manuscript| manuscript.gist.may_name_ignored);
        let suspects: HashSet<_> = suspects.map(|manuscript| &manuscript.path).collect();
        let places = self.waiting.values().flatten().flat_map(|file| folders(file.path()));
        let places: HashSet<_> = places.collect();
        let given = self.pages_given_a_name(sources);
        for (id, page) in sources.pages.iter().enumerate() {
            // From such an address, a link need not name the folder that holds the file.
            let moved_in = || {
                folders(&page.route.file)
                    .any(|folder| places.contains(folder) && !page.path.starts_with(folder))
            };
            if suspects.contains(&page.path) || given.contains(&id) || moved_in() {
                self.follow_page(&page.body, &[&page.path, &page.route.file]);
                self.follow_expanded(sources, id);
            }
        }
        sources.assets.iter().for_each(|asset| self.follow_asset(asset));
        let Settings { head, footer, logo, favicon, css, js, .. } = self.settings;
        for html in [head, footer].into_iter().flatten().chain([&sources.head, &sources.footer]) {
            self.follow_urls(html, "");
        }
        for path in [logo, favicon].into_iter().flatten().chain(css).chain(js) {
            self.follow(path, &[""]);
        }
    }

    /// The pages whose templates or variables hold the name of a file that is held back.
    fn pages_given_a_name(&self, sources: &Sources) -> HashSet<PageId> {
        let files = self.waiting.values().flatten();
        let names: HashSet<_> =
            files.filter_map(|file| words(url::file_name(file.path())).last()).collect();
        let has_name = |text: &str| words(text).any(|word| names.contains(word));
        sources.expander.pages_given(&has_name, self.input).into_iter().collect()
    }

    /// Follows the links that includes, Liquid and layouts put into a page.
    fn follow_expanded(&mut self, sources: &Sources, id: PageId) {
        let page = &sources.pages[id];
        let probe = || sources.expander.probe(id, page, self.input);
        let Some(Some(text)) = (!self.waiting.is_empty()).then(probe) else { return };
        for link in document::links_in(&text, self.dialect) {
            let file = text.file_at(link.offset).unwrap_or(&page.file);
            let written_in = url::between(&sources.folder, &real_path(file));
            self.follow(&link.url, &[&page.path, &page.route.file, &written_in]);
        }
    }

    fn follow_page(&mut self, body: &Body, places: &[&str]) {
        // A page that cannot be read is reported when it is parsed.
        let Some(Ok(text)) = (!self.waiting.is_empty()).then(|| body.quote(self.input)) else {
            return;
        };
        for link in &document::from_markdown(&with_plain_urls(text.as_str()), self.dialect).0.links
        {
            self.follow(&link.url, places);
        }
    }

    fn follow_asset(&mut self, asset: &Asset) {
        if self.waiting.is_empty() || !url::has_extension(&asset.path, &["html", "htm", "css"]) {
            return;
        }
        match &asset.content {
            Content::Text(text) | Content::Sass(text) => self.follow_urls(text, &asset.path),
            _ => self.follow_urls(&self.input.text(&asset.file).unwrap_or_default(), &asset.path),
        }
    }

    /// Follows the URLs in HTML or CSS.
    fn follow_urls(&mut self, text: &str, place: &str) {
        let is_css = url::has_extension(place, &["css"]);
        for range in if is_css { urls::in_css(text) } else { urls::in_html(text) } {
            self.follow(&text[range], &[place]);
        }
    }

    /// Names what `link` leads to, when it is read as if it stood at each of `places`.
    fn follow(&mut self, link: &str, places: &[&str]) {
        let path = url::composed(&url::decode(url::split(link).path)).into_owned();
        if path.is_empty() || url::is_external(link) {
            return;
        }
        let under_base =
            path.strip_prefix(&self.settings.baseurl).filter(|rest| rest.starts_with('/'));
        for place in places {
            let Some(path) = url::join(url::folder(place), under_base.unwrap_or(&path)) else {
                continue;
            };
            let path = path.trim_end_matches('/').to_lowercase();
            let keys = if url::is_markdown(&path) || url::has_extension(&path, &["html"]) {
                vec![as_markdown(&path), path]
            } else {
                let endings = ["", ".md", "/index.md", "/index.html", "/readme.md"];
                endings.map(|end| format!("{path}{end}").trim_start_matches('/').into()).into()
            };
            if let Some(files) = keys.iter().find_map(|key| self.waiting.remove(key)) {
                return self.named.extend(files);
            }
        }
    }
}

/// Words of which a page must hold one to link to a file that is held back. They spare most pages a
/// second parse.
#[derive(Debug, Default)]
pub struct Clues {
    words: Vec<memmem::Finder<'static>>,
    pub key: Digest,
}

impl Clues {
    pub fn new(listing: &Listing) -> Self {
        let texts = listing.held_texts.iter().map(|found| &found.path);
        let held = texts.chain(listing.held_assets.iter().map(|asset| &asset.path));
        let inhabited = LazyCell::new(|| -> HashSet<_> {
            listing.texts.iter().flat_map(|found| folders(&found.path)).collect()
        });
        let words: BTreeSet<_> = held.filter_map(|path| clue(path, &inhabited)).collect();
        let key = Digest::of(&words);
        Self {
            words: words.iter().map(|word| memmem::Finder::new(word).into_owned()).collect(),
            key,
        }
    }

    /// Whether `text` has one, or includes Markdown that might.
    pub fn are_in(&self, text: &str) -> bool {
        let includes_markdown = || {
            let mut directives = text.split("#include").skip(1);
            directives.any(|rest| rest.split('}').next().is_some_and(|path| path.contains(".md")))
        };
        self.words.iter().any(|word| word.find(text.as_bytes()).is_some())
            || !self.words.is_empty() && includes_markdown()
    }
}

/// A word that every link to `path` has, from a page in one of the `inhabited` folders.
fn clue<'a>(path: &'a str, inhabited: &HashSet<&str>) -> Option<&'a str> {
    let whole = if url::is_markdown(path) { url::split_extension(path).0 } else { path };
    // A link has to name the first folder that holds no page.
    let part = folders(path).find(|folder| !inhabited.contains(folder)).unwrap_or(whole);
    url::file_name(part).split(may_be_encoded).max_by_key(|word| word.len())
}

fn may_be_encoded(c: char) -> bool {
    !c.is_ascii_alphanumeric() && c != '.' && c != '-'
}

/// The parts of `text` that could end the name of a file.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(may_be_encoded).filter(|word| word.contains('.'))
}

fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..slash])
}

fn as_markdown(path: &str) -> String {
    format!("{}.md", url::split_extension(path).0)
}

/// `text`, with Liquid's usual ways to spell a URL replaced by paths from the site's root.
fn with_plain_urls(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('{') {
        plain.push_str(before);
        let tag = after.split_inclusive('}').next().unwrap_or_default();
        let words: Vec<_> =
            tag.split([' ', '|', '{', '}', '%']).filter(|word| !word.is_empty()).take(4).collect();
        let path = match words[..] {
            _ if !tag.starts_with(['{', '%']) => None,
            ["site.baseurl" | "site.url"] => Some(""),
            ["link", path] | [path, "relative_url" | "absolute_url"] => Some(path),
            _ => None,
        };
        rest = match path.map(|path| path.trim_matches(['"', '\'']).trim_start_matches('/')) {
            Some(path) => {
                plain.extend([if path.is_empty() { "" } else { "/" }, path]);
                after[tag.len()..].trim_start_matches('}')
            }
            None => {
                plain.extend(["{", tag]);
                &after[tag.len()..]
            }
        };
    }
    plain + rest
}
