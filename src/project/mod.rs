//! Finds a site's place in the world: its sources, its package, its repository and its output.
//!
//! What the user asked for goes in, and real paths come out. Only `cargo` and `git` are ever run,
//! each only where it has something to say, and nothing in the project chooses what they execute.

pub mod features;
pub mod git;
pub mod history;
mod metadata;
mod owner;
pub mod package;
pub mod program;
pub mod settings;
mod subject;
mod target;
#[cfg(test)]
mod tests;
pub mod versions;

use std::path::{Path, PathBuf};

pub use self::git::Commit;
use self::metadata::Membership;
use self::subject::Named;
pub use self::subject::{LOCK_FILE, Subject, is_library};
pub use self::versions::Version;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::disk::input::{Bounds, Input, real_path};
use crate::project::package::Package;

/// The name of a package's manifest.
pub const MANIFEST: &str = "Cargo.toml";

/// The folder that holds the sources unless another is named.
pub const DOCS: &str = "docs";

/// Where a site is, and where it goes.
#[derive(Clone, Debug)]
pub struct Project {
    pub source: PathBuf,
    /// Receives the three trees.
    pub out: PathBuf,
    pub package: Option<Package>,
    /// The packages that the site documents, the main one first.
    pub subjects: Vec<Subject>,
    /// Whether Cargo built this program for the package, whose code is then running already.
    pub is_under_cargo: bool,
    /// The folders that may be read: the source, the repository and the workspace.
    pub roots: Vec<PathBuf>,
    pub repository: Option<PathBuf>,
    /// The default branch of the repository's origin.
    pub branch: Option<String>,
    /// The commit that the sources were taken from, unless they are the working tree.
    pub exported: Option<Commit>,
    /// The root of the Cargo workspace.
    pub workspace: Option<PathBuf>,
    /// Cargo's target folder.
    pub target: Option<PathBuf>,
    /// The files that `package` and `subjects` were made from.
    pub manifests: Vec<PathBuf>,
    /// What was missed in finding all this. Every build of the project reports it.
    pub warnings: Vec<Diagnostic>,
}

impl Project {
    /// Finds the project.
    ///
    /// `package_folder` is that of the package which Cargo built this program for, if any. Paths
    /// are relative to it, or else to the working directory. An absolute `source` elsewhere has
    /// nothing to do with that package.
    pub fn locate(
        source: Option<&Path>,
        out: Option<&Path>,
        package_folder: Option<&Path>,
    ) -> Result<Self> {
        let base = package_folder.unwrap_or(Path::new("."));
        let out = out.map(|out| base.join(out));
        match package_folder {
            Some(folder) if source.is_none_or(|source| base.join(source).starts_with(folder)) => {
                Self::of_package(folder, source, out.as_deref())
            }
            _ => {
                let source = source_folder(base, source)?;
                let folder = surroundings(&source).find(|folder| folder.join(MANIFEST).is_file());
                let member = folder.map(|folder| Membership::of(folder, &source, None));
                Ok(Self::new(source, out, member.transpose()?))
            }
        }
    }

    /// The project of the package in `folder`, which Cargo built this program for.
    pub fn of_package(folder: &Path, source: Option<&Path>, out: Option<&Path>) -> Result<Self> {
        let source = source_folder(folder, source)?;
        let member = Membership::of(&real_path(folder), &source, target::of_executable())?;
        let project = Self::new(source, out.map(|out| folder.join(out)), Some(member));
        Ok(Self { is_under_cargo: true, ..project })
    }

