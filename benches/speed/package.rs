//! Packages that build a site through Cargo, at its default profile.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::sites::Sites;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

const WORKSPACE: &str = "[workspace]\nmembers = ['script', 'test']\nresolver = '3'\n";

pub struct Package<'a> {
    sites: &'a Sites,
    name: &'a str,
}

impl<'a> Package<'a> {
    /// One with a build script and one with a test, in a workspace beside the pages.
    pub fn both(sites: &'a Sites) -> [Self; 2] {
        sites.write("crates/Cargo.toml", WORKSPACE);
        sites.write(
            "crates/Cargo.lock",
            &fs::read_to_string(format!("{CHECKOUT}/Cargo.lock")).unwrap(),
        );
        let build = "trifold::Build::new().source(\"../../docs\").out(\"../../out-NAME\")";
        [
            ("script", "build", "build.rs", format!("fn main() {{ {build}.build_script() }}")),
            (
                "test",
                "dev",
                "tests/docs.rs",
                format!("#[test] fn a() {{ {build}.run().assert_clean() }}"),
            ),
        ]
        .map(|(name, kind, file, code)| {
            let manifest = format!(
                "[package]\nname = 'with-{name}'\nedition = '2024'\n\
                 [lib]\ntest = false\ndoctest = false\n\
                 [{kind}-dependencies]\ntrifold.path = {CHECKOUT:?}\n"
            );
            sites.write(&format!("crates/{name}/Cargo.toml"), &manifest);
            sites.write(&format!("crates/{name}/src/lib.rs"), "");
            sites.write(&format!("crates/{name}/{file}"), &code.replace("NAME", name));
            Self { sites, name }
        })
    }

    /// The folder that receives its trees.
    pub fn out(&self) -> PathBuf {
        self.sites.path(&format!("out-{}", self.name))
    }

    /// All packages share one target folder, so that trifold is compiled once.
    pub fn cargo(&self, verb: &str) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([verb, "--offline", "--target-dir", env!("CARGO_TARGET_TMPDIR")]);
        cargo
            .arg("--manifest-path")
            .arg(self.sites.path(&format!("crates/{}/Cargo.toml", self.name)));
        cargo
    }
}
