//! Which files are published, and at which URLs.

use crate::harness::Site;

#[test]
fn a_byte_order_mark_does_not_hide_front_matter() {
    let text = "\u{FEFF}---\nlayout: default\ntitle: Kiln\n---\nFire slowly.\n";
    let built = Site::jekyll("").file("kiln.md", text).build().clean();
    assert_eq!(built.titles(), ["Kiln"]);
    let html = built.html("kiln.html");
    assert!(!html.contains("title:") && !html.contains('\u{FEFF}'));
    assert!(!built.has("kiln.md"));
}

#[test]
fn line_endings_change_nothing() {
    let text = "---\nlayout: default\ntitle: Glaze\n---\n## Mixing\nStir.\n";
    let build = |text: &str| Site::jekyll("").file("glaze.md", text).build().html("glaze.html");
    assert_eq!(build(&text.replace('\n', "\r\n")), build(text));
    assert!(build(text).contains("id=\"mixing\""));
}

#[test]
fn links_to_folders_work_from_disk() {
    let site = Site::jekyll("permalink: pretty")
        .page("index.md", "title: Home", "[s](shelf/)\n")
        .page("shelf.md", "title: Shelf", "[h](/) [up](../)\n");
    let built = site.build().clean();
    assert_eq!(built.link("index.html", "s"), "shelf/index.html");
    assert_eq!(built.link("shelf/index.html", "h"), "index.html");
    assert_eq!(built.link("shelf/index.html", "up"), "index.html");
}

#[test]
fn a_pipe_in_prose_makes_no_table() {
    let body =
        "See [Matte | Gloss](a.html) first.\n\n| op | use |\n|---|---|\n| a \\| b | either |\n";
    let built = Site::jekyll("").page("a.md", "title: A", body).build().clean();
    assert_eq!(built.link("a.html", "Matte | Gloss"), "a.html");
    let article = built.article("a.html");
    assert_eq!(article.matches("<table").count(), 1);
    assert!(article.contains("<td>a | b</td>") && article.contains("<td>either</td>"), "{article}");
}

#[test]
fn what_is_excluded_or_unpublished_reaches_no_tree() {
    let config = "exclude: [drafts/, '*.log', notes, '*/old.md']\n\
                  include: [_pages, .well-known, drafts/kept.md]\n\
                  defaults: [{ scope: { path: private }, values: { published: false } }]";
    let mut site = Site::jekyll(config).page("a.md", "published: false", "SECRET");
    let hidden = "drafts/a.md deep/er/a.log notes.md deep/old.md _drafts/a.md deep/_x/a.md .env \
                  Gemfile.lock node_modules/a.js private/a.md private/a.txt _posts/9999-01-01-a.md";
    for path in hidden.split_whitespace() {
        site = site.file(path, "SECRET");
    }
    for path in ["old.md", "_pages/b.md", ".well-known/c.txt", "drafts/kept.md"] {
        site = site.file(path, "shown");
    }
    let built = site.build().clean();
    assert_eq!(built.holding("SECRET"), [""; 0]);
    for path in ["old.html", "_pages/b.html", ".well-known/c.txt", "drafts/kept.html"] {
        assert!(built.has(path), "{path}");
    }
}

#[test]
fn the_most_specific_default_wins() {
    let config = "defaults:
  - { scope: { path: a/b }, values: { who: deep, map: { x: 1 } } }
  - { scope: { path: '', type: pages }, values: { who: pages, map: { y: 2 } } }
  - { scope: { path: '' }, values: { who: all } }
  - { scope: { path: '*/c' }, values: { who: starred } }
  - { scope: { path: a, type: posts }, values: { who: posts } }";
    let mut site = Site::jekyll(config).page("a/b/own.md", "who: own", "{{ page.who }}");
    for path in ["a/p.md", "a/b/p.md", "a/c/p.md"] {
        site = site.file(path, "{{ page.who }}{{ page.map.x }}{{ page.map.y }}");
    }
    let built = site.build().clean();
    let shown =
        ["a/p", "a/b/p", "a/c/p", "a/b/own"].map(|page| built.article(&format!("{page}.html")));
    assert_eq!(shown, ["<p>pages2</p>", "<p>deep12</p>", "<p>starred2</p>", "<p>own</p>"]);
}

