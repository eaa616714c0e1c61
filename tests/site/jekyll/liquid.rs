//! What Liquid sees of a site. The language itself is specified in `tests/spec/`.

use crate::harness::Site;

#[test]
fn pages_see_the_site_and_its_data() {
    let body = "{{ site.title }} {{ site.kiln.fuel }} {{ site.data.clay.kinds[0] }} {{ page.url }} \
        {{ page.path }} {{ site.github.issues_url }} {{ site.pages | map: 'title' | join: '+' }} \
        {{ site.static_files | map: 'path' }} {{ site.posts | map: 'title' | join: '+' }} \
        {{ site.tags.hot.size }} {{ site.posts.last.next.date | date: '%F' }}";
    let site = Site::jekyll("kiln: { fuel: wood }\nrepository: me/pots")
        .page("z/a.md", "title: A", body)
        .page("b.md", "title: B; render_with_liquid: false", "{{ page.title }}")
        .page("_posts/2021-03-04-old.md", "tags: hot dry", "")
        .page("_posts/2021-3-14-new.md", "tag: hot", "")
        .file("_data/clay.yml", "kinds: [red]")
        .file("c.txt", "");
    let built = site.build().clean();
    let expected = "<p>T wood red /z/a.html z/a.md https://github.com/me/pots/issues A+B /c.txt New+Old 2 2021-03-14</p>";
    assert_eq!(built.article("z/a.html"), expected);
    assert_eq!(built.article("b.html"), "<p>{{ page.title }}</p>");
}

#[test]
fn every_way_to_link_works_under_any_base() {
    let body = "[1]({% link b c.md %}) [2]({{ site.baseurl }}{% link b c.md %}) \
        [3]({{ '/bee/' | relative_url }}) [4]({{ '/bee/' | absolute_url }}) \
        [5]({{ site.url }}{{ site.baseurl }}/bee/) [6]({{ site.baseurl }}/bee/)";
    for config in ["url: https://example.org\nbaseurl: /pots", "url: https://example.org/pots", ""]
    {
        let site =
            Site::jekyll(config).page("a.md", "", body).page("b c.md", "permalink: /bee/", "");
        for built in [site.build(), site.build_afresh_with(|build| build.baseurl("/other"))] {
            let built = built.clean();
            for text in ["1", "2", "3", "4", "5", "6"] {
                assert_eq!(built.link("a.html", text), "bee/index.html", "{config}: {text}");
            }
        }
    }
}

#[test]
fn a_document_is_shown_through_its_layout() {
    let body = "{% for pot in site.pots %}\n{{ pot }}\n{{ pot.excerpt }}\n{% endfor %}";
    let site = Site::jekyll("collections: { pots: { sort_by: size } }")
        .page("a.md", "", body)
        .page("_pots/jug.md", "layout: pot; size: 10", "*{{ page.size }}* litres\n\nMore.")
        .page("_pots/mug.md", "size: 9", "Small.")
        .file("_layouts/pot.html", "<div><h2>{{ page.title }}</h2>{{ content }}</div>");
    let article = site.build().clean().article("a.html");
    assert!(
        ["Small.", ">Jug<", "<em>10</em>", "More."]
            .map(|part| article.find(part).unwrap())
            .is_sorted()
    );
    assert_eq!((article.matches("litres").count(), article.matches("More.").count()), (2, 1));
}

#[test]
fn pages_may_show_each_other() {
    let body = "{% for other in site.pages %}{{ other.content | size | at_most: 1 }}{% endfor %}";
    let built = Site::jekyll("").page("a.md", "", body).page("b.md", "", body).build().clean();
    assert_eq!(built.article("a.html"), "<p>11</p>");
}

#[test]
fn faults_name_the_file_that_the_author_wrote() {
    let site = Site::jekyll("")
        .page(
            "a.md",
            "title: A",
            "{% include note.md %}\n{% include nite.md %}\n{% link gone.md %}\nKept.",
        )
        .page("b.md", "title: B", "{% include note.md %}\n{% include_relative _part.txt %}")
        .file("_part.txt", "Beside.")
        .file("_includes/note.md", "Note.\n\n[x](/nowhere) {% endif %}\n");
    let built = site
        .build()
        .fails(&["a.md:5", "`nite.md` does not exist", "did you mean `note.md`?"])
        .fails(&["a.md:6", "`gone.md`"])
        .fails(&["_includes/note.md:3", "`endif`"])
        .reports(&["_includes/note.md:3", "broken link `/nowhere`"]);
    assert_eq!(built.report.diagnostics().len(), 4, "{}", built.report);
    assert!(
        built.article("a.html").contains("Kept.") && built.article("b.html").contains("Beside.")
    );
}

