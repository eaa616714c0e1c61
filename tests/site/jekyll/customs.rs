//! A site's own head, footers and Sass.

use crate::harness::Site;

const CSS: &str = "assets/trifold/custom.css";

#[test]
fn the_head_and_the_footers_see_each_page() {
    let head =
        "{% if page.maths or content contains 'sum' %}<script src=\"/m.js\"></script>{% endif %}";
    let footer = "<p class=\"mt-7\">{{ 6 | divided_by: page.share }} for {{ page.title }}</p>";
    let site = Site::jekyll("")
        .file("_includes/head_custom.html", head)
        .file("_includes/footer_custom.html", footer)
        .file("m.js", "")
        .page("a/b.md", "title: B; maths: true; share: 2", "")
        .page("c.md", "title: C; share: 3", "");
    let built = site.build().clean();
    let (b, c) = (built.html("a/b.html"), built.html("c.html"));
    assert!(b.contains("src=\"../m.js\"") && b.contains("3 for B") && b.contains(".mt-7{"), "{b}");
    assert!(!c.contains("m.js") && c.contains("2 for C"), "{c}");

    site.write("c.md", "---\ntitle: C\nshare: 3\n---\nA sum.");
    assert!(site.build().html("c.html").contains("src=\"m.js\""));
    site.write("_includes/footer_custom.html", "{% if page.share %}New{% endif %}");
    site.build().assert_same(&site.build_afresh());
}

#[test]
fn every_colour_variable_takes_effect_in_the_sites_own_scheme() {
    let names = "body-heading body-text link nav-child-link sidebar border base-button btn-primary \
                 code-background code-linenumber feedback table-background search-background \
                 search-result-preview";
    let colours: Vec<_> =
        names.split(' ').zip(10..).map(|(name, n)| (name, format!("#3456{n}"))).collect();
    let sass: String =
        colours.iter().map(|(name, hex)| format!("${name}-color: {hex};\n")).collect();
    let site = Site::jekyll("color_scheme: own").page("index.md", "", "");
    for (background, scheme, expected) in
        [("#fdf6e3", "light", "light-dark(#fdf6e3,"), ("#002b36", "dark", "#002b36)")]
    {
        let own = format!("{sass}$body-background-color: {background};");
        site.write("_sass/color_schemes/own.scss", own);
        let built = site.build().clean();
        let css = built.html(CSS);
        assert!(built.html("index.html").contains(&format!("data-theme=\"{scheme}\"")));
        assert!(css.contains(expected), "{css}");
        for (name, hex) in &colours {
            assert!(css.contains(hex), "no {name} in {css}");
        }
    }
}

#[test]
fn a_dark_sites_own_rules_see_the_dark_variables() {
    let site = Site::jekyll("color_scheme: dark").page("index.md", "", "");
    site.write("_sass/custom/custom.scss", ".a { color: $body-background-color }");
    assert!(site.build().clean().html(CSS).trim().ends_with(".a{color:#27262b}"));
}

#[test]
fn a_rejected_rule_costs_only_itself() {
    let sass = ".a { top: 0; left: $absent; @each $b in c { right: $lost } }\n\
                .d >>> $ { top: 1px }\n@import 'part';\n.g { top: 3px }";
    let site = Site::jekyll("")
        .page("index.md", "", "")
        .file("_sass/custom/custom.scss", sass)
        .file("_sass/part.scss", "\n@import 'gone';\n.e { top: 2px }")
        .page("f.scss", "", ".h { @include none; top: 4px }");
    let built = site.build().fails(&["custom.scss:1:20", "Undefined variable", "rule is left out"]);
    let built = built.fails(&["custom.scss:2"]).fails(&["part.scss:2"]).fails(&["f.scss:4"]);
    assert_eq!(built.report.diagnostics().len(), 5, "{}", built.report);
    assert!(built.html(CSS).contains(".a{top:0}.e{top:2px}.g{top:3px}"), "{}", built.html(CSS));
    assert_eq!(built.html("f.css").trim(), ".h{top:4px}");
}

#[test]
fn a_list_of_selectors_may_end_in_a_comma() {
    let site = Site::jekyll("").page("index.md", "", "");
    site.write("_sass/custom/custom.scss", "a:not(:where(.b, /* c */ .d, /* e */\n)) { top: 0 }");
    assert!(site.build().clean().html(CSS).contains(".d)){top:0}"));
}

#[test]
fn a_broken_link_in_a_head_or_a_footer_is_reported_once() {
    let site = Site::jekyll("baseurl: /b")
        .file(
            "_includes/footer_custom.html",
            "<a href=\"/b/a.html\">A</a><a href=\"/b/gone\">G</a>",
        )
        .page("a.md", "title: A; script: a", "")
        .page("c.md", "title: C; script: c", "")
        .file("a.js", "");
    let built = site.build().reports(&["/b/gone"]);
    assert_eq!(built.report.diagnostics().len(), 1, "{}", built.report);
    site.write("_includes/head_custom.html", "<script src=\"/b/{{ page.script }}.js\"></script>");
    let built = site.build().reports(&["/b/gone"]).reports(&["/b/c.js"]);
    assert_eq!(built.report.diagnostics().len(), 2, "{}", built.report);
}

#[test]
fn styles_and_scripts_for_the_old_theme_get_a_note() {
    let script = "<script>\ndocument.getElementsByClassName('site-button')</script>";
    let built = Site::jekyll("")
        .page("index.md", "title: Home", "")
        .file("_sass/custom/custom.scss", "@import 'bar'; .main-content p { margin: 0 }")
        .file("_sass/custom/bar.scss", "p { top: 0 }\n.side-bar .nav-list-link { top: 0 }")
        .file("_includes/head_custom.html", script)
        .file("_includes/footer_custom.html", "<p class=\"site-footer\">Fired</p>")
        .build()
        .clean()
        .reports(&["bar.scss:2", "`side-bar`, `nav-list-link`"])
        .reports(&["head_custom.html:2", "`site-button`"]);
    assert_eq!(built.report.diagnostics().len(), 2);
}
