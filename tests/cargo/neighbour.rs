//! trifold keeps to its own folder, and stays out of builds that are not the author's.

use std::fs;

use crate::harness::{Package, assert_has, build_folder, manifest, script, succeeds};

#[test]
fn only_the_author_builds_the_site() {
    let package = Package::new("guest").file("docs/index.md", "{{#include gone.txt}}\n");
    for variable in ["DOCS_RS", "TRIFOLD_SKIP"] {
        succeeds(package.command("test --doc").env(variable, "1"));
        assert!(!package.path("target/site").exists(), "{variable}");
        package.cargo_fails("check");
        fs::remove_dir_all(package.path("target/site")).unwrap();
    }
    // These mark a registry dependency, a git dependency and a vendored one.
    for marker in ["Cargo.toml.orig", ".cargo-ok", ".cargo-checksum.json"] {
        package.write(marker, "");
        package.append("build.rs", "\n");
        let is_explained = package.cargo("check").contains("delete it if it is stray");
        assert_eq!(is_explained, !marker.ends_with(".json"), "{marker}");
        assert!(!package.path("target/site").exists(), "{marker}");
        fs::remove_file(package.path(marker)).unwrap();
    }
}

#[test]
fn verifying_a_package_does_not_hide_later_edits() {
    let package = Package::new("published");
    let unpacked = Package::new("published").file("Cargo.toml.orig", "");
    unpacked.cargo("build");
    assert!(!unpacked.path("target/site").exists());

    package.append("docs/index.md", "\nEdited.\n");
    package.cargo("build");
    assert_has(&package.page("index.html"), "Edited.");
}

#[test]
fn the_site_follows_the_target_folder() {
    let package = Package::new("moved");
    let out = build_folder().join("site/moved");
    _ = fs::remove_dir_all(&out);
    let mut cargo = package.command("build --target-dir");
    succeeds(cargo.arg(build_folder()).env_remove("CARGO_BUILD_BUILD_DIR"));
    assert!(out.join("_site/index.html").is_file());
    assert!(!package.path("target").exists());

    package.write(".cargo/config.toml", "build.target-dir = 'elsewhere'");
    package.append("docs/index.md", "\nEdited.\n");
    package.cargo("build");
    assert!(package.path("elsewhere/site/moved/_site/index.html").is_file());
}

#[test]
fn the_job_count_is_honoured() {
    let hook = r#".inspect(|site| {
        let thread = std::thread::current().name().unwrap().to_owned();
        site.report(trifold::Diagnostic::warning(thread));
        std::thread::sleep(std::time::Duration::from_millis(50));
        Ok(())
    })"#;
    let package = Package::new("jobs").file("build.rs", &script(&hook.repeat(4)));
    // Only the script is to run on one job, and not the compiler on all of its dependencies.
    package.cargo("check");
    package.append("docs/index.md", "\nEdited.\n");
    let said = package.cargo("check -j1");
    assert!(said.contains("trifold-0") && !said.contains("trifold-1"), "{said}");
}

#[test]
fn each_member_of_a_virtual_workspace_has_its_own_site_and_facts() {
    let root = "[workspace]\nresolver = '3'\nmembers = ['crates/*']\npackage.license = 'Zlib'";
    let workspace = Package::empty("workspace").file("Cargo.toml", root);
    for name in ["left", "right"] {
        let write = |path, text: &str| workspace.write(&format!("crates/{name}/{path}"), text);
        write("Cargo.toml", &(manifest(name, "build-dependencies") + "license.workspace = true"));
        write("build.rs", &script(""));
        write("src/lib.rs", "");
        write("docs/index.md", "# Home\n\n{{#package name}} is under {{#package license}}.\n");
    }
    workspace.cargo("build");
    workspace.assert_fresh();
    for name in ["left", "right"] {
        let page = workspace.path(&format!("target/site/{name}/_site/index.html"));
        assert_has(&fs::read_to_string(page).unwrap(), &format!("{name} is under Zlib."));
    }
}
