//! Asks Cargo about the package that a site belongs to.

use std::env;
use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, MetadataCommand};
use serde::Deserialize;

use super::{MANIFEST, features, neutral_folder, owner, read};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::value::{self, Value};
use crate::disk::input::real_path;
use crate::project::package::Package;
use crate::project::settings::repository;

/// A site's place in a Cargo workspace.
pub struct Membership {
    pub package: Package,
    /// The manifest of the package that the site is about, if another package builds it.
    pub subject: Option<PathBuf>,
    pub workspace: PathBuf,
    pub target: PathBuf,
    pub warning: Option<Diagnostic>,
    /// The name of its folder under `<target>/site/`.
    slot: String,
}

impl Membership {
    /// Reads the manifest in `folder`. `building_in` is where Cargo was seen to be building.
    pub fn of(folder: &Path, source: &Path, building_in: Option<PathBuf>) -> Result<Self> {
        let manifest = folder.join(MANIFEST);
        let metadata = match ask_cargo(&manifest) {
            Ok(metadata) => metadata,
            Err(warning) => {
                let target = building_in.unwrap_or_else(|| folder.join("target"));
                return Ok(Self { warning: Some(warning), ..Self::unaided(folder, target)? });
            }
        };
        // With `build.build-dir` set, executables no longer show where the target folder is.
        let is_apart =
            metadata.build_directory.as_ref().is_some_and(|dir| *dir != metadata.target_directory);
        let target = building_in.filter(|_| !is_apart);
        let target = real_path(target.as_deref().unwrap_or(metadata.target_directory.as_ref()));

        let member_in = |folder: &Path| {
            let manifest = folder.join(MANIFEST);
            metadata.packages.iter().find(|member| member.manifest_path == manifest)
        };
        let Some(builder) = member_in(folder) else { return Self::unaided(folder, target) };
        // An unpublished package that is nothing but the site documents the package around it.
        let only_builds = source == folder && builder.publish.as_ref().is_some_and(Vec::is_empty);
        let subject = folder.ancestors().skip(1).find_map(member_in).filter(|_| only_builds);
        let settings = Value::deserialize(&builder.metadata["trifold"]).unwrap_or_default();
        Ok(Self {
            package: Package { manifest, settings, ..facts(subject.unwrap_or(builder))? },
            subject: subject.map(|subject| subject.manifest_path.clone().into()),
            workspace: real_path(metadata.workspace_root.as_ref()),
            target,
            warning: None,
            slot: builder.name.to_string(),
        })
    }

    /// What a manifest says by itself. For a virtual workspace, Cargo has nothing to add.
    fn unaided(folder: &Path, target: PathBuf) -> Result<Self> {
        let manifest = folder.join(MANIFEST);
        let root: Value = value::from_toml(&read(&manifest)?, &manifest)?;
        let (table, fields) = match root.get("package") {
            Value::Nil => (root.get("workspace"), root.get("workspace").get("package")),
            package => (package, package),
        };
        let text = |key| fields.get(key).as_str().map(String::from);
        let is_plain =
            |name: &String| name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        let name = text("name").filter(is_plain);
        let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
        Ok(Self {
            // No package's name holds a dot, so a workspace never takes a member's folder.
            slot: name.clone().unwrap_or_else(|| format!("{folder_name}.workspace")),
            package: Package {
                name: name.unwrap_or_else(|| folder_name.into()),
                version: text("version"),
                description: text("description"),
                authors: fields.get("authors").texts(),
                license: text("license"),
                repository: text("repository").as_deref().map(repository::web_page),
                rust_version: text("rust-version"),
                features: Vec::new(),
                manifest,
                settings: table.get("metadata").get("trifold").clone(),
            },
            subject: None,
            workspace: folder.into(),
            target,
            warning: None,
        })
    }

    /// The output folder, unless another is named.
    pub fn out(&self) -> PathBuf {
        owner::vacancy(self.target.join("site").join(&self.slot), &self.package.manifest)
    }
}

fn facts(package: &cargo_metadata::Package) -> Result<Package> {
    let manifest = read(package.manifest_path.as_ref())?;
    // Cargo reports a version that was left out as 0.0.0, and `1.85` as `1.85.0`.
    let version = Some(package.version.to_string()).filter(|version| version != "0.0.0");
    let rust_version = package.rust_version.as_ref().map(|version| match version.patch {
        0 => format!("{}.{}", version.major, version.minor),
        _ => version.to_string(),
    });
    Ok(Package {
        name: package.name.to_string(),
        version,
        description: package.description.clone(),
        authors: package.authors.clone(),
        license: package.license.clone(),
        repository: package.repository.as_deref().map(repository::web_page),
        rust_version,
        features: features::describe(&package.features, &manifest),
        ..Package::default()
    })
}

/// Runs `cargo metadata` from outside the project, where a `rust-toolchain.toml` cannot choose
/// which `cargo` that is. The project's own configuration is passed in, with no compiler to run.
fn ask_cargo(manifest: &Path) -> Result<Metadata> {
    let mut options = vec!["--offline".into(), "--color=never".into()];
    let folders: Vec<_> = manifest.ancestors().skip(1).collect();
    for folder in folders.iter().rev() {
        let names = ["config", "config.toml"].map(|name| folder.join(".cargo").join(name));
        let file = names.iter().find(|file| file.is_file());
        options.extend(file.map(|file| format!("--config={}", file.display())));
    }
    let mut command = MetadataCommand::new();
    command.manifest_path(manifest).current_dir(neutral_folder(manifest));
    command.no_deps().other_options(options);
    command.env("RUSTC", "rustc-is-not-needed");
    command.env("RUSTC_WRAPPER", "").env("RUSTC_WORKSPACE_WRAPPER", "");
    let target = ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"].into_iter().find_map(env::var_os);
    if let Some(target) = target.filter(|target| !target.is_empty()) {
        command.env("CARGO_TARGET_DIR", real_path(target.as_ref()));
    }
    command.exec().map_err(|error| {
        let reason = match &error {
            cargo_metadata::Error::CargoMetadata { stderr } => {
                stderr.lines().find_map(|line| line.strip_prefix("error: ")).map(String::from)
            }
            _ => None,
        };
        let reason = reason.unwrap_or_else(|| error.to_string());
        Diagnostic::warning(format!("Cargo cannot describe this package: {reason}"))
            .in_file(manifest)
            .hint("until `cargo metadata` works here, features and inherited fields are left out")
    })
}
