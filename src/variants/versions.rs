//! Builds the old versions of a site, each from its own commit.
//!
//! Nobody can edit one, so its faults are notes. One that has not moved is kept whole, without a
//! look at its sources.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Runner, translations};
use crate::base::diagnostic::{Diagnostic, Result, some_of};
use crate::base::digest::Digest;
use crate::base::sync::Mutex;
use crate::disk::export::Export;
use crate::disk::input::{Bounds, Input, real_path};
use crate::disk::output::Output;
use crate::pipeline::{Job, Staged};
use crate::project::Version;
use crate::project::settings::{Overrides, Variant};
use crate::write::web::{self, Listed};

/// What came of building one version.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Receipt {
    /// The fingerprint of its files. It has none if it could not be built.
    files: Option<Digest>,
    translations: Vec<String>,
    /// The message of its first error.
    error: Option<String>,
}

/// Stages every version, and the list of them.
pub(super) fn build(
    job: &Job,
    Staged { setup, site, output }: &Staged,
    runner: &mut Runner,
    faults: &mut Vec<Diagnostic>,
) -> Result<()> {
    // Nothing in an old version can fail a check.
    if !site.settings.has_versions || job.output.is_none() {
        return Ok(());
    }
    web::write_page_list(site, output)?;
    let mut listed = vec![Listed { name: None, translations: site.settings.translations.clone() }];
    let mut errors = BTreeMap::<_, Vec<_>>::new();
    for version in job.project.versions(setup.versions(), job.input, faults)? {
        let variant = Variant { version: Some(version.name.clone()), translation: None };
        // What old versions parse would only crowd the cache that edits depend on.
        let output = output.folder(variant.folder(), Arc::default());
        if output.fingerprint().is_some() {
            let message =
                format!("the version `{}` has the name of a folder of the site", version.name);
            return Err(Diagnostic::error(message).hint("rename the folder, or narrow `versions`"));
        }
        // What is private today was private before anyone had to say so.
        let exclude = setup.excluded_patterns().map(String::from).collect();
        let overrides = Overrides { exclude, ..site.settings.pass_on(job.overrides, variant) };
        let job = Job { overrides: &overrides, ..*job };
        let Some(receipt) = keep_or_build(&job, &version, &output, runner)? else { continue };
        if let Some(error) = receipt.error {
            errors.entry((receipt.files.is_some(), error)).or_default().push(version.name.clone());
        }
        let entry = Listed { name: Some(version.name), translations: receipt.translations };
        listed.extend(receipt.files.map(|_| entry));
    }
    faults.extend(errors.iter().map(|((is_published, error), names)| {
        let effect = if *is_published { "published with errors" } else { "left out" };
        let names = some_of(names.iter().map(String::as_str));
        Diagnostic::note(format!("among the versions, {effect}: {names}: {error}"))
            .hint("to be rid of this note, narrow `versions`")
    }));
    web::write_versions(&site.settings, &listed, output)
}

/// `None` for a version that has yet to be built, and is put off.
fn keep_or_build(
    job: &Job,
    version: &Version,
    output: &Output,
    runner: &mut Runner,
) -> Result<Option<Receipt>> {
    let key = Digest::of(&(version, &job.project.source, job.overrides, job.allowed, job.typeset));
    let last =
        job.cache.recall(key, &mut Vec::new(), |_| Mutex::new(job.cache.load::<Receipt>(key)));
    let mut last = last.lock();
    if last.as_ref().is_some_and(|last| last.files.is_none_or(|files| output.keep_all(files))) {
        return Ok(last.clone());
    }
    if job.puts_off(&job.overrides.variant) {
        output.leave_as_it_is();
        return Ok(None);
    }
    let receipt = build_one(job, version, output, runner)?;
    job.cache.store(key, &receipt);
    *last = Some(receipt);
    Ok(last.clone())
}

/// Fails only for a fault of the machine or of the clone.
fn build_one(
    job: &Job,
    version: &Version,
    output: &Output,
    runner: &mut Runner,
) -> Result<Receipt> {
    let repository = job.project.repository.as_deref().unwrap_or(&job.project.source);
    let export = Export::new(repository, &version.commit).map_err(|error| {
        Diagnostic::error(format!("cannot read the version `{}`: {error}", version.name))
            .hint("it needs a clone without `--filter`, and room in the folder for temporary files")
    })?;
    let (translations, faults) = match job.project.at(version, &export.folder) {
        Ok(project) => {
            let allowed = job.allowed.iter().map(|path| moved(path, repository, &export.folder));
            let bounds = Bounds {
                project: project.roots.clone(),
                allowed: allowed.collect(),
                outputs: Vec::new(),
            };
            let input = &Arc::new(Input::of_export(bounds, &export.folder));
            let (project, cache, within) = (&project, &output.cache, Some(output));
            let job = Job { project, input, cache, within, only: None, ..*job };
            let (staged, mut faults) = runner.stage(&job);
            staged.iter().try_for_each(|staged| web::write_page_list(&staged.site, output))?;
            let translate = |staged| translations::build(&job, &staged, runner, &mut faults);
            (staged.and_then(translate), faults)
        }
        Err(fault) => (None, vec![fault]),
    };

    let errors = || faults.iter().filter(|fault| fault.is_error());
    let is_in_output = |fault: &&Diagnostic| {
        fault.location.as_ref().is_some_and(|place| {
            place.file.starts_with(&job.project.out) && !place.file.starts_with(&export.folder)
        })
    };
    if let Some(fault) = errors().find(is_in_output) {
        return Err(fault.clone());
    }
    if translations.is_none() {
        output.withdraw();
    }
    // The fault that stopped a build comes after those that it got past.
    let error = if translations.is_none() { errors().next_back() } else { errors().next() };
    let exported = export.folder.join("").display().to_string();
    Ok(Receipt {
        files: output.fingerprint(),
        translations: translations.into_iter().flatten().map(|done| done.language).collect(),
        error: error.map(|fault| fault.message.replace(&exported, "")),
    })
}

/// Where `path` is in an export of `repository`. One outside the repository stays where it is.
fn moved(path: &Path, repository: &Path, export: &Path) -> PathBuf {
    let real = real_path(path);
    real.strip_prefix(repository).map(|inner| export.join(inner)).unwrap_or_else(|_| real.clone())
}
