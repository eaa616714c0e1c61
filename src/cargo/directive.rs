//! What a build script says to Cargo.
//!
//! Each line of its output is a command, so no text may start a line of its own.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;

use crate::base::diagnostic::Diagnostic;

/// How many errors, and how many warnings, Cargo is asked to show.
const SHOWN: usize = 10;

/// Commands for Cargo, in order.
#[derive(Debug, Default)]
pub struct Directives(String);

impl Directives {
    /// The value of a variable, with a request to be run again when it changes.
    pub fn variable(&mut self, name: &str) -> Option<OsString> {
        self.push("rerun-if-env-changed", name);
        std::env::var_os(name)
    }

    /// Asks to be run again when anything at or under `path` changes, or if it does not exist.
    pub fn watch(&mut self, path: &Path) {
        self.push("rerun-if-changed", &path.to_string_lossy());
    }

    /// Sets a variable for the package's `env!`.
    pub fn define(&mut self, name: &str, path: &Path) {
        self.push("rustc-env", &format!("{name}={}", path.display()));
    }

    /// Shows a line, which Cargo can only do as a warning.
    pub fn say(&mut self, text: &str) {
        self.push("warning", text);
    }

    /// Shows the first few of `diagnostics`, and returns how many are left. An error fails the
    /// build.
    pub fn report(&mut self, diagnostics: &[Diagnostic]) -> usize {
        let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.iter().partition(|d| d.is_error());
        for (key, list) in [("warning", &warnings), ("error", &errors)] {
            list.iter().take(SHOWN).for_each(|diagnostic| self.push(key, &diagnostic.to_string()));
        }
        errors.len().saturating_sub(SHOWN) + warnings.len().saturating_sub(SHOWN)
    }

    /// Fails the build.
    pub fn fail(&mut self, reason: &str) {
        self.push("error", reason);
    }

    /// Hands the commands over.
    pub fn send(self) {
        // This fails only if Cargo has gone.
        _ = io::stdout().write_all(self.0.as_bytes());
    }

    fn push(&mut self, key: &str, value: &str) {
        self.0.extend(["cargo::", key, "=", &value.replace(char::is_control, " "), "\n"]);
    }
}

/// Whether a path would reach Cargo unchanged.
pub fn can_name(path: &Path) -> bool {
    path.to_str().is_some_and(|text| !text.contains(char::is_control) && text.trim() == text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_cannot_become_a_command() {
        let mut directives = Directives::default();
        directives.report(&[Diagnostic::warning("a\ncargo::rustc-link-arg=b\r\x1b[2J")]);
        assert_eq!(directives.0, "cargo::warning=a cargo::rustc-link-arg=b  [2J\n");
    }

    #[test]
    fn warnings_never_crowd_out_an_error() {
        let mut diagnostics = vec![Diagnostic::warning("minor"); SHOWN + 3];
        diagnostics.push(Diagnostic::error("major"));
        let mut directives = Directives::default();
        assert_eq!(directives.report(&diagnostics), 3);
        assert_eq!(directives.0.lines().skip(SHOWN).collect::<Vec<_>>(), ["cargo::error=major"]);
    }
}
