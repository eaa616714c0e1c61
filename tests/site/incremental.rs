//! A build on top of another gives what a clean build would, and writes only what changed.

use std::collections::BTreeMap;
use std::fs;
use std::time::SystemTime;

use fastrand::Rng;

use crate::crawler;
use crate::harness::Site;

fn times(site: &Site) -> BTreeMap<String, SystemTime> {
    let files = crawler::list(&site.out()).into_iter().filter(|path| !path.starts_with(".trifold"));
    files
        .map(|path| {
            (path.clone(), fs::metadata(site.out().join(path)).unwrap().modified().unwrap())
        })
        .collect()
}

#[test]
fn a_renamed_or_deleted_page_leaves_no_trace() {
    let site = Site::jekyll("")
        .page("a.md", "title: Ash", "a")
        .page("b.md", "title: Bisque", "b")
        .page("c.md", "title: Crawl", "c");
    site.build().clean();
    site.write("b.md", "---\ntitle: Burnish\n---\nb");
    site.remove("c.md");
    let built = site.build().clean();
    built.assert_same(&site.build_afresh());
    assert_eq!(
        [built.holding("Bisque"), built.holding("Crawl"), built.holding("/c.html")].concat(),
        [""; 0]
    );
}

#[test]
fn only_changed_files_are_written() {
    let site = Site::plain()
        .file("index.md", "# Home\n")
        .file("a.md", "# A\nOne.\n")
        .file("b.md", "# B\n")
        .file("cone.svg", "<svg/>");
    site.build().clean();
    let before = times(&site);
    site.build().clean();
    assert_eq!(times(&site), before);

    site.write("a.md", "# A\nOne. Two.\n");
    site.build().clean();
    let changed: Vec<_> = times(&site)
        .into_iter()
        .filter(|(path, time)| before.get(path) != Some(time) && !path.contains("/search/"))
        .map(|(path, _)| path)
        .collect();
    assert_eq!(changed, ["_site-offline/a.html", "_site-pdf/book.html", "_site/a.html"]);
}

#[test]
fn output_that_was_damaged_or_deleted_comes_back() {
    let site = Site::plain().file("index.md", "# Home\n").file("cone.svg", "<svg/>");
    let before = site.build().files();
    fs::write(site.out().join("_site/index.html"), "defaced").unwrap();
    fs::remove_file(site.out().join("_site/cone.svg")).unwrap();
    fs::remove_dir_all(site.out().join("_site-pdf")).unwrap();
    assert_eq!(site.build().clean().files(), before);
}

#[test]
fn one_thread_and_several_give_the_same_bytes() {
    let mut rng = Rng::with_seed(1);
    let site = start("");
    for index in 0..60 {
        site.write(&format!("d{}/p{index}.md", index % 4), page(&mut rng, false));
    }
    site.build_with(|build| build.jobs(1))
        .assert_same(&site.build_afresh_with(|build| build.jobs(5)));
}

#[test]
fn random_edits_give_the_same_bytes_and_diagnostics_as_a_clean_build() {
    for (seed, config) in [(1, ""), (2, "_config.yml"), (3, "book.toml")] {
        let (mut rng, site) = (Rng::with_seed(seed), start(config));
        for step in 0..40 {
            let edit = edit(&site, config, &mut rng);
            println!("seed {seed}, step {step}: {edit}");
            let (built, afresh) = (site.build(), site.build_afresh());
            assert_eq!(built.report.diagnostics(), afresh.report.diagnostics());
            // After a fatal error the last output stays, and a clean build has none.
            if afresh.has("index.html") {
                built.assert_same(&afresh);
            }
        }
    }
}

const PAGES: [&str; 6] = ["a.md", "b.md", "c.md", "d/index.md", "d/e.md", "d/f g.md"];
const WORDS: [&str; 6] = ["Ash", "Bisque", "Cone", "Dunt", "Engobe", "Flux"];

fn start(config: &str) -> Site {
    let site = Site::plain().file("index.md", "# Home\n").file("_includes/part.md", "Part.");
    match config {
        "book.toml" => {
            site.file(config, "[book]\nsrc = \".\"\n").file("SUMMARY.md", "- [Home](index.md)\n")
        }
        "_config.yml" => site.file(config, "title: T\n"),
        _ => site,
    }
}

fn page(rng: &mut Rng, is_liquid: bool) -> String {
    let mut word = || WORDS[rng.usize(..WORDS.len())];
    let (title, heading, anchor, keys) = (
        word(),
        word(),
        word().to_lowercase(),
        [
            "nav_order: 1",
            "nav_exclude: true",
            "parent: Ash",
            "permalink: /moved",
            "redirect_from: /old",
            "summary: S",
            "search_exclude: true",
        ],
    );
    let key = rng.choice(keys).filter(|_| rng.u8(..3) == 0).unwrap_or_default();
    let expanded = if is_liquid {
        "{% include part.md %} {{ site.data.kiln.name }} {{ site.pages | size }}"
    } else {
        "{{#include part.txt}}"
    };
    let (target, text) = (rng.choice(PAGES).unwrap().replace(' ', "%20"), rng.u8(..4));
    format!(
        "---\ntitle: {title}\n{key}\n---\n## {heading}\n\nText {text}. [x](/{target}#{anchor}) ![y](/cone.svg)\n\n{expanded}\n"
    )
}

/// Makes one random change, and says what it was.
fn edit(site: &Site, config: &str, rng: &mut Rng) -> String {
    let (path, other, word) =
        (rng.choice(PAGES).unwrap(), rng.choice(PAGES).unwrap(), rng.choice(WORDS).unwrap());
    let (file, content) = match rng.u8(..14) {
        0 => return format!("delete {path}: {:?}", fs::remove_file(site.path(path))),
        1 => {
            return format!(
                "rename {path} to {other}: {:?}",
                fs::rename(site.path(path), site.path(other))
            );
        }
        2 => (rng.choice(["part.txt", "d/part.txt", "_includes/part.md"]).unwrap(), word.into()),
        3 => ("_data/kiln.yml", format!("name: {word}")),
        4 => ("cone.svg", format!("<svg id='{word}{}'/>", "x".repeat(rng.usize(..500)))),
        5 => (
            "trifold.toml",
            rng.choice([
                "title = 'U'",
                "accent = 'red'",
                "offline = false",
                "search = false",
                "url = 'a.org/b'",
                "book = false",
                "",
            ])
            .unwrap()
            .into(),
        ),
        6 => (
            "_theme/partials/footer.html",
            format!("<footer>{word} {{{{ site.data.kiln }}}}</footer>"),
        ),
        7 | 8 if config == "book.toml" => (
            "SUMMARY.md",
            format!("- [Home](index.md)\n- [{word}](<{path}>)\n  - [Other](<{other}>)\n"),
        ),
        _ => (path, page(rng, config == "_config.yml")),
    };
    site.write(file, &content);
    format!("write {file}: {content:?}")
}
