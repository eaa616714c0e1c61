//! Finds, reads and parses each include once, for all pages to share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::config::Config;
use super::unsupported;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::sync::RwLock;
use crate::base::text::Text;
use crate::disk::input::{Found, Input};
use crate::expand::liquid::Template;

/// The includes that are run for every page.
pub const HEAD: &str = "head_custom.html";
pub const FOOTER: &str = "footer_custom.html";
pub const NAV_FOOTER: &str = "nav_footer_custom.html";

/// Stand-ins for the includes of just-the-docs that only pass their parameter on, or are empty.
const STAND_INS: [(&str, &str); 5] = [
    ("fix_linenos.html", "{{ include.code }}"),
    ("vendor/anchor_headings.html", "{{ include.html }}"),
    (HEAD, ""),
    (FOOTER, ""),
    (NAV_FOOTER, ""),
];

/// A site's `_includes`.
pub struct Includes {
    /// The files in `_includes`.
    pub files: Vec<Found>,
    folder: PathBuf,
    /// Whether the site's theme is not just-the-docs, so that any missing include may be the theme's.
    has_other_theme: bool,
    parsed: RwLock<HashMap<PathBuf, Result<Option<Arc<Template>>>>>,
}

impl Includes {
    pub fn new(config: &Config, input: &Input) -> Self {
        let folder = config.includes_folder();
        let theme = config.text("remote_theme").or_else(|| config.text("theme"));
        Self {
            // A file that cannot be read is reported where it is included.
            files: input.walk(&folder, &|path, _| !path.starts_with('.'), &mut Vec::new()),
            folder,
            has_other_theme: theme.is_some_and(|theme| !theme.contains("just-the-docs")),
            parsed: RwLock::default(),
        }
    }

    /// The template that `{% include name %}` runs.
    pub fn named(&self, name: &str, input: &Input) -> Result<Option<Arc<Template>>> {
        let name = name.trim_start_matches('/');
        let file = self.folder.join(name);
        let stand_in = STAND_INS.iter().find(|(known, _)| *known == name).map(|&(_, text)| text);
        match self.parse(file, stand_in, input)? {
            None if self.has_other_theme
                || unsupported::is_theme_include(name)
                || name.starts_with("icons/") =>
            {
                Err(Diagnostic::warning(format!("the theme's include `{name}` is left out"))
                    .hint("remove the tag, or add a file of that name to `_includes/`"))
            }
            None => Err(missing(name, "`_includes/`")
                .suggest(name, self.files.iter().map(|found| &*found.path))),
            found => Ok(found),
        }
    }

    /// The template that `{% include_relative name %}` runs in the page `file`.
    pub fn beside(&self, file: &Path, name: &str, input: &Input) -> Result<Option<Arc<Template>>> {
        let file = file.parent().unwrap_or(file).join(name.trim_start_matches('/'));
        self.parse(file, None, input)?.map(Some).ok_or_else(|| missing(name, "the page's folder"))
    }

    /// The text of the file that `{% include name %}` runs, if it can be read.
    pub fn source(&self, name: &str, input: &Input) -> Option<String> {
        input.optional_text(&self.folder.join(name.trim_start_matches('/'))).ok()?
    }

    /// The template in `file`, or in `stand_in` if there is no such file.
    fn parse(
        &self,
        file: PathBuf,
        stand_in: Option<&str>,
        input: &Input,
    ) -> Result<Option<Arc<Template>>> {
        if let Some(known) = self.parsed.read().get(&file) {
            return known.clone();
        }
        let parse = |text| Arc::new(Template::parse(&Text::new(text, file.as_path().into(), 1)));
        // Unless the fault is on a line of the file, the tag that asks for it is the place to look.
        let parsed = input
            .optional_text(&file)
            .map(|text| text.or(stand_in.map(String::from)).map(parse))
            .map_err(|fault| Diagnostic {
                location: fault.location.filter(|place| place.line.is_some()),
                ..fault
            });
        self.parsed.write().entry(file).or_insert(parsed).clone()
    }
}

fn missing(name: &str, folder: &str) -> Diagnostic {
    Diagnostic::error(format!("the include `{name}` does not exist"))
        .hint(format!("give the path of a file from {folder}"))
}
