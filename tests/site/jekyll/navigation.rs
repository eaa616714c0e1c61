//! The sidebar that titles, `parent` and collections make.

use crate::harness::{Built, Site};

/// A site of empty pages, from lines of `file | front matter`.
fn site(config: &str, pages: &str) -> Site {
    let pages = pages.lines().filter_map(|line| line.trim().split_once(" | "));
    pages.fold(Site::jekyll(config), |site, (name, keys)| {
        site.page(&format!("{name}.md"), keys, "Text.")
    })
}

/// The pages that a page's breadcrumbs link to.
fn ancestors(built: &Built, page: &str) -> Vec<String> {
    let html = built.html(page);
    let crumbs = html.split("aria-label=\"Breadcrumb\"").nth(1).unwrap_or_default();
    let links = crumbs.split("</nav>").next().unwrap().split("href=\"").skip(1);
    links.map(|link| link.split('"').next().unwrap().into()).filter(|link| link != "./").collect()
}

#[test]
fn parents_may_share_a_title() {
    let pages = "m | title: Mugs
        v | title: Vases
        c | title: Care
        mc | title: Care; parent: Mugs
        vc | title: Care; parent: Vases
        x | title: Rinse; parent: Care; grand_parent: Mugs
        y | title: Dust; parent: Care; grand_parent: Vases";
    let built = site("", pages).build().clean();
    assert_eq!(built.titles(), ["Care", "Mugs", "Care", "Rinse", "Vases", "Care", "Dust"]);
    assert_eq!(ancestors(&built, "x.html"), ["m.html", "mc.html"]);
    assert_eq!(ancestors(&built, "y.html"), ["v.html", "vc.html"]);
}

#[test]
fn an_ancestor_or_the_top_level_settles_a_parent() {
    let pages = "a | title: A
        b | title: B
        as | title: S; parent: A
        bs | title: S; parent: B
        at | title: T; parent: S; ancestor: A
        bt | title: T; parent: S; ancestor: B
        u | title: U; parent: T; ancestor: B
        ab | title: B; parent: A
        v | title: V; parent: B";
    let built = site("", pages).build().clean();
    assert_eq!(ancestors(&built, "u.html"), ["b.html", "bs.html", "bt.html"]);
    assert_eq!(ancestors(&built, "v.html"), ["b.html"]);
}

#[test]
fn siblings_sort_in_four_runs() {
    let pages = "a | title: b
        b | title: C
        c | title: 10
        d | title: 9
        e | title: lower; nav_order: a
        f | title: upper; nav_order: B
        g | title: quoted; nav_order: '1'
        h | title: ten; nav_order: 10
        z/i | title: tie one; nav_order: 2
        j | title: tie two; nav_order: 2
        k | title: least; nav_order: -0.5";
    let order = |config| site(config, pages).build().clean().titles().join(", ");
    assert_eq!(order(""), "least, tie one, tie two, ten, quoted, upper, lower, 9, 10, C, b");
    assert!(order("nav_sort: case_insensitive").ends_with("quoted, lower, upper, 9, 10, b, C"));
}

#[test]
fn children_can_be_reversed_or_hidden() {
    let pages = "a | title: A; child_nav_order: desc
        a1 | title: A1; parent: A
        a2 | title: A2; parent: A
        b | title: B; nav_exclude: true
        b1 | title: B1; parent: B
        c | title: C
        d | title: D; parent: Gone; nav_exclude: true";
    let built = site("", pages).build().clean();
    assert_eq!(built.titles()[..4], ["A", "A2", "A1", "C"]);
    assert!(!built.html("c.html").contains("b.html"));
    assert_eq!(ancestors(&built, "b1.html"), ["b.html"]);
}

#[test]
fn a_page_without_a_place_is_reported_and_comes_last() {
    let pages = "a | title: Below; parent: Lost
        b | title: Lost; parent: Glazs
        c | title: Glazes
        d | title: Hen; parent: Egg
        e | title: Egg; parent: Hen
        f | title: Wrong; parent: Glazes; grand_parent: Kilns";
    let built = site("", pages)
        .build()
        .fails(&["b.md:3", "no other page is titled `Glazs`", "did you mean `Glazes`?"])
        .fails(&["e.md:3", "cycle"])
        .reports(&["f.md:3", "no page titled `Glazes` stands under `Kilns`"]);
    assert_eq!(built.report.diagnostics().len(), 3);
    assert_eq!(built.titles(), ["Glazes", "Lost", "Below", "Egg", "Hen", "Wrong"]);
}

#[test]
fn an_ambiguous_parent_is_reported_and_the_first_is_taken() {
    let pages = "a | title: A
        b | title: B
        ac | title: Care; parent: A
        bc | title: Care; parent: B
        x | title: X; parent: Care";
    let built = site("", pages).build().fails(&["x.md:3", "ambiguous", "`ac.md` or `bc.md`"]);
    assert_eq!(built.titles(), ["A", "Care", "X", "B", "Care"]);
}

#[test]
fn a_line_of_parents_has_a_limit() {
    let page = |n: usize| format!("p{n:03} | title: P{n}; parent: P{}\n", n - 1);
    let pages = format!("p000 | title: P0\n{}", (1..=100).map(page).collect::<String>());
    let built = site("", &pages).build().fails(&["p100.md:3", "more than 100 deep"]);
    assert!(built.has("p100.html"));
}

#[test]
fn collections_follow_the_pages_and_the_links() {
    let config = "collections_dir: all
collections: { pots: { output: true }, kilns: { output: true, permalink: '/k/:name/' }, notes: {} }
nav_external_links: [{ title: Shop, url: 'https://example.org/' }]
just_the_docs:
  collections: { kilns: { name: The kilns }, pots: { name: The pots, nav_fold: true, search_exclude: true } }";
    let pages = "index | title: Home
        all/_pots/care | title: Care
        all/_pots/tall-jug | parent: Care
        all/_kilns/care | title: Care
        all/_kilns/Gas_Kiln | title: Gas; parent: Care
        all/_notes/a | title: SECRET";
    let built = site(config, pages).build().clean();
    assert_eq!(built.titles(), ["Home", "Care", "Gas", "Care", "Tall Jug"]);
    assert_eq!(ancestors(&built, "k/gas-kiln/index.html"), ["../care/"]);
    let html = built.html("index.html");
    assert!(["Shop", "The kilns", "The pots"].map(|label| html.find(label).unwrap()).is_sorted());
    assert_eq!(built.holding("SECRET"), [""; 0]);
    assert!(!built.holding("Tall Jug").iter().any(|file| file.contains("/search/")));
}

#[test]
fn numbers_in_quotes_sort_as_numbers() {
    let pages = "a | title: word; nav_order: a
        b | title: ten; nav_order: '10'
        c | title: two; nav_order: '2'";
    assert_eq!(site("", pages).build().clean().titles(), ["two", "ten", "word"]);
}

#[test]
fn a_site_that_lists_no_collection_still_gets_a_sidebar() {
    let pages = "index | title: Home
        _wood-kilns/a | title: Firing; parent: Stacking
        _wood-kilns/b | title: Stacking
        _notes/a | title: Note";
    let built =
        site("collections: { notes: { output: true }, wood-kilns: { output: true } }", pages)
            .build()
            .clean();
    assert_eq!(built.titles()[..3], ["Home", "Stacking", "Firing"]);
    assert!(
        built.html("index.html").contains("Wood kilns")
            && !built.html("index.html").contains("notes/a")
    );
}
