//! Lays a plan's entries out as pieces, and reports the pages that it forgets.
//!
//! A landing page or a foreword stands where it is named. Any other page stands at the first
//! entry that selects it.

use super::select::Catalogue;
use super::{Entry, FILE, Plan, Selector};
use crate::base::diagnostic::Diagnostic;
use crate::base::escape;
use crate::document::markdown;
use crate::read::PageId;
use crate::site::Site;
use crate::write::book::piece::{Divider, Piece, Rank, Role, Title, is_error_page};

pub fn pieces(plan: &Plan, site: &Site, faults: &mut Vec<Diagnostic>) -> Vec<Piece> {
    let (catalogue, claims) = (Catalogue::new(site), vec![Claim::None; site.pages().len()]);
    let mut layout = Layout { site, catalogue, claims, pieces: Vec::new(), faults };
    for entry in plan.parts.iter().flat_map(|part| part.chapters.iter().chain([part])) {
        for selector in [&entry.foreword_page, &entry.landing_page].into_iter().flatten() {
            if let Some(page) = layout.catalogue.find(selector, layout.faults) {
                layout.claims[page] = Claim::Named;
            }
        }
    }
    for entry in &plan.front_matter {
        layout.front_matter(entry);
    }
    for part in &plan.parts {
        layout.part(part);
    }
    layout.check_coverage(&plan.left_out);
    layout.pieces
}

#[derive(Clone, Copy, PartialEq)]
enum Claim {
    None,
    /// It is waiting for the entry that names it.
    Named,
    Placed,
}

struct Layout<'a> {
    site: &'a Site,
    catalogue: Catalogue<'a>,
    /// By page.
    claims: Vec<Claim>,
    pieces: Vec<Piece>,
    faults: &'a mut Vec<Diagnostic>,
}

