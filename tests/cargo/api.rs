//! API links through a build script, which runs while Cargo holds its lock.

use std::fs;

use crate::harness::{Package, assert_has, manifest, script};

#[test]
fn a_docs_member_checks_links_into_the_package_that_it_names() {
    let docs = manifest("api-guide", "build-dependencies") + "metadata.trifold.package = 'oven'\n";
    let workspace = Package::empty("api-guide")
        .file("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['guide', 'oven']")
        .file("oven/Cargo.toml", "package = { name = 'oven', version = '4.5.6', edition = '2021' }")
        .file("oven/src/lib.rs", "pub fn bake() {}")
        .file("guide/Cargo.toml", &docs)
        .file("guide/build.rs", &script(""))
        .file("guide/src/lib.rs", "")
        .file("guide/docs/index.md", "# {{#package version}}\n\n[`bake`] and [`broil`].\n");
    let said = workspace.cargo("build");
    assert_has(&said, ": guide/docs/index.md:3:14: broken API link `broil`");
    assert_has(&workspace.page("index.html"), "https://docs.rs/oven/4.5.6/oven/fn.bake.html");
    assert_has(&workspace.page("index.html"), "<title>4.5.6");
    workspace.assert_fresh();

    workspace.append("oven/src/lib.rs", "pub fn broil(");
    let said = workspace.cargo("build -v -p api-guide");
    assert!(!said.contains("Dirty"), "an edit to the library runs no script: {said}");

    workspace.append("guide/docs/index.md", "Edited.\n");
    assert_has(&workspace.cargo("build -p api-guide"), "`oven` does not compile");
    fs::write(workspace.path("oven/src/lib.rs"), "pub fn bake() {} pub fn broil() {}").unwrap();
    workspace.cargo("build");
    assert_has(&workspace.page("index.html"), "fn.broil.html");
    workspace.assert_fresh();
}

#[test]
fn publishing_rustdoc_s_pages_from_a_build_script_causes_no_loop() {
    let docs = manifest("local-guide", "build-dependencies")
        + "publish = false\nmetadata.trifold.api = 'local'\n[lib]\npath = 'lib.rs'\n";
    let root = "package = { name = 'stove', edition = '2024' }\nworkspace.members = ['docs']";
    let workspace = Package::empty("local-guide")
        .file("Cargo.toml", &format!("{root}\nworkspace.default-members = ['docs']"))
        .file("src/lib.rs", "pub fn bake() {}")
        .file("docs/Cargo.toml", &docs)
        .file("docs/build.rs", &script(".strict(true)"))
        .file("docs/lib.rs", "")
        .file("docs/index.md", "# Home\n\n[`bake`]\n");
    workspace.cargo("build");
    assert_has(&workspace.page("index.html"), "href=\"api/stove/fn.bake.html\"");
    assert_has(&workspace.page("api/stove/fn.bake.html"), "bake");
    workspace.assert_fresh();
}
