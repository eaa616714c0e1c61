//! The preview: build, tell the browsers, wait for a change, and again.
//!
//! It builds only the online tree, into a folder of its own, so the trees of a normal build are
//! never touched. A build that fails leaves the last good site in place. What a build has made
//! stays in memory, so after an edit to a page the next one reads only that page.
//!
//! Among several versions and languages, the one that is being read is built and shown first.

mod files;
mod http;
mod moves;
mod news;
pub mod range;
mod watch;

use std::collections::HashSet;
use std::convert::Infallible;
use std::fs;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use self::http::Port;
use self::news::News;
use self::watch::Watch;
use super::arguments::{Common, Serve};
use super::{configure, locate, print, run};
use crate::api::build::Build;
use crate::api::history::{Change, History};
use crate::api::report::Report;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::base::url;
use crate::disk::input::{Stamp, real_path};
use crate::disk::output::{STATE, Tree};
use crate::project::Project;
use crate::schedule::Pool;

/// Runs until the process is ended, or until it can no longer watch.
pub fn serve(flags: &Serve) -> Result<Infallible> {
    let port = Port::take(&flags.host, flags.port)?;
    let mut preview = Preview::new(&flags.common)?;
    let mut watch = Watch::new(&preview.project.roots)?;
    preview.build("Built", Change::Anything, &mut watch);

    let address = reachable(port.address);
    port.serve(preview.project.out.join(Tree::Online.folder()), preview.news.clone())?;
    let base = preview.news.latest().base;
    print::status("Serving", &format!("http://{address}{}/ (Ctrl+C stops it)", url::encode(&base)));
    loop {
        preview.build_the_rest(&mut watch);
        let change = watch.wait()?;
        preview.build("Rebuilt", change, &mut watch);
    }
}

/// What lasts from one build to the next.
struct Preview<'a> {
    flags: &'a Common,
    build: Build,
    pool: Pool,
    history: History,
    /// Whether the last build had an error.
    has_failed: bool,
    /// Whether it may have left some versions and languages as they were.
    is_partial: bool,
    project: Project,
    /// The state of the manifests when `project` was made from them.
    manifests: Vec<Option<Stamp>>,
    /// The warnings of the last build, which need not be printed again.
    warned: HashSet<Digest>,
    news: Arc<News>,
}

impl<'a> Preview<'a> {
    fn new(flags: &'a Common) -> Result<Self> {
        let build = configure(flags).offline(false).book(false);
        let mut project = locate(flags)?;
        project.out = own_folder(&project)?;
        Ok(Self {
            flags,
            pool: build.pool()?,
            build,
            history: History::lasting(),
            has_failed: false,
            is_partial: false,
            manifests: stamps(&project),
            project,
            warned: HashSet::new(),
            news: Arc::default(),
        })
    }

    /// Builds the variant that is being read.
    fn build(&mut self, verb: &str, change: Change, watch: &mut Watch) {
        // An error may have cut other work short.
        let change = if self.has_failed { Change::Anything } else { change };
        self.build.only = Some(self.news.reading().clone());
        self.run(Some(verb), change, watch);
    }

    fn build_the_rest(&mut self, watch: &mut Watch) {
        if self.is_partial {
            self.build.only = None;
            self.run(None, Change::Pages(Vec::new()), watch);
        }
    }

    /// Without a `verb`, this goes on with the last build and prints only what is new.
    fn run(&mut self, verb: Option<&str>, change: Change, watch: &mut Watch) {
        let began = SystemTime::now();
        self.history.note(&change);
        let is_first = self.news.latest().id.is_empty();
        let mut report = match self.refresh_project() {
            Ok(()) => run(
                &self.build,
                &self.project,
                &self.history,
                &self.pool,
                is_first && !self.flags.quiet,
            ),
            Err(fault) => Report::failed(fault),
        };
        self.publish(&report, began);

        // However early a build failed, the cause is in what it read or in these.
        report.reads.files.extend(self.project.manifests.iter().cloned());
        report.reads.folders.push(self.project.source.clone());
        print::diagnostics(watch.follow(&report.reads, &change, began).err().as_ref());
        let site = report.site.as_ref().filter(|_| report.changes.is_some());
        self.is_partial = verb.is_some() && site.is_some_and(|site| site.settings.has_variants());
        self.print(verb, &report);
        self.has_failed = !report.is_success();
        drop(report);
        self.history.cache.forget_idle();
    }

    /// Asking Cargo takes as long as a whole build, so that is done only after a manifest changes.
    fn refresh_project(&mut self) -> Result<()> {
        let manifests = stamps(&self.project);
        if manifests != self.manifests {
            self.project = Project { out: self.project.out.clone(), ..locate(self.flags)? };
            self.manifests = manifests;
        }
        Ok(())
    }

    fn publish(&self, report: &Report, began: SystemTime) {
        /// More would not be read.
        const SHOWN: usize = 20;

        let errors = report.diagnostics().iter().filter(|fault| fault.is_error());
        let errors: Vec<_> = errors.take(SHOWN).map(|error| error.render(false)).collect();
        self.news.publish(|bulletin| {
            bulletin.errors = errors.join("\n\n");
            if let (Some(changes), Some(site)) = (report.changes, &report.site) {
                self.news.moves().note(site);
                bulletin.base.clone_from(&site.settings.baseurl);
                if changes.written + changes.removed > 0 {
                    bulletin.edition = Digest::of(&began).short();
                }
            }
        });
    }

    fn print(&mut self, verb: Option<&str>, report: &Report) {
        let is_news = |fault: &&Diagnostic| {
            fault.is_error() && verb.is_some() || !self.warned.contains(&fault.identity())
        };
        print::diagnostics(report.diagnostics().iter().filter(is_news));
        if report.changes.is_some() {
            if !self.is_partial {
                self.warned.clear();
            }
            self.warned.extend(report.diagnostics().iter().map(Diagnostic::identity));
        }
        if let Some(verb) = verb.filter(|_| !self.flags.quiet) {
            print::summary(verb, report, None);
        }
    }
}

/// Makes the preview's output folder. Made during a build, it would look like a change.
fn own_folder(project: &Project) -> Result<PathBuf> {
    let folder = project.out.join(STATE).join("preview");
    let fault = |reason: &dyn std::fmt::Display| {
        Diagnostic::error(format!("cannot write the preview: {reason}"))
            .in_file(&folder)
            .hint("choose another folder with `--out`")
    };
    if real_path(&folder) != folder {
        return Err(fault(&"a symbolic link leads it elsewhere"));
    }
    fs::create_dir_all(&folder).map_err(|error| fault(&error))?;
    Ok(folder)
}

fn stamps(project: &Project) -> Vec<Option<Stamp>> {
    project.manifests.iter().map(|file| Some(Stamp::from(&file.metadata().ok()?))).collect()
}

/// An address that a browser on this machine can open.
fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    address
}