impl Layout<'_> {
    fn front_matter(&mut self, entry: &Entry) {
        for page in self.selection(entry) {
            let mut piece = self.page(page, Rank::Chapter, entry.shift());
            if let Some(title) = &entry.title
                && self.catalogue.permalink(page) == "/"
            {
                piece.id = format!("ch-{}", title.to_lowercase());
            }
            (piece.listed, piece.closed) = (!entry.no_outline_entry, entry.outline_closed);
            self.pieces.push(piece.placing(|placed| placed.role = Role::FrontMatter));
        }
    }

    fn part(&mut self, part: &Entry) {
        let landing = self.named(part.landing_page.as_ref());
        let (title, markup) = self.title(part, landing);
        let divider =
            Divider { title: markup, subtitle: part.subtitle.clone(), intro: part.intro.clone() };
        let piece = Piece::divider(String::new(), title, Rank::Part, 1, divider);
        let divider = self.divider(part, piece, landing);

        if let Some(page) = self.named(part.foreword_page.as_ref()) {
            self.pieces.push(self.page(page, Rank::Chapter, part.shift()).placing(|placed| {
                placed.role = Role::Foreword;
                placed.running_head.clear();
            }));
        }
        if let Some(page) = landing {
            self.landing(part, divider, self.page(page, Rank::Chapter, part.shift()));
        }
        if part.chapters.is_empty() {
            return self.body(part, None, Rank::Chapter, part.shift());
        }
        if let Some(selector) = part.selectors.first() {
            let fault = Diagnostic::warning("a part with `chapters` selects no pages of its own");
            self.faults.push(fault.at(selector.origin.clone()).hint("move this into a chapter"));
        }
        for chapter in &part.chapters {
            self.chapter(chapter, part.shift() + chapter.shift());
        }
    }

    fn chapter(&mut self, chapter: &Entry, shift: u8) {
        let landing = self.named(chapter.landing_page.as_ref());
        let (title, markup) = self.title(chapter, landing);
        let seed = landing.map_or(title.to_lowercase(), |page| {
            self.catalogue.permalink(page).trim_end_matches(".html").into()
        });
        // A chapter's subtitle is HTML. On one line, it passes through Markdown unchanged.
        let subtitle = match chapter.subtitle.trim() {
            "" => String::new(),
            html => format!("<p>{}</p>", html.replace('\n', " ")),
        };
        let divider = Divider { title: markup, subtitle, intro: String::new() };
        let piece = Piece::divider(format!("chd-{seed}"), title, Rank::Chapter, 2, divider);
        let divider = self.divider(chapter, piece, landing);

        // Under a divider that has no heading, each page is a chapter.
        let is_unlisted = !self.pieces[divider].listed;
        let opening = if is_unlisted { Rank::Chapter } else { Rank::Section };
        if let Some(page) = landing {
            self.landing(chapter, divider, self.page(page, opening, shift));
        }
        let is_target = chapter.landing_is_target && landing.is_some();
        self.body(chapter, landing, if is_target { Rank::Section } else { opening }, shift);
        if is_unlisted && let Some(first) = self.pieces.get_mut(divider + 1) {
            first.closed = chapter.outline_closed;
        }
    }

    /// Adds a divider, and says where it is.
    fn divider(&mut self, entry: &Entry, piece: Piece, landing: Option<PageId>) -> usize {
        let is_unlisted = entry.no_outline_entry || entry.landing_is_target && landing.is_some();
        let closed = entry.outline_closed && !is_unlisted;
        self.pieces.push(Piece { listed: !is_unlisted, closed, ..piece });
        self.pieces.len() - 1
    }

    fn landing(&mut self, entry: &Entry, divider: usize, mut piece: Piece) {
        if entry.no_outline_entry && !entry.landing_is_target {
            return self.pieces.push(piece);
        }
        let (site, divider) = (self.site, &self.pieces[divider]);
        piece.title.clone_from(&divider.title);
        piece.level = divider.level;
        piece.listed = entry.landing_is_target;
        piece.closed = entry.landing_is_target && entry.outline_closed;
        self.pieces.push(piece.placing(|placed| {
            let headings = &site.facts(placed.page).headings;
            placed.removed = headings.iter().position(|heading| heading.level == 1);
            placed.title = if entry.landing_is_target { Title::Added } else { Title::Absent };
        }));
    }

    /// Adds the pages that an entry selects. Those under an index go one level lower than it.
    fn body(&mut self, entry: &Entry, landing: Option<PageId>, rank: Rank, shift: u8) {
        let mut index = landing.filter(|&page| self.catalogue.is_index(page));
        for page in self.selection(entry) {
            let permalink = self.catalogue.permalink(page);
            let is_under = |&index: &PageId| permalink.starts_with(self.catalogue.permalink(index));
            index = if self.catalogue.is_index(page) { Some(page) } else { index.filter(is_under) };
            self.pieces.push(match index.filter(|&index| index != page) {
                Some(index) => {
                    let head = [self.site.title(index), self.site.title(page)].join(" - ");
                    self.page(page, rank.lower(), shift + 1)
                        .placing(|placed| placed.running_head = head)
                }
                None => self.page(page, rank, shift),
            });
        }
    }

    /// A page whose headings all go down by `shift`.
    fn page(&self, page: PageId, rank: Rank, shift: u8) -> Piece {
        Piece::page(self.site, page, rank, 1 + shift).placing(|placed| placed.shift = shift as i8)
    }

    /// An entry's title as text and as HTML. Without one it takes that of its landing page.
    fn title(&self, entry: &Entry, landing: Option<PageId>) -> (String, String) {
        let inherited = || landing.map(|page| escape::html(self.site.title(page)));
        let html = entry.title.clone().or_else(inherited).unwrap_or_default();
        (markdown::parse_html(&html).root.text().trim().into(), html)
    }

    /// Takes the page that a key names. One that does not exist has been reported.
    fn named(&mut self, selector: Option<&Selector>) -> Option<PageId> {
        let Selector { text, origin, .. } = selector?;
        let page = self.catalogue.page(selector?)?;
        if std::mem::replace(&mut self.claims[page], Claim::Placed) == Claim::Placed {
            let fault = Diagnostic::warning(format!("`{text}` is in the book already"));
            self.faults.push(fault.at(origin.clone()).hint("name each page once"));
            return None;
        }
        Some(page)
    }

    /// Takes the pages that an entry selects and no other has, in order.
    fn selection(&mut self, entry: &Entry) -> Vec<PageId> {
        let mut pages = self.catalogue.select(entry, self.faults);
        // Selectors that match nothing have a warning of their own.
        let is_reported = pages.is_empty() && !entry.selectors.is_empty();
        pages.retain(|&page| self.claims[page] == Claim::None);
        let names_a_page = entry.landing_page.is_some() || entry.foreword_page.is_some();
        if pages.is_empty() && !is_reported && !names_a_page {
            let fault = Diagnostic::warning("this entry adds no page to the book");
            let hint = "give it a `page` or a `nav_page` that no earlier entry selects";
            self.faults.push(fault.at(entry.origin.clone()).hint(hint));
        }
        for &page in &pages {
            self.claims[page] = Claim::Placed;
        }
        self.catalogue.sort(&mut pages);
        pages.retain(|&page| !self.site.facts(page).is_blank);
        pages
    }

    fn check_coverage(&mut self, left_out: &[Entry]) {
        let mut is_left_out = vec![false; self.claims.len()];
        for entry in left_out {
            for page in self.catalogue.select(entry, self.faults) {
                let is_new = !std::mem::replace(&mut is_left_out[page], true);
                if is_new && self.claims[page] != Claim::None {
                    let permalink = self.catalogue.permalink(page);
                    let message = format!("`{permalink}` is both in the book and in `left_out`");
                    let hint = "`left_out` removes nothing, so narrow the entry that selects it";
                    let fault = Diagnostic::warning(message).at(entry.origin.clone());
                    self.faults.push(fault.hint(hint));
                }
            }
        }
        for (id, page) in self.site.pages().iter().enumerate() {
            if self.claims[id] == Claim::None && !is_left_out[id] && !is_error_page(page) {
                let permalink = self.catalogue.permalink(id);
                let message = format!("`{permalink}` is neither in the book nor in `left_out`");
                let hint = format!("add `page: {permalink}` to one of the lists in `{FILE}`");
                self.faults.push(Diagnostic::warning(message).in_file(&page.file).hint(hint));
            }
        }
    }
}

impl Entry {
    /// How far the entry lowers the headings of its pages.
    fn shift(&self) -> u8 {
        u8::from(!self.no_heading_shift)
    }
}
