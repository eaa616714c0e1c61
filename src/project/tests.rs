#![allow(clippy::disallowed_methods, reason = "tests lay out their own input")]

use std::fs;

use tempfile::TempDir;

use super::*;

/// A folder with these files, and its real path.
fn folder(files: &[(&str, &str)]) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let root = real_path(folder.path());
    for (path, text) in files {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), text).unwrap();
    }
    (folder, root)
}

fn locate(source: PathBuf) -> Project {
    Project::locate(Some(&source), None, None).unwrap()
}

#[test]
fn outside_a_package_the_trees_go_beside_the_sources() {
    let (_keep, root) = folder(&[("notes/a.md", "")]);
    let project = locate(root.join("notes"));
    assert_eq!((&project.source, &project.out), (&root.join("notes"), &root.join("notes")));
    assert!(project.package.is_none());
}

#[test]
fn a_missing_source_is_named() {
    let (_keep, root) = folder(&[("a.md", "")]);
    let fault = |source: Option<&str>| {
        Project::locate(source.map(Path::new), None, Some(&root)).unwrap_err().message
    };
    assert_eq!(fault(None), "there is no `docs` folder here");
    assert_eq!(fault(Some("guide")), "the source folder `guide` does not exist");
    assert_eq!(fault(Some("a.md")), "`a.md` is not a folder");
}

#[test]
fn the_default_source_is_found_from_anywhere_in_a_package() {
    let (_keep, root) = folder(&[("Cargo.toml", ""), ("docs/a.md", ""), ("src/lib.rs", "")]);
    for base in ["", "docs", "src"] {
        assert_eq!(default_source(&root.join(base)), Some(root.join("docs")));
    }
    let (_keep, root) = folder(&[("_config.yml", ""), ("docs/a.md", "")]);
    assert_eq!(default_source(&root), Some(root));
}

#[test]
#[cfg_attr(target_vendor = "win7", ignore = "Wine has no Cargo")]
fn a_package_gives_its_facts_and_describes_its_features() {
    let manifest = r#"
        [package]
        name = "kiln"
        version.workspace = true
        rust-version = "1.85"
        metadata.trifold.title = "Kiln"
        [workspace.package]
        version = "1.2.3"
        [features]
        default = ["gas"]
        #! Fuels
        # Burns `gas`,
        ## and is hot.
        gas = ["flue"]
        # Not about the flue.

        flue = []
        wood = []
    "#;
    let (_keep, root) = folder(&[("Cargo.toml", manifest), ("src/lib.rs", ""), ("docs/a.md", "")]);
    let project = locate(root.join("docs"));
    assert_eq!(project.warnings, []);
    assert_eq!(project.out, project.target.unwrap().join("site/kiln"));
    let package = project.package.unwrap();
    assert_eq!(package.version.as_deref(), Some("1.2.3"));
    assert_eq!(package.rust_version.as_deref(), Some("1.85"));
    assert_eq!(package.settings.get("title").as_str(), Some("Kiln"));
    let features: Vec<_> =
        package.features.iter().map(|f| (&*f.name, f.default, &*f.description)).collect();
    assert_eq!(
        features,
        [("flue", true, ""), ("gas", true, "Burns `gas`, and is hot."), ("wood", false, "")]
    );
}

#[test]
#[cfg_attr(target_vendor = "win7", ignore = "Wine has no Cargo")]
fn a_package_that_is_only_the_site_documents_the_one_around_it() {
    let (_keep, root) = folder(&[
        (
            "Cargo.toml",
            "package = { name = 'kiln', version = '2.0.0' }\nworkspace.members = ['docs']",
        ),
        ("src/lib.rs", ""),
        ("docs/Cargo.toml", "package.name = 'kiln-docs'\nlib.path = 'lib.rs'"),
        ("docs/lib.rs", ""),
    ]);
    let project = Project::locate(None, None, Some(&root.join("docs"))).unwrap();
    assert_eq!(project.source, root.join("docs"));
    assert!(project.out.ends_with("site/kiln-docs") && project.roots.contains(&root));
    assert_eq!(project.package.unwrap().name, "kiln");
}

/// A virtual workspace whose `docs` member has this in its manifest.
fn docs_member(more: &str, others: &[(&str, &str)]) -> Result<Project> {
    let docs = format!("[package]\nname = 'docs'\n{more}");
    let files = [
        ("Cargo.toml", "workspace.members = ['docs', 'crates/*']"),
        ("crates/kiln/Cargo.toml", "package = { name = 'kiln', version = '2.0.0' }"),
        ("crates/kiln/src/lib.rs", ""),
        ("crates/xtask/Cargo.toml", "package.name = 'xtask'"),
        ("crates/xtask/src/main.rs", ""),
        ("docs/Cargo.toml", &docs),
        ("docs/src/lib.rs", ""),
    ];
    let (_keep, root) = folder(&[&files, others].concat());
    Project::locate(None, None, Some(&root.join("docs")))
}

