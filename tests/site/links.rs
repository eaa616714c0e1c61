//! The link check, and the report that tests read.

use trifold::Diagnostic;

use crate::harness::Site;

fn kiln() -> Site {
    Site::plain().file("index.md", "# Home\n").file("firing.md", "# Firing\n## Safety\n")
}

#[test]
fn broken_links_are_warnings_with_a_place_and_a_suggestion() {
    let site = kiln().file(
        "a.md",
        "# A\n\n[x](firng.md)\n\nSee [y](firing.md#safty).\n\n<img src=\"gone.png\">\n",
    );
    let built = site
        .build()
        .reports(&["a.md:3:1", "broken link `firng.md`", "did you mean `firing.md`?"])
        .reports(&["a.md:5:5", "no anchor `safty`", "did you mean `#safety`?"])
        .reports(&["a.md:7:1", "missing file `gone.png`"]);
    assert!(built.report.is_success());
    assert!(built.report.to_string().contains("5 | See [y](firing.md#safty)."));
    assert!(!site.build_with(|build| build.strict(true)).report.is_success());
}

#[test]
#[should_panic(expected = "duplicate id `x`")]
fn assert_clean_fails_on_a_warning() {
    kiln().file("a.md", "<b id=x></b> <b id=x></b>\n").build().report.assert_clean();
}

#[test]
fn a_fault_in_an_included_file_is_reported_there_and_once() {
    let site = kiln()
        .file("_part.md", "\n[x](gone.md)\n")
        .file("a.md", "{{#include _part.md}}\n")
        .file("b.md", "\n\n{{#include _part.md}}\n");
    assert_eq!(site.build().reports(&["_part.md:2"]).report.diagnostics().len(), 1);
}

#[test]
fn links_that_something_else_serves_can_be_allowed() {
    let site = kiln().file("a/b.md", "[x](/api/kiln/) [y](../../api/)\n");
    assert_eq!(site.build().report.diagnostics().len(), 2);
    let built =
        site.build_with(|build| build.allow_links(["/api/"]).url("https://example.org/guide"));
    built.report.assert_clean();
    assert!(built.article("a/b.html").contains("href=\"/api/kiln/\""));
    assert!(
        built.read("_site-offline/a/b.html").contains("href=\"https://example.org/api/kiln/\"")
    );
}

#[test]
fn each_folder_beside_the_site_gets_one_warning() {
    let links = "[a](../../std/a.html) [b](../../std/b.md#c) [c](../../book/)\n";
    let built = kiln().file("a/b.md", links).build();
    assert_eq!(built.report.diagnostics().len(), 2);
    let built = built.reports(&["std/a.html", "`../std/`"]).reports(&["`../book/`"]);
    assert!(built.article("a/b.html").contains("\"../../std/b.html#c\""));
}

#[test]
fn links_that_a_plugin_filled_in_get_one_warning() {
    let built = kiln().file("a.md", "[a]({{root}}/a.md) [b]({{root}}/b.md)\n").build();
    assert_eq!(built.reports(&["a.md:1", "placeholder"]).report.diagnostics().len(), 1);
}

#[test]
fn a_path_on_the_authors_disk_is_broken() {
    let built = kiln().file("a.md", "![a](C:/a.png)\n[b](file:///b)\n[c](tel:1)\n").build();
    assert_eq!(built.report.diagnostics().len(), 2);
    built.reports(&["a.md:1", "your own disk"]).reports(&["a.md:2", "your own disk"]);
}

#[test]
fn links_in_the_header_and_in_templates_are_checked() {
    let footer = "{{ url('toc.html') }} {{ url('firing.md') }}\n{{ url(\"terms.md\") }}";
    let site = kiln().file("_theme/partials/footer.html", footer);
    site.write(
        "trifold.toml",
        "links = [{ title = 'A', url = '/' }, { title = 'B', url = '/b/' }]",
    );
    let built = site.build().reports(&["footer.html:2", "terms.md"]).reports(&["link `b/`"]);
    assert_eq!(built.report.diagnostics().len(), 2);
}

#[test]
fn the_sites_own_address_works_offline_too() {
    let site = kiln().file(
        "a.md",
        "[x](https://example.org/guide/firing#safety) [y](/guide/firing.html) [z](/firing.md)\n",
    );
    let built = site.build_with(|build| build.url("https://example.org").baseurl("guide/")).clean();
    assert_eq!(
        ["x", "y", "z"].map(|text| built.link("a.html", text)),
        ["firing.html#safety", "firing.html", "firing.html"]
    );
}

