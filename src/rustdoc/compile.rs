//! Has Cargo check and document packages, and notes what a doc comment in each could refer to.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::semver::Version;
use cargo_metadata::{Artifact, DependencyKind, Message, Metadata, Package};
use serde::{Deserialize, Serialize};

use super::features;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::project::{LOCK_FILE, MANIFEST, Subject, is_library, program};

/// Cargo, with a target folder of trifold's own.
pub struct Cargo<'a> {
    pub manifest: &'a Path,
    pub target: &'a Path,
}

/// What Cargo made.
#[derive(Serialize, Deserialize)]
pub struct Compiled {
    pub libraries: Vec<Library>,
    /// The folder of rustdoc's pages.
    pub pages: PathBuf,
    /// The files on this disk that all this was made from.
    pub sources: BTreeSet<PathBuf>,
}

/// One subject, compiled.
#[derive(Default, Serialize, Deserialize)]
pub struct Library {
    /// Its name in paths.
    pub name: String,
    /// It and its direct dependencies, by the names that its code knows them by.
    pub externs: BTreeMap<String, PathBuf>,
    /// The folders that hold it and all its dependencies.
    pub folders: BTreeSet<PathBuf>,
    /// The package's name and version for each of those crates.
    pub packages: BTreeMap<String, (String, String)>,
    /// What to say of a missing item, if the package has features that are off here.
    pub feature_hint: Option<String>,
}

impl Compiled {
    pub fn front_page(&self, library: &Library) -> PathBuf {
        self.pages.join(&library.name).join("index.html")
    }
}

impl Cargo<'_> {
    /// Documents each subject that has a library, with the features that docs.rs would use.
    pub fn document(&self, subjects: &[Subject]) -> Result<Compiled> {
        let workspace = self.metadata(self.manifest)?;
        let root = workspace.workspace_root.as_std_path();
        let sources = [MANIFEST, LOCK_FILE].map(|name| root.join(name)).into();
        let mut compiled =
            Compiled { libraries: Vec::new(), pages: self.target.join("doc"), sources };
        // Rustdoc never removes the page of a source file that has gone.
        self.run(self.cargo().args(["clean", "--doc"]))?;
        // Rustdoc links to another crate's pages only if their folder exists by then.
        for library in subjects.iter().filter_map(|subject| subject.library.as_ref()) {
            _ = fs::create_dir_all(compiled.pages.join(library));
        }
        for subject in subjects.iter().filter(|subject| subject.library.is_some()) {
            let member = workspace.packages.iter().find(|member| *member.name == subject.name);
            let sets = member.map_or_else(|| vec![Vec::new()], features::to_try);
            let mut added = Ok(());
            for (attempt, features) in sets.iter().enumerate() {
                added = self.add(subject, member, (features, attempt > 0), root, &mut compiled);
                if added.is_ok() {
                    break;
                }
            }
            added?;
        }
        Ok(compiled)
    }

    /// A program of the toolchain that the workspace chooses.
    pub fn program(&self, name: &str) -> Command {
        let mut command = program::detached(program::path(name));
        command.current_dir(self.manifest.parent().unwrap_or(self.manifest));
        command
    }

    fn cargo(&self) -> Command {
        let mut cargo = self.program("cargo");
        program::build_in(&mut cargo, self.target);
        cargo
    }

    /// Checks and documents one subject, and adds it to `compiled`.
    fn add(
        &self,
        subject: &Subject,
        member: Option<&Package>,
        (features, fell_back): (&[String], bool),
        root: &Path,
        compiled: &mut Compiled,
    ) -> Result<()> {
        let version = subject.version.as_ref().map(|v| format!("@{v}")).unwrap_or_default();
        let build = |verb: &str, more: &[&str]| {
            let mut cargo = self.cargo();
            cargo.args([verb, "--lib", "--message-format=json"]).args(features);
            self.run(cargo.arg(format!("--package={}{version}", subject.name)).args(more))
        };
        let mut messages = build("check", &[])?;
        if own_artifact(&messages, subject)?.target.is_proc_macro() {
            // Rustdoc can load macros only from a crate that has been built.
            messages = build("build", &[])?;
        }
        let artifact = own_artifact(&messages, subject)?;
        let outside =
            member.is_none().then(|| self.metadata(artifact.manifest_path.as_ref())).transpose()?;
        let outside =
            outside.iter().flat_map(|found| &found.packages).find(|p| *p.name == subject.name);
        let library = Library {
            feature_hint: member.and_then(|m| features::hint(m, &artifact.features, fell_back)),
            ..Library::new(artifact, member.or(outside), &messages)
        };

        let documented = build("rustdoc", &["--", "--cap-lints=allow"])?;
        let files = artifacts(&documented).flat_map(|artifact| &artifact.filenames);
        // If `build.target` is set, the pages are in that platform's folder.
        let mut fronts = files.filter(|file| file.ends_with("index.html"));
        if let Some(pages) = fronts.find_map(|front| front.parent()?.parent()) {
            compiled.pages = pages.into();
        }
        compiled.libraries.push(library);
        let sources = super::sources::of(&messages, root).into_iter();
        compiled.sources.extend(sources.filter(|file| !file.starts_with(self.target)));
        Ok(())
    }

    fn metadata(&self, manifest: &Path) -> Result<Metadata> {
        let mut cargo = self.cargo();
        cargo
            .args(["metadata", "--no-deps", "--format-version=1", "--manifest-path"])
            .arg(manifest);
        let output = program::output(&mut cargo)?;
        serde_json::from_slice(&output.stdout).map_err(|_| failure(&[], &output.stderr))
    }

    fn run(&self, cargo: &mut Command) -> Result<Vec<Message>> {
        let output = program::output(cargo)?;
        let messages: Vec<_> =
            Message::parse_stream(&output.stdout[..]).map_while(Result::ok).collect();
        if output.status.success() { Ok(messages) } else { Err(failure(&messages, &output.stderr)) }
    }
}

