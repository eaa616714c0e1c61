//! Data files are read whole, however they were saved, or there is a message.

use crate::harness::Site;

fn site(liquid: &str) -> Site {
    Site::jekyll("").page("index.md", "title: A", liquid)
}

#[test]
fn names_that_differ_only_in_punctuation_are_both_kept() {
    let site = site("{{ site.data['v1.0'].n }}, {{ site.data.v10.n }}, {{ site.data.v20.n }}");
    for name in ["v1.0", "v10", "v2.0"] {
        site.write(&format!("_data/{name}.yml"), format!("n: {name}"));
    }
    assert!(site.build().clean().article("index.html").contains("v1.0, v10, v2.0"));
    site.file("_data/v10.json", "{}").build().reports(&["v10.yml", "also called `v10`"]);
}

#[test]
fn a_table_is_the_same_with_any_separator() {
    for table in [
        "cone,heat\n6,\"1,2\"\n",
        "cone;heat\n6;1,2\n",
        " cone , heat\n  \n6, \"1,2\"\n",
        "cone\theat\n6\t1,2\n",
        "sep=|\r\ncone|heat\r\n6|1,2\r\n",
        "\"a,b,c\";cone;heat\n;6;1,2\n",
    ] {
        let site = site("{{ site.data.t[0].cone }} at {{ site.data.t[0].heat }}");
        let built = site.file("_data/t.csv", table).build().clean();
        assert!(built.article("index.html").contains("6 at 1,2"), "{table}");
    }
}

#[test]
fn a_cell_without_a_column_is_reported() {
    site("").file("_data/t.csv", "a,b\n1,2,\n1,2,3\n").build().reports(&["t.csv", "record 2"]);
}

#[test]
fn a_long_header_cannot_multiply() {
    let table = "x".repeat(40_000) + &"\n1".repeat(40_000);
    site("").file("_data/t.csv", table).build().fails(&["t.csv:1", "256 MiB"]);
}

#[test]
fn a_huge_table_is_refused() {
    site("")
        .file("_data/t.csv", "1,2\n".repeat(1_000_001))
        .build()
        .fails(&["t.csv", "2000000 cells"]);
}
