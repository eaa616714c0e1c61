//! Translations, from mirror folders and from catalogues.

use crate::harness::{Built, Site};

fn mirrored() -> Site {
    Site::plain()
        .file("trifold.toml", "translations = ['de', 'ar']\nurl = 'https://example.org/guide'")
        .file("index.md", "# Kiln\n\n[Cooling](fire.md#cooling) [Root](/guide/wet/clay.html)")
        .file("fire.md", "# Firing\n\n## Cooling\n\n![Cone](cone.svg) {{#include _part.md}}")
        .file("wet/clay.md", "# Clay\n\n[German](../de/fire.md)")
        .file("_part.md", "Wait.")
        .file("cone.svg", "<svg id='en'/>")
        .file("de/index.md", "# Ofen\n\n[Ton](wet/clay.md) ![Neu](neu.svg) ![Alt](../cone.svg)")
        .file("de/fire.md", "# Brennen\n\n## Abkühlen\n\n![Kegel](cone.svg) {{#include _part.md}}")
        .file("de/_part.md", "Warten.")
        .file("de/cone.svg", "<svg id='de'/>")
        .file("de/neu.svg", "<svg/>")
        .file("ar/fire.md", "# حرق\n\n## تبريد")
}

fn coverage(built: &Built) -> Vec<String> {
    built.report.translations().iter().map(ToString::to_string).collect()
}

