//! A site in a temporary folder: write files, build, change a file, build again, check.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use tempfile::TempDir;
use trifold::{Build, Diagnostic, Report, Severity};

use crate::crawler;

/// The sources are in `docs/` and the trees in `out/`.
pub struct Site {
    root: Arc<TempDir>,
    /// Where pages go in `docs/`.
    content: &'static str,
}

impl Site {
    /// A plain folder.
    pub fn plain() -> Self {
        let site = Self { root: TempDir::new().unwrap().into(), content: "" };
        fs::create_dir(site.source()).unwrap();
        site
    }

    /// A just-the-docs site, with `config` added to its `_config.yml`.
    pub fn jekyll(config: &str) -> Self {
        Self::plain().file("_config.yml", format!("title: T\ntheme: just-the-docs\n{config}"))
    }

    /// An mdBook book, with `config` added to its `book.toml`. Files go into `src/`.
    pub fn book(config: &str, summary: &str) -> Self {
        let site = Self::plain().file("book.toml", format!("[book]\ntitle = \"T\"\n{config}"));
        Self { content: "src", ..site }.file("SUMMARY.md", summary)
    }

    /// Adds a file, by its path from the folder of pages.
    pub fn file(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(path, content);
        self
    }

    /// Adds a page with front matter, whose keys are separated by `; `.
    pub fn page(self, path: &str, front_matter: &str, body: &str) -> Self {
        self.file(path, format!("---\n{}\n---\n{body}", front_matter.replace("; ", "\n")))
    }

    /// Makes the folder above `docs/` the top of a repository, and so part of the project.
    pub fn in_repository(self) -> Self {
        write(&self.root().join(".git/config"), "token");
        self
    }

    /// Runs git above `docs/`. Says whether this machine has it.
    pub fn git(&self, arguments: &str) -> bool {
        let mut git = Command::new("git");
        git.current_dir(self.root()).args(["-c", "user.name=T", "-c", "user.email=t@example.org"]);
        for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            git.env_remove(name);
        }
        let ran = git.args(arguments.split(' ')).output();
        ran.inspect(|ran| assert!(ran.status.success(), "{ran:?}")).is_ok()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        write(&self.path(path), content);
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).unwrap();
    }

    /// A path from the folder of pages.
    pub fn path(&self, path: &str) -> PathBuf {
        self.source().join(self.content).join(path)
    }

    pub fn root(&self) -> &Path {
        self.root.path()
    }

    pub fn source(&self) -> PathBuf {
        self.root().join("docs")
    }

    pub fn out(&self) -> PathBuf {
        self.root().join("out")
    }

    pub fn build(&self) -> Built {
        self.build_with(|build| build)
    }

    pub fn build_with(&self, configure: impl FnOnce(Build) -> Build) -> Built {
        let report = configure(Build::new().source(self.source()).out(self.out())).run();
        Built { report, out: self.out(), _root: self.root.clone() }
    }

    /// Builds into an empty folder of its own, to compare an incremental build with.
    pub fn build_afresh(&self) -> Built {
        self.build_afresh_with(|build| build)
    }

    pub fn build_afresh_with(&self, configure: impl FnOnce(Build) -> Build) -> Built {
        let out = TempDir::new_in(self.root()).unwrap().keep();
        Built { out: out.clone(), ..self.build_with(|build| configure(build.out(&out))) }
    }
}

/// One build's report and trees.
pub struct Built {
    pub report: Report,
    pub out: PathBuf,
    /// Keeps the files for as long as they can be asked about.
    _root: Arc<TempDir>,
}

impl Built {
    /// Asserts that there is no diagnostic, and that every link in every tree leads somewhere.
    #[track_caller]
    pub fn clean(self) -> Self {
        self.report.assert_clean();
        self.crawled()
    }

