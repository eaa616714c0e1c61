//! A site's own layouts, which make the body of a page inside trifold's frame.

use crate::harness::Site;

const POT: &str = "---\nlayout: card\nkind: pot\n---\n<p>Holds {{ page.litres }} *litres*.</p>\n\n    \
                   <section>{{ content }}</section>";
const CARD: &str = "---\nlayout: default\nkind: card\nedge: gilt\n---\n\
                    <h1>{{ page.title }}: {{ layout.kind }}, {{ layout.edge }}</h1>{{ content }}";

fn pottery() -> Site {
    Site::jekyll("").file("_layouts/pot.html", POT).file("_layouts/card.html", CARD)
}

#[test]
fn a_chain_of_layouts_makes_the_body() {
    let site = pottery().page("jug.md", "title: Jug; layout: pot; litres: 2", "*Glazed.*");
    let built = site.build().clean();
    let article = built.article("jug.html").replace('\n', "");
    assert_eq!(
        article.split_whitespace().collect::<Vec<_>>().join(" "),
        "<h1>Jug: pot, gilt</h1><p>Holds 2 *litres*.</p> <section><p><em>Glazed.</em></p></section>"
    );
    assert!(built.read("_site-pdf/book.html").contains("Holds 2"));
}

#[test]
fn the_page_inside_stays_markdown_with_its_own_lines() {
    let body = "## Heat\n\n$$x^2$$\n\n[gone](nowhere.md)\n\n```\nnever closed";
    let site = Site::jekyll("kramdown: { parse_block_html: true }")
        .file(
            "_layouts/pot.html",
            "<div>\n*Before* {{ content }}\n<a href=\"/lost\">After</a></div>",
        )
        .page("jug.md", "layout: pot", body);
    let built = site.build().reports(&["jug.md:8", "nowhere.md"]).reports(&["pot.html:3", "/lost"]);
    let article = built.article("jug.html");
    for part in ["*Before*", "id=\"heat\"", "<math", ">After</a>"] {
        assert!(article.contains(part), "no {part} in {article}");
    }
}

#[test]
fn content_is_html_wherever_it_is_not_simply_printed() {
    let layout = "<p title=\"{{ content }}\">{{ content | strip_html | number_of_words }}</p>\
                  {% capture all %}{{ content }}{% endcapture %}{{ all | replace: 'em>', 'b>' }}";
    let site = Site::jekyll("").file("_layouts/pot.html", layout);
    let article = site.page("a.md", "layout: pot", "*Two* words").build().clean().article("a.html");
    assert!(article.starts_with("<p title=\"&lt;p&gt;&lt;em&gt;Two"), "{article}");
    assert!(article.contains(">2</p>") && article.contains("<b>Two</b> words"), "{article}");
}

#[test]
fn markdown_without_a_layout_gets_the_one_that_github_pages_gives_it() {
    let site = Site::jekyll("")
        .file("_layouts/page.html", "---\nlayout: minimal\n---\n<p>Page.</p>")
        .page("index.md", "title: Home", "Home.")
        .page("a.md", "title: A", "")
        .page("b.md", "title: B; layout: default", "Own.");
    let built = site.build().clean();
    let articles = ["index.html", "a.html", "b.html"].map(|page| built.article(page));
    assert_eq!(articles, ["<p>Home.</p>", "<p>Page.</p>", "<p>Own.</p>"]);
    let has_sidebar = |page| built.html(page).contains("tf-sidebar");
    assert!(has_sidebar("b.html") && !has_sidebar("a.html"));
}

#[test]
fn a_whole_document_is_left_out_and_its_pages_are_counted() {
    let site = pottery()
        .file("_layouts/default.html", "{% include top.html %}Outer {{ content }}</body></html>")
        .file("_includes/top.html", "{% assign a = 1 %}<!DOCTYPE html>\n<html><body>")
        .file("_layouts/unused.html", "<html>{{ content }}</html>")
        .page("jug.md", "title: Jug; layout: pot; litres: 2", "")
        .page("mug.md", "title: Mug", "");
    let built = site.build().reports(&["_layouts/default.html", "whole document", "2 pages"]);
    assert_eq!(built.report.diagnostics().len(), 1, "{}", built.report);
    let article = built.article("jug.html");
    assert!(article.contains("Holds 2") && !article.contains("Outer"), "{article}");
}

#[test]
fn layouts_that_name_each_other_run_once_each() {
    let site = Site::jekyll("")
        .file("_layouts/a.html", "---\nlayout: b\n---\na{{ content }}")
        .file("_layouts/b.html", "---\nlayout: a\n---\nb{{ content }}")
        .page("index.html", "layout: a", "c");
    assert_eq!(site.build().clean().article("index.html"), "bac");
}

