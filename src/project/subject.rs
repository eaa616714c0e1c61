//! Decides which packages a site documents.
//!
//! The `package` setting and Cargo's view of the workspace go in. The first package that comes out
//! gives the site its title and version, and API links lead into all of them.

use std::path::{Path, PathBuf};

use cargo_metadata::semver::Version;
use cargo_metadata::{Metadata, Package as Member, Target};

use super::read;
use super::settings::own;
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::value::{self, Value};
use crate::disk::input::{Bounds, Input};
use crate::project::package::Package;

/// The name of the file in which Cargo notes the versions that it chose.
pub const LOCK_FILE: &str = "Cargo.lock";

/// A package that a site documents.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Subject {
    pub name: String,
    pub version: Option<String>,
    /// Its library's name in paths, if it has a library.
    pub library: Option<String>,
    /// Absent for a dependency of the workspace, as opposed to a member.
    pub manifest: Option<PathBuf>,
    /// Whether it may go to crates.io, and so to docs.rs.
    pub is_public: bool,
}

/// The `package` setting.
pub struct Named {
    pub names: Vec<String>,
    place: Location,
}

impl Subject {
    pub fn of_member(member: &Member) -> Self {
        Self {
            name: member.name.to_string(),
            version: version(member),
            library: library(member).map(|target| target.name.replace('-', "_")),
            manifest: Some(member.manifest_path.clone().into()),
            is_public: is_public(member),
        }
    }

    /// A package of which only the name is known, and perhaps the version.
    pub fn outside(name: &str, version: Option<String>) -> Self {
        let library = Some(name.replace('-', "_"));
        Self { name: name.into(), version, library, manifest: None, is_public: true }
    }
}

impl Named {
    /// Reads the setting. Any fault in the settings is reported when they are applied.
    pub fn read(source: &Path, package: Option<&Package>) -> Option<Self> {
        let beside = package.and_then(|package| package.manifest.parent());
        let project = beside.into_iter().chain([source]).map(PathBuf::from).collect();
        let layers =
            own::layers(source, package, &Input::new(Bounds { project, ..Bounds::default() }));
        let (names, place) = layers.ok()?.iter().rev().find_map(own::Layer::packages)?;
        Some(Self { names, place })
    }

    /// The file that the setting stands in.
    pub fn file(&self) -> &Path {
        &self.place.file
    }

    /// Finds each name among the workspace's members, or else among their dependencies.
    pub fn find(&self, workspace: &Metadata) -> Result<Vec<Subject>> {
        let members = &workspace.packages;
        let dependencies = members.iter().flat_map(|member| &member.dependencies);
        let find = |name: &String| {
            if let Some(member) = members.iter().find(|member| *member.name == *name) {
                return Ok(Subject::of_member(member));
            }
            let version = locked_version(workspace.workspace_root.as_ref(), name);
            if version.is_some() || dependencies.clone().any(|dependency| dependency.name == *name)
            {
                return Ok(Subject::outside(name, version));
            }
            let message = format!("`package` names `{name}`, which is not in this workspace");
            Err(Diagnostic::error(message)
                .at(self.place.clone())
                .hint("name one of its members, or one of their dependencies")
                .suggest(name, members.iter().map(|member| member.name.as_str())))
        };
        self.names.iter().map(find).collect()
    }
}

/// The members that a site is about if it names none. `builder` is the member that builds it.
pub fn implied<'a>(
    workspace: &'a Metadata,
    builder: Option<&'a Member>,
    source: &Path,
) -> Vec<&'a Member> {
    let folder = |member: &'a Member| member.manifest_path.parent().map_or(source, AsRef::as_ref);
    let mut others: Vec<_> =
        workspace.packages.iter().filter(|member| Some(*member) != builder).collect();
    if let Some(builder) = builder {
        let has_own_pages = source != folder(builder) && source.starts_with(folder(builder));
        let is_unpublished = builder.publish.as_ref().is_some_and(Vec::is_empty);
        if has_own_pages || !is_unpublished || others.is_empty() {
            return vec![builder];
        }
        // An unpublished package that is nothing but the site documents the package around it.
        let around = others.iter().filter(|other| folder(builder).starts_with(folder(other)));
        if let Some(around) = around.max_by_key(|other| folder(other).as_os_str().len()) {
            return vec![around];
        }
        narrow(&mut others, |other| builder.dependencies.iter().any(|d| d.name == *other.name));
    }
    narrow(&mut others, is_public);
    narrow(&mut others, |other| library(other).is_some());
    // `kiln` comes before `kiln-core`.
    others.sort_by_key(|other| (other.name.len(), other.name.as_str()));
    others
}

/// A package's version. Cargo reports one that was left out as 0.0.0.
pub fn version(member: &Member) -> Option<String> {
    Some(member.version.to_string()).filter(|version| version != "0.0.0")
}

/// A package's library, if other crates can use it.
pub fn library(member: &Member) -> Option<&Target> {
    member.targets.iter().find(|target| is_library(target))
}

/// Whether other crates can use a target.
pub fn is_library(target: &Target) -> bool {
    target.is_lib() || target.is_rlib() || target.is_dylib() || target.is_proc_macro()
}

fn is_public(member: &Member) -> bool {
    member.publish.as_ref().is_none_or(|registries| registries.iter().any(|r| r == "crates-io"))
}

/// Keeps the members that pass `test`, unless none does.
fn narrow(members: &mut Vec<&Member>, test: impl Fn(&Member) -> bool) {
    if members.iter().any(|member| test(member)) {
        members.retain(|member| test(member));
    }
}

/// The newest version of a package that the workspace in `root` uses.
fn locked_version(root: &Path, name: &str) -> Option<String> {
    let file = root.join(LOCK_FILE);
    let lock: Value = value::from_toml(&read(&file).ok()?, &file).ok()?;
    let entries = lock.get("package").items().iter();
    let versions = entries
        .filter(|entry| entry.get("name").as_str() == Some(name))
        .filter_map(|entry| Version::parse(entry.get("version").as_str()?).ok());
    versions.max().map(|version| version.to_string())
}
