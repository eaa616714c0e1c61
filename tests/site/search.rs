//! What the search index holds, and which of its files a build writes. What it finds is tested in
//! a browser, in `tests/browser/search.test.mjs`.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::harness::{Built, Site};

/// The files of the index in one tree, by name.
fn index(built: &Built, tree: &str) -> BTreeMap<String, String> {
    let folder = format!("{tree}/assets/trifold/search/");
    let files = built.files().into_iter().filter_map(|(path, bytes)| {
        Some((path.strip_prefix(&folder)?.to_owned(), String::from_utf8(bytes).unwrap()))
    });
    files.collect()
}

/// The text of a page with words of its own, and some that all pages have.
fn text(page: usize) -> String {
    let mut text = format!("# Page {page}\n");
    for word in 0..500 {
        let heading = if word % 200 == 199 { "\n\n## Notes\n" } else { "" };
        write!(text, "clay w{:x}p{page} {heading}", word * 7919 % 4096).unwrap();
    }
    text
}

fn large_site() -> Site {
    (0..70).fold(Site::plain(), |site, page| site.file(&format!("p{page}.md"), text(page)))
}

#[test]
fn both_trees_have_the_same_index_of_small_files() {
    let built = large_site().build().clean();
    let files = index(&built, "_site");
    assert_eq!(files, index(&built, "_site-offline"));
    assert!(files.len() > 20 && files.values().all(|file| file.len() < 40 << 10));
}

#[test]
fn the_index_does_not_depend_on_the_threads() {
    let site = large_site();
    let [one, two] = [1, 2].map(|jobs| site.build_afresh_with(|build| build.jobs(jobs)));
    assert_eq!(index(&one, "_site"), index(&two, "_site"));
}

/// The files of the index that `change` adds or alters, after checking them against a clean build.
fn changed_by(change: impl FnOnce(&Site)) -> Vec<String> {
    let site = large_site();
    let before = index(&site.build(), "_site");
    change(&site);
    let after = index(&site.build(), "_site");
    assert_eq!(after, index(&site.build_afresh(), "_site"));
    assert!(after.len() > 40);
    let changed = after.into_iter().filter(|(name, file)| before.get(name) != Some(file));
    changed.map(|(name, _)| name).collect()
}

#[test]
fn a_new_word_changes_few_files_wherever_it_stands() {
    for text in [text(3) + " celadon", text(3).replacen("clay", "celadon clay", 1)] {
        // The list of files, the vocabulary, a run, and the shards of the word and the one before.
        let changed = changed_by(|site| site.write("p3.md", text));
        assert!((4..=6).contains(&changed.len()), "{changed:?}");
    }
}

#[test]
fn a_new_page_leaves_the_ids_of_the_others() {
    let changed = changed_by(|site| site.write("a.md", "# Celadon\n"));
    assert!((4..=6).contains(&changed.len()), "{changed:?}");
}

#[test]
fn a_new_link_changes_no_shard() {
    let changed = changed_by(|site| site.write("p3.md", text(3) + "[](p4.md)"));
    assert_eq!(changed, ["index.js"]);
}

#[test]
fn a_huge_heading_is_not_repeated_with_each_passage() {
    let page = format!("# A\n## {}\n{}", "kiln ".repeat(10_000), "clay ".repeat(40_000));
    let files = index(&Site::plain().file("a.md", &page).build(), "_site");
    assert!(files.values().map(String::len).sum::<usize>() < page.len() * 2);
}

#[test]
fn a_new_title_or_address_reaches_the_index() {
    let site = Site::jekyll("").page("a.md", "title: Bisque", "Fire it.");
    site.build();
    for front_matter in ["title: Burnish", "title: Burnish\npermalink: /polish/"] {
        site.write("a.md", format!("---\n{front_matter}\n---\nFire it."));
        assert_eq!(index(&site.build(), "_site"), index(&site.build_afresh(), "_site"));
    }
    let all: String = index(&site.build(), "_site").into_values().collect();
    assert!(all.contains(r#""polish/","polish/index.html""#));
}

#[test]
fn an_excluded_page_is_absent_and_keywords_are_present() {
    let built = Site::plain()
        .page("a.md", "search_exclude: true", "# Tenmoku\nIron.")
        .page("b.md", "index: [sgraffito]", "# Carving")
        .build();
    let all: String = index(&built, "_site").into_values().collect::<String>().to_lowercase();
    assert!(all.contains("sgraffito") && !all.contains("tenmoku") && !all.contains("iron"));
}

#[test]
fn a_site_without_search_has_no_index() {
    let built = Site::plain().file("a.md", "# A").file("trifold.toml", "search = false").build();
    assert!(index(&built.clean(), "_site").is_empty());
}

#[test]
fn every_file_is_one_call_with_json() {
    let title = "\"</script>\\ \u{2028}";
    let page = format!("# `{title}`\n<h2 id='a\"'>x<h3>nested</h3></h2>\n\n## `\"\\`\n");
    let built = Site::plain().file("a.md", page).file("empty.md", "").build();
    let files = index(&built, "_site");
    assert!(files.values().any(|file| file.contains(r#"\"</script>\\"#)));
    for (name, file) in files {
        let call = format!("trifoldSearch(\"{}\",", name.trim_end_matches(".js"));
        let json = file.strip_circumfix(&call, ")\n").unwrap();
        serde_json::from_str::<serde_json::Value>(json).unwrap();
    }
}