#[test]
fn an_unreadable_layout_is_an_error_only_if_it_is_used() {
    let site = Site::jekyll("").file("_layouts/pot.html", "---\n[\n---\n").page("a.md", "", "A.");
    site.build().clean();
    site.write("a.md", "---\nlayout: pot\n---\nKept.");
    assert_eq!(site.build().fails(&["_layouts/pot.html"]).article("a.html"), "<p>Kept.</p>");
}

#[test]
fn a_changed_layout_is_picked_up() {
    let site = pottery().page("jug.md", "title: Jug; layout: pot", "Glazed.");
    site.build().clean();
    site.write("_layouts/card.html", CARD.replace("gilt", "plain"));
    let built = site.build();
    assert!(built.article("jug.html").contains("pot, plain"));
    built.assert_same(&site.build_afresh());
}

#[test]
fn a_permalink_may_name_a_file_of_data() {
    let site = pottery()
        .file("_layouts/json.json", "{\"a\": {{ content }}}")
        .page("a.html", "permalink: /feed.json", "[{{ site.title | jsonify }}]")
        .page("b.liquid", "permalink: /b.txt; layout: card", "B")
        .page("c.html", "permalink: /c.json; layout: json", "1")
        .page("d.md", "permalink: /d.txt; layout: null; title: D", "*D*")
        .page("e.md", "permalink: /Node.js; title: Node.js", "Runs.");
    let built = site.build().clean();
    let files = ["feed.json", "b.txt", "c.json", "d.txt"].map(|path| built.html(path));
    assert_eq!(files, ["[\"T\"]", "B", "{\"a\": 1}", "<p><em>D</em></p>\n"]);
    assert_eq!(built.article("Node.js.html"), "<p>Runs.</p>");
}

#[test]
fn long_lists_that_pages_share_give_what_any_list_gives() {
    let filters = [
        "where: 'glaze', page.glaze",
        "where: 'uses', page.glaze | sort: 'size' | reverse",
        "where: 'size', page.size",
        "where: 'glaze', 'none'",
        "where_exp: 'p', 'p.glaze == page.glaze and p.size > 9'",
        "where_exp: 'p', 'p.glaze == page.glaze or p.size == 1'",
        "where_exp: 'p', 'page.glaze == p.uses'",
        "where_exp: 'p', 'p.glaze == p.uses.first'",
        "sort_natural: 'glaze' | find: 'glaze', page.glaze",
        "where: 'content', page.content",
    ];
    let results = |list: &str| {
        let print = |filter| format!("{{{{ {list} | {filter} | map: 'size' | join: ',' }}}};");
        filters.map(print).concat()
    };
    // `slice` makes a copy, which belongs to one page alone.
    let layout = format!("{}|{}", results("site.pages"), results("site.pages | slice: 0, 99"));
    let site = Site::jekyll("").file("_layouts/pot.html", layout);
    for size in 0..40 {
        let glaze = ["ash", "salt"][size % 2];
        let keys = format!("layout: pot\nsize: {size}\nglaze: {glaze}\nuses: [ash, ash, tea]");
        site.write(&format!("{size:02}.md"), format!("---\n{keys}\n---\n{}", size % 7));
    }
    let built = site.build().clean();
    for size in 0..40 {
        let article = built.article(&format!("{size:02}.html"));
        let (shared, copied) = article.split_once('|').unwrap();
        assert_eq!(shared, copied);
        assert_eq!(shared.split(';').nth(2), Some(&*size.to_string()));
    }
}

#[test]
fn a_look_up_in_the_pages_costs_only_what_it_finds() {
    let body = "{% for i in (1..30000) %}{% assign found = site.pages | where: 'title', i %}\
                {% if found.size > 0 %}{% increment n %} {% endif %}{% endfor %}";
    let site = Site::jekyll("").page("index.md", "", body);
    for title in 1..=100 {
        site.write(&format!("{title}.md"), format!("---\ntitle: {title}\n---\n"));
    }
    assert!(site.build().clean().article("index.html").ends_with(" 98 99</p>"));
}

