//! Turns a book into `book.html`, its stylesheet and its images.
//!
//! Each page's HTML has its holes filled once more, and is a part of the file with a key of its
//! own, so an edit writes only that part anew. No id is repeated, and nothing in the tree is loaded
//! from outside it, unless an author asked for another host.

use std::fmt::Write;

use minijinja::value::Serde;
use minijinja::{Value, context};

use super::index::Group;
use super::piece::{self, Divider, Piece, Placed, Rank, Role, Shown, Title};
use super::{Book, Place, ROOT, ids};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::base::escape;
use crate::base::url::{self, Route};
use crate::disk::input::Input;
use crate::disk::output::{Output, Tree};
use crate::document::{self, Document, Facts, Hole, Link};
use crate::read::Content;
use crate::site::{Edition, Target};
use crate::write::web::{self, Renderer, Stylesheet};

const TEMPLATE: &str = "book/book.html";
const FILE: &str = "book.html";
const STYLESHEET: &str = "book.css";

/// What follows the body in the embedded template.
const END: &str = "</main>\n</body>\n</html>";

/// Asks a tool that makes bookmarks of headings to fold this one.
const CLOSED: &str = " data-pdf-bookmark-closed";

impl Book {
    /// Writes all of the book's tree but the PDF.
    pub fn write_html(
        &self,
        renderer: &Renderer,
        input: &Input,
        output: &Output,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<()> {
        self.write_text(renderer, output)?;

        let css = [
            &*renderer.theme().css(Stylesheet::BOOK, input, faults),
            &renderer.component_styles(),
            &renderer.utility_css(),
            renderer.site_styles(),
        ];
        output.write(Tree::Book, STYLESHEET, css.concat())?;
        // What is wrong with an image is reported with the site.
        for image in self.shown_images() {
            if matches!(image.content, Content::Copy) && input.stamp(&image.file).is_ok() {
                output.copy(Tree::Book, &image.path, &image.file, input)?;
            } else if let Ok(bytes) = web::asset_bytes(&self.site, image, input, &output.cache) {
                output.write(Tree::Book, &image.path, bytes)?;
            }
        }
        Ok(())
    }

    fn write_text(&self, renderer: &Renderer, output: &Output) -> Result<()> {
        let keys = || self.pieces.iter().map(|piece| self.key(piece));
        let outline = Digest::of(&(renderer.key(), &self.commit, &self.language.tag, &self.pieces));
        let render = |body: String| renderer.render_for_book(TEMPLATE, self.view(body));
        if renderer.theme().is_own(TEMPLATE) {
            // A site's own template may do anything with the body, so it gets all of it.
            return output.write_keyed(Tree::Book, FILE, outline.and(keys().collect()), || {
                let mut body = String::new();
                self.pieces.iter().for_each(|piece| self.push_piece(&mut body, piece));
                render(body)
            });
        }
        let keys: Vec<_> = [outline].into_iter().chain(keys()).chain([Digest::of(END)]).collect();
        output.write_parts(Tree::Book, FILE, &keys, |part, html| {
            // The first part is the template up to its body, and the last is the rest of it.
            match part.checked_sub(1).map(|index| self.pieces.get(index)) {
                None => {
                    *html = render(String::new())?;
                    html.truncate(html.rfind(END).unwrap_or(html.len()));
                }
                Some(Some(piece)) => self.push_piece(html, piece),
                Some(None) => html.push_str(END),
            }
            Ok(())
        })
    }

    /// What the template sees, besides what every template does.
    fn view(&self, body: String) -> Value {
        let line = |line: piece::Line| {
            let Piece { id, title, number, .. } = line.piece;
            let (number, is_part) = (number.as_deref(), line.rank == Rank::Part);
            context! { id, title, number, depth => line.depth, is_part }
        };
        let words = &self.language.words;
        let version = self.site.settings.version.as_ref();
        let commit = self.commit.as_ref().map(|it| format!("{} ({})", it.hash, it.date));
        context! {
            right_to_left => self.language.is_right_to_left,
            commit => Serde(&self.commit),
            stylesheet => STYLESHEET,
            language => &self.language.tag,
            digits => Serde(&self.language.digits),
            words => context! {
                contents => words.get("contents"),
                version => version.map(|name| words.with("book_version", name)),
                commit => commit.map(|commit| words.with("commit", &commit)),
            },
            contents => piece::contents(&self.pieces).map(line).collect::<Value>(),
            body => Value::from_safe_string(body),
        }
    }

    /// Covers what [`push_piece`](Self::push_piece) writes.
    fn key(&self, piece: &Piece) -> Digest {
        let site = &self.site;
        let link = |target: &Target| match self.place(target) {
            Some(Place { piece, id }) => Digest::of(&(&self.pieces[piece].id, id)),
            None => Digest(self.image(target).is_some().into()),
        };
        let content = match &piece.shown {
            Shown::Page(Placed { page, .. }) => {
                let places = site.targets(*page).iter().map(link).collect();
                let route = site.routes.digest(&Target::page(*page));
                site.parsed[*page].key.and(site.links[*page].key).and(places).and(route)
            }
            // Nothing has a key for their links, and they are few and short enough to write each time.
            Shown::Divider(_) | Shown::Index(_) => {
                let mut html = String::new();
                self.push_piece(&mut html, piece);
                Digest::of(&html)
            }
        };
        self.settings_key.and(Digest::of(piece)).and(content)
    }

    fn push_piece(&self, html: &mut String, piece: &Piece) {
        match &piece.shown {
            Shown::Divider(divider) => self.push_divider(html, piece, divider),
            Shown::Page(placed) => self.push_page(html, piece, placed),
            Shown::Index(groups) => self.push_index(html, piece, groups),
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

        let (facts, document) = (self.site.facts(placed.page), self.site.document(placed.page));
        let (from, targets) =
            (&self.site.pages()[placed.page].route, self.site.targets(placed.page));
        let fill = |hole, html: &mut String| match hole {
            Hole::Link(index) => self.push_link(html, from, &facts.links[index], &targets[index]),
            hole => fill(hole, html, &piece.id, placed.shift),
        };
        let mut start = 0;
        if let Some(removed) = placed.removed.and_then(|index| facts.headings.get(index)) {
            document.body.fill(0..removed.element.start, html, fill);
            let mut heading = String::new();
            document.body.fill(removed.element.clone(), &mut heading, fill);
            push_ids_of(html, &heading, piece, facts);
            start = removed.element.end;
        } else if let Some(title) = facts.title().filter(|_| placed.title == Title::Own) {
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
            let label = escape::html(&self.language.words.with("part", numeral));
            _ = write!(html, "<p class=\"tf-part-number\">{label}</p>");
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
            let (Facts { links, .. }, Document { body, .. }) =
                document::from_markdown(markdown, &self.dialect);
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

    /// A browser knows no page numbers, so each term leads to the titles of its places.
    fn push_index(&self, html: &mut String, piece: &Piece, groups: &[Group]) {
        _ = write!(html, "<article class=\"tf-index tf-chapter\" id=\"{}\">", piece.id);
        _ = write!(html, "<h1>{}</h1><div>", escape::html(&piece.title));
        for Group { letter, terms } in groups {
            let letter = escape::html(letter.as_deref().unwrap_or_default());
            _ = write!(html, "<p>{letter}</p><dl>");
            for term in terms {
                _ = write!(html, "<dt>{}</dt>", escape::html(&term.name));
                for found in &term.uses {
                    html.push_str("<dd><a href=\"");
                    self.push_place(html, found.place());
                    let number = number(&self.pieces[found.piece]);
                    _ = write!(html, "\">{number}{}</a></dd>", escape::html(&found.title));
                }
            }
            html.push_str("</dl>");
        }
        html.push_str("</div></article>\n");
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
        match place {
            Some(place) => self.push_place(html, place),
            None => self.site.linker(Edition::Book, from).push_html(html, target),
        }
    }

    fn push_place(&self, html: &mut String, Place { piece, id }: Place) {
        html.extend(["#", &url::encode_fragment(&self.pieces[piece].id)]);
        if let Some(id) = id {
            html.extend(["-", &url::encode_fragment(id)]);
        }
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
        // Of the `<details>` that share a name, only one can be open. This ends the attribute early.
        Hole::Accordion => html.push_str("\" data-name=\""),
        Hole::Link(_) | Hole::Permalink(_) => {}
    }
}

/// What goes before a piece's title.
fn number(piece: &Piece) -> String {
    let span = |number| format!("<span class=\"tf-number\">{}</span> ", escape::html(number));
    piece.number.as_deref().map(span).unwrap_or_default()
}

/// Keeps the ids of a heading that is left out, since links may lead to them.
fn push_ids_of(html: &mut String, heading: &str, piece: &Piece, facts: &Facts) {
    for id in &facts.ids {
        let quoted = format!("\"{}-{}\"", piece.id, escape::html(id));
        if heading.contains(&quoted) {
            _ = write!(html, "<span id={quoted}></span>");
        }
    }
}
