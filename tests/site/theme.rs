//! What the theme puts around a page, and how a site changes that.

use crate::harness::Site;

/// The part of `html` from `start` to the next `end`.
#[track_caller]
fn part<'a>(html: &'a str, start: &str, end: &str) -> &'a str {
    let rest = html.split_once(start).unwrap_or_else(|| panic!("no {start} in {html}")).1;
    rest.split_once(end).unwrap().0
}

fn sidebar(html: &str) -> &str {
    part(html, "id=\"tf-sidebar\"", "</nav>")
}

/// A home page, and two folders with a page each.
fn garden() -> Site {
    Site::plain()
        .file("index.md", "# Garden\n")
        .file("fruit/index.md", "# Fruit\n")
        .file(
            "fruit/pear.md",
            "# Pear\nRipens off the tree. Keep it cool.\n## Sow\n### Deep\n## Pick\n",
        )
        .file("roots/beet.md", "# Beet\n")
}

#[test]
fn a_page_links_to_its_neighbours_and_ancestors() {
    let html = garden().build().clean().html("fruit/pear.html");
    assert!(html.contains("<title>Pear | "));
    assert!(
        part(&html, "aria-label=\"Breadcrumb\"", "</nav>").contains("<a href=\"./\">Fruit</a>")
    );
    assert!(html.contains("rel=\"prev\" href=\"./\""));
    assert!(html.contains("rel=\"next\" href=\"../roots/beet.html\""));
    let outline = part(&html, "id=\"tf-outline\"", "</nav>");
    assert!(outline.contains("href=\"#deep\" class=\"tf-nested\"") && !outline.contains("#pear"));
}

#[test]
fn a_page_carries_only_its_own_branch() {
    let built = garden().build().clean();
    let html = built.html("fruit/pear.html");
    assert!(sidebar(&html).contains("aria-current=\"page\">Pear<"));
    assert!(!sidebar(&html).contains("Beet"));
    // The folder has no index, so its label leads to its first page.
    assert!(sidebar(&html).contains("href=\"../roots/beet.html\""));
    assert!(built.html("toc.html").contains(">Beet<"));
    assert!(built.html("assets/trifold/nav.js").contains(">Beet<"));
}

#[test]
fn a_long_list_is_cut_around_the_page() {
    let site = Site::plain();
    for number in 100..200 {
        site.write(&format!("p{number}.md"), format!("# Plant {number}\n"));
    }
    let html = site.build().clean().html("p150.html");
    assert_eq!(sidebar(&html).matches("Plant").count(), 30);
    assert!(sidebar(&html).contains("aria-current=\"page\">Plant 150<"));
    assert_eq!(sidebar(&html).matches("<a href=\"toc.html\">More").count(), 2);
}

#[test]
fn a_page_without_a_heading_shows_its_title() {
    let built = garden().page("a.md", "title: Weeds", "Pull them.\n").build().clean();
    assert!(built.html("a.html").contains("<h1>Weeds</h1>"));
    assert_eq!(built.html("index.html").matches("<h1").count(), 1);
}

#[test]
fn crawlers_get_full_urls_and_the_offline_tree_gets_none() {
    let site = garden().file("trifold.toml", "url = \"https://example.org/docs\"\n");
    let built = site.build().clean();
    let (html, address) =
        (built.html("fruit/pear.html"), "https://example.org/docs/fruit/pear.html");
    assert!(html.contains(&format!("<link rel=\"canonical\" href=\"{address}\">")));
    let facts: serde_json::Value = part(&html, "ld+json\">", "</script>").parse().unwrap();
    assert_eq!(facts["url"], address);
    assert_eq!(facts["description"], "Ripens off the tree.");
    assert!(built.html("sitemap.xml").contains(&format!("<loc>{address}</loc>")));
    assert!(built.html("llms.txt").contains(&format!("- [Pear]({address}): Ripens off the tree.")));
    assert!(!built.holding("example.org").iter().any(|path| path.starts_with("_site-offline")));
}

#[test]
fn text_stays_text() {
    let title = "a\"b <i> & </script> \\ {{ 1 }}";
    let site = Site::plain()
        .file("trifold.toml", format!("title = '{title}'\nurl = 'https://example.org'\n"))
        .file("index.md", "# Home\n")
        .page("r&d #1.md", &format!("title: '{title}'"), "Text.\n");
    let built = site.build().clean();
    let html = built.html("r&d #1.html");
    let facts: serde_json::Value = part(&html, "ld+json\">", "</script>").parse().unwrap();
    assert_eq!(facts["headline"], title);
    assert!(html.contains("<title>a&quot;b &lt;i&gt; &amp; &lt;/script&gt; \\ {{ 1 }}</title>"));
    for path in ["r&d #1.html", "index.html", "toc.html", "404.html", "assets/trifold/nav.js"] {
        assert!(!built.html(path).contains("<i>"), "{path}");
    }
    assert!(built.html("sitemap.xml").contains("/r%26d%20%231.html</loc>"));
}

