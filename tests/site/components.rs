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

#[test]
fn a_page_has_the_day_of_its_last_commit_if_that_is_known() {
    let site = Site::plain()
        .file("trifold.toml", "last-updated = true")
        .file("index.md", "# Home\n")
        .file("wet clay.md", "# Clay\n")
        .page("own.md", "last_modified_date: long ago", "# Own\n");
    let git = |day: &str, arguments: &str| {
        let mut git = std::process::Command::new("git");
        git.current_dir(site.root()).args(["-c", "user.name=T", "-c", "user.email=t@example.org"]);
        git.env("GIT_COMMITTER_DATE", format!("{day}T12:00:00Z")).args(arguments.split(' '));
        for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            git.env_remove(name);
        }
        git.output().ok().inspect(|ran| assert!(ran.status.success(), "{ran:?}"))
    };
    let Some(_) = git("2020-01-02", "init") else { return };
    git("2020-01-02", "add docs");
    git("2020-01-02", "commit --no-gpg-sign -m first");
    site.write("wet clay.md", "# Wet clay\n");
    git("2021-03-04", "commit --no-gpg-sign -am second");
    site.write("new.md", "# New\n");

    let days = || {
        let built = site.build();
        ["index.html", "wet clay.html", "own.html", "new.html"].map(|page| {
            let days = ["2020-01-02", "2021-03-04", "long ago"];
            days.into_iter().find(|day| built.html(page).contains(&format!(" {day}<")))
        })
    };
    assert_eq!(days(), [Some("2020-01-02"), Some("2021-03-04"), Some("long ago"), None]);
    // This is how a shallow clone notes where its history ends.
    let first = git("2021-03-04", "rev-parse HEAD^").unwrap().stdout;
    crate::harness::write(&site.root().join(".git/shallow"), first);
    assert_eq!(days(), [None, Some("2021-03-04"), Some("long ago"), None]);
}
