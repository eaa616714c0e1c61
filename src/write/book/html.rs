//! Turns a book into `book.html`, its stylesheet and its images.
//!
//! Each page's finished HTML has its holes filled once more. No id is repeated, and nothing in
//! the tree is loaded from outside it, unless an author asked for another host.

use std::fmt::Write;

use serde::Serialize;

use super::piece::{self, Divider, Matter, Piece, Placed, Rank, Role, Title};
use super::{Book, Place, ROOT, ids};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::escape;
use crate::base::url::{self, Route};
use crate::disk::input::Input;
use crate::disk::output::{Output, Tree};
use crate::document::{self, Document, Hole, Link};
use crate::project::Commit;
use crate::project::settings::Settings;
use crate::read::Content;
use crate::site::{self, Edition, Target};
use crate::write::web::{self, Theme};

const TEMPLATE: &str = "book/book.html";
const FILE: &str = "book.html";
const STYLESHEET: &str = "book.css";

/// Stands for the body in the template, which then need not copy it. Escaping never gives this.
const BODY: &str = "<!--\0-->";

/// Asks a tool that makes bookmarks of headings to fold this one.
const CLOSED: &str = " data-pdf-bookmark-closed";

/// What the template sees.
#[derive(Serialize)]
struct View<'a> {
    site: &'a Settings,
    right_to_left: bool,
    commit: Option<&'a Commit>,
    stylesheet: &'static str,
    contents: Vec<Entry<'a>>,
    body: &'static str,
}

/// A line of the contents.
#[derive(Serialize)]
struct Entry<'a> {
    id: &'a str,
    title: &'a str,
    number: Option<&'a str>,
    depth: usize,
    is_part: bool,
}

impl Book {
    /// Writes all of the book's tree but the PDF.
    pub fn write_html(
        &self,
        theme: &Theme,
        input: &Input,
        output: &Output,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<()> {
        let settings = &*self.site.settings;
        let shell =
            match web::template(theme, TEMPLATE, minijinja::value::Serde(self.view()).into()) {
                Ok(shell) => shell,
                Err(fault) => {
                    faults.push(fault);
                    return Ok(());
                }
            };
        let (before, after) = shell.split_once(BODY).unwrap_or((&shell, ""));
        let pages = self.pieces.iter().filter_map(Piece::placed);
        let length: usize = pages.map(|placed| self.site.document(placed.page).body.len()).sum();
        let mut html = String::with_capacity(shell.len() + length + length / 4);
        html.push_str(before);
        for piece in &self.pieces {
            match &piece.matter {
                Matter::Divider(divider) => self.push_divider(&mut html, piece, divider),
                Matter::Page(placed) => self.push_page(&mut html, piece, placed),
            }
        }
        html.push_str(after);

        // What is wrong with the site's own styles and images is reported with the site.
        let reported = &mut Vec::new();
        let css = [
            theme.sass("book/book.scss", input, &output.cache, faults),
            web::utility_css(&html),
            web::site_styles(theme, settings, input, reported),
        ];
        output.write(Tree::Book, STYLESHEET, css.concat())?;
        output.write(Tree::Book, FILE, html)?;
        for image in self.shown_images() {
            if matches!(image.content, Content::Copy) && input.stamp(&image.file).is_ok() {
                output.copy(Tree::Book, &image.path, &image.file, input)?;
            } else if let Ok(bytes) = web::asset_bytes(&self.site, image, input, &output.cache) {
                output.write(Tree::Book, &image.path, bytes)?;
            }
        }
        Ok(())
    }

    fn view(&self) -> View<'_> {
        let site = &*self.site.settings;
        let contents = piece::contents(&self.pieces).map(|line| Entry {
            id: &line.piece.id,
            title: &line.piece.title,
            number: line.piece.number.as_deref(),
            depth: line.depth,
            is_part: line.rank == Rank::Part,
        });
        View {
            site,
            right_to_left: site.is_right_to_left(),
            commit: self.commit.as_ref(),
            stylesheet: STYLESHEET,
            contents: contents.collect(),
            body: BODY,
        }
    }

    fn push_page(&self, html: &mut String, piece: &Piece, placed: &Placed) {
        let role = match placed.role {
            Role::Body => "page",
            Role::FrontMatter => "front-matter",
            Role::Foreword => "part-foreword",
        };
        let (rank, closed) = (piece.rank.name(), if piece.closed { CLOSED } else { "" });
        let on_article = if placed.title == Title::Added { "" } else { closed };
        _ = write!(html, "<article class=\"{role} tf-{rank}\" id=\"{}\"", piece.id);
        _ = write!(
            html,
            " data-running-head=\"{}\"{on_article}>",
            escape::html(&placed.running_head)
        );
        if placed.title == Title::Added {
            let level = piece.level.min(6);
            _ = write!(html, "<h{level}{closed}>{}", number(piece));
            escape::push_html(html, &piece.title);
            _ = writeln!(html, "</h{level}>");
        }

        let document = self.site.document(placed.page);
        let (from, targets) =
            (&self.site.pages()[placed.page].route, self.site.targets(placed.page));
        let fill = |hole, html: &mut String| match hole {
            Hole::Link(index) => {
                self.push_link(html, from, &document.links[index], &targets[index])
            }
            hole => fill(hole, html, &piece.id, placed.shift),
        };
        let mut start = 0;
        if let Some(removed) = placed.removed.and_then(|index| document.headings.get(index)) {
            document.body.fill(0..removed.element.start, html, fill);
            let mut heading = String::new();
            document.body.fill(removed.element.clone(), &mut heading, fill);
            push_ids_of(html, &heading, piece, document);
            start = removed.element.end;
        } else if let Some(title) = document.title().filter(|_| placed.title == Title::Own) {
            document.body.fill(0..title.element.start, html, fill);
            let tag = html.len();
            document.body.fill(title.element.clone(), html, fill);
            // In an attribute, `>` is always escaped.
            if let Some(end) = html[tag..].find('>') {
                html.insert_str(tag + end + 1, &number(piece));
            }
            start = title.element.end;
        }
        document.body.fill(start..document.body.len(), html, fill);
        html.push_str("</article>\n");
    }