#[test]
fn a_figure_keeps_its_caption() {
    let figure = "{% figure caption:\"The *{{ page.title }}*\" label:\"jug\" %}\n\
                  A [jug](a.md).\n\nTall.\n{% endfigure %}";
    let site = Site::jekyll("plugins: [jekyll-figure]")
        .page("a.md", "title: Jug", &format!("{figure}\n\n*After.*"))
        .page("b.html", "title: Jug", figure);
    let built = site.build().clean();
    for page in ["a.html", "b.html"] {
        let article = built.article(page);
        for part in
            ["<figure id=\"jug\">", "<p>Tall.</p>", "<figcaption>The <em>Jug</em></figcaption>"]
        {
            assert!(article.contains(part), "no {part} in {article}");
        }
        assert_eq!(built.link(page, "jug"), "a.html");
    }
    assert!(built.article("a.html").ends_with("<p><em>After.</em></p>"));
}

#[test]
fn content_that_is_only_handed_on_keeps_its_maths_and_its_lines() {
    let layout = "{% capture content %} <i>Top</i> {{ content }} {% endcapture %}\
                  {% include box.html html=content %}";
    let site = Site::jekyll("")
        .file("_layouts/pot.html", layout)
        .file("_includes/box.html", "<div>{{ include.html | strip }}</div>")
        .page("a.md", "layout: pot", "$$x^2$$\n\n[gone](nowhere.md)");
    let article = site.build().reports(&["a.md:6", "nowhere.md"]).article("a.html");
    assert!(article.starts_with("<div><i>Top</i>"), "{article}");
    assert_eq!(article.matches("<msup>").count(), 1, "{article}");
}

#[test]
fn maths_is_drawn_after_a_filter() {
    let layout = "{{ content | replace: 'Old', 'New' }}{{ page.rule | markdownify }}";
    let body = "Old $$a*b < c*d$$ {{ page.rule | markdownify | remove: '<p>' | remove: '</p>' }}\n\n\
                $$\nx^2\n$$";
    let site = Site::jekyll("").file("_layouts/pot.html", layout);
    let site = site.page("a.md", "layout: pot; rule: So $$y_1$$", body);
    let article = site.build().clean().article("a.html");
    assert!(article.starts_with("<p>New <math") && !article.contains(['$', '\\']), "{article}");
    let counts =
        ["<msub>", "<msup>", "display=\"block\""].map(|part| article.matches(part).count());
    assert_eq!(counts, [2, 1, 1], "{article}");
}

#[test]
fn a_misspelt_layout_is_reported_once() {
    let built = Site::jekyll("")
        .file("_layouts/recipe.html", "---\nlayout: default\n---\n{{ content }}")
        .file("_layouts/defaults.html", "---\nlayout: recipes\n---\n{{ content }}")
        .page("a.md", "title: A; layout: Recipe", "")
        .page("b.md", "layout: Recipe", "")
        .page("c.md", "layout: defaults", "")
        .page("d.md", "layout: splash", "")
        .page("e.md", "layout: recipe", "")
        .page("f.md", "layout: ｒｅｃｉｐｅ", "")
        .build()
        .reports(&["a.md:3", "no layout `Recipe`", "did you mean `recipe`?"])
        .reports(&["defaults.html", "no layout `recipes`"])
        .reports(&["f.md:2", "did you mean `recipe`?"]);
    assert_eq!(built.report.diagnostics().len(), 3);
}

#[test]
fn a_layout_s_own_outline_gives_way_to_the_frame_s() {
    let layout = "<nav id=\"in\"><a href=\"#heat\">Heat</a></nav>\
                  <nav id=\"out\"><a href=\"#heat\">Heat</a><a href=\"/a.html\">A</a></nav>{{ content }}";
    let body = "## Heat\n\n<nav id=\"own\"><a href=\"#heat\">Heat</a></nav>";
    let site = Site::jekyll("").file("_layouts/pot.html", layout).page("a.md", "layout: pot", body);
    let article = site.build().clean().article("a.html");
    for tag in ["<nav id=\"in\" hidden", "<nav id=\"out\">", "<nav id=\"own\">"] {
        assert!(article.contains(tag), "no {tag} in {article}");
    }
}

#[test]
fn a_page_is_described_by_its_own_words_before_its_layout_s() {
    let site = Site::jekyll("")
        .file("_layouts/pot.html", "<p>A pot.</p><div><main>{{ content }}</main></div>")
        .page("a.md", "layout: pot", "> Quoted.\n\nA jug. It pours.")
        .page("b.md", "layout: pot", "")
        .page("c.html", "layout: pot", "<p>A mug.</p>");
    let built = site.build().clean();
    for (page, words) in [("a.html", "A jug."), ("b.html", "A pot."), ("c.html", "A mug.")] {
        assert!(built.html(page).contains(&format!("name=\"description\" content=\"{words}\"")));
    }
}
