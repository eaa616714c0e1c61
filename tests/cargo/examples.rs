//! `cargo test` checks the guide's links and runs its examples.

use std::fs;
use std::process::Command;

use crate::harness::{Package, assert_has, fails, manifest, succeeds};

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
fn the_doctests_follow_each_edit_to_the_pages() {
    const EXAMPLE: &str = "```rust\nassert!(true);\n```\n";
    let package = Package::new("followed").file("docs/a-b.md", EXAMPLE).file("docs/c.md", EXAMPLE);
    let expect = |names: &str| {
        let said = package.cargo("test --doc -- --list");
        let found = said.split("guide_examples::in_docs_").skip(1);
        let mut found: Vec<_> = found.filter_map(|rest| rest.split(' ').next()).collect();
        found.sort();
        assert_eq!(found.join(" "), names, "{said}");
    };
    expect("a_b_md_line_1 c_md_line_1");

    // Only the front matter changes, and that moves the example.
    package.write("docs/c.md", &format!("---\ntitle: C\n---\n{EXAMPLE}"));
    expect("a_b_md_line_1 c_md_line_4");

    // Two pages that have not changed come to share a name and a copy.
    package.write("docs/a_b.md", &EXAMPLE.replace("true", "!false"));
    package.append("docs/index.md", "\n{{#include c.md:4:6}}\n");
    expect("a_b_md_line_1 a_b_md_line_1_again_1 c_md_line_4 c_md_line_4_again_1");

    package.write("docs/index.md", "# Home\n");
    fs::remove_file(package.path("docs/a-b.md")).unwrap();
    expect("a_b_md_line_1 c_md_line_4");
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
    assert!(!said.contains("doctest failed") && !said.contains("rust,ignore"), "{said}");

    package.write("samples/long.rs", BROKEN);
    for edition in ["2024", "2021"] {
        set_edition(&package, edition);
        let said = package.cargo_fails("test --test docs examples");
        assert_has(
            &said,
            "---- docs/index.md - guide_examples::in_docs_index_md_line_34 (line 34)",
        );
        assert_has(&said, "--> samples/long.rs:4:13");
        assert_has(&said, "Tag a fragment `rust,ignore`");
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
fn examples_run_when_cargo_gives_rustdoc_its_arguments_in_a_file() {
    // Too long for any command line, as the folders of many dependencies are on Windows.
    let flag = format!("--cfg={}", "x".repeat(2 << 20));
    let test = "#[test]\nfn examples() { trifold::Build::new().test_examples(&[]); }";
    let package = Package::empty("long-command")
        .file("Cargo.toml", &manifest("long-command", "dev-dependencies"))
        .file(".cargo/config.toml", &format!("build.rustdocflags = ['{flag}']"))
        .file("src/lib.rs", "")
        .file("tests/docs.rs", test)
        .file("docs/index.md", "```rust\nassert!(true);\n```\n");
    assert_has(&package.cargo("test --test docs"), "trifold: 1 example passed");
}

#[test]
fn cargo_may_download_what_the_examples_need_and_none_is_missed_in_silence() {
    // The guide's package has a Cargo home of its own, so it cannot depend on trifold.
    let main = r#"fn main() {
        let arguments = Vec::from_iter(std::env::args().skip(1));
        trifold::Build::new().test_examples(&Vec::from_iter(arguments.iter().map(String::as_str)));
    }"#;
    let runner = Package::empty("runner")
        .file("Cargo.toml", &manifest("runner", "dependencies"))
        .file("src/main.rs", main);
    runner.cargo("build");

    let fuel = Package::empty("fuel")
        .file("Cargo.toml", "package = { name = 'fuel', edition = '2024' }")
        .file("src/lib.rs", "pub const LOGS: u32 = 3;");
    for arguments in ["init", "add .", "-c user.name=A -c user.email=a@example.org commit -m A"] {
        succeeds(Command::new("git").args(arguments.split(' ')).current_dir(fuel.path("")));
    }
    let address = fuel.path("").display().to_string().replace('\\', "/");
    let manifest = format!(
        "package = {{ name = 'fetching', version = '1.0.0', edition = '2024' }}\n\
         dependencies.fuel = {{ git = 'file:///{}', optional = true }}\n",
        address.trim_start_matches('/')
    );
    let package = Package::empty("fetching")
        .file("Cargo.toml", &manifest)
        .file("src/lib.rs", "")
        .file("docs/index.md", "```rust\nassert_eq!(fuel::LOGS, 3);\n```\n");
    let test = |arguments: &str| {
        let mut command = Command::new(runner.path("target/debug/runner"));
        command.args(arguments.split(' ')).env_remove("CARGO_NET_OFFLINE");
        command.env("CARGO_PKG_NAME", "fetching").env("CARGO_PKG_VERSION", "1.0.0");
        command.env("CARGO_MANIFEST_DIR", package.path("")).env("CARGO_HOME", package.path("home"));
        command
    };
    assert_has(&fails(&mut test("--all-features --offline")), "offline");
    assert_has(&succeeds(&mut test("--all-features")), "trifold: 1 example passed");

    // Rustdoc succeeds here, and runs nothing.
    assert_has(&fails(&mut test("--all-features -- --list")), "rustdoc saw 0 of the 1 examples");

    // Rustdoc would test this library, which has no doctests, in place of the guide.
    package.append("Cargo.toml", "lib.path = 'src/lib.txt'\n");
    package.write("src/lib.txt", "");
    assert_has(&fails(&mut test("--all-features")), "trifold cannot find the library's root");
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