#[test]
fn an_include_cannot_leave_the_project() {
    let body = "{% include ../../secret.txt %}\n{% include_relative ../secret.txt %}\n{% include_relative .env %}";
    let site = Site::jekyll("").page("a.md", "title: A", body).file("_includes/b", "");
    let built = site.file("../secret.txt", "SECRET").file(".env", "SECRET").build();
    let built = built
        .fails(&["a.md:4", "outside"])
        .fails(&["a.md:5", "outside"])
        .fails(&["a.md:6", "dotfile"]);
    assert_eq!(built.holding("SECRET"), [""; 0]);
}

#[test]
fn a_changed_include_or_data_file_is_picked_up() {
    let site = Site::jekyll("")
        .page("a.md", "", "{% include b.md %}")
        .file("_includes/b.md", "Old {{ site.data.c.d }}")
        .file("_data/c.yml", "d: 1");
    site.build().clean();
    site.write("_includes/b.md", "New {{ site.data.c.d }}");
    site.write("_data/c.yml", "d: 2");
    assert_eq!(site.build().article("a.html"), "<p>New 2</p>");
}

#[test]
fn highlight_works_where_no_fence_could_stand() {
    let code = "{% highlight rust %}\nfn a() {}\n\nfn b() {}\n{% endhighlight %}";
    let site = Site::jekyll("")
        .page("a.md", "", &format!("{code}\n1. Item\n   {code}\n2. Next\n\n<div>\n{code}\n</div>"))
        .page("b.html", "", code);
    let built = site.build().clean();
    let count = |page, part| built.article(page).matches(part).count();
    assert_eq!((count("a.html", "<span class=\"kw\">fn"), count("a.html", "<ol")), (6, 1));
    assert_eq!(count("b.html", "<span class=\"kw\">fn"), 2);
}

#[test]
fn the_includes_of_just_the_docs_pass_their_text_on() {
    let body = "{% capture code %}{% highlight c linenos %}\nfire();\n{% endhighlight %}{% endcapture %}\n\
        {% include fix_linenos.html code=code %}\n{% include head_custom.html %}";
    let article = Site::jekyll("").page("a.md", "", body).build().clean().article("a.html");
    assert!(article.contains("language-c") && article.contains("fire"), "{article}");
}

#[test]
fn yes_and_no_are_truth_values_as_in_ruby() {
    let body = "{% unless page.hot or site.data.a.hot or site.hot %}Cold.{% endunless %}";
    let site = Site::jekyll("hot: off").file("_data/a.yml", "hot: NO");
    let built = site.page("a.md", "title: No; hot: no", body).build().clean();
    assert!(built.article("a.html").contains("Cold.") && built.titles() == ["No"]);
}

/// The expected values are Jekyll 4.3's.
#[test]
fn dates_are_those_of_the_time_zone() {
    let body =
        "{{ page.date }} {{ page.seen | date: '%F %R' }} {{ page.seen | date_to_xmlschema }}";
    let post = |date| format!("date: {date}; seen: {date}");
    let site = Site::jekyll("timezone: Asia/Tokyo")
        .page("_posts/2020-01-01-a.md", &post("2020-01-03 23:30:00 +0000"), body)
        .page("_posts/2020-01-01-b.md", &post("2020-01-03 23:30:00"), body)
        .page("_posts/2020-01-01-c.md", &post("2020-01-03 23:30"), body)
        .page("_posts/2020-07-01-d.md", "", "{{ page.date }}");
    let built = site.build().clean();
    for (page, text) in [
        (
            "2020/01/04/a.html",
            "2020-01-04 08:30:00 +0900 2020-01-03 23:30 2020-01-04T08:30:00+09:00",
        ),
        (
            "2020/01/04/b.html",
            "2020-01-04 08:30:00 +0900 2020-01-04 08:30 2020-01-04T08:30:00+09:00",
        ),
        (
            "2020/01/03/c.html",
            "2020-01-03 23:30:00 +0900 2020-01-03 23:30 2020-01-03T23:30:00+09:00",
        ),
    ] {
        assert_eq!(built.article(page), format!("<p>{text}</p>"));
    }
    site.write("_config.yml", "timezone: America/New_York");
    assert_eq!(site.build().article("2020/07/01/d.html"), "<p>2020-07-01 00:00:00 -0400</p>");
    site.write("_config.yml", "timezone: Asia/Tokio");
    site.build().reports(&["_config.yml:1", "did you mean `Asia/Tokyo`?"]);
}
