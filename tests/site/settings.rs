//! trifold's own settings.

use crate::harness::Site;

fn site(settings: &str) -> Site {
    Site::plain().file("index.md", "# Home\n").file("trifold.toml", settings)
}

#[test]
fn later_layers_win() {
    let site =
        Site::book("[output.html]\nsite-url = \"/book/\"\n", "- [A](a.md)\n").file("a.md", "# A\n");
    crate::harness::write(
        &site.source().join("trifold.toml"),
        "title = \"Ours\"\nurl = \"example.org\"\n",
    );
    assert!(site.build().html("a.html").contains("<title>A | Ours</title>"));
    assert!(site.build().html("sitemap.xml").contains("https://example.org/book/a.html"));
    assert!(
        site.build_with(|build| build.baseurl("/flag"))
            .html("sitemap.xml")
            .contains("https://example.org/flag/a.html")
    );
}

#[test]
fn a_mistake_is_an_error_with_its_line() {
    site("title = \"T\"\nacent = \"red\"\n").build().fails(&[
        "trifold.toml:2",
        "unknown setting `acent`",
        "did you mean `accent`?",
    ]);
    site("\nsearch = \"maybe\"\n").build().fails(&["trifold.toml:2", "`true` or `false`"]);
    site("paper = \"a5\"\n").build().fails(&["\"letter\""]);
    for colour in ["bleu", "b7410e", "#b7410"] {
        site(&format!("accent = '{colour}'")).build().fails(&["trifold.toml:1", "a CSS colour"]);
    }
    site("logo = \"gone.svg\"\n").build().fails(&["trifold.toml:1", "gone.svg"]);
    site("title = T\n").build().fails(&["trifold.toml:1:9", "invalid TOML"]);
}

#[test]
fn the_whole_address_may_stand_in_either_setting() {
    for key in ["url", "baseurl"] {
        let built = site(&format!("{key} = 'https://example.org/kiln/'")).build();
        assert!(built.html("sitemap.xml").contains("<loc>https://example.org/kiln/</loc>"));
        assert!(built.html("404.html").contains("\"/kiln/assets/"));
    }
}

#[test]
fn a_tree_that_is_switched_off_is_removed() {
    let site = site("");
    site.build().clean();
    site.write("trifold.toml", "offline = false\nbook = false\n");
    site.build().clean();
    assert!(!site.out().join("_site-offline").exists() && !site.out().join("_site-pdf").exists());
}

#[test]
fn files_and_redirects_are_one_setting_each() {
    let settings = "logo = \"logo.svg\"\ncss = \"more.css\"\nexclude = [\"notes\", \"*.psd\"]\n[redirects]\n\"old/\" = \"/index.md\"\n";
    let built = site(settings)
        .file("logo.svg", "<svg/>")
        .file("more.css", "p {}")
        .file("notes/a.md", "")
        .file("art/b.psd", "")
        .build()
        .clean();
    assert!(
        built.html("index.html").contains("logo.svg")
            && built.html("index.html").contains("more.css")
    );
    assert!(built.has("old/index.html") && !built.has("notes/a.html") && !built.has("art/b.psd"));
}
