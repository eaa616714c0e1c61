//! Turns diagnostics into the workflow commands that GitHub Actions shows beside a change's lines.

use std::env;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::url;
use crate::disk::input::real_path;

/// A line for each diagnostic under GitHub Actions, and nothing elsewhere.
pub fn annotations<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    if env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true") {
        return String::new();
    }
    let checkout = real_path(&env::var_os("GITHUB_WORKSPACE").map_or(".".into(), PathBuf::from));
    diagnostics.into_iter().map(|diagnostic| annotation(diagnostic, &checkout)).collect()
}

fn annotation(diagnostic: &Diagnostic, checkout: &Path) -> String {
    let level = match diagnostic.severity {
        Severity::Note | Severity::Setup => "notice",
        Severity::Warning => "warning",
        Severity::Error => "error",
    };
    let mut properties = Vec::new();
    if let Some(place) = &diagnostic.location {
        let file = escaped(&url::between(checkout, &real_path(&place.file)));
        properties.push(format!("file={}", file.replace(':', "%3A").replace(',', "%2C")));
        properties.extend(place.line.map(|line| format!("line={line}")));
        properties.extend(place.column.map(|column| format!("col={column}")));
    }
    properties.push("title=trifold".into());
    let help = diagnostic.hint.as_ref().map(|hint| format!("\nhelp: {hint}")).unwrap_or_default();
    let message = escaped(&format!("{}{help}", diagnostic.message));
    format!("::{level} {}::{message}\n", properties.join(","))
}

/// A line ending would let the text start a command of its own.
fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::diagnostic::Location;

    #[test]
    fn no_text_can_end_its_field() {
        let fault = Diagnostic::warning("5%\n::error::b").hint("c").at(Location::line("a,b.md", 3));
        assert_eq!(
            annotation(&fault, &real_path(Path::new("."))),
            "::warning file=a%2Cb.md,line=3,title=trifold::5%25%0A::error::b%0Ahelp: c\n"
        );
    }
}
