//! Turns the text of a `.po` file into its entries.
//!
//! The header, obsolete entries and those with a context or a plural are left out, since no page
//! has such a message. The first fault is an error with its line.

use std::path::Path;

use crate::base::diagnostic::{Diagnostic, Location, Result};

/// One message.
#[derive(Default)]
pub struct Entry {
    pub original: String,
    /// Absent if it is empty or fuzzy.
    pub translation: Option<String>,
    /// The line of `msgstr`.
    pub line: usize,
    /// Whether the message was found in `SUMMARY.md`.
    pub is_in_summary: bool,
}

/// The keyword whose string is being read.
#[derive(Clone, Copy, Default, PartialEq)]
enum Field {
    #[default]
    None,
    Context,
    Original,
    Plural,
    Translation,
}

/// An entry that is being read.
#[derive(Default)]
struct Draft {
    field: Field,
    entry: Entry,
    translation: String,
    is_fuzzy: bool,
    has_context_or_plural: bool,
}

const SHAPE: &str = "an entry is `msgid \"original\"` and then `msgstr \"translation\"`";

/// What is wrong with a line, and a hint.
type Fault = (String, &'static str);

pub fn parse(text: &str, file: &Path) -> Result<Vec<Entry>> {
    let (mut entries, mut draft) = (Vec::new(), Draft::default());
    let at = |line, (message, hint): Fault| {
        Diagnostic::error(message).at(Location::line(file, line)).hint(hint)
    };
    for (line, number) in text.lines().map(str::trim_ascii).zip(1..) {
        let opens_entry = ["#", "msgctxt", "msgid"].iter().any(|start| line.starts_with(start));
        if draft.field == Field::Translation && opens_entry {
            entries.extend(std::mem::take(&mut draft).finish());
        }
        draft.read(line, number).map_err(|fault| at(number, fault))?;
    }
    if !matches!(draft.field, Field::None | Field::Translation) {
        return Err(at(draft.entry.line, ("this entry has no `msgstr`".into(), SHAPE)));
    }
    entries.extend(draft.finish());
    Ok(entries)
}

impl Draft {
    fn read(&mut self, line: &str, number: usize) -> Result<(), Fault> {
        match line.as_bytes() {
            [b'#', b',', ..] => self.is_fuzzy |= line.split(',').any(|flag| flag.trim() == "fuzzy"),
            [b'#', b':', ..] => self.entry.is_in_summary |= line.contains("SUMMARY.md"),
            // The flags above an obsolete entry are its own.
            [b'#', b'~', ..] if self.field == Field::None => *self = Self::default(),
            [] | [b'#', ..] => {}
            [b'"', ..] if self.field != Field::None => self.append(line)?,
            _ => {
                let (keyword, string) =
                    line.split_at(line.find([' ', '\t', '"']).unwrap_or(line.len()));
                self.field = self.field_after(keyword)?;
                self.has_context_or_plural |= matches!(self.field, Field::Context | Field::Plural);
                self.entry.line = number;
                self.append(string.trim_ascii_start())?;
            }
        }
        Ok(())
    }

    fn field_after(&self, keyword: &str) -> Result<Field, Fault> {
        match (self.field, keyword) {
            (Field::None, "msgctxt") => Ok(Field::Context),
            (Field::None | Field::Context, "msgid") => Ok(Field::Original),
            (Field::Original, "msgid_plural") => Ok(Field::Plural),
            (Field::Original, "msgstr") => Ok(Field::Translation),
            (Field::Plural | Field::Translation, _)
                if self.has_context_or_plural && keyword.starts_with("msgstr[") =>
            {
                Ok(Field::Translation)
            }
            (_, "<<<<<<<" | "=======" | ">>>>>>>") => {
                Err(("this line marks a merge conflict".into(), "resolve the conflict"))
            }
            _ if keyword.contains('\u{A0}') => {
                Err(("this line has a no-break space (U+00A0)".into(), "type a plain one"))
            }
            (Field::Original, _) => Err(("expected `msgstr`".into(), SHAPE)),
            (Field::Plural, _) => Err(("expected `msgstr[0]`".into(), "number each plural form")),
            _ => Err(("expected `msgid`".into(), SHAPE)),
        }
    }

    fn append(&mut self, quoted: &str) -> Result<(), Fault> {
        match self.field {
            Field::Original => unquote(quoted, &mut self.entry.original),
            Field::Translation => unquote(quoted, &mut self.translation),
            _ => unquote(quoted, &mut String::new()),
        }
    }

    fn finish(self) -> Option<Entry> {
        let is_usable = !self.is_fuzzy && !self.translation.is_empty();
        let entry = Entry { translation: is_usable.then_some(self.translation), ..self.entry };
        (!self.has_context_or_plural && !entry.original.is_empty()).then_some(entry)
    }
}

/// Appends what a line's quoted string holds.
fn unquote(quoted: &str, out: &mut String) -> Result<(), Fault> {
    const QUOTES: &str = "put each line in quotes, and write a quote inside them as `\\\"`";
    let fault = |message: &str| (message.to_owned(), QUOTES);
    let mut rest = quoted.strip_prefix('"').ok_or_else(|| fault("expected a quoted string"))?;
    loop {
        let stop = memchr::memchr2(b'"', b'\\', rest.as_bytes());
        let (text, marked) = rest.split_at(stop.ok_or_else(|| fault("this string is not closed"))?);
        out.push_str(text);
        let mut characters = marked.chars();
        out.push(match (characters.next(), characters.next()) {
            (Some('"'), None) => return Ok(()),
            (Some('"'), _) => return Err(fault("text follows the closing quote")),
            (_, None) => return Err(fault("this string is not closed")),
            (_, Some('n')) => '\n',
            (_, Some('t')) => '\t',
            (_, Some('r')) => '\r',
            (_, Some('a')) => '\x07',
            (_, Some('b')) => '\x08',
            (_, Some('v')) => '\x0b',
            (_, Some('f')) => '\x0c',
            (_, Some(same @ ('"' | '\\'))) => same,
            (_, Some(other)) => {
                return Err((format!("unknown escape `\\{other}`"), "write a backslash as `\\\\`"));
            }
        });
        rest = characters.as_str();
    }
}
