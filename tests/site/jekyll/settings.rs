//! `_config.yml`, the theme's customisations, and what is not run.

use crate::harness::Site;

#[test]
fn the_themes_settings_carry_over() {
    let config = "logo: /assets/logo.svg
lang: pt_BR
aux_links: { Source: ['https://example.org/source'] }
footer_content: '<b>Fired</b> &copy;'
back_to_top: true
back_to_top_text: Upward
last_edit_timestamp: true
last_edit_time_format: '%b %-d %Y'
gh_edit_link: true
gh_edit_link_text: Change it
gh_edit_repository: https://github.com/me/pots/
gh_edit_branch: trunk
gh_edit_source: docs
gh_edit_view_mode: edit
ga_tracking: G-1, G-2
also_build_pdf: false
callouts: { hot: { title: Mind the heat, color: red } }
some_other_key: [is, no, error]";
    let site = Site::jekyll(config)
        .page(
            "a/b.md",
            "title: B; last_modified_date: 2021-03-04T10:00:00+00:00",
            "Text.\n{: .hot }",
        )
        .file("assets/logo.svg", "<svg/>");
    let built = site.build();
    built.report.assert_clean();
    let html = built.html("a/b.html");
    let expected = [
        "../assets/logo.svg",
        "lang=\"pt-BR\"",
        "https://example.org/source",
        "<b>Fired</b>",
        "Upward",
        "Mar 4 2021",
        "Change it",
        "https://github.com/me/pots/edit/trunk/docs/a/b.md",
        "[\"G-1\",\"G-2\"]",
    ];
    for part in expected {
        assert!(html.contains(part), "no {part} in {html}");
    }
    assert!(built.holding("Mind the heat").iter().any(|file| file.ends_with(".css")));
    assert!(!built.out.join("_site-pdf/book.html").exists());
}

#[test]
fn custom_sass_and_includes_are_used() {
    let site = Site::jekyll("color_scheme: clay\nfooter_content: Replaced")
        .page("a.md", "title: A", "")
        .file("_sass/custom/setup.scss", "$own: 13px;")
        .file("_sass/color_schemes/clay.scss", "$link-color: #a1b2c3;")
        .file("_sass/custom/custom.scss", ".pot { margin: $own; }")
        .file("_includes/head_custom.html", "<meta name=\"kiln\" content=\"{{ site.title }}\">")
        .file("_includes/footer_custom.html", "<p>Foot of {{ site.title }}</p>")
        .file("_includes/nav_footer_custom.html", "<p>Side</p>");
    let built = site.build().clean();
    let html = built.html("a.html");
    assert!(
        html.contains("name=\"kiln\" content=\"T\"")
            && html.contains("Foot of T")
            && html.contains("Side")
    );
    assert!(!html.contains("Replaced"));
    for part in [".pot{margin:13px}", "#a1b2c3"] {
        assert!(built.holding(part).iter().any(|file| file.ends_with(".css")), "{part}");
    }
}

#[test]
fn each_thing_that_is_not_run_gets_one_warning() {
    let body = "{% tweet 1 %} {% include components/children_nav.html %} Kept.";
    let site = Site::jekyll("plugins: [jekyll-seo-tag, jekyll-feed]")
        .page("a.md", "title: A; layout: wide", body)
        .page("b.md", "title: B; layout: wide", "{% include note.html %}")
        .file("_includes/note.html", "{% tweet 2 %} {% include components/children_nav.html %}")
        .file("_plugins/tweet.rb", "")
        .file("_layouts/wide.html", "<html>{{ content }}</html>")
        .file("_includes/title.html", "")
        .file("_sass/layout.scss", "")
        .page(
            "assets/css/just-the-docs-clay.scss",
            "",
            "{% include css/just-the-docs.scss.liquid %}",
        );
    let mut built = site.build();
    let names = [
        "`jekyll-feed`",
        "`_plugins/tweet.rb`",
        "_layouts/wide.html",
        "`_includes/title.html`",
        "`_sass/layout.scss`",
        "`assets/css/just-the-docs-clay.scss`",
        "tag `tweet`",
        "`components/children_nav.html`",
    ];
    for name in names {
        built = built.reports(&[name]);
    }
    assert!(built.report.is_success());
    assert_eq!(built.report.diagnostics().len(), names.len(), "{}", built.report);
    assert!(built.article("a.html").contains("Kept."));
}

#[test]
fn unreadable_settings_stop_the_build() {
    let built = Site::jekyll("exclude: [secret").file("secret.md", "SECRET").build();
    assert!(!built.fails(&["_config.yml:", "invalid YAML"]).has("secret.html"));
}

#[test]
fn extra_files_come_from_the_project_and_stay_in_the_site() {
    let config =
        "bundle_extra: [{ src: ../tool.js, dest: js/tool.js }, { src: ../tool.js, dest: ../x }]";
    let site =
        Site::jekyll(config).in_repository().page("a.md", "", "").file("../tool.js", "run()");
    let built = site.build().fails(&["_config.yml:3", "`bundle_extra`"]);
    assert_eq!(built.html("js/tool.js"), "run()");
}

#[test]
fn the_old_themes_script_interface_is_there_if_it_is_called() {
    let has_interface =
        |body| Site::jekyll("").page("a.md", "", body).build().html("a.html").contains("jtd: {");
    assert!(has_interface("<script>jtd.setTheme('dark')</script>") && !has_interface("Text."));
}

#[test]
fn a_copied_colour_scheme_may_import_the_old_themes_files() {
    let imports = "@import './vendor/OneLightJekyll/syntax', 'utilities/utilities';";
    let site = Site::jekyll("").page("a.md", "", "");
    site.write("_sass/color_schemes/light.scss", format!("{imports} .kiln {{ top: 0 }}"));
    assert!(site.build().clean().html("assets/trifold/custom.css").contains(".kiln"));
    site.write("_sass/color_schemes/light.scss", "@import 'glazes';");
    site.build().fails(&["light.scss:1", "import"]);
}

#[test]
fn the_converter_and_its_plugins_choose_the_markdown() {
    let article = |config| {
        let site = Site::jekyll(config).page("a.md", "title: A", "https://example.org -- :tada:");
        site.build().clean().article("a.html")
    };
    assert!(article("").contains("<p>https://example.org – :tada:"));
    assert!(article("plugins: [jemoji]").contains("<p>https://example.org – 🎉"));
    assert!(article("markdown: GFM").contains(">https://example.org</a> -- :tada:"));
}
