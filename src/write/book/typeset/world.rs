//! All that Typst can reach: the style, the fonts, one script and that script's pictures.
//!
//! There are no packages, no other files and no clock.

use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use foldhash::HashMap;
use typst::diag::{FileError, FileResult, SourceDiagnostic};
use typst::foundations::{Bytes, Datetime, Duration};
use typst::syntax::{FileId, RootedPath, Source, VirtualPath, VirtualRoot};
use typst::text::{Font, FontBook};
use typst::utils::LazyHash;
use typst::{Library, LibraryExt, WorldExt};
use typst_kit::fonts::FontStore;
use typst_layout::PagedDocument;

use super::fonts::{self, Letters, ScriptFonts};
use super::{facts, fit};
use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::sync::Mutex;
use crate::base::url;
use crate::write::book::Book;
use crate::write::web::Theme;

/// Where the style's files are in the theme.
const FOLDER: &str = "book/";

/// The module that tells the style about the site.
const FACTS: &str = "site.typ";

const SCRIPT: &str = "script.typ";

/// What a script can use. The style comes last, so that it may replace any function and need not
/// have them all. The unseen characters that allow or forbid a break differ in size, so that each
/// is a run of its own and can be dropped after the layout.
const PRELUDE: &str = r#"#import "/flow.typ": tagged, landscape, continued, may-end-sheet, over-caption, together
#import "/annotations.typ": *
#import "/index.typ": index
#import "/style.typ": *
#let soft-break = text(size: 0.9em, sym.zws)
#let no-break = text(size: 0.9em, sym.wj)
#show: book
"#;

/// What all scripts of one book share.
pub struct Resources<'a> {
    library: LazyHash<Library>,
    fonts: FontStore,
    theme: &'a Theme,
    facts: String,
    sources: Mutex<HashMap<FileId, Source>>,
    /// What is wrong with the fonts.
    pub problems: Vec<Problem>,
}

/// A file that a script shows.
pub struct Picture {
    pub path: String,
    pub bytes: Bytes,
}

/// Why a script could not be laid out.
pub struct Failure {
    pub message: String,
    /// The file of the style and its line, if the fault showed there.
    pub place: Option<(String, usize)>,
}

/// One script, and all that it can read.
pub struct World<'a> {
    resources: &'a Resources<'a>,
    script: Source,
    pictures: &'a [Picture],
}

impl<'a> Resources<'a> {
    pub fn new(book: &Book, theme: &'a Theme) -> Self {
        let (settings, fonts) = (&book.site.settings, fonts::installed());
        let mut letters = Letters::default();
        for piece in &book.pieces {
            letters.count(&piece.title);
            if let Some(placed) = piece.placed() {
                letters.count(book.site.parsed[placed.page].text());
            }
        }
        let scripts =
            ScriptFonts::choose(fonts.book(), &letters, &book.language.tag, &settings.fonts);
        let mut library = Library::default();
        fit::install(&mut library);
        let (library, facts) = (LazyHash::new(library), facts::source(book, &scripts));
        let mut resources = Self {
            library,
            fonts,
            theme,
            facts,
            sources: Mutex::default(),
            problems: scripts.problems,
        };
        for family in &settings.fonts {
            if !resources.has_font(family) {
                let message = format!("the font `{family}` is not installed");
                resources.problems.push(Problem::warning(
                    0,
                    message,
                    "install it, or take it out of `fonts`",
                ));
            }
        }
        resources
    }

    pub fn has_font(&self, family: &str) -> bool {
        self.fonts.book().contains_family(&family.to_lowercase())
    }

    /// A world whose script is the expressions in `code`.
    pub fn world(&'a self, code: &str, pictures: &'a [Picture]) -> World<'a> {
        let path = VirtualPath::new(SCRIPT).map(|path| RootedPath::new(VirtualRoot::Project, path));
        let text = format!("{PRELUDE}#{{{code}}}");
        let script = match path {
            Ok(path) => Source::new(path.intern(), text),
            Err(_) => Source::detached(text),
        };
        World { resources: self, script, pictures }
    }
}

impl World<'_> {
    pub fn lay_out(&self) -> Result<PagedDocument, Failure> {
        match panic::catch_unwind(AssertUnwindSafe(|| typst::compile(self).output)) {
            Ok(output) => output.map_err(|errors| self.failure(&errors)),
            Err(_) => Err(self.failure(&[])),
        }
    }

    fn failure(&self, errors: &[SourceDiagnostic]) -> Failure {
        let Some(error) = errors.first() else {
            return Failure { message: "Typst stopped without a reason".into(), place: None };
        };
        let place = || {
            let id = error.span.id().filter(|&id| id != self.script.id())?;
            let source = typst::World::source(self, id).ok()?;
            let line = source.lines().byte_to_line(self.range(error.span)?.start)?;
            Some((format!("{FOLDER}{}", id.vpath().get_without_slash()), line + 1))
        };
        Failure { message: error.message.to_string(), place: place() }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        self.place.iter().try_for_each(|(file, line)| write!(f, ", on line {line} of `{file}`"))
    }
}

impl From<Failure> for Diagnostic {
    fn from(failure: Failure) -> Self {
        Self::error(format!("the book's style fails: {failure}"))
            .hint("correct the `.typ` files in `_theme/book/`, or remove them to use trifold's own")
    }
}

impl typst::World for World<'_> {
    fn library(&self) -> &LazyHash<Library> {
        &self.resources.library
    }

    fn book(&self) -> &LazyHash<FontBook> {
        self.resources.fonts.book()
    }

    fn main(&self) -> FileId {
        self.script.id()
    }

    fn source(&self, id: FileId) -> FileResult<Source> {
        if id == self.script.id() {
            return Ok(self.script.clone());
        }
        let mut sources = self.resources.sources.lock();
        if let Some(source) = sources.get(&id) {
            return Ok(source.clone());
        }
        let source = Source::new(id, self.resources.text(name(id)?)?.into());
        sources.insert(id, source.clone());
        Ok(source)
    }

    fn file(&self, id: FileId) -> FileResult<Bytes> {
        let name = name(id)?;
        // An SVG looks for its image in the folder of the style's file that shows it.
        let file = url::file_name(name);
        let index = file.split('.').next().and_then(|stem| stem.parse::<usize>().ok());
        match index.and_then(|index| self.pictures.get(index)).filter(|found| found.path == file) {
            Some(picture) => Ok(picture.bytes.clone()),
            None => Ok(Bytes::from_string(self.resources.text(name)?.to_owned())),
        }
    }

    fn font(&self, index: usize) -> Option<Font> {
        self.resources.fonts.font(index)
    }

    fn today(&self, _: Option<Duration>) -> Option<Datetime> {
        None
    }
}

impl Resources<'_> {
    fn text(&self, name: &str) -> FileResult<&str> {
        let own = || self.theme.text(&format!("{FOLDER}{name}"));
        let text = if name == FACTS { Some(&*self.facts) } else { own() };
        text.ok_or_else(|| FileError::NotFound(PathBuf::from(name)))
    }
}

fn name(id: FileId) -> FileResult<&'static str> {
    match id.get().root() {
        VirtualRoot::Project => Ok(id.get().vpath().get_without_slash()),
        _ => Err(FileError::Other(Some("the book's style cannot use packages".into()))),
    }
}