    fn push_divider(&self, html: &mut String, piece: &Piece, divider: &Divider) {
        let (id, rank) = (&piece.id, piece.rank.name());
        let kind = if piece.rank == Rank::Part { "part" } else { "chapter" };
        let alone = if piece.stands_alone() { " tf-alone" } else { "" };
        _ = write!(html, "<article class=\"{kind}-divider tf-{rank}{alone}\" id=\"{id}\">");
        let mut number = number(piece);
        if let (Rank::Part, Some(numeral)) = (piece.rank, &piece.number) {
            _ = write!(html, "<p class=\"tf-part-number\">Part {numeral}</p>");
            number.clear();
        }
        let tag = if piece.listed { format!("h{}", piece.level.min(6)) } else { "p".into() };
        let (id, closed) = (ids::heading(piece), if piece.closed { CLOSED } else { "" });
        _ = write!(html, "<{tag} class=\"tf-divider-title\" id=\"{id}\"{closed}>");
        _ = write!(html, "{number}{}</{tag}>", divider.title);

        for (part, markdown) in [("subtitle", &divider.subtitle), ("intro", &divider.intro)] {
            if markdown.is_empty() {
                continue;
            }
            let Document { body, links, .. } = document::from_markdown(markdown, &self.dialect);
            _ = write!(html, "<div class=\"tf-{part}\">");
            let prefix = format!("{id}-{part}");
            body.fill(0..body.len(), html, |hole, html| match hole {
                Hole::Link(index) => match (&links[index], links[index].url.strip_prefix('#')) {
                    (_, Some(id)) => _ = write!(html, "#{prefix}-{}", escape::html(id)),
                    (link, _) => self.push_link(html, &ROOT, link, &self.site.target(&link.url)),
                },
                hole => fill(hole, html, &prefix, 2),
            });
            html.push_str("</div>");
        }
        html.push_str("</article>\n");
    }

    fn push_link(&self, html: &mut String, from: &Route, link: &Link, target: &Target) {
        if link.embedded
            && let (Some(image), Target::File { suffix, .. }) = (self.image(target), target)
        {
            html.push_str(&url::encode(&image.path));
            // An SVG may have several views.
            return escape::push_html(html, suffix);
        }
        // A frame needs a page of its own, but `<use href="#..">` needs the element.
        let place = self.place(target).filter(|_| !link.embedded || link.url.starts_with('#'));
        let Some(Place { piece, id }) = place else { return self.push_outward(html, from, target) };
        html.extend(["#", &url::encode_fragment(&self.pieces[piece].id)]);
        if let Some(id) = id {
            html.extend(["-", &url::encode_fragment(id)]);
        }
    }

    /// Leads to the website or, if its address is not known, to one of the trees beside this one.
    fn push_outward(&self, html: &mut String, from: &Route, target: &Target) {
        let (site, settings) = (&self.site, &self.site.settings);
        let file = match target {
            Target::Page { page, .. } if settings.url.is_empty() => &site.pages()[*page].route.file,
            Target::File { path, .. } if settings.url.is_empty() => path,
            _ => return site.linker(Edition::Absolute, from).push_html(html, target),
        };
        let (tree, edition) = match settings.offline && site::is_offline(settings, file) {
            true => (Tree::Offline, Edition::Offline),
            false => (Tree::Online, Edition::Online),
        };
        html.extend(["../", tree.folder(), "/"]);
        site.linker(edition, &ROOT).push_html(html, target);
    }
}

/// Fills any hole but a link, in content whose ids get `prefix` and whose headings get `shift`.
fn fill(hole: Hole, html: &mut String, prefix: &str, shift: i8) {
    match hole {
        Hole::Id => html.extend([prefix, "-"]),
        Hole::Level(level) => {
            html.push(char::from(b'0' + level.saturating_add_signed(shift).clamp(1, 6)))
        }
        Hole::Details => html.push_str(" open"),
        Hole::Link(_) | Hole::Permalink(_) => {}
    }
}

/// What goes before a piece's title.
fn number(piece: &Piece) -> String {
    let span = |number| format!("<span class=\"tf-number\">{}</span> ", escape::html(number));
    piece.number.as_deref().map(span).unwrap_or_default()
}

/// Keeps the ids of a heading that is left out, since links may lead to them.
fn push_ids_of(html: &mut String, heading: &str, piece: &Piece, document: &Document) {
    for id in &document.ids {
        let quoted = format!("\"{}-{}\"", piece.id, escape::html(id));
        if heading.contains(&quoted) {
            _ = write!(html, "<span id={quoted}></span>");
        }
    }
}
