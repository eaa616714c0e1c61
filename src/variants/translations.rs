//! Builds the translations of one version, and measures how far each has come.

use std::collections::HashSet;
use std::fmt;

use super::Runner;
use crate::base::diagnostic::Diagnostic;
use crate::base::digest::Digest;
use crate::disk::input::Input;
use crate::pipeline::{Job, Staged};
use crate::site::Site;

/// How much of a site one translation covers.
///
/// `Display` gives a line such as `de: 12 of 40 pages`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The language, as the name of its folder spells it.
    pub language: String,
    /// How many pages the site has.
    pub pages: usize,
    /// Those that are translated, in whole or in part.
    pub translated_pages: usize,
    /// How many paragraphs, headings and the like were looked up in its `.po` file, if it has one.
    pub messages: usize,
    /// Those that have a translation there which is not fuzzy.
    pub translated_messages: usize,
}

/// Stages each translation of `original`. `None` if a fault in one was fatal.
pub(super) fn build(
    job: &Job,
    original: &Staged,
    runner: &mut Runner,
    faults: &mut Vec<Diagnostic>,
) -> Option<Vec<Coverage>> {
    let Staged { setup, site, output } = original;
    if site.settings.translations.is_empty() {
        return Some(Vec::new());
    }
    let facts = site.as_original();
    let known: HashSet<_> = faults.iter().map(Diagnostic::identity).collect();
    let translate = |name: &String| {
        let variant = site.settings.variant.with_translation(Some(name));
        let output = output.folder(variant.folder(), job.cache.clone());
        if job.puts_off(&variant) {
            output.leave_as_it_is();
            return Some(Coverage { language: name.clone(), ..Coverage::default() });
        }
        let input = job.cache.recall(job.input.era.and(Digest::of(name)), faults, |faults| {
            job.input.through(name, setup.mirror(name, job.input, faults))
        });
        let (staged, found) = runner.stage(&Job {
            input: &input,
            overrides: &site.settings.pass_on(job.overrides, variant),
            within: Some(&output),
            original: Some(&facts),
            ..*job
        });
        let found = found.into_iter().map(|fault| relocated(fault, &input));
        // A page that is not translated repeats the faults of its original.
        let own = found.filter(|fault| !known.contains(&fault.identity()));
        let labelled = |fault: Diagnostic| Diagnostic {
            message: format!("in `{name}`: {}", fault.message),
            ..fault
        };
        faults.extend(own.map(labelled));
        staged.map(|staged| Coverage::of(name, &staged.site))
    };
    site.settings.translations.iter().map(translate).collect()
}

/// Names the file that was really read.
fn relocated(mut fault: Diagnostic, input: &Input) -> Diagnostic {
    if let Some(place) = &mut fault.location {
        place.file = input.actual(&place.file).into();
    }
    fault
}

impl Coverage {
    fn of(language: &str, site: &Site) -> Self {
        let mut coverage = Self { language: language.into(), ..Self::default() };
        for page in site.parsed.iter().filter_map(|page| page.expanded.translation.as_ref()) {
            coverage.pages += 1;
            coverage.translated_pages += usize::from(!page.is_missing);
            coverage.messages += page.messages;
            coverage.translated_messages += page.translated_messages;
        }
        coverage
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {} of {} pages", self.language, self.translated_pages, self.pages)?;
        match (self.translated_messages * 100).checked_div(self.messages) {
            Some(share) => write!(f, ", {share}% of {} messages", self.messages),
            None => Ok(()),
        }
    }
}