    fn new(source: PathBuf, out: Option<PathBuf>, member: Option<Membership>) -> Self {
        let repository = surroundings(&source).find(|folder| is_repository(folder));
        let repository = repository.map(Path::to_owned);
        let out = out.or_else(|| member.as_ref().map(Membership::out));
        let mut project = Self {
            out: real_path(out.as_ref().unwrap_or(&source)),
            roots: [source.clone()].into_iter().chain(repository.clone()).collect(),
            source,
            branch: repository.as_deref().and_then(git::default_branch),
            repository,
            package: None,
            subjects: Vec::new(),
            is_under_cargo: false,
            exported: None,
            workspace: None,
            target: None,
            manifests: Vec::new(),
            warnings: Vec::new(),
        };
        if let Some(member) = member {
            project.manifests =
                vec![member.package.manifest.clone(), member.workspace.join(MANIFEST)];
            project.manifests.extend(member.consulted);
            project.subjects = member.subjects;
            project.package = Some(member.package);
            project.roots.push(member.workspace.clone());
            project.workspace = Some(member.workspace);
            project.target = Some(member.target);
            project.warnings.extend(member.warning);
        } else if let Some(named) = Named::read(&project.source, None) {
            project.subjects =
                named.names.iter().map(|name| Subject::outside(name, None)).collect();
        }
        project
    }

    /// Marks an output folder that has been written as this package's.
    pub fn claim(&self) {
        if let Some(package) = &self.package
            && self.target.as_ref().is_some_and(|target| self.out.starts_with(target))
        {
            owner::claim(&self.out, &package.manifest);
        }
    }

    /// The commit that the sources are from, if they are in a repository that has one.
    pub fn commit(&self, faults: &mut Vec<Diagnostic>) -> Option<Commit> {
        self.exported.clone().or_else(|| git::commit(self.repository.as_ref()?, "HEAD", faults))
    }
}

/// The real path of the folder that was named, or else of the one that `base` implies.
fn source_folder(base: &Path, named: Option<&Path>) -> Result<PathBuf> {
    let folder = match named {
        Some(named) => base.join(named),
        None => default_source(&real_path(base)).unwrap_or_else(|| base.join(DOCS)),
    };
    if folder.is_dir() {
        return Ok(real_path(&folder));
    }
    let shown = named.unwrap_or(Path::new(DOCS)).display();
    Err(match named {
        None => Diagnostic::error(format!("there is no `{shown}` folder here"))
            .hint("name the folder that holds the pages, or run `trifold init` to make one"),
        Some(_) if folder.exists() => Diagnostic::error(format!("`{shown}` is not a folder"))
            .hint("name the folder that holds the pages"),
        Some(_) => Diagnostic::error(format!("the source folder `{shown}` does not exist"))
            .hint("check the spelling and the letter case of the path"),
    })
}

/// `docs/`, as seen from a package's folder, from `docs/` itself or from anywhere in the package.
pub fn default_source(base: &Path) -> Option<PathBuf> {
    let has_settings = |folder: &Path| {
        ["book.toml", "_config.yml", "_config.yaml"].iter().any(|name| folder.join(name).is_file())
    };
    let within = |folder: &Path| {
        let docs = folder.join(DOCS);
        // A site that is configured at the top may well keep some of its pages in `docs/`.
        if has_settings(folder) && !has_settings(&docs) {
            Some(folder.to_owned())
        } else if docs.is_dir() {
            Some(docs)
        } else {
            let is_site = folder.ends_with(DOCS) || folder.join("trifold.toml").is_file();
            is_site.then(|| folder.to_owned())
        }
    };
    let package = surroundings(base).find(|folder| folder.join(MANIFEST).is_file());
    within(base).or_else(|| within(package?))
}

/// `folder` and those above it, up to the top of its repository.
///
/// What lies in a target folder is not part of the package around that.
fn surroundings(folder: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(folder), |folder| {
        let parent = folder.parent().filter(|_| !is_repository(folder));
        parent.filter(|parent| !parent.join("CACHEDIR.TAG").exists())
    })
}

fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// A working directory from which no file of the project can configure a program.
fn neutral_folder(project: &Path) -> &Path {
    project.ancestors().last().unwrap_or(project)
}

/// Reads a file of Cargo's, git's or trifold's own, which is no part of any site.
pub fn read(file: &Path) -> Result<String> {
    Input::new(Bounds { allowed: vec![file.into()], ..Bounds::default() }).text(file)
}
