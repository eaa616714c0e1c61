//! Compiles Sass to compact CSS.
//!
//! Imports come from the theme or through [`Input`], so they are confined and recorded like any
//! other read.

pub(super) mod meter;

use std::cell::RefCell;
use std::path::{Component, Path, PathBuf};
use std::{fmt, io};

use grass_compiler::{ErrorKind, Fs, Options, OutputStyle};

use super::Theme;
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::url;
use crate::disk::input::Input;

/// The folder of the theme that holds the variables and mixins which a site's own Sass may count
/// on.
pub const COMPAT: &str = "styles/compat";

/// The CSS for `source`, which is the text of `file`. Imports are also looked for in `folders`.
pub fn compile(
    file: &Path,
    source: &str,
    folders: &[PathBuf],
    theme: Option<&Theme>,
    input: &Input,
) -> Result<String> {
    meter::run(file, |meter| {
        let entry = (file, source);
        let files = Files { entry, theme, input, refusal: RefCell::default() };
        let options = Options::default()
            .fs(&files)
            .logger(meter)
            .load_paths(folders)
            .style(OutputStyle::Compressed)
            .allows_charset(false);
        grass_compiler::from_path(file, &options)
            .map_err(|error| files.refusal.take().unwrap_or_else(|| diagnose(*error, file)))
    })
}

/// Any text as a Sass string.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        if matches!(c, '"' | '\\' | '#') || c.is_control() {
            quoted.push_str(&format!("\\{:x} ", u32::from(c)));
        } else {
            quoted.push(c);
        }
    }
    quoted + "\""
}

fn diagnose(error: grass_compiler::Error, entry: &Path) -> Diagnostic {
    let (message, place) = match error.kind() {
        ErrorKind::ParseError { message, loc, .. } => {
            (message, Location::line(loc.file.name(), loc.begin.line + 1))
        }
        _ => ("cannot read it".into(), Location::file(entry)),
    };
    Diagnostic::error(format!("invalid Sass: {}", message.trim_end_matches('.')))
        .at(place)
        .hint("its styles are left out until this is corrected")
}

/// The disk as the compiler sees it.
struct Files<'a> {
    entry: (&'a Path, &'a str),
    theme: Option<&'a Theme>,
    input: &'a Input,
    /// Why a read failed.
    refusal: RefCell<Option<Diagnostic>>,
}

impl Files<'_> {
    /// The theme and the path in it, for a file in the theme's folder.
    fn in_theme(&self, file: &Path) -> Option<(&Theme, String)> {
        self.theme.and_then(|theme| Some((theme, theme.path(file)?)))
    }

    fn text(&self, file: &Path) -> Result<String> {
        if file == self.entry.0 {
            return meter::instrument(file, self.entry.1);
        }
        match self.in_theme(file) {
            Some((theme, path)) if theme.is_own(&path) => {
                meter::instrument(file, theme.text(&path).unwrap_or_default())
            }
            Some((theme, path)) => Ok(theme.text(&path).unwrap_or_default().into()),
            None => meter::instrument(file, &self.input.text(file)?),
        }
    }
}

impl Fs for Files<'_> {
    fn is_dir(&self, path: &Path) -> bool {
        let path = without_dots(path);
        self.in_theme(&path).is_some() || self.input.is_folder(&path)
    }

    fn is_file(&self, path: &Path) -> bool {
        let file = without_dots(path);
        match self.in_theme(&file) {
            Some((theme, path)) => theme.text(&path).is_some() || is_retired(&path),
            // A stylesheet may import a partial that has its own name.
            None => file != self.entry.0 && self.input.is_file(&file),
        }
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let text = self.text(path).unwrap_or_else(|fault| {
            self.refusal.replace(Some(fault));
            // The compiler panics if an import cannot be read, so this fails in a way that it can
            // take.
            "@error unreadable".into()
        });
        Ok(text.into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(without_dots(path))
    }
}

impl fmt::Debug for Files<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Files").finish_non_exhaustive()
    }
}

/// Whether a site's Sass may import this file of an older theme, whose work ours does. It is empty.
fn is_retired(path: &str) -> bool {
    const NAMES: &str = "base buttons code content labels layout modules navigation print search \
                         skiptomain tables typography utilities/utilities";
    let inner = path.strip_prefix(COMPAT).and_then(|path| path.strip_suffix(".scss"));
    inner.and_then(|inner| inner.strip_prefix('/')).is_some_and(|name| {
        let is_vendored = name.starts_with("vendor/") && !url::file_name(name).contains(['_', '.']);
        is_vendored || NAMES.split(' ').any(|known| known == name)
    })
}

/// Follows `..` as in a URL, which is what an import is. The theme's folders are not on the disk.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}
