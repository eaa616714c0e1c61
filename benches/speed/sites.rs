//! Writes the same pages as a plain folder, as an mdBook book and as a Hugo site.
//!
//! A page has about 4 KB: prose from the manual, Rust from `src/`, and three links. No two pages
//! or blocks of code are equal, so no cache helps a clean build.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use tempfile::TempDir;

const PAGE_BYTES: usize = 3200;
const CODE_LINES: usize = 10;

/// About the least that a documentation theme can do. It has no search.
const HUGO: [(&str, &str); 3] = [
    ("hugo.toml", "disableKinds = ['taxonomy', 'term', 'rss']\nmarkup.highlight.noClasses = false"),
    (
        "layouts/all.html",
        "<title>{{ .Title }}</title>{{ partialCached `top.html` site.Home }}\
         {{ .TableOfContents }}<main>{{ .Content }}</main>",
    ),
    (
        "layouts/_partials/top.html",
        "{{ range .Pages }}<a href='{{ .RelPermalink }}'>{{ .Title }}</a>{{ end }}",
    ),
];

#[derive(Clone, Copy)]
pub enum Shape {
    /// Ten entries to a folder.
    Nested,
    /// All in one folder.
    Flat,
}

pub struct Sites {
    folder: TempDir,
    /// The text of the home page.
    home: String,
    edits: Cell<usize>,
}

impl Sites {
    pub fn new(pages: usize, shape: Shape) -> Self {
        let mut writer = Writer::new((0..pages).map(|page| path(page, pages, shape)).collect());
        let home = writer.page(0);
        let sites = Self { folder: TempDir::new().unwrap(), home, edits: Cell::new(0) };
        sites.write_page("index.md", &sites.home);
        for page in 1..pages {
            let text = writer.page(page);
            sites.write_page(&writer.paths[page], &text);
        }
        sites.write("mdbook/src/SUMMARY.md", &summary(&writer.paths));
        sites.write("mdbook/book.toml", "");
        HUGO.iter().for_each(|(path, text)| sites.write(&format!("hugo/{path}"), text));
        sites
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    /// Changes the body of the home page, and returns a word that it did not have before.
    pub fn edit(&self) -> String {
        let word = format!("edit{}made", self.edits.replace(self.edits.get() + 1));
        self.write_page("index.md", &format!("{}\n{word}\n", self.home));
        word
    }

    /// Gives a page another name, in a folder that holds few others.
    pub fn rename(&self) {
        let count = self.edits.replace(self.edits.get() + 1);
        let folder = self.path("docs/p1/p1/renamed");
        _ = fs::remove_dir_all(folder);
        self.write(
            &format!("docs/p1/p1/renamed/page-{count}.md"),
            "# Renamed\n\nIt moves each time.\n",
        );
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    fn write_page(&self, path: &str, text: &str) {
        self.write(&format!("mdbook/src/{path}"), text);
        let front_matter = format!("---\ntitle: {path}\n---\n");
        let branch = path.replace("index.md", "_index.md");
        self.write(&format!("hugo/content/{branch}"), &(front_matter + text));
        self.write(&format!("docs/{path}"), text);
    }
}

/// In a nested site, page 123 is under page 12, which is under page 1.
fn path(page: usize, pages: usize, shape: Shape) -> String {
    let digits: Vec<_> = page.to_string().chars().map(|digit| format!("p{digit}")).collect();
    match shape {
        _ if page == 0 => "index.md".into(),
        Shape::Flat => format!("p{page}.md"),
        Shape::Nested if page * 10 < pages => digits.join("/") + "/index.md",
        Shape::Nested => digits.join("/") + ".md",
    }
}

fn summary(paths: &[String]) -> String {
    let mut pages: Vec<_> = paths.iter().enumerate().collect();
    pages.sort_by_key(|(page, _)| page.to_string());
    let line = |(page, path): (usize, &String)| {
        let depth = path.trim_end_matches("/index.md").matches('/').count();
        format!("{}- [Page {page}]({path})\n", "  ".repeat(depth))
    };
    pages.into_iter().map(line).collect()
}

struct Writer {
    paths: Vec<String>,
    prose: Vec<String>,
    code: Vec<String>,
    rng: Rng,
}

impl Writer {
    fn new(paths: Vec<String>) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let is_plain = |block: &&str| {
            block.starts_with(char::is_uppercase) && !block.contains(['[', '{', '<', '$', '='])
        };
        let manual = texts(&root.join("docs"), "md");
        let prose = manual.split("\n\n").filter(is_plain).map(String::from).collect();
        let source = texts(&root.join("src"), "rs");
        let lines: Vec<_> =
            source.lines().filter(|line| !line.contains("```") && !line.contains("{{")).collect();
        let code = lines.chunks(CODE_LINES).map(|lines| lines.join("\n")).collect();
        Self { paths, prose, code, rng: Rng::with_seed(1) }
    }

    fn page(&mut self, page: usize) -> String {
        let Self { paths, prose, code, rng } = self;
        let mut text = format!("# Page {page}\n");
        while text.len() < PAGE_BYTES {
            text += &format!("\n## Section {}\n\n", rng.u32(..));
            (0..10).for_each(|_| text.extend([rng.choice(&*prose).unwrap(), "\n\n"]));
            text += &format!("```rust\n// Page {page}\n{}\n```\n", rng.choice(&*code).unwrap());
        }
        let top = "../".repeat(paths[page].matches('/').count());
        (0..3).fold(text, |text, _| {
            text + &format!("\nSee [another page]({top}{}).\n", rng.choice(&*paths).unwrap())
        })
    }
}

/// The files of one kind at the top of a folder, joined in order of name.
fn texts(folder: &Path, extension: &str) -> String {
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    files.sort();
    files.iter().map(|file| fs::read_to_string(file).unwrap() + "\n").collect()
}
