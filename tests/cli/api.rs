//! API links, into a tiny crate that the real Cargo documents.

use crate::harness::{Folder, assert_has};

const MANIFEST: &str = "[package]\nname = 'kiln'\nversion = '1.2.3'\nedition = '2021'\n";

const LIBRARY: &str = "
    /// Bakes pots.
    pub struct Kiln;
    impl Kiln {
        /// Lights the burner.
        pub fn fire(&self) {}
    }
";

const PAGE: &str = "# Home

[`Kiln::fire`], [`struct@Kiln`], [a `Vec`](std::vec::Vec), [light][label], [the type](Kiln).

Not these: a[i][j], [a page](Glaze).

[label]: kiln::Kiln::fire
";

const KILN: &str = "https://docs.rs/kiln/1.2.3/kiln/struct.Kiln.html";

fn package(settings: &str, page: &str) -> Folder {
    Folder::new(&[
        ("Cargo.toml", MANIFEST),
        ("src/lib.rs", LIBRARY),
        ("docs/trifold.toml", settings),
        ("docs/index.md", page),
        ("docs/Glaze.md", "# Glaze\n"),
    ])
}

#[test]
#[cfg_attr(target_vendor = "win7", ignore = "Wine has no Cargo")]
fn links_lead_to_docs_rs_and_only_a_new_one_runs_rustdoc() {
    let folder = package("", PAGE);
    assert_eq!(folder.run("build -o out --strict --allow-run cargo", 0).stderr, "");
    let page = folder.read("out/_site/index.html");
    for link in [
        format!("<a href=\"{KILN}#method.fire\"><code>Kiln::fire</code></a>"),
        format!("<a href=\"{KILN}\"><code>Kiln</code></a>"),
        format!("<a href=\"{KILN}#method.fire\">light</a>"),
        format!("<a href=\"{KILN}\">the type</a>"),
        "/vec/struct.Vec.html\">a <code>Vec</code></a>".into(),
        "a[i][j], <a href=\"Glaze.html\">".into(),
    ] {
        assert_has(&page, &link);
    }

    folder.write("docs/index.md", &format!("{PAGE}\nMore prose, and [`Kiln::fire`] again.\n"));
    let mut without_tools = folder.command("check --allow-run cargo");
    let output = without_tools.env("RUSTDOC", "absent").env("RUSTC", "absent").output().unwrap();
    assert_eq!(String::from_utf8(output.stderr).unwrap(), "");

    let gone = "https://docs.rs/kiln/latest/kiln/struct.Kiln.html#method.cool";
    let old = "https://docs.rs/kiln/0.1.0/kiln/fn.gone.html";
    folder.write(
        "docs/index.md",
        &format!("# Home\n[`Kiln::fier`]\n<{gone}>\n<{old}> [the docs][missing]"),
    );
    let said = folder.run("check --allow-run cargo", 1);
    for part in
        ["index.md:2:", "did you mean `Kiln::fire`?", "has no anchor `method.cool`", "`missing`"]
    {
        assert_has(&said.stderr, part);
    }
    assert_has(&said.stdout, "3 warnings");
}

#[test]
#[cfg_attr(target_vendor = "win7", ignore = "Wine has no Cargo")]
fn without_rustdoc_links_lead_to_a_search_with_one_note() {
    let folder = package("", "# Home\n\n[`Kiln::fire`] and [`Kiln::gone`].\n");
    let search = "href=\"https://docs.rs/kiln/1.2.3/kiln/?search=Kiln";
    let said = folder.run("build -o out --strict", 0).stderr;
    assert!(said.starts_with("note: ") && said.matches("note: ").count() == 1, "{said}");
    assert_has(&said, "--allow-run cargo");
    assert_has(&folder.read("out/_site/index.html"), search);
    assert!(!folder.has("target"));

    folder.write("src/lib.rs", "pub fn broken(");
    let said = folder.run("build -o out --strict --allow-run cargo", 0).stderr;
    assert_has(&said, "`kiln` does not compile");
    assert_has(&folder.read("out/_site/index.html"), search);
}

#[test]
#[cfg_attr(target_vendor = "win7", ignore = "Wine has no Cargo")]
fn only_the_features_that_do_not_compile_here_are_left_out() {
    let rocket = "https://docs.rs/kiln/latest/kiln/struct.Rocket.html";
    let folder = package("", &format!("# Home\n\n[`burner`] <{rocket}>\n"));
    let features = "metadata.docs.rs.all-features = true\n\
                    [features]\ngas = []\nnightly = []\nspace = ['nightly']\n";
    folder.write("Cargo.toml", &format!("{MANIFEST}{features}"));
    let library = "#[cfg(feature = \"nightly\")] compile_error!(\"not here\");\n\
                   #[cfg(feature = \"space\")] pub struct Rocket;\n\
                   #[cfg(feature = \"gas\")] pub fn burner() {}";
    folder.write("src/lib.rs", library);
    let said = folder.run("check --allow-run cargo", 1);
    assert_has(&said.stdout, "1 warning");
    assert_has(&said.stderr, "these are off: `nightly`, `space`.");

    folder.write("docs/trifold.toml", &format!("allow-links = ['{rocket}']"));
    assert_eq!(folder.run("check --allow-run cargo", 0).stderr, "");
}

