//! A package in a temporary folder: write files, run Cargo, check what it said and wrote.
//!
//! Each has its own target folder. All share one build folder, so that trifold is not compiled
//! for each.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

const TRIFOLD: &str = env!("CARGO_MANIFEST_DIR");

/// The folder that all packages are compiled in.
pub fn build_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("packages")
}

/// A manifest with trifold in the table `kind`. Whatever is appended goes into `[package]`.
pub fn manifest(name: &str, kind: &str) -> String {
    format!(
        "[{kind}]\ntrifold = {{ path = {TRIFOLD:?} }}\n\n\
         [package]\nname = {name:?}\nversion = \"1.2.3\"\nedition = \"2024\"\n"
    )
}

/// A build script with these calls of setters.
pub fn script(setters: &str) -> String {
    format!("fn main() {{ trifold::Build::new(){setters}.build_script(); }}")
}

pub struct Package {
    folder: TempDir,
    name: &'static str,
}

impl Package {
    /// A folder with nothing in it but the versions that trifold itself was built with.
    ///
    /// Cargo tells packages apart by name, so each test needs its own.
    pub fn empty(name: &'static str) -> Self {
        let lock = fs::read_to_string(Path::new(TRIFOLD).join("Cargo.lock")).unwrap_or_default();
        Self { folder: TempDir::new().unwrap(), name }.file("Cargo.lock", &lock)
    }

    /// A library with the usual build script and one page.
    pub fn new(name: &'static str) -> Self {
        Self::empty(name)
            .file("Cargo.toml", &manifest(name, "build-dependencies"))
            .file("build.rs", &script(""))
            .file("src/lib.rs", "#[cfg(doctest)]\ninclude!(env!(\"TRIFOLD_EXAMPLES\"));\n")
            .file("docs/index.md", "# Home\n")
    }

    pub fn file(self, path: &str, text: &str) -> Self {
        self.write(path, text);
        self
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub fn append(&self, path: &str, text: &str) {
        self.write(path, &(fs::read_to_string(self.path(path)).unwrap() + text));
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    /// A path in the default output folder.
    pub fn out(&self, path: &str) -> PathBuf {
        self.path("target/site").join(self.name).join(path)
    }

    /// The text of a file in `_site/`.
    pub fn page(&self, path: &str) -> String {
        fs::read_to_string(self.out("_site").join(path)).unwrap()
    }

    /// Cargo with these words as arguments, and with none of this process's settings for it.
    pub fn command(&self, arguments: &str) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        for (name, _) in env::vars_os() {
            let prefixes =
                ["CARGO_TARGET_DIR", "CARGO_BUILD_", "CARGO_TERM_", "TRIFOLD_", "DOCS_RS"];
            if prefixes.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                cargo.env_remove(name);
            }
        }
        cargo.args(arguments.split(' ')).current_dir(self.folder.path());
        cargo.env("CARGO_BUILD_BUILD_DIR", build_folder()).env("CARGO_NET_OFFLINE", "true");
        // Without debug information, a build-dependency and a dev-dependency share most crates.
        cargo.env("CARGO_PROFILE_DEV_DEBUG", "0").env("CARGO_INCREMENTAL", "0");
        cargo
    }

    /// What a command that must succeed printed.
    #[track_caller]
    pub fn cargo(&self, arguments: &str) -> String {
        succeeds(&mut self.command(arguments))
    }

    /// What a command that must fail printed.
    #[track_caller]
    pub fn cargo_fails(&self, arguments: &str) -> String {
        fails(&mut self.command(arguments))
    }

    /// Requires that `cargo build` has nothing to do.
    #[track_caller]
    pub fn assert_fresh(&self) {
        let said = self.cargo("build -v");
        assert!(!said.contains("Dirty") && !said.contains("Running"), "{said}");
    }
}

#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    printed(command, true)
}

#[track_caller]
pub fn fails(command: &mut Command) -> String {
    printed(command, false)
}

#[track_caller]
fn printed(command: &mut Command, should_succeed: bool) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).replace('\\', "/");
    assert_eq!(output.status.success(), should_succeed, "{text}");
    text
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}
