//! Turns pieces into a script for Typst, with all that the script refers to.
//!
//! This file has the pieces and their headings, and its modules add the other kinds of content.
//! Whatever cannot be shown leaves its text and a notice.

mod breaks;
mod columns;
mod containers;
mod element;
mod formula;
mod grid;
mod links;
mod listing;
mod notes;
mod phrase;
mod picture;
mod prose;
mod raster;
mod svg;
mod table;

use std::sync::Arc;

use foldhash::HashMap;

use self::notes::Notes;
use self::phrase::is_right_to_left;
#[cfg(any(test, fuzzing))]
pub use self::svg::exercise;
use crate::base::diagnostic::Problem;
use crate::document::Link;
use crate::document::markdown;
use crate::document::maths::Formulas;
use crate::document::tree::Element;
use crate::site::Target;
use crate::write::book::Place;
use crate::write::book::pdf::Notice;
use crate::write::book::piece::{Divider, Piece, Placed, Shown, Title};
use crate::write::book::typeset::Typesetter;
use crate::write::book::typeset::numbers::PageNumbers;
use crate::write::book::typeset::script::{Quoted, Script, optional};
use crate::write::book::typeset::tags::Role;
use crate::write::book::typeset::world::Picture;

/// Pieces, ready to be laid out.
pub struct Prepared<'a> {
    pub code: String,
    pub pictures: Vec<Picture>,
    pub references: References<'a>,
    pub notices: Vec<Notice>,
}

/// What the numbers in a script stand for.
#[derive(Default)]
pub struct References<'a> {
    /// By the value of a `metadata` element.
    pub marks: Vec<Mark<'a>>,
    /// By the number in a link to `#number`.
    pub links: Vec<Place<'a>>,
    /// What a screen reader is told, by the number in a [`Role`].
    pub texts: Vec<String>,
    /// The places whose page number the script prints, each with the number that it was given.
    pub printed: Vec<(Place<'a>, Option<usize>)>,
}

/// A place that something may lead to.
#[derive(Clone, Copy)]
pub struct Mark<'a> {
    pub place: Place<'a>,
    /// If it is a heading of its page: how deep it is there, from 1, and its text.
    pub heading: Option<(u8, &'a str)>,
}

/// How much of a page's form to keep.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Full,
    /// Only its words.
    Plain,
}

/// Writes the script for some pieces.
struct Writer<'a> {
    typesetter: &'a Typesetter<'a>,
    script: Script,
    pictures: Vec<Picture>,
    /// How many elements deep the script is.
    depth: usize,
    /// Whether spaces and line endings are kept.
    is_verbatim: bool,
    is_in_heading: bool,
    /// Whether the sheet is on its side.
    is_turned: bool,
    numbers: Arc<PageNumbers<'a>>,
    notes: Notes,
    formulas: Formulas,
    references: References<'a>,
    notices: Vec<Notice>,
    page: PageState<'a>,
}

/// What the writer knows of the piece that it is in.
#[derive(Default)]
struct PageState<'a> {
    piece: usize,
    placed: Option<&'a Placed>,
    /// By id: the position in the document's headings.
    headings: HashMap<&'a str, usize>,
    /// The highest level among the headings under the title.
    top_level: u8,
    /// Whether its code may stand among words that run from right to left.
    has_right_to_left: bool,
    /// The hints that [`Writer::notice_once`] has given.
    hints: Vec<&'static str>,
}

impl<'a> Prepared<'a> {
    pub fn new(
        typesetter: &'a Typesetter<'a>,
        pieces: impl Iterator<Item = usize>,
        numbers: &Arc<PageNumbers<'a>>,
        form: Form,
    ) -> Self {
        let mut writer = Writer {
            typesetter,
            script: Script::new(),
            pictures: Vec::new(),
            depth: 0,
            is_verbatim: false,
            is_in_heading: false,
            is_turned: false,
            numbers: numbers.clone(),
            notes: Notes::default(),
            formulas: Formulas::default(),
            references: References::default(),
            notices: Vec::new(),
            page: PageState::default(),
        };
        for index in pieces {
            writer.piece(index, form);
        }
        let Writer { script, pictures, references, notices, .. } = writer;
        Self { code: script.finish(), pictures, references, notices }
    }
}

impl<'a> Writer<'a> {
    fn piece(&mut self, index: usize, form: Form) {
        let book = self.typesetter.book;
        let piece = &book.pieces[index];
        self.page = PageState { piece: index, placed: piece.placed(), ..PageState::default() };
        self.page.has_right_to_left = book.language.is_right_to_left;
        let start = self.script.position();
        self.push_mark(None, None);
        // The mark must move to a turned sheet whenever the title does.
        self.script.note_heading(start);
        match &piece.shown {
            Shown::Divider(divider) if form == Form::Full => self.divider(piece, divider),
            Shown::Page(placed) if form == Form::Full => self.page(piece, placed),
            Shown::Index(groups) if form == Form::Full => {
                self.opening(|writer| writer.script.text(&piece.title));
                self.index(groups);
            }
            _ => {
                self.opening(|writer| writer.script.text(&piece.title));
                let page = piece.placed().map(|placed| book.site.document(placed.page));
                for line in page.iter().flat_map(|document| document.text.lines()) {
                    self.script.text(line);
                    self.script.paragraph();
                }
            }
        }
        self.script.paragraph();
    }

