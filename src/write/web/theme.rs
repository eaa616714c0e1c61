//! The embedded layouts, styles and scripts, with a site's own files laid over them.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

use super::{Stylesheet, sass};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::base::url;
use crate::disk::input::{Found, Input};

static EMBEDDED: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// Files in this folder are published as they are, and need not be text.
const PUBLISHED: &str = "assets/";

/// Files in these folders are used whatever they are called.
const OPEN_FOLDERS: [&str; 3] = [PUBLISHED, "scripts/", "search/"];

/// Every file of the theme, by its path from the theme's folder.
pub struct Theme {
    /// Where the site keeps its own files. It need not exist.
    folder: PathBuf,
    texts: BTreeMap<String, Cow<'static, str>>,
    assets: BTreeMap<String, Cow<'static, [u8]>>,
    /// The paths of the site's own files.
    own: BTreeSet<String>,
    digest: Digest,
}

impl Theme {
    /// The embedded theme, with each file in `overrides` replacing or joining its files.
    pub fn load(overrides: &Path, input: &Input, faults: &mut Vec<Diagnostic>) -> Self {
        let mut theme = Self::embedded(overrides);
        // Grammars are for the parser.
        let keep = |path: &str, _| !url::file_name(path).starts_with('.') && path != "syntaxes";
        let (found, ignored) = match input.is_folder(overrides) {
            true => input.walk_site(overrides, &keep, faults),
            false => Default::default(),
        };
        // Whatever is in an open folder gets published, so an ignored file there has to be named.
        let (held, found): (Vec<_>, Vec<_>) = found
            .into_iter()
            .partition(|file| ignored.contains(&file.file) && is_in_open_folder(&file.path));
        let added: Vec<_> = found.iter().filter(|file| theme.text(&file.path).is_none()).collect();
        for file in &found {
            faults.extend(theme.read(file, input).err());
        }
        for file in held {
            if theme.own_texts().any(|(_, text)| text.contains(url::file_name(&file.path))) {
                faults.extend(theme.read(&file, input).err());
            } else {
                let note = Diagnostic::note("this file is left out of the theme: git ignores it");
                let hint = "to publish it, track it, or name it in another file of the theme";
                faults.push(note.in_file(&file.file).hint(hint));
            }
        }
        faults.extend(added.into_iter().filter_map(|file| theme.unused(file)));
        theme.digest = Digest::of(&(&theme.texts, &theme.assets, &theme.own));
        theme
    }

