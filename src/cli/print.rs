//! All that the command writes: faults to standard error, and results to standard output.
//!
//! With `--message-format json` the two swap, so that standard output has nothing but JSON.
//! A closed pipe is ignored, so that `trifold check | head` still ends with the build's status.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::OnceLock;

use serde_json::json;

use super::arguments::MessageFormat;
use crate::api::github;
use crate::api::progress::{self, GREEN, counted};
use crate::api::report::Report;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::disk::input::real_path;

/// The terminal's code for the colour of failure.
const RED: u8 = 91;

static FORMAT: OnceLock<MessageFormat> = OnceLock::new();

/// Chooses the format for the rest of the process.
pub fn use_format(format: MessageFormat) {
    _ = FORMAT.set(format);
}

/// Shows each fault in the chosen format, and to GitHub Actions if that is listening.
pub fn diagnostics<'a>(faults: impl IntoIterator<Item = &'a Diagnostic>) {
    let faults = Vec::from_iter(faults);
    if is_json() {
        let mut stdout = BufWriter::new(io::stdout().lock());
        _ = faults.iter().try_for_each(|fault| writeln!(stdout, "{}", as_json(fault)));
    } else {
        let (colour, mut stderr) =
            (takes_colour(&io::stderr()), BufWriter::new(io::stderr().lock()));
        _ = faults.iter().try_for_each(|fault| writeln!(stderr, "{}\n", fault.render(colour)));
    }
    github::annotations(faults).lines().for_each(line);
}

fn as_json(fault: &Diagnostic) -> serde_json::Value {
    let place = fault.location.as_deref();
    json!({
        "severity": match fault.severity {
            Severity::Note | Severity::Setup => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        },
        "message": fault.message,
        "hint": fault.hint,
        "file": place.map(|place| place.file.to_string_lossy()),
        "line": place.and_then(|place| place.line),
        "column": place.and_then(|place| place.column),
        "rendered": fault.render(false),
    })
}

fn is_json() -> bool {
    FORMAT.get() == Some(&MessageFormat::Json)
}

/// One line on how a build went. `out` is where it wrote, if that is worth saying.
pub fn summary(verb: &str, report: &Report, out: Option<&Path>) {
    let errors = report.diagnostics().iter().filter(|fault| fault.is_error()).count();
    let notes = report.diagnostics().iter().filter(|fault| fault.severity == Severity::Note);
    let warnings = report.diagnostics().len() - errors - notes.count();
    let faults = [(errors, "error"), (warnings, "warning")].into_iter().filter(|&(n, _)| n > 0);
    let faults = faults.map(|(count, noun)| counted(count, noun)).collect::<Vec<_>>().join(" and ");
    let Some(changes) = report.changes else {
        return coloured(RED, "Failed", &format!("with {faults}; nothing was written"));
    };

    let mut text = counted(report.pages().count(), "page");
    text.extend(out.map(|out| format!(" into {}", path(out))));
    text += &format!(" in {:.2} s", report.duration().as_secs_f64());
    if out.is_some() {
        text += &match (changes.written, changes.removed) {
            (0, 0) => " (nothing changed)".into(),
            (written, 0) => format!(" ({} written)", counted(written, "file")),
            (written, removed) => {
                format!(" ({} written, {removed} removed)", counted(written, "file"))
            }
        };
    }
    text.extend((!faults.is_empty()).then(|| format!(", with {faults}")));
    if report.is_success() { status(verb, &text) } else { coloured(RED, verb, &text) }
}

/// A line that opens with a verb, as Cargo's do.
pub fn status(verb: &str, text: &str) {
    coloured(GREEN, verb, text);
}

pub fn line(text: &str) {
    _ = if is_json() { writeln!(io::stderr(), "{text}") } else { writeln!(io::stdout(), "{text}") };
}

/// A real path, from the working directory if it is under that.
pub fn path(path: &Path) -> String {
    match path.strip_prefix(real_path(Path::new("."))) {
        Ok(inner) if inner.is_empty() => ".".into(),
        Ok(inner) => inner.display().to_string(),
        Err(_) => path.display().to_string(),
    }
}

fn coloured(colour: u8, verb: &str, text: &str) {
    let colour = (!is_json() && takes_colour(&io::stdout())).then_some(colour);
    line(&format!("{} {text}", progress::verb(verb, colour)));
}

fn takes_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && progress::allows_colour()
}