impl Library {
    fn new(own: &Artifact, package: Option<&Package>, messages: &[Message]) -> Self {
        let mut library = Self { name: crate_name(own), ..Self::default() };
        let mut crates: Vec<_> = artifacts(messages).filter(|a| is_library(&a.target)).collect();
        // A crate that a build script also uses is listed twice: built, with two files, and
        // checked, with one. The library uses the checked one, so that comes last and wins.
        crates.sort_by_key(|artifact| std::cmp::Reverse(artifact.filenames.len()));
        let declared = package.iter().flat_map(|package| &package.dependencies);
        let declared: Vec<_> = declared.filter(|d| d.kind == DependencyKind::Normal).collect();
        for artifact in crates {
            let (Some((name, version)), Some(file)) =
                (identity(artifact), artifact.filenames.first())
            else {
                continue;
            };
            library.folders.extend(file.parent().map(PathBuf::from));
            let is_meant = |dependency: &&&cargo_metadata::Dependency| {
                dependency.name == name
                    && (dependency.path.is_some() || dependency.req.matches(&version))
            };
            let dependency = declared.iter().find(is_meant);
            let is_direct = dependency.is_some() || artifact.package_id == own.package_id;
            if is_direct {
                let renamed = dependency.and_then(|dependency| dependency.rename.as_ref());
                let known_as =
                    renamed.map_or_else(|| crate_name(artifact), |n| n.replace('-', "_"));
                library.externs.insert(known_as, file.into());
            }
            // Rustdoc's links do not tell two versions of a crate apart.
            if is_direct || !library.packages.contains_key(&crate_name(artifact)) {
                library.packages.insert(crate_name(artifact), (name.into(), version.to_string()));
            }
        }
        library
    }
}

fn artifacts(messages: &[Message]) -> impl Iterator<Item = &Artifact> {
    messages.iter().filter_map(|message| match message {
        Message::CompilerArtifact(artifact) => Some(artifact),
        _ => None,
    })
}

/// A subject's library. If it depends on another version of itself, Cargo reports that one first.
fn own_artifact<'a>(messages: &'a [Message], subject: &Subject) -> Result<&'a Artifact> {
    let is_own = |artifact: &&Artifact| {
        is_library(&artifact.target)
            && identity(artifact).is_some_and(|(name, _)| name == subject.name)
    };
    let own = artifacts(messages).filter(is_own).last();
    own.ok_or_else(|| Diagnostic::error(format!("`{}` has no library", subject.name)))
}

fn crate_name(artifact: &Artifact) -> String {
    artifact.target.name.replace('-', "_")
}

/// The name and version in an id such as `path+file:///a#kiln@1.0.0` or `path+file:///kiln#1.0.0`.
fn identity(artifact: &Artifact) -> Option<(&str, Version)> {
    let (source, package) = artifact.package_id.repr.rsplit_once('#')?;
    let folder = source.split('?').next()?.rsplit('/').next()?;
    let (name, version) = package.split_once('@').unwrap_or((folder, package));
    Some((name, version.parse().ok()?))
}

/// The first error of the compiler's, or else of Cargo's own.
fn failure(messages: &[Message], stderr: &[u8]) -> Diagnostic {
    let of_compiler = messages.iter().find_map(|message| match message {
        Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
            Some(format!("`{}` does not compile: {}", said.target.name, said.message.message))
        }
        _ => None,
    });
    let stderr = String::from_utf8_lossy(stderr);
    // Cargo panics with these words.
    if stderr.contains("did not find features for") {
        return Diagnostic::error("Cargo documents a dependency only if it is in `[dependencies]`");
    }
    let of_cargo = stderr.lines().find_map(|line| line.strip_prefix("error: "));
    Diagnostic::error(
        of_compiler.unwrap_or_else(|| format!("Cargo says: {}", of_cargo.unwrap_or("nothing"))),
    )
}
