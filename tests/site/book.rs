//! The book: which pages it has, `book.html`, and when there is a PDF.

use crate::harness::{Built, Site};

const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>"#;

fn html(built: &Built) -> String {
    built.read("_site-pdf/book.html")
}

/// The headings of the body as `level text`, separated by `; `.
fn outline(built: &Built) -> String {
    let html = html(built);
    let headings = html.split("<h").filter_map(|rest| {
        let level = rest.chars().next().filter(char::is_ascii_digit)?;
        let (inside, _) = rest.split_once("</h")?;
        let text: String =
            inside.split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect();
        Some(format!("{level} {text}"))
    });
    headings.collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn assert_holds(built: &Built, parts: &[&str]) {
    let html = html(built);
    for part in parts {
        assert!(html.contains(part), "no {part} in:\n{html}");
    }
}

/// A site with permalinks, parents and an order, and this `_book.yml`.
fn garden(plan: &str) -> Site {
    let page = |site: Site, (path, keys): (&str, &str)| {
        let title = keys.split(';').next().unwrap();
        site.page(path, &format!("title: {keys}"), &format!("# {title}\nAbout it.\n"))
    };
    let pages = [
        ("index.md", "Home; permalink: /"),
        ("why.md", "Why; permalink: /why"),
        ("plants.md", "Plants; permalink: /plants/; nav_order: 2"),
        ("leek.md", "Leek; permalink: /plants/Leek; parent: Plants"),
        ("bean.md", "bean; permalink: /plants/bean; parent: Plants"),
        ("yam.md", "Yam; permalink: /plants/yam; parent: Plants; nav_order: 1"),
        ("tools.md", "Tools; permalink: /tools/; nav_order: 1"),
        ("hoe.md", "Hoe; permalink: /tools/hoe; parent: Tools"),
    ];
    pages.into_iter().fold(Site::jekyll("").file("_book.yml", plan), page)
}

#[test]
fn the_book_follows_the_sidebar() {
    let summary = "# Summary\n[Pre](p.md)\n# Making\n- [Clay](a.md)\n  - [Storing](b.md)\n- [Draft]()\n\n---\n[End](e.md)\n";
    let site = Site::book("", summary)
        .file("p.md", "# Pre\n")
        .file("a.md", "# Clay\n## Wedging\n")
        .file("b.md", "Untitled.\n# Bags\n")
        .file("e.md", "## End\n### Last\n");
    let built = site.build().clean();
    let expected = "1 Pre; 1 Making; 2 1 Clay; 3 Wedging; 3 1.1 Storing; 4 Bags; 1 End; 2 Last";
    assert_eq!(outline(&built), expected);
    assert_holds(&built, &["Part I", r##"<a href="#ch-b">"##, r##"<a href="#pt-1">"##]);
}

#[test]
fn a_first_heading_does_not_repeat_the_title_of_its_page() {
    let site = Site::book("", "- [Clay](a.md)\n- [Kilns](b.md)\n- [Ash](c.md)\n")
        .file("c.md", "<nav>Menu</nav>\n\n# Ash\n## Oak\n")
        .file("a.md", "## Clay\nDamp.\n## Wedging\n")
        .file("b.md", "## Gas\n[Back](a.md#clay)\n## Wood\n");
    let built = site.build().clean();
    assert_eq!(outline(&built), "1 1 Clay; 2 Wedging; 1 2 Kilns; 2 Gas; 2 Wood; 1 3 Ash; 2 Oak");
    assert_holds(&built, &[r#"<span id="ch-a-clay">"#]);
}

#[test]
fn pages_outside_the_sidebar_come_last_unless_they_hide_from_search() {
    let site = Site::jekyll("")
        .page("a.md", "title: A; nav_exclude: true", "# A\n")
        .page("b.md", "title: B", "# B\n")
        .page("c.md", "title: C; nav_exclude: true", "# C\n")
        .page("d.md", "title: D; nav_exclude: true; search_exclude: true", "# D\n")
        .page("404.md", "permalink: /404.html", "# Lost\n");
    assert_eq!(outline(&site.build().clean()), "1 B; 1 Further pages; 2 A; 2 C");
}

#[test]
fn one_footnote_label_serves_two_chapters() {
    let site = Site::book("", "- [A](a.md)\n- [B](b.md)\n")
        .file("a.md", "# A\nHot[^n]\n\n[^n]: Wear gloves.\n")
        .file("b.md", "# B\nDusty[^n]\n\n[^n]: Wear a mask.\n");
    let built = site.build().clean();
    assert_holds(&built, &[r##"href="#ch-b-footnote-n""##, r#"id="ch-b-footnote-n""#]);
}

#[test]
fn ids_that_would_collide_do_not() {
    let site = Site::plain()
        .file(
            "a.md",
            "# A\n## B\n## C d\n[1](a/b.md) [2](#b) [3](a/c.md#d) [4](a-b.md) [5](<é %25.md>)\n",
        )
        .file("a/b.md", "# Inner\n")
        .file("a/c.md", "# Other\n## D\n")
        .file("a-b.md", "# Dashed\n")
        .file("é %.md", "# Odd\n");
    let built = site.build().clean();
    assert_holds(&built, &[r##""#ch-a-b">2<"##, r##""#ch-a-c_2-d">3<"##, r#"id="ch-é""#]);
}

#[test]
fn only_what_is_shown_is_copied_and_the_rest_is_linked() {
    let page = "# A\n![x](img/used.svg) [file](img/linked.svg) [out](b.md#b)\n<details><summary>s</summary></details>\n";
    let site = Site::plain()
        .file("_book.yml", "left_out:\n  - page: /b\n")
        .file("a.md", page)
        .file("b.md", "# B\n![y](img/linked.svg)\n")
        .file("img/used.svg", SVG)
        .file("img/linked.svg", SVG);
    let built = site.build_with(|build| build.url("https://example.org").baseurl("/g")).clean();
    let files: Vec<_> =
        built.files().into_keys().filter(|path| path.starts_with("_site-pdf")).collect();
    let expected = [".trifold-inventory", "book.css", "book.html", "img/used.svg"];
    assert_eq!(files, expected.map(|path| format!("_site-pdf/{path}")));
    assert_holds(
        &built,
        &[
            "https://example.org/g/b.html#b",
            "https://example.org/g/img/linked.svg",
            "<details open",
        ],
    );
    assert_holds(&site.build(), &[r#"href="../_site-offline/b.html#b""#]);
}

#[test]
fn titles_stay_text_and_the_shell_can_be_replaced() {
    let site = Site::plain().file("trifold.toml", "title = '<b>&\"'").page(
        "a.md",
        "title: '<i>\"&'",
        "Text.\n",
    );
    let built = site.build().clean();
    assert!(!html(&built).contains("<b>") && !html(&built).contains("<i>"));
    assert_holds(&built, &["<title>&lt;b&gt;&amp;&quot;</title>", "<h1>&lt;i&gt;&quot;&amp;</h1>"]);

    site.write("_theme/book/book.html", "<main>{{ contents | length }}{{ body | safe }}</main>");
    assert!(html(&site.build().clean()).starts_with("<main>1<article"));
    site.write("_theme/book/book.html", "\n{% if %}");
    site.build().fails(&["_theme/book/book.html:2"]);
}

#[test]
fn the_language_chooses_the_digits_and_the_order_of_the_index() {
    let page = "---\nkeywords: [گل, لب, پل, تب]\n---\n# Clay\n";
    let site = Site::book("", "# Summary\n# Making\n- [Clay](a.md)\n").file("a.md", page);
    site.write("../trifold.toml", "language = 'fa'");
    let built = site.build().clean();
    assert_holds(&built, &["بخش ۱", ">۱</span> Clay", "symbols: ۰ ۱ ۲"]);
    let html = html(&built);
    let places = ["پل", "تب", "گل", "لب"].map(|term| html.find(&format!("<dt>{term}<")).unwrap());
    assert!(places.is_sorted());
}

#[test]
fn a_plan_orders_and_shifts_pages() {
    let plan = "
front_matter:
  - { title: Read Me, page: /, no_descent: true }
parts:
  - title: Growing &amp; more
    subtitle: '*Slowly*'
    intro: Start with [leeks](/plants/Leek).
    foreword_page: /why
    pages: [/plants/, /tools/]
";
    let built = garden(plan).build().clean();
    let expected =
        "2 Home; 1 Growing &amp; more; 2 Why; 2 Tools; 3 Hoe; 2 Plants; 3 Yam; 3 bean; 3 Leek";
    assert_eq!(outline(&built), expected);
    assert_holds(
        &built,
        &[
            r#"id="ch-read-me""#,
            r#"id="pt-1-title""#,
            "<em>Slowly</em>",
            r##"<a href="#ch-plants-Leek">leeks"##,
            r#"data-running-head="Tools - Hoe""#,
            r#"class="part-foreword"#,
        ],
    );
}

#[test]
fn flags_decide_which_heading_stands_for_a_chapter() {
    let with = |part: &str, chapter: &str| {
        garden(&format!(
            "parts:\n  - {{ title: P, {part} chapters: [{{ title: Kit, {chapter} landing_page: /tools/, nav_page: Tools/ }}] }}\n\
             left_out:\n  - {{ pages: [/plants, /why], reason: later }}\n  - {{ nav_page: Home, no_descent: true }}\n"
        ))
        .build()
        .clean()
    };
    for (part, chapter, expected) in [
        ("", "", "1 P; 2 Kit; 4 Hoe"),
        ("", "landing_is_target: true,", "1 P; 2 Kit; 4 Hoe"),
        ("", "no_outline_entry: true,", "1 P; 3 Tools; 4 Hoe"),
        ("", "no_heading_shift: true,", "1 P; 2 Kit; 3 Hoe"),
        (
            "no_heading_shift: yes, no_outline_entry: true,",
            "no_heading_shift: true,",
            "2 Kit; 2 Hoe",
        ),
    ] {
        assert_eq!(outline(&with(part, chapter)), expected, "{part} {chapter}");
    }
    let closed = r#"id="chd-tools-title" data-pdf-bookmark-closed>Kit</h2>"#;
    assert_holds(&with("", "outline_closed: true,"), &[closed, r#"<span id="ch-tools-tools">"#]);
    let inserted = with("", "outline_closed: true, landing_is_target: true,");
    assert_holds(&inserted, &[">Kit</p>", "<h2 data-pdf-bookmark-closed>Kit</h2>"]);
}

#[test]
fn a_plan_without_front_matter_in_its_pages_keeps_the_sidebar_order() {
    let site = Site::book("", "- [Zinc](z.md)\n- [Ash](a.md)\n")
        .file("../_book.yml", "parts:\n  - { title: P, pages: [a.md, z.md] }\n")
        .file("z.md", "# Zinc\n")
        .file("a.md", "# Ash\n");
    assert_eq!(outline(&site.build().clean()), "1 P; 2 Zinc; 2 Ash");
}

#[test]
fn what_a_plan_misses_is_a_warning() {
    let plan = "parts:
  - title: P
    landing_page: /nowhere/
    page: /plants/
    nav_page: Tools/Hoo
  - title: Q
    page: /plants/yam
left_out:
  - page: /plants/bean
";
    let built = garden(plan).build();
    assert!(built.report.is_success());
    assert_eq!(html(&built).matches(">Yam</h").count(), 1);
    built
        .reports(&["_book.yml:3:", "no page matches `/nowhere/`"])
        .reports(&["_book.yml:5:", "did you mean `Tools/Hoe`?"])
        .reports(&["_book.yml:6:", "adds no page"])
        .reports(&["_book.yml:9:", "`/plants/bean` is both"])
        .reports(&["hoe.md", "`/tools/hoe` is neither"]);
}

#[test]
fn a_mistake_in_a_plan_is_an_error_and_the_rest_still_counts() {
    let plan = "parts:
  - title: P
    page: /
    no_decent: true
    outline_closed: maybe
    chapters:
      - { title: [x], intro: x, page: / }
      - oops
leftout: []
";
    let built = garden(plan).build();
    assert!(outline(&built).contains("Leek"));
    built
        .fails(&["_book.yml:4:5", "unknown key `no_decent`", "did you mean `no_descent`?"])
        .fails(&["_book.yml:5:", "`true` or `false`"])
        .fails(&["_book.yml:7:", "`title` must be text"])
        .fails(&["_book.yml:7:", "unknown key `intro` in a chapter"])
        .fails(&["a chapter must have keys"])
        .fails(&["_book.yml:9:", "did you mean `left_out`?"]);
    assert!(
        outline(&garden("parts: [").build().fails(&["_book.yml", "invalid YAML"])).contains("Leek")
    );
    garden(&format!("parts:\n  - pages: [{}]", "x,".repeat(20_000)))
        .build()
        .fails(&["more than 20000"]);
}

#[cfg(not(feature = "pdf"))]
#[test]
fn asking_for_a_pdf_without_the_feature_says_how_to_get_it() {
    let built = Site::plain().file("a.md", "# A\n").build_with(|build| build.pdf(true));
    assert!(built.fails(&["`pdf` feature", "features = "]).report.pdf().is_none());
}

#[cfg(feature = "pdf")]
mod pdf {
    use std::fs;

    use super::*;

    fn typeset(site: &Site) -> Built {
        site.build_with(|build| build.pdf(true))
    }

    #[test]
    fn it_is_kept_while_it_is_current_and_no_longer() {
        let site = Site::plain().file("a.md", "# A\n![x](x.svg) \u{10FFFD}\n").file("x.svg", SVG);
        assert!(site.build().report.pdf().is_none());
        let file = typeset(&site).reports(&["U+10FFFD"]).report.pdf().unwrap().to_owned();
        let written = || fs::metadata(&file).unwrap().modified().unwrap();
        let first = written();
        assert!(site.build().clean().report.pdf().is_some());
        typeset(&site).reports(&["a.md:2:", "U+10FFFD"]);
        assert_eq!(written(), first);

        for (path, content) in [
            ("x.svg", &*SVG.replace('9', "8")),
            ("a.md", "# A\nChanged.\n"),
            ("trifold.toml", "paper = \"letter\""),
            ("_book.yml", "parts:\n  - { title: P, page: / }"),
            ("_theme/book/style.typ", "#import \"sheets.typ\": *\n#import \"content.typ\": *\n"),
        ] {
            site.write(path, content);
            assert!(site.build().report.pdf().is_none() && !file.exists(), "after {path}");
            assert!(typeset(&site).report.pdf().is_some());
        }
    }

    #[test]
    fn its_warnings_outlive_the_cache() {
        let site = Site::plain().file("a.md", "# A\n![x](x.png)\n").file("x.png", "no image");
        typeset(&site).reports(&["a.md:2:", "`x.png`"]);
        let state = fs::read_dir(site.out().join(".trifold")).unwrap().map(Result::unwrap);
        let caches: Vec<_> =
            state.filter(|file| file.file_name().to_string_lossy().starts_with("cache")).collect();
        assert!(!caches.is_empty());
        caches.iter().for_each(|cache| fs::remove_file(cache.path()).unwrap());
        assert!(site.build().clean().report.pdf().is_some());
        typeset(&site).reports(&["a.md:2:", "`x.png`"]);
    }

    #[test]
    fn it_has_the_same_bytes_on_any_number_of_threads() {
        let site = Site::plain().file("a.md", "# A\n[b](b.md#c)\n").file("b.md", "# B\n## C\n");
        let built = |jobs| site.build_afresh_with(|build| build.pdf(true).jobs(jobs)).clean();
        let one = built(1);
        one.assert_same(&built(3));
        let pdf = String::from_utf8_lossy(&one.files()["_site-pdf/book.pdf"]).into_owned();
        assert!(pdf.starts_with("%PDF") && pdf.contains("/Outlines") && pdf.contains("/Link"));
        assert!(!pdf.contains("/URI"));
    }

    #[test]
    fn a_broken_style_is_an_error_and_can_read_nothing() {
        let site = Site::plain().file("a.md", "# A\n").file("secret.txt", "x");
        for (style, reason) in [
            ("\n#read(\"/secret.txt\")", "file not found"),
            ("\n#import \"@preview/cetz:0.4.0\"", "cannot use packages"),
        ] {
            site.write("_theme/book/look.typ", style);
            let built = typeset(&site).fails(&[reason, "line 2 of `book/look.typ`"]);
            assert!(built.has("a.html") && built.report.pdf().is_none());
        }
    }
}