#[test]
fn too_few_pages_are_an_error() {
    kiln().build_with(|build| build.min_pages(2)).clean();
    kiln().build_with(|build| build.min_pages(3)).fails(&["2 pages", "min-pages"]);
}

#[test]
fn the_report_describes_pages_links_and_tasks() {
    let report = kiln()
        .page("a.md", "owner: glazers", "[x](firing.md) [y](https://example.org)\n")
        .build()
        .report;
    let page = report.page("a.md").unwrap();
    let links: Vec<_> =
        page.links().map(|link| (link.url(), link.target(), link.location().line)).collect();
    assert_eq!(
        links,
        [("firing.md", Some("firing.html"), Some(4)), ("https://example.org", None, Some(4))]
    );
    assert_eq!(page.front_matter("owner").as_deref(), Some("glazers"));
    assert!(report.page("firing.html").unwrap().has_anchor("safety"));
    assert_eq!(report.timings().iter().find(|task| task.name == "parse").unwrap().items, Some(3));
}

#[test]
fn a_dry_run_checks_and_writes_nothing() {
    let site = kiln().file("a.md", "[x](gone.md)\n");
    site.build_with(|build| build.dry_run(true)).reports(&["gone.md"]);
    assert!(!site.out().exists());
}

#[test]
fn a_generated_page_is_like_any_other() {
    let site = kiln().file("_cones.txt", "Cone ten").file("a.md", "[x](reference/cones.md#hot)\n");
    let built = site.build_with(|build| {
        build.generate(|site| {
            site.page(
                "reference/cones.md",
                format!("# Cones\n## Hot\n{}", site.read("_cones.txt")?),
            );
            Ok(())
        })
    });
    let built = built.clean();
    assert_eq!(built.titles().last(), Some(&"Cones"));
    assert!(built.read("_site-pdf/book.html").contains("Cone ten"));
    assert!(built.holding("Cone ten").iter().any(|path| path.contains("search")));
}

#[test]
fn an_inspector_adds_files_and_diagnostics() {
    let built = kiln().build_with(|build| {
        build.inspect(|site| {
            site.file(
                "titles.txt",
                site.pages().map(|page| page.title()).collect::<Vec<_>>().join(","),
            )?;
            site.report(Diagnostic::error("not today"));
            Ok(())
        })
    });
    assert_eq!(built.fails(&["not today"]).read("_site-offline/titles.txt"), "Home,Firing");
}

#[test]
fn a_hook_that_fails_or_panics_leaves_the_last_output_alone() {
    let site = kiln();
    let before = site.build().files();
    site.write("index.md", "# Changed\n");
    assert_eq!(
        site.build_with(|build| build.inspect(|_| Err("no".into())))
            .fails(&["hook failed: no"])
            .files(),
        before
    );
    assert_eq!(
        site.build_with(|build| build.inspect(|_| panic!("oh")))
            .fails(&["`inspect` panicked: oh"])
            .files(),
        before
    );
    assert_eq!(
        site.build_with(|build| build.inspect(|site| Ok(site.file("firing.html", "")?)))
            .fails(&["two files"])
            .files(),
        before
    );
}

#[test]
fn links_into_an_unnamed_repository_get_one_warning_that_names_the_setting() {
    let site = Site::plain().in_repository().file("index.md", "[a](../a.rs) [b](../b.rs)");
    for file in ["a.rs", "b.rs"] {
        crate::harness::write(&site.root().join(file), "");
    }
    let built = site.build().reports(&["../a.rs", "set `repository`"]);
    assert_eq!(built.faults().len(), 1, "{}", built.report);
    let site = site.file("trifold.toml", "repository = 'https://github.com/o/r'");
    assert!(site.build().clean().link("index.html", "b").starts_with("https://github.com/o/r/"));
}

#[test]
fn a_step_too_many_upwards_is_not_taken_for_a_neighbouring_site() {
    let site = Site::plain().file("index.md", "[a](../view/a.md)").file("view/a.md", "# A");
    site.build().reports(&["../view/a.md", "did you mean `view/a.md`?"]);
}

#[test]
fn a_hint_names_the_base_path_and_takes_no_index_for_another() {
    let built = Site::plain()
        .file("trifold.toml", "redirects = { 'old.html' = '/book/intro/setup.html' }")
        .file("index.md", "[a](/book/intro/setup.html)\n[b](first-steps-with-clay/index.html)")
        .file("intro/setup.md", "")
        .build()
        .reports(&["index.md:1", "served under `/book`"])
        .reports(&["trifold.toml:1", "served under `/book`"]);
    built.reports(&["index.md:2", "correct it"]);
}