#[test]
fn a_mirror_folder_gives_the_words_and_the_original_the_rest() {
    let built = mirrored().build().clean();
    assert_eq!(built.titles(), ["Kiln", "Firing", "Clay"]);
    assert_eq!(coverage(&built), ["de: 2 of 3 pages", "ar: 1 of 3 pages"]);
    assert!(built.article("de/fire.html").contains("Warten."));
    assert!(built.html("de/fire.html").contains("<title>Brennen | Ofen"));
    assert_eq!(
        [built.html("de/cone.svg"), built.html("ar/cone.svg")],
        ["<svg id='de'/>", "<svg id='en'/>"]
    );
    assert!(built.holding("Abkühlen").iter().all(|file| file.contains("/de/")));
    assert!(built.read("_site-pdf/de/book.html").contains("Abkühlen"));
    assert!(built.html("ar/fire.html").contains(r#"<html lang="ar" dir="rtl""#));
}

#[test]
fn links_stay_in_the_language_and_the_original_anchors_work() {
    let built = mirrored().build().clean();
    assert_eq!(built.link("de/index.html", "Ton"), "de/wet/clay.html");
    assert_eq!(built.link("ar/index.html", "Root"), "ar/wet/clay.html");
    assert_eq!(built.link("ar/index.html", "Cooling"), "ar/fire.html#تبريد");
    assert!(built.article("de/fire.html").contains(r#"id="cooling""#));
    for folder in ["", "de/", "ar/"] {
        assert_eq!(built.link(&format!("{folder}wet/clay.html"), "German"), "de/fire.html");
    }
    // With other headings than the original's, there is no telling which one is meant.
    let built = mirrored().file("ar/fire.md", "# حرق\n\n## أ\n\n## ب").build().clean();
    assert_eq!(built.link("ar/index.html", "Cooling"), "ar/fire.html");
}

#[test]
fn an_untranslated_page_says_so_to_readers_and_to_search_engines() {
    let built = mirrored().build();
    let (missing, done) = (built.html("ar/index.html"), built.html("ar/fire.html"));
    assert!(missing.contains("tf-notice") && !done.contains("tf-notice"));
    assert!(missing.contains(r#"class="main-content" lang="en" dir="ltr""#));
    assert!(missing.contains(r#"rel="canonical" href="https://example.org/guide/""#));
    for (tag, folder) in [("en", ""), ("de", "de/"), ("ar", "ar/"), ("x-default", "")] {
        let link =
            format!(r#"hreflang="{tag}" href="https://example.org/guide/{folder}fire.html""#);
        assert!(done.contains(&link) && built.html("fire.html").contains(&link), "{link}");
    }
    assert_eq!(built.html("ar/sitemap.xml").matches("<url>").count(), 1);
}

#[test]
fn a_translation_publishes_nothing_that_the_original_withholds() {
    let site = mirrored()
        .file(
            "trifold.toml",
            "translations = ['de', 'ar']\nexclude = ['/plans.md']\nbaseurl = 'guide'",
        )
        .page("draft.md", "draft: true", "# Draft")
        .file("plans.md", "# Plans")
        .page("de/wet/clay.md", "draft: true", "hunter2");
    for path in ["draft.md", "plans.md", "removed.md", "notes.txt"] {
        site.write(&format!("de/{path}"), "hunter2");
    }
    let built = site.build().reports(&["de/removed.md", "has no original"]);
    assert_eq!((built.holding("hunter2"), built.report.diagnostics().len()), (vec![], 1));
    assert!(built.article("de/wet/clay.html").contains("Clay"));
}

#[test]
fn a_fault_is_reported_once_and_in_the_file_that_has_it() {
    let site =
        mirrored().file("wet/clay.md", "[a](absent.md)").file("de/fire.md", "\n[b](fehlt.md)");
    let built = site.build().reports(&["docs/wet/clay.md:1"]).reports(&["de/fire.md:2", "in `de`"]);
    assert_eq!(built.report.diagnostics().len(), 2, "{}", built.report);
    for (list, message) in
        [("'fr'", "no translation `fr`"), ("'../a'", "not a language"), ("'en'", "already")]
    {
        site.write("trifold.toml", format!("translations = [{list}]"));
        site.build().fails(&["trifold.toml:1", message]);
    }
}

#[test]
fn an_incremental_build_equals_a_clean_one() {
    let site = mirrored();
    site.build();
    let check = || site.build().assert_same(&site.build_afresh());
    site.write("fire.md", "# Firing\n\n## Resting");
    check();
    site.write("de/wet/clay.md", "# Clay\n\n[German](../de/fire.md)");
    check();
    site.remove("de/fire.md");
    site.remove("de/cone.svg");
    check();
    site.write("trifold.toml", "translations = ['de']\nexclude = ['ar']");
    check();
}

#[test]
fn a_page_keeps_its_address_and_its_parent_in_a_translation() {
    let built = Site::jekyll("")
        .file("trifold.toml", "translations = ['de']")
        .page("index.md", "title: Guide; permalink: /", "")
        .page("a.md", "title: Firing; parent: Guide; permalink: /fire", "")
        .page("b.md", "title: Cones; parent: Firing", "[Up]({{ site.baseurl }}/fire)")
        .page("de/a.md", "title: Brennen; permalink: /brennen; lang: en", "")
        .file("de/trifold.toml", "title = 'Ofen'")
        .build()
        .clean();
    let html = built.html("de/b.html");
    assert!(
        html.split("tf-breadcrumbs").nth(1).unwrap().contains("Brennen") && html.contains("| Ofen")
    );
    assert_eq!(built.link("de/b.html", "Up"), "de/fire.html");
    assert!(built.html("de/fire.html").contains("<html lang=\"de\""));
}

#[test]
fn a_translated_summary_gives_only_labels() {
    for mirror in ["de", "../de/src", "../de"] {
        let summary = "[One](a.md)\n\n# Part\n\n- [Two](b.md)\n- [Three](c.md)\n";
        let built = Site::book("", summary)
            .file("../trifold.toml", "translations = ['de']")
            .file("a.md", "# A")
            .file("b.md", "# B")
            .file("c.md", "# C")
            .file(
                &format!("{mirror}/SUMMARY.md"),
                "# Inhalt\n\n[Eins](a.md)\n\n# Teil\n\n- [Weg](d.md)\n",
            )
            .file(&format!("{mirror}/b.md"), "# Zwei")
            .build()
            .clean();
        let contents = built.html("de/toc.html");
        let has = ["Eins", "Teil", "Zwei", "Three", "Weg"].map(|label| contents.contains(label));
        assert_eq!(has, [true, true, true, true, false], "{mirror}");
    }
}

#[test]
fn a_book_with_gettext_gets_every_catalogue() {
    let catalogue = "msgid \"Start\"\nmsgstr \"Início\"\n\n\
        msgid \"Cooling\"\nmsgstr \"Arrefecer\"\n\n\
        msgid \"See [this](#cooling).\"\nmsgstr \"Veja [isto](#cooling) ![Forno](../kiln.svg).\"\n\n\
        #, fuzzy\nmsgid \"Wait.\"\nmsgstr \"Espere.\"\n";
    let site = Site::book("[preprocessor.gettext]", "- [Start](a.md)\n- [B](b.md)")
        .in_repository()
        .file("a.md", "# Cooling\n\n{{#include part.txt}}\n\nWait.\n")
        .file("b.md", "Wait.")
        .file("part.txt", "See [this](#cooling).")
        .file("../kiln.svg", "<svg/>")
        .file("../po/pt_BR.po", catalogue);
    let built = site.build().clean();
    assert_eq!(coverage(&built), ["pt_BR: 1 of 2 pages, 50% of 4 messages"]);
    assert_eq!(built.link("pt_BR/a.html", "isto"), "pt_BR/a.html#arrefecer");
    let html = built.html("pt_BR/a.html");
    assert!(
        html.contains("<title>Início") && html.contains("lang=\"pt-BR\"") && html.contains("Wait.")
    );

    site.write("../po/pt_BR.po", "msgid \"a\nmsgstr");
    assert_eq!(site.build().fails(&["pt_BR.po:1"]).html("pt_BR/a.html"), html);
}
