//! `cargo test` checks the guide's links and runs its examples.

use std::fs;

use crate::harness::{Package, assert_has, manifest, succeeds};

const LIBRARY: &str = "#[cfg(feature = \"hot\")]\npub fn heat() -> u32 { 900 }\n";

const FEATURES: &str = "[features]\nhot = []\n[dependencies]\nfuel = { path = 'fuel' }\n";

const GUIDE: &str = r##"# Home

```rust
{{#include ../samples/long.rs}}
```

```rust,editable
# let hidden = fuel::LOGS;
let text = "
## shown";
assert_eq!((hidden, text.len()), (3, 8));
```

```rust,ignore
not Rust
```

- ```rust,no_run
  panic!();
  ```

> ```rust should_panic
> panic!();
> ```

```compile_fail
# let unused = 1;
let _: u8 = "text";
```

```
Not marked as Rust.
```
"##;

/// Starts on line 34, after the guide.
const FAILING: &str = "```rust\nassert_eq!(1 + 1, 3);\n```\n";

/// An included file with an error on line 4.
const BROKEN: &str = "// A sample.\nlet a = 1;\n\nlet b: u8 = missing;\nlet c = 3;\n";

fn set_edition(package: &Package, edition: &str) {
    let manifest = fs::read_to_string(package.path("Cargo.toml")).unwrap();
    package.write("Cargo.toml", &manifest.replace("\"2024\"", &format!("{edition:?}")));
}

fn with_guide(package: Package, name: &str) -> Package {
    package.append("Cargo.toml", FEATURES);
    package.append("src/lib.rs", LIBRARY);
    let sample = format!("assert_eq!({name}::heat(), 900);\n").repeat(12);
    package
        .file("fuel/Cargo.toml", "package = { name = 'fuel', edition = '2024' }")
        .file("fuel/src/lib.rs", "pub const LOGS: u32 = 3;")
        .file("samples/long.rs", &sample)
        .file("docs/index.md", GUIDE)
}

#[test]
fn a_build_script_makes_the_examples_doctests() {
    let package = with_guide(Package::new("scripted"), "scripted");
    let said = package.cargo("test --doc --features hot");
    assert_has(&said, " ignored");
    for line in [3, 7, 14, 18, 22, 26] {
        assert_has(&said, &format!("in_docs_index_md_line_{line} "));
    }

    package.append("docs/index.md", FAILING);
    let said = package.cargo_fails("test --doc --features hot");
    let failures: Vec<_> = said.lines().filter(|line| line.ends_with("... FAILED")).collect();
    assert_eq!(failures.len(), 1, "{said}");
    assert_has(failures[0], "/docs/index.md - ");
    assert_has(failures[0], "(line 34)");

    package.write("samples/long.rs", BROKEN);
    for edition in ["2024", "2021"] {
        set_edition(&package, edition);
        let said = package.cargo_fails("test --doc --features hot");
        assert_has(&said, "/docs/index.md - guide_examples::in_docs_index_md_line_34 (line 34)");
        assert_has(&said, "/samples/long.rs:4:");
    }
}

#[test]
fn a_dev_dependency_checks_links_and_examples() {
    let tests = r#"
        #[test]
        fn docs() { trifold::Build::new().run().assert_clean(); }
        #[test]
        fn examples() { trifold::Build::new().test_examples(&["--features", "hot"]); }
    "#;
    let package = Package::empty("tested")
        .file("Cargo.toml", &manifest("tested", "dev-dependencies"))
        .file("src/lib.rs", "")
        .file("tests/docs.rs", tests);
    let package = with_guide(package, "tested");
    assert_has(&package.cargo("test --test docs"), "trifold: 5 examples passed, 1 ignored");
    assert_has(&package.page("index.html"), "Home");

    package.append("docs/index.md", &format!("{FAILING}[x](#hmoe)\n"));
    let said = package.cargo_fails("test --test docs");
    assert_has(&said, "--> docs/index.md:37:");
    assert_has(&said, "did you mean");
    let failure = said.lines().find(|line| line.starts_with("---- docs/index.md - "));
    assert_has(failure.unwrap_or(&said), "(line 34) stdout");
    assert!(failure.is_some(), "{said}");

    package.write("samples/long.rs", BROKEN);
    for edition in ["2024", "2021"] {
        set_edition(&package, edition);
        let said = package.cargo_fails("test --test docs examples");
        assert_has(
            &said,
            "---- docs/index.md - guide_examples::in_docs_index_md_line_34 (line 34)",
        );
        assert_has(&said, "--> samples/long.rs:4:13");
    }
}

#[test]
fn a_book_at_a_workspace_s_root_has_mdbook_s_examples_and_the_crate_can_be_published() {
    let test = "#[test]\nfn examples() { trifold::Build::new().test_examples(&[]); }";
    let rest = "exclude = ['/tests/docs.rs']\n[workspace]\ndefault-members = ['.', 'other']\nmembers = ['other']";
    let chapter = "```\nlet async = rooted::HEAT;\n```\n\n```rust,custom\nnot Rust\n```\n\n\
                   ```test_harness\n#[test] fn a() {}\n```\n\n```rust,ignore(too hot)\nnot Rust\n```\n";
    let package = Package::empty("rooted")
        .file("Cargo.toml", &(manifest("rooted", "dev-dependencies") + rest))
        .file("src/lib.rs", "pub const HEAT: u32 = 900;")
        .file("other/Cargo.toml", "package = { name = 'rooted-other', edition = '2021' }")
        .file("other/src/lib.rs", "")
        .file("tests/docs.rs", test)
        .file("docs/book.toml", "rust.edition = '2015'")
        .file("docs/src/SUMMARY.md", "- [A](a.md)")
        .file("docs/src/a.md", chapter);
    assert_has(&package.cargo("test --test docs"), "trifold: 2 examples passed, 1 ignored");

    // In the shared build folder, the unpacked crate would be inside trifold's workspace.
    succeeds(package.command("package -p rooted").env_remove("CARGO_BUILD_BUILD_DIR"));
    package.cargo("test --manifest-path target/package/rooted-1.2.3/Cargo.toml");
}

#[test]
fn a_binary_needs_a_library_only_once_it_has_examples() {
    let test = "#[test]\nfn examples() { trifold::Build::new().test_examples(&[]); }";
    let package = Package::empty("only-binary")
        .file("Cargo.toml", &manifest("only-binary", "dev-dependencies"))
        .file("src/main.rs", "fn main() {}")
        .file("tests/docs.rs", test)
        .file("docs/index.md", "# Home\n");
    assert_has(&package.cargo("test"), "trifold: 0 examples passed");
    package.append("docs/index.md", "```rust\nassert!(true);\n```\n");
    assert_has(&package.cargo_fails("test"), "add a `src/lib.rs`");
}
