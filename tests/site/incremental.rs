//! A build on top of another gives what a clean build would, and writes only what changed.

#[path = "../support/edits.rs"]
mod edits;

use std::collections::BTreeMap;
use std::fs;
use std::time::SystemTime;

use self::edits::{Author, FORMATS};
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
    let site = Site::plain();
    let mut author = Author::new(site.source(), "", 1);
    for index in 0..60 {
        site.write(
            &format!("d{}/p{index}.md", index % 4),
            author.page().replace("permalink", "link"),
        );
    }
    site.build_with(|build| build.jobs(1))
        .assert_same(&site.build_afresh_with(|build| build.jobs(5)));
}

#[test]
fn random_edits_give_the_same_bytes_and_diagnostics_as_a_clean_build() {
    for (format, seed) in FORMATS.into_iter().zip(1..) {
        let site = Site::plain();
        let mut author = Author::new(site.source(), format, seed);
        for step in 0..40 {
            println!("{format}, step {step}: {}", author.edit());
            let (built, afresh) = (site.build(), site.build_afresh());
            assert_eq!(built.report.diagnostics(), afresh.report.diagnostics());
            // After a fatal error the last output stays, and a clean build has none.
            if afresh.has("index.html") {
                built.assert_same(&afresh);
            }
        }
    }
}

#[test]
fn a_new_page_rewrites_only_the_pages_that_show_it() {
    let site = Site::plain();
    for number in 0..90 {
        site.write(&format!("d{}/p{number}.md", number % 9), format!("# Pot {number}\n"));
    }
    site.build().clean();
    let before = times(&site);
    site.write("d4/p41.md", "# New pot\n");
    site.build().clean().assert_same(&site.build_afresh());
    let is_page = |path: &String| path.starts_with("_site/d") && !path.starts_with("_site/d4/");
    let others =
        |times: BTreeMap<_, _>| Vec::from_iter(times.into_iter().filter(|(path, _)| is_page(path)));
    assert_eq!(others(times(&site)), others(before));
}
