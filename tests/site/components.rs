//! What components become in the site and in `book.html`. Browser tests cover what they do.

use crate::harness::Site;

#[test]
fn a_quotation_can_be_a_callout_with_a_title() {
    let page = "> [!tip]+ Go *slowly*\n> Clay cracks.\n\n> [!WARNING]-\n>\n> Hot.\n\n\
                > [!NOTE] 窑门\n> 很烫\n\n> [!kiln] As typed\n";
    let built = Site::plain().file("index.md", page).build().clean();
    let article = built.article("index.html").replace('\n', "");
    for part in [
        "<details open=\"\" class=\"callout callout-tip\">\
         <summary class=\"callout-title\">Go <em>slowly</em></summary><p>Clay cracks.</p>",
        "<details class=\"callout callout-warning\"><summary class=\"callout-title\">Warning<",
        "<p class=\"callout-title\">窑门</p><p>很烫</p>",
        "<blockquote><p>[!kiln] As typed",
    ] {
        assert!(article.contains(part), "{part}\n{article}");
    }
    assert_eq!(built.read("_site-pdf/book.html").matches("<details open").count(), 2);
}

#[test]
fn a_listing_is_a_figure_that_links_can_lead_to() {
    let page = "<Listing number=\"2-1\" file-name=\"a.rs\" caption=\"A `Vec<T>`\">\n\n\
                ```rust\nlet a = 1;\n```\n\n</Listing>\n\n[See](#listing-2-1)\n";
    let built = Site::book("", "- [A](a.md)").file("a.md", page).build().clean();
    let caption = "Listing 2-1</a>: A <code>Vec&lt;T&gt;</code></figcaption>";
    assert!(built.article("a.html").contains(caption), "{}", built.article("a.html"));
    assert_eq!(built.link("a.html", "See"), "a.html#listing-2-1");
}

#[test]
fn an_icon_is_drawn_or_reported_unless_the_site_loads_its_own() {
    let page = "<i class=\"fa-solid fa-print fa-2x big\"></i>\n<i class=\"fa fa-kiln\"></i>\n";
    let site = Site::plain().file("index.md", page);
    let built = site.build().reports(&["`fa-kiln`"]);
    assert!(built.article("index.html").contains("<span class=\"big fa-svg\"><svg"));

    site.write("trifold.toml", "css = [\"https://example.org/font-awesome/all.css\"]");
    assert!(!site.build().clean().article("index.html").contains("<svg"));
}
