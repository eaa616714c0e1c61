//! The `exclude` and `include` settings, which say what belongs to a site, and the check that no
//! include brings back what was left out.

use std::path::Path;

use super::{Setup, draft};
use crate::base::diagnostic::{Diagnostic, Location};
use crate::base::glob::Glob;
use crate::base::text::Text;
use crate::base::url;
use crate::disk::input::{Input, real_path};

/// The patterns of one of the two settings.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Patterns for a path from the content folder.
    paths: Vec<Glob>,
    /// Patterns without a slash. As in `.gitignore`, they count at any depth.
    names: Vec<Glob>,
}

impl Selection {
    /// Reads patterns for the files in `folder`.
    ///
    /// One that starts from a folder further up would match nothing, so it is corrected.
    pub fn new(
        patterns: &[(String, Location)],
        folder: &Path,
        input: &Input,
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut selection = Self::default();
        for (written, origin) in patterns {
            let pattern = url::composed(written.trim()).replace('\\', "/");
            let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
            if !pattern.contains('/') {
                selection.names.push(Glob::new(pattern));
                continue;
            }
            let pattern = pattern.trim_start_matches('/');
            let inner = without_folder(pattern, folder, input);
            if let Some(inner) = inner {
                let message = format!("the pattern `{written}` starts above the folder of pages");
                let hint = format!("it is read as `/{inner}`: write that");
                faults.push(Diagnostic::warning(message).at(origin.clone()).hint(hint));
            }
            selection.paths.push(Glob::new(inner.unwrap_or(pattern)));
        }
        selection
    }

    /// Whether a pattern names `path` or a folder above it.
    pub fn has(&self, path: &str) -> bool {
        let ends = || path.match_indices('/').map(|(slash, _)| slash).chain([path.len()]);
        self.paths.iter().any(|glob| ends().any(|end| glob.matches(&path[..end])))
            || self.names.iter().any(|glob| path.split('/').any(|name| glob.matches(name)))
    }
}

impl Setup {
    /// Warns of each draft or excluded page that went into `text`, the expansion of the file `page`.
    pub fn check_includes(
        &self,
        text: &Text,
        page: &Path,
        input: &Input,
        faults: &mut Vec<Diagnostic>,
    ) {
        let mut seen = foldhash::HashSet::default();
        for file in text.files().filter(|&file| **file != *page && seen.insert(file)) {
            let Some(reason) = self.why_withheld(file, input) else { continue };
            let name = url::between(&self.folder, &real_path(file));
            let message = format!("this page includes `{name}`, which is {reason}");
            let hint = "its text is published here: remove the include, or move that text to a \
                        file whose name starts with `_`";
            faults.push(Diagnostic::warning(message).in_file(page).hint(hint));
        }
    }

    fn why_withheld(&self, file: &Path, input: &Input) -> Option<&'static str> {
        url::is_markdown(file.file_name()?.to_str()?).then_some(())?;
        if draft::line_in(&input.text(file).ok()?).is_some() {
            return Some("a draft");
        }
        let path = url::from_disk(real_path(file).strip_prefix(&self.folder).ok()?);
        let is_fragment = path.split('/').any(|name| name.starts_with('_'));
        (!is_fragment && self.excluded.has(&url::composed(&path))).then_some("excluded")
    }
}

/// The rest of a pattern that opens with the last names of `folder` itself.
fn without_folder<'a>(pattern: &'a str, folder: &Path, input: &Input) -> Option<&'a str> {
    let mut splits = pattern.rmatch_indices('/').map(|(slash, _)| pattern.split_at(slash));
    let (start, rest) =
        splits.find(|(start, _)| folder.ends_with(start.trim_start_matches("../")))?;
    (start.starts_with("../") || !input.is_folder(&folder.join(start))).then(|| &rest[1..])
}
