//! What is withdrawn leaves the trees, and nothing of anyone else's is lost.

use std::fs::{self, File};
use std::thread;
use std::time::Duration;

use trifold::Severity;

use crate::harness::{Built, Site, snapshot, write};

const TREES: [&str; 3] = ["_site", "_site-offline", "_site-pdf"];

fn site() -> Site {
    Site::plain()
        .file("index.md", "# Home\n")
        .file("a/secret.md", "# Celadon\n![](celadon.svg)\n")
        .file("a/celadon.svg", "<svg/>")
}

fn withdraw(site: &Site) {
    site.write("a/secret.md", "---\ndraft: true\n---\n# Celadon\n");
    site.remove("a/celadon.svg");
}

#[track_caller]
fn assert_withdrawn(built: &Built) {
    assert_eq!(["secret", "eladon"].map(|text| built.holding(text)).concat(), [""; 0]);
}

fn notes(built: &Built) -> Vec<&str> {
    let notes = built.report.diagnostics().iter().filter(|found| found.severity == Severity::Note);
    notes.map(|note| note.message.as_str()).collect()
}

fn set_aside(site: &Site) -> Vec<(String, String)> {
    let files = snapshot(&site.out().join(".trifold/set-aside")).into_iter();
    files.map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap())).collect()
}

/// Leaves the trees as release 0.1.0 did, with a manifest of version 1 and no inventories.
fn make_like_first_release(site: &Site) {
    for tree in TREES {
        fs::remove_file(site.out().join(tree).join(".trifold-inventory")).unwrap();
    }
    write(&site.out().join("_site/assets/trifold/search/t9.js"), "celadon");
    let mut manifest = String::from("trifold manifest 1\n");
    for (path, bytes) in crate::harness::trees(&site.out()) {
        manifest += &format!("ab 0 {:x} 18f7904c6f5662ac {path}\n", bytes.len());
    }
    write(&site.out().join(".trifold/manifest"), manifest);
}

#[test]
fn only_what_trifold_wrote_is_deleted() {
    let site = site();
    let theirs = ["_site/draft.txt", "_site/.git/HEAD", "_site/a/mine.txt"];
    theirs.iter().for_each(|path| write(&site.out().join(path), "mine\n"));
    site.build().clean();
    withdraw(&site);
    let built = site.build().clean();
    assert_withdrawn(&built);
    assert!(!site.out().join("_site-offline/a").exists());
    assert_eq!(theirs.map(|path| built.read(path)), ["mine\n"; 3]);
    assert_eq!((notes(&built), set_aside(&site)), (vec![], vec![]));
}

#[test]
fn a_withdrawn_file_goes_even_if_it_was_changed() {
    let site = site();
    let page = site.build().html("a/secret.html") + "\n";
    write(&site.out().join("_site/a/secret.html"), &page);
    write(&site.out().join("_site/a/celadon.svg"), "<svg />");
    withdraw(&site);
    assert_withdrawn(&site.build().clean().reports(&["removed", "_site/a/secret.html"]));
    assert!(set_aside(&site).contains(&("1/_site/a/secret.html".into(), page)));
}

#[test]
fn a_withdrawn_file_goes_even_if_the_manifest_is_lost() {
    let site = site();
    site.build().clean();
    fs::remove_dir_all(site.out().join(".trifold")).unwrap();
    write(&site.out().join("_site/CNAME"), "mine");
    withdraw(&site);
    let built = site.build().clean();
    assert_eq!((built.html("CNAME"), notes(&built)), ("mine".into(), vec![]));
    fs::remove_file(site.out().join("_site/CNAME")).unwrap();
    built.assert_same(&site.build_afresh());
}

#[test]
fn a_page_that_arrived_with_someone_elses_build_can_be_withdrawn() {
    let (here, there) = (Site::plain().file("index.md", "# Home\n"), site());
    here.build().clean();
    for (path, bytes) in there.build().files() {
        write(&here.out().join(path), bytes);
    }
    here.build().assert_same(&here.build_afresh());
}

#[test]
fn the_inventory_names_no_page() {
    let inventory = site().build().html(".trifold-inventory");
    assert!(inventory.lines().skip(1).all(|line| u64::from_str_radix(line, 16).is_ok()));
}