#[test]
#[cfg_attr(target_vendor = "win7", ignore = "Wine has no Cargo")]
fn links_are_checked_again_when_the_input_of_a_build_script_changes() {
    let folder = package("", "# Home\n\n[`glaze`]\n");
    let script = r#"fn main() {
        println!("cargo::rerun-if-changed=items.txt");
        std::fs::copy("items.txt", std::env::var("OUT_DIR").unwrap() + "/items.rs").unwrap();
    }"#;
    folder.write("build.rs", script);
    folder.write("src/lib.rs", r#"include!(concat!(env!("OUT_DIR"), "/items.rs"));"#);
    folder.write("items.txt", "pub fn glaze() {}");
    folder.run("check --allow-run cargo", 0);
    folder.write("items.txt", "pub fn fire() {}");
    assert_has(&folder.run("check --allow-run cargo", 1).stderr, "broken API link `glaze`");
}

#[test]
#[cfg_attr(target_vendor = "win7", ignore = "Wine has no Cargo")]
fn a_dependency_is_documented_unless_only_tests_have_it() {
    let folder = package("package = 'glaze'", "# Home\n\n[`dip`]\n");
    folder.write("glaze/Cargo.toml", &MANIFEST.replace("kiln", "glaze"));
    folder.write("glaze/src/lib.rs", "pub fn dip() {}");
    let check = |table: &str| {
        let rest = format!("[workspace]\nexclude = ['glaze']\n[{table}]\nglaze.path = 'glaze'\n");
        folder.write("Cargo.toml", &format!("{MANIFEST}{rest}"));
        folder.run("check --allow-run cargo", 0).stderr
    };
    assert_has(&check("dev-dependencies"), "only if it is in `[dependencies]`");
    assert_eq!(check("dependencies"), "");
}

#[test]
#[cfg_attr(target_vendor = "win7", ignore = "Wine has no Cargo")]
fn a_guide_without_api_links_runs_nothing() {
    let folder = package("", "# Home\n\n[Docs](https://docs.rs/kiln/latest/kiln/), [x](Glaze).\n");
    assert_eq!(folder.run("check --allow-run cargo", 0).stderr, "");
    assert!(!folder.has("target"));
}

#[test]
fn with_api_links_off_a_path_is_a_fault() {
    let folder = package("api = false", "# Home\n\n[`Kiln`] [x](kiln::Kiln)\n");
    let said = folder.run("check --allow-run cargo", 1).stderr;
    assert_has(&said, "the link reference `Kiln` has no definition");
    assert_has(&said, "broken API link `kiln::Kiln`: it is a Rust path");
}

#[test]
#[cfg_attr(target_vendor = "win7", ignore = "Wine has no Cargo")]
fn local_pages_are_published_checked_searched_and_removed() {
    let settings = "api = 'local'\nlinks = [{ title = 'API', url = 'api/kiln/index.html' }]\n\
                    redirects = { 'doc/kiln.html' = '/api/kiln/struct.Kiln.html' }";
    let folder = package(settings, PAGE);
    folder.write("docs/deep/a.md", "# A\n\n[`Kiln`] [all](../api/kiln/)\n");
    assert_eq!(folder.run("build -o out --allow-run cargo", 0).stderr, "");
    for tree in ["out/_site", "out/_site-offline"] {
        assert_has(&folder.read(&format!("{tree}/api/kiln/struct.Kiln.html")), "Bakes pots.");
        assert_has(
            &folder.read(&format!("{tree}/deep/a.html")),
            "\"../api/kiln/struct.Kiln.html\"",
        );
    }
    assert_has(&folder.read("out/_site-offline/deep/a.html"), "\"../api/kiln/index.html\">all");
    assert!(holds(&folder.path("out/_site/assets"), "Lights the burner."));
    assert_has(&folder.run("build -o out --allow-run cargo", 0).stdout, "nothing changed");

    folder.write("src/lib.rs", "pub struct Oven;");
    folder.write("docs/index.md", "# Home\n\n[x](api/kiln/struct.Oven.html#method.fire)\n");
    let said = folder.run("build -o out --allow-run cargo", 0).stderr;
    assert_has(&said, "has no anchor `method.fire`");
    assert_has(&said, "broken API link `Kiln`");
    assert_has(&said, "the redirect's target `api/kiln/struct.Kiln.html` is not in the site");
    assert!(!folder.has("out/_site/api/kiln/struct.Kiln.html"));
}

/// Whether any file at or under `path` has `text` in it.
fn holds(path: &std::path::Path, text: &str) -> bool {
    match std::fs::read_dir(path) {
        Ok(mut entries) => entries.any(|entry| holds(&entry.unwrap().path(), text)),
        Err(_) => std::fs::read_to_string(path).is_ok_and(|content| content.contains(text)),
    }
}
