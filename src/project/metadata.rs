//! Asks Cargo about the package that a site belongs to.

use std::env;
use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, MetadataCommand};
use serde::Deserialize;

use super::subject::{self, LOCK_FILE, Named, Subject};
use super::{MANIFEST, features, neutral_folder, owner, read};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::value::{self, Value};
use crate::disk::input::real_path;
use crate::project::package::Package;
use crate::project::settings::repository;

/// A site's place in a Cargo workspace.
pub struct Membership {
    pub package: Package,
    /// The packages that the site documents.
    pub subjects: Vec<Subject>,
    /// The files that those were learnt from, besides the two manifests that are always read.
    pub consulted: Vec<PathBuf>,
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
        let target = target.unwrap_or_else(|| real_path(metadata.target_directory.as_ref()));

        let builder = metadata.packages.iter().find(|member| member.manifest_path == manifest);
        let mut member = match builder {
            Some(builder) => Self {
                package: Package {
                    manifest,
                    settings: Value::deserialize(&builder.metadata["trifold"]).unwrap_or_default(),
                    ..facts(builder)?
                },
                subjects: Vec::new(),
                consulted: Vec::new(),
                workspace: real_path(metadata.workspace_root.as_ref()),
                target,
                warning: None,
                slot: builder.name.to_string(),
            },
            None => Self::unaided(folder, target)?,
        };
        member.choose_subjects(&metadata, builder, source)?;
        Ok(member)
    }

    /// Finds the packages that the site documents, and gives it the facts of the main one.
    fn choose_subjects(
        &mut self,
        workspace: &Metadata,
        builder: Option<&cargo_metadata::Package>,
        source: &Path,
    ) -> Result<()> {
        let named = Named::read(source, Some(&self.package));
        self.subjects = match &named {
            Some(named) => named.find(workspace)?,
            None => Vec::from_iter(
                subject::implied(workspace, builder, source).into_iter().map(Subject::of_member),
            ),
        };
        let lock = || self.workspace.join(LOCK_FILE);
        let files = self.subjects.iter().map(|s| s.manifest.clone().unwrap_or_else(lock));
        self.consulted = files.chain(named.iter().map(|named| named.file().into())).collect();

        // A virtual workspace has facts of its own, and among several members none is the main one.
        let has_main = named.is_some() || builder.is_some() && self.subjects.len() == 1;
        let Some(main) = self.subjects.first().filter(|_| has_main) else { return Ok(()) };
        if builder.is_some_and(|builder| *builder.name == main.name) {
            return Ok(());
        }
        let facts = match workspace.packages.iter().find(|member| *member.name == main.name) {
            Some(member) => facts(member)?,
            None => Package {
                name: main.name.clone(),
                version: main.version.clone(),
                ..Package::default()
            },
        };
        let Package { manifest, settings, .. } = std::mem::take(&mut self.package);
        self.package = Package { manifest, settings, ..facts };
        Ok(())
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
            subjects: Vec::new(),
            consulted: Vec::new(),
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
    // Cargo reports `1.85` as `1.85.0`.
    let rust_version = package.rust_version.as_ref().map(|version| match version.patch {
        0 => format!("{}.{}", version.major, version.minor),
        _ => version.to_string(),
    });
    Ok(Package {
        name: package.name.to_string(),
        version: subject::version(package),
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