#[test]
fn the_page_for_missing_addresses_links_from_the_root() {
    let site = garden().file("trifold.toml", "baseurl = \"/docs\"\n");
    let built = site.build().clean();
    assert!(built.html("404.html").contains("href=\"/docs/assets/trifold/site.css?v="));
    assert!(built.read("_site-offline/404.html").contains("href=\"assets/trifold/site.css\""));

    site.write("404.md", "# Lost\n[Pear](fruit/pear.md)\n");
    let built = site.build().clean();
    assert!(built.article("404.html").contains("href=\"/docs/fruit/pear.html\""));
    site.write("trifold.toml", "url = \"https://example.org\"\n");
    assert!(!site.build().html("sitemap.xml").contains("404"));
}

#[test]
fn a_sites_own_files_replace_those_that_are_added() {
    let site = garden().file("robots.txt", "mine").file("toc.md", "# Mine\n");
    let built = site.build().clean();
    assert_eq!(built.html("robots.txt"), "mine");
    assert!(built.article("toc.html").contains("Mine"));
    assert!(built.html("index.html").contains("href=\"assets/trifold/toc.html\""));
}

#[test]
fn the_first_page_stands_in_for_a_missing_home_page() {
    let site = Site::book("", "- [A](deep/a.md)\n- [B](b.md)\n")
        .file("../trifold.toml", "allow-links = [\"../api/\"]\n")
        .file("deep/a.md", "# A\n[b](../b.md) [api](../api/x.html)\n")
        .file("b.md", "# B\n");
    let built = site.build();
    assert_eq!(built.link("index.html", "b"), "b.html");
    assert!(built.article("index.html").contains("href=\"deep/../api/x.html\""));
}

#[test]
fn a_redirect_leads_on_in_both_trees() {
    let redirects = "[redirects]\n\"old/pear.html\" = \"/fruit/\"\n";
    let built = garden().file("trifold.toml", redirects).build().clean();
    assert!(built.html("old/pear.html").contains("content=\"0; url=../fruit/\""));
    let offline = built.read("_site-offline/old/pear.html");
    assert!(offline.contains("content=\"0; url=../fruit/index.html\""));
}

#[test]
fn urls_in_static_files_work_in_both_trees() {
    let site = garden()
        .file(
            "trifold.toml",
            "baseurl = \"/docs\"\nhead = '<link rel=\"me\" href=\"/docs/fruit/\">'\n",
        )
        .file("leaf.svg", "<svg/>")
        .file(
            "css/a.css",
            "a { b: url(/leaf.svg); c: url('/docs/leaf.svg#x'); d: url(/other.png) }",
        )
        .file("demo/b.html", "<a href=\"/fruit/pear?x#sow\">a</a><a href=\"../fruit/\">b</a>");
    let built = site.build().clean();
    let css = "a { b: url(../leaf.svg); c: url('../leaf.svg#x'); d: url(/other.png) }";
    assert_eq!(built.html("css/a.css"), css);
    assert_eq!(
        built.read("_site-offline/demo/b.html"),
        "<a href=\"../fruit/pear.html?x#sow\">a</a><a href=\"../fruit/index.html\">b</a>"
    );
    let page = built.read("_site-offline/roots/beet.html");
    assert!(page.contains("<link rel=\"me\" href=\"../fruit/index.html\">"));
}

#[test]
fn logo_accent_and_css_are_one_setting_each() {
    let site = garden()
        .file("trifold.toml", "logo = \"a b.svg\"\naccent = \"#b7410e\"\ncss = \"extra.css\"\n")
        .file("a b.svg", "<svg/>")
        .file("extra.css", "p {}");
    let built = site.build().clean();
    let html = built.html("fruit/pear.html");
    assert!(html.contains("<img src=\"../a%20b.svg\""));
    assert!(html.find("custom.css").unwrap() < html.find("../extra.css").unwrap());
    assert!(built.html("assets/trifold/custom.css").contains("#b7410e"));
}

#[test]
fn a_page_carries_the_spacing_classes_that_it_uses() {
    let built = garden().file("a.md", "# A\nText\n{: .mt-4 }\n").build().clean();
    assert!(built.html("a.html").contains("<style>.mt-4{margin-top:1rem!important}</style>"));
    assert!(!built.html("index.html").contains("<style>"));
}

