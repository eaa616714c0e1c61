//! A book's own styles and scripts, and the settings of the plugins that trifold replaces.

use crate::harness::Site;

fn book(config: &str, chapter: &str) -> Site {
    Site::book(config, "- [A](a.md)\n").file("a.md", chapter)
}

#[test]
fn a_custom_directive_keeps_its_colour_and_its_icon() {
    let keys = "color = '#24ab38'\nicon = './jar.svg'\naliases = ['a{b']";
    for table in [
        "[preprocessor.admonish.directive.custom.glaze]",
        "[[preprocessor.admonish.custom]]\ndirective = 'glaze'",
    ] {
        let site = book(&format!("{table}\n{keys}"), "```admonish glaze\nThin.\n```");
        let built = site.file("../jar.svg", "<svg id=\"#\"/>").build().clean();
        assert!(built.article("a.html").contains("admonish-glaze"));
        assert!(built.html("a.html").contains("href=\"admonish-styles.css\""));
        let css = built.html("admonish-styles.css");
        assert!(css.starts_with(".admonish-glaze,.admonish-a\\7b b{--tone:"), "{css}");
        assert!(css.contains("from #24ab38") && css.contains(",%3Csvg%20id"), "{css}");
    }
    assert!(!book("[preprocessor.admonish]", "").build().clean().has("admonish-styles.css"));
}

#[test]
fn a_directive_with_a_bad_colour_or_icon_is_reported() {
    let config =
        "[preprocessor.admonish.directive.custom]\na = { color = 'red}', icon = 'no.svg' }";
    let built = book(config, "").build().reports(&["book.toml:3", "`red}` is no colour"]);
    let built = built.reports(&["book.toml:3", "`no.svg` does not exist"]);
    assert!(built.report.is_success() && !built.html("admonish-styles.css").contains("red"));
}

#[test]
fn a_callout_gets_the_book_s_defaults() {
    let config = "[preprocessor.admonish]\n\
                  default = { collapsible = true, css_id_prefix = 'box-' }\n\
                  directive.builtin.tip.collapsible = false\n\
                  directive.custom.glaze = { title = 'Wet *glaze*', aliases = ['slip'] }";
    for (config, fence, folds, id, title) in [
        (config, "warning", true, "box-warning", "Warning"),
        (config, "warning collapsible=false", false, "box-warning", "Warning"),
        (config, "hint", false, "box-hint", "Hint"),
        (config, "slip", true, "box-wet-glaze", "Wet <em>glaze</em>"),
        (config, "slip title=\"Dry\"", true, "box-dry", "Dry"),
        (
            "[preprocessor.admonish.default]\ntitle = 'Mind'",
            "tip",
            false,
            "admonition-mind",
            "Mind",
        ),
    ] {
        let site = book(config, &format!("```admonish {fence}\nThin.\n```"));
        let article = site.build().clean().article("a.html");
        assert_eq!(article.contains("<details"), folds, "{article}");
        assert!(article.contains(&format!("id=\"{id}\"")), "{article}");
        assert!(article.contains(&format!(">{title}</")), "{article}");
    }
}

#[test]
fn a_marker_of_the_book_s_own_for_its_contents_is_reported() {
    let marked = |marker| book(&format!("[preprocessor.toc]\nmarker = '{marker}'"), "").build();
    marked("[[_TOC_]]").reports(&["book.toml:", "`marker`"]);
    marked("<!-- toc -->").clean();
}

#[test]
fn a_table_of_contents_goes_as_deep_as_the_book_says() {
    for key in ["max-level", "max_level"] {
        let site = book(&format!("[preprocessor.toc]\n{key} = 2"), "<!-- toc -->\n\n## B\n### C");
        let article = site.build().clean().article("a.html");
        assert!(article.contains(">B</a>") && !article.contains(">C</a>"), "{article}");
    }
}

#[test]
fn styles_and_scripts_for_the_old_theme_get_a_note() {
    let config = "[output.html]\nadditional-css = ['a.css', 'theme/css/mdbook-admonish.css']\n\
                  additional-js = ['a.js', 'b.min.js']";
    let built = book(config, "")
        .file("../a.css", "p {}\n.navy .hljs-comment, .content aside {}")
        .file("../theme/css/mdbook-admonish.css", ".navy {}")
        .file("../a.js", "reply.content")
        .file("../b.min.js", "$('.content')")
        .build()
        .clean()
        .reports(&["a.css:2", "`navy`, `hljs-comment`, `content`"]);
    assert_eq!(built.report.diagnostics().len(), 1);
}
