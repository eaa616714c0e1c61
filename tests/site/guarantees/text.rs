//! Text stays text, wherever it is written.

use crate::harness::Site;

/// Would open an element, end an attribute, a script or a string, and start an entity.
const HOSTILE: &str = r#"<evil a='1'> "b" &amp; \ </script> ]]>"#;

#[test]
fn titles_and_settings_never_become_markup() {
    let quoted = format!("'{}'", HOSTILE.replace('\'', "''"));
    let settings = format!(
        "title = '''{HOSTILE}'''\ndescription = '''{HOSTILE}\nmore'''\nauthors = ['''{HOSTILE}''']\nurl = 'https://<evil>.org'\n"
    );
    let built = Site::plain()
        .file("trifold.toml", settings)
        .file("index.md", "# Home\n")
        .file("a/index.md", format!("---\ntitle: {quoted}\ndescription: {quoted}\nredirect_from: /old\n---\nText."))
        .file("a/b.md", format!("---\ntitle: |\n  two\n  lines\nsummary: {quoted}\nlast_modified_date: {quoted}\n---\n## `{HOSTILE}`"))
        .build()
        .clean();
    let is_markup = |path: &String| path.ends_with(".html") || path.ends_with(".xml");
    assert_eq!(built.holding("<evil").into_iter().filter(is_markup).collect::<Vec<_>>(), [""; 0]);
    let page = built.html("a/index.html");
    assert!(page.contains("&lt;evil a=") && page.contains("&amp;amp; \\"));

    let (_, json) = page.split_once("application/ld+json\">").unwrap();
    let json: serde_json::Value =
        serde_json::from_str(json.split_once("</script>").unwrap().0).unwrap();
    assert_eq!(json["headline"], HOSTILE);
}

#[test]
fn file_names_survive_in_every_url() {
    let mut names = vec!["a b", "c#", "100%", "50%25", "a&b'c", "глазурь", "窑"];
    if cfg!(unix) {
        names.extend(["\"<evil>\"", "a?b", "javascript:alert(1)", "two\nlines"]);
    }
    let site = names.iter().fold(Site::plain(), |site, name| {
        site.file(&format!("{name}.md"), "Text.").file(&format!("{name}/{name}.md"), "Text.")
    });
    let built = site.build_with(|build| build.url("https://example.org")).crawled();
    let mut faults = built.report.diagnostics().iter();
    assert!(
        faults.all(|fault| fault.message.starts_with("Windows cannot hold")),
        "{}",
        built.report
    );
    assert!(names.iter().all(|name| built.has(&format!("{name}/{name}.html"))));
    assert!(built.html("sitemap.xml").contains("https://example.org/c%23.html"));
    assert!(
        !built.html("toc.html").contains("<evil")
            && !built.html("toc.html").contains("href=\"javascript:")
    );
}

#[test]
fn a_redirect_cannot_run_a_script() {
    for target in ["javascript:alert(1)", "\"java\\tscript:alert(1)\""] {
        let built = Site::plain()
            .file("index.md", "")
            .page("a.md", &format!("redirect_to: {target}"), "")
            .build();
        assert_eq!(built.fails(&["a.md:2", "cannot lead to"]).holding("alert(1)"), [""; 0]);
    }
    let built = Site::plain()
        .file("index.md", "")
        .page("a.md", "redirect_to: 'https://a.org/\"></script><evil>'", "")
        .build()
        .clean();
    assert_eq!(built.holding("<evil"), [""; 0]);
}
