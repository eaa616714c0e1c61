//! Formulas in whole sites: numbers, links and a book's settings.

use crate::harness::Site;

#[test]
fn a_reference_links_to_its_equation() {
    let page = "# Heat\n\nSee $\\eqref{heat}$.\n\n> [!NOTE]\n> ```math\n\
                > \\begin{equation} q = mc \\label{heat} \\end{equation}\n> ```\n";
    let site = Site::plain().file("a.md", page).file("b.md", "[It](a.md#equation-heat)\n");
    let article = site.build().clean().article("a.html");
    assert!(article.contains("<a href=\"#equation-heat\"><math><mtext>(1)</mtext>"), "{article}");
    assert!(article.contains("id=\"equation-heat\""));
}

#[test]
fn a_fault_is_reported_at_its_line() {
    let site = Site::plain().file("a.md", "# A\n\nSo $\\oven x$.\n");
    site.build().reports(&["a.md:3", "unknown command", "oven`"]);
}

#[test]
fn a_book_can_set_its_displays_to_the_left() {
    let site = Site::book("[preprocessor.katex]\nleqno = true\nfleqn = true\n", "- [A](a.md)\n");
    let article = site.file("a.md", "$$x \\tag{7}$$\n").build().clean().article("a.html");
    assert!(article.contains("maths-left"));
    assert!(article.find("(7)").unwrap() < article.find("<mi>x</mi>").unwrap(), "{article}");
}

#[test]
fn what_a_jekyll_site_s_own_script_would_typeset_is_typeset() {
    let page = r"\\(a\\) $b$ \begin{align} c \end{align}";
    let script = "<script src=\"https://example.org/MathJax.js\"></script>";
    let with_dollars = format!("<script>options = [['$', '$']]</script>{script}");
    for (name, html, formulas) in [
        ("_includes/head_custom.html", "<!-- No MathJax here. --><script>a('$')</script>", 0),
        ("_includes/head_custom.html", script, 2),
        ("_includes/vendor/MathJax.html", &with_dollars, 3),
        ("_layouts/lecture.html", script, 2),
    ] {
        let site = Site::jekyll("").file(name, html).page("a.md", "", page);
        let article = site.build().clean().article("a.html");
        let letters = ["a", "b", "c"].map(|letter| article.contains(&format!("<mi>{letter}</mi>")));
        assert_eq!(letters.iter().filter(|&&is_maths| is_maths).count(), formulas, "{article}");
    }
}

#[test]
fn the_macros_in_a_script_s_settings_apply() {
    let script = r#"<script>MathJax = { tex: { macros: { Re: ["\\sqrt{#1}", 1] } } }</script>"#;
    let jekyll = Site::jekyll("").file("_includes/head_custom.html", script);
    let book = Site::book("[output.html]\nmathjax-support = true\n", "- [A](a.md)\n");
    for site in [
        jekyll.page("a.md", "", r"$$\Re x$$"),
        book.file("../theme/head.hbs", script).file("a.md", r"$$\Re x$$"),
    ] {
        let article = site.build().clean().article("a.html");
        assert!(article.contains("<msqrt>"), "{article}");
    }
}

#[test]
fn a_formula_that_only_the_site_s_script_knows_is_left_to_it() {
    let script = "<script src=\"https://example.org/MathJax.js\"></script>";
    let site = Site::jekyll("").file("_includes/head_custom.html", script);
    let built = site.page("a.md", "", r"So $$\RR<$$.").build().reports(&["a.md:", "RR`"]);
    assert!(built.article("a.html").contains(r#"<span class="maths-source">\(\RR&lt;\)</span>"#));
}