    /// The site's file at `path`, or else the embedded one.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.texts.get(path).map(|text| &**text)
    }

    /// Changes whenever any file does.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// One of the theme's stylesheets. If the site's changes break it, that is reported and the
    /// embedded one is used.
    pub fn css(&self, sheet: Stylesheet, input: &Input, faults: &mut Vec<Diagnostic>) -> String {
        let compile = || self.compile(sheet.source, input).map_err(|fault| faults.push(fault)).ok();
        self.has_own_styles().then(compile).flatten().unwrap_or_else(|| sheet.compiled.into())
    }

    pub(super) fn compile(&self, path: &str, input: &Input) -> Result<String> {
        let source = self.text(path).unwrap_or_default();
        sass::compile(&self.file(path), source, &[], Some(self), input)
    }

    /// Whether the site has replaced or added any Sass.
    pub(super) fn has_own_styles(&self) -> bool {
        self.own.iter().any(|path| url::has_extension(path, &["scss", "sass"]))
    }

    /// Where the site's version of a file is, or would be.
    pub(super) fn file(&self, path: &str) -> PathBuf {
        self.folder.join(path)
    }

    /// The path in the theme of a file on disk, if it is in the theme's folder.
    pub(super) fn path(&self, file: &Path) -> Option<String> {
        file.strip_prefix(&self.folder).ok().map(url::from_disk)
    }

    /// The paths of the text files under `folder`, in order.
    pub(super) fn paths<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        self.texts.keys().map(String::as_str).filter(move |path| path.starts_with(folder))
    }

    /// The site's own text files, with their paths.
    pub(super) fn own_texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.own.iter().filter_map(|path| Some((path.as_str(), self.text(path)?)))
    }

    /// Whether the file at `path` is the site's rather than embedded.
    pub fn is_own(&self, path: &str) -> bool {
        self.own.contains(path)
    }

    /// The files to publish as they are, by their paths inside [`PUBLISHED`].
    pub(super) fn assets(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.assets.iter().map(|(name, bytes)| (name.as_str(), &**bytes))
    }

    /// A script as it is published. The embedded ones lose their comments, their indentation and
    /// most line breaks. That is safe only because they are written for it: no string in them spans
    /// two lines or holds `/**`, and no comment follows code.
    pub(super) fn script(&self, path: &str) -> Option<String> {
        let text = self.text(path)?;
        if self.is_own(path) {
            return Some(format!("{text}\n"));
        }
        let mut script = String::with_capacity(text.len());
        let mut in_comment = false;
        for line in text.lines().map(str::trim) {
            let ends_in_code = line.find("*/").is_some_and(|end| end + 2 < line.len());
            if in_comment || line.starts_with("/*") && !ends_in_code {
                in_comment = !line.ends_with("*/");
            } else if !line.is_empty() && !line.starts_with("//") {
                let mut parts = line.split("/**");
                script.extend(parts.next());
                script.extend(parts.filter_map(|part| Some(part.split_once("*/ ")?.1)));
                script.extend((!line.ends_with(['{', ';', ','])).then_some('\n'));
            }
        }
        Some(script)
    }

    fn embedded(folder: &Path) -> Self {
        let (mut texts, mut assets) = (BTreeMap::new(), BTreeMap::new());
        let mut entries: Vec<_> = EMBEDDED.entries().iter().collect();
        while let Some(entry) = entries.pop() {
            entries.extend(entry.children());
            let DirEntry::File(file) = entry else { continue };
            let path = url::from_disk(file.path());
            if let Some(name) = path.strip_prefix(PUBLISHED) {
                assets.insert(name.into(), file.contents().into());
            } else if let Some(text) = file.contents_utf8() {
                texts.insert(path, text.into());
            }
        }
        let (own, digest) = (BTreeSet::new(), Digest::default());
        Self { folder: folder.into(), texts, assets, own, digest }
    }

    fn read(&mut self, found: &Found, input: &Input) -> Result<()> {
        if let Some(name) = found.path.strip_prefix(PUBLISHED) {
            self.assets.insert(name.into(), input.bytes(&found.file)?.into());
        } else {
            self.texts.insert(found.path.clone(), input.text(&found.file)?.into());
        }
        self.own.insert(found.path.clone());
        Ok(())
    }

    /// A warning for a new file that none of the site's others mentions. Its name is likely wrong.
    fn unused(&self, added: &Found) -> Option<Diagnostic> {
        let name = url::file_name(&added.path);
        let stem = url::split_extension(name).0.trim_start_matches('_');
        let is_used = is_in_open_folder(&added.path)
            || self.own_texts().any(|(path, text)| path != added.path && text.contains(stem));
        if is_used || url::is_markdown(name) {
            return None;
        }
        let embedded = || self.paths("").filter(|path| !self.is_own(path));
        let hint = match embedded().find(|path| url::file_name(path) == name) {
            Some(namesake) => format!("did you mean `{namesake}`?"),
            None => "give it the path of one of the theme's files, or include it from one".into(),
        };
        let warning = Diagnostic::warning("the theme has no such file, and nothing uses this one");
        Some(warning.in_file(&added.file).hint(hint).suggest(&added.path, embedded()))
    }
}

fn is_in_open_folder(path: &str) -> bool {
    OPEN_FOLDERS.iter().any(|folder| path.starts_with(folder))
}
