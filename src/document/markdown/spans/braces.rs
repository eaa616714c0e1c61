//! The spans in braces: `{: .class }`, a heading's `{#id}`, and `{::comment}` with its siblings.

use super::{Finder, Meaning};
use crate::document::markdown::attributes::AttributeList;
use crate::document::markdown::lines;

impl Finder<'_> {
    pub(super) fn braces(&mut self, at: usize) -> Option<usize> {
        let inner = inside(&self.text[at + 1..])?;
        let end = at + "{}".len() + inner.len();
        if let Some(extension) = inner.strip_prefix("::") {
            return self.extension(at, extension, end);
        }
        let list = match inner.strip_prefix(':') {
            Some(list) if list.starts_with('/') => return None,
            Some(list) => list,
            None if self.place.heading.is_some() => {
                let after = self.text[end..].trim_start_matches([' ', '#']);
                let is_apart = !self.dialect.kramdown || self.text[..at].ends_with([' ', '\t']);
                (is_apart && lines::is_last(after, 0)).then_some(inner)?
            }
            None => return None,
        };
        self.take_inline(at..end, Meaning::Attributes(AttributeList::parse(list)))
    }

    /// A heading's `{ #id }`, as mdBook, pandoc and MkDocs also take it.
    pub(super) fn spaced_id(&mut self, at: usize) -> Option<usize> {
        let name = self.text[at..].strip_prefix("{ #")?;
        name.starts_with(char::is_alphanumeric).then(|| self.braces(at))?
    }

    /// `{::name}...{:/}` or `{::name ... /}`, whose first pair of braces holds `opener` and ends at
    /// `body`.
    fn extension(&mut self, at: usize, opener: &str, body: usize) -> Option<usize> {
        let name = opener.split([' ', '/']).next()?;
        match name {
            "options" => {
                let options = AttributeList::parse(opener.trim_end_matches('/'));
                return self.take_inline(at..body, Meaning::Options(options));
            }
            "comment" | "nomarkdown" if opener.ends_with('/') => {
                return self.take_inline(at..body, Meaning::Comment);
            }
            "comment" | "nomarkdown" if !self.has_no_extension_end => {}
            _ => return None,
        }
        let closer = self.text[body..].match_indices("{:/").find_map(|(found, _)| {
            let closed = inside(&self.text[body + found + "{:/".len()..])?;
            Some(body + found..body + found + "{:/}".len() + closed.len())
        });
        self.has_no_extension_end = closer.is_none();
        let closer = closer?;
        let meaning = match name {
            "comment" => Meaning::Comment,
            // It is for another of kramdown's outputs.
            _ if opener.contains("type=") && !opener.contains("html") => Meaning::Comment,
            _ => Meaning::Raw(body..closer.start),
        };
        Some(self.take(at..closer.end, meaning, &self.overlap(closer.end)))
    }
}

/// What stands before the `}` that closes a pair of braces on this line.
fn inside(rest: &str) -> Option<&str> {
    let is_stop = |&(at, stop): &(usize, &str)| stop != "}" || !rest[..at].ends_with('\\');
    let (at, stop) = rest.match_indices(['{', '}', '\n']).find(is_stop)?;
    (stop == "}").then(|| &rest[..at])
}