#[test]
#[cfg_attr(target_vendor = "win7", ignore = "Wine has no Cargo")]
fn a_docs_member_documents_the_package_that_it_names_or_implies() {
    let glaze = [
        ("crates/glaze/Cargo.toml", "package = { name = 'glaze', version = '3.0.0' }"),
        ("crates/glaze/src/lib.rs", ""),
    ];
    let found = |more, others| {
        let project = docs_member(more, others).unwrap();
        let names: Vec<_> = project.subjects.iter().map(|subject| &*subject.name).collect();
        format!("{} {:?}", names.join(" "), project.package.unwrap().version)
    };
    assert_eq!(found("", &[]), r#"kiln Some("2.0.0")"#);
    assert_eq!(found("", &glaze), "kiln glaze None");
    let uses = "[dev-dependencies]\nglaze.path = '../crates/glaze'";
    assert_eq!(found(uses, &glaze), r#"glaze Some("3.0.0")"#);
    let names = "metadata.trifold.package = ['glaze', 'kiln']";
    assert_eq!(found(names, &glaze), r#"glaze kiln Some("3.0.0")"#);

    let lock =
        "package = [{ name = 'clay', version = '0.9.0' }, { name = 'clay', version = '0.10.1' }]";
    let outside = [("docs/trifold.toml", "package = 'clay'"), ("Cargo.lock", lock)];
    assert_eq!(found("", &outside), r#"clay Some("0.10.1")"#);
}

#[test]
#[cfg_attr(target_vendor = "win7", ignore = "Wine has no Cargo")]
fn a_misspelt_package_is_an_error() {
    let fault = docs_member("metadata.trifold.package = 'klin'", &[]).unwrap_err();
    assert_eq!(fault.hint.as_deref(), Some("did you mean `kiln`?"));
    assert_eq!(fault.location.unwrap().line, Some(3));
}

#[test]
fn a_virtual_workspace_never_takes_the_folder_of_a_member() {
    let (_keep, root) = folder(&[
        ("kiln/Cargo.toml", "[workspace]\nmembers = ['kiln']\npackage.version = '3.0.0'"),
        ("kiln/docs/a.md", ""),
        ("kiln/kiln/Cargo.toml", "package.name = 'kiln'"),
        ("kiln/kiln/src/lib.rs", ""),
        ("kiln/kiln/docs/a.md", ""),
    ]);
    let (whole, member) = (locate(root.join("kiln/docs")), locate(root.join("kiln/kiln/docs")));
    assert!(whole.out.ends_with("site/kiln.workspace") && member.out.ends_with("site/kiln"));
    assert_eq!(whole.package.unwrap().version.as_deref(), Some("3.0.0"));
}

#[test]
fn a_manifest_that_cargo_refuses_is_a_warning() {
    let (_keep, root) = folder(&[("Cargo.toml", "package.name = 'kiln'"), ("docs/a.md", "")]);
    let project = locate(root.join("docs"));
    assert!(project.warnings[0].message.starts_with("Cargo cannot describe this package"));
    assert_eq!(project.package.unwrap().name, "kiln");
}

#[test]
fn a_source_elsewhere_does_not_belong_to_the_running_package() {
    let (_keep, root) = folder(&[("a.md", "")]);
    let ours = Path::new(env!("CARGO_MANIFEST_DIR"));
    assert!(Project::locate(Some(&root), None, Some(ours)).unwrap().package.is_none());
}

#[test]
fn namesakes_in_one_target_folder_get_an_output_folder_each() {
    let (_keep, root) = folder(&[
        ("shared/site/kiln/.trifold/lock", ""),
        ("old/Cargo.toml", ""),
        ("new/Cargo.toml", ""),
    ]);
    let out = |package: &str| {
        owner::vacancy(root.join("shared/site/kiln"), &root.join(package).join(MANIFEST))
    };
    let first = out("old");
    owner::claim(&first, &root.join("old/Cargo.toml"));
    assert_eq!(out("old"), first);
    assert_ne!(out("new"), first);
    fs::remove_dir_all(root.join("old")).unwrap();
    assert_eq!(out("new"), first, "a package that was moved keeps its folder");
}

#[test]
fn a_clone_knows_its_default_branch() {
    let head = (".git/refs/remotes/origin/HEAD", "ref: refs/remotes/origin/trunk\n");
    let (_keep, root) = folder(&[head, ("docs/a.md", "")]);
    assert_eq!(locate(root.join("docs")).branch.as_deref(), Some("trunk"));
}