#[test]
fn any_file_of_the_theme_can_be_replaced() {
    let footer = "{{ page.front_matter.crop }} {{ data.farm.name }} {{ site.edition }} \
                  {{ url('fruit/index.md') }} {% include 'partials/extra.html' %}";
    let site = garden()
        .page("a.md", "crop: <rye>", "# A\n")
        .file("_data/farm.yml", "name: Hill\n")
        .file("_theme/partials/footer.html", footer)
        .file("_theme/partials/extra.html", "more")
        .file("_theme/styles/_custom.scss", "@use 'kit';\n.mine { width: kit.$wide }")
        .file("_theme/scripts/mine.js", "console.log(`a\n  b`);")
        .file("_theme/assets/face.woff2", [0xff, 0]);
    let built = site.build().clean();
    assert!(built.html("a.html").contains("&lt;rye&gt; Hill online fruit/ more"));
    assert!(built.read("_site-offline/a.html").contains("offline fruit/index.html more"));
    assert!(built.html("assets/trifold/site.css").contains(".mine{width:60rem}"));
    assert!(built.html("assets/trifold/site.js").contains("`a\n  b`"));
    assert!(built.has("assets/trifold/face.woff2"));

    site.write("_data/farm.yml", "name: Dale\n");
    site.write("_theme/styles/_custom.scss", ".yours { top: 0 }");
    site.build().assert_same(&site.build_afresh());
}

#[test]
fn a_misplaced_theme_file_is_reported() {
    let site = garden().file("_theme/footer.html", "mine");
    site.build().reports(&["_theme/footer.html", "did you mean `partials/footer.html`?"]);
}

#[test]
fn a_fault_in_a_template_names_its_line() {
    for (template, message) in [
        ("\n{% if %}", "footer.html:2: syntax error"),
        ("\n{{ 1 | absent }}", "footer.html:2: unknown filter"),
        ("\n{% include 'partials/footer.html' %}", "recursion limit"),
    ] {
        garden().file("_theme/partials/footer.html", template).build().fails(&[message]);
    }
}

#[test]
fn a_sites_sass_has_the_variables_and_mixins_that_it_was_written_for() {
    let config = "color_scheme: own\ncallouts:\n  hint:\n    title: Hint\n    color: pink\n";
    let custom = ".a { color: $blue-000; margin: $sp-4; @include mq(md) { @include fs-3 } }\n\
                  .b { @extend .fw-700; background: url(/leaf.svg) }";
    let site = Site::jekyll(config)
        .page("index.md", "title: Home", "Text\n")
        .file("leaf.svg", "<svg/>")
        .file("_sass/custom/setup.scss", "$pink-300: #dd2cd4;")
        .file(
            "_sass/color_schemes/own.scss",
            "@import './color_schemes/dark';\n$link-color: #123456;",
        )
        .file("_sass/custom/custom.scss", custom);
    let css = site.build().clean().html("assets/trifold/custom.css");
    for expected in [
        ".a{color:#2c84fa;margin:1rem}",
        "@media (min-width: 50rem){.a{font-size:.75rem",
        ".fw-700,.b{",
        "url(../../leaf.svg)",
        "c h),#123456)",
        "content:\"Hint\"",
        "#dd2cd4",
    ] {
        assert!(css.contains(expected), "no {expected} in {css}");
    }
}

#[test]
fn sass_that_mixes_pixels_with_those_variables_compiles() {
    let site = Site::jekyll("")
        .page("index.md", "title: Home", "Text\n")
        .file("_sass/custom/custom.scss", ".a { top: $sp-4 + 2px }");
    assert!(site.build().clean().html("assets/trifold/custom.css").contains(".a{top:18px}"));
}

#[test]
fn bad_sass_is_an_error_that_leaves_the_theme_whole() {
    let whole = garden().build().html("assets/trifold/site.css");
    let deep = format!("\n{}", "a {".repeat(100_000));
    for (sass, message) in [
        ("\na { b: $absent }", "Undefined variable"),
        ("\n@mixin m { @include m }\na { @include m }", "calls itself"),
        ("\n@while true {}", "steps"),
        (&deep, "nests more than"),
    ] {
        for file in ["own.scss", "_theme/styles/_custom.scss"] {
            let settings = if file == "own.scss" { "css = \"own.scss\"" } else { "" };
            let site = garden().file("trifold.toml", settings).file(file, sass);
            let built = site.build().fails(&[&format!("{file}:2"), message]);
            assert_eq!(built.html("assets/trifold/site.css"), whole);
        }
    }
}

#[test]
fn sass_cannot_import_from_outside_the_project() {
    let site = garden()
        .file("trifold.toml", "css = \"own.scss\"")
        .file("own.scss", "@import '../secret';");
    site.write("../secret.scss", ".hunter2 { top: 0 }");
    let built = site.build().fails(&["secret.scss", "outside the project"]);
    assert_eq!(built.holding("hunter2"), [""; 0]);
}

#[test]
fn a_page_follows_changes_to_what_it_shows_of_others() {
    let site = garden().file("a.md", "# A\n[pear](fruit/pear.md)\n");
    site.build().clean();
    for front_matter in ["summary: Sweet", "permalink: /pear/", "title: Nashi", "nav_exclude: true"]
    {
        site.write("fruit/pear.md", format!("---\n{front_matter}\n---\n# Pear\n"));
        site.build().assert_same(&site.build_afresh());
    }
}
