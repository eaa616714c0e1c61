//! What a site says to search engines: tags from front matter, the sitemap and `robots.txt`.

use crate::harness::Site;

const URL: &str = "url = \"https://example.org\"";

#[test]
fn front_matter_gives_a_page_its_own_tags() {
    for site in [Site::plain(), Site::jekyll("")] {
        let site = site
            .file("trifold.toml", "url = \"https://example.org/docs\"")
            .page("a/b.md", "title: B; lang: ar_EG; image: c d.png; permalink: /x/y/", "")
            .page(
                "e.md",
                "title: E; canonical_url: https://example.com/?a&b; image: { path: /f.png }",
                "",
            )
            .page("g.md", "title: G; lang: no; canonical_url: e.md", "")
            .file("a/c d.png", "");
        let built = site.build().reports(&["e.md", "`/f.png`, is not in the site"]);
        for (page, part) in [
            ("x/y/index.html", "<html lang=\"ar-EG\" dir=\"rtl\""),
            ("x/y/index.html", "\"og:image\" content=\"https://example.org/docs/a/c%20d.png\""),
            ("x/y/index.html", "\"canonical\" href=\"https://example.org/docs/x/y/\""),
            ("e.html", "<html lang=\"en\" dir=\"ltr\""),
            ("e.html", "\"canonical\" href=\"https://example.com/?a&amp;b\""),
            ("e.html", "\"og:image\" content=\"https://example.org/docs/f.png\""),
            ("g.html", "<html lang=\"no\""),
            ("g.html", "\"canonical\" href=\"https://example.org/docs/e.html\""),
        ] {
            assert!(built.html(page).contains(part), "no {part} in {}", built.html(page));
        }
    }
}

#[test]
fn a_sitemap_needs_an_origin_and_robots_need_the_root() {
    for (settings, expected) in [
        ("", (false, true)),
        (URL, (true, true)),
        ("baseurl = \"/docs\"", (false, false)),
        ("url = \"https://example.org/docs\"", (true, false)),
    ] {
        let built = Site::plain().file("trifold.toml", settings).file("index.md", "# A").build();
        assert_eq!((built.has("sitemap.xml"), built.has("robots.txt")), expected, "{settings}");
        let mentions = built.holding("Sitemap: https://example.org/sitemap.xml");
        assert_eq!(built.holding("Sitemap:"), mentions);
        assert_eq!(mentions.len(), usize::from(expected == (true, true)));
    }
}

#[test]
fn the_sitemap_says_when_a_page_changed_if_the_page_does() {
    let site = Site::plain()
        .file("trifold.toml", URL)
        .page("a.md", "date: 2020-01-01; last_modified_date: March 4, 2021", "")
        .page("b.md", "date: 2020", "");
    let sitemap = site.build().html("sitemap.xml");
    assert!(sitemap.contains("/a.html</loc><lastmod>2021-03-04</lastmod></url>"), "{sitemap}");
    assert!(sitemap.contains("/b.html</loc></url>"), "{sitemap}");
}
