//! Writes links, and the index, which is made of them.
//!
//! A link to a place in the book leads to `#n` until the book is assembled. In a book for print, a
//! link is followed by the page or the address that it leads to.

use super::Writer;
use crate::base::url;
use crate::site::Edition;
use crate::write::book::index::{Group, Term, Use};
use crate::write::book::typeset::script::{Quoted, optional};
use crate::write::book::{Place, ROOT};

/// Typst refuses a longer one.
const LONGEST_URL: usize = 8000;

impl<'a> Writer<'a> {
    /// Writes `body`, whose text is `label`, as a link. It is plain content if a reader of the PDF
    /// could not follow it.
    pub(super) fn link(
        &mut self,
        written: &str,
        offset: usize,
        label: &str,
        body: impl FnOnce(&mut Self),
    ) {
        let book = self.typesetter.book;
        let target = self.target(written, false, offset);
        let is_spelled_out = book.site.settings.print
            && !self.is_in_heading
            && !self.is_verbatim
            && !label.trim().is_empty();
        if let Some(place) = book.place(&target) {
            let number = self.add_link(place);
            self.inline(format_args!("cross-reference(\"#{number}\","), body);
            if is_spelled_out {
                self.references.printed.push((place, self.numbers.page(place)));
                let page = self.numbers.printed(place);
                self.script.code(format_args!("page-reference({});", Quoted(&page)));
            }
            return;
        }
        let page = self.page.placed.map(|placed| placed.page);
        let from = page.map_or(&ROOT, |page| &book.site.pages()[page].route);
        let address = book.site.linker(Edition::Absolute, from).url(&target);
        let scheme = address.split(':').next().unwrap_or_default().to_ascii_lowercase();
        let is_local = matches!(&*scheme, "file" | "javascript" | "data");
        if !url::is_external(&address) || is_local || address.len() >= LONGEST_URL {
            return body(self);
        }
        self.inline(format_args!("web-link({},", Quoted(&address)), body);
        if is_spelled_out && bare(label) != bare(&address) {
            let call = if self.notes.is_inside() { "address(" } else { "address-note(" };
            let text = self.aside(|writer| writer.script.verbatim(&url::decode(&address)));
            self.script.code(format_args!("{call}{},{{{text}}});", Quoted(&address)));
        }
    }

    pub(super) fn index(&mut self, groups: &'a [Group]) {
        self.script.edge("index(");
        for Group { letter, terms } in groups {
            self.script.code(format_args!("(letter:{},terms:(", optional(letter.as_deref())));
            terms.iter().for_each(|term| self.term(term));
            self.script.code(")),");
        }
        self.script.edge(");");
    }

    fn term(&mut self, Term { name, uses }: &'a Term) {
        /// The ems that a column of the index has.
        const COLUMN: f32 = 17.0;

        let name = self.aside(|writer| {
            writer.script.room = COLUMN;
            writer.script.text(name);
        });
        self.script.code(format_args!("(name:{{{name}}},pages:("));
        let mut last = None;
        for place in uses.iter().map(Use::place) {
            let page = self.numbers.page(place);
            self.references.printed.push((place, page));
            if let Some(page) = page.filter(|&page| last.replace(page) != Some(page)) {
                let number = self.add_link(place);
                self.script.code(format_args!("(number:{page},target:\"#{number}\"),"));
            }
        }
        self.script.code(")),\n");
    }

    fn add_link(&mut self, place: Place<'a>) -> usize {
        self.references.links.push(place);
        self.references.links.len() - 1
    }
}

/// An address without the parts that people leave out when they write one.
fn bare(address: &str) -> &str {
    let address = address.trim().trim_end_matches('/');
    ["https://", "http://", "mailto:"]
        .iter()
        .find_map(|scheme| address.strip_prefix(scheme))
        .unwrap_or(address)
}