#[test]
fn a_folder_of_the_first_release_is_taken_over() {
    for has_manifest in [true, false] {
        let site = site();
        let home = site.build().html("index.html");
        make_like_first_release(&site);
        if !has_manifest {
            fs::remove_dir_all(site.out().join(".trifold")).unwrap();
        }
        let theirs = [("CNAME", "mine"), ("a/mine.html", "mine"), ("v1/index.html", &home)];
        theirs.iter().for_each(|(path, text)| write(&site.out().join("_site").join(path), text));
        site.write("a/secret.md", "---\ndraft: true\n---\n");
        let built = site.build().reports(&["did not write", "a/mine.html", "v1/index.html"]);
        assert!(built.report.is_success() && !built.has("a/secret.html"));
        assert!(!built.has("assets/trifold/search/t9.js"));
        assert!(theirs.iter().all(|(path, text)| built.html(path) == *text));
    }
}

#[test]
fn a_foreign_page_stays_and_is_named_once() {
    let site = site();
    for page in ["_site/old.html", "_site/a/later.html", "_site/new/deep/last.html"] {
        write(&site.out().join(page), "mine");
        let built = site.build_with(|build| build.strict(true)).reports(&["did not write", page]);
        assert!(built.report.is_success() && built.read(page) == "mine");
        assert_eq!(notes(&built).concat().matches("_site/").count(), 1);
        assert_eq!(notes(&site.build()), [""; 0]);
    }
}

#[test]
fn a_foreign_file_in_the_way_is_set_aside() {
    let site = site();
    write(&site.out().join("_site/index.html"), "first");
    write(&site.out().join("_site/a/celadon.svg"), "<svg/>");
    site.build().clean().reports(&["replaced `_site/index.html`, which", "set-aside"]);
    write(&site.out().join("_site/b.html"), "second");
    site.write("b.md", "# B\n");
    assert_eq!(notes(&site.build().clean()).len(), 1);
    let kept = [("1/_site/index.html", "first"), ("2/_site/b.html", "second")];
    assert_eq!(set_aside(&site), kept.map(|(path, text)| (path.into(), text.into())));
}

#[test]
fn someone_elses_rules_for_crawlers_stay() {
    const CLOSED: &str = "User-agent: *\nDisallow: /\n";
    for (was_built, keeps_manifest) in [(false, true), (true, true), (true, false)] {
        let site = site().file("trifold.toml", "url = 'https://example.org'");
        if was_built {
            site.build().clean();
        }
        if !keeps_manifest {
            fs::remove_dir_all(site.out().join(".trifold")).unwrap();
        }
        write(&site.out().join("_site/robots.txt"), CLOSED);
        for _ in 0..2 {
            assert_eq!(site.build().clean().html("robots.txt"), CLOSED);
        }
    }
}

#[test]
fn an_asset_with_the_same_size_and_time_is_fresh() {
    let site = site().file("style.css", "a{background:url(/1.png)}");
    // The second round waits until the files' times are trusted.
    for (round, pause) in [(2, 0), (3, 60)] {
        thread::sleep(Duration::from_millis(pause));
        site.build();
        for (path, text) in [
            ("a/celadon.svg", format!("<sv{round}/>")),
            ("style.css", format!("{}{{background:url(/{round}.png)}}", ["b", "i"][round % 2])),
        ] {
            let modified = fs::metadata(site.path(path)).unwrap().modified().unwrap();
            site.write(path, text);
            let file = File::options().write(true).open(site.path(path)).unwrap();
            file.set_modified(modified).unwrap();
        }
        thread::sleep(Duration::from_millis(pause));
        site.build().assert_same(&site.build_afresh());
    }
}

#[test]
fn too_few_pages_leave_the_trees_as_they_were() {
    let site = site();
    let before = site.build().files();
    withdraw(&site);
    assert_eq!(site.build_with(|build| build.min_pages(2)).fails(&["min-pages"]).files(), before);
}

#[test]
fn a_file_that_cannot_be_written_holds_up_no_other() {
    let site = site();
    site.build().clean();
    write(&site.out().join("_site/b.html/mine"), "");
    site.write("b.md", "# B\n");
    site.write("c.md", "# C\n");
    withdraw(&site);
    let built = site.build().fails(&["cannot write", "b.html"]);
    assert_withdrawn(&built);
    assert!(built.has("c.html") && built.report.tree(trifold::Tree::Online).is_some());
}