#[test]
fn styles_and_placeholders_make_urls() {
    for (style, page, post, document) in [
        ("date", "a/b.html", "news/2021/03/04/First-Fire.html", "pots/x/Tall Jug.html"),
        (
            "pretty",
            "a/b/index.html",
            "news/2021/03/04/First-Fire/index.html",
            "pots/x/Tall Jug/index.html",
        ),
        ("ordinal", "a/b.html", "news/2021/063/First-Fire.html", "pots/x/Tall Jug.html"),
        ("/:short_year-:i_month/:slug", "a/b.html", "21-3/first-fire.html", "pots/x/Tall Jug.html"),
    ] {
        let config = format!("permalink: {style}\ncollections: {{ pots: {{ output: true }} }}");
        let site = Site::jekyll(&config)
            .page("a/b.md", "", "")
            .page("a/index.md", "", "")
            .page("c.md", "permalink: /my%20:basename/", "")
            .file("news/_posts/2021-03-04-First-Fire.md", "")
            .page("_pots/x/Tall Jug.md", "", "")
            .file("_pots/x/jug.svg", "<svg/>");
        let built = site.build().clean();
        for path in [page, post, document, "a/index.html", "my c/index.html", "pots/x/jug.svg"] {
            assert!(built.has(path), "{style}: {path}");
        }
    }
}

#[test]
fn a_permalink_cannot_leave_the_site() {
    let site =
        Site::jekyll("").page("a.md", "title: A", "").page("b.md", "permalink: /../../b", "");
    assert!(site.build().fails(&["b.md:2", "out of the site"]).has("a.html"));
}

#[test]
fn markdown_needs_no_front_matter() {
    let site = Site::jekyll("")
        .file("README.md", "# Home\n[t](tools/README.md) [g](guide/index.md)")
        .file("tools/README.md", "# The *tools*")
        .file("guide/index.md", "Guide\n=====")
        .file("guide/README.md", "# For the repository")
        .file("LICENSE.md", "# Licence")
        .file("untitled.md", "Text.");
    let built = site.build().clean();
    assert_eq!(built.titles(), ["Guide", "Home", "The tools", "Untitled"]);
    assert_eq!(built.link("index.html", "t"), "tools/index.html");
    assert!(
        built.has("LICENSE.md") && !built.has("LICENSE.html") && !built.has("guide/README.html")
    );
}

#[test]
fn redirects_lead_from_and_to() {
    let site = Site::jekyll("")
        .page("new.md", "title: New; redirect_from: [/old, older/]", "[o](/old)")
        .page("away.md", "title: Away; redirect_to: https://example.org/x", "SECRET");
    let built = site.build().clean();
    assert_eq!(built.link("new.html", "o"), "new.html");
    assert!(built.html("older/index.html").contains("url=../new.html"));
    assert!(built.html("away.html").contains("url=https://example.org/x"));
    assert!(built.html("new.html").contains(">Away</a>"));
    assert_eq!(built.holding("SECRET"), [""; 0]);
}

#[test]
fn front_matter_makes_any_file_a_template() {
    let site = Site::jekyll("")
        .page("page.html", "title: Page", "<p>*{{ page.title }}*</p>")
        .page("whole.html", "", "<!DOCTYPE html><title>{{ site.title }}</title>")
        .file("static.html", "<p>{{ site.title }}</p>")
        .page(
            "list.json",
            "permalink: /api/list",
            "\n{{ site.html_pages | map: 'name' | jsonify }}",
        )
        .page("css/own.scss", "", "@import 'part'; a { b: $c; d: '{{ site.title }}' }")
        .file("_sass/_part.scss", "$c: 7px;")
        .file("data.yml", "---\n- {{ a }}\n");
    let built = site.build().clean();
    assert_eq!(built.article("page.html"), "<p>*Page*</p>");
    assert_eq!(built.html("whole.html"), "<!DOCTYPE html><title>T</title>");
    assert_eq!(built.html("static.html"), "<p>{{ site.title }}</p>");
    assert_eq!(built.html("api/list.json"), r#"["page.html","whole.html"]"#);
    assert!(
        built.html("css/own.css").contains("7px") && built.html("css/own.css").contains("\"T\"")
    );
    assert_eq!(built.html("data.yml"), "---\n- {{ a }}\n");
}

#[test]
fn only_a_page_that_nobody_meant_gives_up_its_path() {
    let site = Site::jekyll("")
        .page("index.md", "title: Home", "Meant.")
        .page("index.markdown", "layout: home", "\n")
        .file("notes.md", "# Source of the notes")
        .file("notes.html", "Notes.");
    let built =
        site.build().reports(&["index.markdown", "left out"]).reports(&["notes.md", "left out"]);
    assert_eq!(
        (&*built.article("index.html"), &*built.html("notes.html")),
        ("<p>Meant.</p>", "Notes.")
    );
    site.write("index.markdown", "---\ntitle: Other\n---\n");
    site.build().fails(&["would both be `index.html`"]);
}