    /// Asserts that every link in every tree leads somewhere.
    #[track_caller]
    pub fn crawled(self) -> Self {
        for tree in ["_site", "_site-offline", "_site-pdf"] {
            assert_eq!(crawler::faults(&self.out.join(tree)), [""; 0], "in {tree}");
        }
        self
    }

    /// Asserts that some diagnostic holds all of `parts`, in its `file:line:column: message
    /// (hint)`.
    #[track_caller]
    pub fn reports(self, parts: &[&str]) -> Self {
        let mut lines =
            self.report.diagnostics().iter().map(|found| found.to_string().replace('\\', "/"));
        assert!(
            lines.any(|line| parts.iter().all(|part| line.contains(part))),
            "no {parts:?} in:\n{}",
            self.report
        );
        self
    }

    /// As [`reports`](Self::reports), and asserts that the build failed.
    #[track_caller]
    pub fn fails(self, parts: &[&str]) -> Self {
        assert!(!self.report.is_success(), "the build succeeded:\n{}", self.report);
        self.reports(parts)
    }

    /// The diagnostics, but for the one that a machine without git gets.
    pub fn faults(&self) -> Vec<&Diagnostic> {
        self.report.diagnostics().iter().filter(|fault| fault.severity != Severity::Setup).collect()
    }

    /// A file, by its path from the output folder.
    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.out.join(path))
            .unwrap_or_else(|error| panic!("{path}: {error}\n{}", self.report))
    }

    /// Whether `_site/` has a file.
    pub fn has(&self, path: &str) -> bool {
        self.out.join("_site").join(path).is_file()
    }

    /// A file in `_site/`.
    #[track_caller]
    pub fn html(&self, path: &str) -> String {
        self.read(&format!("_site/{path}"))
    }

    /// A page's own content, without the theme around it.
    #[track_caller]
    pub fn article(&self, path: &str) -> String {
        let html = self.html(path);
        let article = &html[html.find("<article").unwrap()..html.rfind("</article>").unwrap()];
        article.split_once('>').unwrap().1.trim().into()
    }

    /// Where the first link with this text in a page's content leads, as `file#id`. Both trees must
    /// agree.
    #[track_caller]
    pub fn link(&self, page: &str, text: &str) -> String {
        let follow = |tree: &str| crawler::follow(&self.out.join(tree), page, text);
        assert_eq!(follow("_site"), follow("_site-offline"));
        follow("_site")
    }

    /// The pages' titles, those in the sidebar first and in its order.
    pub fn titles(&self) -> Vec<&str> {
        self.report.pages().map(|page| page.title()).collect()
    }

    /// Every file of the three trees.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        trees(&self.out)
    }

    /// The files of the three trees that hold `text`, in their content or their name.
    pub fn holding(&self, text: &str) -> Vec<String> {
        let holds = |(path, bytes): &(String, Vec<u8>)| {
            path.contains(text) || String::from_utf8_lossy(bytes).contains(text)
        };
        self.files().into_iter().filter(holds).map(|(path, _)| path).collect()
    }

    /// Asserts that two builds have the same files and the same diagnostics.
    #[track_caller]
    pub fn assert_same(&self, other: &Built) {
        let (ours, theirs) = (self.files(), other.files());
        let differing: Vec<_> = ours
            .keys()
            .chain(theirs.keys())
            .filter(|&path| ours.get(path) != theirs.get(path))
            .collect();
        assert!(differing.is_empty(), "these files differ: {differing:?}");
        assert_eq!(self.report.diagnostics(), other.report.diagnostics());
    }
}

/// Writes a file, and the folders above it.
pub fn write(file: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, content).unwrap();
}

/// The content of every file under `folder`, by its path from there.
pub fn snapshot(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    crawler::list(folder)
        .into_iter()
        .map(|path| (path.clone(), fs::read(folder.join(path)).unwrap()))
        .collect()
}

/// The content of every file of the three trees in an output folder.
pub fn trees(out: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = snapshot(out);
    files.retain(|path, _| !path.starts_with(".trifold/"));
    files
}
