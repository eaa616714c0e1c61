//! Random changes to a small site, in each format, after which a build must equal a clean one.

use std::fs;
use std::path::PathBuf;

use fastrand::Rng;

/// The settings file of each format. A plain folder has none.
pub const FORMATS: [&str; 3] = ["", "_config.yml", "book.toml"];

const PAGES: [&str; 7] = ["index.md", "a.md", "b.md", "c.md", "d/index.md", "d/e.md", "d/f g.md"];
const WORDS: [&str; 6] = ["Ash", "Bisque", "Cone", "Dunt", "Engobe", "Flux"];

const KEYS: [&str; 8] = [
    "nav_order: 1",
    "nav_exclude: true",
    "parent: Ash",
    "permalink: /moved",
    "redirect_from: /old",
    "summary: S",
    "search_exclude: true",
    "draft: true",
];

const SETTINGS: [&str; 7] = [
    "title = 'U'",
    "accent = 'red'",
    "offline = false",
    "search = false",
    "url = 'a.org/b'",
    "book = false",
    "",
];

/// Someone at work on the site in `folder`.
pub struct Author {
    folder: PathBuf,
    format: &'static str,
    rng: Rng,
}

impl Author {
    /// Writes the site's first files.
    pub fn new(folder: PathBuf, format: &'static str, seed: u64) -> Self {
        let mut author = Self { folder, format, rng: Rng::with_seed(seed) };
        for part in ["part.txt", "d/part.txt", "_includes/part.md"] {
            author.write(part, "Part.");
        }
        for path in &PAGES[..4] {
            let page = author.page();
            author.write(path, &page);
        }
        match format {
            "book.toml" => {
                author.write(format, "[book]\nsrc = \".\"\n");
                author.write("SUMMARY.md", "- [Home](index.md)\n- [A](a.md)\n- [B](b.md)\n");
            }
            "_config.yml" => author.write(format, "title: T\n"),
            _ => {}
        }
        author
    }

    /// Makes one change, and says what it was. About half change only the body of a page.
    pub fn edit(&mut self) -> String {
        let (path, other, word) = (self.pick(&PAGES), self.pick(&PAGES[1..]), self.pick(&WORDS));
        let text = fs::read_to_string(self.folder.join(path)).unwrap_or_default();
        let (file, content) = match self.rng.u8(..24) {
            0 => return format!("delete {other}: {:?}", fs::remove_file(self.folder.join(other))),
            1 if path != PAGES[0] => {
                let renamed = fs::rename(self.folder.join(path), self.folder.join(other));
                return format!("rename {path} to {other}: {renamed:?}");
            }
            2 => (self.pick(&["part.txt", "d/part.txt", "_includes/part.md"]), word.into()),
            3 => ("_data/kiln.yml", format!("name: {word}")),
            4 => ("cone.svg", format!("<svg id='{word}{}'/>", "x".repeat(self.rng.usize(..500)))),
            5 => ("trifold.toml", self.pick(&SETTINGS).into()),
            6 => (
                "_theme/partials/footer.html",
                format!("<footer>{word} {{{{ data.kiln }}}} {{{{ url('a.md') }}}}</footer>"),
            ),
            7 if self.format == "book.toml" => (
                "SUMMARY.md",
                format!("- [Home](index.md)\n- [{word}](<{path}>)\n  - [Other](<{other}>)\n"),
            ),
            8..12 => (path, self.page()),
            12..15 => (path, text.replace(self.pick(&WORDS), word)),
            15..19 => (path, format!("{text}\n## {word}\n")),
            _ => (path, format!("{text}\n{}\n", self.paragraph())),
        };
        self.write(file, &content);
        format!("write {file}: {content:?}")
    }

    /// The text of a new page.
    pub fn page(&mut self) -> String {
        let title = self.pick(&["title: Ash\n", "title: Cone\n", ""]);
        let key = if self.rng.u8(..4) == 0 { self.pick(&KEYS) } else { "" };
        format!("---\n{title}{key}\n---\n# {}\n\n{}\n", self.pick(&WORDS), self.paragraph())
    }

    fn paragraph(&mut self) -> String {
        let expanded = match self.format {
            "_config.yml" => self.pick(&[
                "{% include part.md %} {{ site.data.kiln.name }} {{ site.pages | size }}",
                "{% assign b = site.pages | where: 'path', 'b.md' %}{{ b[0].content | size }}",
                "",
                "",
            ]),
            _ => self.pick(&["{{#include part.txt}}", "", ""]),
        };
        let (target, anchor) = (self.pick(&PAGES).replace(' ', "%20"), self.pick(&WORDS));
        format!("{} fires. [x](/{target}#{anchor}) ![y](/cone.svg) {expanded}", self.pick(&WORDS))
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn write(&self, path: &str, content: &str) {
        let file = self.folder.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }
}