    fn divider(&mut self, piece: &Piece, divider: &Divider) {
        let title = markdown::parse_html(&divider.title).root;
        let [subtitle, intro] = [&divider.subtitle, &divider.intro]
            .map(|text| markdown::parse(text, &self.typesetter.book.dialect).root);
        if piece.stands_alone() {
            self.script.code(format_args!("divider({},", optional(piece.number.as_deref())));
            self.script.edge("{");
            let role = self.heading_role(0, &piece.title);
            self.nested(|writer| writer.tagged_block(role, |writer| writer.content(&title)));
            for argument in [subtitle, intro] {
                self.script.edge("},{");
                self.nested(|writer| writer.content(&argument));
            }
            self.script.edge("}");
            return self.script.edge(");");
        }
        self.opening(|writer| writer.content(&title));
        if !subtitle.children.is_empty() {
            self.text_block("subtitle(", 0.0, |writer| writer.content(&subtitle));
        }
    }

    fn page(&mut self, piece: &Piece, placed: &Placed) {
        let book = self.typesetter.book;
        let (site, page) = (&book.site, placed.page);
        let (facts, mut root) = (site.facts(page), site.parsed[page].tree());

        let headings = || facts.headings.iter().enumerate();
        let title = placed.removed.or((placed.title == Title::Own).then_some(0));
        let levels = headings().filter(|&(index, _)| Some(index) != title);
        self.page.top_level = levels.map(|(_, heading)| heading.level).min().unwrap_or(2);
        self.page.headings = headings().map(|(index, heading)| (&*heading.id, index)).collect();
        self.formulas = Formulas::new(&root, &book.dialect.macros);
        let text = site.parsed[page].text();
        self.page.has_right_to_left |= !text.is_ascii() && text.contains(is_right_to_left);
        self.notes = Notes::take(&mut root);

        if placed.title == Title::Added {
            self.opening(|writer| writer.script.text(&piece.title));
        }
        self.nodes(&root.children);
        self.unplaced_notes();
    }

    /// The title of the piece.
    fn opening(&mut self, title: impl FnOnce(&mut Self)) {
        let piece = &self.typesetter.book.pieces[self.page.piece];
        let number = optional(piece.number.as_deref());
        let call = format!("opening({},{number},", Quoted(piece.rank.name()));
        let role = self.heading_role(0, &piece.title);
        self.heading_block(role, call, self.script.room * 0.6, title);
    }

    /// The role of a heading that is `depth` levels under the title of the piece.
    fn heading_role(&mut self, depth: u8, text: &str) -> Role {
        let level =
            usize::from(self.typesetter.book.pieces[self.page.piece].level) + usize::from(depth);
        Role::Heading { level, text: self.add_text(text) }
    }

    fn heading_block(
        &mut self,
        role: Role,
        call: String,
        indent: f32,
        body: impl FnOnce(&mut Self),
    ) {
        let start = self.script.position();
        self.is_in_heading = true;
        self.tagged_block(role, |writer| writer.block(call, indent, body));
        self.is_in_heading = false;
        if self.is_outermost() {
            self.script.note_heading(start);
        }
    }

    fn heading(&mut self, element: &Element, level: u8) {
        let index = element.attributes.get("id").and_then(|id| self.page.headings.remove(id));
        let depth = level.saturating_sub(self.page.top_level.max(1)) + 1;
        let mut listed = None;
        if let (Some(index), Some(placed)) = (index, self.page.placed) {
            if placed.removed == Some(index) {
                return;
            }
            if index == 0 && placed.title == Title::Own {
                return self.opening(|writer| writer.content(element));
            }
            listed = Some(&self.typesetter.book.site.facts(placed.page).headings[index]);
        }
        let role = self.heading_role(depth, &element.label());
        self.heading_block(role, format!("section({depth},"), self.script.room * 0.3, |writer| {
            let Some(heading) = listed else { return writer.content(element) };
            let entry = (!heading.unlisted).then_some((depth, &*heading.text));
            writer.push_mark(Some(&heading.id), entry);
            writer.nodes(&element.children);
        });
    }

    /// Marks the place of an element that links can lead to.
    fn mark(&mut self, element: &Element) {
        let Some(placed) = self.page.placed else { return };
        for id in ["id", "name"].into_iter().filter_map(|key| element.attributes.get(key)) {
            if let Some(id) = self.typesetter.book.id(placed.page, id) {
                self.push_mark(Some(id), None);
            }
        }
    }

    fn push_mark(&mut self, id: Option<&'a str>, heading: Option<(u8, &'a str)>) {
        self.script.code(format_args!("metadata({});", self.references.marks.len()));
        self.references.marks.push(Mark { place: Place { piece: self.page.piece, id }, heading });
    }

    /// What a URL in the element at `offset` leads to. In an included file it may mean something
    /// else than in the page.
    fn target(&self, written: &str, embedded: bool, offset: usize) -> Target {
        let (site, url) = (&self.typesetter.book.site, written.trim().to_owned());
        match self.page.placed {
            Some(placed) => site.resolve(placed.page, &Link { url, embedded, offset }),
            None => site.target(&url),
        }
    }

    /// Keeps a text for a [`Role`], and gives its number.
    fn add_text(&mut self, text: &str) -> usize {
        self.references.texts.push(text.into());
        self.references.texts.len() - 1
    }

    /// Reports something at `offset` in the page that the PDF lacks.
    fn notice(&mut self, offset: usize, message: String, hint: &str) {
        let page = self.page.placed.map(|placed| placed.page);
        self.notices.push(Notice { page, problem: Problem::warning(offset, message, hint) });
    }

    /// As [`notice`](Self::notice), unless the page has had one with this hint.
    fn notice_once(&mut self, offset: usize, message: String, hint: &'static str) {
        if !self.page.hints.contains(&hint) {
            self.page.hints.push(hint);
            self.notice(offset, message, hint);
        }
    }

    /// The text of the page from `offset` on.
    fn source_from(&self, offset: usize) -> Option<&'a str> {
        self.typesetter.book.site.parsed[self.page.placed?.page].text().get(offset..)
    }
}
