//! A site's own templates see real values, and what they show is never stale.

use crate::harness::{Built, Site};

fn with_footer(template: &str) -> Site {
    Site::plain()
        .file("index.md", "# Home\nKilns.\n")
        .file("glaze/index.md", "# Glaze\n")
        .file("_theme/partials/footer.html", format!("<footer>{template}</footer>"))
}

fn footer(built: &Built, path: &str) -> String {
    let html = built.read(path);
    html[html.find("<footer>").unwrap() + 8..html.find("</footer>").unwrap()].into()
}

#[test]
fn values_can_be_compared_sliced_and_filtered() {
    let template = "{% if site.edition == 'offline' %}disk{% else %}web{% endif %} \
                    {{ page.next.url | upper }} {{ page.next.url[:2] }} {{ 'Kilns.' in page.content }} \
                    {{ url('glaze/index.md') | length }}{% filter online %}!{% endfilter %}";
    let built = with_footer(template).build().clean();
    assert_eq!(footer(&built, "_site/index.html").to_lowercase(), "web glaze/ gl true 6!");
    assert_eq!(
        footer(&built, "_site-offline/index.html").to_lowercase(),
        "disk glaze/index.html gl true 16"
    );
}

#[test]
fn the_books_template_has_url_and_a_real_body() {
    let template = "<a href=\"{{ url('glaze/index.md') }}\">{{ body | replace('Kilns', 'Ovens') }}";
    let built = with_footer("").file("_theme/book/book.html", template).build();
    let book = built.read("_site-pdf/book.html");
    assert!(book.starts_with("<a href=\"../_site-offline/glaze/index.html\">"), "{book}");
    assert!(book.contains("Ovens."));
}

#[test]
fn what_a_template_reads_of_the_rest_of_the_site_is_current() {
    let page = "---\npermalink: /moved/\n---\n# Ash\n";
    for (template, file, text) in [
        ("{{ site.contents }}", "glaze/deep/b.md", "# Bisque\n"),
        ("{{ data.kiln.name }}", "_data/kiln.yml", "name: Anagama"),
        ("{{ url('glaze/deep/a.md') }}", "glaze/deep/a.md", page),
        ("{{ url('glaze/deep/' ~ 'a.md') }}", "glaze/deep/a.md", page),
    ] {
        let site = with_footer(template).file("glaze/deep/a.md", "# Ash\n");
        let before = footer(&site.build(), "_site/index.html");
        site.write(file, text);
        let built = site.build();
        assert_ne!(footer(&built, "_site/index.html"), before, "{template}");
        built.assert_same(&site.build_afresh());
    }
}
